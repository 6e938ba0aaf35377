-- The type mimsy.series, and its functions called by hand.
SET datestyle = iso;
SELECT ' { 2020-01-03 : 2e0,2020-01-02: 1.5, 2020-01-04: NULL, 2020-01-05: NaN } '::mimsy.series,
       '{}'::mimsy.series;
SELECT '{2020-01-02: 1,}'::mimsy.series;
SELECT '{2020-02-30: 1}'::mimsy.series;
SELECT '{2020-01-02: 1, 2020-01-02: 2}'::mimsy.series;
SELECT mimsy.series_send('{2000-01-02: 1}');

CREATE TABLE kept AS
SELECT mimsy.series_agg(date '2020-01-01' + n, nullif(n, 2)) AS x FROM generate_series(4, 0, -1) n;
SELECT point.* FROM kept, mimsy.unnest(x) AS point;
SELECT mimsy.average(x, 2) FROM kept;
SELECT mimsy.sum(x, interval '2 days') FROM kept;
SELECT mimsy.divide(12, x) FROM kept;
SELECT mimsy.more_than(x, 1) FROM kept;
SELECT mimsy.sum(mimsy.more_than(x, 1)) AS days_above_so_far FROM kept;
SELECT mimsy.dates(x), mimsy.values(mimsy.ago(x, 2), x) FROM kept;

SELECT mimsy.average(x, 0) FROM kept;
SELECT mimsy.ago(x, -2147483647) FROM kept;
SELECT mimsy.ago(x, interval '1 hour') FROM kept;
SELECT mimsy.series_agg('infinity', 1);

-- A set that is abandoned starts afresh.
SELECT n, (SELECT mimsy.dates(mimsy.at_least(x, n)) FROM kept LIMIT 1) FROM generate_series(1, 3) n;
DROP TABLE kept;
