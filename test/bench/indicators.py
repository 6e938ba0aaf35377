"""Each window statistic and indicator, under a condition that few days meet."""

import bottleneck as bn
import numba
import numpy as np
import talib
from screens import CLOSE, Screen, by_day

from market import INDEX, PRICES

BARS = ("high", "low", "close")
# Prices in cents often tie, and some peers break a tie in their own way or by rounding.
WITH_TIES = 0.03


def above(expression, bound, arrays, columns=BARS, polars=None, slack=0.01):
    """`arrays` has, for each library, a function of those columns."""

    def passes(function):
        return lambda stock: function(*(stock[column] for column in columns)) > bound

    return Screen(
        expression,
        f"{expression} > {bound}",
        {peer: passes(function) for peer, function in arrays.items()},
        None if polars is None else polars > bound,
        slack=slack,
    )


def of_close(expression, bound, arrays, polars=None, slack=0.01):
    return above(expression, bound, arrays, ["close"], polars, slack)


def slope(x, n):
    """TA-Lib's regression goes through each window afresh, so its averages are far quicker."""
    return (talib.WMA(x, n) - talib.SMA(x, n)) * (6 / (n - 1))


def skew(x, n):
    squares = x * x
    mean, second, third = (bn.move_mean(power, n) for power in (x, squares, squares * x))
    variance = second - mean * mean
    moment = third - mean * (second + 2 * variance)
    return moment / (variance * np.sqrt(variance)) * ((n * (n - 1)) ** 0.5 / (n - 2))


def kurtosis(x, n):
    squares = x * x
    powers = (x, squares, squares * x, squares * squares)
    mean, second, third, fourth = (bn.move_mean(power, n) for power in powers)
    variance = second - mean * mean
    moment = fourth - mean * (4 * third - 3 * mean * (second + variance))
    return ((n + 1) * moment / (variance * variance) - 3 * (n - 1)) * ((n - 1) / (n - 2) / (n - 3))


def statistics(market, n=60):
    index = by_day(market, market.stocks[INDEX]["close"])
    ramp = np.arange(len(market.calendar), dtype=float)

    def covariance(x, dates):
        y = index({"date": dates})
        products = bn.move_mean(x * y, n) - bn.move_mean(x, n) * bn.move_mean(y, n)
        return products / (x * y) * (n / (n - 1))

    def of(statistic):
        return f"the {n} day {statistic} of close"

    return [
        # Bottleneck's ranks run from -1 to 1, and those that tie share their average.
        of_close(
            f"the move of {of('rank')}",
            30.75,
            {"Bottleneck": lambda x: np.diff(bn.move_rank(x, n)) * ((1 - n) / 2)},
            -CLOSE.rolling_rank(n, "max").cast(float).diff(),
            WITH_TIES,
        ),
        of_close(
            f"the move of {of('percentile')}",
            52,
            {"Bottleneck": lambda x: np.diff(bn.move_rank(x, n)) * (50 * (n - 1) / n)},
            CLOSE.rolling_rank(n).diff() * (100 / n),
        ),
        of_close(
            f"close / {of('80% quantile')}",
            1.23,
            {},
            CLOSE / CLOSE.rolling_quantile(0.8, "linear", n),
        ),
        of_close(
            f"0 - the move of {of('days_since_max')}",
            n - 2,
            {
                "Bottleneck": lambda x: -np.diff(bn.move_argmax(x, n)),
                "TA-Lib": lambda x: np.diff(talib.MAXINDEX(x, n)[n - 1 :]) - 1,
            },
            slack=WITH_TIES,
        ),
        above(
            f"({of('covariance')} with close of {INDEX}) / (close * close of {INDEX})",
            0.009,
            {"Bottleneck": covariance},
            ["close", "date"],
        ),
        of_close(f"{of('slope')} / close", 0.008, {"TA-Lib": lambda x: slope(x, n) / x}),
        of_close(
            f"{of('intercept')} / close",
            1.73,
            {"TA-Lib": lambda x: (4 * talib.SMA(x, n) - 3 * talib.WMA(x, n)) / x},
        ),
        of_close(
            of("r_squared"), 0.968, {"TA-Lib": lambda x: talib.CORREL(x, ramp[: len(x)], n) ** 2}
        ),
        of_close(
            f"{of('residual')} / close",
            0.185,
            {"TA-Lib": lambda x: 1 - (3 * talib.WMA(x, n) - 2 * talib.SMA(x, n)) / x},
        ),
        of_close(
            of("skew"), 1.8, {"Bottleneck": lambda x: skew(x, n)}, CLOSE.rolling_skew(n, bias=False)
        ),
        of_close(
            of("kurtosis"),
            3.8,
            {"Bottleneck": lambda x: kurtosis(x, n)},
            CLOSE.rolling_kurtosis(n, bias=False),
        ),
        of_close(
            "the 20 day mean_deviation of close / close",
            0.11,
            {"TA-Lib": lambda x: talib.AVGDEV(x, 20) / x},
        ),
    ]


@numba.njit
def supertrend(high, low, close, width):
    """No library has it, and no whole-array operation can follow its trend."""
    stops, upper, lower, is_up = np.full(len(close), np.nan), np.inf, -np.inf, False
    for day in range(10, len(close)):
        middle, before = (high[day] + low[day]) / 2, close[day - 1]
        top, bottom = middle + 3 * width[day], middle - 3 * width[day]
        upper = top if before > upper else min(upper, top)
        lower = bottom if before < lower else max(lower, bottom)
        is_up = close[day] >= lower if is_up else close[day] > upper
        stops[day] = lower if is_up else upper
    return stops


def from_extremes(formula):
    """`formula` takes a moving max and a moving min, and then the bars."""
    return {
        "Bottleneck": lambda *bars: formula(bn.move_max, bn.move_min, *bars),
        "TA-Lib": lambda *bars: formula(talib.MAX, talib.MIN, *bars),
    }


def middle(n, highest, lowest, high, low, _):
    return (highest(high, n) + lowest(low, n)) / 2


def stochastic(high, low, close):
    lowest = bn.move_min(low, 14)
    return 100 * (close - lowest) / (bn.move_max(high, 14) - lowest)


def channels():
    def span_a(*given):
        return (middle(9, *given) + middle(26, *given))[:-26] / 2 / given[-1][26:]

    def aroon(high, low):
        return bn.move_argmin(low, 26) - bn.move_argmax(high, 26)

    return [
        above(
            "stochastic",
            99.76,
            {"Bottleneck": stochastic, "TA-Lib": lambda *bars: talib.STOCHF(*bars, 14, 1)[0]},
        ),
        above(
            "slow_stochastic_signal",
            95.9,
            {
                "Bottleneck": lambda *bars: bn.move_mean(bn.move_mean(stochastic(*bars), 3), 3),
                "TA-Lib": lambda *bars: talib.STOCH(*bars, 14)[1],
            },
        ),
        above(
            "williams_r",
            -0.24,
            {"Bottleneck": lambda *bars: stochastic(*bars) - 100, "TA-Lib": talib.WILLR},
        ),
        above(
            "the move of aroon",
            102,
            {
                "Bottleneck": lambda *bars: 4 * np.diff(aroon(*bars)),
                "TA-Lib": lambda *bars: np.diff(talib.AROONOSC(*bars, 25)),
            },
            BARS[:2],
        ),
        above("donchian / close", 1.2, from_extremes(lambda *g: middle(20, *g) / g[-1])),
        above("ichimoku_span_a / close", 1.48, from_extremes(span_a)),
    ]


def indicators():
    def keltner(high, low, close):
        return close / (talib.EMA(close, 20) + 2 * talib.ATR(high, low, close, 10))

    def vwap(high, low, close, volume):
        money = talib.TYPPRICE(high, low, close) * volume
        return talib.SUM(money, 20) / talib.SUM(volume, 20) / close

    def hull(x):
        return talib.WMA(2 * talib.WMA(x, 10) - talib.WMA(x, 20), 4) / x

    def cci(*bars):
        price = talib.TYPPRICE(*bars)
        return (price - talib.SMA(price, 20)) / (0.015 * talib.AVGDEV(price, 20))

    def trend(*bars):
        return supertrend(*bars, talib.ATR(*bars, 10)) / bars[-1]

    with_volume = (*BARS, "volume")
    with_talib = [
        ("adx", 51, talib.ADX, BARS),
        ("plus_di", 52, talib.PLUS_DI, BARS),
        ("minus_di", 49, talib.MINUS_DI, BARS),
        ("mfi", 92, talib.MFI, with_volume),
        ("roc", 26, talib.ROC, ["close"]),
        ("obv / volume", 530, lambda x, volume: talib.OBV(x, volume) / volume, with_volume[2:]),
        ("sar / close", 1.23, lambda high, low, close: talib.SAR(high, low) / close, BARS),
        ("close / keltner_upper", 1.065, keltner, BARS),
        ("kama / close", 1.133, lambda x: talib.KAMA(x, 10) / x, ["close"]),
        ("hull / close", 1.11, hull, ["close"]),
        ("vwap / close", 1.2, vwap, with_volume),
        ("true_range / close", 0.106, lambda *bars: talib.TRANGE(*bars) / bars[-1], BARS),
    ]
    return [
        *(above(text, bound, {"TA-Lib": f}, columns) for text, bound, f, columns in with_talib),
        above("cci", 290, {"TA-Lib": lambda *bars: talib.CCI(*bars, 20), "TA-Lib in parts": cci}),
        above("supertrend / close", 1.18, {"TA-Lib with Numba": trend}),
    ]


def patterns():
    """A pattern is too common on one day, so each must hold for several in a row."""

    def running(name, days, arrays):
        def in_a_row(function):
            def find(stock):
                found = function(*(stock[column] for column in PRICES)).astype(bool, copy=False)
                for _ in range(days - 1):
                    found = found[1:] & found[:-1]
                return found

            return find

        condition = f"the {days} day count of ({name}) = {days}"
        finders = {peer: in_a_row(function) for peer, function in arrays.items()}
        return Screen(condition, condition, finders, slack=WITH_TIES)

    def inside(_open, high, low, _close):
        return (high[1:] < high[:-1]) & (low[1:] > low[:-1])

    def outside(_open, high, low, _close):
        return (high[1:] > high[:-1]) & (low[1:] < low[:-1])

    return [
        running("doji", 5, {"TA-Lib": talib.CDLDOJI}),
        running("hammer", 2, {"TA-Lib": talib.CDLHAMMER}),
        running("engulfing", 2, {"TA-Lib": talib.CDLENGULFING}),
        running("inside_day", 3, {"NumPy": inside}),
        running("outside_day", 3, {"NumPy": outside}),
    ]


def measure_indicators(connection, market):
    for screen in [*statistics(market), *channels(), *indicators(), *patterns()]:
        screen.measure(connection, market)
