-- Datasets: who may change one, and which one a change goes to.

-- The datasets of the setting mimsy.datasets, in order, with what the role may see of each. Its own
-- comes first for names, whether the setting lists it or not.
CREATE FUNCTION mimsy_catalog.datasets_in_use(caller regrole)
  RETURNS TABLE (id integer, place integer, shows_data boolean, shows_names boolean)
  AS 'MODULE_PATHNAME', 'mimsy_datasets_in_use' LANGUAGE c STABLE STRICT ROWS 3;

CREATE FUNCTION mimsy_catalog.may_read_dataset(caller regrole, name text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_may_read_dataset' LANGUAGE c STABLE STRICT;

-- Reading a view, or using a definition, can run its maker's functions with the reader's rights. So
-- only a role that could already put a function in other users' way is trusted to offer one.
CREATE FUNCTION mimsy_catalog.is_trusted(caller regrole) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN has_database_privilege(caller::oid, current_database(), 'CREATE')
    OR (SELECT has_schema_privilege(caller::oid, extnamespace, 'CREATE') FROM pg_extension WHERE extname = 'mimsy');
END
$$;

CREATE FUNCTION mimsy_catalog.owner_of(relation regclass) RETURNS regrole
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT relowner FROM pg_class WHERE oid = relation);
END
$$;

CREATE FUNCTION mimsy_catalog.first_source(dataset integer) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT relation FROM mimsy_catalog.source s WHERE s.dataset = $1 ORDER BY precedence LIMIT 1);
END
$$;

-- The owner of the first source counts too, so that a dataset goes with its prices when they are given
-- to another role.
CREATE FUNCTION mimsy_catalog.owners_of(d mimsy_catalog.dataset) RETURNS SETOF oid
LANGUAGE plpgsql STABLE ROWS 2 SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN NEXT d.owner;
  IF d.name IS NOT NULL THEN
    RETURN NEXT coalesce(mimsy_catalog.owner_of(mimsy_catalog.first_source(d.id)), d.owner);
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.owns(caller regrole, d mimsy_catalog.dataset) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM mimsy_catalog.owners_of(d) AS owner WHERE pg_has_role(caller::oid, owner, 'USAGE'));
END
$$;

CREATE FUNCTION mimsy_catalog.require_role(caller regrole, role regrole) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF role IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'the role is null';
  ELSIF NOT pg_has_role(caller::oid, role::oid, 'USAGE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be member of role %s', role);
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.own_dataset(role regrole) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM mimsy_catalog.dataset WHERE owner = role AND name IS NULL) THEN
    INSERT INTO mimsy_catalog.dataset (owner, is_trusted) VALUES (role, false)
    ON CONFLICT (owner) WHERE name IS NULL DO NOTHING;
  END IF;
  RETURN (SELECT id FROM mimsy_catalog.dataset WHERE owner = role AND name IS NULL);
END
$$;

-- The dataset of that name, which the caller must own.
CREATE FUNCTION mimsy_catalog.owned_dataset(caller regrole, name text) RETURNS mimsy_catalog.dataset
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own integer := CASE WHEN lower($2) = 'own' THEN mimsy_catalog.own_dataset(caller) END;
  d mimsy_catalog.dataset := (
    SELECT s FROM mimsy_catalog.dataset s WHERE s.name = lower($2 COLLATE "C") OR s.id = own);
BEGIN
  IF d.id IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('unknown dataset "%s"', left($2, 100)),
      HINT = 'The view mimsy.datasets lists them, and mimsy.create_dataset() makes one.';
  ELSIF NOT mimsy_catalog.owns(caller, d) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of dataset "%s"', d.name);
  END IF;
  RETURN d;
END
$$;

CREATE FUNCTION mimsy_catalog.named_datasets_in_use(caller regrole) RETURNS SETOF mimsy_catalog.dataset
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT d.* FROM mimsy_catalog.datasets_in_use(caller) JOIN mimsy_catalog.dataset d USING (id)
    WHERE d.name IS NOT NULL ORDER BY place;
END
$$;

-- Where both datasets have an entry, that of the second stays. With no second, all are deleted.
CREATE FUNCTION mimsy_catalog.move_contents(old integer, new integer, tables text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  name text;
BEGIN
  FOREACH name IN ARRAY tables LOOP
    EXECUTE format('WITH gone AS (DELETE FROM mimsy_catalog.%1$I t WHERE dataset = $1 RETURNING t)
      INSERT INTO mimsy_catalog.%1$I
      SELECT moved.* FROM gone, jsonb_populate_record(t, jsonb_build_object(''dataset'', $2)) AS moved
      WHERE $2 IS NOT NULL ON CONFLICT DO NOTHING', name) USING old, new;
  END LOOP;
END
$$;

-- The dataset "main" goes to the owner of the first table that is attached. A role that is not trusted
-- holds it only until a trusted one attaches a table, unless it has by then granted one of its own.
-- What that role had there, in the named tables, then goes to its own dataset.
CREATE FUNCTION mimsy_catalog.claim_main(role regrole, trusted boolean, tables text[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  main mimsy_catalog.dataset;
BEGIN
  SELECT * INTO main FROM mimsy_catalog.dataset d
  WHERE name = 'main' AND (owner = 0 OR trusted AND NOT is_trusted AND owner <> role AND NOT EXISTS (
    SELECT FROM mimsy_catalog.source s JOIN pg_class c ON c.oid = relation
    WHERE s.dataset = d.id AND (s.is_trusted
      OR EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee <> relowner)
      OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL))))
  FOR UPDATE;
  IF main.owner <> 0 THEN
    PERFORM mimsy_catalog.move_contents(main.id, mimsy_catalog.own_dataset(main.owner), tables);
  END IF;
  UPDATE mimsy_catalog.dataset SET owner = role, is_trusted = trusted WHERE id = main.id;
END
$$;

CREATE FUNCTION mimsy_catalog.create_dataset(caller regrole, name text, owner regrole) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := lower($2 COLLATE "C");
BEGIN
  IF key IS NULL OR key !~ '^[a-z_][a-z0-9_]{0,62}$' OR key = 'own' THEN
    RAISE invalid_name USING MESSAGE = format('"%s" cannot be the name of a dataset', left($2, 100)),
      HINT = 'Give up to 63 ASCII letters, digits and underscores, other than "own".';
  END IF;
  PERFORM mimsy_catalog.require_role(caller, coalesce($3, caller));
  INSERT INTO mimsy_catalog.dataset AS d (name, owner, is_trusted)
  VALUES (key, coalesce($3, caller), mimsy_catalog.is_trusted(caller))
  ON CONFLICT ON CONSTRAINT dataset_name_key DO NOTHING;
  IF NOT FOUND THEN
    UPDATE mimsy_catalog.dataset d SET owner = coalesce($3, caller), is_trusted = mimsy_catalog.is_trusted(caller)
    WHERE d.name = key AND d.owner = 0 AND mimsy_catalog.is_trusted(caller);
  END IF;
  IF NOT FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('dataset "%s" already exists', key);
  END IF;
END
$$;
CREATE FUNCTION mimsy.create_dataset(name text, owner regrole DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c;
COMMENT ON FUNCTION mimsy.create_dataset IS 'makes a home for a set of sources, with their lists';

CREATE FUNCTION mimsy_catalog.drop_dataset(caller regrole, name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  d mimsy_catalog.dataset := mimsy_catalog.owned_dataset(caller, $2);
BEGIN
  PERFORM FROM mimsy_catalog.dataset WHERE id = d.id FOR UPDATE;
  PERFORM mimsy_catalog.move_contents(d.id, NULL, '{source, object, master, alias, member}');
  UPDATE mimsy_catalog.actions SET dataset = NULL WHERE dataset = d.id;
  IF d.name = 'main' THEN
    UPDATE mimsy_catalog.dataset SET owner = 0, is_trusted = false WHERE id = d.id;
  ELSE
    DELETE FROM mimsy_catalog.dataset WHERE id = d.id;
  END IF;
END
$$;
CREATE FUNCTION mimsy.drop_dataset(name text) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.drop_dataset IS 'detaches a dataset''s sources, and deletes its lists and names';

CREATE FUNCTION mimsy_catalog.reassign_owned(caller regrole, old_role regrole, new_role regrole) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old integer := (SELECT id FROM mimsy_catalog.dataset WHERE owner = old_role AND name IS NULL);
  new integer;
  twice record;
BEGIN
  PERFORM mimsy_catalog.require_role(caller, old_role), mimsy_catalog.require_role(caller, new_role);
  IF old_role = new_role THEN
    RETURN;
  END IF;
  new := mimsy_catalog.own_dataset(new_role);
  SELECT kind, a.name INTO twice FROM mimsy_catalog.object a JOIN mimsy_catalog.object b USING (kind, key)
  WHERE (a.dataset, b.dataset) = (old, new);
  IF FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('both roles have a %s "%s"', twice.kind, twice.name);
  END IF;
  PERFORM mimsy_catalog.move_contents(old, new, '{source, actions, object, master, alias, member}');
  DELETE FROM mimsy_catalog.dataset WHERE id = old;
  UPDATE mimsy_catalog.dataset SET owner = new_role WHERE owner = old_role;
  UPDATE mimsy_catalog.object SET owner = new_role WHERE owner = old_role;
END
$$;
CREATE FUNCTION mimsy.reassign_owned(old_role regrole, new_role regrole) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.reassign_owned IS 'does for datasets and names what REASSIGN OWNED does for tables';

CREATE VIEW mimsy.datasets AS
SELECT name, pg_catalog.pg_get_userbyid(owner) AS owner, is_trusted AS trusted
FROM mimsy_catalog.dataset WHERE name IS NOT NULL AND owner <> 0;
GRANT SELECT ON mimsy.datasets TO PUBLIC;

