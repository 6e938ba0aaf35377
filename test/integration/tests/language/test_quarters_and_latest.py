"""Summaries by quarter, and the dates before the latest."""

import pytest
from fixtures.support import MADE_UP_PRICES, load


def test_a_summary_by_quarter_pools_the_years(db):
    db.execute(MADE_UP_PRICES)
    found = db.execute(
        "SELECT key, count, mean FROM mimsy.summary('summarize close of ibm by quarter')"
    )
    wanted = db.execute(
        """SELECT to_char(date, '"Q"Q'), count(*), avg(close) FROM prices
           WHERE symbol = 'IBM' GROUP BY 1 ORDER BY 1"""
    )
    assert found.fetchall() == [(key, count, pytest.approx(mean)) for key, count, mean in wanted]


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("for each stock select close when date is before latest", "A2 A3 B2 B3 C2"),
        ("for each stock select close when date is before latest and close > 1", "A3 B3"),
        (
            "for each stock select close when date is before latest or date is latest",
            "A2 A3 A4 B2 B3 B4 C2",
        ),
        ("select close of a when date is before latest", "2 3"),
        ("select close of c when date is before latest", ""),
    ],
)
def test_before_latest_leaves_out_one_date_for_the_whole_query(db, query, rows):
    load(db, "date,A,B,C\n2024-01-02,1,1,1\n2024-01-03,2,2,\n2024-01-04,3,3,\n")
    found = db.execute("SELECT symbol, date FROM mimsy(%s)", [query])
    assert " ".join(f"{symbol or ''}{day.day}" for symbol, day in found) == rows
