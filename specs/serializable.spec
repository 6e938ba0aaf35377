# SERIALIZABLE refuses write skew, whether it read with SQL or with Mimsy.

setup {
  CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;
  INSERT INTO prices SELECT s, date '2020-01-01' + n, n FROM unnest(ARRAY['A', 'B']) s, generate_series(0, 99) n;
}
teardown { DROP TABLE prices; }

session a
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_attach { SELECT mimsy.attach('prices'); COMMIT; BEGIN ISOLATION LEVEL SERIALIZABLE; }
step a_read { SELECT sum(close) FROM prices WHERE symbol = 'B'; }
step a_ask { SELECT sum(value) FROM mimsy('select b'); }
step a_insert { INSERT INTO prices VALUES ('A', '2021-01-01', 1); }
step a_update { UPDATE prices SET close = 7 WHERE symbol = 'A' AND date = '2020-01-01'; }
step a_commit { COMMIT; }

session b
setup { BEGIN ISOLATION LEVEL SERIALIZABLE; }
step b_read { SELECT sum(close) FROM prices WHERE symbol = 'A'; }
step b_ask { SELECT sum(value) FROM mimsy('select a'); }
step b_insert { INSERT INTO prices VALUES ('B', '2021-01-01', 1); }
step b_update { UPDATE prices SET close = 7 WHERE symbol = 'B' AND date = '2020-01-01'; }
step b_commit { COMMIT; }

session c
step c_patch { UPDATE prices SET close = 0 WHERE date = '2020-01-02'; }
step c_look { SELECT symbol, sum(close) FROM prices GROUP BY symbol ORDER BY symbol; }

permutation a_read b_read a_insert a_commit b_insert b_commit c_look
permutation c_patch a_read b_read a_update a_commit b_update b_commit c_look
permutation a_attach c_patch a_ask b_ask a_insert a_commit b_insert b_commit c_look
permutation a_read a_insert a_commit b_read b_insert b_commit c_look
