"""Questions that go stock by stock, each as Mimsy and as each peer would put it."""

from dataclasses import dataclass

import bottleneck as bn
import numpy as np
import peers
import polars as pl
import talib
from timing import compare, record

from market import INDEX

CLOSE, VOLUME = pl.col("close"), pl.col("volume")
LIBRARIES = {"Bottleneck": (bn.move_mean, bn.move_max), "TA-Lib": (talib.SMA, talib.MAX)}


@dataclass
class Screen:
    name: str
    condition: str
    arrays: dict  # for each library, a function for peers.per_symbol
    polars: pl.Expr | None = None
    # Columns made with windows by symbol, and a condition on them.
    sql: tuple[str, str] | None = None
    shown: str = "close"
    slack: float = 0.01

    @property
    def query(self):
        return f"for each stock select {self.shown} when {self.condition}"

    def query_of(self, symbol):
        return f"select {self.shown} when {self.condition}".replace("close", f"close of {symbol}")

    def statement(self, table, where=""):
        columns, condition = self.sql
        return f"""
            SELECT symbol, date, close FROM (
              SELECT symbol, date, close, {condition} AS chosen FROM (
                SELECT symbol, date, close, {columns},
                       row_number() OVER (PARTITION BY symbol ORDER BY date) AS n
                FROM {table} {where}) AS windows) AS tests
            WHERE chosen ORDER BY symbol, date"""

    def measure(self, connection, market):
        if not record.wants(self.name):
            return None
        rivals = {name: peers.per_symbol(market.stocks, f) for name, f in self.arrays.items()}
        if market.frame is not None and self.polars is not None:
            rivals["Polars"] = peers.in_polars(market.frame, self.polars)
        if market.frame is not None and self.sql:
            rivals["DuckDB"] = peers.in_duckdb(market, self.statement("prices"))
        return compare(self.name, peers.mimsy(connection, self.query), rivals, self.slack)


def window(days, lag=0):
    end = f"{lag} PRECEDING" if lag else "CURRENT ROW"
    return f"(PARTITION BY symbol ORDER BY date ROWS BETWEEN {days - 1 + lag} PRECEDING AND {end})"


def in_each_library(find):
    return {name: find(*functions) for name, functions in LIBRARIES.items()}


def crossing(a, b, start):
    above = a > b
    return above[start:] & ~above[start - 1 : -1]


def cross(fast, slow, name="Cross"):
    """The `fast` day average, or with 1 the close itself, crosses above the `slow` day average."""

    def arrays(mean, _):
        def find(stock):
            close = stock["close"]
            if len(close) <= slow:
                return None
            return crossing(mean(close, fast) if fast > 1 else close, mean(close, slow), slow)

        return find

    left = f"the {fast} day average of close" if fast > 1 else "close"
    above = CLOSE.rolling_mean(fast) > CLOSE.rolling_mean(slow)
    return Screen(
        name,
        f"{left} crosses above the {slow} day average of close",
        in_each_library(arrays),
        above & ~above.shift(1),
        (
            f"avg(close) OVER {window(fast)} > avg(close) OVER {window(slow)} AS above",
            f"n > {slow} AND above AND NOT lag(above) OVER (PARTITION BY symbol ORDER BY date)",
        ),
    )


def breakout(high, usual):
    def arrays(mean, maximum):
        def find(stock):
            close, volume = stock["close"], stock["volume"]
            new_high = close[1:] > maximum(close, high)[:-1]
            return new_high & (volume[1:] > 2 * mean(volume, usual)[1:])

        return find

    return Screen(
        "Breakout",
        f"close > the {high} day max of close 1 day ago"
        f" and volume > 2 * the {usual} day average of volume",
        in_each_library(arrays),
        (CLOSE.rolling_max(high).shift(1) < CLOSE) & (2 * VOLUME.rolling_mean(usual) < VOLUME),
        (
            f"close > max(close) OVER {window(high, 1)} "
            f"AND volume > 2 * avg(volume) OVER {window(usual)} AS hit",
            f"n > {high} AND hit",
        ),
    )


def oversold():
    def find(stock):
        close = stock["close"]
        return (talib.RSI(close, 14) < 25) & (close < talib.BBANDS(close, 20, 2, 2)[2])

    # Polars seeds an average with one value, so its first rows differ.
    move = CLOSE.diff()
    gain, size = (x.ewm_mean(alpha=1 / 14, min_samples=14) for x in (move.clip(0), move.abs()))
    lower = CLOSE.rolling_mean(20) - 2 * CLOSE.rolling_std(20, ddof=0)
    return Screen(
        "RSI with Bollinger",
        "the 14 day rsi of close < 25 and close < bollinger_lower",
        {"TA-Lib": find},
        (gain < size / 4) & (lower > CLOSE),
        slack=0.03,
    )


def after_a_fall(percent, days):
    def with_talib(stock):
        close = stock["close"]
        falls = talib.ROC(close, 1) < -percent
        falls[-days:] = False
        return falls, np.roll(talib.ROC(close, days), -days)

    def with_numpy(stock):
        close = stock["close"]
        rows = np.flatnonzero(close[1:-days] < close[: -days - 1] * (1 - percent / 100)) + 1
        return stock["date"][rows], 100 * (close[rows + days] / close[rows] - 1)

    return Screen(
        "Forward return after a fall",
        f"close is down more than {percent}%",
        {"TA-Lib": with_talib, "NumPy": peers.Rows(with_numpy)},
        (CLOSE.pct_change() < -percent / 100) & CLOSE.shift(-days).is_not_null(),
        shown=f"the next {days} day pcmove of close",
    )


def today(market, long, usual):
    """The peers look only at the last days, and stop at the first test that fails."""
    latest = market.calendar[-1]

    def arrays(last_mean):
        def find(stock):
            close, volume = stock["close"], stock["volume"]
            passes = (
                stock["date"][-1] == latest
                and close[-1] > last_mean(close[-long:])
                and volume[-1] > 1.5 * last_mean(volume[-usual:])
            )
            return (stock["date"][-1:], close[-1:]) if passes else None

        return peers.Rows(find)

    return Screen(
        "Today's screen",
        f"date is latest and close > the {long} day average of close"
        f" and volume > 1.5 * the {usual} day average of volume",
        {
            "Bottleneck": arrays(bn.nanmean),
            "TA-Lib": arrays(lambda last: talib.SMA(last, len(last))[-1]),
        },
        (pl.col("date") == latest.item())
        & (CLOSE.tail(long).mean() < CLOSE)
        & (1.5 * VOLUME.tail(usual).mean() < VOLUME),
    )


def by_day(market, values):
    """A function that gives the index's `values` on a stock's days. A table is the quickest way."""
    origin = market.calendar.view(np.int64)[0]
    table = np.full(market.calendar.view(np.int64)[-1] - origin + 1, np.nan)
    table[market.stocks[INDEX]["date"].view(np.int64) - origin] = values
    return lambda stock: table[stock["date"].view(np.int64) - origin]


def beta(market, days, bound):
    index = market.stocks[INDEX]["close"]
    closes, moves = by_day(market, index), by_day(market, talib.ROCP(index, 1))

    def with_bottleneck(stock):
        x, y = talib.ROCP(stock["close"], 1), moves(stock)
        products = bn.move_mean(x * y, days) - bn.move_mean(x, days) * bn.move_mean(y, days)
        return crossing(products / bn.move_var(y, days), bound, days + 1)

    def with_talib(stock):
        return crossing(talib.BETA(closes(stock), stock["close"], days), bound, days + 1)

    # After a halt, TA-Lib's move of the index is over two days.
    return Screen(
        "Rolling beta against an index",
        f"the {days} day beta of (the pcmove of close) with (the pcmove of close of {INDEX})"
        f" crosses above {bound}",
        {"Bottleneck": with_bottleneck, "TA-Lib": with_talib},
        slack=0.1,
    )
