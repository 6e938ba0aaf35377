-- The example queries of chapters 2 to 4 of W. G. Roth's 1993 thesis, on made-up prices.
-- Each shows how many rows it gives, the first and last date, and the sum of the values.
SET datestyle = iso;
CREATE TABLE prices USING fastarray AS
SELECT symbol, date '1989-06-01' + n AS date, (base + (n * pace % 23 + n / 40 % 7) * swing)::float8 AS close
FROM (VALUES ('ABC', 6, 5, 0.75), ('B', 2, 7, 0.5), ('XRX', 9, 1, 0.25), ('IBM', 20, 11, 2), ('DEC', 30, 3, 1),
             ('SP500', 300, 2, 3), ('DRV', 25, 13, 1), ('ADT', 28, 4, 1)) AS v (symbol, base, pace, swing),
     generate_series(0, 700) n
WHERE extract(isodow FROM date '1989-06-01' + n) <= 5;
SELECT mimsy.attach('prices');
CREATE VIEW extend AS SELECT date, close FROM prices WHERE symbol = 'XRX';
CREATE VIEW a AS SELECT date, close - 1 AS test FROM prices WHERE symbol = 'B';

SELECT * FROM mimsy('create myport (drv 1000 9.25, adt 1000 12.5)');
SELECT * FROM mimsy('Store portfolio myport');
SELECT * FROM mimsy('select close of abc - close of b / 3 Save as "new_series"');
SELECT * FROM mimsy('Store new_series');

\pset format unaligned
SELECT query || E'\n   ' AS query, answer.*
FROM unnest(ARRAY[
  'graph close of ibm when date is after "1/1/90"',
  'graph close of ibm when date is after "11/1/90"',
  'graph close of ibm when date is after "1/1/90" save as "filename.ps"',
  'graph close of ibm when date is in 1990 save as "foo.ps"',
  'select close of ibm',
  'select 3 * close of ibm repeated for 10 days',
  'select the 4 day average of close of ibm + 1',
  'select close of ibm - close of ibm 1 day ago',
  'select the 5 day average of the close of ibm 3 days ago',
  'select close of abc repeated from previous 10 days to next 10 days',
  'select close of abc repeated from the previous 2 days to the next 3 days',
  'select close of abc repeated for the next 10 days',
  'Show close of abc repeated for 10 days',
  'select close of abc - close of abc 1 day ago repeated for 3 days when close of b is up',
  'select close of abc when close of abc > 12',
  'select close of abc when close of abc > close of b',
  'select close of abc when close of abc > close of b + 6',
  'select close of xrx when close of xrx > 12 over 3 days',
  'select close of abc when close of abc > close of b over 3 days',
  'select close of abc when close of abc is up at least 10',
  'select close of abc when close of abc is up more than close of b',
  'select close of abc when close of abc is up more than 10%',
  'select close of abc when close of xrx is not up',
  'select close of abc when close of abc is not up more than 10',
  'select close of abc when close of abc crosses close of b',
  'Select close of abc when close of abc crosses above the 30 day average of close of abc',
  'select close of abc when close of b crosses 8',
  'select close of abc when close of abc not crosses close of b',
  'select the 5 day average of close of ibm when the 3 day average of ibm is up more than 10%',
  'select portfolio value of myport when the 3 day average of portfolio value of myport is down more than 10%',
  'select close of abc when date is "1/2/90"',
  'select close of abc when date is after "1/2/90"',
  'select close of abc when date is before "1/2/90"',
  'select close of abc when date is on "friday"',
  'select close of abc when date is in "march"',
  'select close of abc, "new_series(Date, Val)", Val when "extend(Date, X)" and X > 12',
  'select "a(Date, Test)", Test, close of ibm when close of ibm is down more than 10%',
  'select close of ibm when close of ibm is up > 2',
  'select the 30 day average of close of sp500 / 2 when close of ibm crosses close of dec',
  'select 3 * close of sp500 + 12 - close of ibm',
  'select close of abc repeated for 10 days when close of abc is up more than 10%',
  'Select portfolio value of myport when portfolio value of myport crosses 80000',
  'select the close of abc when date is after "1/1/90" and before "1/1/91"',
  'select the close of abc when date is from "1/1/90" to "1/1/91"'
]) AS query,
LATERAL (SELECT count(*), min(date), max(date), round(sum(value::numeric), 2) AS sum FROM mimsy(query)) AS answer;
\pset format aligned

SELECT mimsy('drop ' || name) FROM unnest('{myport, new_series}'::text[]) AS name;
DROP VIEW extend, a;
DROP TABLE prices;
