-- Tear sheets, correlations, indicators, and the libraries of factors.

CREATE FUNCTION mimsy.factor(query text, params jsonb DEFAULT NULL, datasets text DEFAULT NULL)
  RETURNS TABLE (attribute text, horizon integer, statistic text, value double precision)
  AS 'MODULE_PATHNAME', 'mimsy_factor' LANGUAGE c STABLE ROWS 40;
COMMENT ON FUNCTION mimsy.factor IS 'the tear sheet of a query that begins "for each stock analyze"';

CREATE FUNCTION mimsy.correlations(query text, params jsonb DEFAULT NULL, datasets text DEFAULT NULL)
  RETURNS TABLE (symbol text, other text, days integer, correlation double precision)
  AS 'MODULE_PATHNAME', 'mimsy_correlations' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.correlations IS 'the matrix of a query that begins "for each stock correlate"';

CREATE FUNCTION mimsy.recurrence(program text, VARIADIC inputs "any") RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_recurrence' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mimsy.recurrence IS 'a series that uses its own previous value, as mimsy.sql() writes it';

CREATE FUNCTION mimsy.list_indicators() RETURNS TABLE (name text, help text, definition text)
  AS 'MODULE_PATHNAME', 'mimsy_list_indicators' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 50;
COMMENT ON FUNCTION mimsy.list_indicators IS 'for the view mimsy.indicators';

CREATE FUNCTION mimsy.load_definitions(name text) RETURNS integer
  AS 'MODULE_PATHNAME', 'mimsy_load_definitions' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.load_definitions IS 'makes the definitions of alpha101 or alpha158, and counts them';
