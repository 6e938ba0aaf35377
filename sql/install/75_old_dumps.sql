-- Takes in the catalog of Mimsy 0.1.0, which had one list of sources and one of names for all roles. Its
-- dumps copy those into mimsy.source and mimsy.object, in either order, and the upgrade does the same.

-- A source goes to "main" if it was shared, or belongs to the owner of the first.
CREATE FUNCTION mimsy_catalog.import_old_source(caller regrole, old mimsy.source_row) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role regrole := mimsy_catalog.owner_of(old.relation);
  trusted boolean := coalesce(old.shared, false) AND mimsy_catalog.is_trusted(caller);
  main mimsy_catalog.dataset;
  is_for_main boolean;
BEGIN
  PERFORM mimsy_catalog.require_attachable(caller, old.relation);
  IF coalesce(old.actions_of, 0) = 0 THEN
    PERFORM mimsy_catalog.claim_main(role, trusted, keeps_lists => true);
  END IF;
  SELECT * INTO main FROM mimsy_catalog.dataset d WHERE name = 'main' AND mimsy_catalog.owns(caller, d) FOR NO KEY UPDATE;

  IF old.actions_of <> 0 THEN
    PERFORM mimsy_catalog.restore_actions(caller,
      CASE WHEN mimsy_catalog.owns(role, main) OR trusted AND main.owner = 0 THEN main.id END,
      jsonb_build_object('relation', old.relation, 'prices',
        CASE WHEN trusted OR pg_has_role(role::oid, mimsy_catalog.owner_of(old.actions_of)::oid, 'USAGE')
          THEN (SELECT oid::regclass FROM pg_class WHERE oid = old.actions_of) END));
    RETURN;
  END IF;
  is_for_main := main.id IS NOT NULL AND (trusted OR mimsy_catalog.owns(role, main));
  PERFORM mimsy_catalog.put_source(old.relation, CASE WHEN is_for_main THEN main.id ELSE mimsy_catalog.own_dataset(role) END,
                                   trusted, old.symbol_column, old.date_column, old.per_share);
  -- The owner's names may have come before it was known whose "main" is.
  PERFORM mimsy_catalog.publish_vocabulary(owner) FROM mimsy_catalog.dataset
  WHERE name IS NULL AND mimsy_catalog.prices_of(main) = old.relation AND pg_has_role(caller::oid, owner::oid, 'USAGE')
    AND (owner = main.owner OR mimsy_catalog.is_superuser(owner));
END
$$;
CREATE FUNCTION mimsy.import_old_source(old mimsy.source_row) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.import_old_source IS 'takes in a row of mimsy.source from a dump of Mimsy 0.1.0';

-- A name goes on serving everybody only if it is of the owner of "main", or of a superuser.
CREATE FUNCTION mimsy_catalog.import_old_object(caller regrole, old jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  owner_name name := coalesce(pg_get_userbyid(mimsy_catalog.owner_of(to_regclass(old ->> 'relation'))), old ->> 'owner');
  role regrole := mimsy_catalog.restored_role(caller, owner_name);
  main mimsy_catalog.dataset;
BEGIN
  SELECT * INTO main FROM mimsy_catalog.dataset d WHERE name = 'main' AND mimsy_catalog.owns(caller, d) FOR NO KEY UPDATE;
  PERFORM mimsy_catalog.restore_object(caller, CASE
    WHEN main.owner <> 0 AND mimsy_catalog.is_vocabulary(old ->> 'kind')
      AND (role = main.owner OR mimsy_catalog.is_superuser(role)) THEN main.id
    ELSE mimsy_catalog.restored_own_dataset(caller, coalesce(owner_name, pg_get_userbyid(caller))) END,
    old || jsonb_build_object('owner', owner_name));
END
$$;
CREATE FUNCTION mimsy.import_old_object(old jsonb) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.import_old_object IS 'takes in a row of mimsy.object from a dump of Mimsy 0.1.0';

-- The relation is text, so that a dump that lacks one table loses only that table's name.
CREATE VIEW mimsy.object AS
SELECT kind, name, owner, body, relation::text, holdings, pg_catalog.lower(name) AS key FROM mimsy.list_objects();
GRANT SELECT, INSERT ON mimsy.object TO PUBLIC;

CREATE FUNCTION mimsy_catalog.import_old_row() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF TG_TABLE_NAME = 'source' THEN
    PERFORM mimsy.import_old_source(ROW(NEW.*));
  ELSE
    PERFORM mimsy.import_old_object(to_jsonb(NEW) || jsonb_build_object('holdings', NEW.holdings::text));
  END IF;
  RETURN NEW;
END
$$;
CREATE TRIGGER import INSTEAD OF INSERT ON mimsy.source FOR EACH ROW EXECUTE FUNCTION mimsy_catalog.import_old_row();
CREATE TRIGGER import INSTEAD OF INSERT ON mimsy.object FOR EACH ROW EXECUTE FUNCTION mimsy_catalog.import_old_row();

-- A view's trigger does not fire for a replica, and the rows would vanish. An old dump gives no value for these
-- columns, so their default can refuse them.
CREATE FUNCTION mimsy.refuse_replica() RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF current_setting('session_replication_role') = 'replica' THEN
    RAISE feature_not_supported USING MESSAGE = 'Mimsy''s catalog views cannot be written while session_replication_role is replica';
  END IF;
  RETURN NULL;
END
$$;
COMMENT ON FUNCTION mimsy.refuse_replica IS 'keeps rows from being inserted into a view whose trigger is off';
ALTER VIEW mimsy.source ALTER dataset SET DEFAULT mimsy.refuse_replica();
ALTER VIEW mimsy.object ALTER key SET DEFAULT mimsy.refuse_replica();
ALTER VIEW mimsy.master ALTER dataset SET DEFAULT mimsy.refuse_replica();
ALTER VIEW mimsy.alias ALTER dataset SET DEFAULT mimsy.refuse_replica();
ALTER VIEW mimsy.member ALTER dataset SET DEFAULT mimsy.refuse_replica();

