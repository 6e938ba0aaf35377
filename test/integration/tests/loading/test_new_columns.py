"""A load that adds a column holds up neither readers nor other loads."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from fixtures.support import load, make_market, one, run_client, values, wait_until
from psycopg import errors

WIDER = "Date,Close,Open\n2020-02-01,7,8\n"
WAITING = (
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE wait_event_type IN ('Lock', 'Timeout') AND backend_type = 'client backend'"
)


def test_readers_go_on_until_the_clients_last_file(connect, tmp_path):
    db = connect(options="-c lock_timeout=1s")
    make_market(db, 1, 3)
    (tmp_path / "S1.csv").write_text(WIDER)
    os.mkfifo(tmp_path / "S2.csv")
    client = subprocess.Popen(["mimsy", "load", "-d", db.info.dbname, *sorted(tmp_path.glob("S*"))])
    try:
        wait_until(
            lambda: one(
                db,
                "SELECT count(*) FROM pg_stat_activity WHERE backend_xid IS NOT NULL AND state ~"
                " 'idle in'",
            )
        )
        assert values(db, "select s1") == [100, 101, 102]
    finally:
        (tmp_path / "S2.csv").write_text("Date,High,Open\n2020-02-01,3,2\n")
        assert client.wait() == 0
    assert values(db, "for each stock select open, high") == [8, 2, 3]


def test_a_load_that_waits_for_one_reader_lets_the_others_go_on(connect):
    slow, loader, quick = connect(), connect(), connect(options="-c lock_timeout=500ms")
    make_market(slow, 1, 3)
    slow.execute("BEGIN; TABLE prices")
    with ThreadPoolExecutor() as pool:
        loading = pool.submit(load, loader, WIDER, "S1")
        try:
            wait_until(lambda: one(quick, WAITING))
            for _ in range(20):
                assert values(quick, "select s1") == [100, 101, 102]
        finally:
            slow.execute("COMMIT")
        assert loading.result() == (1, 0, 0, 0)
    assert values(quick, "select open of s1") == [8]


def test_two_loads_take_turns_though_both_add_columns(connect):
    first, second, watcher = connect(), connect(), connect()
    make_market(first, 1, 3)
    first.execute("BEGIN")
    load(first, "Date,Close\n2020-01-09,1", "S1")
    with ThreadPoolExecutor() as pool:
        loading = pool.submit(load, second, "Date,High\n2020-02-01,9", "S1")
        try:
            wait_until(lambda: one(watcher, WAITING))
            load(first, WIDER, "S1")
        finally:
            first.execute("COMMIT")
        loading.result()
    assert values(first, "select open of s1, high of s1") == [8, 9]


def test_a_load_heeds_lock_timeout_and_leaves_nothing(connect):
    reader, loader = connect(), connect(options="-c lock_timeout=200ms")
    make_market(reader, 1, 3)
    reader.execute("BEGIN; TABLE prices")
    with pytest.raises(errors.LockNotAvailable):
        load(loader, WIDER, "S1")
    reader.execute("COMMIT; ALTER TABLE prices ADD other float8")
    assert one(reader, "SELECT ARRAY[count(*), count(other)] FROM prices") == [3, 0]


def test_a_failed_or_dry_load_adds_no_column(db, tmp_path):
    make_market(db, 1, 3)
    (tmp_path / "S1.csv").write_text(WIDER)
    (tmp_path / "S2.csv").write_text("Date,Close\n2020-02-31,1\n2020-02-01,1\n")
    assert run_client(db, "load", tmp_path).returncode != 0
    assert load(db, WIDER, "S1", dry_run=True) == (1, 0, 0, 0)
    assert len(db.execute("TABLE prices").description) == 3
