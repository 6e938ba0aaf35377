"""The reference's portfolios, CRSP series and repeats. `read(symbol, property)` gives a series."""

import math
import statistics

from reference.language import add_span, calculate, mean_place, pointwise, shift, ties, total


def portfolio(read, holdings, position):
    """A holding is (symbol, shares, price, the date it was bought or None)."""
    closes = {symbol: read(symbol, "close") for symbol, *_ in holdings}
    result = {}
    for day in sorted(set().union(*closes.values())):
        priced = {s: [v for d, v in series.items() if d <= day] for s, series in closes.items()}
        held = [h for h in holdings if priced[h[0]] and (h[3] is None or h[3] <= day)]
        if held and all(h in held for h in holdings if h[3] is None):
            value = total([shares * priced[symbol][-1] for symbol, shares, *_ in held])
            cost = total([shares * price for _, shares, price, _ in held])
            result[day] = calculate("-", value, cost) if position else value
    return result


def yearly(days, observations, figure):
    figures = {}
    for year in {day.year for day in days}:
        sample = [value for day, value in observations.items() if day.year == year - 1]
        figures[year] = figure(sample) if len(sample) >= 100 else None
    return {day: figures[day.year] for day in days if figures[day.year] is not None}


def beta(returns, market_returns):
    def logs(series):
        return {day: math.log1p(value) for day, value in series.items() if value > -1}

    market, days = logs(market_returns), list(logs(market_returns))
    sums = {
        day: market[before] + market[day] + market[after]
        for before, day, after in zip(days, days[1:], days[2:], strict=False)
        if before.year == after.year
    }

    def figure(sample):
        r, m, three_day = zip(*sample, strict=True)
        return statistics.covariance(r, three_day) / statistics.covariance(m, three_day)

    return yearly(returns, pointwise(lambda *values: values, logs(returns), market, sums), figure)


def beta_excess(read, symbols, symbol):
    betas, returns = ({s: read(s, name) for s in symbols} for name in ("beta", "ret"))
    result = {}
    for day in pointwise(max, betas[symbol], returns[symbol]):
        today = {s: series[day] for s, series in betas.items() if day in series}
        decile = {
            s: 10 * mean_place(mine, today.values()) // len(today) for s, mine in today.items()
        }
        peers = [
            returns[s][day] for s in today if decile[s] == decile[symbol] and day in returns[s]
        ]
        result[day] = calculate("-", returns[symbol][day], math.fsum(peers) / len(peers))
    return result


def daily_returns(close, adjusted):
    def changes(prices):
        return pointwise(
            lambda now, then: calculate("/", calculate("-", now, then), abs(then)),
            prices,
            shift(prices, (-1, "day")),
        )

    days = sorted({*close, *adjusted})
    before = dict(zip(days[1:], days, strict=False))
    usable = {day: value for day, value in changes(adjusted).items() if before[day] in adjusted}
    return dict(sorted((changes(close) | usable).items()))


def derived(read, symbols, market, symbol, name):
    if name == "cap":
        return pointwise(lambda a, b: a * b, read(symbol, "shares"), read(symbol, "close"))
    if name == "ret":
        return daily_returns(read(symbol, "close"), read(symbol, "adj_close"))
    returns = read(symbol, "ret")
    if name == "stdev":
        return yearly(
            returns, returns, lambda v: 0 if ties(min(v), max(v)) else statistics.stdev(v)
        )
    if name == "beta":
        return beta(returns, read(market, "ret"))
    return beta_excess(read, symbols, symbol)


def steps_around(event, days):
    """Each of `days` with its step from the event, which need not be one of them."""
    before, after = [d for d in days if d < event], [d for d in days if d > event]
    steps = [(i - len(before), day) for i, day in enumerate(before)]
    return steps + [(0, event)] * (event in days) + [(i + 1, day) for i, day in enumerate(after)]


def in_repeat(event, step, day, start, stop):
    return (step >= start[0] if start[1] == "day" else day >= add_span(event, start)) and (
        step <= stop[0] if stop[1] == "day" else day <= add_span(event, stop)
    )
