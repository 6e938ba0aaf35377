-- Queries, and the functions that run them.
SET datestyle = iso;
SELECT * FROM mimsy('select ibm');

CREATE TABLE prices (symbol text, date date, close float8, low float8) USING fastarray;
SELECT mimsy.attach('prices');
INSERT INTO prices
SELECT symbol, date '2020-01-01' + n::int - 1, close, close - 1
FROM (VALUES ('IBM', '{100, 110, 99, 99, 120}'::float8[]),
             ('GAP', '{1, 2, 3, NULL, 5, 6, 7, 8}'),
             ('FLAT', '{10.1, 10.7, 10.3, 10.2, 10.2, 10.2, 10.2}'),
             ('RISE', '{-2, -1, 0, 1, 2}'),
             ('ODD', '{1.0, 1.1, NaN, Infinity, 0, 2}')) AS v (symbol, closes),
     unnest(closes) WITH ORDINALITY AS c (close, n);

SELECT * FROM mimsy('SELECT the Close OF ibm, -- a comment
                     ibm 1 day ago as Before when date is before 2020-01-03;');
SELECT * FROM mimsy.rows('for each stock select close, 1 as one when close is up at least 10%')
  AS t (symbol text, date date, close float8, one float8);
SELECT mimsy.sql('for each stock select close / ibm when close crosses above the 2 day average of close
                  and date is after 2020-01-02') AS sql \gset
\echo :sql
:sql;

CREATE FUNCTION answer(query text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(extract(day FROM date) || ': ' || round(value::numeric, 3), ', ') FROM mimsy(query));
SELECT query, answer(query) FROM unnest(ARRAY[
  'select the 3 day average of gap',
  'select odd',
  'select pcmove of odd',
  'select flat when flat crosses above the 3 day average of flat',
  'select rise when rise crosses above 0',
  'select rise when 0 crosses below rise over 2 days',
  'select ibm when ibm is up more than 10%',
  'select odd when odd is up more than 10%',
  'select ibm when ibm is not up more than 10',
  'select ibm when ibm is up more than gap',
  'select ibm when ibm is up more than gap * 1',
  'select ibm when ibm is up by more than gap * 5',
  'select ibm when ibm >= 99.5 over 2 days',
  'select ibm when not gap > 2',
  'select ibm when gap > 2 or date is 2020-01-04',
  'select 2-day max of ibm 1 day later',
  'select 7 when ibm is down',
  'select the sum of gap when date is 2020-01-08',
  'select the 2 day sum of (1 / odd) when date is 2020-01-06',
  'select the 5 day average of the 14 day max of gap']) AS query;

-- Any symbol works.
INSERT INTO prices SELECT symbol, '2020-01-01', n, -n
FROM unnest('{NA,TRUE,NAN,"NULL",ON,ALL,A,LOW,BRK.B,BRK-B,^GSPC,0700.HK,000001,THE,OF,MAX,DATE,it''s}'::text[])
  WITH ORDINALITY AS s (symbol, n);
SELECT attribute, value FROM mimsy($$select na, true, nan, null, on, all, a, low of low, brk.b,
  "BRK-B", ^gspc, close of 0700.hk, close of 000001, close of the, close of of, max, date, 'it''s'
  when close of on > 0$$);

-- Symbols that differ only in case.
INSERT INTO prices VALUES ('Gap', '2020-01-01', 42);
SELECT answer('select Gap');
SELECT answer('select gap');
DELETE FROM prices WHERE symbol = 'GAP';
SELECT answer('select gap');

-- Mistakes.
SELECT * FROM mimsy('select close of imb when close of ibm is up');
SELECT * FROM mimsy('select clsoe of ibm');
SELECT * FROM mimsy('select the 3 day avrage of ibm');
SELECT * FROM mimsy('select ibm as é, avrage of close of ibm');
SELECT * FROM mimsy('select low');
SELECT * FROM mimsy('select ibm when ibm');
SELECT * FROM mimsy('select ibm when ibm is up 10%');
SELECT * FROM mimsy('select ibm when date is 2020-02-30');
SELECT * FROM mimsy('select ibm when date is from 2020-02-01 to 2020-01-01');
SELECT * FROM mimsy('select ibm when date is after 2021 and before 2020');
SELECT * FROM mimsy('select the 0 day max of ibm');
SELECT * FROM mimsy('select 000001');
SELECT * FROM mimsy('select ibm as date');
SELECT * FROM mimsy('select (ibm');
SELECT * FROM mimsy(NULL);
SELECT * FROM mimsy.rows('select ibm, low of ibm') AS t (date date, close float8);

-- Rows stream where the call is all that is read, and are stored elsewhere.
EXPLAIN (COSTS OFF) SELECT date FROM mimsy('select ibm') WHERE value > 100 LIMIT 1;
SELECT date FROM mimsy('select ibm') WHERE value > 100 LIMIT 1;
SELECT m FROM mimsy('select ibm') m LIMIT 1;
SELECT mimsy('select ibm') LIMIT 1;
SELECT count(*) FROM mimsy('select ibm') a JOIN mimsy('select rise') b USING (date);
PREPARE ask (text) AS SELECT max(value) FROM mimsy($1);
BEGIN READ ONLY;
EXECUTE ask('select ibm');
COMMIT;

-- The source attached first wins, and later ones fill its gaps.
CREATE TABLE more (day date, ticker varchar(8), close int, "P/E" real) USING fastarray;
INSERT INTO more VALUES ('2020-01-05', 'IBM', 1, 15), ('2020-01-06', 'IBM', 2, 16);
SELECT mimsy.attach('more');
SELECT answer('select ibm when date is after 2020-01-04'), answer('select "p/e" of ibm');
SELECT mimsy.detach('more');
SELECT answer('select "p/e" of ibm');

DROP FUNCTION answer;
DROP TABLE prices, more;
