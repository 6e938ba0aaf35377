-- A function for each operation. Every upgrade script includes this file.
DO $$
DECLARE
  operation record;
  signature text;
BEGIN
  FOR operation IN SELECT * FROM mimsy.operations() LOOP
    signature := pg_catalog.format('mimsy.%I(%s)', operation.name, operation.parameters);
    EXECUTE pg_catalog.format(
      'CREATE OR REPLACE FUNCTION %s RETURNS mimsy.series AS %L, %L LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE',
      signature, 'MODULE_PATHNAME', 'mimsy_operation');
    EXECUTE pg_catalog.format('COMMENT ON FUNCTION %s IS %L', signature, operation.summary);
  END LOOP;
END
$$;

