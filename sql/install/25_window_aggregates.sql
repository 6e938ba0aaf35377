CREATE FUNCTION mimsy.frame_functions()
  RETURNS TABLE (name text, parameters text, is_condition boolean, summary text)
  AS 'MODULE_PATHNAME', 'mimsy_frame_functions' LANGUAGE c IMMUTABLE PARALLEL SAFE ROWS 20;
COMMENT ON FUNCTION mimsy.frame_functions IS 'the window aggregates';

CREATE FUNCTION mimsy.frame_number(internal) RETURNS double precision
  AS 'MODULE_PATHNAME', 'mimsy_frame_number' LANGUAGE c IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION mimsy.frame_truth(internal) RETURNS boolean
  AS 'MODULE_PATHNAME', 'mimsy_frame_truth' LANGUAGE c IMMUTABLE PARALLEL SAFE;

DO $$
DECLARE
  f record;
  role text;
BEGIN
  FOR f IN SELECT * FROM mimsy.frame_functions() LOOP
    FOREACH role IN ARRAY '{grow, slide, remove}'::text[] LOOP
      EXECUTE pg_catalog.format(
        'CREATE FUNCTION mimsy.%s_%s(internal, %s) RETURNS internal AS %L, %L
           LANGUAGE c IMMUTABLE PARALLEL SAFE',
        f.name, role, f.parameters, 'MODULE_PATHNAME',
        CASE role WHEN 'remove' THEN 'mimsy_frame_remove' ELSE 'mimsy_frame_add' END);
    END LOOP;
    EXECUTE pg_catalog.format(
      'CREATE AGGREGATE mimsy.%1$s(%2$s) (
         STYPE = internal, SFUNC = mimsy.%1$s_grow, FINALFUNC = mimsy.%3$s,
         MSTYPE = internal, MSFUNC = mimsy.%1$s_slide, MINVFUNC = mimsy.%1$s_remove,
         MFINALFUNC = mimsy.%3$s, PARALLEL = SAFE)',
      f.name, f.parameters, CASE WHEN f.is_condition THEN 'frame_truth' ELSE 'frame_number' END);
    EXECUTE pg_catalog.format('COMMENT ON AGGREGATE mimsy.%s(%s) IS %L', f.name, f.parameters, f.summary);
  END LOOP;
END
$$;

