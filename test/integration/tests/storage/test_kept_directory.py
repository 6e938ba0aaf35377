"""What a connection keeps of a table between statements never changes an answer."""

import os

import pytest
from fixtures.cluster import installed_versions
from fixtures.support import ROOT, digest, insist_on_helpers, one, passes_of
from psycopg import errors

SCAN = "SELECT symbol, date, value FROM mimsy('for each stock select close when close > 0')"
FROM_TWIN = 'SELECT symbol, date, close FROM twin WHERE close > 0 ORDER BY symbol COLLATE "C", date'
COUNT = "SELECT count(*) FROM mimsy('for each stock select close when close > 996')"
ROWS = """
    SELECT 'S' || s AS symbol, date '2001-01-01' + n AS date, 1 + (s * n % 997)::float8 AS close
    FROM generate_series(1, {stocks}) AS s, generate_series(1, {days}) AS n"""


def make_tables(db, stocks=70, days=30):
    """`twin` is a heap table that is changed along with `prices`."""
    db.execute(f"CREATE TABLE twin AS {ROWS.format(stocks=stocks, days=days)}")
    db.execute("CREATE TABLE prices USING fastarray AS TABLE twin; SELECT mimsy.attach('prices')")


def change_both(connection, statement):
    for table in ("prices", "twin"):
        connection.execute(statement.format(table))


def check(db):
    """The first scan fills what is kept, and the others use it."""
    expected = db.execute(FROM_TWIN).fetchall()
    for statement in (SCAN, SCAN, FROM_TWIN.replace("twin", "prices")):
        assert db.execute(statement).fetchall() == expected
    return expected


def check_some_dates(db):
    """These are a small part of each column, so a second scan reads only their stretches."""
    for first, last in [("2001-01-02", "2001-01-09"), ("2008-05-01", "2009-12-31")] * 2:
        scan = SCAN.replace("> 0'", f"> 0 and date is from {first} to {last}'")
        twin = FROM_TWIN.replace("> 0", f"> 0 AND date BETWEEN '{first}' AND '{last}'")
        expected = db.execute(twin).fetchall()
        assert expected
        for statement in (scan, twin.replace("twin", "prices")):
            assert db.execute(statement).fetchall() == expected


def blocks_read(db, statement=COUNT):
    plan = one(db, f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {statement}")[0]["Plan"]
    return plan["Shared Hit Blocks"] + plan["Shared Read Blocks"]


def test_pages_are_asked_for_again_only_when_that_table_changes(db, connect):
    make_tables(db, stocks=300, days=3000)
    assert blocks_read(db) > 250
    connect().execute("UPDATE twin SET close = 1 WHERE symbol = 'S1'")
    assert blocks_read(db) < 40
    connect().execute("UPDATE prices SET close = 1 WHERE symbol = 'S1'")
    assert blocks_read(db) > 250
    assert blocks_read(db) < 40


def test_a_table_with_no_version_gets_one_when_it_is_written(new_cluster):
    if 15 not in installed_versions() or installed_versions()[15] != os.environ["MIMSY_BINDIR"]:
        pytest.skip("the release's cluster is of PostgreSQL 15")
    cluster = new_cluster(archive=ROOT / "test/releases/0.1.0.tar.xz")
    cluster.start()
    db = cluster.connect()
    db.execute("ALTER EXTENSION mimsy UPDATE")
    store = "SELECT reltoastrelid::regclass FROM pg_class WHERE oid = 'prices'::regclass"

    def versions():
        return one(db, f"SELECT count(*) FROM {one(db, store)} WHERE chunk_id = 4294967295")

    before = digest(db)
    assert versions() == 0
    db.execute("VACUUM FULL prices")
    assert (versions(), digest(db)) == (1, before)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE {} SET close = close + 1 WHERE date = '2009-01-01'",
        "UPDATE {} SET close = close * 1.5 WHERE symbol < 'S2'",
        "UPDATE {} SET close = NULL WHERE close > 800",
        "DELETE FROM {} WHERE date BETWEEN '2002-01-01' AND '2002-06-01'",
        "INSERT INTO {0} SELECT symbol, date + 60, close FROM {0} WHERE date > '2009-02-01'",
        "VACUUM FULL {}",
    ],
)
def test_kept_stretches_follow_a_change(db, connect, change):
    make_tables(db, stocks=12, days=3000)
    check_some_dates(db)
    change_both(connect(), change)
    check_some_dates(db)


def test_a_transaction_sees_each_of_its_own_changes(db):
    make_tables(db)
    check(db)
    db.execute("BEGIN")
    for symbol in ("S1", "S2"):
        db.execute("SAVEPOINT before")
        change_both(db, f"DELETE FROM {{}} WHERE symbol = '{symbol}'")
        check(db)
        db.execute("ROLLBACK TO before")
        check(db)
        change_both(db, f"UPDATE {{}} SET close = 3 WHERE symbol = '{symbol}'")
        check(db)
    db.execute("COMMIT")
    check(db)


def test_a_query_on_named_symbols_sees_a_change(db, connect):
    make_tables(db)
    check(db)
    change_both(connect(), "UPDATE {} SET close = 5000 WHERE symbol = 'S9'")
    assert one(db, "SELECT min(value) FROM mimsy('select close of s9')") == 5000


def test_a_name_means_the_same_symbol_before_and_after_a_scan(db, connect):
    make_tables(db)
    stored = ["Ab", "aB", "ABC", "abd", "A_", "b", "É", "éa"]
    for close, symbol in enumerate(stored):
        db.execute("INSERT INTO prices VALUES (%s, '2001-01-02', %s)", [symbol, close])

    def meaning(name):
        try:
            return one(db, "SELECT value FROM mimsy(%s)", f'select close of "{name}"')
        except errors.ProgrammingError as error:
            return "ambiguous" if "could be" in str(error) else None

    expected = {symbol: close for close, symbol in enumerate(stored)}
    expected |= {"ab": "ambiguous", "abc": 2, "ABD": 3, "a_": 4, "B": 5, "éA": 7}
    expected |= dict.fromkeys(["a", "abcd", "é", "zz"])
    assert {name: meaning(name) for name in expected} == expected
    db.execute(COUNT)
    assert {name: meaning(name) for name in expected} == expected
    connect().execute("INSERT INTO prices VALUES ('ZZ', '2001-01-02', 9)")
    assert meaning("zz") == 9


def test_a_serializable_scan_takes_its_locks_each_time(db, connect):
    make_tables(db)
    sessions = [db, connect()]
    for session in sessions:
        check(session)
        session.execute(f"BEGIN ISOLATION LEVEL SERIALIZABLE; {COUNT}")
    with pytest.raises(errors.SerializationFailure):
        for number, session in enumerate(sessions, 1):
            session.execute(f"UPDATE prices SET close = 999 WHERE symbol = 'S{number}'; COMMIT")


CHANGES = [
    "INSERT INTO {} VALUES ('NEW', '2001-01-05', 7)",
    "INSERT INTO {} VALUES ('S3', '2002-01-01', 7)",
    "UPDATE {} SET close = close + 1",
    "DELETE FROM {} WHERE symbol = 'S5'",
    "TRUNCATE {}",
    "VACUUM FULL {}",
    "ALTER TABLE {} ALTER close TYPE float8 USING close * 2",
    "ALTER TABLE {} DROP close, ADD close float8 DEFAULT 3",
]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("by_another", [False, True])
def test_a_change_is_seen(db, connect, change, by_another):
    make_tables(db)
    check(db)
    change_both(connect() if by_another else db, change)
    check(db)


def test_commits_and_rollbacks_are_followed(db, connect):
    make_tables(db)
    writer = connect()
    writer.execute("BEGIN")
    change_both(writer, "UPDATE {} SET close = 5 WHERE symbol = 'S9'")
    # A later transaction ends first, so the writer's commit does not move a snapshot's xmax.
    connect().execute("SELECT pg_current_xact_id()")
    before = check(db)
    writer.execute("COMMIT")
    committed = check(db)
    db.execute("BEGIN")
    change_both(db, "DELETE FROM {} WHERE symbol = 'S9'")
    assert before != committed != check(db)
    db.execute("ROLLBACK")
    assert check(db) == committed


def test_a_cursor_keeps_its_snapshot_and_lends_it_to_no_other(db, connect):
    make_tables(db)
    before = db.execute(FROM_TWIN).fetchall()
    db.execute(f"BEGIN; DECLARE old CURSOR FOR {SCAN}")
    rows = db.execute("FETCH 1 FROM old").fetchall()
    change_both(connect(), "UPDATE {} SET close = close + 1")
    rows += db.execute("FETCH 1200 FROM old").fetchall()
    assert check(db) != before
    assert rows + db.execute("FETCH ALL FROM old").fetchall() == before
    check(db)


def test_a_vacuum_may_move_pieces_and_cut_off_pages(db, connect):
    make_tables(db)
    holder = connect()
    holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    change_both(db, "DELETE FROM {} WHERE symbol LIKE '%1'")
    db.execute("BEGIN; UPDATE prices SET close = 9; ROLLBACK")
    check(db)
    holder.execute("COMMIT")
    for options in ("(TRUNCATE false)", ""):
        holder.execute(f"VACUUM {options} prices")
        check(db)


def test_pages_may_leave_shared_buffers(server_with):
    _, db = server_with(shared_buffers="2MB", autovacuum="off")
    make_tables(db, stocks=40, days=2500)
    insist_on_helpers(db)
    for _ in range(3):
        check(db)


def test_helpers_read_the_files_of_a_table_that_buffers_cannot_hold(server_with):
    cluster, db = server_with(shared_buffers="1MB", autovacuum="off", bgwriter_lru_maxpages=0)
    make_tables(db, stocks=100, days=3000)
    insist_on_helpers(db)
    db.execute("CHECKPOINT")
    check_some_dates(db)
    assert blocks_read(db) < 40
    assert passes_of(db, COUNT)[-1]["Stocks on Helpers"] > 50
    # The files lack these changes until their pages are written.
    change_both(db, "UPDATE {} SET close = close + 1 WHERE symbol LIKE '%7'")
    change_both(db, "UPDATE {} SET close = 2 WHERE date = '2009-01-01'")
    check_some_dates(db)
    check(db)

    db.execute("CHECKPOINT")
    store = "SELECT reltoastrelid FROM pg_class WHERE relname = 'prices'"
    path = cluster.folder / one(db, f"SELECT pg_relation_filepath(({store}))")
    with path.open("r+b") as file:
        for page in range(10, 60):
            file.seek(page * 8192 + 8100)
            file.write(b"damage")
    with pytest.raises(errors.DataCorrupted):
        db.execute(SCAN)


def test_a_temporary_table_is_emptied_with_no_write(db):
    db.execute(
        "CREATE TEMP TABLE prices (symbol text, date date, close float8) USING fastarray"
        " ON COMMIT DELETE ROWS"
    )
    db.execute("BEGIN; INSERT INTO prices VALUES ('A', '2001-01-01', 1)")
    assert one(db, "SELECT count(*) FROM prices") == 1
    db.execute("COMMIT")
    assert one(db, "SELECT count(*) FROM prices") == 0


def test_another_role_gains_nothing_from_it(db):
    make_tables(db)
    db.execute("GRANT SELECT (symbol, date) ON prices TO reader")
    check(db)
    db.execute("SET ROLE reader")
    for statement in (SCAN, "SELECT close FROM prices"):
        with pytest.raises(errors.InsufficientPrivilege):
            db.execute(statement)
