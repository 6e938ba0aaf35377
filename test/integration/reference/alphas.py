"""Works out formulas by Mimsy's ground rules, on frames with a row a date and a column a stock.

The windows are NumPy's, since the running sums of pandas drift by enough to break a tie.
"""

import functools

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from reference.formulas import Term


def subtract(x, y):
    return np.where(abs(x - y) <= 1e-11 * np.maximum(abs(x), abs(y)), 0, x - y)


def percentile(x, others):
    """The last axis of `others` has x itself, and NaN for those that do not count."""
    gaps = subtract(x[..., None], others)
    place = (gaps > 0).sum(-1) + ((gaps == 0).sum(-1) + 1) / 2
    return np.where(np.isnan(x), np.nan, place / np.isfinite(others).sum(-1))


def centred(x):
    flat = subtract(x.max(-1), x.min(-1)) == 0
    return np.where(flat[..., None], 0, x - x.mean(-1, keepdims=True))


def covariance(x, y):
    """It is 0 where the correlation is within 1e-11 of that."""
    x, y = centred(x), centred(y)
    total, most = (x * y).sum(-1), np.sqrt((x * x).sum(-1) * (y * y).sum(-1))
    return np.where(abs(total) <= 1e-11 * most, 0, total) / (x.shape[-1] - 1)


def correlation(x, y):
    return covariance(x, y) / np.sqrt(covariance(x, x) * covariance(y, y))


def steps(x):
    return np.arange(1.0, x.shape[-1] + 1)


def decay_linear(x):
    """Values that cancel give exactly 0, so that a rank does not order their rounding."""
    return subtract(*(np.average(np.maximum(part, 0), -1, steps(x)) for part in (x, -x)))


def slope(x):
    return covariance(x, steps(x)) / covariance(steps(x), steps(x))


def argmax(x):
    return ((subtract(x, x.max(-1, keepdims=True)) == 0) * steps(x)).max(-1)


def neutralize(x, groups):
    means = pd.DataFrame(x.T).groupby(groups).transform("mean")
    return subtract(x, means.to_numpy().T)


DAILY = {
    "add": lambda x, y: subtract(x, -y),
    "subtract": subtract,
    "multiply": np.multiply,
    "divide": np.divide,
    # NumPy would make 1 of NaN to the power of 0, and of 1 to the power of NaN.
    "power": lambda x, y: np.where(np.isnan(x + y), np.nan, x**y),
    "less": lambda x, y: np.heaviside(subtract(y, x), 0),
    "where": lambda test, x, y: np.select([test == 1, test == 0], [x, y], np.nan),
    "greater": np.maximum,
    "lesser": np.minimum,
    "abs": np.abs,
    "log": np.log,
    "sign": np.sign,
    "rank": lambda x: percentile(x, x[:, None, :]),
    "scale": lambda x: x / np.nansum(abs(x), 1, keepdims=True),
    "neutralize": neutralize,
}
# Each takes windows, whose days are the last axis.
ROLLING = {
    "delay": lambda x: x[..., 0],
    "sum": lambda x: x.sum(-1),
    "min": lambda x: x.min(-1),
    "max": lambda x: x.max(-1),
    "product": lambda x: x.prod(-1),
    "stddev": lambda x: np.sqrt(covariance(x, x)),
    "decay_linear": decay_linear,
    "ts_rank": lambda x: percentile(x[..., -1], x),
    "argmax": argmax,
    "argmin": lambda x: argmax(-x),
    "correlation": correlation,
    "covariance": covariance,
    "slope": slope,
    "r_squared": lambda x: correlation(x, steps(x)) ** 2,
    "residual": lambda x: centred(x)[..., -1] - slope(x) * (x.shape[-1] - 1) / 2,
    "upper_quintile": lambda x: np.quantile(x, 0.8, axis=-1),
    "lower_quintile": lambda x: np.quantile(x, 0.2, axis=-1),
}


def roll(term, operands):
    """Moves each stock's days with values to the top, so that its windows step over the others."""
    length = term.days + (term.name == "delay")
    missing = np.isnan(sum(operands))
    order = np.argsort(missing, axis=0, kind="stable")
    windows = [sliding_window_view(np.take_along_axis(x, order, 0), length, 0) for x in operands]
    result = np.full(missing.shape, np.nan)
    np.put_along_axis(result, order[length - 1 :], ROLLING[term.name](*windows), 0)
    return np.where(missing, np.nan, result)


def evaluate(formulas, prices, master):
    """A column for each formula. Like `prices`, it has a row for each date and symbol."""
    wide = prices.unstack("symbol")
    layout = wide["close"]

    @functools.cache
    def value(term):
        if not isinstance(term, Term):
            return term
        if term.name in master:
            return master[term.name][layout.columns].to_numpy()
        if not term.operands:
            return wide[term.name].to_numpy(float)
        operands = [value(operand) for operand in term.operands]
        result = roll(term, operands) if term.days else DAILY[term.name](*operands)
        return np.where(np.isfinite(result), result, np.nan)

    with np.errstate(all="ignore"):
        columns = {name: value(term).ravel() for name, term in formulas.items()}
    index = pd.MultiIndex.from_product([layout.index, layout.columns])
    return pd.DataFrame(columns, index).loc[prices.index]
