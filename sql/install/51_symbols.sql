-- Renaming and removing a symbol. The library changes its rows and actions, and these functions the catalog.

-- With no new name, the symbol is removed. Its namesakes are the other stocks whose names differ only in case.
CREATE TYPE mimsy_catalog.symbol_change AS (symbol text, new_name text, namesakes text[]);

-- A list may spell a symbol in another case, unless that is another stock's.
CREATE FUNCTION mimsy_catalog.covers(change mimsy_catalog.symbol_change, spelling text) RETURNS boolean
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT lower(spelling COLLATE "C") = lower(change.symbol COLLATE "C") AND spelling COLLATE "C" <> ALL (change.namesakes);
$$;

-- The master and the groups may know the new name already, as when a file of prices was loaded under a wrong one. The
-- symbol then gains what they have. This counts the entries that had the symbol.
CREATE FUNCTION mimsy_catalog.change_listed_symbol(home integer, change mimsy_catalog.symbol_change, is_alias boolean)
RETURNS bigint LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old_key text := lower(change.symbol COLLATE "C");
  new_key text := lower(change.new_name COLLATE "C");
  masters mimsy_catalog.master[];
  members mimsy_catalog.member[];
  aliases mimsy_catalog.alias[];
  filings mimsy_catalog.filing[];
BEGIN
  WITH master AS (
    DELETE FROM mimsy_catalog.master t WHERE dataset = home AND mimsy_catalog.covers(change, symbol) RETURNING t
  ), member AS (
    DELETE FROM mimsy_catalog.member t
    WHERE dataset = home AND lower(symbol COLLATE "C") = old_key AND mimsy_catalog.covers(change, symbol) RETURNING t
  ), alias AS (
    DELETE FROM mimsy_catalog.alias t
    WHERE dataset = home AND (lower(symbol) = old_key AND mimsy_catalog.covers(change, symbol) OR is_alias AND key = old_key)
    RETURNING t
  ), filing AS (
    DELETE FROM mimsy_catalog.filing t WHERE (dataset, key) = (home, old_key) AND mimsy_catalog.covers(change, symbol) RETURNING t
  )
  SELECT ARRAY(TABLE master), ARRAY(TABLE member), ARRAY(TABLE alias), ARRAY(TABLE filing) INTO masters, members, aliases, filings;

  IF change.new_name IS NOT NULL THEN
    INSERT INTO mimsy_catalog.master AS known
    SELECT home, change.new_name, jsonb_object_agg(key, value ORDER BY symbol = change.symbol)
    FROM unnest(masters), jsonb_each(details) HAVING count(*) > 0
    ON CONFLICT (dataset, symbol) DO UPDATE SET details = known.details || excluded.details;

    INSERT INTO mimsy_catalog.member AS known
    SELECT home, key, change.new_name, min(group_name), range_agg(days) FROM unnest(members) GROUP BY key
    ON CONFLICT (dataset, key, symbol) DO UPDATE SET days = known.days + excluded.days;

    INSERT INTO mimsy_catalog.alias SELECT home, lower(a), scheme, a, s FROM unnest(aliases), LATERAL (
      SELECT CASE key WHEN old_key THEN change.new_name ELSE alias END COLLATE "C" AS a,
             CASE WHEN mimsy_catalog.covers(change, symbol) THEN change.new_name ELSE symbol END COLLATE "C" AS s) AS renamed
    WHERE lower(a) <> lower(s) ON CONFLICT DO NOTHING;

    INSERT INTO mimsy_catalog.filing
    SELECT DISTINCT ON (property) home, property, new_key, change.new_name, expires, periods, known, shares_of, numbers
    FROM unnest(filings) ORDER BY property, symbol = change.symbol DESC;
  END IF;
  RETURN cardinality(masters) + cardinality(members) + cardinality(aliases) + cardinality(filings);
END
$$;

CREATE FUNCTION mimsy_catalog.rename_held_symbol(p mimsy_catalog.object, change mimsy_catalog.symbol_change) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  UPDATE mimsy_catalog.object SET
    holdings = ARRAY(
      SELECT (CASE WHEN mimsy_catalog.covers(change, symbol) THEN change.new_name ELSE symbol END,
              shares, price, date)::mimsy.holding
      FROM unnest(holdings) WITH ORDINALITY ORDER BY ordinality),
    trades = (
      SELECT array_agg((date, action, CASE WHEN mimsy_catalog.covers(change, symbol) THEN change.new_name ELSE symbol END,
                        shares, price, fee, amount, currency, id)::mimsy.trade ORDER BY ordinality)
      FROM unnest(trades) WITH ORDINALITY)
  WHERE (dataset, kind, key) = (p.dataset, p.kind, p.key);
$$;

-- This looks only at the portfolios that the caller's queries would use. A ledger may have traded what has no prices,
-- but a holding must have some.
CREATE FUNCTION mimsy_catalog.change_held_symbol(caller regrole, change mimsy_catalog.symbol_change) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  p mimsy_catalog.object;
  is_held boolean;
BEGIN
  FOR p IN SELECT * FROM mimsy_catalog.visible_objects(caller) WHERE kind = 'portfolio' LOOP
    is_held := EXISTS (SELECT FROM unnest(p.holdings) WHERE mimsy_catalog.covers(change, symbol));
    CONTINUE WHEN NOT is_held AND NOT EXISTS (
      SELECT FROM (SELECT DISTINCT symbol FROM unnest(p.trades)) AS traded WHERE mimsy_catalog.covers(change, symbol));
    IF change.new_name IS NULL AND is_held THEN
      RAISE dependent_objects_still_exist USING MESSAGE = format('portfolio "%s" holds "%s"', p.name, change.symbol),
        HINT = 'Take that holding out first, or drop the portfolio.';
    ELSIF change.new_name IS NULL THEN
      RAISE NOTICE 'the ledger of "%" keeps its lines of "%", which now counts at the price of its last trade', p.name, change.symbol;
    ELSIF (SELECT mimsy_catalog.owns(caller, d) FROM mimsy_catalog.dataset d WHERE id = p.dataset) THEN
      PERFORM mimsy_catalog.rename_held_symbol(p, change);
    ELSE
      RAISE NOTICE 'portfolio "%" is not yours, so it still has "%"', p.name, change.symbol;
    END IF;
  END LOOP;
END
$$;

-- `is_alias` says that the symbol's rows are stored under an alias of the name that the lists have for it.
CREATE FUNCTION mimsy_catalog.change_symbol(caller regrole, change mimsy_catalog.symbol_change, is_alias boolean,
                                            keeps_alias boolean)
RETURNS bigint LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  d mimsy_catalog.dataset;
  total bigint := 0;
BEGIN
  FOR d IN SELECT s.* FROM mimsy_catalog.readable_lists(caller) JOIN mimsy_catalog.dataset s ON id = dataset ORDER BY id LOOP
    CONTINUE WHEN NOT EXISTS (
      SELECT FROM (SELECT symbol COLLATE "C" FROM mimsy_catalog.master WHERE dataset = d.id
                   UNION SELECT symbol FROM mimsy_catalog.member WHERE dataset = d.id
                   UNION SELECT symbol FROM mimsy_catalog.alias WHERE dataset = d.id
                   UNION SELECT alias FROM mimsy_catalog.alias WHERE dataset = d.id AND is_alias
                   UNION SELECT symbol FROM mimsy_catalog.filing WHERE dataset = d.id) AS listed
      WHERE mimsy_catalog.covers(change, symbol));
    total := total + mimsy_catalog.change_listed_symbol(mimsy_catalog.lock_lists(caller, coalesce(d.name, 'own')), change, is_alias);
  END LOOP;
  IF keeps_alias AND lower(change.symbol COLLATE "C") <> lower(change.new_name COLLATE "C") THEN
    PERFORM mimsy_catalog.store_aliases(ARRAY[change.new_name], ARRAY[change.symbol], NULL, NULL, NULL, mimsy_catalog.open_lists(caller));
  END IF;
  PERFORM mimsy_catalog.change_held_symbol(caller, change);
  RETURN total;
END
$$;

CREATE FUNCTION mimsy.rename_symbol(symbol text, new_name text, keep_alias boolean DEFAULT false) RETURNS bigint
  AS 'MODULE_PATHNAME', 'mimsy_rename_symbol' LANGUAGE c;
COMMENT ON FUNCTION mimsy.rename_symbol IS 'gives a symbol another name, with all that is stored of it, and counts its rows';

CREATE FUNCTION mimsy.remove_symbol(symbol text) RETURNS bigint AS 'MODULE_PATHNAME', 'mimsy_remove_symbol' LANGUAGE c;
COMMENT ON FUNCTION mimsy.remove_symbol IS 'deletes all that is stored of a symbol, and counts its rows';

CREATE FUNCTION mimsy.symbols_without_prices() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_symbols_without_prices' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.symbols_without_prices IS 'the symbols that have only splits, dividends, fundamentals or macro data';
