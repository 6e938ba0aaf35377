"""Helper threads change nothing but the time, and keep to the server's settings."""

import signal
import threading
from pathlib import Path

import pytest
from fixtures.support import call, insist_on_helpers, load, one, passes_of, wait_until
from psycopg import errors

RISES = "for each stock select close, the 5 day max of close when close is up more than 2%"
LONG = "for each stock select the 40 day median of close repeated for 900 days"


@pytest.fixture(autouse=True)
def prices(db):
    db.execute(
        "SELECT setseed(0.5); CREATE TABLE prices USING fastarray AS"
        " SELECT 'S' || s AS symbol, date '2001-01-01' + n AS date,"
        "        round(100 + 9 * random()::numeric, 2)::float8 AS close"
        " FROM generate_series(1, 600) AS s, generate_series(s % 50, 400 - s % 7) AS n;"
        "SELECT mimsy.attach('prices')"
    )


def on_helpers(db, statement):
    """For each pass through the stocks, whether helpers worked out any."""
    return [
        node.get("Stocks on Helpers", 0) > 0
        for node in passes_of(db, statement)
        if "Stocks" in node
    ]


def alone(db, statement):
    db.execute("SET max_parallel_workers_per_gather = 0")
    rows = db.execute(statement, binary=True).fetchall()
    db.execute("RESET max_parallel_workers_per_gather")
    assert rows
    return rows


def assert_same_bits(db, statement):
    assert db.execute(statement, binary=True).fetchall() == alone(db, statement)


def threads_of(connection):
    """The status of each of a session's threads, but for the main one."""
    pid = connection.info.backend_pid
    return [
        task / "status" for task in Path(f"/proc/{pid}/task").iterdir() if task.name != str(pid)
    ]


def slots_taken(db):
    return one(db, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND database = 0")


@pytest.mark.parametrize(
    ("statement", "passes"),
    [
        (call(RISES), [True]),
        (call("for each stock select close repeated for 3 days when close > 108.5"), [True]),
        (call("for each stock select close top 2 by the 3 day move of close"), [True, True]),
        (
            call("for each stock select ret when close = the max of close across stocks"),
            [True, True],
        ),
        (call("select the average of close across stocks"), [True]),
        (call("summarize the stdev of close across stocks"), [True]),
        (call("for each stock select close when the rank of close = 1"), [True, True]),
        (call("for each stock select close when date is 3/1/2001 and close > 108.9"), [True]),
        (
            call("for each stock summarize the next 2 day move of close when close > 108 by stock"),
            [True],
        ),
        (
            call(
                "for each stock summarize the pcmove of close since the event"
                " repeated for 1 week, 0.1 when close > 108 by weekday"
            ),
            [True],
        ),
        (f"{call(RISES)} WHERE value > 108", [True]),
        (f"{call(RISES)} ORDER BY value, symbol, date, attribute LIMIT 5", [True]),
        (f"{call(RISES)} LIMIT 5000", [False]),
        (f"SELECT count(*) FROM ({call(RISES)} OFFSET 0) AS stored", []),
        (f"SELECT md5(mimsy.graph($${RISES}$$))", []),
    ],
)
def test_every_bit_is_the_same(db, statement, passes):
    load(db, "Symbol,Date,Split,Dividend\nS300,2001-06-01,2,\ns301,2001-06-01,,1\n", raw=True)
    for helpers, leader_takes_part in [(1, True), (5, True), (2, False)]:
        insist_on_helpers(db, leader_takes_part)
        db.execute(f"SET max_parallel_workers_per_gather = {helpers}")
        assert_same_bits(db, statement)
    assert on_helpers(db, statement) == passes


def test_a_small_query_has_none(db):
    assert on_helpers(db, call("for each stock in (s1, s2, s3) select close")) == [False]


def test_helpers_see_what_the_transaction_has_written(db):
    insist_on_helpers(db)
    with db.transaction():
        db.execute("UPDATE prices SET close = 7 WHERE symbol = 'S99' AND date = '2001-09-01'")
        rows = db.execute(call("for each stock select close when close < 50")).fetchall()
        db.execute(f"CREATE TABLE kept AS {call(RISES)}")
        assert db.execute("TABLE kept").fetchall() == alone(db, call(RISES))
    assert [row[1:4] for row in rows] == [("S99", "close", 7)]


def test_privileges_and_row_security_hold(db):
    insist_on_helpers(db)
    db.execute("GRANT SELECT ON prices TO reader; SET ROLE reader")
    assert on_helpers(db, call(RISES)) == [True]
    db.execute(
        "RESET ROLE; ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY few ON prices USING (symbol LIKE 'S1%'); SET ROLE reader"
    )
    assert len({row[1] for row in db.execute(call(RISES))}) == 111
    assert on_helpers(db, call(RISES)) == [False]


def test_what_needs_sql_is_left_to_the_main_thread(db):
    db.execute("SELECT mimsy.define_aggregate('spread', 'var_pop(float8)')")
    statement = call("for each stock select the 3 day spread of close when date is 3/1/2001")
    insist_on_helpers(db)
    assert_same_bits(db, statement)
    assert on_helpers(db, statement) == [False]


def test_a_cursor_has_none(db):
    insist_on_helpers(db)
    with db.transaction(), db.cursor("pages") as cursor:
        cursor.execute(call(RISES)).fetchmany(5000)
        assert threads_of(db) == []
        db.execute("DELETE FROM prices WHERE symbol = 'S99'")
        assert cursor.fetchall()[-1][1] == "S99"


class Running:
    """While it lasts, the session is in a long query that has helpers."""

    def __init__(self, session, other):
        self.session, self.other, self.error = session, other, None
        self.thread = threading.Thread(target=self.run)

    def run(self):
        try:
            self.session.execute(f"SELECT count(pg_sleep(0.01)::text) FROM mimsy($${LONG}$$)")
        except errors.Error as error:
            self.error = error

    def __enter__(self):
        insist_on_helpers(self.session)
        self.pid = self.session.info.backend_pid
        self.thread.start()
        wait_until(lambda: len(threads_of(self.session)) == 2)
        return self

    def __exit__(self, *_):
        self.other.execute("SELECT pg_cancel_backend(%s)", [self.pid])
        self.thread.join()


def test_all_sessions_together_keep_to_max_parallel_workers(db, connect):
    insist_on_helpers(db)
    with Running(connect(), db):
        for most, helpers in [(2, None), (3, 1), (8, 2)]:
            db.execute(f"SET max_parallel_workers = {most}")
            assert passes_of(db, call(RISES))[0].get("Helper Threads") == helpers
        assert slots_taken(db) == 2
    assert slots_taken(db) == 0


def test_helpers_take_no_signals(db, connect):
    session = connect()
    with Running(session, db):
        for status in threads_of(session):
            blocked = int(status.read_text().split("SigBlk:")[1].split()[0], 16)
            assert all(blocked >> (number - 1) & 1 for number in (signal.SIGINT, signal.SIGUSR1))


def test_a_cancel_leaves_nothing_behind(db, connect):
    with db.transaction():
        db.execute("SAVEPOINT before")
        with Running(db, connect()) as running:
            pass
        assert isinstance(running.error, errors.QueryCanceled)
        db.execute("ROLLBACK TO before")
        assert (threads_of(db), slots_taken(db)) == ([], 0)
        db.execute("DELETE FROM prices WHERE symbol = 'S1'")
        assert_same_bits(db, call(RISES))


def test_ending_a_session_that_has_helpers_harms_no_other(db, connect):
    with Running(connect(), db) as running:
        assert one(db, "SELECT pg_terminate_backend(%s, 30000)", running.pid)
        running.thread.join()
    assert "administrator command" in str(running.error)
    assert slots_taken(db) == 0


def test_the_latest_date_follows_every_change(db, connect):
    def latest():
        return one(db, "SELECT max(date)::text FROM mimsy(%s)", query)

    query = "for each stock select close when date is latest"
    append = "INSERT INTO prices SELECT mimsy.stocks(), %s, 1"
    other, before = connect(), latest()
    with other.transaction():
        other.execute(append, ["2002-03-01"])
        db.execute("CREATE TABLE unrelated ()")
        assert latest() == before
    assert latest() == "2002-03-01"
    with db.transaction(force_rollback=True):
        db.execute(append, ["2002-03-02"])
        assert latest() == "2002-03-02"
    assert latest() == "2002-03-01"
    other.execute("ALTER TABLE prices ADD later float8")
    other.execute("UPDATE prices SET later = 1 WHERE date < '2001-06-01'")
    assert latest() == "2002-03-01"
    # A change of names writes no row, and nor does a change of which symbols count as stocks.
    other.execute(
        "ALTER TABLE prices RENAME close TO old; ALTER TABLE prices RENAME later TO close"
    )
    assert latest() == "2001-05-31"
    other.execute("UPDATE prices SET close = 1 WHERE symbol = 'S1' AND date < '2001-06-05'")
    assert latest() == "2001-05-31"
    other.execute(
        """INSERT INTO mimsy.master SELECT symbol, '{"kind": "index"}' FROM mimsy.stocks() AS symbol
           WHERE symbol <> 'S1'"""
    )
    assert latest() == "2001-06-04"
