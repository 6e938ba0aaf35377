-- The lists that describe a dataset's symbols: its master, aliases and groups.

-- The lists are for whoever may load the prices. Those of "main" may come before any prices.
CREATE FUNCTION mimsy_catalog.may_change_lists(caller regrole, d mimsy_catalog.dataset) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN mimsy_catalog.owns(caller, d) OR d.owner = 0 AND mimsy_catalog.is_trusted(caller)
    OR coalesce(has_table_privilege(caller::oid, mimsy_catalog.prices_of(d)::oid, 'INSERT'), false);
END
$$;

-- The dataset whose lists the caller changes: the named one, or else the first that allows it. Its
-- lock makes two changes take turns.
CREATE FUNCTION mimsy_catalog.lock_lists(caller regrole, name text DEFAULT NULL) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home integer := (SELECT id FROM mimsy_catalog.named_datasets_in_use(caller) d
                   WHERE d.name = coalesce($2, d.name) AND mimsy_catalog.may_change_lists(caller, d) LIMIT 1);
BEGIN
  home := coalesce(home, (mimsy_catalog.owned_dataset(caller, coalesce($2, 'own'))).id);
  PERFORM FROM mimsy_catalog.dataset WHERE id = home FOR NO KEY UPDATE;
  RETURN home;
END
$$;

-- The same, for a load.
CREATE FUNCTION mimsy_catalog.open_lists(caller regrole) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home integer := mimsy_catalog.lock_lists(caller);
BEGIN
  IF (SELECT name IS NULL FROM mimsy_catalog.dataset WHERE id = home) THEN
    RAISE NOTICE 'this list is that of your own dataset, so only your queries use it';
  END IF;
  RETURN home;
END
$$;

CREATE FUNCTION mimsy_catalog.readable_lists(caller regrole) RETURNS TABLE (dataset integer, home text, place integer)
LANGUAGE sql STABLE ROWS 2 SET search_path = pg_catalog, pg_temp AS $$
  SELECT id, coalesce(name, 'own'), place
  FROM mimsy_catalog.datasets_in_use(caller) JOIN mimsy_catalog.dataset USING (id) WHERE shows_data;
$$;

CREATE TYPE mimsy.master_row AS (symbol text, details jsonb, dataset text);
CREATE TYPE mimsy.alias_row AS (alias text COLLATE "C", scheme text, symbol text COLLATE "C", dataset text);
CREATE TYPE mimsy.member_row AS (group_name text COLLATE "C", symbol text, days datemultirange, dataset text);

-- Each gives the rows of the first dataset first.
CREATE FUNCTION mimsy_catalog.list_master(caller regrole) RETURNS SETOF mimsy.master_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT symbol, details, home FROM mimsy_catalog.readable_lists(caller) JOIN mimsy_catalog.master USING (dataset)
  ORDER BY place;
$$;
CREATE FUNCTION mimsy_catalog.list_alias(caller regrole) RETURNS SETOF mimsy.alias_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT alias, scheme, symbol, home FROM mimsy_catalog.readable_lists(caller) JOIN mimsy_catalog.alias USING (dataset)
  ORDER BY place;
$$;
CREATE FUNCTION mimsy_catalog.list_member(caller regrole) RETURNS SETOF mimsy.member_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT group_name, symbol, days, home FROM mimsy_catalog.readable_lists(caller) JOIN mimsy_catalog.member USING (dataset)
  ORDER BY place;
$$;

-- The entries are a JSON array of rows, with the columns of the list's view.
CREATE FUNCTION mimsy_catalog.add_entries(home integer, list text, entries jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  CASE list
  WHEN 'master' THEN
    INSERT INTO mimsy_catalog.master
    SELECT home, symbol, details FROM jsonb_populate_recordset(NULL::mimsy.master_row, entries);
  WHEN 'alias' THEN
    INSERT INTO mimsy_catalog.alias SELECT home, lower(alias), coalesce(scheme, ''), alias, symbol
    FROM jsonb_populate_recordset(NULL::mimsy.alias_row, entries);
  WHEN 'member' THEN
    INSERT INTO mimsy_catalog.member SELECT home, lower(group_name), symbol, group_name, days
    FROM jsonb_populate_recordset(NULL::mimsy.member_row, entries);
  WHEN 'filing' THEN
    INSERT INTO mimsy_catalog.filing SELECT home, property, lower(symbol), symbol, expires, periods, known, shares_of, numbers
    FROM jsonb_populate_recordset(NULL::mimsy_catalog.filing, entries);
  ELSE
    RAISE invalid_parameter_value USING MESSAGE = format('there is no list "%s"', left(list, 100));
  END CASE;
END
$$;

CREATE FUNCTION mimsy_catalog.change_entry(caller regrole, list text, old jsonb, new jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home integer;
BEGIN
  IF old IS NOT NULL THEN
    home := mimsy_catalog.lock_lists(caller, old ->> 'dataset');
    DELETE FROM mimsy_catalog.master WHERE list = 'master' AND (dataset, symbol) = (home, old ->> 'symbol');
    DELETE FROM mimsy_catalog.alias
    WHERE list = 'alias' AND (dataset, key, scheme) = (home, lower(old ->> 'alias' COLLATE "C"), old ->> 'scheme');
    DELETE FROM mimsy_catalog.member
    WHERE list = 'member' AND (dataset, key, symbol) = (home, lower(old ->> 'group_name' COLLATE "C"), old ->> 'symbol');
  END IF;
  IF new IS NOT NULL THEN
    PERFORM mimsy_catalog.add_entries(mimsy_catalog.lock_lists(caller, new ->> 'dataset'), list, jsonb_build_array(new));
  END IF;
END
$$;
CREATE FUNCTION mimsy.change_entry(list text, old jsonb, new jsonb) RETURNS void AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c;
COMMENT ON FUNCTION mimsy.change_entry IS 'carries out a change to a row of mimsy.master, mimsy.alias or mimsy.member';

CREATE FUNCTION mimsy_catalog.change_list_row() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM mimsy.change_entry(TG_TABLE_NAME, to_jsonb(OLD), to_jsonb(NEW));
  RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
END
$$;

-- DELETE, or UPDATE of the whole view, would let a role lock it against everybody.
DO $$
DECLARE
  list text;
  columns text;
BEGIN
  FOR list, columns IN
    VALUES ('master', 'symbol, details'), ('alias', 'alias, scheme, symbol'), ('member', 'group_name, symbol, days')
  LOOP
    EXECUTE pg_catalog.format($sql$
      CREATE FUNCTION mimsy.list_%1$s() RETURNS SETOF mimsy.%1$s_row AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
      COMMENT ON FUNCTION mimsy.list_%1$s IS 'the rows of the view mimsy.%1$s';
      CREATE VIEW mimsy.%1$s AS SELECT * FROM mimsy.list_%1$s();
      CREATE TRIGGER change INSTEAD OF INSERT OR UPDATE OR DELETE ON mimsy.%1$s
        FOR EACH ROW EXECUTE FUNCTION mimsy_catalog.change_list_row();
      GRANT SELECT, INSERT, UPDATE (%2$s) ON mimsy.%1$s TO PUBLIC$sql$, list, columns);
  END LOOP;
END
$$;

