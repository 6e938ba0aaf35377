-- Fundamentals and macro data.

-- Each array has an item for each property of one symbol, and the last four have arrays as text.
CREATE FUNCTION mimsy_catalog.store_filed(text[], text[], text[], text[], text[], text[], home integer, stock text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO mimsy_catalog.filing
  SELECT home, r.property, lower(stock COLLATE "C"), stock, r.expires::integer, r.periods::date[], r.known::date[],
         r.shares_of::date[], r.numbers::float8[]
  FROM unnest($1, $2, $3, $4, $5, $6) AS r (property, expires, periods, known, shares_of, numbers)
  ON CONFLICT (dataset, property, key, symbol) DO UPDATE SET (expires, periods, known, shares_of, numbers)
    = (excluded.expires, excluded.periods, excluded.known, excluded.shares_of, excluded.numbers);
END
$$;

-- Deletes the versions that became known on the purge's dates, and counts their values.
CREATE FUNCTION mimsy_catalog.purge_filed(text[], text[], text[], text[], home integer) RETURNS bigint
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  WITH ranges AS (
    SELECT coalesce(symbol, '') AS key, range_agg(days) AS days FROM mimsy_catalog.purges($1, $2, $3, $4) GROUP BY 1
  ), kept AS (
    SELECT property, f.key, symbol, cardinality(f.known) - coalesce(cardinality(rest.known), 0) AS deleted, rest.*
    FROM mimsy_catalog.filing f LEFT JOIN ranges own ON own.key = f.key LEFT JOIN ranges every ON every.key = '', LATERAL (
      SELECT array_agg(v.period ORDER BY place) AS periods, array_agg(v.known ORDER BY place) AS known,
             array_agg(v.shares_of ORDER BY place) FILTER (WHERE v.shares_of IS NOT NULL) AS shares_of,
             array_agg(v.number ORDER BY place) AS numbers
      FROM unnest(f.periods, f.known, f.shares_of, f.numbers) WITH ORDINALITY AS v (period, known, shares_of, number, place)
      WHERE NOT coalesce(own.days, '{}') + coalesce(every.days, '{}') @> v.known) AS rest
    WHERE dataset = home AND coalesce(own.days, every.days) IS NOT NULL
  ), shortened AS (
    UPDATE mimsy_catalog.filing f SET (periods, known, shares_of, numbers) = (k.periods, k.known, k.shares_of, k.numbers)
    FROM kept k WHERE (f.dataset, f.property, f.key, f.symbol) = (home, k.property, k.key, k.symbol)
      AND deleted > 0 AND k.known IS NOT NULL
  ), emptied AS (
    DELETE FROM mimsy_catalog.filing f USING kept k
    WHERE (f.dataset, f.property, f.key, f.symbol) = (home, k.property, k.key, k.symbol) AND k.known IS NULL
  )
  SELECT coalesce(sum(deleted), 0) FROM kept;
$$;

CREATE TYPE mimsy.filing_row AS (symbol text, property text, period date, known date, value double precision, dataset text);

CREATE FUNCTION mimsy_catalog.filings(caller regrole, stock text, name text) RETURNS SETOF mimsy.filing_row
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_custom_plan AS $$
BEGIN
  RETURN QUERY SELECT symbol COLLATE "default", property COLLATE "default", v.*, home
  FROM mimsy_catalog.readable_lists(caller) JOIN mimsy_catalog.filing f USING (dataset), unnest(f.periods, f.known, f.numbers) AS v
  WHERE (stock IS NULL OR key = lower(stock COLLATE "C"))
    AND (name IS NULL OR property IN (lower(name COLLATE "C"), lower(name COLLATE "C") || '_annual'));
END
$$;
CREATE FUNCTION mimsy.filings(symbol text DEFAULT NULL, property text DEFAULT NULL) RETURNS SETOF mimsy.filing_row
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.filings IS 'every version of the fundamentals and macro data, as it was loaded';

CREATE FUNCTION mimsy.series_as(
    symbol text, property text, raw boolean DEFAULT false, currency text DEFAULT '', periods_ago integer DEFAULT 0,
    first_reported boolean DEFAULT false, count integer DEFAULT 0, months integer DEFAULT 0, fold text DEFAULT 'sum')
  RETURNS mimsy.series AS 'MODULE_PATHNAME', 'mimsy_series_as' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series_as IS 'a property in another currency, or from other periods or versions';
