"""The reference's statistics of an event study."""

import math
import statistics

from reference.language import IllConditionedError
from reference.research import deviation, is_flat


def newey_west(dated_values, calendar, lags):
    dates = sorted({day for day, _ in dated_values})
    means = [statistics.fmean(v for day, v in dated_values if day == date) for date in dates]
    if len(means) < 2 or is_flat(means):
        return None
    mean = statistics.fmean(means)
    places = [sum(day < date for day in calendar) for date in dates]
    errors = [(value - mean, place) for value, place in zip(means, places, strict=True)]
    variance = math.fsum(
        a * b * max(0, 1 - abs(p - q) / (lags + 1)) for a, p in errors for b, q in errors
    )
    if variance < 1e-6 * math.fsum(a * a for a, _ in errors):
        raise IllConditionedError
    return mean / math.sqrt(variance / (len(means) - 1) / len(means))


def figures(dated_values, calendar, lags):
    """The columns from mean to t."""
    values = [value for _, value in dated_values]
    if not values:
        return [None] * 7
    return [
        statistics.fmean(values),
        statistics.median(values),
        deviation(values),
        min(values),
        max(values),
        100 * sum(value > 0 for value in values) / len(values),
        newey_west(dated_values, calendar, lags),
    ]
