"""Each kind of calculation, under a condition that keeps rows from being the whole cost."""

import bottleneck as bn
import numpy as np
import polars as pl
import talib
from screens import CLOSE, Screen, by_day, cross

from market import INDEX


def above(name, expression, bound, arrays, polars=None, slack=0.01):
    """`arrays` has, for each library, a function of the closes."""
    return Screen(
        name,
        f"{expression} > {bound}",
        {peer: lambda stock, f=f: f(stock["close"]) > bound for peer, f in arrays.items()},
        None if polars is None else polars > bound,
        slack=slack,
    )


def far_above(aggregate, days, arrays, bound=1.2):
    """The close is `bound` times an aggregate. `arrays` has functions of the closes and `days`."""
    return above(
        f"{days:,} day {aggregate}",
        f"close / the {days} day {aggregate} of close",
        bound,
        {peer: lambda close, f=f: close / f(close, days) for peer, f in arrays.items()},
    )


def windows():
    means = {"Bottleneck": bn.move_mean, "TA-Lib": talib.SMA}
    deviations = {
        "Bottleneck": lambda close, n: bn.move_std(close, n, ddof=0),
        "TA-Lib": talib.STDDEV,
    }
    return [
        far_above("average", 2, means, 1.04),
        cross(500, 2000, "Cross of 500 and 2,000 days"),
        far_above("min", 5, {"Bottleneck": bn.move_min, "TA-Lib": talib.MIN}),
        far_above("median", 21, {"Bottleneck": bn.move_median}),
        far_above("median", 250, {"Bottleneck": bn.move_median}, 2.2),
        far_above("ema", 20, {"TA-Lib": talib.EMA}),
        far_above("wma", 20, {"TA-Lib": talib.WMA}),
        far_above("wma", 200, {"TA-Lib": talib.WMA}, 1.8),
        far_above("stdevp", 250, deviations, 55),
        above(
            "60 day zscore",
            "the 60 day zscore of close",
            3.3,
            {"Bottleneck": lambda x: (x - bn.move_mean(x, 60)) / bn.move_std(x, 60, ddof=1)},
        ),
        above(
            "20 day product",
            "the 20 day product of (close / close 1 day ago)",
            1.45,
            {"TA-Lib": lambda x: np.exp(talib.SUM(np.log(talib.ROCR(x, 1)), 20))},
        ),
        above(
            "Max since the first day",
            "close / the max of close 1 day ago",
            1.04,
            {"NumPy": lambda close: close[1:] / np.maximum.accumulate(close)[:-1]},
        ),
    ]


def calendar_windows():
    month = CLOSE.rolling_mean_by("date", "1mo")
    spread = CLOSE.rolling_std_by("date", "3mo")

    def year_on(stock):
        days, close = stock["date"].view(np.int64), stock["close"]
        then = days.searchsorted(days - 364, "right") - 1
        return (then >= 0) & (close > 3.5 * close[then])

    # Polars also gives a value for a window that is not full.
    return [
        above("1 month average", "close / the 1 month average of close", 1.2, {}, CLOSE / month),
        above("3 month stdev", "the 3 month stdev of close / close", 0.3, {}, spread / CLOSE),
        Screen("52 week move", "the 52 week pcmove of close > 250", {"NumPy": year_on}),
    ]


def others(market):
    index = by_day(market, market.stocks[INDEX]["close"])
    latest = market.calendar[-1]

    def true_range(stock):
        return talib.ATR(stock["high"], stock["low"], stock["close"], 14) > 0.065 * stock["close"]

    def rsi_today(stock):
        close = stock["close"]
        passes = stock["date"][-1] == latest and close[-1] > bn.nanmean(close[-200:])
        return talib.RSI(close, 14)[-1:] < 50 if passes else None

    return [
        above("ret", "ret", 0.09, {"TA-Lib": lambda close: talib.ROCP(close, 1)}),
        above(
            "log",
            "the move of log(close)",
            0.09,
            {"NumPy": lambda x: np.diff(np.log(x), prepend=9e9)},
        ),
        above("MACD", "macd / close", 0.08, {"TA-Lib": lambda x: talib.MACD(x)[0] / x}, slack=0.03),
        Screen("ATR", "the 14 day atr of stock > 0.065 * close", {"TA-Lib": true_range}),
        Screen(
            "Correlation with an index",
            f"the 250 day correlation of close with close of {INDEX} > 0.9",
            {"TA-Lib": lambda stock: talib.CORREL(stock["close"], index(stock), 250) > 0.9},
        ),
        Screen(
            "Ratio to an index",
            f"the pcmove of (close / close of {INDEX}) > 9",
            {"TA-Lib": lambda stock: talib.ROC(stock["close"] / index(stock), 1) > 9},
        ),
        Screen(
            "Today's screen with RSI",
            "date is latest and the 14 day rsi of close < 50"
            " and close > the 200 day average of close",
            {"TA-Lib": rsi_today},
        ),
        Screen(
            "One year of a cross",
            f"date is in 2020 and {cross(50, 200).condition}",
            {},
            (pl.col("date").dt.year() == 2020) & cross(50, 200).polars,
        ),
    ]


def measure_features(connection, market):
    for screen in [*windows(), *calendar_windows(), *others(market)]:
        screen.measure(connection, market)
