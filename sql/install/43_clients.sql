-- What a client needs to know to carry out a statement.

CREATE FUNCTION mimsy.describe(query text, params jsonb DEFAULT NULL,
                               OUT kind text, OUT file text, OUT replacing boolean, OUT columns text,
                               OUT reading text, OUT units text, OUT has_symbols boolean, OUT benchmark text,
                               OUT benchmark_currency text)
  AS 'MODULE_PATHNAME', 'mimsy_describe' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.describe IS 'a statement''s kind, columns, reading and units';

CREATE FUNCTION mimsy.reading(query text, params jsonb DEFAULT NULL) RETURNS text
  AS 'MODULE_PATHNAME', 'mimsy_reading' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.reading IS 'a statement in the exact language, which gives the same rows';

CREATE OR REPLACE FUNCTION mimsy.statement(query text, params jsonb DEFAULT NULL,
                                           OUT kind text, OUT sql text, OUT file text, OUT replacing boolean,
                                           OUT columns text)
LANGUAGE sql STABLE AS $$
  SELECT kind, CASE WHEN is_select THEN mimsy.sql(query, params) ELSE '' END, file, replacing,
         CASE WHEN is_select THEN columns ELSE '' END
  FROM mimsy.describe(query, params), pg_catalog.texteq(kind, 'select') AS is_select
$$;
COMMENT ON FUNCTION mimsy.statement IS 'what mimsy.describe() gives, with the SQL of a select';

CREATE FUNCTION mimsy.chart(query text, params jsonb DEFAULT NULL) RETURNS bytea
  AS 'MODULE_PATHNAME', 'mimsy_chart' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.chart IS 'what mimsy.graph() would draw, for the client of this version to draw at any size';
