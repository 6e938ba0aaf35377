"""Sentences that traders commonly type, on the real history, against plain SQL."""

from datetime import date

import pytest
from fixtures.support import run_client

LATEST = "2018-07-18"
DAYS = """
CREATE TEMP TABLE days AS
SELECT *, close / lag(close) OVER w - 1 AS change, close / lag(close, 5) OVER w - 1 AS change5,
       adj_close / lag(adj_close) OVER w - 1 AS ret, open / lag(close) OVER w - 1 AS gap,
       lag(high) OVER w AS last_high, lead(date) OVER w AS next_date, row_number() OVER w AS n
FROM prices WINDOW w AS (PARTITION BY symbol ORDER BY date);
CREATE INDEX ON days (symbol, date);
ANALYZE days
"""
AAPL, IBM, MSFT, SP500 = (f"symbol = '{name}'" for name in ["AAPL", "IBM", "MSFT", "SP500"])
STOCKS = "symbol <> 'SP500'"
TODAY = f"date = '{LATEST}'"


def year(number):
    return f"extract(year FROM date) = {number}"


def window(aggregate, days):
    frame = f"PARTITION BY symbol ORDER BY date ROWS {days - 1} PRECEDING"
    return f"CASE WHEN n >= {days} THEN {aggregate} OVER ({frame}) END"


def rows(value, of, when="true"):
    return f"""SELECT date, value FROM (
                 SELECT symbol, date, {value} AS value, {when} AS holds FROM days WHERE {of}) AS t
               WHERE holds AND value IS NOT NULL ORDER BY symbol COLLATE "C", date"""


def screen(when):
    return rows("close", STOCKS, when)


def figure(value, of, when="true"):
    return f"SELECT max(date), {value} FROM days WHERE {of} AND {when}"


def outer(value, statement):
    return f"SELECT max(date), {value} FROM ({statement}) AS t"


def monthly(value):
    """The first month has one day, and so no return."""
    return f"{figure(value, SP500)} GROUP BY date_trunc('month', date) ORDER BY 1 OFFSET 1"


COMPOUNDED = "exp(sum(ln(1 + ret))) - 1"
SHARPE = "avg(ret) / stddev(ret) * sqrt(252)"
# Each sentence, with the SQL that gives its dates and values.
ANSWERS = {
    "select close of aapl in 2017": rows("close", AAPL, year(2017)),
    "show me the close of AAPL for the last 10 days": rows("close", AAPL, "date >= '2018-07-05'"),
    "what was the close of ibm on 2015-03-02": rows("close", IBM, "date = '2015-03-02'"),
    "select close of msft between 2016-01-01 and 2016-03-31": rows(
        "close", MSFT, "date BETWEEN '2016-01-01' AND '2016-03-31'"
    ),
    "select close of aapl since January 2018": rows("close", AAPL, "date >= '2018-01-01'"),
    "select the 50 day moving average of close of aapl": rows(window("avg(close)", 50), AAPL),
    "select the upper bollinger band of aapl": rows(
        f"{window('avg(close)', 20)} + 2 * {window('stddev_pop(close)', 20)}", AAPL
    ),
    "select the daily return of aapl": rows("ret", AAPL),
    "select the monthly returns of sp500": monthly(COMPOUNDED),
    "select the year to date return of aapl": figure(COMPOUNDED, AAPL, year(2018)),
    "select the 20 day volatility of aapl": rows(
        f"sqrt(252) * {window('stddev(ret)', 20)}", AAPL, "n > 20"
    ),
    "select the max drawdown of sp500": outer(
        "max(value)", rows("1 - close / max(close) OVER (ORDER BY date)", SP500)
    ),
    "select the sharpe ratio of aapl in 2017": figure(SHARPE, AAPL, year(2017)),
    "select the average volume of aapl in 2017": figure("avg(volume)", AAPL, year(2017)),
    "select the highest close of ibm in 2013": figure("max(close)", IBM, year(2013)),
    "which stocks are above their 200 day moving average": rows(
        "close",
        f"{STOCKS} AND date > '2017-07-01'",
        f"{TODAY} AND close > {window('avg(close)', 200)}",
    ),
    "for each stock select close when volume is more than twice the 20 day average of volume": (
        screen(f"volume > 2 * {window('avg(volume)', 20)}")
    ),
    "for each stock select close when close is up 3 days in a row": screen(
        f"{window('sum((change > 1e-12)::int)', 3)} = 3"
    ),
    "for each stock select close when open gaps up more than 2%": screen("gap > 0.02 + 1e-12"),
    "for each stock select close when close is down more than 10% in 5 days": screen(
        "change5 < -0.1 - 1e-12"
    ),
    "for each stock select close when close is up more than 20% this year": rows(
        "close",
        f"{STOCKS} AND {year(2018)}",
        f"{TODAY} AND sum(ln(1 + change)) OVER (PARTITION BY symbol) > ln(1.2)",
    ),
    "for each stock select close when close > 100 today": screen(f"close > 100 AND {TODAY}"),
    "for each stock select close when close > the 20 day high": screen(
        f"n > 20 AND close > {window('max(last_high)', 20)}"
    ),
    "for each stock select close when close > yesterday's high": screen("close > last_high"),
    "select close of sp500 when close of sp500 is down 5%": rows("close", SP500, "change <= -0.05"),
    "how many times did sp500 fall more than 3% in a day in 2008": figure(
        "count(*) FILTER (WHERE change < -0.03)", SP500, year(2008)
    ),
    "select the average return of sp500 by month": monthly("avg(ret)"),
    "select the pcmove of close of sp500 on mondays": rows(
        "100 * change", SP500, "extract(isodow FROM date) = 1"
    ),
    "select close of aapl on the last trading day of each month": rows(
        "close", AAPL, "extract(month FROM date) <> extract(month FROM next_date)"
    ),
    "select the percent of stocks above their 50 day average": outer(
        "100 * avg(value)::float8",
        rows(f"(close > {window('avg(close)', 50)})::int", f"{STOCKS} AND {year(2018)}", TODAY),
    ),
    "for each stock select close when close is between 10 and 20 and volume > 1M"
    " and date is latest": (screen(f"close BETWEEN 10 AND 20 AND volume > 1e6 AND {TODAY}")),
    "for each stock select ret when ret > 5% and date is in 2008": rows(
        "ret", STOCKS, f"ret > 0.05 AND {year(2008)}"
    ),
    "for each stock select close when date is latest order by close desc limit 5": (
        f"SELECT date, close FROM days WHERE {STOCKS} AND {TODAY} ORDER BY close DESC LIMIT 5"
    ),
    "select the return, volatility, sharpe ratio and max drawdown of aapl in 2017": f"""
        SELECT max(date), unnest(ARRAY[{COMPOUNDED}, stddev(ret) * sqrt(252), {SHARPE}, max(fall)])
        FROM (SELECT *, 1 - adj_close / max(adj_close) OVER (ORDER BY date) AS fall
              FROM days WHERE {AAPL} AND {year(2017)}) AS t""",
}
# The others: how many stocks, the fewest and most rows, the last date, and bounds for the values.
SHAPES = {
    "select rsi(14) of aapl": (0, (9466, 9466), LATEST, (0, 100)),
    "select the 12 month return of aapl": (0, (9200, 9250), LATEST, (-1, 4)),
    "select the 60 day correlation of aapl and msft": (0, (8000, 8200), LATEST, (-0.5, 0.9)),
    "select the 252 day beta of aapl to sp500": (0, (9228, 9228), LATEST, (0.3, 2.5)),
    "for each stock select close when rsi < 30": (29, (5000, 15_000), "2018-07-03", (0, 2000)),
    "for each stock select close when close is at a 52 week high": (
        29,
        (10_000, 30_000),
        LATEST,
        (0, 2000),
    ),
    "for each stock select close when close is within 5% of the 252 day max of close": (
        29,
        (80_000, 120_000),
        LATEST,
        (0, 2000),
    ),
    "top 5 stocks by 6 month return": (5, (5, 5), LATEST, (0.1, 0.5)),
    "summarize the next 20 day return of sp500 when the 2 day rsi of close of sp500 < 10": (
        0,
        (2000, 4000),
        "2019-10-02",
        (-0.5, 0.5),
    ),
    "which stocks are within 5% of their 52 week high today, sorted by 6 month return": (
        9,
        (9, 9),
        LATEST,
        (0, 0.5),
    ),
    "for each stock summarize the rank of -close by quarter when date is before latest": (
        29,
        (290_000, 300_000),
        "2018-07-17",
        (1, 29),
    ),
}


@pytest.fixture
def history(db, data):
    assert run_client(db, "load", "-q", data / "history").returncode == 0
    return db


def test_sentences_give_what_sql_gives(history):
    history.execute(DAYS)
    wrong = []
    for sentence, statement in ANSWERS.items():
        wanted = history.execute(statement).fetchall()
        found = history.execute("SELECT date, value FROM mimsy(%s)", [sentence]).fetchall()
        assert wanted, sentence
        if [row[0] for row in found] != [row[0] for row in wanted]:
            wrong.append((sentence, len(found), len(wanted)))
        elif [row[1] for row in found] != pytest.approx(
            [row[1] for row in wanted], abs=1e-9, rel=1e-6
        ):
            wrong.append((sentence, "values"))
    assert wrong == []


def test_sentences_give_rows_of_the_right_shape(history):
    shape = """SELECT count(DISTINCT symbol), count(*), max(date), min(value), max(value)
               FROM mimsy(%s)"""
    for sentence, (stocks, (fewest, most), last, (low, high)) in SHAPES.items():
        symbols, count, final, least, greatest = history.execute(shape, [sentence]).fetchone()
        assert (symbols, final) == (stocks, date.fromisoformat(last)), sentence
        assert fewest <= count <= most, sentence
        assert low <= least < greatest <= high, sentence
