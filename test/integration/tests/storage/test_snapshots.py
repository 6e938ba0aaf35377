"""A query sees what plain SQL would at that moment, or fails."""

import pytest
from fixtures.support import command, digest, load, make_market, market, one, race, wait_until
from psycopg import errors

RELOAD = f"TRUNCATE prices; INSERT INTO prices {market(3, 10)}"
COUNT = "SELECT count(*) FROM mimsy('for each stock select close')"


@pytest.fixture
def sessions(connect):
    first, second = connect(), connect()
    make_market(first, 3, 10)
    return first, second


@pytest.mark.parametrize(
    "change",
    [
        RELOAD,
        "ALTER TABLE prices ADD x float8 DEFAULT random()",
        f"DROP TABLE prices; CREATE TABLE prices AS {market(3, 10)}; SELECT mimsy.attach('prices')",
    ],
)
@pytest.mark.parametrize(
    "question",
    [
        COUNT,
        "SELECT count FROM mimsy.summary('for each stock summarize close')",
        "SELECT 3 * count(*) FROM mimsy.rows('select s1') AS t (date date, close float8)",
    ],
)
def test_a_query_that_waits_for_a_reload_reads_the_new_rows(sessions, change, question):
    assert race(*sessions, change, question).fetchone() == (30,)


def test_the_same_holds_through_a_view(sessions):
    sessions[0].execute(
        "CREATE VIEW v AS TABLE prices; SELECT mimsy.detach('prices'), mimsy.attach('v')"
    )
    assert race(*sessions, RELOAD, COUNT).fetchone() == (30,)


def test_a_series_function_that_waits_for_a_reload_fails(sessions):
    with pytest.raises(errors.SerializationFailure):
        race(*sessions, RELOAD, "SELECT mimsy.series('S1', 'close')")


def test_a_poll_that_waits_for_a_reload_reports_no_change(sessions):
    command(sessions[0], "watch w as for each stock select close")
    assert one(sessions[0], "SELECT count(*) FROM mimsy.poll('w')") == 30
    assert race(*sessions, RELOAD, "SELECT * FROM mimsy.poll('w')").fetchall() == []


def test_prices_are_restated_while_their_splits_are_reloaded(sessions):
    load(sessions[0], "Symbol,Date,Split\nS1,2020-02-01,2")
    again = (
        "CREATE TEMP TABLE kept AS TABLE prices_actions; TRUNCATE prices_actions;"
        "INSERT INTO prices_actions TABLE kept"
    )
    assert race(*sessions, again, "SELECT min(value) FROM mimsy('select s1')").fetchone() == (50,)


def test_an_older_snapshot_sees_a_refreshed_materialized_view(sessions):
    first, second = sessions
    first.execute("CREATE MATERIALIZED VIEW m USING fastarray AS TABLE prices")
    second.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    first.execute("REFRESH MATERIALIZED VIEW m")
    assert one(second, "SELECT count(*) FROM m") == 30


@pytest.mark.parametrize(
    ("between", "write"),
    [
        ("SELECT 1", "TRUNCATE prices"),
        ("SELECT 1", "DROP TABLE prices"),
        ("VACUUM FULL prices", "UPDATE prices SET close = 0 WHERE date = '2030-01-01'"),
    ],
)
def test_write_skew_is_refused_whatever_replaces_the_table(connect, between, write):
    first, second = connect(), connect()
    make_market(first, 40, 3000)
    first.execute("DELETE FROM prices WHERE symbol <> 'S1'; CREATE TABLE log (n float8)")
    first.execute("INSERT INTO prices VALUES ('S1', '2030-01-01', 1)")
    first.execute("VACUUM (INDEX_CLEANUP off, TRUNCATE off) prices")
    first.execute("BEGIN ISOLATION LEVEL SERIALIZABLE; TABLE log")
    second.execute(
        "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO log SELECT close FROM prices"
        " WHERE symbol = 'S1' AND date = '2030-01-01'; COMMIT"
    )
    second.execute(between)
    with pytest.raises(errors.SerializationFailure):
        first.execute(f"{write}; COMMIT")


def test_a_snapshot_that_is_too_old_is_refused(db, server_with):
    if db.info.server_version >= 170000:
        pytest.skip("old_snapshot_threshold ends with PostgreSQL 16")
    cluster, old = server_with(old_snapshot_threshold=0, autovacuum="off")
    writer = cluster.connect()
    make_market(old, 1, 100)
    old.execute("UPDATE prices SET close = -1 WHERE date = '2020-01-01'")
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    wait_until(
        lambda: one(
            writer,
            "SELECT clock_timestamp() > max(xact_start) + '5.5 s' FROM pg_stat_activity WHERE state"
            " ~ 'idle in'",
        )
    )
    writer.execute("INSERT INTO prices VALUES ('S1', '2021-01-02', 1)")
    writer.execute("SELECT txid_current()")
    writer.execute("VACUUM (TRUNCATE off, INDEX_CLEANUP off) prices")
    with pytest.raises(errors.lookup("72000")):
        old.execute("SELECT min(close) FROM prices")


def test_a_standbys_snapshot_is_refused_after_a_reindex(server_with, new_cluster):
    primary, db = server_with(autovacuum="off")
    make_market(db, 20, 1000)
    standby = new_cluster(
        copy_of=primary, hot_standby_feedback="on", wal_receiver_status_interval=1
    )
    standby.start()
    old, wanted = standby.connect(), digest(db)
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    wait_until(lambda: one(db, "SELECT count(backend_xmin) FROM pg_stat_replication"))
    db.execute("UPDATE prices SET close = 0 WHERE symbol < 'S2'")
    db.execute("REINDEX TABLE CONCURRENTLY prices")
    written = one(db, "SELECT pg_current_wal_flush_lsn()::text")
    wait_until(lambda: one(old, "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn", written))
    try:
        assert digest(old) == wanted
    except errors.SerializationFailure:
        old.execute("ROLLBACK")
        assert digest(old) == digest(db)


def test_a_series_with_a_margin_can_be_kept_in_a_variable(db):
    make_market(db, 1, 3000)
    db.execute(
        "CREATE TABLE log (n int); CREATE FUNCTION days(given mimsy.series) RETURNS bigint[]"
        " LANGUAGE plpgsql AS $$ DECLARE x mimsy.series; BEGIN INSERT INTO log VALUES (1);"
        " x := mimsy.series('S1', 'close', '2020-01-05', '2020-01-06', 1); INSERT INTO log VALUES"
        " (2);"
        " RETURN ARRAY[(SELECT count(*) FROM mimsy.unnest(x)), (SELECT count(*) FROM"
        " mimsy.unnest(given))];"
        " END $$"
    )
    call = "SELECT days(mimsy.series('S1', 'close', '2020-01-05', '2020-01-06', 1))"
    assert one(db, call) == [3000, 3000]


@pytest.mark.parametrize(
    "rows", ["SELECT close FROM prices", "SELECT value FROM mimsy('for each stock select close')"]
)
def test_a_cursor_keeps_rows_that_its_first_fetch_had_to_write(db, rows):
    db.execute(
        "CREATE TABLE prices (symbol text, date date, close float8) USING fastarray;"
        "SELECT mimsy.attach('prices'); CREATE TABLE seen (n int);"
        "CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS $$"
        f" DECLARE c CURSOR FOR {rows}; x float8; n int := 1; BEGIN OPEN c;"
        "  BEGIN FETCH c INTO x; RAISE division_by_zero; EXCEPTION WHEN division_by_zero THEN END;"
        "  LOOP FETCH c INTO x; EXIT WHEN NOT FOUND; n := n + 1; END LOOP;"
        "  INSERT INTO seen VALUES (n); RETURN NULL; END $$;"
        "CREATE TRIGGER look AFTER INSERT ON prices EXECUTE FUNCTION look();"
        f"INSERT INTO prices {market(100, 600)}"
    )
    assert one(db, "TABLE seen") == 60000
