-- A query's rows as arrays of bytes, which a driver can take without a step for each value.

CREATE FUNCTION mimsy.columns(query text, params jsonb DEFAULT NULL, datasets text DEFAULT NULL)
  RETURNS TABLE (chunk integer, name text, type text, data bytea, symbols text[])
  AS 'MODULE_PATHNAME', 'mimsy_columns' LANGUAGE c STABLE ROWS 10 SUPPORT mimsy.planner_support;
COMMENT ON FUNCTION mimsy.columns IS 'the columns of mimsy.rows() as little-endian arrays, in chunks';
