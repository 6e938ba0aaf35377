"""Indicators on the real history, against TA-Lib."""

import pytest
from fixtures.support import run_client

talib = pytest.importorskip("talib")
np = pytest.importorskip("numpy")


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


def arrays(db, expression):
    """Each stock's dates and values."""
    statement = (
        "SELECT symbol, array_agg(date - '2000-01-01' ORDER BY date),"
        " array_agg(value ORDER BY date) FROM mimsy(%s) GROUP BY symbol"
    )
    rows = db.execute(statement, [f"for each stock select {expression}"], binary=True)
    return {symbol: (np.array(days), np.array(values)) for symbol, days, values in rows}


def test_indicators_agree_with_talib(db, data):
    assert run_client(db, "load", data / "history").returncode == 0
    columns = {name: arrays(db, name) for name in ("high", "low", "close")}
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
