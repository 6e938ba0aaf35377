CREATE FUNCTION mimsy.serve(request bytea) RETURNS SETOF bytea
  AS 'MODULE_PATHNAME', 'mimsy_serve' LANGUAGE c STABLE STRICT ROWS 10;
COMMENT ON FUNCTION mimsy.serve IS 'does a shard''s part of a query for another server';
