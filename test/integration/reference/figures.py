"""The reference's statistics, figures for periods, and order of rows. See language.py for types."""

import math
from datetime import timedelta
from functools import cmp_to_key

from reference import shapes
from reference.language import IllConditionedError, add_span, back, calculate, reach, ties, total
from reference.research import FOLDS, deviation, period_of, product

BARS_IN_YEAR = {"week": 52, "month": 12, "quarter": 4, "year": 1}
OF_RETURNS = ["return", "annual_return", "volatility", "sharpe", "max_drawdown"]


def days_in_year(days, today):
    weekdays = {day.weekday() for day in days[max(today - 14, 0) : today + 1]}
    return 365 if weekdays >= {5, 6} else 252


def max_drawdown(returns):
    if min(returns) < -1:
        raise IllConditionedError
    level = peak = kept = 1
    for ret in returns:
        level *= calculate("+", 1, ret)
        peak = max(peak, level)
        kept = min(kept, level / peak)
    return calculate("-", 1, kept)


def longest_streak(values):
    return max(map(len, "".join("x" if value else " " for value in values).split(" ")))


def measure(name, days, values, begin, end, bars):
    """An aggregate of the values from index `begin` up to `end`."""
    own = values[begin:end]
    if name in shapes.FOLDS:
        return shapes.FOLDS[name](own)
    if name in ("move", "pcmove"):
        if end == 1:
            return None
        start = values[max(begin - 1, 0)]
        move = calculate("-", own[-1], start)
        return move if name == "move" else calculate("/", 100 * move, abs(start))
    if name in ("volatility", "sharpe"):
        risk, root = (
            deviation(own),
            math.sqrt(BARS_IN_YEAR.get(bars) or days_in_year(days, end - 1)),
        )
        if name == "volatility":
            return None if risk is None else risk * root
        return total(own) / len(own) / risk * root if risk else None
    if name in ("return", "annual_return"):
        growth = product([calculate("+", 1, ret) for ret in own])
        if name == "annual_return":
            start = days[begin - 1] if begin else days[0] - timedelta(1 if days[0].weekday() else 3)
            growth = calculate("^", growth, 365.25 / (days[end - 1] - start).days)
        return None if growth is None else calculate("-", growth, 1)
    folds = {
        "first": lambda v: v[0],
        "last": lambda v: v[-1],
        "share": FOLDS["average"],
        "longest_streak": longest_streak,
        "max_drawdown": max_drawdown,
    }
    return (FOLDS | folds)[name](own)


def over_windows(name, series, period, ahead, bars):
    days, values, result = list(series), list(series.values()), {}
    for i, day in enumerate(days):
        if ahead:
            before, last = i, reach(days, i, period)
        else:
            before, last = -1 if period == (i + 1, "day") else reach(days, i, back(period)), i
        if before is not None and last is not None and before < last:
            result[day] = measure(name, days, values, before + 1, last + 1, bars)
    return {day: value for day, value in result.items() if value is not None}


def key_of(day, by):
    """Which period a day is in. With no `by` there is only one."""
    return by and period_of(day, by)


def figures(name, series, first, last, by, bars):
    """One for each period, on the last of its days from `first` to `last`."""
    days, values, periods = list(series), list(series.values()), {}
    for i, day in enumerate(days):
        if first <= day <= last:
            periods.setdefault(key_of(day, by), []).append(i)
    result = {
        days[own[-1]]: measure(name, days, values, own[0], own[-1] + 1, bars)
        for own in periods.values()
    }
    return {day: value for day, value in result.items() if value is not None}


def last_in_each(days, by):
    return list({key_of(day, by): day for day in sorted(days)}.values())


def recent_dates(kind, period, days):
    """The first and last date of a period that counts from the last of `days`."""
    latest = days[-1]
    if kind == "last" and period[1] == "day":
        return days[-period[0] :][0], latest
    if kind == "last":
        return add_span(latest, back(period)) + timedelta(1), latest

    def start_of(day):
        dates = (day - timedelta(i) for i in range(366))
        return min(d for d in dates if period_of(d, period[1]) == period_of(day, period[1]))

    if kind == "to date":
        return start_of(latest), latest
    end = start_of(latest) - timedelta(1)
    return start_of(end), end


def in_order(rows, descending, limit=None, for_each_stock=False):
    """Each row starts with its symbol and its keys. Those that tie stay as they come."""

    def compare(row, other):
        for a, b, is_descending in zip(row[1], other[1], descending, strict=True):
            if a is None or b is None:
                if a is not b:
                    return 1 if a is None else -1
            elif not (ties(a, b) if isinstance(a, float) else a == b):
                return -1 if (a < b) != is_descending else 1
        return 0

    groups = {}
    for row in rows:
        groups.setdefault(for_each_stock and row[0], []).append(row)
    return [row for own in groups.values() for row in sorted(own, key=cmp_to_key(compare))[:limit]]
