# An old snapshot keeps its rows through merges and vacuums, and cannot write over newer ones.

setup {
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices SELECT s, date '2020-01-01' + n, n FROM unnest(ARRAY['A', 'B']) s, generate_series(0, 99) n;
}
teardown { DROP TABLE prices; }

session a
setup { BEGIN ISOLATION LEVEL REPEATABLE READ; }
step a_start { SELECT 1 AS started; }
step a_look { SELECT count(*), sum(close) FROM prices; }
step a_update { UPDATE prices SET close = -1 WHERE symbol = 'A' AND date = '2020-01-01'; }
step a_update_other { UPDATE prices SET close = -1 WHERE symbol = 'B' AND date = '2020-01-01'; }
step a_commit { COMMIT; }

session b
step b_patch { UPDATE prices SET close = close + 1000 WHERE symbol = 'A' AND date = '2020-01-01'; }
step b_merge { INSERT INTO prices SELECT 'A', date '2021-01-01' + n, 1 FROM generate_series(0, 99) n; }
step b_vacuum { VACUUM prices; }
step b_vacuum_full { VACUUM FULL prices; }
step b_look { SELECT count(*), sum(close) FROM prices; }

permutation b_patch a_start b_patch b_merge b_vacuum b_vacuum_full a_look a_commit b_look
permutation a_start b_patch a_update a_commit b_look
permutation a_start b_merge a_update a_commit b_look
permutation a_start b_patch b_merge a_update_other a_look a_commit b_look
