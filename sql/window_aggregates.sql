-- The window aggregates, on inputs that other tools have got wrong.
CREATE FUNCTION each_row(call text, frame text, x float8[]) RETURNS text LANGUAGE plpgsql AS $$
DECLARE result text;
BEGIN
  EXECUTE format('SELECT string_agg(coalesce(r::real::text, ''-''), '' '') FROM (SELECT mimsy.%s OVER (ORDER BY n %s) AS r
                  FROM unnest($1) WITH ORDINALITY AS t (x, n)) t', call, frame) INTO result USING x;
  RETURN result;
END $$;
SELECT call, frame, each_row(call, frame, x) FROM (VALUES
  ('sum(x)', 'ROWS 1 PRECEDING', '{2.06, .888889, 0, 0, 0, 0}'::float8[]),
  ('average(x)', 'ROWS 1 PRECEDING', '{1200, 1.3e17, 1.5e17, 1995, 1990}'),
  ('stdev(x)', 'ROWS 1 PRECEDING', '{1200, 1.3e17, 1.5e17, 1995, 1990}'),
  ('stdev(x)', 'ROWS 2 PRECEDING', '{100000, .1, .2, .3, .4}'),
  ('stdev(x)', 'ROWS 2 PRECEDING', '{5e-8, 2e-8, 5e-8}'),
  ('stdev(x)', 'ROWS 2 PRECEDING', '{0.3, 0.30000000000000004, 0.3}'),
  ('rsi(x, 3)', '', '{10, 11, 13, 12, 15, 14, 18, 17}'),
  ('rsi(x, 3)', '', '{1, 2, 3, 4, 5}'),
  ('rsi(x, 3)', '', '{7, 7, 7, 7, 7, 7}')) AS v (call, frame, x);
SELECT x FROM (SELECT x, mimsy.crosses_above(x, 0) OVER (ORDER BY x) AS crossed FROM generate_series(-2, 2) x) t WHERE crossed;

-- As plain aggregates, and on no rows.
SELECT mimsy.average(x), mimsy.median(x), mimsy.move(x ORDER BY x DESC) FROM generate_series(1, 4) x;
SELECT mimsy.sum(x), mimsy.max(x) FROM generate_series(1, 0) x;
SELECT mimsy.ema(x, 0) FROM generate_series(1, 4) x;
SELECT mimsy.ema(x, x) FROM generate_series(1, 4) x;
DROP FUNCTION each_row;
