"""The indicators and window statistics that TA-Lib lacks, on the real history, against pandas."""

import numpy as np
import pandas as pd
import pytest
from fixtures.arrays import arrays, on_days
from fixtures.support import run_client
from numpy.lib.stride_tricks import sliding_window_view


def smoothed(x, n, rate):
    """It starts at the mean of the first n values."""
    known = x.dropna()
    seeded = known.iloc[n - 1 :].copy()
    seeded.iloc[0] = known.iloc[:n].mean()
    return seeded.ewm(alpha=rate, adjust=False).mean().reindex(x.index)


def atr(f, n):
    before = f.close.shift()
    gap = np.maximum(abs(f.high - before), abs(f.low - before))
    return smoothed(np.maximum(f.high - f.low, gap), n, 1 / n)


def keltner(f, n):
    return smoothed(f.close, n, 2 / (n + 1))


def supertrend(f, n, k):
    middle, width = (f.high + f.low) / 2, k * atr(f, n)
    upper, lower, before, is_up, stops = np.inf, -np.inf, np.nan, False, [np.nan] * n
    for top, bottom, close in np.c_[middle + width, middle - width, f.close][n:].tolist():
        upper = top if before > upper else min(upper, top)
        lower = bottom if before < lower else max(lower, bottom)
        is_up = close >= lower if is_up else close > upper
        stops.append(lower if is_up else upper)
        before = close
    return stops


def donchian(f, n):
    return (f.high.rolling(n).max() + f.low.rolling(n).min()) / 2


def by_window(x, n, statistic):
    """pandas' running moments lose digits, so these are worked out afresh for each window."""
    windows = sliding_window_view(np.r_[np.full(n - 1, np.nan), x], n)
    return statistic(pd.DataFrame(windows).iloc[n - 1 :]).reindex(x.index)


def shape(x, n, statistic):
    """pandas gives 0 for a flat window, and for one whose numbers are all small."""
    return by_window(1e4 * x, n, statistic).where(x.rolling(n).max() > x.rolling(n).min())


def r_squared(windows):
    days = windows.columns.to_numpy() - np.mean(windows.columns.to_numpy())
    errors = windows.sub(windows.mean(axis=1), axis=0)
    return (errors @ days) ** 2 / (errors**2).sum(axis=1) / (days @ days)


def wma(x, n):
    weights = np.arange(1, n + 1)
    return by_window(x, n, lambda windows: windows @ weights / weights.sum())


def hull(x, n):
    return wma(2 * wma(x, n // 2) - wma(x, n), int(n**0.5))


def vwap(f, n):
    money = (f.high + f.low + f.close) / 3 * f.volume
    return money.rolling(n).sum() / f.volume.rolling(n).sum()


def both_rise(a, b):
    return (1.0 * ((a.diff() > 0) & (b.diff() > 0))).where(a.diff().notna())


INDICATORS = {
    "supertrend": lambda f: supertrend(f, 10, 3),
    "supertrend(30, 1.5)": lambda f: supertrend(f, 30, 1.5),
    "keltner": lambda f: keltner(f, 20),
    "keltner_upper": lambda f: keltner(f, 20) + 2 * atr(f, 10),
    "keltner_lower(50, 1.5, 7)": lambda f: keltner(f, 50) - 1.5 * atr(f, 7),
    "donchian_upper": lambda f: f.high.rolling(20).max(),
    "donchian_lower": lambda f: f.low.rolling(20).min(),
    "ichimoku_conversion": lambda f: donchian(f, 9),
    "ichimoku_base": lambda f: donchian(f, 26),
    "ichimoku_span_a": lambda f: (donchian(f, 9) + donchian(f, 26)).shift(26) / 2,
    "ichimoku_span_b": lambda f: donchian(f, 52).shift(26),
    "ichimoku_span_b(44, 22)": lambda f: donchian(f, 44).shift(22),
    "hull": lambda f: hull(f.close, 20),
    "the 15 day hull of high": lambda f: hull(f.high, 15),
    "vwap": lambda f: vwap(f, 20),
    "vwap(3)": lambda f: vwap(f, 3),
    "if inside_day then 1 else 0": lambda f: both_rise(-f.high, f.low),
    "if outside_day then 1 else 0": lambda f: both_rise(f.high, -f.low),
}
STATISTICS = {
    "the 20 day rank of close": lambda f: f.close.rolling(20).rank("min", ascending=False),
    "the 20 day percentile of close": lambda f: 100 * f.close.rolling(20).rank(pct=True),
    "the 20 day 80% quantile of close": lambda f: f.close.rolling(20).quantile(0.8),
    "the 20 day covariance of high with low": lambda f: f.high.rolling(20).cov(f.low),
    "the 20 day r_squared of close": lambda f: shape(f.close, 20, r_squared),
    "the 20 day skew of close": lambda f: shape(f.close, 20, lambda w: w.skew(axis=1)),
    "the 20 day kurtosis of close": lambda f: shape(f.close, 20, lambda w: w.kurt(axis=1)),
}


@pytest.mark.parametrize("cases", [INDICATORS, STATISTICS], ids=["indicators", "statistics"])
def test_every_day_agrees_with_pandas(db, data, cases):
    assert run_client(db, "load", data / "history").returncode == 0
    frames = {
        path.stem: pd.read_csv(path, float_precision="round_trip").rename(columns=str.lower)
        for path in (data / "history").glob("*.csv")
    }
    for expression, peer in cases.items():
        answers = arrays(db, expression)
        for symbol, frame in frames.items():
            ours = on_days(answers[symbol], frame.date.to_numpy("datetime64[D]"))
            np.testing.assert_allclose(
                ours, peer(frame), 1e-6, 1e-6, err_msg=f"{expression}, {symbol}"
            )
