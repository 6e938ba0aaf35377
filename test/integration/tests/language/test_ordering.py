"""The order of rows, and their limit."""

import psycopg
import pytest
from fixtures.support import command, insist_on_helpers, load, make_market, one, run_client

PRICES = """Symbol,Date,Close,Volume
A,2024-01-02,10,5
A,2024-01-03,30,
B,2024-01-02,30,7
B,2024-01-03,20,6
C,2024-01-02,20,
"""
# Many of these closes tie.
LARGE = """
CREATE TABLE prices USING fastarray AS
SELECT 'S' || s AS symbol, date '1900-01-01' + d AS date,
       ((s * 7919 + d * 31) % 1009)::float8 AS close
FROM generate_series(1, {}) s, generate_series(1, {}) d;
SELECT mimsy.attach('prices')
"""


@pytest.mark.parametrize(
    ("ending", "order"),
    [
        ("order by close", "A2 B3 C2 A3 B2"),
        ("order by close desc", "A3 B2 B3 C2 A2"),
        ("sorted by close desc, date asc", "B2 A3 C2 B3 A2"),
        ("order by volume desc", "B2 B3 A2 A3 C2"),
        ("order by volume", "A2 B3 B2 A3 C2"),
        ("order by date desc, symbol desc", "B3 A3 C2 B2 A2"),
        ("order by the sum of close in 2024", "C2 A2 A3 B2 B3"),
        ("limit 3", "A2 A3 B2"),
        ("limit 0", ""),
        ("limit 2 offset 1", "A3 B2"),
        ("limit 2 offset 0", "A2 A3"),
        ("limit 9 offset 4", "C2"),
        ("limit 2 offset 5", ""),
        ("order by close desc limit 2 offset 1", "B2 B3"),
        ("order by close desc limit 1 offset 1 for each stock", "A2 B3"),
        ("top 2 by close limit 2 offset 1", "C2 A3"),
        ("order by close limit 0 for each stock", ""),
        ("order by close desc limit 1 for each stock", "A3 B2 C2"),
        ("top 2 by close", "B2 C2 A3 B3"),
        ("bottom 2 by close limit 3", "A2 C2 B3"),
        ("top 2 by close order by symbol", "A3 B2 B3 C2"),
    ],
)
def test_rows_come_in_order(db, ending, order):
    load(db, PRICES)
    query = f"for each stock select close {ending}"
    command(db, f"{query} save as view 'ordered'")
    for statement in [
        f"SELECT symbol, date FROM mimsy('{query}')",
        one(db, "SELECT mimsy.sql(%s)", query),
        "TABLE ordered",
    ]:
        assert " ".join(f"{row[0]}{row[1].day}" for row in db.execute(statement)) == order


def test_values_that_tie_stay_in_order_of_symbol_in_sql_too(db):
    load(db, "date,A,B\n2024-01-02,0.30000000000000004,0.3\n")
    statement = one(db, "SELECT mimsy.sql('for each stock select close order by close')")
    assert [row[0] for row in db.execute(statement)] == ["A", "B"]


def test_a_limit_comes_before_the_conditions_of_sql(db):
    load(db, PRICES)
    rows = "mimsy('for each stock select close order by close limit 2')"
    assert one(db, f"SELECT array_agg(value) FROM {rows} WHERE symbol = 'B'") == [20]


def test_ordered_rows_are_saved_as_a_series(db):
    load(db, PRICES)
    command(db, "for each stock select close order by close desc limit 3 save as 'best'")
    found = db.execute("SELECT symbol, value FROM mimsy('for each stock select best')")
    assert found.fetchall() == [("A", 30), ("B", 30), ("B", 20)]


@pytest.mark.parametrize(("symbols", "days"), [(200, 1000), (2, 80_000)])
@pytest.mark.parametrize("helpers", [False, True])
def test_a_limit_keeps_the_best_of_many_rows(db, symbols, days, helpers):
    db.execute(LARGE.format(symbols, days))
    if helpers:
        insist_on_helpers(db)
    for order, limit in [("close desc", 500), ("close, date desc", 10_000), ("date desc", 75_000)]:
        query = f"for each stock select close order by {order} limit {limit}"
        wanted = f'TABLE prices ORDER BY {order}, symbol COLLATE "C", date LIMIT {limit}'
        rows = f"mimsy.rows('{query}') AS t(symbol text, date date, close float8)"
        assert db.execute(f"SELECT * FROM {rows}").fetchall() == db.execute(wanted).fetchall()


def test_ordering_keeps_to_the_limit_on_memory(db):
    make_market(db, 1000, 2500)
    db.execute("SET mimsy.max_memory = '32MB'")
    statement = "SELECT count(*) FROM mimsy('for each stock select close order by close desc {}')"
    assert one(db, statement.format("limit 10")) == 10
    with pytest.raises(psycopg.Error, match="memory"):
        one(db, statement.format(""))


def test_a_graph_does_not_depend_on_the_order(db):
    make_market(db, 3, 40)
    query = "for each stock graph close, the 5 day average of close"
    pictures = [
        one(db, "SELECT mimsy.graph(%s)", f"{query} {order}").split("<g", 1)[1]
        for order in ["", "order by date desc", "order by close desc"]
    ]
    assert pictures == pictures[:1] * 3


def test_the_client_keeps_the_order(db):
    load(db, PRICES)
    printed = run_client(db, "-c", "for each stock select close order by volume desc limit 3")
    assert [line[0] for line in printed.stdout.replace(" ", "").split() if "2024" in line] == [
        *"BBA"
    ]


@pytest.mark.parametrize(
    ("function", "query", "message"),
    [
        ("mimsy", "select close of a repeated for 2 days limit 1", "a repeat cannot have"),
        ("mimsy", "summarize close of a order by date", "a summary cannot have"),
        ("mimsy.summary", "select close of a limit 1", "a summary cannot have"),
        ("mimsy", "select close of a order by 1", "not a constant"),
        ("mimsy", "select close of a limit 1.5", "limit|whole"),
        ("mimsy", "select close of a limit 1 offset 1.5", "offset|whole"),
        ("mimsy", "select close of a limit 1 offset -1", "offset|whole"),
    ],
)
def test_mistakes_are_errors(db, function, query, message):
    load(db, PRICES)
    with pytest.raises(psycopg.Error, match=message):
        db.execute(f"SELECT * FROM {function}(%s)", [query])


@pytest.mark.parametrize("helpers", [False, True])
def test_an_offset_skips_the_best_of_many_rows(db, helpers):
    db.execute(LARGE.format(200, 500))
    if helpers:
        insist_on_helpers(db)
    for ending in ["limit 5 offset 20000", "limit 500 offset 7", "limit 50 offset 99990"]:
        query = f"for each stock select close order by close desc {ending}"
        wanted = f'TABLE prices ORDER BY close DESC, symbol COLLATE "C", date {ending}'
        rows = f"mimsy.rows('{query}') AS t(symbol text, date date, close float8)"
        assert db.execute(f"SELECT * FROM {rows}").fetchall() == db.execute(wanted).fetchall()
