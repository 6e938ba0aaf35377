CREATE FUNCTION mimsy.fastarray_handler(internal) RETURNS table_am_handler
  AS 'MODULE_PATHNAME', 'mimsy_fastarray_handler' LANGUAGE c STRICT;

CREATE ACCESS METHOD fastarray TYPE TABLE HANDLER mimsy.fastarray_handler;
COMMENT ON ACCESS METHOD fastarray IS 'packed columns of numbers, keyed by symbol and date';

