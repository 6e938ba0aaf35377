"""What was committed survives crashes, dumps and upgrades, and reaches a standby."""

import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.cluster import installed_versions
from fixtures.support import ask, digest, load, one, wait_until

FILL = (
    "INSERT INTO {} SELECT 'S' || s, date '2000-01-01' + n, s + n / 100.0"
    " FROM generate_series(1, 20) s, generate_series({}, {}) n"
)


def make_prices(db):
    db.execute("CREATE EXTENSION IF NOT EXISTS mimsy")
    db.execute("CREATE TABLE prices (symbol text, date date, close float8) USING fastarray")
    db.execute("SELECT mimsy.attach('prices')")
    db.execute(FILL.format("prices", 0, 9999))


def started(cluster):
    cluster.start()
    return cluster.connect()


def write_until_killed(db, rng, committed):
    """Each transaction does to the heap table `twin` what it does to `prices`."""
    while True:
        first = one(db, "SELECT max(date) - '2000-01-01' + 1 FROM prices WHERE symbol = 'S1'")
        last = first + rng.choice([0, 0, 0, 20, 70, 300])
        day = f"date '2000-01-01' + {rng.randrange(first - 1)}"
        rows = "".join(
            f"S{s},{date(2000, 1, 1) + timedelta(n)},{s + n / 4}\n"
            for s in range(1, 21)
            for n in range(first, last + 1)
        )
        with db.transaction():
            db.execute("SELECT mimsy.load(%s)", ["symbol,date,close\n" + rows])
            with db.cursor().copy("COPY twin FROM STDIN (FORMAT csv)") as copy:
                copy.write(rows)
            for table in ("prices", "twin"):
                db.execute(
                    f"UPDATE {table} SET close = -close WHERE symbol = 'S2' AND date = {day}"
                )
                db.execute(f"DELETE FROM {table} WHERE symbol = 'S3' AND date = {day}")
        committed.append(last)
        if rng.random() < 0.1:
            db.execute(rng.choice(["VACUUM prices", "CHECKPOINT", "VACUUM FULL prices"]))


def test_twenty_kills_leave_just_what_was_committed(new_cluster):
    cluster, rng = new_cluster(), random.Random(4)
    db = started(cluster)
    make_prices(db)
    db.execute("DELETE FROM prices WHERE date > '2001-01-01'")
    db.execute("CREATE TABLE twin AS TABLE prices; ALTER TABLE twin ADD PRIMARY KEY (symbol, date)")
    for kill in range(20):
        db.execute("CREATE UNLOGGED TABLE IF NOT EXISTS scratch (LIKE prices) USING fastarray")
        db.execute(FILL.format("scratch", 0, 99))
        committed = []
        with ThreadPoolExecutor() as pool:
            writer = pool.submit(write_until_killed, db, random.Random(kill), committed)
            wait_until(lambda: committed or writer.done())  # noqa: B023
            time.sleep(rng.uniform(0, 0.1))
            cluster.kill()
            with pytest.raises(psycopg.OperationalError):
                writer.result()
        db = started(cluster)
        assert digest(db) == digest(db, "twin")
        assert one(db, "SELECT max(date) - '2000-01-01' FROM prices") >= committed[-1]
        assert one(db, "SELECT count(*) FROM scratch") == 0


def test_a_prepared_transaction_outlives_a_crash_and_keeps_writers_waiting(new_cluster):
    cluster = new_cluster(max_prepared_transactions=2)
    db = started(cluster)
    make_prices(db)
    before = digest(db)
    db.execute("BEGIN; DELETE FROM prices; PREPARE TRANSACTION 'undone'")
    db.execute("ROLLBACK PREPARED 'undone'")
    db.execute("BEGIN; UPDATE prices SET close = 0 WHERE date = '2000-01-01'")
    db.execute("PREPARE TRANSACTION 'kept'")
    cluster.kill()
    db = started(cluster)
    assert digest(db) == before
    with pytest.raises(psycopg.errors.LockNotAvailable):
        db.execute("SET lock_timeout = 10;" + FILL.format("prices", 10000, 10000))
    db.execute("COMMIT PREPARED 'kept'")
    assert one(db, "SELECT count(*) FROM prices WHERE close = 0") == 20


def make_everything(db):
    make_prices(db)
    db.execute(FILL.format("prices", 10000, 10002))
    db.execute("DELETE FROM prices WHERE date = '2000-02-01'")
    db.execute("ALTER TABLE prices ADD lot int DEFAULT 100")
    db.execute("CREATE TABLE news AS SELECT date '2000-01-03' AS date")
    db.execute(
        "CREATE TABLE macro (gone int, note text, name text, day date, rate numeric);"
        "INSERT INTO macro VALUES (0, 'x', 'FED', '2000-01-03', 5.5);"
        "SELECT mimsy.attach('macro', 'name', per_share => '{rate}');"
        "ALTER TABLE macro DROP gone; ALTER TABLE macro RENAME name TO series"
    )
    load(db, "Symbol,Date,Ratio\nS9,2000-01-05,2\n", raw=True)
    load(db, "Symbol,Alias\nS9,NINE\n")
    load(db, "Symbol,Sector\nS9,Odd\n")
    load(db, "Symbol\nS9\n", group_name="last")
    db.execute("SELECT mimsy.define_aggregate('mid', 'mimsy.median(float8)')")
    for command in [
        "create p (s1 10 1, s2 -1 2 on 2000-01-02)",
        'define newsworthy as close > 0 and "news(Date)"',
        "define portfolio half as value / 2",
        "select s1 + s2 save as pair",
        "for each stock select close * 2 save as twice",
        "select s1, s2 save as gone",
        "select portfolio half of p, pair, twice of s3, the 3 day mid of s1, rate of fed, lot of s1"
        " when newsworthy of s1 save as view live",
    ]:
        db.execute("SELECT mimsy(%s)", [command])
    db.execute("DROP TABLE gone")
    return digest(db)


def assert_everything(db, prices):
    assert digest(db) == prices
    assert ask(db, "select s7 when date is 2000-01-03") == [("2000-01-03", 7.02)]
    assert ask(db, "select nine when date is 2000-01-01") == [("2000-01-01", 4.5)]
    assert one(db, "SELECT count(*) FROM mimsy.groups") == 2
    (row,) = db.execute("TABLE live").fetchall()
    assert row[1:] == pytest.approx((4.09, 3.04, 6.04, 1.01, 5.5, 100))
    named = "mimsy.portfolios, mimsy.definitions AS d, mimsy.saved WHERE d.owner IS NOT NULL"
    assert one(db, f"SELECT count(*) FROM {named}") == 6
    sources = (
        "SELECT relation::text, symbol_column, per_share FROM mimsy.source ORDER BY precedence"
    )
    assert db.execute(sources).fetchall() == [
        ("prices", "symbol", []),
        ("macro", "series", ["rate"]),
        ("prices_actions", "symbol", []),
    ]
    assert db.execute(FILL.format("prices", 10003, 10003)).rowcount == 20


@pytest.mark.parametrize(
    ("dump", "restore"),
    [
        ("--format=plain", "psql -qX -vON_ERROR_STOP=1 --file"),
        ("--format=directory --jobs=2", "pg_restore --exit-on-error --jobs=4"),
    ],
)
def test_a_dump_restores_rows_and_all_that_was_named(connect, tmp_path, dump, restore):
    db = connect()
    prices = make_everything(db)
    copy, file = db.info.dbname + "_copy", tmp_path / "dump"
    db.execute(f"CREATE DATABASE {copy}")
    subprocess.run(["pg_dump", *dump.split(), "--file", file, db.info.dbname], check=True)
    subprocess.run([*restore.split(), file, "--dbname", copy], check=True)
    with connect(dbname=copy) as restored:
        assert_everything(restored, prices)
    db.execute(f"DROP DATABASE {copy} WITH (FORCE)")


def test_a_databases_owner_can_dump_and_restore_it(new_cluster):
    cluster = new_cluster()
    admin = started(cluster)
    admin.execute("CREATE ROLE owner LOGIN")
    for name in ("old", "new"):
        admin.execute(f"CREATE DATABASE {name} OWNER owner")
        cluster.connect(dbname=name).execute("CREATE EXTENSION mimsy")
    old = cluster.connect(dbname="old", user="owner")
    for table, close in (("loser", 1), ("winner", 2)):
        old.execute(
            f"CREATE TABLE {table} AS SELECT text 'A' AS s, current_date AS d, {close} AS close"
        )
    old.execute("SELECT mimsy.attach('winner'), mimsy.attach('loser'), mimsy.attach('winner')")
    options = ["-U", "owner", "-p", str(cluster.port)]
    dump = subprocess.run(
        ["pg_dump", *options, "--no-comments", "old"], capture_output=True, check=True
    ).stdout
    subprocess.run(["psql", *options, "-qX", "-vON_ERROR_STOP=1", "new"], input=dump, check=True)
    assert [value for _, value in ask(cluster.connect(dbname="new"), "select a")] == [2]


def test_pg_upgrade_keeps_rows_and_all_that_was_named(new_cluster):
    versions = installed_versions()
    old, new = new_cluster(programs=versions[min(versions)]), new_cluster()
    with started(old) as db:
        prices = make_everything(db)
    old.stop()
    new.upgrade_from(old)
    db = started(new)
    db.execute("VACUUM FREEZE")
    assert_everything(db, prices)


def test_a_standby_gives_the_primarys_answers(new_cluster):
    primary = new_cluster()
    db = started(primary)
    standby = started(new_cluster(copy_of=primary))
    make_everything(db)
    for day in range(10003, 10103):
        db.execute(FILL.format("prices", day, day))
    db.execute("UPDATE prices SET close = -1 WHERE date = '2001-01-01'")
    db.execute("VACUUM prices")
    written = one(db, "SELECT pg_current_wal_insert_lsn()::text")
    db.execute("CREATE TABLE flushes_the_log ()")
    wait_until(lambda: one(standby, "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn", written))
    query = "for each stock select close, portfolio value of p when close is down"
    assert len(ask(db, query)) == 40
    assert ask(standby, query) == ask(db, query)
    assert digest(standby) == digest(db)
    assert standby.execute("TABLE live").fetchall() == db.execute("TABLE live").fetchall()


def test_logical_decoding_of_other_tables_goes_on(new_cluster):
    db = started(new_cluster(wal_level="logical"))
    db.execute("SELECT pg_create_logical_replication_slot('slot', 'test_decoding')")
    make_prices(db)
    for day in range(10000, 10070):
        db.execute(FILL.format("prices", day, day))
    db.execute("CREATE TABLE other AS SELECT 7 AS n")
    changes = (
        "SELECT data FROM pg_logical_slot_get_changes('slot', NULL, NULL) WHERE data ~ 'public'"
    )
    assert db.execute(changes).fetchall() == [("table public.other: INSERT: n[integer]:7",)]
