"""Questions across stocks. NumPy starts from each stock's arrays, as everywhere else."""

import bottleneck as bn
import numpy as np
import peers
import polars as pl
import talib
from timing import compare

MOVE = pl.when(pl.col("symbol") == pl.col("symbol").shift()).then(pl.col("close").pct_change())


def table_of(market, calculate):
    """A function that gives a row for each stock and a column for each day."""
    days = market.calendar.view(np.int64)
    columns = np.zeros(days[-1] - days[0] + 1, np.intp)
    columns[days - days[0]] = np.arange(len(days))

    def make():
        table = np.full((len(market.stocks), len(days)), np.nan)
        for row, stock in zip(table, market.stocks.values(), strict=True):
            row[columns[stock["date"].view(np.int64) - days[0]]] = calculate(stock["close"])
        return table

    return make


def measure_aggregates(connection, market):
    moves = table_of(market, lambda close: talib.ROCP(close, 1))

    def days_in(values):
        return {("all", day) for day in market.calendar[values > 1e-4].astype(str)}

    for name, reduce, polars in [
        ("average", bn.nanmean, pl.mean),
        ("median", bn.nanmedian, pl.median),
    ]:
        figure = f"the {name} of (the pcmove of close) across stocks"
        grouped = market.frame.lazy().select("date", x=MOVE).group_by("date").agg(polars("x"))
        chosen = grouped.filter(pl.col("x") > 1e-4).with_columns(symbol=pl.lit("all"))
        compare(
            f"{name.title()} across stocks",
            peers.mimsy(connection, f"select {figure} when {figure} > 0.01", "all"),
            {
                "Bottleneck": (lambda reduce=reduce: reduce(moves(), axis=0), days_in),
                "Polars": (chosen.collect, peers.frame_keys),
            },
        )


def measure_ranks(connection, market):
    moves = table_of(market, lambda close: talib.ROCP(close, 1))
    symbols = np.array(list(market.stocks))
    frame = market.frame.lazy().select("symbol", "date", "close", x=MOVE)

    def best(count):
        table = np.nan_to_num(moves(), copy=False, nan=-np.inf)
        least = np.maximum(np.partition(table, -count, axis=0)[-count], -1)
        stocks, days = (table >= least).nonzero()
        return symbols[stocks], market.calendar[days]

    for title, text in [
        ("Daily top 3", "top 3 by (the pcmove of close)"),
        ("Daily rank", "when the rank of (the pcmove of close) <= 3"),
    ]:
        ranked = frame.filter(pl.col("x").rank("min", descending=True).over("date") <= 3)
        compare(
            title,
            peers.mimsy(connection, f"for each stock select close {text}"),
            {
                "NumPy": (lambda: best(3), lambda r: set(zip(r[0], r[1].astype(str), strict=True))),
                "Polars": (ranked.collect, peers.frame_keys),
            },
        )


def measure_sections(connection, market):
    measure_aggregates(connection, market)
    measure_ranks(connection, market)
