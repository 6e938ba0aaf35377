CREATE FUNCTION mimsy.section_agg_add(internal, text, integer, text, mimsy.series, date, date)
  RETURNS internal AS 'MODULE_PATHNAME', 'mimsy_section_agg_add' LANGUAGE c STABLE;
CREATE FUNCTION mimsy.section_agg_finish(internal) RETURNS bigint
  AS 'MODULE_PATHNAME', 'mimsy_section_agg_finish' LANGUAGE c STABLE;
CREATE AGGREGATE mimsy.section_agg(method text, count integer, key text, x mimsy.series, first date, last date) (
  SFUNC = mimsy.section_agg_add, STYPE = internal, FINALFUNC = mimsy.section_agg_finish,
  FINALFUNC_MODIFY = READ_WRITE, PARALLEL = RESTRICTED
);
COMMENT ON AGGREGATE mimsy.section_agg(text, integer, text, mimsy.series, date, date) IS
  'a cross-section of the series from first to last, for mimsy.pick() in the same query';

CREATE FUNCTION mimsy.pick(section bigint, key text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_pick_from_section' LANGUAGE c STABLE PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.pick(bigint, text) IS 'the series of one key, from mimsy.section_agg()';

CREATE FUNCTION mimsy.keys(section bigint) RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_keys' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.keys IS 'the keys of a cross-section, in byte order';

CREATE FUNCTION mimsy.members(group_name text) RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_members' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.members IS 'the stocks that have ever been in a group, in byte order';

CREATE FUNCTION mimsy.membership(symbol text, group_name text) RETURNS mimsy.series
  AS 'MODULE_PATHNAME', 'mimsy_membership' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.membership IS '1 on each day on which a stock joins a group, and 0 when it leaves';

CREATE FUNCTION mimsy.label(symbol text, master_column text) RETURNS text
  AS 'MODULE_PATHNAME', 'mimsy_label' LANGUAGE c STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION mimsy.label IS 'a stock''s value in a column of the master';
