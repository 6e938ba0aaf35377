-- A made-up market. Two of its symbols are markup and a formula, which must stay text.
CREATE EXTENSION mimsy;
CREATE TABLE prices USING fastarray AS
SELECT symbol, date '1989-01-01' + n AS date, close, close + 1 AS high, close - 1 AS low,
       1000 * (1 + n % 5) AS volume
FROM unnest('{IBM,DEC,SP500,BRK-B,<script>,=1+2}'::text[]) WITH ORDINALITY s (symbol, i),
     generate_series(0, 999) AS n,
     LATERAL (SELECT round((50 + 9 * sin(n / 60.0 + i) + n * (i + 3) % 11)::numeric, 2)::float8 AS close) AS c;
SELECT mimsy.attach('prices');
INSERT INTO mimsy.master VALUES ('<script>', '{"name": "<img src=x onerror=alert(1)>"}');
INSERT INTO mimsy.master VALUES ('SP500', '{"kind": "fund"}');
INSERT INTO mimsy.member SELECT 'dow', unnest('{IBM,DEC}'::text[]), '{(,)}';
CREATE TABLE news AS SELECT 'IBM' AS ticker, date '1990-04-16' AS day, 0.12 AS surprise;
SELECT mimsy('create pair (ibm 10 50, dec 5 40)');

-- An aggregate that takes an hour, for queries to cancel.
CREATE FUNCTION slow(x mimsy.series, n integer) RETURNS mimsy.series
  LANGUAGE sql AS 'SELECT x FROM pg_sleep(3600)';
SELECT mimsy.define_aggregate('slow', 'slow(mimsy.series, integer)');
