-- What Mimsy makes of the prices that are stored.

CREATE FUNCTION mimsy.check(only_symbol text DEFAULT NULL) RETURNS TABLE (symbol text, date date, problem text, detail text)
  AS 'MODULE_PATHNAME', 'mimsy_check' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 20;
COMMENT ON FUNCTION mimsy.check IS 'what looks wrong in the prices, splits and dividends';

CREATE FUNCTION mimsy.list_splits() RETURNS TABLE (
    symbol text, date date, ratio double precision, applied boolean, applied_on date, evidence text, doubtful boolean,
    stored boolean)
  AS 'MODULE_PATHNAME', 'mimsy_list_splits' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.list_splits IS 'the rows of the view mimsy.splits';

CREATE VIEW mimsy.splits AS
SELECT symbol, date, ratio, CASE WHEN applied THEN applied_on END AS applied_on, evidence, doubtful, stored
FROM mimsy.list_splits();
GRANT SELECT ON mimsy.splits TO PUBLIC;

CREATE FUNCTION mimsy.stocks_and_funds() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'mimsy_stocks_and_funds' LANGUAGE c STABLE PARALLEL RESTRICTED ROWS 100;
COMMENT ON FUNCTION mimsy.stocks_and_funds IS 'the symbols that "for each stock" covers, in byte order';
