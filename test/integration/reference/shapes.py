"""The reference's statistics of a window's shape, and its rounding. See language.py for types."""

import math
from functools import partial
from typing import NamedTuple

from reference.language import IllConditionedError, ties, total
from reference.research import is_flat, standing

LEVELS = [0, 10, 25, 50, 80, 99, 100]
OF_LINE = ["slope", "intercept", "r_squared", "residual"]


class Estimate(NamedTuple):
    """A value, with the size of the terms that may have cancelled in it."""

    value: float
    size: float = 0.0

    def plus(self, amount):
        """Where the terms cancel, only a sum with something else is well conditioned."""
        result = total([self.value, amount])
        if abs(result) < 1e-4 * self.size:
            raise IllConditionedError
        return result


def floor(value):
    nearest = round(value)
    return float(nearest if ties(value, nearest) else math.floor(value))


def sign(value):
    return float((value > 0) - (value < 0))


def rounded(value, digits=0):
    return sign(value) * floor(abs(value) * 10**digits + 0.5) / 10**digits


def clip(value, low, high):
    return min(max(value, low), high)


def quantile(percent, values):
    ordered = sorted(values)
    index, part = divmod(percent * (len(values) - 1), 100)
    if part == 0 or ordered[index] == ordered[index + 1]:
        return ordered[index]
    low, high = ordered[index : index + 2]
    return Estimate((low * (100 - part) + high * part) / 100, min(abs(low), abs(high))).plus(0)


def days_since(extreme, values):
    best = extreme(values)
    return next(age for age, value in enumerate(reversed(values)) if ties(value, best))


def mean(values):
    return math.fsum(values) / len(values)


def centred(values):
    middle = mean(values)
    return [0.0] * len(values) if is_flat(values) else [value - middle for value in values]


def dot(x, y):
    return math.fsum(a * b for a, b in zip(x, y, strict=True))


def standard_moment(values, power):
    errors = centred(values)
    unit = math.sqrt(dot(errors, errors) / (len(values) - 1))
    return math.fsum((error / unit) ** power for error in errors)


def skew(values):
    n = len(values)
    if n < 3 or is_flat(values):
        return None
    return Estimate(standard_moment(values, 3) * n / (n - 1) / (n - 2), 1)


def kurtosis(values):
    n = len(values)
    if n < 4 or is_flat(values):
        return None
    excess = standard_moment(values, 4) * n * (n + 1) / (n - 1) - 3 * (n - 1) ** 2
    return Estimate(excess / (n - 2) / (n - 3), 3)


def covariance(pairs):
    if len(pairs) < 2:
        return None
    x, y = map(centred, zip(*pairs, strict=True))
    return Estimate(dot(x, y) / (len(x) - 1), math.sqrt(dot(x, x) * dot(y, y)) / (len(x) - 1))


def of_line(name, pairs):
    """The line gives the first of each pair from the second."""
    heights, places = zip(*pairs, strict=True)
    if is_flat(places):
        return None
    y, x = centred(heights), centred(places)
    slope, steepest = dot(x, y) / dot(x, x), math.sqrt(dot(y, y) / dot(x, x))
    if name == "slope":
        return Estimate(slope, steepest)
    if name == "r_squared":
        return Estimate((slope / steepest) ** 2, 1) if steepest else None
    if name == "residual":
        return Estimate(y[-1] - slope * x[-1], max(map(abs, y)))
    size = max(map(abs, heights)) + steepest * abs(mean(places))
    return Estimate(mean(heights) - slope * mean(places), size)


def against_time(name, values):
    return of_line(name, [(value, day) for day, value in enumerate(values)])


# Each takes a list of values, or of pairs if its name ends in "with". It gives an Estimate or None.
FOLDS = {
    "rank": lambda v: Estimate(standing("rank", v[-1], v)),
    "percentile": lambda v: Estimate(standing("percentile", v[-1], v)),
    "days_since_max": lambda v: Estimate(days_since(max, v)),
    "days_since_min": lambda v: Estimate(days_since(min, v)),
    "mean_deviation": lambda v: Estimate(mean([abs(error) for error in centred(v)])),
    "skew": skew,
    "kurtosis": kurtosis,
    "covariance with": covariance,
    **{f"{level}% quantile": lambda v, p=level: Estimate(quantile(p, v)) for level in LEVELS},
    **{name: partial(against_time, name) for name in OF_LINE},
    **{f"{name} with": partial(of_line, name) for name in OF_LINE},
}
