"""What a connection keeps of a table between statements never changes an answer."""

import pytest
from fixtures.support import insist_on_helpers, one
from psycopg import errors

SCAN = "SELECT symbol, date, value FROM mimsy('for each stock select close when close > 0')"
FROM_TWIN = 'SELECT symbol, date, close FROM twin WHERE close > 0 ORDER BY symbol COLLATE "C", date'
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


def blocks_read(db, statement):
    plan = one(db, f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {statement}")[0]["Plan"]
    return plan["Shared Hit Blocks"] + plan["Shared Read Blocks"]


def test_a_second_scan_asks_for_few_pages(db):
    make_tables(db, stocks=300, days=3000)
    count = "SELECT count(*) FROM mimsy('for each stock select close when close > 996')"
    # A transaction holds its snapshot, so that autovacuum's writes cannot come between.
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    first, second = blocks_read(db, count), blocks_read(db, count)
    assert first > 400 and second < 40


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
