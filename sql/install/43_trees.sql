-- What an editor needs to know about a statement that is being written.

CREATE FUNCTION mimsy.tree(query text)
  RETURNS TABLE (part integer, parent integer, sort text, words text, is_gap boolean, mistake text)
  AS 'MODULE_PATHNAME', 'mimsy_tree' LANGUAGE c STABLE STRICT ROWS 30;
COMMENT ON FUNCTION mimsy.tree IS 'the parts of a statement, or of a question''s reading';

CREATE FUNCTION mimsy.offers(query text, part integer, entry text DEFAULT '')
  RETURNS TABLE (family text, label text, result text, refusal text, next_part integer, is_current boolean)
  AS 'MODULE_PATHNAME', 'mimsy_offers' LANGUAGE c STABLE STRICT ROWS 30;
COMMENT ON FUNCTION mimsy.offers IS 'the changes that can be made to one part of a statement';

CREATE FUNCTION mimsy.expected(query text) RETURNS TABLE (kind text, keyword text)
  AS 'MODULE_PATHNAME', 'mimsy_expected' LANGUAGE c STABLE STRICT ROWS 30;
COMMENT ON FUNCTION mimsy.expected IS 'the keywords and kinds of name that may follow the start of a statement';
