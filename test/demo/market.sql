-- A market of made-up symbols, on the weekdays of 2016 to 2025. It is the same on every run, since the
-- tutorial shows its answers.
CREATE EXTENSION IF NOT EXISTS mimsy;

-- A number from 0 to 1 that looks random.
CREATE FUNCTION pg_temp.chance(seed text) RETURNS float8
  RETURN ('x' || left(md5(seed), 7))::bit(28)::integer / 2.0 ^ 28;

CREATE TEMPORARY TABLE companies AS
SELECT a || b AS symbol, (ARRAY['Energy', 'Finance', 'Health', 'Retail', 'Technology'])[i % 5 + 1] AS sector
FROM unnest('{AC,BO,CY,DU,EL,FO,GI,HA,IN,JU}'::text[]) WITH ORDINALITY AS firsts (a, i),
     unnest('{ME,LT,RA,NE,VO,XY,ZA,KO,PI,TU}'::text[]) AS b;

-- Each day's move is partly the market's, and partly the stock's own. ALLX is the market's index.
CREATE TABLE prices USING fastarray AS
WITH moves AS (
  SELECT symbol, date::date, to_char(date, 'YYYYMMDD') || symbol AS seed,
         0.0003 + 0.028 * (pg_temp.chance(to_char(date, 'YYYYMMDD')) - 0.5)
           + swing * (2 * pg_temp.chance(symbol || to_char(date, 'YYYYMMDD')) - 1) ^ 3 AS move
  FROM (SELECT symbol, 0.02 + 0.04 * pg_temp.chance(symbol) AS swing FROM companies
        UNION ALL SELECT 'ALLX', 0) AS symbols,
       generate_series(timestamp '2016-01-01', '2025-12-31', '1 day') AS date
  WHERE extract(isodow FROM date) <= 5
), walks AS (
  SELECT *, (20 + 80 * pg_temp.chance(lower(symbol))) * exp(sum(move) OVER (PARTITION BY symbol ORDER BY date)) AS close
  FROM moves
), days AS (
  SELECT *, close * exp(-move * pg_temp.chance('open' || seed)) AS open FROM walks
)
SELECT symbol, date,
       round(open::numeric, 2)::float8 AS open,
       round((greatest(open, close) * (1 + 0.01 * pg_temp.chance('high' || seed)))::numeric, 2)::float8 AS high,
       round((least(open, close) * (1 - 0.01 * pg_temp.chance('low' || seed)))::numeric, 2)::float8 AS low,
       round(close::numeric, 2)::float8 AS close,
       (1e5 * exp(3 * pg_temp.chance(seed) ^ 3))::bigint AS volume
FROM days;

SELECT mimsy.attach('prices') AS attached \gset
INSERT INTO mimsy.master SELECT symbol, jsonb_build_object('sector', sector) FROM companies;
ALTER DATABASE :"DBNAME" SET mimsy.market = 'ALLX';

SELECT count(*) AS rows, count(DISTINCT symbol) AS symbols, min(date) AS first, max(date) AS last,
       pg_size_pretty(pg_table_size('prices')) AS size
FROM prices;
