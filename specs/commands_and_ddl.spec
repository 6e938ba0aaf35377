# Each command, while another session drops, renames, empties or rewrites a table that it uses.

setup {
  SET client_min_messages = warning;
  CREATE TABLE prices USING fastarray AS
  SELECT text 'A' AS symbol, date '2020-01-01' + n AS date, n + 1.0::float8 AS close FROM generate_series(0, 2) n;
  SELECT mimsy.attach('prices');
  SELECT count(*) FROM unnest(ARRAY[
    'select a save as kept', 'select a save as view live', 'watch w as select a']) AS command, mimsy(command);
}
teardown {
  SET client_min_messages = warning;
  DROP TABLE IF EXISTS kept, w, renamed, prices, prices_actions CASCADE;
  DROP VIEW IF EXISTS live;
  SELECT mimsy.drop_dataset('main'), mimsy.drop_dataset('own');
}

session ddl
setup { BEGIN; SET client_min_messages = warning; }
step drop_kept { DROP TABLE kept; }
step rename_kept { ALTER TABLE kept RENAME TO renamed; }
step drop_live { DROP VIEW live; }
step drop_w { DROP TABLE w; }
step drop_prices { DROP TABLE prices CASCADE; }
step drop_close { ALTER TABLE prices DROP close; }
step reload { TRUNCATE prices; INSERT INTO prices VALUES ('A', '2020-01-01', 7); }
step commit { COMMIT; }

session user
step drop { SELECT FROM mimsy('drop kept'); }
step save { SELECT FROM mimsy('select 2 * a save as kept replacing'); }
step save_wider { SELECT FROM mimsy('select a, 2 * a save as kept replacing'); }
step save_view { SELECT FROM mimsy('select 2 * a save as view live replacing'); }
step read_kept { SELECT value FROM mimsy('select kept'); }
step watch { SELECT FROM mimsy('watch w as select 2 * a replacing'); }
step drop_watch { SELECT FROM mimsy('drop watch w'); }
step poll { SELECT change, value FROM mimsy.poll('w'); }
step define { SELECT FROM mimsy('define ratio as close / a'); }
step create { SELECT FROM mimsy('create book (a 1 1)'); }
step query { SELECT value FROM mimsy('select a'); }
step load { SELECT added FROM mimsy.load(E'Date,Close,Open\n2020-01-09,9,9', 'A'); }
step load_split { SELECT added FROM mimsy.load(E'Symbol,Date,Split\nA,2020-01-09,2'); }
step purge { SELECT changed FROM mimsy.load('A *', purge => true); }
step attach { SELECT FROM mimsy.attach('prices'); }
step detach { SELECT FROM mimsy.detach('prices'); }
step withdraw { SELECT FROM mimsy.publish('kept', 'own'); }
step drop_dataset { SELECT FROM mimsy.drop_dataset('main'); SELECT FROM mimsy.create_dataset('main'); }
step summarize { SELECT count FROM mimsy.summary('summarize a'); }
step saved { SELECT name, kind FROM mimsy.saved; }

permutation drop_kept drop commit saved
permutation drop_kept save commit read_kept
permutation drop_kept save_wider commit saved
permutation drop_kept read_kept commit
permutation drop_kept withdraw commit saved
permutation rename_kept drop commit saved
permutation rename_kept save commit read_kept
permutation drop_live save_view commit saved
permutation drop_w watch commit poll
permutation drop_w drop_watch commit
permutation drop_w poll commit
permutation drop_prices query commit
permutation drop_prices save commit
permutation drop_prices watch commit
permutation drop_prices poll commit
permutation drop_prices define commit
permutation drop_prices create commit
permutation drop_prices load commit
permutation drop_prices load_split commit
permutation drop_prices purge commit
permutation drop_prices attach commit
permutation drop_prices detach commit
permutation drop_prices drop_dataset commit
permutation drop_prices summarize commit
permutation drop_close query commit
permutation drop_close save commit
permutation drop_close load commit query
permutation reload query commit
permutation reload save commit read_kept
permutation reload poll commit
permutation reload load commit query
permutation reload purge commit
