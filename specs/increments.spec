# No update is lost: the second writer of a row must retry.

setup {
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices SELECT s, date '2020-01-01' + n, n FROM unnest(ARRAY['A', 'B']) s, generate_series(0, 99) n;
}
teardown { DROP TABLE prices; }

session a
setup { BEGIN; }
step a_add { UPDATE prices SET close = close + 10 WHERE symbol = 'A' AND date = '2020-01-01'; }
step a_add_to_all { UPDATE prices SET close = close + 10; }
step a_delete { DELETE FROM prices WHERE symbol = 'A' AND date = '2020-01-01'; }
step a_lock { SELECT close FROM prices WHERE symbol = 'A' AND date = '2020-01-01' FOR UPDATE; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_add { UPDATE prices SET close = close + 100 WHERE symbol = 'A' AND date = '2020-01-01'; }
step b_merge {
  MERGE INTO prices USING (VALUES ('A', date '2020-01-01')) AS v (s, d) ON (symbol, date) = (s, d)
  WHEN MATCHED THEN UPDATE SET close = close + 100;
}
step b_look { SELECT close FROM prices WHERE symbol = 'A' AND date = '2020-01-01'; }

permutation a_add b_look b_add a_commit b_add b_look
permutation a_add b_add a_rollback b_look
permutation a_add b_merge a_commit b_merge b_look
permutation a_add_to_all b_add a_commit b_look
permutation a_delete b_add a_commit b_look
permutation a_lock b_add a_commit b_look
