\echo Use "CREATE EXTENSION mimsy" to load this file. \quit

-- The extension may itself be installed in a schema of this name.
DO $$
BEGIN
  IF pg_catalog.current_schema() <> 'mimsy' THEN
    CREATE SCHEMA mimsy;
  END IF;
END
$$;
GRANT USAGE ON SCHEMA mimsy TO PUBLIC;

