CREATE TYPE mimsy.series;

CREATE FUNCTION mimsy.series_in(cstring) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_series_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mimsy.series_out(mimsy.series) RETURNS cstring
  AS 'MODULE_PATHNAME', 'mimsy_series_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mimsy.series_recv(internal) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_series_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mimsy.series_send(mimsy.series) RETURNS bytea
  AS 'MODULE_PATHNAME', 'mimsy_series_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE mimsy.series (
  INPUT = mimsy.series_in, OUTPUT = mimsy.series_out,
  RECEIVE = mimsy.series_recv, SEND = mimsy.series_send,
  STORAGE = extended
);
COMMENT ON TYPE mimsy.series IS 'numbers by day';

CREATE FUNCTION mimsy.series_agg_add(internal, date, double precision) RETURNS internal
  AS 'MODULE_PATHNAME', 'mimsy_series_agg_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION mimsy.series_agg_finish(internal) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_series_agg_finish' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE mimsy.series_agg(date, double precision) (
  SFUNC = mimsy.series_agg_add, STYPE = internal, FINALFUNC = mimsy.series_agg_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE mimsy.series_agg(date, double precision) IS 'a series of the rows';

CREATE FUNCTION mimsy.panel_agg_add(internal, text, date, double precision) RETURNS internal
  AS 'MODULE_PATHNAME', 'mimsy_panel_agg_add' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION mimsy.panel_agg_finish(internal) RETURNS bytea
  AS 'MODULE_PATHNAME', 'mimsy_panel_agg_finish' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE AGGREGATE mimsy.panel_agg(text, date, double precision) (
  SFUNC = mimsy.panel_agg_add, STYPE = internal, FINALFUNC = mimsy.panel_agg_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE mimsy.panel_agg(text, date, double precision) IS
  'a series for each symbol, for mimsy.pick() in the same query';

CREATE FUNCTION mimsy.pick(panel bytea, symbol text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_pick' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mimsy.pick(bytea, text) IS 'the series of one symbol, from mimsy.panel_agg()';

CREATE FUNCTION mimsy.unnest(x mimsy.series) RETURNS TABLE (date date, value double precision)
  AS 'MODULE_PATHNAME', 'mimsy_unnest' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION mimsy.unnest IS 'a row for each day';

CREATE FUNCTION mimsy.ever(c mimsy.series, first date, last date) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_ever' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mimsy.ever IS 'whether c is true on any day from first to last';

-- Low row estimates keep a plan's cost under jit_above_cost. Compiling would gain nothing, since
-- the work is inside the functions.
CREATE FUNCTION mimsy.dates(c mimsy.series) RETURNS SETOF date
  AS 'MODULE_PATHNAME', 'mimsy_dates' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION mimsy.dates IS 'the days on which c is true';

CREATE FUNCTION mimsy.values(x mimsy.series, c mimsy.series) RETURNS SETOF double precision
  AS 'MODULE_PATHNAME', 'mimsy_values' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION mimsy.values IS 'the value of x, or NULL, on each day on which c is true';

CREATE FUNCTION mimsy.repeat(events mimsy.series, anchor mimsy.series, VARIADIC attributes "any")
  RETURNS TABLE (event date, step integer, date date, value double precision[])
  AS 'MODULE_PATHNAME', 'mimsy_repeat' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION mimsy.repeat IS
  'rows around each true day of events; an attribute is a series or number, a start and a stop';

CREATE FUNCTION mimsy.operations()
  RETURNS TABLE (name text, parameters text, summary text)
  AS 'MODULE_PATHNAME', 'mimsy_operations' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION mimsy.operations IS 'the functions that make a series from others';

CREATE FUNCTION mimsy.ties(a double precision, b double precision) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_ties' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION mimsy.ties IS 'whether two numbers are equal but for rounding';

