-- A request for a table's exclusive lock holds up every reader that comes after it. So while an earlier
-- reader is in the way, this asks for a moment at a time, and lets the others go on in between.
CREATE FUNCTION mimsy.add_columns(target regclass, names name[], types regtype[] DEFAULT '{}') RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own_timeout text := current_setting('lock_timeout');
  started timestamptz := clock_timestamp();
  -- Now and then a request must last long enough for PostgreSQL to look for a deadlock.
  longest interval := 1.1 * current_setting('deadlock_timeout')::interval;
  wait interval;
  attempt integer := 0;
BEGIN
  LOOP
    attempt := attempt + 1;
    wait := CASE WHEN attempt % 50 = 0 THEN longest ELSE '25 ms' END;
    BEGIN
      PERFORM set_config('lock_timeout', ceil(1000 * extract(epoch FROM wait))::text, true);
      EXECUTE format('ALTER TABLE %s %s', target, (
        SELECT string_agg(format('ADD %I %s', name, coalesce(type, 'double precision')), ', ' ORDER BY place)
        FROM unnest(names, types) WITH ORDINALITY AS u (name, type, place)));
      EXIT;
    EXCEPTION WHEN lock_not_available THEN
      IF own_timeout <> '0' AND clock_timestamp() - started > own_timeout::interval THEN
        RAISE;
      END IF;
      PERFORM pg_sleep(0.1);
    END;
  END LOOP;
  PERFORM set_config('lock_timeout', own_timeout, true);
END
$$;
COMMENT ON FUNCTION mimsy.add_columns IS 'adds the columns that a load has brought, without queueing readers';

CREATE FUNCTION mimsy.finish_load() RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_finish_load' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION mimsy.finish_load IS 'ends a series of calls of mimsy.load_part()';

