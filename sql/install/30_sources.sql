-- Attaching tables to datasets, and following what becomes of those tables.

-- The named or else the first column that can be a symbol, a date or a number.
CREATE FUNCTION mimsy_catalog.source_column(source regclass, wanted name, job text) RETURNS pg_catalog.pg_attribute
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

CREATE FUNCTION mimsy_catalog.require_owner(caller regrole, relation regclass) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT coalesce(pg_has_role(caller::oid, mimsy_catalog.owner_of(relation)::oid, 'USAGE'), false) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', relation);
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.require_attachable(caller regrole, source regclass) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM mimsy_catalog.require_owner(caller, source);
  IF NOT has_table_privilege(caller::oid, 'mimsy.source', 'INSERT') THEN
    RAISE insufficient_privilege USING MESSAGE = 'permission denied to attach a table',
      HINT = 'You need INSERT on mimsy.source.';
  ELSIF (SELECT relkind NOT IN ('r', 'p', 'v', 'm', 'f') FROM pg_class WHERE oid = source) THEN
    RAISE wrong_object_type USING MESSAGE = format('%s is not a table or view', source);
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.put_source(source regclass, dataset integer, is_trusted boolean,
                                         symbol_column name, date_column name, per_share name[])
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO mimsy_catalog.source AS s (relation, dataset, is_trusted, symbol_number, date_number, per_share_numbers, owner)
  VALUES ($1, $2, $3, (mimsy_catalog.source_column($1, symbol_column, 'symbol')).attnum,
          (mimsy_catalog.source_column($1, date_column, 'date')).attnum,
          ARRAY(SELECT attnum FROM unnest(per_share) AS wanted, mimsy_catalog.source_column($1, wanted, 'number')
                WHERE wanted IS NOT NULL), mimsy_catalog.owner_of($1))
  ON CONFLICT (relation) DO UPDATE SET (dataset, precedence, is_trusted, symbol_number, date_number, per_share_numbers)
    = ($2, CASE WHEN s.dataset = $2 THEN s.precedence ELSE excluded.precedence END, $3,
       excluded.symbol_number, excluded.date_number, excluded.per_share_numbers);
  UPDATE mimsy_catalog.actions SET dataset = $2 WHERE prices = $1;
END
$$;

-- Settles whose "main" is, before a table may be attached to it. REASSIGN OWNED fires no event trigger, so it
-- is noticed here.
CREATE FUNCTION mimsy_catalog.offer_main(caller regrole, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM mimsy_catalog.follow_prices(d) FROM mimsy_catalog.dataset d
  WHERE name = 'main' AND pg_has_role(caller::oid, mimsy_catalog.owner_of(mimsy_catalog.prices_of(d))::oid, 'USAGE');
  IF mimsy_catalog.claim_main(mimsy_catalog.owner_of(source), mimsy_catalog.is_trusted(caller)) THEN
    PERFORM mimsy_catalog.publish_vocabulary(mimsy_catalog.owner_of(source));
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.attach(caller regrole, source regclass, symbol_column name, date_column name,
                                     per_share name[], dataset text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  is_temporary boolean := (SELECT relpersistence = 't' FROM pg_class WHERE oid = source);
  trusted boolean := mimsy_catalog.is_trusted(caller);
  home mimsy_catalog.dataset := (
    SELECT d FROM mimsy_catalog.source s JOIN mimsy_catalog.dataset d ON d.id = s.dataset WHERE relation = source);
  wanted text := lower(dataset COLLATE "C");
  choice mimsy_catalog.dataset;
BEGIN
  PERFORM mimsy_catalog.require_attachable(caller, source);
  IF is_temporary AND wanted <> 'own' THEN
    RAISE invalid_object_definition USING MESSAGE = 'a temporary table can be only in your own dataset';
  ELSIF is_temporary THEN
    wanted := 'own';
  END IF;

  IF wanted = 'main' THEN
    PERFORM mimsy_catalog.offer_main(caller, source);
  END IF;
  FOR choice IN SELECT * FROM mimsy_catalog.named_datasets_in_use(caller) WHERE wanted IS NULL AND home.id IS NULL LOOP
    PERFORM mimsy_catalog.offer_main(caller, source) WHERE choice.name = 'main';
    wanted := (SELECT name FROM mimsy_catalog.dataset d WHERE id = choice.id AND mimsy_catalog.owns(caller, d));
    IF wanted <> 'main' THEN
      RAISE NOTICE '% is attached to the dataset "%"', source, wanted;
    END IF;
    EXIT WHEN wanted IS NOT NULL;
  END LOOP;
  IF wanted IS NULL AND home.id IS NULL THEN
    RAISE NOTICE '% is attached to your own dataset, so only your queries read it', source
      USING HINT = 'To share it, attach it to a dataset that you own. The view mimsy.datasets lists them.';
    wanted := 'own';
  END IF;
  IF wanted IS NOT NULL THEN
    home := mimsy_catalog.owned_dataset(caller, wanted);
  END IF;

  -- A temporary table goes with its session, and no event trigger hears of that.
  DELETE FROM mimsy_catalog.source s
  WHERE s.dataset = home.id AND NOT EXISTS (SELECT FROM pg_class WHERE oid = relation);
  PERFORM mimsy_catalog.put_source(source, home.id, trusted OR home.is_trusted, symbol_column, date_column, per_share);
END
$$;
CREATE FUNCTION mimsy.attach(source regclass, symbol_column name DEFAULT NULL, date_column name DEFAULT NULL,
                             per_share name[] DEFAULT '{}', dataset text DEFAULT NULL)
  RETURNS void AS 'MODULE_PATHNAME', 'mimsy_attach' LANGUAGE c;
COMMENT ON FUNCTION mimsy.attach IS 'makes the numeric columns of a table properties';

CREATE FUNCTION mimsy_catalog.detach(caller regrole, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home mimsy_catalog.dataset := (SELECT d FROM mimsy_catalog.dataset d WHERE id IN (
    SELECT dataset FROM mimsy_catalog.source WHERE relation = $2
    UNION ALL SELECT dataset FROM mimsy_catalog.actions WHERE relation = $2) LIMIT 1);
BEGIN
  IF home.id IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('%s is not attached', source);
  ELSIF NOT mimsy_catalog.owns(caller, home) THEN
    PERFORM mimsy_catalog.require_owner(caller, source);
  END IF;
  DELETE FROM mimsy_catalog.source WHERE relation = $2;
  UPDATE mimsy_catalog.actions SET dataset = NULL WHERE $2 IN (prices, relation);
END
$$;
CREATE FUNCTION mimsy.detach(source regclass) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.detach IS 'hides a table from queries, and leaves its rows alone';

CREATE FUNCTION mimsy_catalog.link_actions(relation regclass, prices regclass) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  DELETE FROM mimsy_catalog.actions WHERE relation = $1 OR prices = $2;
  INSERT INTO mimsy_catalog.actions VALUES ($1, $2, (SELECT dataset FROM mimsy_catalog.source WHERE relation = $2));
$$;

-- A table that was made for another role must not keep what its maker's default privileges gave away.
CREATE FUNCTION mimsy_catalog.revoke_grants(relation regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role oid;
BEGIN
  FOR role IN SELECT DISTINCT grantee FROM pg_class, aclexplode(relacl) WHERE oid = relation AND grantee <> relowner LOOP
    EXECUTE format('REVOKE ALL ON %s FROM %s', relation, CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END);
  END LOOP;
END
$$;

CREATE FUNCTION mimsy_catalog.column_names(relation regclass, numbers smallint[]) RETURNS name[]
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT ARRAY(SELECT attname FROM unnest(numbers) WITH ORDINALITY AS u (number, place)
               JOIN pg_attribute ON (attrelid, attnum, attisdropped) = (relation::oid, number, false) ORDER BY place);
$$;

CREATE TYPE mimsy.source_row AS (
  relation regclass, precedence bigint, actions_of regclass, shared boolean, symbol_number smallint,
  date_number smallint, per_share_numbers smallint[], symbol_column name, date_column name, per_share name[],
  dataset text);

CREATE FUNCTION mimsy_catalog.list_sources(caller regrole) RETURNS SETOF mimsy.source_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  WITH homes AS (
    SELECT id, coalesce(name, 'own') AS name, is_trusted
    FROM mimsy_catalog.datasets_in_use(caller) JOIN mimsy_catalog.dataset USING (id) WHERE shows_data)
  SELECT relation, precedence, 0::regclass, s.is_trusted, symbol_number, date_number, per_share_numbers,
         (mimsy_catalog.column_names(relation, ARRAY[symbol_number]))[1],
         (mimsy_catalog.column_names(relation, ARRAY[date_number]))[1],
         mimsy_catalog.column_names(relation, per_share_numbers), name
  FROM homes JOIN mimsy_catalog.source s ON dataset = id WHERE mimsy_catalog.owner_of(relation) IS NOT NULL
  UNION ALL
  SELECT relation, NULL, prices, is_trusted, NULL, NULL, '{}', 'symbol', 'date', '{}', name
  FROM homes JOIN mimsy_catalog.actions ON dataset = id WHERE mimsy_catalog.owner_of(relation) IS NOT NULL;
$$;
CREATE FUNCTION mimsy.list_sources() RETURNS SETOF mimsy.source_row AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.list_sources IS 'the rows of the view mimsy.source';

-- A view that can be written reads a function and no table, since LOCK on a view locks its tables too.
CREATE VIEW mimsy.source AS SELECT * FROM mimsy.list_sources();
GRANT SELECT, INSERT ON mimsy.source TO PUBLIC;

-- Refuses a change of type that leaves a source's column unfit for its job, and notices a new owner.
CREATE FUNCTION mimsy_catalog.follow_alter() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  altered oid;
  s mimsy_catalog.source;
BEGIN
  FOR altered IN SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass LOOP
    SELECT * INTO s FROM mimsy_catalog.source WHERE relation = altered;
    IF FOUND THEN
      PERFORM mimsy_catalog.source_column(altered, wanted, job)
      FROM (VALUES (ARRAY[s.date_number], 'date'), (s.per_share_numbers, 'number')) AS jobs (numbers, job),
           unnest(mimsy_catalog.column_names(altered, numbers)) AS wanted;
      PERFORM mimsy_catalog.follow_prices(d) FROM mimsy_catalog.dataset d
      WHERE id = s.dataset AND s.owner <> mimsy_catalog.owner_of(altered);
    -- pg_restore --disable-triggers would leave the rows of the dump in that table, for anyone to read.
    ELSIF altered = to_regclass('mimsy.dump')
        AND EXISTS (SELECT FROM pg_trigger WHERE tgrelid = altered AND tgenabled <> 'A') THEN
      ALTER TABLE mimsy.dump ENABLE ALWAYS TRIGGER import;
    END IF;
  END LOOP;
END
$$;
CREATE EVENT TRIGGER mimsy_follow_alter ON ddl_command_end
  WHEN TAG IN ('ALTER TABLE', 'ALTER FOREIGN TABLE', 'ALTER VIEW', 'ALTER MATERIALIZED VIEW')
  EXECUTE FUNCTION mimsy_catalog.follow_alter();

-- A source that loses its symbol or date to a CASCADE is detached, like one that is dropped.
CREATE FUNCTION mimsy_catalog.follow_drop() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  lost record;
BEGIN
  FOR lost IN
    SELECT objid::regclass AS relation, objsubid AS number, original FROM pg_event_trigger_dropped_objects()
    WHERE classid = 'pg_class'::regclass AND object_type NOT IN ('index', 'toast table', 'sequence')
  LOOP
    IF lost.number = 0 THEN
      CONTINUE WHEN NOT EXISTS (
        SELECT FROM mimsy_catalog.source WHERE relation = lost.relation
        UNION ALL SELECT FROM mimsy_catalog.object WHERE relation = lost.relation
        UNION ALL SELECT FROM mimsy_catalog.actions WHERE relation = lost.relation OR prices = lost.relation);
      DELETE FROM mimsy_catalog.source WHERE relation = lost.relation;
      DELETE FROM mimsy_catalog.object WHERE relation = lost.relation;
      DELETE FROM mimsy_catalog.actions WHERE relation = lost.relation;
      UPDATE mimsy_catalog.actions SET prices = NULL, dataset = NULL WHERE prices = lost.relation;
    -- The library refuses this too, but a CASCADE may come before anything has loaded it.
    ELSIF (SELECT count(*) FILTER (WHERE atttypid = ANY ('{text, varchar, date}'::regtype[])) < 2
           FROM pg_class c JOIN pg_am am ON am.oid = relam JOIN pg_attribute ON attrelid = c.oid
           WHERE c.oid = lost.relation AND amname = 'fastarray' GROUP BY c.oid) THEN
      RAISE invalid_table_definition USING
        MESSAGE = format('cannot drop a key column of fastarray table %s', lost.relation);
    ELSE
      DELETE FROM mimsy_catalog.source WHERE relation = lost.relation AND lost.number IN (symbol_number, date_number);
      IF FOUND AND lost.original THEN
        RAISE dependent_objects_still_exist USING
          MESSAGE = format('cannot drop the symbol or date column of source %s', lost.relation),
          HINT = 'Call mimsy.detach() first.';
      END IF;
    END IF;
  END LOOP;
END
$$;
CREATE EVENT TRIGGER mimsy_follow_drop ON sql_drop EXECUTE FUNCTION mimsy_catalog.follow_drop();

-- Only once the library is loaded does it refuse to publish a fastarray table, and can a role other than a
-- superuser give a function one of its settings.
CREATE FUNCTION mimsy_catalog.load_library() RETURNS event_trigger
  AS 'MODULE_PATHNAME', 'mimsy_load_library' LANGUAGE c;
CREATE EVENT TRIGGER mimsy_load_library ON ddl_command_start
  WHEN TAG IN ('CREATE PUBLICATION', 'ALTER PUBLICATION', 'CREATE FUNCTION', 'ALTER FUNCTION',
               'CREATE PROCEDURE', 'ALTER PROCEDURE')
  EXECUTE FUNCTION mimsy_catalog.load_library();

