\echo Use "ALTER EXTENSION mimsy UPDATE" to load this file. \quit

-- With this path, every name that is turned into text has its schema.
SET LOCAL search_path = pg_catalog, pg_temp;

-- The five tables that every role could write become views. Users' own views of them are defined again
-- at the end, from their text as it is before the tables are renamed.
CREATE TEMPORARY TABLE mimsy_dependent_views USING heap AS
SELECT DISTINCT c.oid::regclass AS view, pg_get_viewdef(c.oid) AS query, c.reloptions
FROM pg_depend d JOIN pg_rewrite r ON (d.classid, d.objid) = (r.tableoid, r.oid)
JOIN pg_class c ON c.oid = r.ev_class
WHERE d.refobjid = ANY ('{mimsy.source, mimsy.master, mimsy.alias, mimsy.member}'::regclass[])
  AND c.relkind = 'v' AND c.relnamespace <> 'mimsy'::regnamespace;

-- mimsy.load() gains arguments, and must keep the grants that an administrator has set.
CREATE TEMPORARY TABLE mimsy_load_grants USING heap AS
SELECT grantee FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner))) WHERE oid = 'mimsy.load'::regproc;

DROP EVENT TRIGGER mimsy_altered_sources;
DROP EVENT TRIGGER mimsy_dropped_sources;
DROP FUNCTION mimsy.follow_altered_sources, mimsy.follow_dropped_sources, mimsy.attach, mimsy.detach,
  mimsy.define_aggregate, mimsy.watched, mimsy.store_master, mimsy.store_aliases, mimsy.store_members,
  mimsy.store_holdings, mimsy.purge_list, mimsy.load,
  mimsy.lent_stocks, mimsy.lent_label, mimsy.lent(integer), mimsy.lent(integer, text);
ALTER FUNCTION mimsy.summary SUPPORT mimsy.planner_support;
DROP TYPE mimsy.list_counts;

DO $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY '{source, object, master, alias, member}'::text[] LOOP
    EXECUTE format('ALTER EXTENSION mimsy DROP TABLE mimsy.%1$I; ALTER TABLE mimsy.%1$I RENAME TO old_%1$s', name);
  END LOOP;
END
$$;

-- include sql/install/28_catalog.sql
-- include sql/install/29_datasets.sql
-- include sql/install/30_sources.sql
-- include sql/install/35_objects.sql
-- include sql/install/38_shipped_definitions.sql
-- include sql/install/41_stored_queries.sql
-- include sql/install/43_clients.sql
-- include sql/install/43_columns.sql
-- include sql/install/43_trees.sql
-- include sql/install/45_lists.sql
-- include sql/install/46_backtests.sql
-- include sql/install/47_list_loads.sql
-- include sql/install/48_factors.sql
-- include sql/install/49_filings.sql
-- include sql/install/49_ledgers.sql
-- include sql/install/50_load.sql
-- include sql/install/51_symbols.sql
-- include sql/install/52_new_columns.sql
-- include sql/install/53_checks.sql
-- include sql/install/55_watches.sql
-- include sql/install/60_views.sql
-- include sql/install/70_dump.sql
-- include sql/install/75_old_dumps.sql

DO $$
DECLARE
  caller regrole := (SELECT oid FROM pg_roles WHERE rolname = current_user);
  main integer := (SELECT id FROM mimsy_catalog.dataset WHERE name = 'main');
  r record;
BEGIN
  PERFORM mimsy_catalog.import_old_source(caller, ROW(s.*, NULL))
  FROM mimsy.old_source s JOIN pg_class c ON c.oid = relation WHERE relpersistence <> 't' ORDER BY precedence;
  PERFORM mimsy_catalog.import_old_object(caller, to_jsonb(o) || jsonb_build_object('holdings', holdings::text))
  FROM mimsy.old_object o LEFT JOIN pg_class c ON c.oid = relation
  WHERE owner <> '' AND relation IS NULL OR relname = name AND relpersistence <> 't';
  INSERT INTO mimsy_catalog.master SELECT main, symbol, details FROM mimsy.old_master;
  INSERT INTO mimsy_catalog.alias SELECT main, lower(alias), scheme, alias, symbol FROM mimsy.old_alias;
  INSERT INTO mimsy_catalog.member SELECT main, lower(group_name), symbol, group_name, days FROM mimsy.old_member;

  -- A publication of all tables refuses to delete from one that has no replica identity.
  FOR r IN SELECT relation FROM mimsy_catalog.object JOIN pg_class c ON c.oid = relation
           WHERE (kind = 'watch' OR body = 'table') AND relkind = 'r' AND relreplident = 'd' LOOP
    EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', r.relation);
  END LOOP;
  FOR r IN SELECT c.oid::regclass AS relation, option FROM pg_class c
           JOIN pg_am am ON am.oid = relam, unnest(reloptions) AS option
           WHERE amname = 'fastarray' AND relpersistence <> 't' AND option LIKE 'vacuum\_truncate=%' LOOP
    EXECUTE format('ALTER TABLE %s SET (toast.vacuum_truncate = %L)', r.relation, split_part(r.option, '=', 2));
  END LOOP;

  -- The administrator may have kept roles from attaching tables.
  REVOKE INSERT ON mimsy.source FROM PUBLIC;
  FOR r IN SELECT grantee FROM pg_class, aclexplode(relacl)
           WHERE oid = 'mimsy.old_source'::regclass AND privilege_type = 'INSERT' LOOP
    EXECUTE 'GRANT INSERT ON mimsy.source TO ' || CASE r.grantee WHEN 0 THEN 'PUBLIC' ELSE r.grantee::regrole::text END;
  END LOOP;

  IF NOT EXISTS (SELECT FROM mimsy_load_grants WHERE grantee = 0) THEN
    REVOKE EXECUTE ON FUNCTION mimsy.load, mimsy.load_report FROM PUBLIC;
    FOR r IN TABLE mimsy_load_grants LOOP
      EXECUTE format('GRANT EXECUTE ON FUNCTION mimsy.load, mimsy.load_report TO %s', r.grantee::regrole);
    END LOOP;
  END IF;

  -- An extension's script may replace only the extension's own views.
  FOR r IN TABLE mimsy_dependent_views LOOP
    EXECUTE format('ALTER EXTENSION mimsy ADD VIEW %1$s; CREATE OR REPLACE VIEW %1$s %2$s AS %3$s
      ALTER EXTENSION mimsy DROP VIEW %1$s', r.view, 'WITH (' || array_to_string(r.reloptions, ', ') || ')', r.query);
  END LOOP;
END
$$;

DROP TABLE mimsy_dependent_views, mimsy_load_grants, mimsy.old_source, mimsy.old_object, mimsy.old_master, mimsy.old_alias, mimsy.old_member;
DROP FUNCTION mimsy.guard_source, mimsy.guard_object, mimsy.guard_list, mimsy.may_share, mimsy.source_column;

-- include sql/install/22_operations.sql
-- include sql/install/90_privileges.sql
