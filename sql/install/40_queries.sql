CREATE FUNCTION mimsy.planner_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'mimsy_planner_support' LANGUAGE c STRICT;

CREATE FUNCTION mimsy(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (date date, symbol text, attribute text, value double precision,
                 event date, step integer)
  AS 'MODULE_PATHNAME', 'mimsy_query' LANGUAGE c VOLATILE SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy IS 'answers a Mimsy query, with a row for each value, or carries out a command';

CREATE FUNCTION mimsy.sql(query text, params jsonb DEFAULT NULL) RETURNS text
  AS 'MODULE_PATHNAME', 'mimsy_sql' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.sql IS 'SQL that gives the rows of a Mimsy query';

CREATE FUNCTION mimsy.rows(query text, params jsonb DEFAULT NULL) RETURNS SETOF record
  AS 'MODULE_PATHNAME', 'mimsy_rows' LANGUAGE c STABLE SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.rows IS 'answers a Mimsy query, with a column for each attribute';

CREATE FUNCTION mimsy.summary(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (key text, attribute text, step integer, count bigint, dropped bigint,
                 mean double precision, median double precision, stdev double precision,
                 min double precision, max double precision, pct_positive double precision,
                 t double precision, baseline double precision)
  AS 'MODULE_PATHNAME', 'mimsy_summary' LANGUAGE c STABLE ROWS 20 SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.summary IS 'statistics of a Mimsy query''s values, for each key, attribute and step';

CREATE FUNCTION mimsy.graph(query text, params jsonb DEFAULT NULL) RETURNS text
  AS 'MODULE_PATHNAME', 'mimsy_graph' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.graph IS 'a Mimsy query''s rows as an SVG picture';
