-- The ledgers of portfolios.

CREATE FUNCTION mimsy_catalog.write_ledger(portfolio mimsy_catalog.object) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF cardinality(portfolio.trades) > 1000000 THEN
    RAISE program_limit_exceeded USING MESSAGE = format('the ledger of "%s" has more than 1000000 lines', portfolio.name);
  END IF;
  PERFORM mimsy_catalog.write_object(portfolio);
END
$$;

CREATE FUNCTION mimsy_catalog.append_trades(caller regrole, name text, lines mimsy.trade[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  portfolio mimsy_catalog.object := mimsy_catalog.lock_portfolio(caller, name);
BEGIN
  portfolio.trades := ARRAY(
    SELECT (date, action, symbol, shares, price, fee, amount, currency, id)::mimsy.trade
    FROM unnest(portfolio.trades || lines) WITH ORDINALITY ORDER BY date, ordinality);
  PERFORM mimsy_catalog.write_ledger(portfolio);
END
$$;

-- A line is known by its day, action, symbol and the broker's id, or with no id, by all its numbers. Of several that are
-- alike, the first in the file is the first in the ledger, and so on. So files may overlap, and equal fills stay apart.
CREATE FUNCTION mimsy_catalog.store_trades(names text[], lines text[], caller regrole, given_currency text)
RETURNS mimsy_catalog.list_counts LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  loaded record;
  portfolio mimsy_catalog.object;
  counts mimsy_catalog.list_counts := (0, 0, 0);
  own record;
BEGIN
  FOR loaded IN
    SELECT min(name) AS name, array_agg(line::mimsy.trade ORDER BY place) AS trades
    FROM unnest(names, lines) WITH ORDINALITY AS r (name, line, place) GROUP BY lower(name COLLATE "C")
  LOOP
    portfolio := mimsy_catalog.lock_portfolio(caller, loaded.name);
    -- Windows take the same time whatever the planner guesses of the arrays' sizes, and joins do not.
    WITH both_sides AS (
      SELECT (date, action, symbol, shares, price, fee, amount, currency, id)::mimsy.trade AS trade, date, ordinality AS place,
             ordinality > coalesce(cardinality(portfolio.trades), 0) AS is_new,
             CASE WHEN id IS NULL THEN float8send(coalesce(shares, amount)) || float8send(coalesce(price, 0)) || float8send(fee)
                  ELSE '' END || textsend(concat_ws(' ', action, currency, quote_nullable(lower(symbol)), id)) AS mark
      FROM unnest(portfolio.trades || loaded.trades) WITH ORDINALITY
    ), numbered AS (
      SELECT *, row_number() OVER (PARTITION BY date, mark, is_new ORDER BY place) AS copy FROM both_sides
    ), paired AS (
      SELECT trade, date, is_new, first_value(place) OVER same AS place, lag(trade) OVER same AS old,
             lead(is_new) OVER same AS is_replaced
      FROM numbered WINDOW same AS (PARTITION BY date, mark, copy ORDER BY is_new)
    )
    SELECT count(*) FILTER (WHERE is_new AND (old).date IS NULL) AS added,
           count(*) FILTER (WHERE is_new AND (old).date IS NOT NULL AND old <> trade) AS changed,
           array_agg(trade ORDER BY date, place) AS trades
    INTO own FROM paired WHERE is_replaced IS NULL;
    counts := (counts.added + own.added, counts.changed + own.changed,
               counts.unchanged + cardinality(loaded.trades) - own.added - own.changed);
    CONTINUE WHEN own.added + own.changed = 0 AND given_currency IN ('', portfolio.body);
    -- Purchases that were once loaded as holdings must not count twice.
    IF cardinality(portfolio.holdings) > 0 THEN
      portfolio.holdings := ARRAY(
        SELECT (symbol, shares, price, date)::mimsy.holding FROM unnest(portfolio.holdings)
        EXCEPT ALL SELECT (symbol, shares, price, date)::mimsy.holding FROM unnest(loaded.trades) ORDER BY 1);
    END IF;
    portfolio.trades := own.trades;
    portfolio.body := coalesce(nullif(given_currency, ''), portfolio.body);
    PERFORM mimsy_catalog.write_ledger(portfolio);
  END LOOP;
  RETURN counts;
END
$$;

CREATE TYPE mimsy.ledger_row AS (
  portfolio text, line bigint, date date, action text, symbol text, shares double precision, price double precision,
  fee double precision, amount double precision, currency text, id text);

CREATE FUNCTION mimsy_catalog.list_ledgers(caller regrole) RETURNS SETOF mimsy.ledger_row
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
  SELECT name, ordinality, date, action, symbol, shares, price, fee, amount, currency, id
  FROM mimsy_catalog.visible_objects(caller), unnest(trades) WITH ORDINALITY;
$$;
CREATE FUNCTION mimsy.list_ledgers() RETURNS SETOF mimsy.ledger_row AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.list_ledgers IS 'the rows of the view mimsy.ledger';
CREATE VIEW mimsy.ledger AS SELECT * FROM mimsy.list_ledgers();
GRANT SELECT ON mimsy.ledger TO PUBLIC;

CREATE FUNCTION mimsy.portfolio_series(portfolio text, property text, symbol text DEFAULT '', currency text DEFAULT '')
  RETURNS mimsy.series AS 'MODULE_PATHNAME', 'mimsy_portfolio_series' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.portfolio_series IS 'a property of a stored portfolio, or of one stock in it';
