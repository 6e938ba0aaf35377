-- Plain SQL on a fastarray table reads only the symbols, dates and columns that it needs.
SET datestyle = iso;
CREATE TABLE t (symbol varchar(8), date date, close float8, volume int) USING fastarray;
INSERT INTO t SELECT 'S' || s, date '2020-01-01' + n, s + n / 100.0, n
FROM generate_series(1, 200) s, generate_series(0, 999) n;
CREATE TABLE wanted (symbol text, date date);
INSERT INTO wanted VALUES ('S7', '2020-01-03'), ('S9', '2021-01-01'), ('none', '2020-01-01'), (NULL, NULL);
ANALYZE t, wanted;
SET max_parallel_workers_per_gather = 0;

-- Shows the rows that a statement gives, and how many its scan read in vain.
CREATE FUNCTION plan(statement text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE line text;
BEGIN
  FOR line IN EXECUTE 'EXPLAIN (ANALYZE, COSTS OFF, TIMING OFF, SUMMARY OFF, BUFFERS OFF) ' || statement LOOP
    CONTINUE WHEN line !~ 'Scan|Sort|Key Cond|Symbol Filter|Columns|Removed' OR line ~ 'Sort [KM]';
    RETURN NEXT regexp_replace(line, '^[ >-]*|\.\d\d(?= loops)', '', 'g');
  END LOOP;
END $$;

SELECT plan($$ SELECT close FROM t WHERE symbol = 'S7' AND date BETWEEN '2020-01-02' AND '2020-01-04' $$);
SELECT plan($$ SELECT FROM t WHERE symbol IN ('S1', 'S2', 'S1') AND '2020-01-02' >= date $$);
SELECT plan($$ SELECT t FROM t WHERE lower(symbol) LIKE 's19_' AND date = timestamp '2021-01-01' $$);
SELECT plan($$ DELETE FROM t WHERE (symbol, date) IN (('S3', '2020-01-01'), ('S4', '2020-01-02')) $$);

SELECT count(*) FROM t WHERE symbol IN ('S1', 'none') AND substr(symbol, 2)::int = 1;

-- Parameters and joins.
SET plan_cache_mode = force_generic_plan;
PREPARE day (text, date) AS SELECT volume FROM t WHERE symbol = $1 AND date = $2;
SELECT plan($$ EXECUTE day('S5', '2020-01-11') $$);
EXECUTE day('S5', '2020-01-11');
EXECUTE day(NULL, '2020-01-11');
SELECT plan($$ SELECT close FROM wanted JOIN t USING (symbol, date) $$);
SELECT symbol, close FROM wanted LEFT JOIN t USING (symbol, date) ORDER BY symbol;

-- Rows come in the order of the key, either way.
SELECT plan($$ SELECT avg(close) OVER (PARTITION BY symbol ORDER BY date) FROM t LIMIT 1 $$);
SELECT plan($$ SELECT close FROM t WHERE symbol = 'S5' ORDER BY date DESC LIMIT 1 $$);
SELECT max(date), min(date) FROM t WHERE symbol = 'S3';

-- A row that is locked or rechecked has all its columns.
SELECT t.* FROM wanted JOIN t USING (symbol, date) ORDER BY symbol FOR UPDATE;
UPDATE t SET close = 0 FROM wanted w WHERE (t.symbol, t.date) = (w.symbol, w.date) RETURNING t.*;

-- Partitions, which rows may move between.
CREATE TABLE years (symbol text, date date, close float8) PARTITION BY RANGE (date);
CREATE TABLE y2020 PARTITION OF years FOR VALUES FROM ('2020-01-01') TO ('2021-01-01') USING fastarray;
CREATE TABLE later PARTITION OF years DEFAULT USING fastarray;
INSERT INTO years SELECT symbol, date, close FROM t;
ANALYZE years;
UPDATE years SET date = date + 2000 WHERE symbol = 'S1' AND date = '2020-01-01' RETURNING tableoid::regclass, *;
COPY years FROM stdin;
new	2020-01-01	1
new	2030-01-01	2
\.
SELECT tableoid::regclass, count(*) FROM years GROUP BY 1 ORDER BY 2;
SELECT plan($$ SELECT close FROM wanted JOIN years USING (symbol, date) $$);
INSERT INTO years VALUES ('new', '2030-01-01', 3);
INSERT INTO years VALUES ('new', '2030-01-01', 3) ON CONFLICT DO NOTHING;
ALTER TABLE years ADD PRIMARY KEY (symbol, date);

-- Workers share the symbols.
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
EXPLAIN (COSTS OFF) SELECT count(*), sum(abs(volume)) FROM t WHERE date > '2020-01-01';
SELECT count(*), sum(abs(volume)) FROM t WHERE date > '2020-01-01';

DROP TABLE t, wanted, years;
DROP FUNCTION plan;
