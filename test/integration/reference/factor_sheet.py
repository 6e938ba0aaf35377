"""The tear sheet of doc/factors.md, in pandas.

A market is a frame in order of symbol and date, with the columns symbol, date and ret.
"""

import numpy as np
import pandas as pd

LONGEST_HALT = pd.Timedelta(days=400)


def latest_date(market):
    recent = market[market.date > market.date.max() - pd.Timedelta(days=7)]
    counts = recent.groupby("date").size()
    return counts.index[2 * counts >= recent.symbol.nunique()].max()


def growth_ahead(market, horizon, delay):
    """What 1 grows to, if it is put in `delay` closes after each row."""
    starts_life = ~(market.groupby("symbol").date.diff() <= LONGEST_HALT)
    life = starts_life.cumsum()
    worth = (1 + market.ret.mask(starts_life, 0)).groupby(life).cumprod().groupby(life)
    is_delisted = market.date.groupby(life).transform("last") < latest_date(market)
    at_delisting = worth.transform("last").where(is_delisted & worth.shift(-delay - 1).notna())
    return worth.shift(-delay - horizon).fillna(at_delisting) / worth.shift(-delay)


def ranks(values, dates):
    """From 1 for each date's least. Values that differ only by rounding share their average."""
    ordered = pd.DataFrame({"date": dates, "x": values}).sort_values(["date", "x"])
    ties = ordered.x.diff().abs() <= 1e-11 * ordered.x.abs()
    return (~ties).cumsum().groupby(ordered.date).rank()


def newey_west(values, lags):
    """The t of the mean of a series whose index counts trading days."""
    errors = values - values.mean()
    variance = sum(
        (1 - abs(lag) / (lags + 1)) * (errors * errors.set_axis(errors.index + lag)).sum()
        for lag in range(-lags, lags + 1)
    )
    return values.mean() / np.sqrt(variance / len(values) / (len(values) - 1))


def turnover(members, horizon):
    sets = members.groupby("day").symbol.agg(set)
    before = sets.reindex(sets.index - horizon, method="ffill")
    pairs = zip(sets, before, strict=True)
    return np.mean([len(now - then) / len(now) for now, then in pairs if isinstance(then, set)])


def statistics(candidates, horizon, quantiles):
    rows = candidates.dropna(subset="factor").copy()
    count = rows.groupby("day").day.transform("size")
    rows["x"] = ranks(rows.factor, rows.day) - (count + 1) / 2
    rows["y"] = ranks(rows.growth, rows.day) - (count + 1) / 2
    products = pd.DataFrame({"xy": rows.x * rows.y, "xx": rows.x**2, "yy": rows.y**2})
    sums = products.groupby(rows.day).sum()
    ic = (sums.xy / np.sqrt(sums.xx * sums.yy)).dropna()
    exceeding = (count - 1) / 2 - rows.x
    rows["bucket"] = quantiles - quantiles * exceeding // count
    means = rows.groupby(["day", "bucket"]).growth.mean().unstack() - 1
    means = means.reindex(columns=range(1, quantiles + 1))
    spread = (means[quantiles] - means[1]).dropna()
    return {
        "ic": ic.mean(),
        "ic_ir": ic.mean() / ic.std(),
        "ic_t": newey_west(ic, horizon),
        **{f"q{bucket}": means[bucket].mean() for bucket in means},
        "spread": spread.mean(),
        "spread_t": newey_west(spread, horizon),
        "turnover": turnover(rows[rows.bucket == quantiles], horizon),
        "coverage": len(rows) / candidates.day.isin(rows.day).sum(),
    }


def sheet(market, factors, passes=True, horizons=(1, 5, 21), quantiles=5, delay=1):
    """{(attribute, horizon, statistic): value}. Each factor, and `passes`, is beside the rows."""
    found = {}
    for horizon in horizons:
        rows = market.assign(
            day=market.date.rank(method="dense").astype(int),
            growth=growth_ahead(market, horizon, delay),
        )
        rows["growth"] = rows.growth.where(rows.day + delay + horizon <= rows.day.max())
        for name, factor in factors.items():
            candidates = rows.assign(factor=factor)[rows.growth.notna() & passes]
            for statistic, value in statistics(candidates, horizon, quantiles).items():
                found[name, horizon, statistic] = value
    return found
