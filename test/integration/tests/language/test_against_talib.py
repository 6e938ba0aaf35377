"""Indicators on the real history, against TA-Lib."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
from fixtures.arrays import arrays, on_days
from fixtures.support import run_client

talib = pytest.importorskip("talib")


def population(n):
    return ((n - 1) / n) ** 0.5


def macd(close):
    return talib.EMA(close, 12) - talib.EMA(close, 26)


def cases(n):
    """Each has TA-Lib's answer from a stock's arrays, and the tolerance."""
    return {
        f"the {n} day average of close": (lambda s: talib.SMA(s["close"], n), 1e-9),
        f"the {n} day sum of close": (lambda s: talib.SUM(s["close"], n), 1e-9),
        f"the {n} day min of low": (lambda s: talib.MIN(s["low"], n), 0),
        f"the {n} day max of high": (lambda s: talib.MAX(s["high"], n), 0),
        f"the {n} day pcmove of close": (lambda s: talib.ROC(s["close"], n), 1e-9),
        f"the {n} day ema of close": (lambda s: talib.EMA(s["close"], n), 1e-9),
        f"the {n} day wma of close": (lambda s: talib.WMA(s["close"], n), 1e-9),
        f"the {n} day rsi of close": (lambda s: talib.RSI(s["close"], n), 1e-9),
        f"the {n} day atr of stock": (
            lambda s: talib.ATR(s["high"], s["low"], s["close"], n),
            1e-9,
        ),
        f"the {n} day stdevp of close": (lambda s: talib.STDDEV(s["close"], n), 1e-6),
        f"the {n} day stdev of close": (
            lambda s: talib.STDDEV(s["close"], n) / population(n),
            1e-6,
        ),
        f"the {n} day correlation of high with low": (
            lambda s: talib.CORREL(s["high"], s["low"], n),
            1e-6,
        ),
        # TA-Lib's beta is of the returns of its second series, against those of its first.
        f"the {n} day beta of pcmove of high with pcmove of low": (
            lambda s: talib.BETA(s["low"], s["high"], n),
            1e-6,
        ),
    }


SHIPPED = {
    "bollinger_upper": (lambda s: talib.BBANDS(s["close"], 20)[0], 1e-6),
    "bollinger_lower": (lambda s: talib.BBANDS(s["close"], 20)[2], 1e-6),
    "macd": (lambda s: macd(s["close"]), 1e-9),
    "macd_signal": (lambda s: talib.EMA(macd(s["close"]), 9), 1e-9),
}


@pytest.fixture
def columns(db, data):
    assert run_client(db, "load", data / "history").returncode == 0
    found = {name: arrays(db, name) for name in ("open", "high", "low", "close", "volume")}
    assert found["close"].keys() == {path.stem for path in (data / "history").glob("*.csv")}
    return found


def test_indicators_agree_with_talib(db, columns):
    wrong = []
    for expression, (peer, tolerance) in (cases(14) | cases(200) | SHIPPED).items():
        answers = arrays(db, expression)
        assert answers.keys() == columns["close"].keys()
        for symbol, (days, ours) in answers.items():
            theirs = peer({name: column[symbol][1] for name, column in columns.items()})
            has_value = np.isin(columns["close"][symbol][0], days)
            # Where a window is flat, TA-Lib gives 0 or rounding noise, and Mimsy no value.
            assert np.count_nonzero(~has_value & ~np.isnan(theirs)) < len(days) / 100, expression
            errors = np.abs(ours - theirs[has_value]) / np.maximum(np.abs(ours), 1)
            if "correlation" in expression:
                # It also gives 0 where prices of under a dollar move by very little.
                errors[(theirs[has_value] == 0) & (columns["close"][symbol][1][has_value] < 1)] = 0
            if not errors.max() <= tolerance:
                wrong.append((expression, symbol, errors.max()))
    assert wrong == []


@dataclass
class Case:
    """`peer` and `divides_by_zero` take the columns that `inputs` names. The days that the latter
    marks are left out, and so are the first `seeding` days."""

    peer: Callable
    inputs: str = "high low close"
    seeding: int = 0
    divides_by_zero: Callable = lambda *columns: np.zeros(len(columns[0]), bool)


def days_with(marks, n):
    """How many of the last n days are marked."""
    return np.convolve(marks, np.ones(n))[: len(marks)]


def days_since(index_of, x, n, lean):
    """TA-Lib takes either of two equal extremes, so a slight lean makes it take the later one."""
    days = np.arange(len(x))
    return np.where(days < n - 1, np.nan, days - index_of(x * (1 + lean * days), n))


def cases_with_a_window(n):
    def call(function, *more, output=...):
        return lambda *columns: function(*columns, n, *more)[output]

    def of_the_range(peer, smoothing=1):
        """The 0 that TA-Lib gives for a window with no range stays in its averages for a while."""

        def no_range(high, low, _):
            return days_with(talib.MAX(high, n) == talib.MIN(low, n), smoothing) > 0

        return Case(peer, divides_by_zero=no_range)

    def no_deviation(*bars):
        price = talib.TYPPRICE(*bars)
        return talib.MAX(price, n) == talib.MIN(price, n)

    def no_flow(high, low, close, volume):
        flows = talib.MOM(talib.TYPPRICE(high, low, close), 1) * volume
        return days_with(flows == 0, n) == n

    # TA-Lib starts Wilder's sums a day sooner, and 25 windows later e^-25 of that is left.
    wilder = 25 * n
    return {
        f"adx({n})": Case(call(talib.ADX), seeding=wilder),
        f"plus_di({n})": Case(call(talib.PLUS_DI), seeding=wilder),
        f"minus_di({n})": Case(call(talib.MINUS_DI), seeding=wilder),
        f"stochastic({n})": of_the_range(call(talib.STOCHF, 1, output=0)),
        f"stochastic_signal({n}, 4)": of_the_range(call(talib.STOCHF, 4, output=1), 4),
        f"slow_stochastic({n}, 5)": of_the_range(call(talib.STOCH, 5, 0, 1, output=0), 5),
        f"slow_stochastic_signal({n}, 5, 2)": of_the_range(call(talib.STOCH, 5, 0, 2, output=1), 6),
        f"williams_r({n})": of_the_range(call(talib.WILLR)),
        f"the {n} day cci of stock": Case(call(talib.CCI), divides_by_zero=no_deviation),
        f"mfi({n})": Case(call(talib.MFI), "high low close volume", divides_by_zero=no_flow),
        f"the {n} day roc of high": Case(call(talib.ROC), "high"),
        f"aroon_down({n})": Case(call(talib.AROON, output=0), "high low"),
        f"aroon_up({n})": Case(call(talib.AROON, output=1), "high low"),
        f"aroon({n})": Case(call(talib.AROONOSC), "high low"),
        f"the {n} day kama of close": Case(call(talib.KAMA), "close"),
        f"donchian({n})": Case(call(talib.MIDPRICE), "high low"),
        f"the {n} day slope of close": Case(call(talib.LINEARREG_SLOPE), "close"),
        f"the {n} day intercept of close": Case(call(talib.LINEARREG_INTERCEPT), "close"),
        f"the {n} day residual of close": Case(lambda x: x - talib.LINEARREG(x, n), "close"),
        f"the {n} day mean_deviation of close": Case(call(talib.AVGDEV), "close"),
        f"the {n} day days_since_max of high": Case(
            lambda x: days_since(talib.MAXINDEX, x, n, 1e-13), "high"
        ),
        f"the {n} day days_since_min of low": Case(
            lambda x: days_since(talib.MININDEX, x, n, -1e-13), "low"
        ),
    }


def usual_cases():
    """With no arguments, an indicator is the same as with those that the manual gives."""
    two_weeks, longer = cases_with_a_window(14), cases_with_a_window(25)
    slow = Case(
        lambda *bars: talib.STOCH(*bars, 14, 3, 0, 3)[1],
        divides_by_zero=two_weeks["slow_stochastic(14, 5)"].divides_by_zero,
    )
    names = ["adx", "plus_di", "minus_di", "stochastic", "williams_r", "mfi"]
    return {
        **{name: two_weeks[f"{name}(14)"] for name in names},
        **{name: longer[f"{name}(25)"] for name in ("aroon_down", "aroon_up", "aroon")},
        "slow_stochastic_signal": slow,
        "cci": cases_with_a_window(20)["the 20 day cci of stock"],
        "kama": cases_with_a_window(10)["the 10 day kama of close"],
        "roc": Case(talib.ROC, "close"),
        "obv": Case(talib.OBV, "close volume", seeding=1),
        "true_range": Case(talib.TRANGE),
        "typical_price": Case(talib.TYPPRICE),
        "sar": Case(talib.SAR, "high low"),
        "sar(0.01, 0.1)": Case(lambda *bars: talib.SAR(*bars, 0.01, 0.1), "high low"),
    }


def pattern(name, function, signs=(-1, 1)):
    """TA-Lib gives 0 while it has too few days to size a body."""

    def peer(*bars):
        return 1.0 * np.isin(np.sign(function(*bars)), signs)

    return f"if {name} then 1 else 0", Case(peer, "open high low close", seeding=11)


FAMILIES = {
    "usual": usual_cases(),
    "5 days": cases_with_a_window(5),
    "60 days": cases_with_a_window(60),
    "candles": dict(
        [
            pattern("doji", talib.CDLDOJI),
            pattern("hammer", talib.CDLHAMMER),
            pattern("engulfing", talib.CDLENGULFING),
            pattern("bullish_engulfing", talib.CDLENGULFING, [1]),
            pattern("bearish_engulfing", talib.CDLENGULFING, [-1]),
        ]
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_only_seeding_and_division_by_zero_differ_from_talib(db, columns, family):
    for expression, case in FAMILIES[family].items():
        answers, left_out = arrays(db, expression), []
        for symbol, (days, _) in columns["close"].items():
            inputs = [on_days(columns[name][symbol], days) for name in case.inputs.split()]
            has_no_value = case.divides_by_zero(*inputs)
            # The index has no volume before 1950, so those days are not counted among the few.
            left_out.append(has_no_value[on_days(columns["volume"][symbol], days) > 0])
            kept = ~has_no_value & (np.arange(len(days)) >= case.seeding)
            ours, theirs = on_days(answers[symbol], days)[kept], case.peer(*inputs)[kept]
            np.testing.assert_allclose(ours, theirs, 1e-9, 1e-9, err_msg=f"{expression}, {symbol}")
        assert np.concatenate(left_out).mean() < 0.001, expression
