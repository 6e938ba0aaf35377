"""Conversion as doc/currencies.md has it, a day at a time. A series is a dict from date to value,
and `pairs` has the series of each (base, quote)."""

from datetime import timedelta
from itertools import pairwise, permutations
from math import prod

HUNDREDTHS = {"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ILA": "ILS", "USX": "USD"}


def quoted(pairs, source, target, day):
    for age in range(8):
        then = day - timedelta(age)
        if then in pairs.get((source, target), {}):
            return pairs[source, target][then]
        if then in pairs.get((target, source), {}):
            return 1 / pairs[target, source][then]
    return None


def routes(pairs, source, target, stops):
    others = sorted({code for pair in pairs for code in pair} - {source, target})
    paths = [list(pairwise([source, *via, target])) for via in permutations(others, stops)]
    return [path for path in paths if all(leg in pairs or leg[::-1] in pairs for leg in path)]


def rate(pairs, source, target, day):
    scale = (0.01 if source in HUNDREDTHS else 1) * (100 if target in HUNDREDTHS else 1)
    source, target = HUNDREDTHS.get(source, source), HUNDREDTHS.get(target, target)
    if source == target:
        return scale
    crosses = routes(pairs, source, target, 1) or routes(pairs, source, target, 2)
    for path in [[(source, target)], *crosses]:
        legs = [quoted(pairs, *leg, day) for leg in path]
        if None not in legs:
            return scale * prod(legs)
    return None


def amounts(series, rates):
    return {day: value * rates[day] for day, value in series.items() if rates.get(day)}


def returns(closes, dividends, rates):
    return {
        day: (closes[day] + dividends.get(day, 0)) * rates[day] / (closes[last] * rates[last]) - 1
        for last, day in pairwise(sorted(closes))
        if rates.get(last) and rates.get(day)
    }


def window(series, count, aggregate):
    days = sorted(series)
    return {
        days[end - 1]: aggregate([series[day] for day in days[end - count : end]])
        for end in range(count, len(days) + 1)
    }


def by_month(series, aggregate):
    months = {}
    for day in sorted(series):
        months.setdefault((day.year, day.month), []).append(day)
    return {days[-1]: aggregate([series[day] for day in days]) for days in months.values()}


def against_all(market, measure):
    """`measure` takes a stock's value and those of all stocks on its day."""
    return {
        symbol: {
            day: measure(value, [other[day] for other in market.values() if day in other])
            for day, value in series.items()
        }
        for symbol, series in market.items()
    }
