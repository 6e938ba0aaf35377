-- Portfolios, saved results, definitions, atoms and users' aggregates.
SET datestyle = iso;
CREATE TABLE prices (symbol text, date date, close float8, high float8) USING fastarray;
SELECT mimsy.attach('prices');
INSERT INTO prices VALUES
  ('A', '2020-01-01', 10, 11), ('A', '2020-01-02', 11, 13), ('A', '2020-01-03', 12, 15),
  ('B', '2020-01-01', 20, 20), ('B', '2020-01-02', 20, 24), ('ON', '2020-01-02', 5, 5);
CREATE FUNCTION answer(query text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(concat(symbol || ' ', extract(day FROM date), ': ', round(value::numeric, 3)), ', ') FROM mimsy(query));

-- A delisted holding counts at its last price, and a dated one from its day.
SELECT mimsy('create p (a 10 9, b 10 19)'), mimsy('create "Odd one" a -0.5 10 on 3 4 on 1 4 on 1/3/2020');
SELECT answer('select portfolio value of p'), answer('select the portfolio position of "odd one"');
TABLE mimsy.holdings;
SELECT name, mimsy.position(portfolio) FROM mimsy.portfolios;
SELECT mimsy.value(('mine', ARRAY[('a', 2, NULL, NULL)::mimsy.holding]));
SELECT mimsy('create p (a 1 1)');
SELECT mimsy('create q (a 1 1, c 1 1)');
SELECT mimsy('create q (a 1)');
SELECT mimsy('select portfolio valeu of p');
SELECT * FROM mimsy('select p');
SELECT mimsy.portfolio('pp');
SELECT mimsy('create p [b 1 1] replacing'), mimsy('drop portfolio "odd one"');

-- An event that is not one of the repeated attribute's days has no step 0.
SELECT * FROM mimsy.rows('select b repeated from previous 1 day to next 1 day, a when a is up')
  AS t (event date, step int, date date, b float8, a float8);

-- Definitions.
SELECT mimsy(command) FROM unnest(ARRAY[
  'define spread as high - close',
  'define wide as spread > 2 -- a comment',
  'define portfolio sqrt as value ^ 0.5']) AS command;
SELECT answer('select spread of a'), answer('for each stock select spread when wide'),
       answer('select a when not wide of b'), answer('select portfolio sqrt of p');
SELECT name, of_portfolio, definition FROM mimsy.definitions WHERE owner IS NOT NULL;
SELECT mimsy('define spread as high - wide');
SELECT mimsy('define close as high');
SELECT mimsy('define bad as hihg - 1');
SELECT mimsy('select sprad of a');
SELECT mimsy('select spread');
SELECT mimsy('select wide of a');
SELECT mimsy('select a when spread of a');

-- Atoms.
CREATE TABLE "Odd news" (ticker varchar, at timestamp, tone int, source text);
INSERT INTO "Odd news" VALUES ('a', '2020-01-02 16:30', 3, 'it''s'), ('B', '2020-01-01', -1, 'wire'),
  ('B', '2020-01-01', -2, 'desk'), ('B', 'infinity', 0, 'desk');
CREATE VIEW watchlist AS SELECT 'B' AS symbol;
SELECT answer($$for each stock select close when '"Odd news"(Symbol, Date, _, _)'$$),
       answer($$select a + tone, """Odd news""(_, Date, Tone, 'it''s')"$$),
       answer($$for each stock select close when "watchlist(Symbol)"$$);
SELECT mimsy($$for each stock select tone when '"Odd news"(Symbol, Date, Tone, _)'$$);
SELECT mimsy($$select a when '"Odd news"(a, Date, _, _)'$$);
SELECT mimsy($$select a when "watchlist(Symbol)"$$);
SELECT mimsy($$select a when "watchlist(_, Date)"$$);
SELECT mimsy($$select a when "nothing(Date)"$$);

-- Saving.
SELECT mimsy(command) FROM unnest(ARRAY[
  'select a / b save as "Ratio"',
  'select ratio * 100 save as "Ratio" replacing',
  'for each stock select move of close save as change',
  'select a, b save as "both"',
  'for each stock select spread when "watchlist(Symbol)" and date is before "tomorrow" save as view live'
]) AS command;
SELECT answer('select ratio'), answer('select change of a'), answer('for each stock select close when date is 2020-01-02');
TABLE "Ratio";
TABLE "both";
INSERT INTO prices VALUES ('B', '2020-01-06', 21, 30);
SET search_path = pg_catalog;
TABLE public.live;
RESET search_path;
SELECT name, kind FROM mimsy.saved ORDER BY name;
SELECT mimsy('select a save as "both"');
SELECT mimsy('select a, b save as prices replacing');
SELECT mimsy('select a save as b');
SELECT mimsy.sql('select a save as c');
SELECT mimsy('drop prices');
DROP VIEW watchlist;

-- With the same columns, replacing keeps the table or view, and so what depends on it.
CREATE VIEW dependent AS SELECT r.symbol, count(*) FROM "Ratio" r, live, "both" GROUP BY 1;
SELECT mimsy(command) FROM unnest(ARRAY[
  'select ratio * 2 as ratio_times_100 when date is 2020-01-01 save as "Ratio" replacing',
  'select a, b when a > 11 save as "both" replacing',
  'for each stock select spread when date is 2020-01-06 save as view live replacing']) AS command;
SELECT answer('select ratio'), * FROM dependent;
DROP VIEW dependent;
SELECT mimsy('select both');

-- A saved table that is dropped by hand frees its name.
DROP TABLE "both";
SELECT mimsy('select b, a save as "both"');

-- Users' aggregates.
SELECT mimsy.define_aggregate('sd', 'stddev_samp(float8)'), mimsy.define_aggregate('mid', 'mimsy.median(float8)');
SELECT answer('select the 2 day sd of a'), answer('select mid of a');
SELECT mimsy.define_aggregate('avg', 'avg(float8)');
SELECT mimsy.define_aggregate('root', 'sqrt(float8)');
SELECT mimsy('select the 2 day mdi of a');

-- The catalog.
TABLE mimsy.symbols;
SELECT kind, string_agg(name, ' ' ORDER BY name) FROM mimsy.properties GROUP BY kind ORDER BY kind;
SELECT name, function FROM mimsy.aggregates ORDER BY name;
SELECT mimsy('select cap of a');
SELECT mimsy('select beta of a');

-- A reader uses the definitions of the prices' owner, and cannot change them. Its own count for it alone.
CREATE ROLE regress_stranger;
\set VERBOSITY terse
SET ROLE regress_stranger;
SELECT mimsy('for each stock select close');
RESET ROLE;
GRANT SELECT ON prices TO regress_stranger;
SET ROLE regress_stranger;
SELECT answer('select portfolio value of p');
RESET ROLE;
SELECT mimsy.publish('p');
SET ROLE regress_stranger;
SELECT answer('select value of p');
SELECT mimsy('drop portfolio p');
SELECT mimsy('drop spread');
SELECT mimsy('drop ratio');
SELECT mimsy('select ratio');
SELECT mimsy.publish('spread', 'own');
INSERT INTO mimsy.object (kind, name, body, relation) VALUES ('saved', 'prices', 'table', 'public.prices');
SELECT mimsy('create p (a 1 1)'), mimsy('define a as b'), mimsy.define_aggregate('sd', 'sum(float8)');
SELECT answer('select value of p');
SELECT mimsy.publish('a');
SELECT mimsy.drop_dataset('own');
RESET ROLE;
SELECT answer('select value of p');

SELECT mimsy('drop "' || name || '"') FROM mimsy.object WHERE owner <> '';
SELECT count(*), to_regclass('live') FROM mimsy.object WHERE owner <> '';
DROP FUNCTION answer;
DROP VIEW watchlist;
DROP TABLE prices, "Odd news";
DROP ROLE regress_stranger;
