"""Aggregates that are worked out on whole columns give what PostgreSQL's own give on rows."""

import pytest
from fixtures.support import one, race
from psycopg import errors

# Quarters add up exactly, in whatever order.
TABLES = """
CREATE TABLE heap AS
  SELECT 'S' || s AS symbol, date '2001-01-01' + n AS date,
         nullif(n * s % 13, 0) / 4.0::float8 AS a, (n % 9 - 4) / 4::real AS b,
         (s - 5) * 1000000000000000000 + n AS c, nullif(n % 5, s)::smallint AS d
  FROM generate_series(1, 12) AS s, generate_series(s * 7, 9000, s) AS n;
ALTER TABLE heap ALTER b TYPE real;
INSERT INTO heap VALUES ('NAN', '1999-01-01', 'NaN', 'NaN'), ('NAN', '1999-01-02', 1, 1),
  ('INF', '1999-01-03', 'Infinity', '-Infinity'), ('ZERO', '0001-01-01', '-0', '-0'),
  ('NULL', '9999-12-31', NULL, NULL);
CREATE TABLE packed USING fastarray AS TABLE heap;
"""
CHANGES = """
UPDATE {0} SET a = -a WHERE date = '2001-06-01'; DELETE FROM {0} WHERE date = '2002-02-02';
ALTER TABLE {0} ADD e integer DEFAULT 3; INSERT INTO {0} VALUES ('S1', '2040-01-01', 1, 1, 1, 1, 9)
"""
FIGURES = ", ".join(
    ["count(*)", "count(symbol)"]
    + [
        f"{f}({x})"
        for f in ("count", "min", "max", "sum", "avg")
        for x in "abcde"
        if f + x != "sumb"
    ]
)
CONDITIONS = [
    "true",
    "symbol IN ('S2', 'S3', 'none')",
    "symbol LIKE 'S1%' AND extract(dow FROM date) = 1",
    "date > '2010-05-05' AND date < timestamp '2012-01-01 12:00'",
    "date <= (SELECT date '2001-06-01')",
    "date > '2030-01-01' AND date < '2020-01-01'",
    "symbol IN ('none', 'neither')",
]


@pytest.fixture(autouse=True)
def tables(db):
    db.execute(TABLES + CHANGES.format("heap") + ";" + CHANGES.format("packed"))


def is_by_columns(db, statement):
    plan = db.execute(f"EXPLAIN (VERBOSE) {statement}").fetchall()
    return "fastarray aggregate" in str(plan)


def assert_alike(db, statement, by_columns=True):
    """Rows are compared as text, which shows a numeric's scale, and NaN and -0."""
    rows = [
        db.execute(f"SELECT r::text FROM ({statement.format(table)}) r ORDER BY 1").fetchall()
        for table in ("packed", "heap")
    ]
    assert rows[0] == rows[1], statement
    assert is_by_columns(db, statement.format("packed")) == by_columns, statement


def test_each_grouping_with_each_condition(db):
    for condition in CONDITIONS:
        rest = f"FROM {{}} WHERE {condition}"
        assert_alike(db, f"SELECT min(date), max(date), {FIGURES} {rest}")
        assert_alike(db, f"SELECT symbol, min(date), max(date), {FIGURES} {rest} GROUP BY 1")
        assert_alike(db, f"SELECT date, {FIGURES} {rest} GROUP BY 1")
        assert_alike(db, f"SELECT DISTINCT symbol {rest}")
        assert_alike(db, f"SELECT DISTINCT date {rest}")


def test_as_part_of_a_larger_query(db):
    for statement in [
        "SELECT lower(symbol), max(a) - min(a) FROM {} GROUP BY symbol HAVING avg(d) > 2",
        "SELECT count(*) FROM {} HAVING count(*) < 5",
        "SELECT rank() OVER (ORDER BY count(*)), symbol FROM {} GROUP BY symbol",
        "SELECT DISTINCT date FROM {} ORDER BY date DESC LIMIT 3",
        "SELECT symbol, sum(c) FROM {} GROUP BY 1 ORDER BY 2 DESC NULLS LAST LIMIT 3",
        "SELECT n, (SELECT count(*) FROM {} WHERE symbol = 'S' || n"
        " AND date > date '2005-01-01' + n) FROM generate_series(10, 14) n",
        "SELECT count(*) FROM {0} WHERE date = (SELECT max(date) FROM {0})",
    ]:
        assert_alike(db, statement)


def test_the_rest_is_left_to_postgresql(db):
    for statement in [
        "SELECT count(*) FROM {} WHERE a > 1",
        "SELECT count(*) FROM {} WHERE symbol = 'S1' OR date = '2001-06-01'",
        "SELECT count(*) FROM {} WHERE now() IS NULL",
        "SELECT count(DISTINCT d) FROM {}",
        "SELECT count(*) FILTER (WHERE d = 1) FROM {}",
        "SELECT max(symbol) FROM {}",
        "SELECT sum(b) FROM {} WHERE symbol = 'S1'",
        "SELECT count(t) FROM {} t",
        "SELECT date, max(date) FROM {} GROUP BY 1",
        "SELECT d, count(*) FROM {} GROUP BY 1",
        "SELECT symbol, count(*) FROM {} GROUP BY ROLLUP (symbol)",
        "SELECT DISTINCT ON (symbol) symbol, date FROM {} ORDER BY 1, 2",
    ]:
        assert_alike(db, statement, by_columns=False)


def test_errors_are_those_of_a_scan(db):
    db.execute("UPDATE packed SET a = 1e308 WHERE symbol = 'S12'")
    with pytest.raises(errors.NumericValueOutOfRange):
        db.execute("SELECT sum(a) FROM packed WHERE symbol = 'S12'")
    db.execute("CREATE MATERIALIZED VIEW later USING fastarray AS TABLE packed WITH NO DATA")
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        db.execute("SELECT count(*) FROM later")


def test_a_transaction_counts_its_own_rows(db):
    before = one(db, "SELECT count(*) FROM packed")
    db.execute("BEGIN; INSERT INTO packed VALUES ('NEW', '2001-01-01')")
    assert one(db, "SELECT count(*) FROM packed") == before + 1


def test_an_update_that_waited_asks_again(db, connect):
    db.execute("CREATE TABLE tally AS SELECT 'S1' AS name, 0::bigint AS days")
    update = "UPDATE tally SET days = (SELECT count(*) FROM packed WHERE symbol = name)"
    race(db, connect(), "UPDATE tally SET name = 'NAN'", update)
    assert one(db, "SELECT days FROM tally") == 2


def test_privileges_and_policies_hold(db):
    for table in ("packed", "heap"):
        db.execute(
            f"GRANT SELECT (symbol, date, a) ON {table} TO reader;"
            f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY;"
            f"CREATE POLICY few ON {table} USING (symbol <> 'S2' AND date < '2010-01-01')"
        )
    db.execute(
        "CREATE FUNCTION peek(text) RETURNS boolean STABLE COST 0.001 LANGUAGE plpgsql"
        " AS $$BEGIN ASSERT $1 <> 'S2'; RETURN true; END$$; SET ROLE reader"
    )
    assert_alike(
        db, "SELECT symbol, max(date), sum(a) FROM {} WHERE date > '2002-01-01' GROUP BY 1"
    )
    assert_alike(db, "SELECT count(*) FROM {} WHERE peek(symbol)", by_columns=False)
    with pytest.raises(errors.InsufficientPrivilege):
        db.execute("SELECT max(c) FROM packed")
