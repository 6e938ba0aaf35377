"""Two sessions on one fastarray table."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from fixtures.support import ask, race, values
from psycopg import errors


@pytest.fixture
def sessions(connect):
    first, second = connect(), connect()
    first.execute(
        "CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;"
        "INSERT INTO prices VALUES ('A', '2020-01-01', 1), ('A', '2020-01-02', 2);"
        "SELECT mimsy.attach('prices')"
    )
    return first, second


def closes(session):
    return values(session, "select close of a")


def test_readers_neither_wait_nor_see_uncommitted_rows(sessions):
    first, second = sessions
    first.execute("BEGIN; UPDATE prices SET close = 9")
    assert closes(second) == [1, 2]
    assert closes(first) == [9, 9]


@pytest.mark.parametrize("days", [-1, 7])
def test_an_update_of_a_row_whose_key_changed_is_refused(sessions, days):
    shift = f"UPDATE prices SET date = date - {days}"
    with pytest.raises(errors.SerializationFailure):
        race(*sessions, shift, "UPDATE prices SET close = 0 WHERE close = 2")


def test_a_deferred_trigger_gets_the_old_values_of_a_row_that_moved(sessions):
    first, second = sessions
    first.execute(
        "CREATE TABLE log (close float8); CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN INSERT INTO log VALUES (OLD.close); RETURN NULL; END';"
        "CREATE CONSTRAINT TRIGGER log AFTER UPDATE ON prices INITIALLY DEFERRED"
        " FOR EACH ROW EXECUTE FUNCTION log()"
    )
    update = "UPDATE prices SET close = 0 WHERE close = "
    race(first, second, f"{update} 1", f"BEGIN; {update} 2")
    first.execute("VACUUM prices")
    second.execute("COMMIT")
    assert first.execute("TABLE log").fetchall() == [(1,), (2,)]


@pytest.mark.parametrize("change", ["UPDATE prices SET close = 9", "DELETE FROM prices"])
def test_an_old_snapshot_cannot_write_over_what_it_does_not_see(sessions, change):
    first, second = sessions
    first.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    second.execute(change)
    with pytest.raises(errors.SerializationFailure):
        first.execute("INSERT INTO prices VALUES ('A', '2019-12-31', 0)")


@pytest.mark.parametrize(
    "write",
    ["INSERT INTO prices VALUES ('a', '2030-01-01', 0)", "DELETE FROM prices WHERE close < 5"],
)
def test_an_old_snapshot_cannot_write_beside_a_symbol_that_has_gone(sessions, write):
    first, second = sessions
    first.execute("INSERT INTO prices VALUES ('a', '2020-01-01', 5)")
    first.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    second.execute("DELETE FROM prices WHERE symbol = 'a'")
    with pytest.raises(errors.SerializationFailure):
        first.execute(write)


def test_a_cursor_does_not_see_later_writes(sessions):
    first, _ = sessions
    first.execute("BEGIN; DECLARE c CURSOR FOR SELECT value FROM mimsy('select close of a')")
    first.execute("UPDATE prices SET close = 9")
    assert closes(first) == [9, 9]
    assert first.execute("FETCH ALL c").fetchall() == [(1,), (2,)]


def test_a_cursor_keeps_its_own_session_from_truncating(sessions):
    first, _ = sessions
    first.execute("BEGIN; DECLARE c CURSOR FOR SELECT value FROM mimsy('select close of a')")
    first.execute("FETCH c; SAVEPOINT s")
    with pytest.raises(errors.ObjectInUse):
        first.execute("TRUNCATE prices")
    first.execute("ROLLBACK TO s")
    assert first.execute("FETCH ALL c").fetchall() == [(2,)]


def test_many_writers_lose_no_increment(sessions, connect):
    def work(number):
        session, done = connect(), 0
        while done < 60:
            with contextlib.suppress(errors.SerializationFailure):
                session.execute("UPDATE prices SET close = close + 1 WHERE date = '2020-01-01'")
                done += 1
                day = f"date '2021-01-01' + {done * 4 + number}"
                session.execute(f"INSERT INTO prices VALUES ('A', {day}, 0)")
                assert len(ask(session, "select a when date is in 2020")) == 2

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert closes(sessions[0]) == [241, 2] + [0] * 240


def test_a_long_query_can_be_cancelled(sessions):
    first, _ = sessions
    first.execute(
        "INSERT INTO prices SELECT 'L', date '0001-01-01' + n, n FROM generate_series(0, 200000) n"
    )
    first.execute("SET statement_timeout = '20ms'")
    terms = " + ".join(f"the {n} month sum of l" for n in range(1, 900))
    with pytest.raises(errors.QueryCanceled):
        ask(first, f"select {terms}")
    first.execute("RESET statement_timeout")
    assert closes(first) == [1, 2]
