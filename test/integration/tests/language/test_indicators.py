"""Indicators against published tables, and cases that other tools have got wrong."""

import csv
from datetime import date, timedelta

import pytest
from fixtures.support import load, values


def store(db, **columns):
    """One row a day for the symbol X, from Monday 2024-01-01."""
    rows = zip(*columns.values(), strict=True)
    lines = [
        ",".join(map(str, [date(2024, 1, 1) + timedelta(i), *row])) for i, row in enumerate(rows)
    ]
    load(db, "\n".join([",".join(["date", *columns]), *lines]), "X")


def table(data, name):
    with (data / "reference" / name).open() as file:
        rows = list(csv.DictReader(file))
    return {column: [row[column] for row in rows] for column in rows[0]}


def assert_printed(ours, cells):
    """To the digits of the table, whose inputs are rounded too."""
    expected = [float(cell) for cell in cells if cell and float(cell) != 0]
    assert len(expected) > 10
    digits = max(len(cell.rstrip("0").partition(".")[2]) for cell in cells)
    assert ours == pytest.approx(expected, abs=max(10**-digits, 1e-9))


@pytest.mark.parametrize(
    ("name", "aggregate"),
    [("rsi-test", "14 day rsi"), ("sc-ema-10", "10 day ema"), ("sc-sma-10", "10 day average")],
)
def test_worked_examples(db, data, name, aggregate):
    columns = table(data, f"pyalgotrade/{name}.csv")
    store(db, close=columns["Input"])
    assert_printed(values(db, f"select the {aggregate} of x"), columns["Expected"])


def test_bollinger_table(db, data):
    columns = table(data, "ta/cs-bbands.csv")
    store(db, close=columns["Close"])
    assert_printed(values(db, "select bollinger_upper of x"), columns["HighBand"])
    assert_printed(values(db, "select bollinger_lower of x"), columns["LowBand"])
    assert_printed(
        values(db, "select the 20 day stdevp of x"), columns["20-day Standard Deviation"]
    )


def test_atr_table(db, data):
    # The table counts its first day, which has no close before it. TA-Lib does not, so add a day.
    columns = table(data, "ta/cs-atr.csv")
    store(db, **{n: [columns["Close"][0], *columns[n]] for n in ("High", "Low", "Close")})
    assert_printed(values(db, "select the 14 day atr of x"), columns["ATR"])


@pytest.mark.parametrize(
    ("closes", "query", "last"),
    [
        ([1200, 1.3e17, 1.5e17, 1995, 1990], "the 2 day stdev of x", [3.5355339]),
        ([100000, 0.1, 0.2, 0.3, 0.4], "the 3 day stdev of x", [0.1]),
        ([5e-8, 2e-8, 5e-8], "the 3 day stdev of x", [1.7320508e-8]),
        ([1e200, 3e200, 2e200], "the 3 day stdev of x", [1e200]),
        ([1e-200, 3e-200, 2e-200], "the 3 day correlation of close of x with (0 - x)", [-1]),
        ([0.1 + 0.2, 0.3, 0.3], "the 3 day stdev of x", [0]),
        ([7, 7, 7], "the 3 day zscore of x", []),
        ([1, 2, 4, 3], "the 3 day correlation of close of x with (0 * x + 0.1)", []),
        ([1, 2, 4, 3], "the 3 day beta of close of x with (0 * x + 0.1)", []),
        (range(1, 10), "the 5 day average of the 14 day rsi of x", []),
        ([10, 11, 13, 12, 15, 14, 18, 17], "the 3 day rsi of x", [71.641791]),
        (
            [10, 11, 13, 12, 15, 14, 18, 17],
            "the 3 day rsi of x when date is 2024-01-08",
            [71.641791],
        ),
        ([1, 2, 3, 4, 5], "the 3 day rsi of x", [100]),
        ([5] * 6, "the 3 day rsi of x", []),
        (range(1, 18), "x * 0 + the last known weekly x when date is 2024-01-10", [7]),
        (range(1, 18), "the last known weekly x when date is 2024-01-17", [14]),
    ],
)
def test_known_traps(db, closes, query, last):
    store(db, close=closes)
    assert values(db, f"select {query}")[-1:] == pytest.approx(last, rel=1e-7, abs=0)


def test_equal_deviations_tie_however_high_the_price(db):
    store(db, close=[f"{5000 + 0.25 * (i % 2) + 0.01:.2f}" for i in range(300)])
    assert values(db, "select x when the 4 day stdev of x != the 4 day stdev of x 1 day ago") == []
