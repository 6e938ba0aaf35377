-- In SQL, a question is the argument of mimsy().
SELECT date, value FROM mimsy('what was the highest close of ACME in 2024');

-- The exact language says what English cannot. Here: what follows a golden cross, beside what follows any day.
SELECT count, round(mean::numeric, 2) AS mean, round(baseline::numeric, 2) AS baseline, round(t::numeric, 1) AS t
FROM mimsy.summary($$
  for each stock summarize the next 20 day pcmove of close
  when the 50 day average of close crosses above the 200 day average of close
$$);
