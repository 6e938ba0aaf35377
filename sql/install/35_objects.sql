CREATE TYPE mimsy.holding AS (symbol text, shares double precision, price double precision, date date);
CREATE TYPE mimsy.portfolio AS (name text, holdings mimsy.holding[]);

-- What users have named. The library reads the first six columns by position. The owner is a name
-- and not a regrole, so that a dump restores where that role does not exist.
CREATE TABLE mimsy.object (
  kind text NOT NULL
    CHECK (kind IN ('definition', 'portfolio', 'portfolio property', 'aggregate', 'saved', 'watch')),
  name text NOT NULL CHECK (pg_catalog.octet_length(name) BETWEEN 1 AND 63),
  owner name NOT NULL DEFAULT current_user,
  body text NOT NULL,
  relation regclass CHECK ((relation IS NOT NULL) = (kind IN ('saved', 'watch'))),
  holdings mimsy.holding[] CHECK ((holdings IS NOT NULL) = (kind = 'portfolio')),
  key text GENERATED ALWAYS AS (pg_catalog.lower(name COLLATE "C")) STORED,
  PRIMARY KEY (kind, key)
) USING heap;
SELECT pg_catalog.pg_extension_config_dump('mimsy.object',
  'WHERE owner <> '''' AND relation IS NULL OR EXISTS (SELECT FROM pg_catalog.pg_class
     WHERE oid = relation AND relname = name AND relpersistence <> ''t'')');
GRANT SELECT, INSERT, DELETE ON mimsy.object TO PUBLIC;

-- Anyone may write to the table, so this is what keeps an object in its owner's hands. A saved
-- result or a watch belongs to whoever owns its table, and to nobody once that has gone.
CREATE FUNCTION mimsy.guard_object() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  object mimsy.object := CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
  owner oid := CASE WHEN object.relation IS NOT NULL
    THEN (SELECT relowner FROM pg_class WHERE oid = object.relation AND relname = object.name)
    ELSE (SELECT oid FROM pg_roles WHERE rolname = object.owner) END;
BEGIN
  IF TG_OP = 'DELETE' AND object.kind = 'definition' AND object.owner = '' THEN
    RAISE reserved_name USING MESSAGE = format('"%s" comes with Mimsy, and cannot be changed', object.name);
  ELSIF pg_has_role(owner, 'USAGE')
      OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user)
      OR (owner IS NULL AND object.relation IS NOT NULL AND TG_OP = 'DELETE') THEN
    RETURN object;
  ELSIF TG_OP = 'INSERT' AND object.relation IS NULL THEN
    -- As with pg_restore --no-owner, it goes to whoever restores it.
    object.owner := current_user;
    RETURN object;
  END IF;
  RAISE insufficient_privilege USING MESSAGE = format('must be owner of %s "%s"',
    CASE object.kind WHEN 'saved' THEN 'saved result' ELSE object.kind END, object.name);
END
$$;
CREATE TRIGGER guard BEFORE INSERT OR DELETE ON mimsy.object
  FOR EACH ROW EXECUTE FUNCTION mimsy.guard_object();

CREATE FUNCTION mimsy.portfolio(name text) RETURNS mimsy.portfolio
  AS 'MODULE_PATHNAME', 'mimsy_portfolio' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.portfolio IS 'a stored portfolio';

CREATE FUNCTION mimsy.value(mimsy.portfolio) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_value' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.value IS 'the sum of shares times close';

CREATE FUNCTION mimsy.position(mimsy.portfolio) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_position' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.position IS 'the value minus what was paid';

CREATE FUNCTION mimsy.ret(mimsy.portfolio) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_ret' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.ret IS 'the day''s return on what was held the day before';

CREATE FUNCTION mimsy.drawdown(mimsy.portfolio) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_drawdown' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.drawdown IS 'how far the compounded return is below its peak, in percent';

CREATE FUNCTION mimsy.words() RETURNS TABLE (kind text, name text)
  AS 'MODULE_PATHNAME', 'mimsy_words' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION mimsy.words IS 'the words that are built into the language';

-- The function is kept as text, since a regprocedure column would block pg_upgrade.
CREATE FUNCTION mimsy.define_aggregate(name text, function regprocedure) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  f pg_proc := (SELECT p FROM pg_proc p WHERE oid = $2);
  arguments text := oidvectortypes(f.proargtypes);
  word text := lower($1 COLLATE "C");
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
      MESSAGE = format('%s cannot be an aggregate', $2),
      HINT = 'Give a function from (mimsy.series, integer) to mimsy.series, '
             'or a PostgreSQL aggregate from double precision to a number.';
  END IF;
  DELETE FROM mimsy.object WHERE kind = 'aggregate' AND key = word;
  INSERT INTO mimsy.object (kind, name, body)
  VALUES ('aggregate', word, format('%s.%I(%s)', f.pronamespace::regnamespace, f.proname, arguments));
END
$$;
COMMENT ON FUNCTION mimsy.define_aggregate IS 'adds an aggregate to the language';

