"""What the language means, said slowly and plainly, with no code from the product.

A series is a dict from date to number, in order of date. A constant is a float, or None for no
value. A condition is a dict from date to True or False; other dates are unknown.
A period is (count, unit), with a negative count for the past.
"""

import calendar
import math
from datetime import date, timedelta

MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class IllConditionedError(Exception):
    """Rounding could decide the answer, so two right programs might differ."""


def ties(a, b):
    gap, size = abs(a - b), max(abs(a), abs(b))
    if 1e-13 * size < gap < 1e-6 * size:
        raise IllConditionedError
    return gap <= 1e-11 * size


def holds(op, a, b):
    order = 0 if ties(a, b) else 1 if a > b else -1
    return order in {"<": [-1], "<=": [-1, 0], "=": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1]}[op]


def mean_place(mine, values):
    """From 0 for the greatest, and for values that tie, the mean of their places."""
    above = sum(holds(">", other, mine) for other in values)
    return above + (sum(ties(other, mine) for other in values) - 1) / 2


def calculate(op, a, b):
    try:
        if op in "+-":
            b = b if op == "-" else -b
            result = 0.0 if ties(a, b) else a - b
        else:
            result = a * b if op == "*" else a / b if op == "/" else math.pow(a, b)
    except (ZeroDivisionError, OverflowError, ValueError):
        return None
    return result if math.isfinite(result) else None


def pointwise(function, *operands):
    """On the days that every series has. A result of None is no value."""
    series = [operand for operand in operands if isinstance(operand, dict)]
    if not series:
        return None if None in operands else function(*operands)
    results = {}
    for day in series[0]:
        values = [x.get(day) if isinstance(x, dict) else x for x in operands]
        if None not in values and (result := function(*values)) is not None:
            results[day] = result
    return results


def add_span(day, period):
    count, unit = period
    if unit == "week":
        return day + timedelta(weeks=count)
    year, month = divmod(day.year * 12 + day.month - 1 + count * MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def back(period):
    return -period[0], period[1]


def in_bars(period, bars):
    """A span as a count of weekly, monthly or longer bars, if it is a whole number of them."""
    count, unit = period
    if bars is None or unit == "day":
        return period
    if unit == "week":
        return (count, "day") if bars == "week" else period
    months = count * MONTHS_IN[unit]
    if bars == "week":
        return (months // 3 * 13, "day") if months % 3 == 0 else period
    return (months // MONTHS_IN[bars], "day") if months % MONTHS_IN[bars] == 0 else period


def reach(days, i, period):
    """The index of the day that lies a period from days[i], or None."""
    if period[1] == "day":
        return i + period[0] if 0 <= i + period[0] < len(days) else None
    target = add_span(days[i], period)
    if not days[0] <= target <= days[-1]:
        return None
    return max(j for j, day in enumerate(days) if day <= target)


def shift(series, period):
    days = list(series)
    reached = {day: reach(days, i, period) for i, day in enumerate(days)}
    return {day: series[days[j]] for day, j in reached.items() if j is not None}


def windows(series, period):
    """Each day's list of values, where the window is full."""
    days, values = list(series), list(series.values())
    result = {}
    for i, day in enumerate(days):
        if period is None:
            result[day] = values[: i + 1]
        elif period[1] == "day":
            if i + 1 >= period[0]:
                result[day] = values[i + 1 - period[0] : i + 1]
        elif (before := reach(days, i, back(period))) is not None:
            result[day] = values[before + 1 : i + 1]
    return result


def ranges(series, start, stop):
    """Each day's list of values from `start` to `stop`, where both exist."""
    days, values = list(series), list(series.values())
    ends = {day: (reach(days, i, start), reach(days, i, stop)) for i, day in enumerate(days)}
    return {
        day: values[first : last + 1]
        for day, (first, last) in ends.items()
        if first is not None and last is not None and first <= last
    }


def total(values):
    result = math.fsum(values)
    exact = all(abs(value) < 1e6 and (value * 64) % 1 == 0 for value in values)
    if not exact and abs(result) < 1e-4 * math.fsum(map(abs, values)):
        raise IllConditionedError
    return result


def aggregate(name, series, period):
    if name in ("move", "pcmove"):
        before = shift(series, back(period or (1, "day")))
        move = pointwise(lambda a, b: calculate("-", a, b), series, before)
        if name == "move":
            return move
        return pointwise(lambda m, b: calculate("/", 100 * m, abs(b)), move, before)
    fold = {
        "sum": total,
        "average": lambda v: total(v) / len(v),
        "min": min,
        "max": max,
        # These two are added by the tests, as a user would add them.
        "highest": max,
        "range": lambda v: calculate("-", max(v), min(v)),
    }[name]
    return {day: fold(values) for day, values in windows(series, period).items()}


def ends(interval):
    """An interval is None, ("over", period) or ("from", period, period)."""
    if interval is None:
        return (-1, "day"), (0, "day")
    return (back(interval[1]), (0, "day")) if interval[0] == "over" else interval[1:]


def comparison(op, x, y, interval):
    daily = pointwise(lambda a, b: holds(op, a, b), x, y)
    if interval is None or not isinstance(daily, dict):
        return daily
    spans = windows(daily, interval[1]) if interval[0] == "over" else ranges(daily, *interval[1:])
    return {day: all(truths) for day, truths in spans.items()}


def cross(side, x, y, interval):
    pairs = pointwise(lambda a, b: (a, b), x, y)
    ops = {"above": [">"], "below": ["<"], "": [">", "<"]}[side]
    return {
        day: any(
            holds(op, *span[i]) and not holds(op, *span[i - 1])
            for op in ops
            for i in range(1, len(span))
        )
        for day, span in ranges(pairs, *ends(interval)).items()
    }


def change(up, x, interval, op=None, amount=None, kind=None):
    """`kind` is "amount", "percent" or "series"."""
    start, stop = ends(interval)
    sign = 1 if up else -1

    def moved(before, after):
        return holds(">", sign * after, sign * before)

    def by_amount(before, after, size):
        if kind == "percent":
            if before == 0:
                return None
            size = abs(before) * size / 100
        return moved(before, after) and holds(op, sign * after, calculate("+", sign * before, size))

    def by_series(before, after, y_before, y_after):
        moves = calculate("-", after, before), calculate("-", y_after, y_before)
        return (
            moved(before, after)
            and moved(y_before, y_after)
            and holds(op, sign * moves[0], sign * moves[1])
        )

    x_ends = shift(x, start), shift(x, stop)
    if op is None:
        return pointwise(moved, *x_ends)
    if kind == "series":
        return pointwise(by_series, *x_ends, shift(amount, start), shift(amount, stop))
    return pointwise(by_amount, *x_ends, amount)


def connect(word, a, b):
    """SQL's AND and OR, with None for unknown."""
    decisive = word == "or"
    if decisive in (a, b):
        return decisive
    return None if None in (a, b) else not decisive
