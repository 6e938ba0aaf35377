"""The reference's adjustments across stocks. Each takes the values of one date."""

import math

from reference.language import IllConditionedError, calculate, mean_place
from reference.research import zscore
from reference.shapes import Estimate, clip, dot, quantile


def standardized(mine, values):
    others = list(values)
    others.remove(mine)
    return zscore([*others, mine])


def scaled(mine, values):
    return calculate("/", mine, math.fsum(map(abs, values)))


def winsorized(percent, mine, values):
    return clip(mine, quantile(percent, values), quantile(100 - percent, values))


def bucket(count, mine, values):
    return count - count * mean_place(mine, values) // len(values)


def left_over(column, basis):
    """A second round takes out what the rounding of the first has left."""
    for unit in basis * 2:
        share = dot(column, unit)
        column = [a - share * b for a, b in zip(column, unit, strict=True)]
    return column


def residuals(rows):
    """Each stock's row is its group, its value and its regressors. This is least squares by
    projection, with a column of ones for each group, and without columns that add nothing."""
    groups, values, *regressors = zip(*rows.values(), strict=True)
    ones = [[float(group == own) for own in groups] for group in dict.fromkeys(groups)]
    basis = []
    for column in ones + regressors:
        rest = left_over(column, basis)
        length, whole = math.hypot(*rest), math.hypot(*column)
        if length > 1e-4 * whole:
            basis.append([a / length for a in rest])
        elif length > 1e-13 * whole:
            raise IllConditionedError
    size = max(map(abs, values))
    rest = left_over(values, basis)
    return {stock: Estimate(value, size) for stock, value in zip(rows, rest, strict=True)}
