-- A saved view or a watch goes on reading the datasets that it was made on. These take a value of the
-- setting mimsy.datasets as a third argument.
CREATE FUNCTION mimsy.rows(query text, params jsonb, datasets text) RETURNS SETOF record
  AS 'MODULE_PATHNAME', 'mimsy_rows' LANGUAGE c STABLE SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.rows(text, jsonb, text) IS 'answers a Mimsy query from the named datasets';

CREATE FUNCTION mimsy.summary(query text, params jsonb, datasets text)
  RETURNS TABLE (key text, attribute text, step integer, count bigint, dropped bigint,
                 mean double precision, median double precision, stdev double precision,
                 min double precision, max double precision, pct_positive double precision,
                 t double precision, baseline double precision)
  AS 'MODULE_PATHNAME', 'mimsy_summary' LANGUAGE c STABLE ROWS 20 SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.summary(text, jsonb, text) IS 'statistics of a Mimsy query on the named datasets';

CREATE FUNCTION mimsy.watched(query text, params jsonb, datasets text)
  RETURNS TABLE (date date, symbol text, attribute text, value double precision,
                 event date, step integer)
  AS 'MODULE_PATHNAME', 'mimsy_watched' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.watched IS 'the rows of mimsy(), with rounding that no date filter changes';

CREATE FUNCTION mimsy.absent(query text, params jsonb, datasets text) RETURNS text[]
  AS 'MODULE_PATHNAME', 'mimsy_absent' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.absent IS 'the stocks that have no close on the latest date, or NULL unless the query is about that date';

