-- The attached tables. The library reads the first seven columns by position. Column numbers survive a
-- rename and names survive a dump, so both are kept, and the triggers below keep them in step.
CREATE TABLE mimsy.source (
  relation regclass PRIMARY KEY,
  precedence bigint NOT NULL,
  actions_of regclass NOT NULL DEFAULT '-',  -- set for a table of splits and dividends
  shared boolean NOT NULL,
  symbol_number smallint NOT NULL,
  date_number smallint NOT NULL,
  per_share_numbers smallint[] NOT NULL,
  symbol_column name NOT NULL,
  date_column name NOT NULL,
  per_share name[] NOT NULL
) USING heap;
SELECT pg_catalog.pg_extension_config_dump('mimsy.source',
  'WHERE relation IN (SELECT oid FROM pg_catalog.pg_class WHERE relpersistence <> ''t'') ORDER BY precedence');
GRANT SELECT, INSERT, DELETE, UPDATE (actions_of, shared, symbol_column, date_column, per_share)
  ON mimsy.source TO PUBLIC;

CREATE FUNCTION mimsy.source_column(source regclass, wanted name, job text) RETURNS pg_catalog.pg_attribute
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  chosen record;
BEGIN
  SELECT a AS attribute, fits INTO chosen
  FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid, LATERAL (
    WITH RECURSIVE chain (type) AS (
      SELECT t.oid UNION ALL SELECT typbasetype FROM chain JOIN pg_type ON oid = type)
    SELECT array_agg(type::regtype) AS types FROM chain) AS domains, LATERAL (
    SELECT CASE job
      WHEN 'symbol' THEN wanted IS NOT NULL OR t.typcategory IN ('S', 'E')
      WHEN 'date' THEN types && '{date, timestamp, timestamptz}'
      ELSE types && '{int2, int4, int8, float4, float8, numeric}' END AS fits) AS test
  WHERE attrelid = source AND attnum > 0 AND NOT attisdropped
    AND coalesce(lower(attname) = lower(wanted), fits)
  ORDER BY attname = wanted DESC, job = 'date' AND types && '{date}' DESC, t.typcategory = 'E', attnum
  LIMIT 1;
  IF NOT FOUND AND wanted IS NULL THEN
    RAISE undefined_column USING
      MESSAGE = format('%s has no %s column', source, CASE job WHEN 'symbol' THEN 'text' ELSE job END),
      HINT = format('Name one with %s_column => ''...'', or attach a view that adds one.', job);
  ELSIF NOT FOUND THEN
    RAISE undefined_column USING MESSAGE = format('%s has no column "%s"', source, wanted);
  ELSIF NOT chosen.fits THEN
    RAISE datatype_mismatch USING MESSAGE = format('column "%s" of %s is not a %s', wanted, source, job);
  END IF;
  RETURN chosen.attribute;
END
$$;
COMMENT ON FUNCTION mimsy.source_column IS 'the named or else first column that can be a symbol, date or number';

-- SQL on a table can run its owner's functions with the reader's rights. So only a role that could
-- already put a function in other users' way may share one.
CREATE FUNCTION mimsy.may_share() RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT has_database_privilege(current_database(), 'CREATE') OR has_schema_privilege(extnamespace, 'CREATE')
  FROM pg_extension WHERE extname = 'mimsy';
$$;

-- Anyone may write to the table, so this is what keeps a source in its owner's hands. It also puts a
-- new source last, unless a role that may share says otherwise, as a restore does.
CREATE FUNCTION mimsy.guard_source() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  source regclass := coalesce(NEW.relation, OLD.relation);
  class pg_class := (SELECT c FROM pg_class c WHERE oid = source);
BEGIN
  IF class.oid IS NULL AND TG_OP = 'DELETE' THEN
    RETURN OLD;
  ELSIF NOT coalesce(pg_has_role(class.relowner, 'USAGE'), false) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', source);
  ELSIF TG_OP = 'DELETE' THEN
    RETURN OLD;
  ELSIF class.relkind NOT IN ('r', 'p', 'v', 'm', 'f') THEN
    RAISE wrong_object_type USING MESSAGE = format('%s is not a table or view', source);
  END IF;

  SELECT attname, attnum INTO NEW.symbol_column, NEW.symbol_number
  FROM mimsy.source_column(source, NEW.symbol_column, 'symbol');
  SELECT attname, attnum INTO NEW.date_column, NEW.date_number
  FROM mimsy.source_column(source, NEW.date_column, 'date');
  SELECT coalesce(array_agg(attname), '{}'), coalesce(array_agg(attnum), '{}')
  INTO NEW.per_share, NEW.per_share_numbers
  FROM unnest(NEW.per_share) AS wanted, mimsy.source_column(source, wanted, 'number')
  WHERE wanted IS NOT NULL;

  NEW.shared := NEW.shared IS NOT false AND mimsy.may_share();
  IF TG_OP = 'INSERT' AND (NEW.precedence IS NULL OR NOT mimsy.may_share()) THEN
    NEW.precedence := (SELECT coalesce(max(precedence), 0) + 1 FROM mimsy.source);
  END IF;
  RETURN NEW;
END
$$;
CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON mimsy.source
  FOR EACH ROW EXECUTE FUNCTION mimsy.guard_source();

-- The update also has the guard check the types of a table that was altered.
CREATE FUNCTION mimsy.follow_altered_sources() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE mimsy.source s SET symbol_column = symbol.attname, date_column = date.attname, per_share = kept.names
  FROM mimsy.source old JOIN pg_attribute symbol
      ON (symbol.attrelid, symbol.attnum, symbol.attisdropped) = (old.relation::oid, symbol_number, false)
    JOIN pg_attribute date
      ON (date.attrelid, date.attnum, date.attisdropped) = (old.relation::oid, date_number, false),
    LATERAL (SELECT coalesce(array_agg(attname ORDER BY place), '{}') AS names
             FROM unnest(old.per_share_numbers) WITH ORDINALITY AS u (number, place)
             JOIN pg_attribute ON (attrelid, attnum, attisdropped) = (old.relation::oid, number, false)) AS kept
  WHERE s.relation = old.relation
    AND (s.relation::oid IN (SELECT objid FROM pg_event_trigger_ddl_commands())
      OR (s.symbol_column, s.date_column) <> (symbol.attname, date.attname)
      OR (s.per_share <> kept.names AND cardinality(s.per_share) = cardinality(kept.names)));
END
$$;
CREATE EVENT TRIGGER mimsy_altered_sources ON ddl_command_end
  WHEN TAG IN ('ALTER TABLE', 'ALTER VIEW', 'ALTER MATERIALIZED VIEW', 'ALTER FOREIGN TABLE', 'ALTER TYPE')
  EXECUTE FUNCTION mimsy.follow_altered_sources();

-- A source that loses its symbol or date to a CASCADE is detached, like one that is dropped.
CREATE FUNCTION mimsy.follow_dropped_sources() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  lost record;
BEGIN
  FOR lost IN
    SELECT relation, objsubid, original, objsubid IN (0, symbol_number, date_number) AS is_vital
    FROM pg_event_trigger_dropped_objects() JOIN mimsy.source ON relation::oid = objid
    WHERE classid = 'pg_class'::regclass ORDER BY is_vital DESC
  LOOP
    IF lost.is_vital AND lost.objsubid <> 0 AND lost.original THEN
      RAISE dependent_objects_still_exist USING
        MESSAGE = format('cannot drop the symbol or date column of source %s', lost.relation),
        HINT = 'Call mimsy.detach() first.';
    ELSIF lost.is_vital THEN
      DELETE FROM mimsy.source WHERE relation = lost.relation;
    ELSE
      UPDATE mimsy.source SET per_share = ARRAY(SELECT attname FROM pg_attribute
        WHERE attrelid = relation AND attnum = ANY (per_share_numbers) AND NOT attisdropped)
      WHERE relation = lost.relation AND lost.objsubid = ANY (per_share_numbers);
    END IF;
  END LOOP;
END
$$;
CREATE EVENT TRIGGER mimsy_dropped_sources ON sql_drop EXECUTE FUNCTION mimsy.follow_dropped_sources();

CREATE FUNCTION mimsy.attach(source regclass, symbol_column name DEFAULT NULL,
                             date_column name DEFAULT NULL, per_share name[] DEFAULT '{}')
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF source IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'the source is null';
  END IF;
  DELETE FROM mimsy.source s WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = s.relation);
  INSERT INTO mimsy.source (relation, symbol_column, date_column, per_share) VALUES ($1, $2, $3, $4)
  ON CONFLICT (relation) DO UPDATE SET shared = true, symbol_column = $2, date_column = $3, per_share = $4;
END
$$;
COMMENT ON FUNCTION mimsy.attach IS 'makes the numeric columns of a table properties';

CREATE FUNCTION mimsy.detach(source regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  DELETE FROM mimsy.source WHERE relation = $1;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('%s is not attached', $1);
  END IF;
END
$$;
COMMENT ON FUNCTION mimsy.detach IS 'hides a table from queries, and leaves its rows alone';

CREATE FUNCTION mimsy.stocks() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_stocks' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.stocks IS 'every symbol, in byte order';

CREATE FUNCTION mimsy.days(symbol text, OUT first_date date, OUT last_date date, OUT days integer)
  AS 'MODULE_PATHNAME', 'mimsy_days' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.days IS 'the dates on which a stock has rows';

CREATE FUNCTION mimsy.property_names() RETURNS TABLE (name text, kind text)
  AS 'MODULE_PATHNAME', 'mimsy_property_names' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 20;
COMMENT ON FUNCTION mimsy.property_names IS 'the properties that need no definition';

CREATE FUNCTION mimsy.series(symbol text, property text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_read' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series(text, text) IS 'a stored or derived property of a symbol';

CREATE FUNCTION mimsy.raw(symbol text, property text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_raw' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
CREATE FUNCTION mimsy.raw(symbol text, property text, first date, last date, margin integer)
  RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_raw' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.raw(text, text) IS 'a property as it is stored, not restated for splits';

CREATE FUNCTION mimsy.series(symbol text, property text, first date, last date, margin integer)
  RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_read' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series(text, text, date, date, integer) IS
  'the same series, of which only first to last and margin days around are read until more is needed';

