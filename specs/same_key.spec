# Two transactions never both get one key.

setup {
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices SELECT s, date '2020-01-01' + n, n FROM unnest(ARRAY['A', 'B']) s, generate_series(0, 99) n;
}
teardown { DROP TABLE prices; }

session a
setup { BEGIN; }
step a_new_symbol { INSERT INTO prices VALUES ('N', '2021-01-01', 1); }
step a_append { INSERT INTO prices VALUES ('A', '2021-01-01', 1); }
step a_delete { DELETE FROM prices WHERE symbol = 'A' AND date = '2020-01-01'; }
step a_commit { COMMIT; }
step a_rollback { ROLLBACK; }

session b
step b_new_symbol { INSERT INTO prices VALUES ('N', '2021-01-01', 2); }
step b_append { INSERT INTO prices VALUES ('A', '2021-01-01', 2); }
step b_move { UPDATE prices SET date = '2021-01-01' WHERE symbol = 'A' AND close = 2; }
step b_reinsert { INSERT INTO prices VALUES ('A', '2020-01-01', 2); }
step b_look { SELECT symbol, close FROM prices WHERE date IN ('2020-01-01', '2021-01-01') ORDER BY symbol, date; }

permutation a_new_symbol b_new_symbol a_commit b_look
permutation a_new_symbol b_new_symbol a_rollback b_look
permutation a_append b_append a_commit b_look
permutation a_append b_append a_rollback b_look
permutation a_append b_move a_commit b_look
permutation a_delete b_reinsert a_commit b_look
permutation a_delete b_reinsert a_rollback b_look
