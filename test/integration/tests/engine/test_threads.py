"""Parallel workers change nothing but the time, and are called only where that is so."""

import threading

import pytest
from fixtures.support import call, insist_on_workers, one, wait_until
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


def shared(db, statement):
    """The rows, and how many passes had workers."""
    messages = []

    def note(notice):
        messages.append(notice.message_primary)

    db.execute("SET client_min_messages = debug1")
    db.add_notice_handler(note)
    rows = db.execute(statement).fetchall()
    db.remove_notice_handler(note)
    return rows, sum("shares a pass" in message for message in messages)


def alone(db, statement):
    db.execute("SET max_parallel_workers_per_gather = 0")
    rows, passes = shared(db, statement)
    db.execute("RESET max_parallel_workers_per_gather")
    assert rows
    assert passes == 0
    return rows


def workers(db):
    return one(db, "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'parallel worker'")


@pytest.mark.parametrize("leader_takes_part", [False, True])
@pytest.mark.parametrize(
    ("statement", "passes"),
    [
        (call(RISES), 1),
        (call("for each stock select close repeated for 3 days when close > 108.5"), 1),
        (call("for each stock select close top 2 by the 3 day move of close"), 2),
        (call("for each stock select close when close = the max of close across stocks"), 2),
        (call("select the min of close across stocks"), 1),
        (call("for each stock select close when the rank of close = 1"), 1),
        (call("for each stock select close when date is 3/1/2001 and close > 108.9"), 1),
        (f"{call(RISES)} WHERE value > 108", 1),
        (f"{call(RISES)} ORDER BY value, symbol, date, attribute LIMIT 5", 1),
        (f"{call(RISES)} LIMIT 5000", 0),
        (f"SELECT count(*) FROM ({call(RISES)} OFFSET 0) AS stored", 1),
        (f"SELECT md5(mimsy.graph($${RISES}$$))", 1),
    ],
)
def test_rows_are_the_same_and_in_order(db, statement, passes, leader_takes_part):
    insist_on_workers(db, leader_takes_part)
    db.execute("SET work_mem = '64kB'")
    assert shared(db, statement) == (alone(db, statement), passes)


@pytest.mark.parametrize(
    "query",
    [
        "for each stock summarize the pcmove of close since the event repeated for 1 week, 0.1"
        " when close > 108 by weekday",
        "for each stock summarize the next 2 day move of close when close > 108 by stock",
        "summarize the stdev of close across stocks",
    ],
)
def test_summaries_agree_but_for_rounding(db, query):
    insist_on_workers(db)
    rows, passes = shared(db, call(query))
    assert passes == 1
    assert rows == [pytest.approx(row, rel=1e-9) for row in alone(db, call(query))]


def test_a_small_query_has_none(db):
    assert shared(db, call("for each stock select close when date is latest"))[1] == 0


def test_workers_see_what_the_transaction_has_written(db):
    insist_on_workers(db)
    with db.transaction():
        db.execute("UPDATE prices SET close = 7 WHERE symbol = 'S99' AND date = '2001-09-01'")
        rows, passes = shared(db, call("for each stock select close when close < 50"))
        db.execute(f"CREATE TABLE kept AS {call(RISES)}")
        assert db.execute("TABLE kept").fetchall() == alone(db, call(RISES))
    assert ([row[1:4] for row in rows], passes) == ([("S99", "close", 7)], 1)


def test_privileges_and_row_security_hold(db):
    role = f"reader_{db.info.dbname}"
    insist_on_workers(db)
    db.execute(f"CREATE ROLE {role}; GRANT SELECT ON prices TO {role}; SET ROLE {role}")
    assert shared(db, call(RISES)) == (alone(db, call(RISES)), 1)
    db.execute(
        "RESET ROLE; ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        f"CREATE POLICY few ON prices USING (symbol LIKE 'S1_'); SET ROLE {role}"
    )
    rows, passes = shared(db, call(RISES))
    assert (len({row[1] for row in rows}), passes) == (10, 0)


def test_a_temporary_source_has_none(db):
    db.execute("CREATE TEMP TABLE more USING fastarray AS SELECT symbol, date, 1 AS x FROM prices")
    db.execute("SELECT mimsy.attach('more')")
    insist_on_workers(db)
    rows, passes = shared(db, call("for each stock select x when date is 3/1/2001"))
    assert (len(rows), passes) == (600, 0)


def test_a_cursor_has_none(db):
    insist_on_workers(db)
    with db.transaction(), db.cursor("pages") as cursor:
        cursor.execute(call(RISES)).fetchmany(5000)
        assert workers(db) == 0
        db.execute("DELETE FROM prices WHERE symbol = 'S99'")
        assert cursor.fetchall()[-1][1] == "S99"


@pytest.mark.parametrize(
    ("signal", "error"),
    [
        ("pg_cancel_backend(leader_pid)", errors.QueryCanceled),
        ("pg_terminate_backend(pid)", errors.AdminShutdown),
    ],
)
def test_a_failure_is_an_error_and_leaves_nothing_behind(db, connect, signal, error):
    other = connect()

    def interfere():
        wait_until(lambda: workers(other) > 0)
        other.execute(f"SELECT {signal} FROM pg_stat_activity WHERE leader_pid IS NOT NULL LIMIT 1")

    insist_on_workers(db)
    thread = threading.Thread(target=interfere)
    thread.start()
    with db.transaction():
        with pytest.raises(error), db.transaction():
            db.execute(f"SELECT count(*) FROM mimsy($${LONG}$$)")
        thread.join()
        assert workers(other) == 0
        db.execute("DELETE FROM prices WHERE symbol = 'S1'")
        assert shared(db, call(RISES)) == (alone(db, call(RISES)), 1)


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
