"""A fastarray table needs no maintenance by hand, and notices damage."""

import random

import psycopg
from fixtures.support import digest, one, wait_until

TABLE = "CREATE TABLE {} (symbol text, date date, close float8, volume bigint) USING fastarray"
ROWS = (
    "INSERT INTO {} SELECT 'S' || s, date '2000-01-01' + n, (s * n * 791 % 10007) / 100.0, s * n"
    " FROM generate_series(1, {}) s, generate_series({}, {}) n"
)
STORE = "(SELECT reltoastrelid FROM pg_class WHERE relname = '{}')"


def test_daily_appends_and_corrections_stay_compact(db):
    db.execute(TABLE.format("prices") + " WITH (autovacuum_enabled = off)")
    db.execute("SET synchronous_commit = off;" + ROWS.format("prices", 100, 0, 4999))
    for day in range(5000, 5250):
        db.execute(ROWS.format("prices", 100, day, day))
        earlier = f"date '2000-01-01' + {day - 999}"
        db.execute(f"UPDATE prices SET close = 1 WHERE symbol = 'S7' AND date = {earlier}")
    db.execute("CREATE TABLE fresh USING fastarray AS TABLE prices")
    assert one(db, "SELECT pg_table_size('prices') < 1.5 * pg_table_size('fresh')")


def test_autovacuum_reclaims_space_and_advances_the_freeze_horizon(new_cluster):
    cluster = new_cluster(autovacuum_naptime=1, vacuum_freeze_min_age=0)
    cluster.start()
    db = cluster.connect()
    db.execute("CREATE EXTENSION mimsy;" + TABLE.format("prices"))
    db.execute(ROWS.format("prices", 100, 0, 1999))
    size = one(db, "SELECT pg_table_size('prices')")
    written = one(db, "SELECT txid_current()")
    db.execute("DELETE FROM prices WHERE symbol <> 'S1'")
    db.close()  # which reports its counts at once

    db = cluster.connect()
    both = f"pg_class WHERE relname = 'prices' OR oid = {STORE.format('prices')}"
    wait_until(lambda: one(db, f"SELECT min(relfrozenxid::text::bigint) FROM {both}") > written)
    wait_until(lambda: one(db, "SELECT pg_table_size('prices')") < size / 4)
    wait_until(lambda: one(db, "SELECT reltuples FROM pg_class WHERE relname = 'prices'") == 2000)


def damage_a_piece(path, rng):
    """Flips a bit in the data of one of the file's live tuples."""
    data = bytearray(path.read_bytes())
    spans = []
    for page in range(0, len(data), 8192):
        for at in range(page + 24, page + int.from_bytes(data[page + 12 : page + 14], "little"), 4):
            item = int.from_bytes(data[at : at + 4], "little")
            start, state, size = page + (item & 0x7FFF), item >> 15 & 3, item >> 17
            if state == 1:
                spans.append((start + data[start + 22], start + size))
    begin, end = rng.choice(spans)
    data[rng.randrange(begin, min(end, begin + rng.choice([40, 8192])))] ^= 1 << rng.randrange(8)
    path.write_bytes(data)


def test_a_damaged_bit_gives_an_error_or_changes_nothing(new_cluster):
    cluster, rng = new_cluster(), random.Random(1)
    cluster.start()
    db = cluster.connect()
    db.execute("CREATE EXTENSION mimsy")
    tables = [f"t{number}" for number in range(100)]
    for table in tables:
        db.execute(TABLE.format(table) + ";" + ROWS.format(table, 2, 0, 2999))
        db.execute(f"UPDATE {table} SET date = date + 3000 WHERE date = '2000-02-02'")

    def answers(table):
        with db.transaction(force_rollback=True):
            db.execute(f"SELECT mimsy.attach('{table}')")
            total = one(db, "SELECT sum(value) FROM mimsy('for each stock select close + volume')")
            return total, digest(db, table)

    right = answers(tables[0])
    files = [one(db, f"SELECT pg_relation_filepath({STORE.format(table)})") for table in tables]
    cluster.stop()
    for file in files:
        damage_a_piece(cluster.folder / file, rng)
    cluster.start()
    db = cluster.connect()
    errors = 0
    for table in tables:
        try:
            assert answers(table) == right
        except psycopg.errors.DataCorrupted:
            errors += 1
    assert errors > 80
