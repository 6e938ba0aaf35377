"""The questions that the benchmark asks, each as Mimsy and as each peer would put it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl


@dataclass
class Case:
    name: str
    mimsy: str
    # Indexes of one stock's rows, from its arrays and a library's moving mean and max.
    arrays: Callable
    polars: pl.Expr
    # A condition on each row, with windows by symbol. `inner` makes the columns that it uses.
    sql_inner: str
    sql_condition: str


def window(days, lag=0):
    end = f"{lag} PRECEDING" if lag else "CURRENT ROW"
    return f"(PARTITION BY symbol ORDER BY date ROWS BETWEEN {days - 1 + lag} PRECEDING AND {end})"


def cross_case(name, subject, fast, slow):
    """The `fast` day average, or with 1 the close itself, crosses above the `slow` day average."""

    def arrays(stock, mean, _):
        close = stock["close"]
        above = (mean(close, fast) if fast > 1 else close) > mean(close, slow)
        return np.flatnonzero(above[slow:] & ~above[slow - 1 : -1]) + slow

    close = f"close of {subject}" if subject else "close"
    left = f"the {fast} day average of {close}" if fast > 1 else close
    above = pl.col("close").rolling_mean(fast) > pl.col("close").rolling_mean(slow)
    return Case(
        name,
        f"{'' if subject else 'for each stock '}select {close} "
        f"when {left} crosses above the {slow} day average of {close}",
        arrays,
        above & ~above.shift(1),
        f"avg(close) OVER {window(fast)} > avg(close) OVER {window(slow)} AS above",
        f"n > {slow} AND above AND NOT lag(above) OVER (PARTITION BY symbol ORDER BY date)",
    )


def breakout_case(high, usual):
    def arrays(stock, mean, maximum):
        close, volume = stock["close"], stock["volume"]
        new_high = close[1:] > maximum(close, high)[:-1]
        return np.flatnonzero(new_high & (volume[1:] > 2 * mean(volume, usual)[1:])) + 1

    close, volume = pl.col("close"), pl.col("volume")
    return Case(
        f"{high} day high on twice the {usual} day volume",
        f"for each stock select close when close > the {high} day max of close 1 day ago "
        f"and volume > 2 * the {usual} day average of volume",
        arrays,
        (close > close.rolling_max(high).shift(1)) & (volume > 2 * volume.rolling_mean(usual)),
        f"close > max(close) OVER {window(high, 1)} "
        f"AND volume > 2 * avg(volume) OVER {window(usual)} AS hit",
        f"n > {high} AND hit",
    )


def as_sql(case, table, where=""):
    return f"""
        SELECT symbol, date, close FROM (
          SELECT symbol, date, close, {case.sql_condition} AS chosen FROM (
            SELECT symbol, date, close, {case.sql_inner},
                   row_number() OVER (PARTITION BY symbol ORDER BY date) AS n
            FROM {table} {where}) AS windows) AS tests
        WHERE chosen ORDER BY symbol, date"""
