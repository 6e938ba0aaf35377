CREATE OR REPLACE VIEW mimsy.watches AS
SELECT name, body AS query, relation, owner, datasets FROM mimsy.list_objects() WHERE kind = 'watch';
GRANT SELECT ON mimsy.watches TO PUBLIC;

-- A poll whose snapshot is older than another's changes fails here, and so repeats none of them.
CREATE FUNCTION mimsy_catalog.note_poll(caller regrole, watch regclass) RETURNS void
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
  SELECT mimsy_catalog.require_owner(caller, watch);
  UPDATE mimsy_catalog.object SET body = body WHERE relation = watch AND kind = 'watch';
$$;
CREATE FUNCTION mimsy.note_poll(watch regclass) RETURNS void
  AS 'MODULE_PATHNAME', 'mimsy_call_catalog' LANGUAGE c STRICT;
COMMENT ON FUNCTION mimsy.note_poll IS 'records for mimsy.poll() that it has changed a watch''s table';

-- A watch's table holds its answer as of the last poll.
CREATE OR REPLACE FUNCTION mimsy.poll(watch text)
  RETURNS TABLE (change text, date date, symbol text, attribute text, value double precision,
                 event date, step integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := lower(watch COLLATE "C");
  w mimsy.watches := (SELECT w FROM mimsy.watches w WHERE lower(name COLLATE "C") = key);
  columns CONSTANT text := 'date, symbol, attribute, value, event, step';
  same text := '(coalesce(a.symbol, ''''), a.event, a.step, a.date, a.attribute)
    = (coalesce(b.symbol, ''''), b.event, b.step, b.date, b.attribute) AND mimsy.ties(a.value, b.value)';
  staying text := '';
  absent text[];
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
  -- The watch may have been replaced or dropped while this waited.
  w := (SELECT locked FROM mimsy.watches locked WHERE relation = w.relation);
  IF w.name IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('watch "%s" has been dropped', watch);
  END IF;

  -- A query about the latest date tells how each stock stands. One that stays in its answer has not
  -- changed, though its row is brought up to date. Nor has one that has no price on that date.
  absent := mimsy.absent(w.query, NULL, w.datasets);
  IF absent IS NOT NULL THEN
    same := '(coalesce(a.symbol, ''''), a.attribute) = (coalesce(b.symbol, ''''), b.attribute)';
    staying := format('stay AS (UPDATE %s a SET (date, value, event) = (b.date, b.value, b.event) FROM answer b
      WHERE %s AND (a.date, a.value) <> (b.date, b.value)),', w.relation, same);
  END IF;

  RETURN QUERY EXECUTE format($sql$
    WITH answer AS (SELECT DISTINCT * FROM mimsy.watched($1, NULL, $2)), %4$s
    gone AS (DELETE FROM %1$s a WHERE NOT EXISTS (SELECT FROM answer b WHERE %2$s) AND (a.symbol = ANY ($3)) IS NOT TRUE
             RETURNING '-'::text, %3$s),
    come AS (INSERT INTO %1$s (%3$s) SELECT * FROM answer b WHERE NOT EXISTS (SELECT FROM %1$s a WHERE %2$s)
             RETURNING '+'::text, %3$s)
    SELECT * FROM (TABLE gone UNION ALL TABLE come) AS changes (change)
    ORDER BY symbol COLLATE "C", event, step, attribute COLLATE "C", change = '+'
    $sql$, w.relation, same, columns, staying) USING w.query, w.datasets, absent;

  GET DIAGNOSTICS changes = ROW_COUNT;
  IF changes > 0 THEN
    PERFORM mimsy.note_poll(w.relation);
  END IF;
END
$$;
COMMENT ON FUNCTION mimsy.poll IS 'the rows that have entered or left a watch''s answer since the last poll';
