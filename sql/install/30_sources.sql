-- The attached tables. The library reads the two columns by position.
CREATE TABLE mimsy.source (
  relation regclass PRIMARY KEY,
  precedence bigint NOT NULL
) USING heap;
SELECT pg_catalog.pg_extension_config_dump('mimsy.source',
  'WHERE relation IN (SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_am a ON a.oid = relam
     WHERE amname = ''fastarray'' AND relpersistence <> ''t'')');
GRANT SELECT, INSERT, DELETE ON mimsy.source TO PUBLIC;

-- Anyone may write to the table, so this is what keeps a source in its owner's hands. It also
-- puts a new source last, unless a superuser says otherwise, as a restore does.
CREATE FUNCTION mimsy.guard_source() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  source regclass := coalesce(NEW.relation, OLD.relation);
  owner oid := (SELECT relowner FROM pg_class WHERE oid = source);
BEGIN
  IF owner IS NULL AND TG_OP = 'DELETE' THEN
    RETURN OLD;
  ELSIF NOT coalesce(pg_has_role(owner, 'USAGE'), false) THEN
    RAISE insufficient_privilege USING MESSAGE = format('must be owner of table %s', source);
  ELSIF TG_OP = 'DELETE' THEN
    RETURN OLD;
  END IF;
  IF NOT EXISTS (SELECT FROM pg_class c JOIN pg_am a ON a.oid = c.relam
                 WHERE c.oid = source AND c.relkind IN ('r', 'm') AND a.amname = 'fastarray') THEN
    RAISE wrong_object_type USING
      MESSAGE = format('%s is not a fastarray table', source),
      HINT = 'Copy it with CREATE TABLE ... USING fastarray AS SELECT ...';
  END IF;
  IF NEW.precedence IS NULL OR current_setting('is_superuser') <> 'on' THEN
    NEW.precedence := (SELECT coalesce(max(precedence), 0) + 1 FROM mimsy.source);
  END IF;
  RETURN NEW;
END
$$;
CREATE TRIGGER guard BEFORE INSERT OR DELETE ON mimsy.source
  FOR EACH ROW EXECUTE FUNCTION mimsy.guard_source();

CREATE FUNCTION mimsy.attach(source regclass) RETURNS void
LANGUAGE sql STRICT SET search_path = pg_catalog, pg_temp AS $$
  DELETE FROM mimsy.source WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = relation);
  INSERT INTO mimsy.source (relation) VALUES ($1) ON CONFLICT DO NOTHING;
$$;
COMMENT ON FUNCTION mimsy.attach IS 'makes the numeric columns of a table properties';

CREATE FUNCTION mimsy.detach(source regclass) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  DELETE FROM mimsy.source WHERE relation = $1;
  IF NOT FOUND THEN
    RAISE undefined_object USING MESSAGE = format('%s is not attached', $1);
  END IF;
END
$$;
COMMENT ON FUNCTION mimsy.detach IS 'hides a table from queries, and leaves its rows alone';

CREATE FUNCTION mimsy.stocks() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_stocks' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.stocks IS 'every symbol, in byte order';

CREATE FUNCTION mimsy.days(symbol text, OUT first_date date, OUT last_date date, OUT days integer)
  AS 'MODULE_PATHNAME', 'mimsy_days' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.days IS 'the dates on which a stock has rows';

CREATE FUNCTION mimsy.property_names() RETURNS TABLE (name text, kind text)
  AS 'MODULE_PATHNAME', 'mimsy_property_names' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 20;
COMMENT ON FUNCTION mimsy.property_names IS 'the properties that need no definition';

CREATE FUNCTION mimsy.series(symbol text, property text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_read' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series(text, text) IS 'a stored or derived property of a symbol';

CREATE FUNCTION mimsy.series(symbol text, property text, first date, last date, margin integer)
  RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_read' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series(text, text, date, date, integer) IS
  'the same series, of which only first to last and margin days around are read until more is needed';

