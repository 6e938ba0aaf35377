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

CREATE FUNCTION mimsy.raw(symbol text, property text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_raw' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
CREATE FUNCTION mimsy.raw(symbol text, property text, first date, last date, margin integer)
  RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_raw' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.raw(text, text) IS 'a property as it is stored, not restated for splits';

CREATE FUNCTION mimsy.series(symbol text, property text, first date, last date, margin integer)
  RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_read' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.series(text, text, date, date, integer) IS
  'the same series, of which only first to last and margin days around are read until more is needed';

CREATE FUNCTION mimsy.words() RETURNS TABLE (kind text, name text)
  AS 'MODULE_PATHNAME', 'mimsy_words' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION mimsy.words IS 'the words that are built into the language';

