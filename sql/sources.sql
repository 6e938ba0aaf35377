-- Any table, view, partitioned or foreign table is a source.
\set SHOW_CONTEXT never
SET datestyle = iso;
CREATE FUNCTION answer(query text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(concat(symbol || ' ', extract(day FROM date), ': ', value), ', ') FROM mimsy(query));

-- Columns have any names and numeric types. Rows without a key or a value are not days.
CREATE DOMAIN price AS numeric(10, 2);
CREATE TABLE bars (loaded timestamp, "Ticker" char(12), note text, "Trade Day" date, "Close" price,
                   "Adj Close" real, volume bigint, halted boolean);
INSERT INTO bars ("Ticker", "Trade Day", "Close", "Adj Close", volume) VALUES
  ('IBM', '2020-01-03', 130.23, 1.5, 11253050000), ('IBM', '2020-01-01', 10, NULL, 1),
  ('IBM', '2020-01-02', 'NaN', 'Infinity', 2), ('IBM', NULL, 1, 1, 1), ('IBM', 'infinity', 1, 1, 1), (NULL, '2020-01-01', 1, 1, 1),
  ('O''Long Name', '2020-01-01', 7, 7, 7), ('ab', '2020-01-01', 1, 1, 1), ('AB', '2020-01-01', 2, 2, 2);
SELECT mimsy.attach('bars');
SELECT answer('select ibm'), answer('select adj_close of Ibm when volume of ibm = 11253050000');
SELECT answer($$select close of "o'long name"$$), answer('select ab, AB'), answer('for each stock select close');
SELECT answer('select Ab');
SELECT answer('select imb');
TABLE mimsy.symbols;
SELECT name FROM mimsy.properties WHERE kind = 'stored';

-- The source attached first wins, and later ones fill its gaps.
CREATE TABLE packed (symbol text, date date, close float8) USING fastarray;
INSERT INTO packed SELECT 'IBM', date '2020-01-01' + n, -n FROM generate_series(0, 3) n;
SELECT mimsy.attach('packed'), mimsy.attach('bars');
SELECT answer('select ibm'), answer('select move of ibm when date is 2020-01-04');
SELECT mimsy.detach('bars'), mimsy.attach('bars');
SELECT answer('select ibm');
SELECT mimsy.detach('packed');

-- A source follows its columns.
ALTER TABLE bars RENAME "Ticker" TO code;
ALTER TABLE bars ADD rating int DEFAULT 3, DROP volume;
SELECT answer('select rating of ab');
ALTER TABLE bars DROP code;
ALTER TABLE bars ALTER "Trade Day" TYPE int USING 5;
CREATE DOMAIN day AS date;
CREATE TABLE doomed (name text, day day, worth price);
SELECT mimsy.attach('doomed', per_share => '{worth}');
ALTER TABLE doomed RENAME worth TO eps;
SELECT per_share FROM mimsy.source WHERE relation = 'doomed'::regclass;
DROP DOMAIN day CASCADE;
SELECT relation FROM mimsy.source;
DROP TABLE doomed;

-- Duplicate keys are named.
INSERT INTO bars (code, "Trade Day") VALUES ('IBM', '2020-01-02');
SELECT answer('select ibm');
SELECT answer('for each stock select close');
DROP TABLE bars;

-- Sensors, by number, in partitions and behind a view.
CREATE TABLE readings (sensor int, at timestamp, celsius smallint) PARTITION BY LIST (sensor);
CREATE TABLE readings_1 PARTITION OF readings FOR VALUES IN (1);
CREATE TABLE other_readings PARTITION OF readings DEFAULT;
INSERT INTO readings SELECT s, timestamp '2020-01-01 09:00' + n * interval '1 day', s * n
FROM generate_series(1, 9) s, generate_series(0, 2) n;
SELECT mimsy.attach('readings');
SELECT mimsy.attach('readings', 'sensr');
SELECT mimsy.attach('readings', 'sensor', 'celsius');
SELECT mimsy.attach('readings', 'sensor', per_share => '{at}');
SELECT mimsy.attach('readings', symbol_column => 'sensor');
SELECT answer('select the 2 day average of celsius of 2'), answer('for each stock select celsius when celsius > 15');
SELECT answer('select celsius of 1 + celsius of 2 + celsius of 3 + celsius of 4 + celsius of 5 + celsius of 6');
SELECT answer('select celsius of "01"');
CREATE VIEW overall AS SELECT text 'all' AS name, at::date AS day, avg(celsius) AS celsius FROM readings GROUP BY 2;
SELECT mimsy.attach('overall');
SELECT answer('select celsius of 9 - celsius of all');

-- A view may itself ask Mimsy.
CREATE VIEW warmer AS SELECT symbol, date, value AS fahrenheit FROM mimsy('for each stock select celsius * 1.8 + 32');
SELECT mimsy.attach('warmer');
SELECT answer('select fahrenheit of all');
DROP VIEW warmer, overall;

-- A foreign table, which here leads back to this database.
CREATE EXTENSION postgres_fdw;
SELECT current_database() AS name, current_setting('port') AS port \gset
CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname :'name', port :'port', host :'HOST');
CREATE USER MAPPING FOR CURRENT_USER SERVER here;
CREATE FOREIGN TABLE remote (symbol text, date date, close float8) SERVER here OPTIONS (table_name 'packed');
SELECT mimsy.detach('readings'), mimsy.attach('remote');
SELECT answer('select ibm'), answer('for each stock select sum of close');
SET client_min_messages = warning;
DROP EXTENSION postgres_fdw CASCADE;

-- A child table's rows count, as they do in SQL.
CREATE TABLE child () INHERITS (packed);
INSERT INTO child VALUES ('KID', '2020-01-01', 5);
SELECT mimsy.attach('packed');
SELECT answer('select kid');

SELECT mimsy.attach('pg_class_oid_index');
SELECT mimsy.detach('readings');
DROP TABLE readings, child, packed;
DROP DOMAIN price;
DROP FUNCTION answer;
