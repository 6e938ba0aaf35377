"""Everyday wordings of a backtest read as the clauses that they mean."""

import re

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES, ROOT, one, values

RSI = "the 14 day rsi of close"
READINGS = {
    "buying ibm when rsi is below 30 and selling when it is above 70": (
        f"IBM buy when {RSI} < 30, sell when {RSI} > 70"
    ),
    "ibm: buy when sma(5) crosses above sma(9), sell when it crosses below": (
        "IBM buy when the 5 day average of close crosses above the 9 day average of close,"
        " sell when the 5 day average of close crosses below the 9 day average of close"
    ),
    "ibm buy when rsi < 30, sell when rsi > 70 from 1990 to 1991": (
        f"IBM buy when {RSI} < 30, sell when {RSI} > 70, from 1990-01-01 to 1991-12-31"
    ),
    "ibm buy when it is down 10% over the last 5 days, stop loss 2 atr": (
        "IBM buy when the 5 day pcmove of close <= -10%, stop loss 2 * the 14 day atr of stock"
    ),
    "ibm buy when sp500 > the 9 day average, 10% trailing stop": (
        "IBM buy when close of SP500 > the 9 day average of close of SP500, trailing stop 10%"
    ),
    "costs 10 bps, hold ibm 60%, 40% cash": "hold 60% IBM, costs 10 bp",
    "long the top 3 and short the bottom 3 by volume monthly": (
        "hold the top 3, short the bottom 3 by volume, rebalanced monthly"
    ),
    "ibm buy when close > f + g, for f in 3, 5 and g in (1, 2)": (
        "IBM buy when close > f + g, for f in (3, 5), for g in (1, 2)"
    ),
}


@pytest.fixture(autouse=True)
def prices(db):
    db.execute(MADE_UP_PRICES)


def test_each_wording_has_its_reading(db):
    found = {text: one(db, "SELECT mimsy.reading(%s)", f"backtest {text}") for text in READINGS}
    assert found == {text: f"backtest {reading}" for text, reading in READINGS.items()}


def test_the_manuals_wordings_run_as_their_readings_do(db):
    table = (ROOT / "doc/backtests.md").read_text().split("## Everyday words")[1]
    texts = [f"backtest {text}" for text in re.findall(r"^\| `(.*?)`", table, re.M)]
    assert len(texts) == 10
    for text in texts:
        assert values(db, text) == values(db, one(db, "SELECT mimsy.reading(%s)", text)) != []


def test_last_months_high_is_that_of_the_month_before_each_day(db):
    text = "backtest ibm buy when close > last month's high, at the close, sell after 1 day"
    first = (
        "SELECT min(date) FROM prices AS p WHERE symbol = 'IBM' AND close > (SELECT max(high)"
        " FROM prices WHERE symbol = 'IBM'"
        " AND date_trunc('month', date) = date_trunc('month', p.date - interval '1 month'))"
    )
    assert one(db, "SELECT min(entry_date) FROM mimsy.trades(%s)", text) == one(db, first)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ibm buy when rsi < 30, sell when it is up 10%", "two ways"),
        ("ibm buy when rsi < 30 and volume > 5, sell when it is above 70", "not clear"),
        ("ibm buy when rsi < 30, stop loss at the 10 day low", "this is a price"),
        ("ibm buy when return ytd > 0", "cannot read the future"),
        ("ibm buy when date is in the last 5 days", "cannot read the future"),
    ],
)
def test_a_wording_that_would_mislead_is_refused(db, text, words):
    with pytest.raises(psycopg.Error, match=words):
        values(db, f"backtest {text}")
