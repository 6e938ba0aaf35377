CREATE FUNCTION mimsy.serve(request bytea) RETURNS SETOF bytea
  AS 'MODULE_PATHNAME', 'mimsy_serve' LANGUAGE c STABLE STRICT ROWS 10;
COMMENT ON FUNCTION mimsy.serve IS 'does a shard''s part of a query for another server';

CREATE FUNCTION mimsy.lent_stocks() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_lent_stocks' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.lent_stocks IS 'within mimsy.serve(), the stocks that were asked for';

CREATE FUNCTION mimsy.lent(number integer) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_lent' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
CREATE FUNCTION mimsy.lent(number integer, symbol text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_lent' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.lent(integer) IS 'within mimsy.serve(), a series that came with the request';

CREATE FUNCTION mimsy.lent_label(symbol text) RETURNS text
  AS 'MODULE_PATHNAME', 'mimsy_lent_label' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.lent_label IS 'within mimsy.serve(), the label that came with a stock';
