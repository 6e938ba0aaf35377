-- Each day on which ACME rises through its 30 day average.
SELECT date, value FROM mimsy($$
  select close of acme when close of acme crosses above the 30 day average of close of acme
$$) ORDER BY date DESC LIMIT 5;

-- The whole market: new highs for the year, on heavy volume.
SELECT * FROM mimsy.rows($$
  for each stock select close, the 1 month pcmove of close
  when close > the 252 day max of close 1 day ago and volume > 2 * the 50 day average of volume
$$) AS t (symbol text, date date, close float8, month_percent float8) ORDER BY date DESC LIMIT 5;

-- What follows a golden cross, beside what follows any day.
SELECT count, round(mean::numeric, 2) AS mean, round(baseline::numeric, 2) AS baseline, round(t::numeric, 1) AS t
FROM mimsy.summary($$
  for each stock summarize the next 20 day pcmove of close
  when the 50 day average of close crosses above the 200 day average of close
$$);

-- The SQL that a query becomes.
SELECT mimsy.sql('select acme when acme is down more than 5% over 3 days');
