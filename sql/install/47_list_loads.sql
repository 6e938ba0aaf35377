-- Storing and purging the files of lists and of holdings. The loader gives an array for each field of
-- its records; see feed/part.h.
CREATE TYPE mimsy_catalog.list_counts AS (added bigint, changed bigint, unchanged bigint);

CREATE FUNCTION mimsy_catalog.store_master(text[], text[], text[], text[], text[], home integer)
RETURNS mimsy_catalog.list_counts LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  WITH loaded AS (
    SELECT symbol, coalesce(jsonb_object_agg(name, value) FILTER (WHERE name IS NOT NULL), '{}') AS details
    FROM unnest($1, $2, $3) AS r (symbol, name, value) GROUP BY symbol
  ), merged AS (
    SELECT symbol, old.details AS old, jsonb_strip_nulls(coalesce(old.details, '{}') || loaded.details) AS new
    FROM loaded LEFT JOIN (SELECT * FROM mimsy_catalog.master WHERE dataset = home) old USING (symbol)
  ), written AS (
    INSERT INTO mimsy_catalog.master SELECT home, symbol, new FROM merged WHERE new IS DISTINCT FROM old
    ON CONFLICT (dataset, symbol) DO UPDATE SET details = excluded.details
  )
  SELECT count(*) FILTER (WHERE old IS NULL), count(*) FILTER (WHERE old <> new), count(*) FILTER (WHERE old = new)
  FROM merged;
$$;

CREATE FUNCTION mimsy_catalog.store_aliases(text[], text[], text[], text[], text[], home integer)
RETURNS mimsy_catalog.list_counts LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  WITH merged AS (
    SELECT r.alias, coalesce(r.scheme, '') AS scheme, old.symbol AS old, r.symbol AS new
    FROM unnest($1, $2, $3) AS r (symbol, alias, scheme) LEFT JOIN mimsy_catalog.alias old
      ON (old.dataset, old.key, old.scheme) = (home, lower(r.alias COLLATE "C"), coalesce(r.scheme, ''))
  ), written AS (
    INSERT INTO mimsy_catalog.alias SELECT home, lower(alias COLLATE "C"), scheme, alias, new
    FROM merged WHERE new IS DISTINCT FROM old
    ON CONFLICT (dataset, key, scheme) DO UPDATE SET symbol = excluded.symbol
  )
  SELECT count(*) FILTER (WHERE old IS NULL), count(*) FILTER (WHERE old <> new), count(*) FILTER (WHERE old = new)
  FROM merged;
$$;

-- An interval replaces those of its symbol that it overlaps. Full lists replace the whole group from
-- their first date until the next change that is on record after their last.
CREATE FUNCTION mimsy_catalog.store_members(text[], text[], text[], text[], text[], home integer)
RETURNS mimsy_catalog.list_counts LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  WITH records AS (
    SELECT symbol, name COLLATE "C", lower(name COLLATE "C") AS key, first::date, last::date
    FROM unnest($1, $2, $3, $4) AS r (symbol, name, first, last)
  ), stored AS (
    SELECT key, symbol, days FROM mimsy_catalog.member WHERE dataset = home AND key IN (SELECT key FROM records)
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
    INSERT INTO mimsy_catalog.member SELECT home, key, symbol, coalesce(name, key), new FROM merged
    WHERE new IS DISTINCT FROM old AND NOT isempty(new)
    ON CONFLICT (dataset, key, symbol) DO UPDATE SET days = excluded.days
  ), emptied AS (
    DELETE FROM mimsy_catalog.member m USING merged
    WHERE (m.dataset, m.key, m.symbol) = (home, merged.key, merged.symbol) AND isempty(new)
  )
  SELECT count(*) FILTER (WHERE differs AND NOT coalesce(stay && old, stay IS NULL)),
         count(*) FILTER (WHERE differs AND coalesce(stay && old, stay IS NULL)),
         count(stay) FILTER (WHERE NOT differs)
  FROM merged LEFT JOIN stays USING (key, symbol), LATERAL (SELECT new <> coalesce(old, '{}') AS differs) AS d;
$$;

-- The portfolio that the caller would change, or an empty one of that name. Two changes take turns, even
-- while there is no row to lock.
CREATE FUNCTION mimsy_catalog.lock_portfolio(caller regrole, name text) RETURNS mimsy_catalog.object
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  o mimsy_catalog.object := (mimsy_catalog.home_of(caller, 'portfolio', $2), 'portfolio', lower($2 COLLATE "C"), $2,
                             NULL, '', '{}', caller, NULL, NULL);
BEGIN
  INSERT INTO mimsy_catalog.object VALUES (o.*) ON CONFLICT DO NOTHING;
  SELECT * INTO o FROM mimsy_catalog.object s WHERE (s.dataset, s.kind, s.key) = (o.dataset, o.kind, o.key) FOR UPDATE;
  RETURN o;
END
$$;

-- A portfolio's lots of one symbol and date replace those that it had.
CREATE FUNCTION mimsy_catalog.store_holdings(text[], text[], text[], text[], text[], caller regrole, currency text)
RETURNS mimsy_catalog.list_counts LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  loaded record;
  old mimsy_catalog.object;
  counts mimsy_catalog.list_counts := (0, 0, 0);
  lots mimsy.holding[];
BEGIN
  FOR loaded IN
    SELECT lower(name COLLATE "C") AS key, min(name) AS name,
           array_agg((symbol, shares::float8, price::float8, day::date)::mimsy.holding ORDER BY place) AS lots
    FROM unnest($1, $2, $3, $4, $5) WITH ORDINALITY AS r (symbol, name, shares, price, day, place) GROUP BY 1
  LOOP
    old := mimsy_catalog.lock_portfolio(caller, loaded.name);
    -- Windows take the same time whatever the planner guesses of the arrays' sizes, and joins do not.
    WITH both_sides AS (
      SELECT (symbol, shares, price, date)::mimsy.holding AS lot, place, place > coalesce(cardinality(old.holdings), 0) AS is_new
      FROM unnest(old.holdings || loaded.lots) WITH ORDINALITY AS h (symbol, shares, price, date, place)
    ), fates AS (
      SELECT lot, place, is_new, bool_or(is_new) OVER same_day AS is_loaded, bool_or(NOT is_new) OVER same_day AS was_held,
             bool_or(NOT is_new) OVER (PARTITION BY lower((lot).symbol), (lot).date, (lot).shares, (lot).price) AS is_same
      FROM both_sides WINDOW same_day AS (PARTITION BY lower((lot).symbol), (lot).date)
    )
    SELECT counts.added + count(*) FILTER (WHERE is_new AND NOT was_held),
           counts.changed + count(*) FILTER (WHERE is_new AND was_held AND NOT is_same),
           counts.unchanged + count(*) FILTER (WHERE is_new AND is_same),
           array_agg(lot ORDER BY place) FILTER (WHERE is_new OR NOT is_loaded)
    INTO counts.added, counts.changed, counts.unchanged, lots FROM fates;
    CONTINUE WHEN currency IN ('', old.body)
      AND ARRAY(SELECT h FROM unnest(lots) AS h ORDER BY h) = ARRAY(SELECT h FROM unnest(old.holdings) AS h ORDER BY h);
    old.holdings := lots;
    old.body := coalesce(nullif(currency, ''), old.body);
    PERFORM mimsy_catalog.write_object(old);
  END LOOP;
  RETURN counts;
END
$$;

-- Each record of a purge, with names in lower case. NULL stands for any.
CREATE FUNCTION mimsy_catalog.purges(text[], text[], text[], text[])
RETURNS TABLE (symbol text, key text, days daterange) LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT lower(symbol COLLATE "C"), lower(name COLLATE "C"),
         daterange(nullif(first::date, '0001-01-01'), nullif(last::date, '9999-12-31'), '[]')
  FROM unnest($1, $2, $3, $4) AS r (symbol, name, first, last);
$$;

-- Deletes holdings or lines of ledgers, and any portfolio that this leaves empty.
CREATE FUNCTION mimsy_catalog.purge_portfolios(text[], text[], text[], text[], caller regrole, feed text) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  portfolio mimsy_catalog.object;
  before integer;
  after integer;
  total bigint := 0;
BEGIN
  FOR portfolio IN
    SELECT * FROM mimsy_catalog.visible_objects(caller)
    WHERE CASE kind WHEN 'portfolio' THEN dataset = mimsy_catalog.home_of(caller, kind, name) END
  LOOP
    portfolio := mimsy_catalog.lock_portfolio(caller, portfolio.name);
    before := cardinality(portfolio.holdings) + coalesce(cardinality(portfolio.trades), 0);
    WITH ranges AS (
      SELECT coalesce(symbol, '') AS symbol, range_agg(days) AS days FROM mimsy_catalog.purges($1, $2, $3, $4)
      WHERE coalesce(key = portfolio.key, true) GROUP BY 1
    ), entries AS (
      SELECT 'holdings' AS of_feed, symbol, date, ordinality, (symbol, shares, price, date)::mimsy.holding AS holding, NULL AS trade
      FROM unnest(portfolio.holdings) WITH ORDINALITY
      UNION ALL
      SELECT 'trades', symbol, date, ordinality, NULL, (date, action, symbol, shares, price, fee, amount, currency, id)::mimsy.trade
      FROM unnest(portfolio.trades) WITH ORDINALITY)
    SELECT coalesce(array_agg(holding ORDER BY ordinality) FILTER (WHERE of_feed = 'holdings'), '{}'),
           array_agg(trade ORDER BY ordinality) FILTER (WHERE of_feed = 'trades'), count(*)
    INTO portfolio.holdings, portfolio.trades, after FROM entries e
    LEFT JOIN ranges own ON own.symbol = lower(e.symbol COLLATE "C") LEFT JOIN ranges every ON every.symbol = ''
    WHERE of_feed <> feed OR NOT coalesce(own.days, '{}') + coalesce(every.days, '{}') @> daterange(date, date, '[]');
    CONTINUE WHEN after = before;
    total := total + before - after;
    IF after = 0 THEN
      DELETE FROM mimsy_catalog.object WHERE (dataset, kind, key) = (portfolio.dataset, 'portfolio', portfolio.key);
    ELSE
      PERFORM mimsy_catalog.write_object(portfolio);
    END IF;
  END LOOP;
  RETURN total;
END
$$;

CREATE FUNCTION mimsy_catalog.purge_list(feed text, text[], text[], text[], text[], home integer) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  p record;
  deleted bigint;
  total bigint := 0;
BEGIN
  FOR p IN SELECT * FROM mimsy_catalog.purges($2, $3, $4, $5) LOOP
    IF feed = 'master' THEN
      DELETE FROM mimsy_catalog.master WHERE dataset = home AND coalesce(lower(symbol COLLATE "C") = p.symbol, true);
    ELSIF feed = 'aliases' THEN
      DELETE FROM mimsy_catalog.alias WHERE dataset = home AND coalesce(p.symbol IN (lower(symbol), key), true);
    ELSE
      UPDATE mimsy_catalog.member SET days = days - multirange(p.days)
      WHERE dataset = home AND days && p.days AND coalesce(lower(symbol COLLATE "C") = p.symbol, true)
        AND coalesce(key = p.key, true);
    END IF;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    total := total + deleted;
  END LOOP;
  DELETE FROM mimsy_catalog.member WHERE feed = 'members' AND dataset = home AND isempty(days);
  RETURN total;
END
$$;

-- The arrays come first, as in the functions that this chooses among.
CREATE FUNCTION mimsy_catalog.load_list(text[], text[], text[], text[], text[], caller regrole, feed text, purge boolean,
                                        currency text)
RETURNS mimsy_catalog.list_counts LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  home integer;
BEGIN
  IF feed IN ('holdings', 'trades') THEN
    RETURN CASE
      WHEN purge THEN (0, mimsy_catalog.purge_portfolios($1, $2, $3, $4, caller, feed), 0)::mimsy_catalog.list_counts
      WHEN feed = 'trades' THEN mimsy_catalog.store_trades($2, $3, caller, currency)
      ELSE mimsy_catalog.store_holdings($1, $2, $3, $4, $5, caller, currency) END;
  END IF;
  home := mimsy_catalog.open_lists(caller);
  RETURN CASE
    WHEN feed = 'fundamentals' THEN (0, mimsy_catalog.purge_filed($1, $2, $3, $4, home), 0)::mimsy_catalog.list_counts
    WHEN purge THEN (0, mimsy_catalog.purge_list(feed, $1, $2, $3, $4, home), 0)::mimsy_catalog.list_counts
    WHEN feed = 'master' THEN mimsy_catalog.store_master($1, $2, $3, $4, $5, home)
    WHEN feed = 'aliases' THEN mimsy_catalog.store_aliases($1, $2, $3, $4, $5, home)
    ELSE mimsy_catalog.store_members($1, $2, $3, $4, $5, home) END;
END
$$;

