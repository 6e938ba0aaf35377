-- How the catalog gets into a dump, and out of it again.
--
-- pg_dump copies the table mimsy.dump, which is always empty. Its filter adds rows that give the catalog
-- by names, as far as the role that dumps may see it. At a restore, its trigger takes each row in, and
-- passes over whatever refers to a table or a role that is not there.
CREATE TABLE mimsy.dump (
  dataset text,  -- NULL for a role's own
  owner name,
  owns_main boolean,
  kind text,
  entries jsonb  -- an array
) USING heap;
GRANT SELECT, INSERT ON mimsy.dump TO PUBLIC;

CREATE FUNCTION mimsy_catalog.export_dataset(home integer) RETURNS TABLE (kind text, entries jsonb)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  WITH lasting AS NOT MATERIALIZED (SELECT oid, relname FROM pg_class WHERE relpersistence <> 't')
  SELECT 'source', jsonb_agg(jsonb_build_object('relation', relation, 'is_trusted', is_trusted,
    'columns', mimsy_catalog.column_names(relation, ARRAY[symbol_number, date_number] || per_share_numbers)) ORDER BY precedence)
  FROM mimsy_catalog.source JOIN lasting ON oid = relation WHERE dataset = home GROUP BY dataset
  UNION ALL
  SELECT 'actions', jsonb_build_array(to_jsonb(a) - 'dataset')
  FROM mimsy_catalog.actions a JOIN lasting ON oid = relation WHERE dataset = home
  UNION ALL
  SELECT 'object', jsonb_build_array(to_jsonb(o) - '{dataset, key}'::text[]
                                     || jsonb_build_object('owner', pg_get_userbyid(owner), 'holdings', holdings::text,
                                                           'trades', trades::text))
  FROM mimsy_catalog.object o LEFT JOIN lasting ON oid = relation
  WHERE dataset = home AND (relation IS NULL OR relname = name)
  UNION ALL
  SELECT kind, jsonb_agg(entry - '{dataset, key}'::text[]) FROM (
    SELECT *, sum(pg_column_size(entry)) OVER (ROWS UNBOUNDED PRECEDING) / 1000000 AS batch FROM (
      SELECT 'master', to_jsonb(m) FROM mimsy_catalog.master m WHERE dataset = home
      UNION ALL SELECT 'alias', to_jsonb(a) FROM mimsy_catalog.alias a WHERE dataset = home
      UNION ALL SELECT 'member', to_jsonb(m) FROM mimsy_catalog.member m WHERE dataset = home
      UNION ALL SELECT 'filing', to_jsonb(f) FROM mimsy_catalog.filing f WHERE dataset = home) AS lists (kind, entry)
  ) AS numbered GROUP BY kind, batch;
$$;

CREATE FUNCTION mimsy_catalog.warn_of_omission(datasets integer) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE WARNING 'this dump leaves out % of Mimsy''s datasets, which are private to other roles', datasets
    USING HINT = 'Dump as a superuser, or as a member of pg_read_all_data.';
END
$$;

CREATE FUNCTION mimsy_catalog.export(caller regrole) RETURNS SETOF mimsy.dump
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  d mimsy_catalog.dataset;
  main_owner regrole := (SELECT owner FROM mimsy_catalog.dataset WHERE name = 'main');
  owner_name name;
  left_out integer := 0;
BEGIN
  FOR d IN SELECT * FROM mimsy_catalog.dataset WHERE name LIKE '% (dropped)' IS NOT TRUE ORDER BY id LOOP
    IF mimsy_catalog.owns(caller, d) OR pg_has_role(caller::oid, 'pg_read_all_data', 'USAGE')
        OR d.name IS NOT NULL AND mimsy_catalog.may_read_dataset(caller, d.name) THEN
      owner_name := coalesce((SELECT rolname FROM pg_roles WHERE oid = d.owner), 'role_' || nullif(d.owner::oid, 0));
      RETURN QUERY SELECT d.name COLLATE "default", owner_name, d.owner = main_owner, kind, entries FROM (
        SELECT 'dataset' AS kind, jsonb_build_array(jsonb_build_object('is_trusted', d.is_trusted)) AS entries
        WHERE d.name IS NOT NULL AND d.owner <> 0
        UNION ALL SELECT * FROM mimsy_catalog.export_dataset(d.id)) AS parts;
    ELSIF EXISTS (SELECT FROM mimsy_catalog.export_dataset(d.id)) THEN
      left_out := left_out + 1;
    END IF;
  END LOOP;
  RETURN QUERY SELECT NULL::text, NULL::name, false, 'idle actions', jsonb_build_array(to_jsonb(a) - 'dataset')
    FROM mimsy_catalog.actions a JOIN pg_class c ON c.oid = relation
    WHERE a.dataset IS NULL AND relpersistence <> 't' AND has_table_privilege(caller::oid, c.oid, 'SELECT');
  -- pg_dump shows a warning only with --verbose, so the restore gives it again.
  IF left_out > 0 THEN
    PERFORM mimsy_catalog.warn_of_omission(left_out);
    RETURN QUERY SELECT NULL::text, NULL::name, false, 'omitted', jsonb_build_array(left_out);
  END IF;
END
$$;
CREATE FUNCTION mimsy.export() RETURNS SETOF mimsy.dump AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.export IS 'the catalog, as pg_dump writes it';
SELECT pg_catalog.pg_extension_config_dump('mimsy.dump', 'WHERE false UNION ALL SELECT * FROM mimsy.export()');

-- The role of that name, if it exists and the caller may act for it.
CREATE FUNCTION mimsy_catalog.restored_role(caller regrole, name name) RETURNS regrole
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT oid FROM pg_roles WHERE rolname = name AND pg_has_role(caller::oid, oid, 'USAGE');
$$;

CREATE FUNCTION mimsy_catalog.restored_relation(caller regrole, name text) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF to_regclass(name) IS NULL THEN
    RAISE NOTICE 'Mimsy passes over %, which is not in this database', name;
  ELSE
    PERFORM mimsy_catalog.require_owner(caller, to_regclass(name));
  END IF;
  RETURN to_regclass(name);
END
$$;

-- Where a role's own dataset goes. If the role cannot have it, it becomes a dataset of the caller's under
-- the role's name, so that its views and definitions count for nobody who has not chosen them.
CREATE FUNCTION mimsy_catalog.restored_own_dataset(caller regrole, owner name) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role regrole := mimsy_catalog.restored_role(caller, owner);
  -- Two roles' names must not come to the same.
  new_name text := 'of_' || CASE WHEN owner ~ '^[a-z0-9_]{0,40}[a-z0-9]$' THEN owner
    ELSE left(regexp_replace(lower(owner::text COLLATE "C"), '[^a-z0-9]', '', 'g'), 30) || '_' || to_hex(hashname(owner)) END;
BEGIN
  IF role IS NOT NULL THEN
    RETURN mimsy_catalog.own_dataset(role);
  END IF;
  -- Another role may have taken the name, in the hope of being given what comes.
  WHILE EXISTS (SELECT FROM mimsy_catalog.dataset d WHERE name = new_name AND d.owner <> caller) LOOP
    new_name := new_name || '_';
  END LOOP;
  IF NOT EXISTS (SELECT FROM mimsy_catalog.dataset WHERE name = new_name) THEN
    PERFORM mimsy_catalog.create_dataset(caller, new_name, NULL);
    RAISE NOTICE 'what role "%" had to itself is now in the dataset "%"', owner, new_name;
  END IF;
  RETURN (mimsy_catalog.owned_dataset(caller, new_name)).id;
END
$$;

CREATE FUNCTION mimsy_catalog.restore_object(caller regrole, home integer, entry jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  o mimsy_catalog.object := jsonb_populate_record(NULL::mimsy_catalog.object, entry - '{owner, relation}'::text[]);
BEGIN
  o.dataset := home;
  o.owner := coalesce(mimsy_catalog.restored_role(caller, entry ->> 'owner'), caller);
  IF entry ->> 'relation' IS NOT NULL THEN
    o.relation := mimsy_catalog.restored_relation(caller, entry ->> 'relation');
    IF o.relation IS NULL THEN
      RETURN;
    END IF;
  END IF;
  PERFORM mimsy_catalog.write_object(o);
END
$$;

CREATE FUNCTION mimsy_catalog.restore_actions(caller regrole, home integer, entry jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  kept regclass := mimsy_catalog.restored_relation(caller, entry ->> 'relation');
  prices regclass := CASE WHEN entry ->> 'prices' IS NOT NULL THEN mimsy_catalog.restored_relation(caller, entry ->> 'prices') END;
BEGIN
  -- If their prices come later, attaching those finds them.
  IF kept IS NOT NULL AND (prices IS NOT NULL OR entry ->> 'prices' IS NULL) THEN
    PERFORM mimsy_catalog.link_actions(kept, prices);
    UPDATE mimsy_catalog.actions SET dataset = home WHERE relation = kept AND dataset IS NULL;
  END IF;
END
$$;

-- One source that no longer fits must not cost the restore everything else.
CREATE FUNCTION mimsy_catalog.restore_source(caller regrole, home integer, entry jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  source regclass := mimsy_catalog.restored_relation(caller, entry ->> 'relation');
  columns name[] := ARRAY(SELECT jsonb_array_elements_text(entry -> 'columns'));
BEGIN
  IF source IS NOT NULL THEN
    PERFORM mimsy_catalog.require_attachable(caller, source);
    PERFORM mimsy_catalog.put_source(source, home, mimsy_catalog.is_trusted(caller) AND entry @> '{"is_trusted": true}',
                                     columns[1], columns[2], columns[3:]);
  END IF;
EXCEPTION WHEN undefined_column OR datatype_mismatch THEN
  RAISE WARNING 'Mimsy does not attach %: %', source, SQLERRM;
END
$$;

CREATE FUNCTION mimsy_catalog.import(caller regrole, part mimsy.dump) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role regrole := mimsy_catalog.restored_role(caller, part.owner);
  trusted boolean := mimsy_catalog.is_trusted(caller) AND part.entries @> '[{"is_trusted": true}]';
  home integer;
  entry jsonb;
BEGIN
  IF part.kind = 'omitted' THEN
    PERFORM mimsy_catalog.warn_of_omission((part.entries -> 0)::integer);
    RETURN;
  ELSIF part.kind = 'dataset' THEN
    IF part.dataset = 'main' THEN
      PERFORM mimsy_catalog.claim_main(coalesce(role, caller), trusted)
      WHERE has_table_privilege(caller::oid, 'mimsy.source', 'INSERT');
    ELSIF NOT EXISTS (SELECT FROM mimsy_catalog.dataset WHERE name = part.dataset) THEN
      PERFORM mimsy_catalog.create_dataset(caller, part.dataset, role);
      UPDATE mimsy_catalog.dataset SET is_trusted = trusted WHERE name = part.dataset;
    END IF;
    RETURN;
  END IF;
  home := CASE
    WHEN part.kind = 'idle actions' THEN NULL
    WHEN part.dataset IS NOT NULL AND part.owner IS NULL AND part.kind IN ('master', 'alias', 'member', 'filing')
      THEN mimsy_catalog.lock_lists(caller, part.dataset)
    WHEN part.dataset IS NOT NULL THEN (mimsy_catalog.owned_dataset(caller, part.dataset)).id
    -- Whoever takes over the prices also takes over what their owner had.
    WHEN role IS NULL AND part.owns_main THEN mimsy_catalog.own_dataset(caller)
    ELSE mimsy_catalog.restored_own_dataset(caller, part.owner) END;

  IF part.kind NOT IN ('source', 'actions', 'idle actions', 'object') THEN
    PERFORM mimsy_catalog.add_entries(home, part.kind, part.entries);
    RETURN;
  END IF;
  FOR entry IN SELECT jsonb_array_elements(part.entries) LOOP
    IF part.kind = 'object' THEN
      PERFORM mimsy_catalog.restore_object(caller, home, entry);
    ELSIF part.kind = 'source' THEN
      PERFORM mimsy_catalog.restore_source(caller, home, entry);
    ELSE
      PERFORM mimsy_catalog.restore_actions(caller, home, entry);
    END IF;
  END LOOP;
END
$$;
CREATE FUNCTION mimsy.import(part mimsy.dump) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.import IS 'takes in a row that mimsy.export() gave';

CREATE FUNCTION mimsy_catalog.import_row() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM mimsy.import(NEW);
  RETURN NULL;
END
$$;
CREATE TRIGGER import BEFORE INSERT ON mimsy.dump FOR EACH ROW EXECUTE FUNCTION mimsy_catalog.import_row();
ALTER TABLE mimsy.dump ENABLE ALWAYS TRIGGER import;

