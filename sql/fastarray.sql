-- The fastarray table, as SQL sees it.
SET datestyle = iso;
CREATE TABLE t (symbol text, date date, f8 float8, f4 real, i8 bigint, i4 int, i2 smallint)
  USING fastarray;

-- Values read back exactly, whatever order they arrive in.
INSERT INTO t VALUES
  ('b', '9999-12-31', 'NaN', 'Infinity', -9223372036854775808, -2147483648, -32768),
  ('a', '2020-01-02', 130.23, 130.23, 11253050000, 2147483647, 32767),
  ('b', '0001-01-01', '-0', 'NaN', 9223372036854775807, 0, 0),
  ('a', '2020-01-01', NULL, NULL, NULL, NULL, NULL);
COPY t (symbol, date, f8) FROM stdin;
A	2020-01-01	5e-324
\.
TABLE t;
SELECT symbol FROM t WHERE f8 = 130.23 AND i8 = 11253050000;

-- The key is unique, present and in range.
INSERT INTO t VALUES ('a', '2020-01-02');
INSERT INTO t VALUES ('c', '2020-01-02'), ('c', '2020-01-02');
UPDATE t SET date = '2020-01-01' WHERE symbol = 'a';
INSERT INTO t VALUES (NULL, '2020-01-02');
INSERT INTO t VALUES ('c', 'infinity');
INSERT INTO t VALUES (repeat('x', 256), '2020-01-02');

MERGE INTO t USING (VALUES ('a'), ('a')) AS twice (s) ON symbol = s WHEN MATCHED THEN DELETE;

-- A new row has no ctid yet.
BEGIN;
INSERT INTO t VALUES ('c', '2020-01-01') RETURNING ctid \gset
DELETE FROM t WHERE ctid = :'ctid';
ROLLBACK;

-- Keys may move past each other in one statement.
UPDATE t SET date = date + 1 WHERE symbol = 'a' RETURNING symbol, date, f8;

-- Rollback, savepoints and TRUNCATE.
BEGIN;
DELETE FROM t WHERE symbol = 'b';
SAVEPOINT s;
TRUNCATE t;
INSERT INTO t VALUES ('z', '2020-01-01');
SELECT symbol FROM t;
ROLLBACK TO s;
SELECT symbol FROM t;
ROLLBACK;
SELECT count(*) FROM t;

-- Cursors go both ways, and can update a row whose neighbour has changed.
BEGIN;
DECLARE c SCROLL CURSOR FOR SELECT symbol, date FROM t;
FETCH LAST c;
FETCH BACKWARD ALL c;
FETCH 2 c;
UPDATE t SET i2 = 1 WHERE CURRENT OF c;
FETCH c;
UPDATE t SET i2 = 2 WHERE CURRENT OF c;
UPDATE t SET i2 = i2 + 10 WHERE CURRENT OF c;
SELECT date, i2 FROM t WHERE symbol = 'a';
UPDATE t SET date = date + 1 WHERE symbol = 'a';
DELETE FROM t WHERE CURRENT OF c;
ROLLBACK;

-- Columns come and go. Older rows take a new column's default.
ALTER TABLE t DROP f4, DROP i4, DROP i2, ADD added int DEFAULT 7;
INSERT INTO t (symbol, date, added) VALUES ('a', '2020-01-04', NULL);
ALTER TABLE t ADD tenth real DEFAULT 0.1, ADD low bigint NOT NULL DEFAULT -9223372036854775807;
VACUUM FULL t;
SELECT DISTINCT added, tenth, low FROM t ORDER BY added;
ALTER TABLE t DROP tenth, DROP low;
ALTER TABLE t ALTER added TYPE float8 USING added / 2.0;
TABLE t;

-- Other shapes and features are refused by name.
CREATE TABLE bad (symbol text, close float8) USING fastarray;
CREATE TABLE bad (symbol text, date date, close numeric) USING fastarray;
ALTER TABLE t ADD note text;
ALTER TABLE t DROP date;
CREATE INDEX ON t (date);
INSERT INTO t VALUES ('new', '2020-01-01') ON CONFLICT DO NOTHING;
CREATE TABLE master (symbol text PRIMARY KEY);
CREATE TABLE bad (symbol text REFERENCES master, date date) USING fastarray;
CREATE TABLE converted (symbol text REFERENCES master, date date);
ALTER TABLE converted SET ACCESS METHOD fastarray;
DROP TABLE master CASCADE;
SET client_min_messages = error;
CREATE PUBLICATION regress_some FOR TABLE t;
CREATE PUBLICATION regress_some FOR TABLE converted;
ALTER TABLE converted SET ACCESS METHOD fastarray;
CREATE PUBLICATION regress_all FOR ALL TABLES;
ALTER PUBLICATION regress_some ADD TABLE t;
INSERT INTO t VALUES ('p', '2020-01-01');
DROP PUBLICATION regress_some, regress_all;
RESET client_min_messages;
DROP TABLE converted;

-- A table changes its access method either way, with rows or without.
CREATE TABLE narrow (code varchar(5), day date, n int);
ALTER TABLE narrow SET ACCESS METHOD fastarray;
SELECT count(*) FROM narrow;
CREATE TABLE twice (code varchar(5), day date, n int);
INSERT INTO twice VALUES ('a', '2020-01-01', 1), ('a', '2020-01-01', 2);
ALTER TABLE twice SET ACCESS METHOD fastarray;
UPDATE twice SET day = day + n;
ALTER TABLE twice SET ACCESS METHOD fastarray;
ALTER TABLE twice RENAME code TO symbol;
ALTER TABLE twice ALTER symbol TYPE text, ALTER n SET NOT NULL, ADD CHECK (n > 0), SET UNLOGGED;
UPDATE twice SET n = n - 1;
ALTER TABLE twice ALTER day TYPE timestamp;
ALTER TABLE twice SET ACCESS METHOD heap;
TABLE twice;
DROP TABLE narrow, twice;

-- Temporary tables.
CREATE TEMP TABLE brief (symbol text, date date) USING fastarray ON COMMIT DELETE ROWS;
BEGIN;
INSERT INTO brief VALUES ('a', '2020-01-01');
INSERT INTO brief VALUES ('a', '2020-01-02');
SELECT count(*) FROM brief;
COMMIT;
SELECT count(*) FROM brief;
DROP TABLE brief;

-- Triggers see their rows.
CREATE FUNCTION report() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE NOTICE '% %: % to %, of %', TG_WHEN, TG_OP, OLD.f8, NEW.f8, (SELECT count(*) FROM t);
  RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER a AFTER INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION report();
CREATE TRIGGER b BEFORE INSERT OR UPDATE OR DELETE ON t FOR EACH ROW EXECUTE FUNCTION report();
INSERT INTO t VALUES ('n', '2020-01-01', 1), ('n', '2020-01-02', 2);
UPDATE t SET f8 = f8 * 10 WHERE symbol = 'n';
DELETE FROM t WHERE symbol = 'n';
DROP FUNCTION report CASCADE;

-- A function that reads the table and then rolls back loses none of its caller's rows.
TRUNCATE t;
CREATE FUNCTION peek() RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE seen float8;
BEGIN
  seen := (SELECT count(*) FROM t);
  INSERT INTO t VALUES ('undone', '2020-01-01');
  RAISE division_by_zero;
EXCEPTION WHEN division_by_zero THEN
  RETURN seen;
END $$;
INSERT INTO t SELECT 'p', date '2020-01-01' + n, peek() FROM generate_series(0, 2) n;
SELECT symbol, date, f8 FROM t;

-- A statement still changes each row once, though a function reads the table as it goes.
UPDATE t SET f8 = f8 + peek() FROM generate_series(1, 2) RETURNING date, f8;
UPDATE t SET f8 = f8 + 0 * peek() FROM generate_series(1, 2) RETURNING date, f8;
DROP FUNCTION peek;

-- Rows written earlier in a transaction survive what changes the table after them.
BEGIN;
TRUNCATE t;
INSERT INTO t VALUES ('e', '2020-01-01', 1);
INSERT INTO t VALUES ('e', '2020-01-02', 2);
ALTER TABLE t ADD late int DEFAULT 5;
WITH gone AS (DELETE FROM t WHERE f8 = 1 RETURNING *) INSERT INTO t SELECT symbol, date + 9, f8 FROM gone;
SELECT date, f8, late FROM t;
ROLLBACK;

-- Daily appends merge into a few runs by themselves.
TRUNCATE t;
DO $$ BEGIN
  FOR n IN 0..999 LOOP INSERT INTO t VALUES ('d', date '2020-01-01' + n, n); END LOOP;
END $$;
SELECT count(*), sum(f8),
       count(DISTINCT ((ctid::text::point)[0], (ctid::text::point)[1]::int / 8192)) <= 4 AS few_runs
FROM t;

-- ANALYZE counts the rows, VACUUM advances the freeze horizon, and workers share a scan.
INSERT INTO t SELECT 's' || n % 40, date '2020-01-01' + n / 40, 1 FROM generate_series(0, 39999) n;
SELECT relfrozenxid AS before FROM pg_class WHERE oid = 't'::regclass \gset
VACUUM ANALYZE t;
SELECT reltuples, age(relfrozenxid) < age(:'before'::xid) AS advanced
FROM pg_class WHERE oid = 't'::regclass;
SELECT n_distinct FROM pg_stats WHERE tablename = 't' AND attname = 'symbol';
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SET min_parallel_table_scan_size = 0;
EXPLAIN (COSTS OFF) SELECT count(t) FROM t;
SELECT count(t) FROM t;
CREATE TABLE copy USING fastarray AS TABLE t;
SELECT count(*) FROM copy;

-- A header wider than a page.
SELECT format('CREATE TABLE wide USING fastarray AS SELECT text ''w'' AS symbol, date ''2020-01-01'' + n AS date, %s FROM generate_series(1, 300) n',
              string_agg(format('n * %s AS c%1$s', c), ', ')) AS statement
FROM generate_series(1, 1500) c \gset
:statement;
SELECT count(*), sum(c1), sum(c1500) FROM wide;

DROP TABLE t, copy, wide;
