CREATE FUNCTION mimsy.load(
    data text, symbol text DEFAULT NULL, target text DEFAULT 'prices', feed text DEFAULT NULL,
    file text DEFAULT NULL, skip_bad boolean DEFAULT false, date_order text DEFAULT NULL,
    decimal_mark text DEFAULT NULL,
    OUT added bigint, OUT changed bigint, OUT unchanged bigint, OUT rejected bigint)
  AS 'MODULE_PATHNAME', 'mimsy_load' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION mimsy.load IS 'loads the contents of a price file';

