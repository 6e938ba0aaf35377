"""The libraries of factors, against the published formulas in pandas."""

import numpy as np
import pandas as pd
import psycopg
import pytest
from fixtures.support import command, load, one, values
from reference.alpha101 import alpha101
from reference.alpha158 import alpha158
from reference.alphas import evaluate

STOCKS = 24
DAYS = 400
SYMBOLS = [f"S{number:02}" for number in range(STOCKS)]
MASTER = pd.DataFrame(
    {
        column: [f"{column}{number % count}" for number in range(STOCKS)]
        for column, count in [("sector", 2), ("industry", 4), ("subindustry", 8)]
    },
    pd.Index(SYMBOLS, name="symbol"),
)


def made_up_stock(rng, number):
    """Prices are in cents, so some tie. Stocks are alike in size, so their ranks keep changing."""
    close = 50 * np.exp(np.cumsum(rng.normal(0, 0.015, DAYS)))
    opening = close * np.exp(rng.normal(0, 0.01, DAYS))
    frame = pd.DataFrame(
        {
            "symbol": SYMBOLS[number],
            "date": pd.bdate_range("2020-01-01", periods=DAYS).date,
            "open": opening,
            "high": np.maximum(opening, close) * np.exp(abs(rng.normal(0, 0.01, DAYS))),
            "low": np.minimum(opening, close) / np.exp(abs(rng.normal(0, 0.01, DAYS))),
            "close": close,
            "volume": np.rint(rng.lognormal(13, 0.5, DAYS)),
            "shares": rng.integers(10**6, 10**8),
        }
    ).round(2)
    # One is listed late, one is delisted, and all are halted now and then.
    life = {0: slice(60, None), 1: slice(330)}.get(number, slice(None))
    return frame[rng.random(DAYS) > 0.005].iloc[life]


@pytest.fixture(scope="module")
def prices():
    rng = np.random.default_rng(101)
    frame = pd.concat(made_up_stock(rng, number) for number in range(STOCKS))
    return frame.set_index(["date", "symbol"])


@pytest.fixture
def market(db, prices):
    load(db, prices.to_csv())
    load(db, MASTER.to_csv(), feed="master")
    return db


def load_library(connection, name):
    return one(connection, "SELECT mimsy.load_definitions(%s)", name)


def ask_for(connection, names):
    columns = ", ".join(f"{name} float8" for name in names)
    rows = connection.execute(
        f"SELECT * FROM mimsy.rows(%s) AS t (symbol text, date date, {columns})",
        [f"for each stock select {', '.join(names)}"],
    )
    frame = pd.DataFrame(rows.fetchall(), columns=["symbol", "date", *names])
    return frame.set_index(["date", "symbol"]).astype(float)


def assert_agrees(connection, formulas, prices):
    expected = evaluate(formulas, prices.assign(cap=prices.close * prices.shares), MASTER)
    assert expected.count().min() > 2500
    assert expected.nunique().min() > 1
    found = ask_for(connection, formulas).reindex(expected.index)
    wrong = ~np.isclose(found, expected, rtol=1e-8, atol=1e-9, equal_nan=True)
    assert list(expected.columns[wrong.any(0)]) == []


@pytest.mark.parametrize(
    ("name", "formulas", "count"),
    [("alpha101", alpha101(), 101), ("alpha158", alpha158(), 158)],
    ids=["101", "158"],
)
def test_library_agrees(market, prices, name, formulas, count):
    assert len(formulas) == count
    load_library(market, name)
    assert_agrees(market, formulas, prices)


def test_finer_groups(market, prices):
    load_library(market, "alpha101")
    for level in ("industry", "subindustry"):
        command(market, f"define alpha_{level}(x) as x neutral to {level}")
    assert_agrees(market, alpha101("industry", "subindustry"), prices)


@pytest.mark.parametrize(
    ("name", "helper", "probe"),
    [
        ("alpha101", "alpha_vwap", "alpha41 + close - sqrt(high * low)"),
        ("alpha158", "q_vwap", "q_vwap0 - 1"),
    ],
)
def test_loading_again_restores_a_helper(market, name, helper, probe):
    query = f"for each stock select {probe}"
    count = load_library(market, name)
    before = values(market, query)
    command(market, f"define {helper} as close")
    assert max(map(abs, values(market, query))) < 1e-9 < max(map(abs, before))
    assert load_library(market, name) == count
    assert values(market, query) == before


def test_loading_needs_no_data(db, prices):
    load_library(db, "alpha101")
    load_library(db, "alpha158")
    load(db, prices.drop(columns="shares").to_csv())
    load_library(db, "alpha101")
    assert len(ask_for(db, ["alpha101", "q_kmid"])) == len(prices)
    for name, needed in [("alpha56", "shares"), ("alpha58", "sector")]:
        with pytest.raises(psycopg.Error, match=needed):
            ask_for(db, [name])


def test_each_role_has_its_own_library(roles):
    for role in (roles.reader, roles.tinker):
        load_library(role, "alpha101")
        load_library(role, "alpha158")
    command(roles.tinker, "define alpha_rank(x) as x")
    query = "for each stock select alpha_rank(close), q_roc(2) when date is latest"
    assert values(roles.reader, query) == pytest.approx([1, 100 / 99, 0.5, 50 / 52])
    assert values(roles.tinker, query) == pytest.approx([99, 100 / 99, 52, 50 / 52])
    with pytest.raises(psycopg.Error, match="alpha_rank"):
        values(roles.keeper, query)
