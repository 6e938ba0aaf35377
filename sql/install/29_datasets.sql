-- Datasets: who may change one, and which one a change goes to.

-- The datasets of the setting mimsy.datasets, in order, with whether the role may see their sources and
-- lists. Its own is there for its names, whether the setting lists it or not.
CREATE FUNCTION mimsy_catalog.datasets_in_use(caller regrole)
  RETURNS TABLE (id integer, place integer, shows_data boolean)
  AS 'MODULE_PATHNAME', 'mimsy_datasets_in_use' LANGUAGE c STABLE STRICT ROWS 3;

CREATE FUNCTION mimsy_catalog.may_read_dataset(caller regrole, name text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_may_read_dataset' LANGUAGE c STABLE STRICT;

-- Reading a view, or using an atom or an aggregate, can run its maker's functions with the reader's rights. So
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

-- The first source that the dataset's owner has attached of its own.
CREATE FUNCTION mimsy_catalog.prices_of(d mimsy_catalog.dataset) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT relation FROM mimsy_catalog.source WHERE (dataset, owner) = (d.id, d.owner) ORDER BY precedence LIMIT 1);
END
$$;

-- A shared dataset goes with its prices when they are given to another role.
CREATE FUNCTION mimsy_catalog.follow_prices(d mimsy_catalog.dataset) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  heir regrole := mimsy_catalog.owner_of(mimsy_catalog.prices_of(d));
BEGIN
  IF d.name IS NOT NULL AND heir <> d.owner THEN
    UPDATE mimsy_catalog.dataset SET owner = heir WHERE id = d.id;
    UPDATE mimsy_catalog.source SET owner = heir WHERE dataset = d.id AND mimsy_catalog.owner_of(relation) = heir;
  END IF;
END
$$;

CREATE FUNCTION mimsy_catalog.owns(caller regrole, d mimsy_catalog.dataset) RETURNS boolean
  STABLE RETURN coalesce(pg_catalog.pg_has_role(caller::oid, (d).owner::oid, 'USAGE'), false);

CREATE FUNCTION mimsy_catalog.is_superuser(role regrole) RETURNS boolean
  STABLE RETURN EXISTS (SELECT FROM pg_catalog.pg_roles WHERE oid = role::oid AND rolsuper);

CREATE FUNCTION mimsy_catalog.require_role(caller regrole, role regrole) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE oid = role) THEN
    RAISE undefined_object USING MESSAGE = format('role %s does not exist', role);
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
    SELECT s FROM mimsy_catalog.dataset s WHERE s.name = lower($2 COLLATE "C") AND $2 NOT LIKE '% %' OR s.id = own);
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

-- The dataset "main" goes to the owner of the first table that is attached, and gives true if it does so now.
-- A trusted role also gets it from one that has been dropped with all its tables. And a role that is not
-- trusted holds it only until a trusted one comes, unless it has granted one of its tables by then. What
-- that role had there goes to its own dataset, but for the lists if `keeps_lists`.
CREATE FUNCTION mimsy_catalog.claim_main(role regrole, trusted boolean, keeps_lists boolean DEFAULT false)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  main mimsy_catalog.dataset;
  own integer;
BEGIN
  SELECT * INTO main FROM mimsy_catalog.dataset d
  WHERE name = 'main' AND (owner = 0 OR trusted AND owner <> role
    AND (NOT is_trusted OR NOT EXISTS (SELECT FROM pg_roles WHERE oid = d.owner))
    AND NOT EXISTS (
      SELECT FROM mimsy_catalog.source s JOIN pg_class c ON c.oid = relation
      WHERE s.dataset = d.id AND (s.is_trusted
        OR EXISTS (SELECT FROM aclexplode(relacl) WHERE grantee <> relowner)
        OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL))))
  FOR UPDATE;
  IF main.owner <> 0 AND NOT main.is_trusted THEN
    RAISE NOTICE 'what role % had in the dataset "main" is now in its own', main.owner;
    own := mimsy_catalog.own_dataset(main.owner);
    PERFORM mimsy_catalog.move_contents(main.id, own, '{source, actions}');
    PERFORM mimsy_catalog.move_contents(main.id, own, '{master, alias, member, filing}') WHERE NOT keeps_lists;
    WITH gone AS (DELETE FROM mimsy_catalog.object WHERE dataset = main.id AND NOT mimsy_catalog.is_superuser(owner) RETURNING *)
    INSERT INTO mimsy_catalog.object SELECT own, kind, key, name, relation, body, holdings, owner, datasets, trades FROM gone
    ON CONFLICT DO NOTHING;
  END IF;
  UPDATE mimsy_catalog.dataset SET owner = role, is_trusted = trusted WHERE id = main.id;
  RETURN FOUND;
END
$$;

-- Settings, saved views and watches go on naming a dataset that has been dropped. So it leaves an empty one
-- under this name, which keeps other roles from taking its place.
CREATE FUNCTION mimsy_catalog.dropped_name(name text) RETURNS text
  IMMUTABLE RETURN name OPERATOR(pg_catalog.||) ' (dropped)';

CREATE FUNCTION mimsy_catalog.create_dataset(caller regrole, name text, owner regrole) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := lower($2 COLLATE "C");
  role regrole := coalesce($3, caller);
  trusted boolean := mimsy_catalog.is_trusted(caller);
BEGIN
  IF key IS NULL OR key !~ '^[a-z_][a-z0-9_]{0,62}$' OR key = 'own' THEN
    RAISE invalid_name USING MESSAGE = format('"%s" cannot be the name of a dataset', left($2, 100)),
      HINT = 'Give up to 63 ASCII letters, digits and underscores, other than "own".';
  END IF;
  PERFORM mimsy_catalog.require_role(caller, role);
  DELETE FROM mimsy_catalog.dataset d WHERE d.name = mimsy_catalog.dropped_name(key) AND mimsy_catalog.owns(caller, d);
  IF EXISTS (SELECT FROM mimsy_catalog.dataset d WHERE d.name = mimsy_catalog.dropped_name(key)) THEN
    RAISE reserved_name USING MESSAGE = format('the name "%s" is kept for the role that had that dataset', key);
  END IF;
  IF key = 'main' AND trusted THEN
    IF mimsy_catalog.claim_main(role, true) THEN
      RETURN;
    END IF;
  END IF;
  INSERT INTO mimsy_catalog.dataset (name, owner, is_trusted) VALUES (key, role, trusted)
  ON CONFLICT ON CONSTRAINT dataset_name_key DO NOTHING;
  IF NOT FOUND THEN
    UPDATE mimsy_catalog.dataset d SET is_trusted = true
    WHERE (d.name, d.owner) = (key, role) AND trusted AND NOT is_trusted;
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
  PERFORM mimsy_catalog.move_contents(d.id, NULL, '{source, object, master, alias, member, filing}');
  UPDATE mimsy_catalog.actions SET dataset = NULL WHERE dataset = d.id;
  IF d.name = 'main' THEN
    UPDATE mimsy_catalog.dataset SET owner = 0, is_trusted = false WHERE id = d.id;
  ELSIF d.name IS NOT NULL THEN
    UPDATE mimsy_catalog.dataset s SET name = mimsy_catalog.dropped_name(s.name) WHERE id = d.id;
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
  PERFORM mimsy_catalog.require_role(caller, new_role);
  -- The old role may have been dropped already.
  PERFORM mimsy_catalog.require_role(caller, old_role) WHERE old_role = 0 OR NOT mimsy_catalog.is_superuser(caller);
  IF old_role = new_role THEN
    RETURN;
  END IF;
  new := mimsy_catalog.own_dataset(new_role);
  SELECT kind, a.name INTO twice FROM mimsy_catalog.object a JOIN mimsy_catalog.object b USING (kind, key)
  WHERE (a.dataset, b.dataset) = (old, new);
  IF FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('both roles have a %s "%s"', twice.kind, twice.name);
  END IF;
  PERFORM mimsy_catalog.move_contents(old, new, '{source, actions, object, master, alias, member, filing}');
  DELETE FROM mimsy_catalog.dataset WHERE id = old;
  UPDATE mimsy_catalog.dataset SET owner = new_role WHERE owner = old_role;
  UPDATE mimsy_catalog.source SET owner = new_role WHERE owner = old_role;
  UPDATE mimsy_catalog.object SET owner = new_role WHERE owner = old_role;
END
$$;
CREATE FUNCTION mimsy.reassign_owned(old_role regrole, new_role regrole) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.reassign_owned IS 'does for datasets and names what REASSIGN OWNED does for tables';

CREATE VIEW mimsy.datasets AS
SELECT name, pg_catalog.pg_get_userbyid(owner) AS owner, is_trusted AS trusted
FROM mimsy_catalog.dataset WHERE name NOT LIKE '% (dropped)' AND owner <> 0;
GRANT SELECT ON mimsy.datasets TO PUBLIC;

