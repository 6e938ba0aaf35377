"""The reference's indicators, bars, events and cross-sections. See language.py for its types."""

import math
import statistics
from collections import Counter
from datetime import timedelta
from itertools import pairwise

from reference.language import (
    IllConditionedError,
    add_span,
    back,
    calculate,
    holds,
    mean_place,
    pointwise,
    reach,
    ties,
    total,
)


def is_flat(values):
    return ties(min(values), max(values))


def squares(x, y):
    x_mean, y_mean = math.fsum(x) / len(x), math.fsum(y) / len(y)
    return total([(a - x_mean) * (b - y_mean) for a, b in zip(x, y, strict=True)])


def deviation(values, lost=1):
    if len(values) <= lost:
        return None
    return 0.0 if is_flat(values) else math.sqrt(squares(values, values) / (len(values) - lost))


def zscore(values):
    unit = deviation(values)
    return calculate("-", values[-1], total(values) / len(values)) / unit if unit else None


def product(values):
    result = math.prod(values)
    if not 1e-100 < abs(result) < 1e100 and (result != 0 or 0 not in values):
        raise IllConditionedError
    return result


def of_pairs(name, pairs):
    x, y = zip(*pairs, strict=True)
    if is_flat(y) or is_flat(x):
        return 0.0 if name == "beta" and not is_flat(y) else None
    if (products := squares(x, y)) == 0:
        raise IllConditionedError
    return products / (squares(y, y) if name == "beta" else (squares(x, x) * squares(y, y)) ** 0.5)


# Each takes a list of values, and gives a number or None.
FOLDS = {
    "average": lambda v: total(v) / len(v),
    "sum": total,
    "min": min,
    "max": max,
    "count": len,
    "median": lambda v: total([statistics.median_low(v), statistics.median_high(v)]) / 2,
    "stdev": deviation,
    "stdevp": lambda v: deviation(v, 0),
    "zscore": zscore,
    "product": product,
    "wma": lambda v: total([x * (i + 1) for i, x in enumerate(v)]) / sum(range(len(v) + 1)),
    "correlation": lambda v: of_pairs("correlation", v),
    "beta": lambda v: of_pairs("beta", v),
}


def ahead(name, series, period, is_delisted=False):
    days, values, result = list(series), list(series.values()), {}
    for i, day in enumerate(days):
        last = reach(days, i, period)
        if last is None and is_delisted:
            last = len(days) - 1
        if last is not None and name in ("move", "pcmove"):
            move = calculate("-", values[last], values[i])
            result[day] = move if name == "move" else calculate("/", 100 * move, abs(values[i]))
        elif last is not None and last > i:
            result[day] = FOLDS[name](values[i + 1 : last + 1])
    return pointwise(lambda value: value, result)


def smoothed(series, count, rate):
    days, values = list(series), list(series.values())
    if len(days) < count:
        return {}
    result = {days[count - 1]: (level := total(values[:count]) / count)}
    for day, value in zip(days[count:], values[count:], strict=True):
        result[day] = level = total([level * (1 - rate), value * rate])
    return result


def rsi(series, count):
    moves = {b: calculate("-", series[b], series[a]) for a, b in pairwise(series)}
    gains = smoothed({day: max(move, 0) for day, move in moves.items()}, count, 1 / count)
    losses = smoothed({day: max(-move, 0) for day, move in moves.items()}, count, 1 / count)
    return pointwise(lambda gain, loss: calculate("/", 100 * gain, gain + loss), gains, losses)


def atr(high, low, close, count):
    days = list(pointwise(max, high, low, close))
    ranges = {
        b: max(high[b] - low[b], abs(high[b] - close[a]), abs(low[b] - close[a]))
        for a, b in pairwise(days)
    }
    return smoothed(ranges, count, 1 / count)


def period_of(day, unit):
    if unit == "week":
        return day.isocalendar()[:2]
    return day.year, (day.month - 1) // {"month": 1, "quarter": 3, "year": 12}[unit]


def periods(days, unit):
    """The days of each period, and whether it is over."""
    groups = {}
    for day in days:
        groups.setdefault(period_of(day, unit), []).append(day)
    for group in groups.values():
        after = [group[-1] + timedelta(i) for i in range(1, 4)]
        weekday = next(day for day in after if day.weekday() < 5)
        yield group, group[-1] != days[-1] or period_of(weekday, unit) != period_of(days[-1], unit)


def bars(name, series, unit):
    fold = {"high": max, "low": min, "volume": total}.get(name, lambda values: values[-1])
    return {
        group[-1]: fold([series[day] for day in group])
        for group, is_over in periods(list(series), unit)
        if is_over
    }


def last_known(series, days, within=None):
    result = {}
    for day in days:
        known = max((d for d in series if d <= day), default=None)
        if known is None:
            continue
        if within is None or (
            sum(known < d <= day for d in days) <= within[0]
            if within[1] == "day"
            else known >= add_span(day, back(within))
        ):
            result[day] = series[known]
    return result


def days_from(truths, until):
    result, count = {}, None
    for day in reversed(truths) if until else truths:
        count = 0 if truths[day] else None if count is None else count + 1
        if count is not None:
            result[day] = float(count)
    return dict(sorted(result.items()))


def held(entry, leave):
    result, state = {}, False
    for day in sorted(entry.keys() | leave.keys()):
        result[day] = state = (state or entry.get(day, False)) and not leave.get(day, False)
    return result


def first_days(truths, days, on):
    events = [e for e, truth in truths.items() if truth and days and (days[0] - e).days <= 7]
    firsts = {next((d for d in days if d > e or (on and d == e)), None) for e in events}
    return {day: day in firsts for day in days}


def spaced(events, days, gap):
    kept = []
    for event in events:
        if not kept or (
            sum(kept[-1] < day < event for day in days) >= gap[0] - 1
            if gap[1] == "day"
            else event >= add_span(kept[-1], gap)
        ):
            kept.append(event)
    return kept


def is_member(stays, day):
    return any((start or day) <= day and (end is None or day < end) for start, end in stays)


def by_date(stocks):
    """From each stock's series, each date's values."""
    days = sorted(set().union(*stocks.values()))
    return {day: {s: series[day] for s, series in stocks.items() if day in series} for day in days}


def standing(name, mine, values):
    if name == "rank":
        return 1.0 + sum(holds(">", other, mine) for other in values)
    place, count = mean_place(mine, values), len(values)
    return 100 * (count - place) / count if name == "percentile" else 10 - 10 * place // count


def place_of(stock, values, sign):
    """In a top, from 1."""
    mine = sign * values[stock]
    better = [
        other
        for other, value in values.items()
        if holds(">", sign * value, mine) or (ties(sign * value, mine) and other < stock)
    ]
    return len(better) + 1


def market_days(read, universe):
    """Those up to the latest date on which at least half the stocks still trading have a close."""
    closes = [
        close
        for stock, stays in universe.items()
        if (close := read(stock, "close"))
        and any(is_member(stays, day) for day in close if (max(close) - day).days <= 7)
    ]
    if not closes:
        return []
    end = max(map(max, closes))
    closes = [close for close in closes if (end - max(close)).days < 7]
    priced = {day: len(values) for day, values in by_date(dict(enumerate(closes))).items()}
    final = [day for day in priced if (end - day).days < 7]
    latest = max(final, key=lambda day: (min(priced[day], math.ceil(len(closes) / 2)), day))
    return [
        day
        for day, count in priced.items()
        if day == latest or (day < latest and 2 * count >= sum(min(c) <= day for c in closes))
    ]


def portfolio_returns(read, holdings, value):
    result = {}
    for before, day in pairwise(value):
        gains, held, prices = [], Counter(), {}
        for symbol, shares, _, bought in holdings:
            closes = read(symbol, "close")
            earlier = [close for d, close in closes.items() if d <= before]
            if not earlier or (bought is not None and bought > before):
                continue
            held[symbol] += shares
            prices[symbol] = earlier[-1]
            if day in closes:
                ret = read(symbol, "ret").get(day)
                move = closes[day] - earlier[-1] if ret is None else abs(earlier[-1]) * ret
                gains.append(shares * move)
        exposure = sum(
            abs(total([shares * prices[s] for s, shares in held.items() if shares * side > 0]))
            for side in (1, -1)
        )
        if exposure != 0:
            result[day] = total(gains) / exposure
    return result


def drawdown(first_day, returns):
    result, level, peak = {first_day: 0.0}, 1, 1
    for day, ret in returns.items():
        level *= 1 + ret
        peak = max(peak, level)
        result[day] = 100 * calculate("-", peak, level) / peak
    return result
