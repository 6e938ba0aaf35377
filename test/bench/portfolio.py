"""A portfolio of 100 holdings, each on its own days, so that every tool has to align them."""

import bottleneck
import numpy as np
import peers
import polars as pl
from timing import compare

HOLDINGS = 100
FALL = 0.2  # percent


def with_numpy(stocks, shares):
    """Days are small integers, so a table of them aligns faster than sorting or searching does."""
    held = [(stocks[s]["date"].view(np.int64), stocks[s]["close"], n) for s, n in shares.items()]

    def run():
        first, last = max(days[0] for days, *_ in held), max(days[-1] for days, *_ in held)
        origin = min(days[0] for days, *_ in held)
        traded = np.zeros(last - origin + 1, bool)
        value = np.zeros(last - origin + 1)
        for days, close, count in held:
            traded[days - origin] = True
            value[days[0] - origin :] += np.repeat(close * count, np.diff(days, append=last + 1))
        days = np.flatnonzero(traded[first - origin :]) + first
        value = value[days - origin]
        average = bottleneck.move_mean(value, 3)
        rows = np.flatnonzero(average[1:] < average[:-1] * (1 - FALL / 100)) + 1
        return days[rows].view("datetime64[D]"), value[rows]

    return run, lambda found: {("p", str(day)) for day in found[0]}


def with_polars(frame, shares):
    held = frame.filter(pl.col("symbol").is_in(list(shares))).select("symbol", "date", "close")
    value = pl.sum_horizontal(pl.col(symbol) * count for symbol, count in shares.items())
    average = pl.col("value").rolling_mean(3)

    def run():
        wide = held.pivot("symbol", index="date", values="close").lazy().sort("date")
        values = wide.fill_null(strategy="forward").drop_nulls().select("date", value=value)
        return values.filter(average < average.shift(1) * (1 - FALL / 100)).collect()

    return run, lambda found: {("p", str(day)) for day in found["date"]}


def measure_portfolio(connection, market):
    oldest = sorted(market.stocks, key=lambda symbol: market.stocks[symbol]["date"][0])
    shares = {symbol: 10 + i for i, symbol in enumerate(oldest[:HOLDINGS])}
    holdings = ", ".join(f"{symbol} {count} 50" for symbol, count in shares.items())
    connection.execute("SELECT mimsy(%s)", [f"create p ({holdings})"])
    query = (
        "select portfolio value of p"
        f" when the 3 day average of portfolio value of p is down more than {FALL}%"
    )
    rivals = {"NumPy": with_numpy(market.stocks, shares)}
    if market.frame is not None:
        rivals["Polars"] = with_polars(market.frame, shares)
    return compare(f"Portfolio of {len(shares)}", peers.mimsy(connection, query, "p"), rivals)
