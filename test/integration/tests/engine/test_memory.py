"""A statement keeps to mimsy.max_memory, and a bulk write to maintenance_work_mem."""

import os

import pytest
from fixtures.metering import NOISY, Meter, rows_by
from fixtures.support import insist_on_helpers, load, one, values
from psycopg import errors

LIMIT = 32  # megabytes


@pytest.fixture
def limited(connect):
    """Makes a new session, whose memory is measured."""
    if "MIMSY_PRELOAD" in os.environ:
        pytest.skip("the sanitizers keep freed memory")

    def start():
        connection = connect()
        connection.execute(
            f"SET mimsy.max_memory = '{LIMIT}MB'; SET max_parallel_workers_per_gather = 0"
        )
        return connection, Meter(connection)

    return start


def assert_within_limit(meter):
    print(f"peak {meter.peak():.0f} MB")
    assert meter.peak() < 2 * LIMIT


def summary(connection, query):
    return connection.execute("SELECT * FROM mimsy.summary(%s)", [query]).fetchall()


def assert_same_rows(rows, wanted):
    assert len(rows) == len(wanted) > 0
    for row, other in zip(rows, wanted, strict=True):
        assert row == pytest.approx(other, rel=1e-9)


@pytest.mark.parametrize(
    ("symbols", "days", "key"), [(40, 5000, ""), (40, 5000, " by weekday"), (1, 200_000, "")]
)
def test_an_event_study_spills_and_keeps_its_figures(db, limited, symbols, days, key):
    db.execute(NOISY.format(symbols, days))
    query = (
        "for each stock summarize the pcmove of close since the event"
        f" repeated from previous 30 days to next 30 days{key}"
    )
    session, meter = limited()
    rows = summary(session, query)
    assert_within_limit(meter)
    db.execute("SET mimsy.max_memory = '2GB'")
    wanted = summary(db, query)
    assert_same_rows(rows, wanted)
    for leader_takes_part in (False, True):
        session.execute("RESET max_parallel_workers_per_gather")
        insist_on_helpers(session, leader_takes_part)
        assert_same_rows(summary(session, query), wanted)


def test_a_portfolio_of_many_lots(db, limited):
    db.execute(NOISY.format(1000, 5000))
    lots = "".join(f"book,S{1 + n % 1000},1,{n}\n" for n in range(10_000))
    load(db, f"Portfolio,Symbol,Shares,Price\n{lots}")
    session, meter = limited()
    total = one(session, "SELECT sum(value) FROM mimsy('select portfolio value of book')")
    assert_within_limit(meter)
    assert total == pytest.approx(10 * one(db, "SELECT sum(close) FROM prices"))


def test_a_long_sum_frees_each_term(db, limited):
    db.execute(NOISY.format(1, 200_000))
    terms = " + ".join(f"{n} * s1" for n in range(1, 201))
    session, meter = limited()
    total = one(session, "SELECT sum(value) FROM mimsy(%s)", f"select {terms}")
    assert_within_limit(meter)
    assert total == pytest.approx(20100 * one(db, "SELECT sum(close) FROM prices"))


def test_many_ranks_share_the_limit(db, limited):
    db.execute(NOISY.format(300, 5000))
    ranks = " + ".join(f"rank of (close {n} days ago)" for n in range(1, 9))
    statement = f"SELECT sum(value) FROM mimsy('for each stock select {ranks}')"
    session, meter = limited()
    total = one(session, statement)
    assert_within_limit(meter)
    assert total == one(db, statement)


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT mimsy('select " + ", ".join(f"{n} * s1" for n in range(200)) + "')",
        "SELECT mimsy.panel_agg(s::text, date, close) FROM prices, generate_series(1, 100) s",
    ],
    ids=["attributes", "panel"],
)
def test_what_cannot_spill_is_refused_before_it_is_taken(db, limited, statement):
    db.execute(NOISY.format(1, 200_000))
    session, meter = limited()
    with pytest.raises(errors.ConfigurationLimitExceeded, match=f"more than {LIMIT} MB"):
        session.execute(statement)
    assert_within_limit(meter)
    assert len(values(session, "select s1")) == 200_000


@pytest.mark.parametrize("order", ["symbol", "date"])
def test_a_bulk_write_keeps_to_its_memory(db, limited, order):
    db.execute(
        "CREATE TABLE prices (symbol text, date date, close float8, a float8, b float8, c float8)"
        " USING fastarray"
    )
    session, meter = limited()
    session.execute(f"SET maintenance_work_mem = '{LIMIT}MB'")
    session.execute(f"INSERT INTO prices SELECT *, 1, 2, 3 FROM ({rows_by(order, 800, 5000)}) m")
    assert_within_limit(meter)
    assert meter.held() < LIMIT


def test_holdings_load_again_in_linear_time(db):
    lots = "".join(
        f"book,S{n % 97},10,50,{1990 + n // 300}-{1 + n % 12}-{1 + n % 25}\n" for n in range(30_000)
    )
    text = f"Portfolio,Symbol,Shares,Price,Date\n{lots}"
    assert load(db, text, date_order="ymd") == (30_000, 0, 0, 0)
    # This is many times what it needs, and a small part of what comparing every pair would.
    db.execute("SET statement_timeout = '20s'")
    assert load(db, text, date_order="ymd") == (0, 0, 30_000, 0)
