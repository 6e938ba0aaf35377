-- mimsy.load().
SET datestyle = iso;
SET timezone = 'America/Los_Angeles';
SELECT * FROM mimsy.load(E'Date,Close,Exchange\n2023-04-14 00:00:00+09:00,1,TSE\n2023-04-17,2,TSE', 'A');

-- A second load adds and changes rows and columns, and leaves the rest alone.
SELECT * FROM mimsy.load(E'Date,Adj Close\n2023-04-17,1.5\n2023-04-18,2.5', file => 'dir/a.csv');
SELECT * FROM mimsy.load(E'Symbol,Date,Close\nA,2023-04-14,1\nA,2023-04-17,3\nNA,2023-04-14,4\nNA,2023-04-17,null');
TABLE prices;
SELECT date, value FROM mimsy('select adj_close of a');

-- Several loads in one statement each see the one before, and leave few dead pieces.
SELECT mimsy.load('Date,Close' || rows, 'M', 'many')
FROM (SELECT string_agg(format(E'\n%s,%s', date '2000-01-01' + n, n * factor), '') AS rows
      FROM generate_series(1, 2) AS factor, generate_series(1, 3000) AS n
      GROUP BY factor ORDER BY factor) AS files;
SELECT sum(close), pg_table_size('many') < 100000 AS small FROM many;
DROP TABLE many;

-- Bad rows load nothing, unless they are to be skipped.
\set bad 'Date,Close,New\n2024-01-01,x,1\n2024-01-02,1,1\n2024-13-01,1,1'
SELECT * FROM mimsy.load(:'bad', 'B');
SELECT count(*) FROM prices;
SELECT * FROM mimsy.load(:'bad', 'B', skip_bad => true);

-- A table of one's own keeps its types, defaults, constraints and generated columns.
CREATE TABLE "My Prices" (ticker varchar(3), day date, close real CHECK (close > 0), volume int,
  batch int DEFAULT 7, worth float8 GENERATED ALWAYS AS (close * volume) STORED) USING fastarray;
SELECT * FROM mimsy.load(E'Date,Close,Volume\n2024-01-01,0.1,10.0', 'X', '"My Prices"');
SELECT * FROM mimsy.load(E'Date,Close,Volume\n2024-01-01,0.1,10', 'X', '"My Prices"');
SELECT * FROM mimsy.load(E'Date,Close\n2024-01-01,2', 'X', '"My Prices"');
SELECT * FROM mimsy.load(E'Date,Close\n2024-01-02,-1', 'X', '"My Prices"');
SELECT * FROM mimsy.load(E'Date,Volume\n2024-01-02,1.5\n2024-01-03,3e9', 'X', '"My Prices"');
SELECT * FROM mimsy.load(E'Date,Close\n2024-01-02,1', 'LONG', '"My Prices"');
TABLE "My Prices";

SELECT * FROM mimsy.load(E'Date,Close\n2024-01-02,1', 'X', 'pg_class');
SELECT * FROM mimsy.load(E'Date,Close\n2024-01-02,1', 'X', date_order => 'ydm');
SELECT * FROM mimsy.load(E'Date,Kurs\n2024-01-02,1', 'DRY', dry_run => true);
SELECT * FROM mimsy.load(E'Date,Kurs\n2024-01-02,x', 'DRY', dry_run => true);
SELECT count(*) FROM prices WHERE symbol = 'DRY';
SELECT * FROM mimsy.load_part('\x02000000ff', 'prices');
BEGIN READ ONLY;
SELECT * FROM mimsy.load(E'Date,Close\n2024-01-02,1', 'X');
ROLLBACK;
DROP TABLE prices, "My Prices";
