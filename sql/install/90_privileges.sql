-- The members of pg_read_all_data may use any schema. Every upgrade script includes this file.
REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA mimsy_catalog FROM PUBLIC;
