-- What users name: definitions, aggregates, portfolios, saved results and watches.

-- The kinds that the owner of "main" makes for all who read it. Portfolios and watches stay private.
CREATE FUNCTION mimsy_catalog.is_vocabulary(kind text) RETURNS boolean
  IMMUTABLE RETURN kind NOT IN ('portfolio', 'watch');

-- Whether the object can be kept there. An aggregate or an atom runs SQL with its user's rights, so a
-- shared dataset takes one only if it is trusted. Any bracket after a quote is taken for an atom's.
CREATE FUNCTION mimsy_catalog.may_hold(dataset integer, kind text, body text) RETURNS boolean
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT name IS NULL OR is_trusted OR kind <> 'aggregate' AND body !~ '["''].*[(]'
  FROM mimsy_catalog.dataset WHERE id = $1;
$$;

-- For a role that has come to own "main", or whose names served everybody in Mimsy 0.1.0.
CREATE FUNCTION mimsy_catalog.publish_vocabulary(role regrole) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  UPDATE mimsy_catalog.object o SET dataset = main.id FROM mimsy_catalog.dataset main, mimsy_catalog.dataset own
  WHERE main.name = 'main' AND own.name IS NULL AND own.owner = role AND o.dataset = own.id
    AND mimsy_catalog.is_vocabulary(kind) AND mimsy_catalog.may_hold(main.id, kind, body)
    AND NOT EXISTS (SELECT FROM mimsy_catalog.object WHERE (dataset, kind, key) = (main.id, o.kind, o.key));
$$;

-- The dataset in which the caller makes or replaces an object of this name.
CREATE FUNCTION mimsy_catalog.home_of(caller regrole, kind text, name text) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own integer := mimsy_catalog.own_dataset(caller);
BEGIN
  RETURN coalesce(
    (SELECT own FROM mimsy_catalog.object o WHERE (o.dataset, o.kind, o.key) = (own, $2, lower($3 COLLATE "C"))),
    -- A superuser owns every dataset, but does not mean to replace what others have published.
    (SELECT d.id FROM mimsy_catalog.named_datasets_in_use(caller) WITH ORDINALITY d
     JOIN mimsy_catalog.object o ON (o.dataset, o.kind, o.key) = (d.id, $2, lower($3 COLLATE "C"))
     WHERE (o.owner = caller OR NOT mimsy_catalog.is_superuser(caller)) AND pg_has_role(caller::oid, d.owner::oid, 'USAGE')
     ORDER BY ordinality LIMIT 1),
    (SELECT d.id FROM mimsy_catalog.named_datasets_in_use(caller) d
     WHERE d.name = 'main' AND d.owner = caller AND mimsy_catalog.is_vocabulary($2)),
    own);
END
$$;

CREATE FUNCTION mimsy_catalog.write_object(o mimsy_catalog.object) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  o.key := lower(o.name COLLATE "C");
  IF o.kind = 'definition' AND EXISTS (SELECT FROM mimsy_catalog.object WHERE (dataset, kind, key) = (0, o.kind, o.key)) THEN
    RAISE reserved_name USING MESSAGE = format('"%s" comes with Mimsy, and cannot be changed', o.key);
  END IF;
  IF NOT mimsy_catalog.may_hold(o.dataset, o.kind, o.body) THEN
    RAISE NOTICE '"%" could run SQL as other roles, so it stays in the own dataset of %', o.name, o.owner;
    DELETE FROM mimsy_catalog.object WHERE (dataset, kind, key) = (o.dataset, o.kind, o.key);
    o.dataset := mimsy_catalog.own_dataset(o.owner);
  END IF;
  INSERT INTO mimsy_catalog.object VALUES (o.*) ON CONFLICT (dataset, kind, key) DO UPDATE
    SET (name, relation, body, holdings, owner, datasets, trades)
      = (o.name, o.relation, o.body, o.holdings, o.owner, o.datasets, o.trades);
END
$$;

CREATE FUNCTION mimsy_catalog.put_object(caller regrole, kind text, name text, body text,
                                         relation regclass DEFAULT NULL, holdings mimsy.holding[] DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM mimsy_catalog.write_object((mimsy_catalog.home_of(caller, kind, name), kind, NULL, name, relation, body,
    holdings, caller, CASE kind WHEN 'watch' THEN current_setting('mimsy.datasets') END, NULL));
END
$$;

CREATE FUNCTION mimsy_catalog.delete_object(caller regrole, dataset integer, kind text, name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF dataset = 0 THEN
    RAISE reserved_name USING MESSAGE = format('"%s" comes with Mimsy, and cannot be changed', name);
  ELSIF NOT (SELECT mimsy_catalog.owns(caller, d) FROM mimsy_catalog.dataset d WHERE id = dataset) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of %s "%s"', kind, name);
  END IF;
  DELETE FROM mimsy_catalog.object o WHERE (o.dataset, o.kind, o.key) = ($2, $3, lower($4 COLLATE "C"));
END
$$;

-- For each kind and name, the object that the caller's queries would use.
CREATE FUNCTION mimsy_catalog.visible_objects(caller regrole) RETURNS SETOF mimsy_catalog.object
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT DISTINCT ON (kind, key) o.*
  FROM (SELECT id, CASE WHEN name IS NULL THEN 0 ELSE place END
        FROM mimsy_catalog.datasets_in_use(caller) JOIN mimsy_catalog.dataset USING (id) WHERE shows_data OR name IS NULL
        UNION ALL SELECT 0, -1) AS homes (id, place)
  JOIN mimsy_catalog.object o ON dataset = id
  WHERE relation IS NULL OR EXISTS (SELECT FROM pg_class WHERE oid = relation AND relname = o.name
                                    AND has_any_column_privilege(caller::oid, oid, 'SELECT'))
  ORDER BY kind, key, place;
$$;

CREATE TYPE mimsy.object_row AS (
  kind text, name text, owner name, body text, relation regclass, holdings mimsy.holding[], dataset text, datasets text);

CREATE FUNCTION mimsy_catalog.list_objects(caller regrole) RETURNS SETOF mimsy.object_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT kind, o.name, pg_get_userbyid(coalesce(mimsy_catalog.owner_of(relation), o.owner)), body, relation, holdings,
         CASE WHEN dataset <> 0 THEN coalesce(d.name, 'own') END, datasets
  FROM mimsy_catalog.visible_objects(caller) o LEFT JOIN mimsy_catalog.dataset d ON id = dataset;
$$;
CREATE FUNCTION mimsy.list_objects() RETURNS SETOF mimsy.object_row AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.list_objects IS 'the rows behind mimsy.definitions, mimsy.portfolios and the like';

CREATE FUNCTION mimsy_catalog.publish(caller regrole, name text, dataset text, kind text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home integer := (mimsy_catalog.owned_dataset(caller, $3)).id;
  matches mimsy_catalog.object[] := ARRAY(SELECT v FROM mimsy_catalog.visible_objects(caller) v
    WHERE key = lower($2 COLLATE "C") AND v.kind <> 'watch' AND coalesce(v.kind = $4, true));
  o mimsy_catalog.object := matches[1];
BEGIN
  IF cardinality(matches) = 0 THEN
    RAISE undefined_object USING MESSAGE = format('there is no %s "%s"',
      coalesce(left($4, 100), 'definition, aggregate, portfolio or saved result'), left($2, 100));
  ELSIF cardinality(matches) > 1 THEN
    RAISE ambiguous_column USING MESSAGE = format('"%s" names more than one thing', o.name),
      HINT = format('Add kind => %L, or kind => %L.', o.kind, (matches[2]).kind);
  ELSIF NOT mimsy_catalog.may_hold(home, o.kind, o.body) THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('"%s" could run SQL as other roles, and dataset "%s" is not trusted', o.name, $3),
      HINT = 'A role that may create objects in this database can trust it with mimsy.create_dataset().';
  END IF;
  PERFORM mimsy_catalog.delete_object(caller, o.dataset, o.kind, o.name);
  o.dataset := home;
  INSERT INTO mimsy_catalog.object VALUES (o.*) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    RAISE duplicate_object USING MESSAGE = format('dataset "%s" already has a %s "%s"', $3, o.kind, o.name);
  END IF;
END
$$;
CREATE FUNCTION mimsy.publish(name text, dataset text DEFAULT 'main', kind text DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c;
COMMENT ON FUNCTION mimsy.publish IS 'moves a definition, aggregate, portfolio or saved result to a dataset';

-- The function is kept as text, since a regprocedure column would block pg_upgrade.
CREATE FUNCTION mimsy_catalog.define_aggregate(caller regrole, name text, function regprocedure) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f pg_proc := (SELECT p FROM pg_proc p WHERE oid = $3);
  arguments text := oidvectortypes(f.proargtypes);
  word text := lower($2 COLLATE "C");
BEGIN
  IF word !~ '^[[:alpha:]_][[:alnum:]_]*$' THEN
    RAISE invalid_name USING MESSAGE = 'the name of an aggregate must be one word';
  ELSIF word = 'avg' OR ('aggregate', word) IN (SELECT * FROM mimsy.words()) THEN
    RAISE duplicate_object USING MESSAGE = format('"%s" is a built-in aggregate', word);
  ELSIF f.pronamespace = pg_my_temp_schema() THEN
    RAISE invalid_object_definition USING MESSAGE = 'an aggregate cannot use a temporary function';
  ELSIF (f.prokind = 'f' AND arguments = 'mimsy.series, integer' AND NOT f.proretset
           AND f.prorettype = 'mimsy.series'::regtype
         OR f.prokind = 'a' AND arguments IN ('double precision', '"any"', 'anyelement')
           AND (SELECT aggkind = 'n' FROM pg_aggregate WHERE aggfnoid = f.oid)
           AND (SELECT typcategory = 'N' OR typname = 'anyelement' FROM pg_type WHERE oid = f.prorettype))
        IS NOT TRUE THEN
    RAISE invalid_function_definition USING
      MESSAGE = format('%s cannot be an aggregate', $3),
      HINT = 'Give a function from (mimsy.series, integer) to mimsy.series, '
             'or a PostgreSQL aggregate from double precision to a number.';
  END IF;
  PERFORM mimsy_catalog.put_object(caller, 'aggregate', word,
                                   format('%s.%I(%s)', f.pronamespace::regnamespace, f.proname, arguments));
END
$$;
CREATE FUNCTION mimsy.define_aggregate(name text, function regprocedure) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.define_aggregate IS 'adds an aggregate to the language';


-- A portfolio's version is the transaction that last wrote it, which costs nothing however long its ledger is.
CREATE TYPE mimsy.portfolio_row AS (name text, currency text, lines integer, version text);

CREATE FUNCTION mimsy_catalog.list_portfolios(caller regrole) RETURNS SETOF mimsy.portfolio_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT o.name, nullif(o.body, ''), coalesce(cardinality(o.trades), 0), o.xmin::text
  FROM mimsy_catalog.visible_objects(caller) JOIN mimsy_catalog.object o USING (dataset, kind, key) WHERE kind = 'portfolio';
$$;
CREATE FUNCTION mimsy.list_portfolios() RETURNS SETOF mimsy.portfolio_row
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.list_portfolios IS 'each portfolio''s currency, the length of its ledger, and its version';

-- Locks the portfolio that the caller's queries would use, which the caller must own.
CREATE FUNCTION mimsy_catalog.owned_portfolio(caller regrole, name text) RETURNS mimsy_catalog.object
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  o mimsy_catalog.object := (
    SELECT v FROM mimsy_catalog.visible_objects(caller) v WHERE (kind, key) = ('portfolio', lower($2 COLLATE "C")));
BEGIN
  IF NOT (SELECT mimsy_catalog.owns(caller, d) FROM mimsy_catalog.dataset d WHERE id = o.dataset) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of portfolio "%s"', o.name);
  END IF;
  SELECT * INTO o FROM mimsy_catalog.object s WHERE (s.dataset, s.kind, s.key) = (o.dataset, o.kind, o.key) FOR UPDATE;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('unknown portfolio "%s"', left($2, 100));
  END IF;
  RETURN o;
END
$$;

CREATE FUNCTION mimsy_catalog.require_portfolio_version(caller regrole, name text, version text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  o mimsy_catalog.object := mimsy_catalog.owned_portfolio(caller, $2);
BEGIN
  IF (SELECT xmin::text FROM mimsy_catalog.object WHERE (dataset, kind, key) = (o.dataset, o.kind, o.key)) <> version THEN
    RAISE serialization_failure USING MESSAGE = format('portfolio "%s" has been changed since it was read', o.name);
  END IF;
END
$$;
CREATE FUNCTION mimsy.require_portfolio_version(name text, version text) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.require_portfolio_version IS 'locks a portfolio for an editor, and fails if another has changed it';

CREATE FUNCTION mimsy_catalog.rename_portfolio(caller regrole, name text, new_name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  o mimsy_catalog.object := mimsy_catalog.owned_portfolio(caller, $2);
  new_key text := lower(new_name COLLATE "C");
BEGIN
  IF octet_length(new_name) NOT BETWEEN 1 AND 63 THEN
    RAISE invalid_name USING MESSAGE = 'the name of a portfolio must have 1 to 63 bytes';
  ELSIF new_key <> o.key AND ('portfolio', new_key) IN (SELECT kind, key FROM mimsy_catalog.visible_objects(caller)) THEN
    RAISE duplicate_object USING MESSAGE = format('portfolio "%s" already exists', new_name);
  END IF;
  UPDATE mimsy_catalog.object SET (name, key) = (new_name, new_key) WHERE (dataset, kind, key) = (o.dataset, o.kind, o.key);
END
$$;
CREATE FUNCTION mimsy.rename_portfolio(name text, new_name text) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.rename_portfolio IS 'gives a portfolio another name, with its holdings and its ledger';
