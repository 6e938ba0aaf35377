"""One figure for a period, for every stock, asked in English. And what the English costs."""

import statistics

import bottleneck as bn
import numpy as np
import peers
import polars as pl
from timing import compare, medians, record

CLOSE = pl.col("close")
QUESTIONS = [
    "what did {} close at on March 9 2020",
    "{} 52 week high",
    "select the 50 day moving average of close of {} in 2020",
    "how many times did {} fall more than 3% in a day in 2020",
    "select avg(volume) from {} where year = 2020 and close > open",
    "select the return, volatility, sharpe ratio and max drawdown of {} in 2020",
    "which stocks are within 5% of their 52 week high today, sorted by 6 month return",
]


def keys_of(pairs):
    return {(symbol, f"{value:.5g}") for symbol, value in pairs if np.isfinite(value)}


def asked(connection, question):
    run, _ = peers.through_libpq(connection, peers.call_of("mimsy", question))

    def keys(result):
        cells = ((result.get_value(i, 1), result.get_value(i, 3)) for i in range(result.ntuples))
        return keys_of((symbol.decode(), float(value)) for symbol, value in cells)

    return {"mimsy()": (run, keys)}


def on_arrays(market, column, figure, years, has_base):
    """With `has_base`, each stock's slice starts at the last value before the period."""
    bounds = np.array([f"{years[0]}-01-01", f"{years[1] + 1}-01-01"], "datetime64[D]").view("i8")
    stocks = [(s, stock["date"].view("i8"), stock[column]) for s, stock in market.stocks.items()]

    def run():
        found = []
        for symbol, days, values in stocks:
            begin, end = days.searchsorted(bounds).tolist()
            if begin < end:
                found.append((symbol, figure(values[max(begin - has_base, 0) : end])))
        return found

    return run, keys_of


def in_frames(market, years, polars, sql):
    """These two have no cheap way to reach the close before a period, so they skip such figures."""
    if market.frame is None or polars is None:
        return {}
    first, last = pl.date(years[0], 1, 1), pl.date(years[1], 12, 31)
    rows = peers.in_order(market.frame).filter(pl.col("date").is_between(first, last))
    statement = (
        f"SELECT symbol, {sql} FROM prices"
        f" WHERE date BETWEEN '{years[0]}-01-01' AND '{years[1]}-12-31' GROUP BY symbol"
    )

    def keys(frame):
        return keys_of(frame.iter_rows())

    return {
        "Polars": (rows.group_by("symbol").agg(polars).collect, keys),
        "DuckDB": (peers.in_duckdb(market, statement)[0], keys),
    }


def growth(close):
    return close[-1] / close[0] - 1


def volatility(close):
    return bn.nanstd(close[1:] / close[:-1], ddof=1) * 252**0.5


def drawdown(close):
    return 1 - bn.nanmin(close / np.maximum.accumulate(close))


FIGURES = [
    ("highest close", "close", bn.nanmax, False, CLOSE.max(), "max(close)"),
    ("average volume", "volume", bn.nanmean, False, pl.mean("volume"), "avg(volume)"),
    ("median close", "close", bn.median, False, CLOSE.median(), "median(close)"),
    ("return", "close", growth, True, None, None),
    ("volatility", "close", volatility, True, None, None),
    ("max drawdown", "close", drawdown, True, None, None),
]


def measure_translation(connection, market):
    """EXPLAIN translates a question and runs nothing, so the difference is that of the English."""
    if not record.wants("translation"):
        return
    print("\nEXPLAIN of a question, and of its reading, in ms:")
    extras = []
    for question in (text.format(next(iter(market.stocks))) for text in QUESTIONS):
        (reading,) = connection.execute("SELECT mimsy.reading(%s)", [question]).fetchone()
        times = medians(
            {
                text: peers.through_libpq(connection, f"EXPLAIN {peers.call_of('mimsy', text)}")
                for text in (question, reading)
            }
        )
        extras.append(times[question] - times[reading])
        print(f"  {times[question]:.3f} {times[reading]:.3f}  {question}")
    print(f"English adds {statistics.median(extras):.3f} ms, and at most {max(extras):.3f}.")


def measure_figures(connection, market):
    for years, period in [((2020, 2020), "in 2020"), ((2015, 2024), "from 2015 to 2024")]:
        for words, column, figure, has_base, polars, sql in FIGURES:
            title = f"{words.capitalize()} {period}"
            if record.wants(title):
                arrays = {"Bottleneck": on_arrays(market, column, figure, years, has_base)}
                ours = asked(connection, f"for each stock select the {words} {period}")
                compare(title, ours, arrays | in_frames(market, years, polars, sql))
    measure_translation(connection, market)
