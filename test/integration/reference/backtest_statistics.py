"""The statistics of a backtest. Each is None if it cannot be worked out."""

import math
from itertools import accumulate, pairwise
from statistics import NormalDist, fmean

from reference.backtest import LONGEST_HALT
from reference.language import IllConditionedError, calculate

EULER = 0.5772156649015329


def covariance(x, y):
    x_mean, y_mean = fmean(x), fmean(y)
    products = [(a - x_mean) * (b - y_mean) for a, b in zip(x, y, strict=True)]
    return math.fsum(products) / (len(x) - 1)


def deviation(values):
    if len(values) < 2:
        return None
    result = math.sqrt(covariance(values, values))
    if 0 < result < 1e-9:
        raise IllConditionedError
    return result


def changes(levels):
    return [0.0 if math.isclose(a, b, rel_tol=1e-13) else b / a - 1 for a, b in pairwise(levels)]


def equities(simulation):
    levels = [equity for equity, _, _ in simulation.history]
    if min(map(abs, levels)) < 1e-9 * simulation.start:
        raise IllConditionedError
    return levels


def returns_of(simulation):
    levels = equities(simulation)
    return changes(levels) if min(levels) > 0 else []


def daily(simulation):
    peaks = list(accumulate([simulation.start, *equities(simulation)], max))[1:]
    return [
        {
            "date": day,
            "equity": equity,
            "cash": cash,
            "exposure": gross / equity if equity > 0 else None,
            "drawdown": 1 - equity / peak,
        }
        for day, (equity, cash, gross), peak in zip(
            simulation.days, simulation.history, peaks, strict=True
        )
    ]


def daily_sharpe(returns):
    unit = deviation(returns)
    return fmean(returns) / unit if unit else None


def growth(ratio, years):
    if years == 0 or ratio < 0 or (power := calculate("^", ratio, 1 / years)) is None:
        return None
    return power - 1


def benchmark_levels(market, symbol, days):
    """What 1 would have grown to on each of the days, or None unless it covers them."""
    closes = market.read(symbol, "close") if symbol else {}
    if not closes or min(closes) > days[0] or (days[-1] - max(closes)).days > 7:
        return None
    levels = {min(closes): 1.0}
    for a, b in pairwise(closes):
        gain = (closes[b] + market.dividends[symbol].get(b, 0)) / closes[a]
        levels[b] = levels[a] * (gain if (b - a).days <= LONGEST_HALT else 1)
    return [levels[day if day in levels else max(d for d in levels if d < day)] for day in days]


def against(levels, returns, years, in_year):
    figures = dict.fromkeys(["benchmark_cagr", "alpha", "beta"])
    if levels:
        figures["benchmark_cagr"] = growth(levels[-1] / levels[0], years)
        theirs = changes(levels)
        if returns and deviation(theirs):
            beta = covariance(returns, theirs) / covariance(theirs, theirs)
            figures |= {"alpha": (fmean(returns) - beta * fmean(theirs)) * in_year, "beta": beta}
    return figures


def of_returns(returns, in_year):
    unit, sharpe = deviation(returns), daily_sharpe(returns)
    downside = len(returns) > 1 and math.sqrt(fmean(min(r, 0) ** 2 for r in returns))
    return {
        "volatility": unit and unit * math.sqrt(in_year),
        "sharpe": sharpe and sharpe * math.sqrt(in_year),
        "sortino": fmean(returns) / downside * math.sqrt(in_year) if downside else None,
    }


def of_trades(account):
    profits = [trade.profit(None) for trade in account.closed]
    gains, losses = sum(p for p in profits if p > 0), -sum(p for p in profits if p < 0)
    return {
        "costs": sum(trade.costs for trade in account.trades()),
        "trades": len(account.trades()),
        "win_rate": fmean(profit > 0 for profit in profits) if profits else None,
        "profit_factor": gains / losses if losses else None,
    }


def returns_in_year(days):
    """A market with only a few Saturdays or Sundays could fairly be taken either way."""
    counts = [sum(day.weekday() == weekday for day in days) for weekday in (5, 6)]
    if any(counts) and min(counts) < len(days) / 12:
        raise IllConditionedError
    return 365 if any(counts) else 252


def statistics(simulation, benchmark):
    days, levels, returns = simulation.days, equities(simulation), returns_of(simulation)
    years = (days[-1] - days[0]).days / 365.25
    in_year = returns_in_year(days)
    rows = daily(simulation)
    exposures = [row["exposure"] for row in rows]
    traded = sum(shares * price for _, _, shares, price, _ in simulation.account.fills)
    return {
        "first_date": days[0],
        "last_date": days[-1],
        "final_equity": levels[-1],
        "total_return": levels[-1] / simulation.start - 1,
        "cagr": growth(levels[-1] / simulation.start, years),
        "max_drawdown": max(row["drawdown"] for row in rows),
        "exposure": None if None in exposures else fmean(exposures),
        "turnover": traded / 2 / fmean(levels) / years if years and min(levels) > 0 else None,
        **of_returns(returns, in_year),
        **of_trades(simulation.account),
        **against(benchmark_levels(simulation.market, benchmark, days), returns, years, in_year),
    }


def deflated_sharpes(trials):
    """Bailey and López de Prado's figure for each list of returns."""
    sharpes, normal = [daily_sharpe(returns) for returns in trials], NormalDist()
    known = [sharpe for sharpe in sharpes if sharpe is not None]
    if len(known) < 2:
        return [None] * len(trials)
    count = len(known)
    best_by_luck = math.sqrt(covariance(known, known)) * (
        (1 - EULER) * normal.inv_cdf(1 - 1 / count)
        + EULER * normal.inv_cdf(1 - 1 / (count * math.e))
    )

    def deflated(sharpe, returns):
        mean = fmean(returns)
        second, third, fourth = (fmean((r - mean) ** n for r in returns) for n in (2, 3, 4))
        skew, kurtosis = third / second**1.5, fourth / second**2
        variance = (1 - skew * sharpe + (kurtosis - 1) / 4 * sharpe**2) / (len(returns) - 1)
        return normal.cdf((sharpe - best_by_luck) / math.sqrt(variance)) if variance > 0 else None

    return [
        None if sharpe is None else deflated(sharpe, returns)
        for sharpe, returns in zip(sharpes, trials, strict=True)
    ]
