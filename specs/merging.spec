# A row whose run is merged or patched under an update is still updated, once.

setup {
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices SELECT s, date '2020-01-01' + n, n FROM unnest(ARRAY['A', 'B']) s, generate_series(0, 99) n;
}
teardown { DROP TABLE prices; }

session a
setup { BEGIN; }
step a_patch { INSERT INTO prices VALUES ('A', '2020-06-01', 0); }
step a_patch_again { INSERT INTO prices VALUES ('A', '2020-06-02', 0); }
step a_merge { INSERT INTO prices SELECT 'A', date '2021-01-01' + n, 0 FROM generate_series(0, 99) n; }
step a_begin { BEGIN; }
step a_commit { COMMIT; }

session b
step b_update { UPDATE prices SET close = close + 1000 WHERE symbol = 'A' AND date IN ('2020-01-01', '2020-06-01'); }
step b_delete { DELETE FROM prices WHERE symbol = 'A' AND date < '2020-12-31'; }
step b_look { SELECT count(*), count(DISTINCT date) AS dates, sum(close) FROM prices WHERE symbol = 'A'; }

permutation a_merge b_update a_commit b_look
permutation a_merge b_delete a_commit b_look
permutation a_patch a_commit a_begin a_merge b_update a_commit b_look
permutation a_patch a_commit a_begin a_patch_again b_update a_commit b_look
permutation a_patch a_commit a_begin a_patch_again b_delete a_commit b_look
