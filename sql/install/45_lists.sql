-- Lists that describe symbols. Everyone may read them.
CREATE TABLE mimsy.master (
  symbol text PRIMARY KEY,
  details jsonb NOT NULL CHECK (pg_catalog.jsonb_typeof(details) = 'object')
) USING heap;

CREATE TABLE mimsy.alias (
  alias text COLLATE "C" NOT NULL,
  scheme text NOT NULL DEFAULT '',
  symbol text COLLATE "C" NOT NULL CHECK (pg_catalog.octet_length(symbol) BETWEEN 1 AND 255)
) USING heap;
CREATE UNIQUE INDEX alias_key ON mimsy.alias (pg_catalog.lower(alias), scheme);
CREATE INDEX alias_symbol ON mimsy.alias (pg_catalog.lower(symbol));

CREATE TABLE mimsy.member (
  group_name text COLLATE "C" NOT NULL,
  symbol text NOT NULL,
  days datemultirange NOT NULL
) USING heap;
CREATE UNIQUE INDEX member_key ON mimsy.member (pg_catalog.lower(group_name), symbol);

-- They change what everyone's queries mean, so they are for those who may change the prices.
CREATE FUNCTION mimsy.guard_list() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT mimsy.may_share()
      AND NOT EXISTS (SELECT FROM mimsy.source WHERE shared AND has_table_privilege(relation, 'INSERT')) THEN
    RAISE insufficient_privilege USING
      MESSAGE = format('permission denied for table %s', TG_TABLE_NAME),
      HINT = 'You need INSERT on a source, or CREATE on the database.';
  END IF;
  RETURN NULL;
END
$$;

DO $$
DECLARE
  list text;
BEGIN
  FOREACH list IN ARRAY '{mimsy.master, mimsy.alias, mimsy.member}'::text[] LOOP
    PERFORM pg_catalog.pg_extension_config_dump(list::regclass, '');
    EXECUTE pg_catalog.format('GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO PUBLIC', list);
    EXECUTE pg_catalog.format('CREATE TRIGGER guard BEFORE INSERT OR UPDATE OR DELETE ON %s
      FOR EACH STATEMENT EXECUTE FUNCTION mimsy.guard_list()', list);
  END LOOP;
END
$$;

-- The loader calls these with an array for each field of its records; see feed/part.h. Their locks
-- make two loads take turns.
CREATE TYPE mimsy.list_counts AS (added bigint, changed bigint, unchanged bigint);

CREATE FUNCTION mimsy.store_master(text[], text[], text[], text[], text[]) RETURNS mimsy.list_counts
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  LOCK mimsy.master IN SHARE ROW EXCLUSIVE MODE;
  WITH loaded AS (
    SELECT symbol, coalesce(jsonb_object_agg(name, value) FILTER (WHERE name IS NOT NULL), '{}') AS details
    FROM unnest($1, $2, $3) AS r (symbol, name, value) GROUP BY symbol
  ), merged AS (
    SELECT symbol, old.details AS old, jsonb_strip_nulls(coalesce(old.details, '{}') || loaded.details) AS new
    FROM loaded LEFT JOIN mimsy.master old USING (symbol)
  ), written AS (
    INSERT INTO mimsy.master SELECT symbol, new FROM merged WHERE new IS DISTINCT FROM old
    ON CONFLICT (symbol) DO UPDATE SET details = excluded.details
  )
  SELECT count(*) FILTER (WHERE old IS NULL), count(*) FILTER (WHERE old <> new), count(*) FILTER (WHERE old = new)
  FROM merged;
$$;

CREATE FUNCTION mimsy.store_aliases(text[], text[], text[], text[], text[]) RETURNS mimsy.list_counts
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  LOCK mimsy.alias IN SHARE ROW EXCLUSIVE MODE;
  WITH merged AS (
    SELECT r.alias, coalesce(r.scheme, '') AS scheme, old.symbol AS old, r.symbol AS new
    FROM unnest($1, $2, $3) AS r (symbol, alias, scheme) LEFT JOIN mimsy.alias old
      ON lower(old.alias) = lower(r.alias COLLATE "C") AND old.scheme = coalesce(r.scheme, '')
  ), written AS (
    INSERT INTO mimsy.alias SELECT alias, scheme, new FROM merged WHERE new IS DISTINCT FROM old
    ON CONFLICT (lower(alias), scheme) DO UPDATE SET symbol = excluded.symbol
  )
  SELECT count(*) FILTER (WHERE old IS NULL), count(*) FILTER (WHERE old <> new), count(*) FILTER (WHERE old = new)
  FROM merged;
$$;

-- An interval replaces those of its symbol that it overlaps. Full lists replace the whole group from
-- their first date until the next change that is on record after their last.
CREATE FUNCTION mimsy.store_members(text[], text[], text[], text[], text[]) RETURNS mimsy.list_counts
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  LOCK mimsy.member IN SHARE ROW EXCLUSIVE MODE;
  WITH records AS (
    SELECT symbol, name COLLATE "C", lower(name COLLATE "C") AS key, first::date, last::date
    FROM unnest($1, $2, $3, $4) AS r (symbol, name, first, last)
  ), stored AS (
    SELECT lower(group_name) AS key, symbol, days FROM mimsy.member WHERE lower(group_name) IN (SELECT key FROM records)
  ), listed AS (
    SELECT key, daterange(min(first), min((
      SELECT min(change) FROM stored, unnest(days) AS stay, unnest(ARRAY[lower(stay), upper(stay)]) AS change
      WHERE stored.key = records.key AND change > last))) AS span
    FROM records WHERE symbol IS NULL GROUP BY key
  ), stays AS (
    SELECT key, name, symbol, daterange(first, last) * coalesce(span, '(,)') AS stay
    FROM records LEFT JOIN listed USING (key) WHERE symbol IS NOT NULL
  ), loaded AS (
    SELECT key, symbol, min(name) AS name, range_agg(stay) AS days FROM stays GROUP BY key, symbol
  ), merged AS (
    SELECT key, symbol, name, stored.days AS old, coalesce(loaded.days, '{}') + coalesce(CASE
      WHEN span IS NOT NULL THEN stored.days - multirange(span)
      ELSE (SELECT range_agg(stay) FROM unnest(stored.days) AS stay WHERE NOT coalesce(stay && loaded.days, false))
      END, '{}') AS new
    FROM loaded FULL JOIN stored USING (key, symbol) LEFT JOIN listed USING (key)
  ), written AS (
    INSERT INTO mimsy.member SELECT coalesce(name, key), symbol, new FROM merged
    WHERE new IS DISTINCT FROM old AND NOT isempty(new)
    ON CONFLICT (lower(group_name), symbol) DO UPDATE SET days = excluded.days
  ), emptied AS (
    DELETE FROM mimsy.member m USING merged
    WHERE (lower(m.group_name), m.symbol) = (key, merged.symbol) AND isempty(new)
  )
  SELECT count(*) FILTER (WHERE differs AND NOT coalesce(stay && old, stay IS NULL)),
         count(*) FILTER (WHERE differs AND coalesce(stay && old, stay IS NULL)),
         count(stay) FILTER (WHERE NOT differs)
  FROM merged LEFT JOIN stays USING (key, symbol), LATERAL (SELECT new <> coalesce(old, '{}') AS differs) AS d;
$$;

-- A portfolio's lots of one symbol and date replace those that it had.
CREATE FUNCTION mimsy.store_holdings(text[], text[], text[], text[], text[]) RETURNS mimsy.list_counts
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  loaded record;
  old mimsy.object;
  counts mimsy.list_counts := (0, 0, 0);
  kept mimsy.holding[];
BEGIN
  FOR loaded IN
    SELECT lower(name COLLATE "C") AS key, min(name) AS name,
           array_agg((symbol, shares::float8, price::float8, day::date)::mimsy.holding ORDER BY place) AS lots
    FROM unnest($1, $2, $3, $4, $5) WITH ORDINALITY AS r (symbol, name, shares, price, day, place) GROUP BY 1
  LOOP
    old := (SELECT o FROM mimsy.object o WHERE kind = 'portfolio' AND key = loaded.key);
    WITH had AS (
      SELECT (lower(symbol), coalesce(date, '-infinity'))::text AS key, (symbol, shares, price, date)::mimsy.holding AS lot, place
      FROM unnest(old.holdings) WITH ORDINALITY AS h (symbol, shares, price, date, place)
    ), has AS (
      SELECT (lower(symbol), coalesce(date, '-infinity'))::text AS key, shares, price FROM unnest(loaded.lots)
    ), fates AS (
      SELECT key IN (SELECT key FROM had) AS known,
             (key, shares, price) IN (SELECT key, (lot).shares, (lot).price FROM had) AS same FROM has
    )
    SELECT counts.added + count(*) FILTER (WHERE NOT known), counts.changed + count(*) FILTER (WHERE known AND NOT same),
           counts.unchanged + count(*) FILTER (WHERE same),
           ARRAY(SELECT lot FROM had WHERE key NOT IN (SELECT key FROM has) ORDER BY place)
    INTO counts.added, counts.changed, counts.unchanged, kept FROM fates;
    CONTINUE WHEN old.holdings @> (kept || loaded.lots) AND cardinality(old.holdings) = cardinality(kept || loaded.lots);
    DELETE FROM mimsy.object WHERE kind = 'portfolio' AND key = loaded.key;
    INSERT INTO mimsy.object (kind, name, owner, body, holdings)
    VALUES ('portfolio', coalesce(old.name, loaded.name), coalesce(old.owner, current_user), '', kept || loaded.lots);
  END LOOP;
  RETURN counts;
END
$$;

CREATE FUNCTION mimsy.purge_list(feed text, text[], text[], text[], text[]) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  p record;
  portfolio mimsy.object;
  kept mimsy.holding[];
  deleted bigint;
  total bigint := 0;
BEGIN
  FOR p IN SELECT lower(symbol COLLATE "C") AS symbol, lower(name COLLATE "C") AS key,
                  daterange(nullif(first::date, '0001-01-01'), nullif(last::date, '9999-12-31'), '[]') AS days
           FROM unnest($2, $3, $4, $5) AS r (symbol, name, first, last) LOOP
    IF feed = 'master' THEN
      DELETE FROM mimsy.master WHERE coalesce(lower(symbol COLLATE "C") = p.symbol, true);
    ELSIF feed = 'aliases' THEN
      DELETE FROM mimsy.alias WHERE coalesce(p.symbol IN (lower(symbol), lower(alias)), true);
    ELSIF feed = 'members' THEN
      UPDATE mimsy.member SET days = days - multirange(p.days)
      WHERE days && p.days AND coalesce(lower(symbol COLLATE "C") = p.symbol, true) AND coalesce(lower(group_name) = p.key, true);
    ELSE
      FOR portfolio IN SELECT * FROM mimsy.object WHERE kind = 'portfolio' AND coalesce(key = p.key, true) LOOP
        kept := ARRAY(SELECT h FROM unnest(portfolio.holdings) AS h
                      WHERE lower(h.symbol COLLATE "C") <> p.symbol IS TRUE OR NOT coalesce(p.days @> h.date, p.days = '(,)'));
        CONTINUE WHEN cardinality(kept) = cardinality(portfolio.holdings);
        total := total + cardinality(portfolio.holdings) - cardinality(kept);
        DELETE FROM mimsy.object WHERE kind = 'portfolio' AND key = portfolio.key;
        INSERT INTO mimsy.object (kind, name, owner, body, holdings)
        SELECT 'portfolio', portfolio.name, portfolio.owner, '', kept WHERE kept <> '{}';
      END LOOP;
      CONTINUE;
    END IF;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    total := total + deleted;
  END LOOP;
  IF feed = 'members' THEN
    DELETE FROM mimsy.member WHERE isempty(days);
  END IF;
  RETURN total;
END
$$;

