CREATE FUNCTION mimsy.load(
    data text, symbol text DEFAULT NULL, target text DEFAULT 'prices', feed text DEFAULT NULL,
    file text DEFAULT NULL, group_name text DEFAULT NULL, date text DEFAULT NULL,
    date_order text DEFAULT NULL, decimal_mark text DEFAULT NULL, map text[] DEFAULT NULL,
    adjusted boolean DEFAULT false, raw boolean DEFAULT false, skip_bad boolean DEFAULT false,
    purge boolean DEFAULT false, dry_run boolean DEFAULT false, dividends text DEFAULT NULL,
    kind text DEFAULT NULL, time_zone text DEFAULT NULL, currency text DEFAULT NULL, base text DEFAULT NULL,
    lag text DEFAULT NULL, expires text DEFAULT NULL,
    OUT added bigint, OUT changed bigint, OUT unchanged bigint, OUT rejected bigint)
  AS 'MODULE_PATHNAME', 'mimsy_load' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION mimsy.load IS 'loads the contents of a file';

CREATE FUNCTION mimsy.load_report(
    data text, symbol text DEFAULT NULL, target text DEFAULT 'prices', feed text DEFAULT NULL,
    file text DEFAULT NULL, group_name text DEFAULT NULL, date text DEFAULT NULL,
    date_order text DEFAULT NULL, decimal_mark text DEFAULT NULL, map text[] DEFAULT NULL,
    adjusted boolean DEFAULT false, raw boolean DEFAULT false, skip_bad boolean DEFAULT false,
    purge boolean DEFAULT false, dry_run boolean DEFAULT false, dividends text DEFAULT NULL,
    kind text DEFAULT NULL, time_zone text DEFAULT NULL, currency text DEFAULT NULL, base text DEFAULT NULL,
    lag text DEFAULT NULL, expires text DEFAULT NULL)
  RETURNS jsonb AS 'MODULE_PATHNAME', 'mimsy_load_report' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION mimsy.load_report IS 'loads the contents of a file, and says what was in it';

CREATE OR REPLACE FUNCTION mimsy.load_part(part bytea, target text,
    OUT added bigint, OUT changed bigint, OUT unchanged bigint, OUT rejected bigint)
  AS 'MODULE_PATHNAME', 'mimsy_load_part' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION mimsy.load_part IS 'stores rows that the mimsy client has read';

