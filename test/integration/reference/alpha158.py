"""The formulas of the Alpha158 features of Microsoft's Qlib."""

from reference.formulas import (
    close,
    correlation,
    delay,
    delta,
    greater,
    high,
    lesser,
    log,
    low,
    lower_quintile,
    mean,
    open_,
    r_squared,
    residual,
    slope,
    stddev,
    ts_argmax,
    ts_argmin,
    ts_max,
    ts_min,
    ts_rank,
    ts_sum,
    upper_quintile,
    volume,
    vwap,
)

TINY = 1e-12


def daily():
    parts = {
        "kmid": close - open_,
        "kup": high - greater(open_, close),
        "klow": lesser(open_, close) - low,
        "ksft": 2 * close - high - low,
    }
    prices = {"open0": open_, "high0": high, "low0": low, "vwap0": vwap}
    return (
        {name: part / open_ for name, part in (parts | {"klen": high - low}).items()}
        | {f"{name}2": part / (high - low + TINY) for name, part in parts.items()}
        | {name: price / close for name, price in prices.items()}
    )


def shares_of_change(prefix, x, n):
    gains, losses = ts_sum(greater(delta(x, 1), 0), n), ts_sum(greater(delay(x, 1) - x, 0), n)
    parts = {"sump": gains, "sumn": losses, "sumd": gains - losses}
    return {
        prefix + name: part / (ts_sum(abs(delta(x, 1)), n) + TINY) for name, part in parts.items()
    }


def rolling(n):
    before = delay(close, 1)
    weighted = abs(close / before - 1) * volume
    return {
        "roc": delay(close, n) / close,
        "ma": mean(close, n) / close,
        "std": stddev(close, n) / close,
        "beta": slope(close, n) / close,
        "rsqr": r_squared(close, n),
        "resi": residual(close, n) / close,
        "max": ts_max(high, n) / close,
        "min": ts_min(low, n) / close,
        "qtlu": upper_quintile(close, n) / close,
        "qtld": lower_quintile(close, n) / close,
        "rank": ts_rank(close, n),
        "rsv": (close - ts_min(low, n)) / (ts_max(high, n) - ts_min(low, n) + TINY),
        "imax": ts_argmax(high, n) / n,
        "imin": ts_argmin(low, n) / n,
        "imxd": (ts_argmax(high, n) - ts_argmin(low, n)) / n,
        "corr": correlation(close, log(volume + 1), n),
        "cord": correlation(close / before, log(volume / delay(volume, 1) + 1), n),
        "cntp": mean(close > before, n),
        "cntn": mean(close < before, n),
        "cntd": mean(close > before, n) - mean(close < before, n),
        "vma": mean(volume, n) / (volume + TINY),
        "vstd": stddev(volume, n) / (volume + TINY),
        "wvma": stddev(weighted, n) / (mean(weighted, n) + TINY),
        **shares_of_change("", close, n),
        **shares_of_change("v", volume, n),
    }


def alpha158():
    """The formulas by their names in Mimsy."""
    windows = {f"{name}{n}": term for n in (5, 10, 20, 30, 60) for name, term in rolling(n).items()}
    return {f"q_{name}": term for name, term in (daily() | windows).items()}
