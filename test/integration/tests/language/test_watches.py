"""A listener sees each row enter and leave a watch exactly once."""

import random
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.support import load, one

SCREEN = (
    "for each stock select close, the 30 day average of close as usual"
    " when date is in the last 20 days and close > the 30 day average of close"
)


def poll(db, watch="w"):
    return db.execute(
        "SELECT change, symbol, date::text, value FROM mimsy.poll(%s)", [watch]
    ).fetchall()


def start(db, query="for each stock select close when close > 10"):
    load(db, "symbol,date,close\nA,2024-01-02,11\nB,2024-01-02,9")
    db.execute("SELECT mimsy(%s)", [f"watch w as {query}"])


def test_a_listener_hears_of_loads_and_corrections(connect):
    db, listener, heard = connect(), connect(), []
    start(db)
    listener.add_notify_handler(heard.append)
    listener.execute("LISTEN mimsy")
    assert poll(listener) == [("+", "A", "2024-01-02", 11)]
    assert poll(listener) == []
    load(db, "symbol,date,close\nA,2024-01-02,11.5\nB,2024-01-03,12")
    assert poll(listener) == [
        ("-", "A", "2024-01-02", 11),
        ("+", "A", "2024-01-02", 11.5),
        ("+", "B", "2024-01-03", 12),
    ]
    assert len(heard) == 1
    db.execute("DELETE FROM prices WHERE symbol = 'B'")
    assert poll(listener) == [("-", "B", "2024-01-03", 12)]


@pytest.mark.parametrize(
    "query",
    ["for each stock select close when date is latest and close > 10", "stocks above 10"],
)
def test_a_watch_on_the_latest_date_reports_changes_of_state(db, query):
    def night(day, **closes):
        rows = "".join(f"\n{symbol},2024-01-{day},{close}" for symbol, close in closes.items())
        load(db, f"symbol,date,close{rows}")
        return poll(db)

    start(db, query)
    assert night("02", C=1) == [("+", "A", "2024-01-02", 11)]
    assert night("03", A=12, B=9, C=1) == []
    # A is missing from this file, and so has not left.
    assert night("04", B=13, C=1) == [("+", "B", "2024-01-04", 13)]
    assert night("05", A=14, B=15, C=1) == []
    assert night("08", A=8, B=15, C=1) == [("-", "A", "2024-01-05", 14)]


def test_a_poll_that_is_rolled_back_is_not_lost(db):
    start(db)
    with db.transaction(force_rollback=True):
        assert len(poll(db)) == 1
    assert len(poll(db)) == 1


def test_a_poll_with_an_old_snapshot_repeats_nothing(connect):
    db, late = connect(), connect()
    start(db)
    late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    assert len(poll(db)) == 1
    with pytest.raises(psycopg.errors.SerializationFailure):
        poll(late)


def test_rival_listeners_share_the_changes_and_rounding_makes_none(connect):
    db, rivals, rng = connect(), [connect(), connect()], random.Random(6)
    closes = {
        (s, date(2024, 1, 1) + timedelta(i)): rng.uniform(9, 11) for s in "AB" for i in range(140)
    }

    def load_day(day):
        lines = "".join(f"{s},{day},{closes[s, day]}\n" for s in "AB")
        load(db, f"symbol,date,close\n{lines}")

    days = sorted({day for _, day in closes})
    for day in days[:100]:
        load_day(day)
    db.execute("SELECT mimsy(%s)", [f"watch w as {SCREEN}"])
    seen = Counter()
    with ThreadPoolExecutor() as pool:
        for day in days[100:]:
            load_day(day)
            seen.update(row[:3] for rows in pool.map(poll, rivals) for row in rows)
    # A row has two attributes.
    assert set(seen.values()) == {2}
    staying = {key[1:] for key in seen if key[0] == "+"} - {
        key[1:] for key in seen if key[0] == "-"
    }
    assert staying == set(db.execute("SELECT symbol, date::text FROM mimsy(%s)", [SCREEN]))


def test_a_restored_watch_goes_on_where_it_was(db):
    start(db)
    poll(db)
    load(db, "symbol,date,close\nB,2024-01-03,12")
    dump = subprocess.run(["pg_dump", db.info.dbname], capture_output=True, check=True).stdout
    db.execute("DROP TABLE w, prices; DROP EXTENSION mimsy CASCADE")
    restore = ["psql", "-qX", "-vON_ERROR_STOP=1", db.info.dbname]
    subprocess.run(restore, input=dump, stdout=subprocess.DEVNULL, check=True)
    assert poll(db) == [("+", "B", "2024-01-03", 12)]
    assert one(db, "SELECT count(*) FROM mimsy.definitions WHERE name = 'macd'") == 1
