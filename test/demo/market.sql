-- A market of made-up symbols: ten years of weekdays, ending today.
CREATE EXTENSION mimsy;
SELECT setseed(0.1993) AS seeded \gset

CREATE TABLE prices USING fastarray AS
WITH symbols AS (
  SELECT a || b AS symbol, 20 + 80 * random() AS start, 0.02 + 0.04 * random() AS swing
  FROM unnest('{AC,BO,CY,DU,EL,FO,GI,HA,IN,JU}'::text[]) AS a,
       unnest('{ME,LT,RA,NE,VO,XY,ZA,KO,PI,TU}'::text[]) AS b
), walks AS (
  SELECT symbol, date::date,
         start * exp(sum(swing * (random() - 0.495)) OVER (PARTITION BY symbol ORDER BY date)) AS close
  FROM symbols, generate_series(current_date - interval '10 years', current_date, '1 day') AS date
  WHERE extract(isodow FROM date) <= 5
)
SELECT symbol, date,
       round((close * (1 + 0.01 * random()))::numeric, 2)::float8 AS high,
       round((close * (1 - 0.01 * random()))::numeric, 2)::float8 AS low,
       round(close::numeric, 2)::float8 AS close,
       (1e5 * exp(3 * random() ^ 3))::bigint AS volume
FROM walks;

SELECT mimsy.attach('prices') AS attached \gset
SELECT count(*) AS rows, count(DISTINCT symbol) AS symbols, min(date) AS first, max(date) AS last,
       pg_size_pretty(pg_table_size('prices')) AS size
FROM prices;
