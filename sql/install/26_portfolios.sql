CREATE TYPE mimsy.holding AS (symbol text, shares double precision, price double precision, date date);
CREATE TYPE mimsy.portfolio AS (name text, holdings mimsy.holding[]);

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

