"""What was committed survives a crash and a dump, and reaches a standby."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import as_server, ask, one, wait_until

FILL = (
    "INSERT INTO {} SELECT 'S' || s, date '2000-01-01' + n, s + n / 100.0"
    " FROM generate_series(1, 20) s, generate_series({}, {}) n"
)
DIGEST = "SELECT md5(string_agg(p::text, '' ORDER BY symbol, date)) FROM prices p"


def make_prices(db):
    db.execute("CREATE TABLE prices (symbol text, date date, close float8) USING fastarray")
    db.execute("SELECT mimsy.attach('prices')")
    db.execute(FILL.format("prices", 0, 9999))


def test_a_crash_keeps_just_what_was_committed(connect):
    db, unfinished = connect(), connect()
    db.execute("CHECKPOINT")
    make_prices(db)
    db.execute("DELETE FROM prices WHERE date = '2000-02-01'")
    db.execute("CREATE UNLOGGED TABLE scratch USING fastarray AS TABLE prices")
    committed = one(db, DIGEST)
    unfinished.execute("BEGIN; UPDATE prices SET close = 0;" + FILL.format("prices", 10000, 12000))
    db.execute("CREATE TABLE flushes_the_log ()")

    as_server("pg_ctl", "restart", "--mode=immediate", "--log=/dev/null")
    db = connect()
    assert one(db, DIGEST) == committed
    assert db.execute(FILL.format("prices", 10000, 10000)).rowcount == 20
    assert db.execute(FILL.format("scratch", 0, 0)).rowcount == one(
        db, "SELECT count(*) FROM scratch"
    )


def test_a_dump_restores_rows_and_all_that_was_named(connect):
    db = connect()
    make_prices(db)
    db.execute("CREATE TABLE news AS SELECT date '2000-01-03' AS date")
    db.execute("SELECT mimsy.define_aggregate('mid', 'mimsy.median(float8)')")
    for command in [
        "create p (s1 10 1, s2 -1 2 on 2000-01-02)",
        'define newsworthy as close > 0 and "news(Date)"',
        "define portfolio half as value / 2",
        "select s1 + s2 save as pair",
        "for each stock select close * 2 save as twice",
        "select s1, s2 save as gone",
        "select portfolio half of p, pair, twice of s3, the 3 day mid of s1"
        " when newsworthy of s1 save as view live",
    ]:
        db.execute("SELECT mimsy(%s)", [command])
    db.execute("DROP TABLE gone")
    copy = db.info.dbname + "_copy"
    db.execute(f"CREATE DATABASE {copy}")
    dump = subprocess.run(["pg_dump", db.info.dbname], capture_output=True, check=True).stdout
    subprocess.run(["psql", "-qX", "-vON_ERROR_STOP=1", copy], input=dump, check=True)
    restored = connect(dbname=copy)
    assert one(restored, DIGEST) == one(db, DIGEST)
    assert ask(restored, "select s7 when date is 2000-01-03") == [("2000-01-03", 7.02)]
    (row,) = restored.execute("TABLE live").fetchall()
    assert row[1:] == pytest.approx((4.09, 3.04, 6.04, 1.01))
    assert one(restored, "SELECT count(*) FROM mimsy.object") == 7
    restored.close()
    db.execute(f"DROP DATABASE {copy} WITH (FORCE)")


def test_a_standby_gives_the_primarys_answers(connect):
    db = connect()
    folder, port = Path(os.environ["PGDATA"]).with_name("standby"), 5433
    as_server(
        "pg_basebackup",
        "--pgdata",
        folder,
        "--write-recovery-conf",
        "--checkpoint=fast",
        "--no-sync",
    )
    as_server("pg_ctl", "start", "--pgdata", folder, f"--options=-p {port}", "--log=/dev/null")
    try:
        make_prices(db)
        db.execute("UPDATE prices SET close = -1 WHERE date = '2001-01-01'")
        db.execute("SELECT mimsy('create p (s1 10 1, s2 5 2)')")
        written = one(db, "SELECT pg_current_wal_lsn()::text")
        standby = connect(port=port)
        wait_until(lambda: one(standby, "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn", written))
        query = "for each stock select close, portfolio value of p when close is down"
        assert len(ask(db, query)) == 40
        assert ask(standby, query) == ask(db, query)
    finally:
        as_server("pg_ctl", "stop", "--pgdata", folder, "--mode=immediate")
        shutil.rmtree(folder)
