CREATE FUNCTION mimsy.watched(query text, params jsonb DEFAULT NULL)
  RETURNS TABLE (date date, symbol text, attribute text, value double precision,
                 event date, step integer)
  AS 'MODULE_PATHNAME', 'mimsy_watched' LANGUAGE c STABLE;
COMMENT ON FUNCTION mimsy.watched IS 'the rows of mimsy(), with rounding that no date filter changes';

CREATE FUNCTION mimsy.ties(a double precision, b double precision) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_ties' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mimsy.ties IS 'whether two numbers are equal but for rounding';

CREATE VIEW mimsy.watches AS
SELECT o.name, o.body AS query, o.relation, pg_catalog.pg_get_userbyid(c.relowner) AS owner
FROM mimsy.object o JOIN pg_catalog.pg_class c ON c.oid = o.relation AND c.relname = o.name
WHERE o.kind = 'watch';
GRANT SELECT ON mimsy.watches TO PUBLIC;

-- A watch's table holds its answer as of the last poll.
CREATE FUNCTION mimsy.poll(watch text)
  RETURNS TABLE (change text, date date, symbol text, attribute text, value double precision,
                 event date, step integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := lower(watch COLLATE "C");
  w mimsy.watches := (SELECT w FROM mimsy.watches w WHERE lower(name COLLATE "C") = key);
  same CONSTANT text := '(coalesce(a.symbol, ''''), a.event, a.step, a.date, a.attribute)
    = (coalesce(b.symbol, ''''), b.event, b.step, b.date, b.attribute) AND mimsy.ties(a.value, b.value)';
  changes bigint;
BEGIN
  IF watch IS NULL THEN
    RAISE null_value_not_allowed USING MESSAGE = 'the watch is null';
  ELSIF w.name IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('unknown watch "%s"', left(watch, 100)),
      HINT = 'The view mimsy.watches lists them.';
  ELSIF w.owner <> current_user THEN
    -- What the caller may read would otherwise go into the owner's table.
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of watch "%s"', w.name),
      HINT = 'Use SET ROLE, or make a watch of your own.';
  END IF;
  EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', w.relation);

  RETURN QUERY EXECUTE format($sql$
    WITH answer AS (SELECT DISTINCT * FROM mimsy.watched((SELECT query FROM mimsy.watches WHERE relation = $1))),
    gone AS (DELETE FROM %1$s a WHERE NOT EXISTS (SELECT FROM answer b WHERE %2$s) RETURNING '-'::text, %3$s),
    come AS (INSERT INTO %1$s (%3$s) SELECT * FROM answer b WHERE NOT EXISTS (SELECT FROM %1$s a WHERE %2$s)
             RETURNING '+'::text, %3$s)
    SELECT * FROM (TABLE gone UNION ALL TABLE come) AS changes (change)
    ORDER BY symbol COLLATE "C", event, step, attribute COLLATE "C", change = '+'
    $sql$, w.relation, same, 'date, symbol, attribute, value, event, step') USING w.relation;

  -- A poll whose snapshot is older than another's changes fails here, and so repeats none of them.
  GET DIAGNOSTICS changes = ROW_COUNT;
  IF changes > 0 THEN
    WITH old AS (DELETE FROM mimsy.object WHERE kind = 'watch' AND relation = w.relation RETURNING *)
    INSERT INTO mimsy.object (kind, name, body, relation) SELECT kind, name, body, relation FROM old;
  END IF;
END
$$;
COMMENT ON FUNCTION mimsy.poll IS 'the rows that have entered or left a watch''s answer since the last poll';
