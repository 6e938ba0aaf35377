"""The tear sheet of a momentum factor, beside the same statistics from pandas and from Polars."""

import numpy as np
import peers
import polars as pl
from research import t_statistic
from timing import Result, medians, record, timed

LAG = 126
HORIZONS = (1, 5, 21)
QUANTILES = 5
# The peers let rounding decide between returns that tie, which moves a rank by a little.
TOLERANCE = 1e-3


def figures(horizon, days, ic, means, turnover, coverage):
    """From the IC and the quantiles' mean returns on each of those trading days."""
    spread = means[:, -1] - means[:, 0]
    has_ic, has_spread = ~np.isnan(ic), ~np.isnan(spread)
    ic, spread = ic[has_ic], spread[has_spread]
    named = {
        "ic": ic.mean(),
        "ic_ir": ic.mean() / ic.std(ddof=1),
        "ic_t": t_statistic(ic, days[has_ic], horizon),
        **{f"q{number}": mean for number, mean in enumerate(np.nanmean(means, axis=0), 1)},
        "spread": spread.mean(),
        "spread_t": t_statistic(spread, days[has_spread], horizon),
        "turnover": turnover,
        "coverage": coverage,
    }
    return {(horizon, name): value for name, value in named.items()}


def with_pandas(market):
    """It ranks along the rows of wide frames, which is far quicker than by groups."""
    prices = market.frame.select("symbol", "date", "close").to_pandas()
    prices = prices.set_index(["date", "symbol"]).close
    latest = market.calendar[-1]

    def run():
        stocks = prices.groupby("symbol", sort=False)
        factors = (prices / stocks.shift(LAG)).unstack()
        start = stocks.shift(-1)
        last_days = stocks.tail(1).reset_index("date")
        at_delisting = last_days.close.where(last_days.date < latest).reindex(factors.columns)
        has_a_return = stocks.shift(-2).unstack().notna()
        cut_short = (at_delisting / start.unstack()).where(has_a_return)
        found = {}
        for horizon in HORIZONS:
            returns = (stocks.shift(-1 - horizon) / start).unstack().fillna(cut_short) - 1
            returns.iloc[-1 - horizon :] = np.nan
            ranked = factors.notna() & returns.notna()
            count = ranked.sum(axis=1)
            days = np.flatnonzero(count)
            x = factors.where(ranked).rank(axis=1).sub((count + 1) / 2, axis=0)
            y = returns.where(ranked).rank(axis=1).sub((count + 1) / 2, axis=0)
            ic = (x * y).sum(axis=1) / np.sqrt((x * x).sum(axis=1) * (y * y).sum(axis=1))
            exceeding = x.rsub((count - 1) / 2, axis=0)
            buckets = QUANTILES - np.floor((QUANTILES * exceeding).div(count, axis=0))
            means = [returns.where(buckets == q + 1).mean(axis=1) for q in range(QUANTILES)]
            top = (buckets == QUANTILES).iloc[days]
            new = (top & ~top.shift(horizon, fill_value=False)).sum(axis=1) / top.sum(axis=1)
            found |= figures(
                horizon,
                days,
                ic.to_numpy()[days],
                np.column_stack(means)[days],
                new.iloc[horizon:].mean(),
                count.sum() / returns.count(axis=1).iloc[days].sum(),
            )
        return found

    return run


def with_polars(market):
    close, symbol, date = pl.col("close"), pl.col("symbol"), pl.col("date")
    factor, x, y, ret, bucket = map(pl.col, ("factor", "x", "y", "ret", "bucket"))
    calendar = market.calendar

    def later(days):
        return pl.when(symbol == symbol.shift(-days)).then(close.shift(-days))

    is_delisted = date.last() < calendar[-1].item()
    at_delisting = pl.when(is_delisted).then(close.last()).over("symbol")
    prices = peers.in_order(market.frame).select(
        "date",
        stock=symbol.rle_id(),
        factor=close / later(-LAG),
        **{
            str(horizon): later(1 + horizon).fill_null(
                pl.when(later(2).is_not_null()).then(at_delisting)
            )
            / later(1)
            - 1
            for horizon in HORIZONS
        },
    )

    def run():
        # Once the rows are in order of date, each date's group is a slice.
        rows, found = prices.sort("date").collect().lazy(), {}
        for horizon in HORIZONS:
            candidates = rows.rename({str(horizon): "ret"}).filter(
                ret.is_not_null(), date < calendar[-1 - horizon].item()
            )
            count = pl.len().over("date")
            ranked = (
                candidates.select("date", "stock", "factor", "ret")
                .filter(factor.is_not_null())
                .with_columns(x=factor.rank().over("date"), y=ret.rank().over("date"))
                .with_columns(bucket=QUANTILES - (QUANTILES * (count - x) / count).cast(pl.Int8))
                .collect()
            )
            ic = ranked.group_by("date").agg(ic=pl.corr(x, y)).sort("date")
            means = ranked.group_by("date", "bucket").agg(ret.mean())
            means = means.pivot("bucket", index="date", sort_columns=True).sort("date").drop("date")
            days = calendar.searchsorted(ic["date"].to_numpy())
            members = ranked.select("date", "stock", "bucket").filter(bucket == QUANTILES)
            top = np.zeros((len(days), len(market.stocks)), bool)
            top[members["date"].rle_id().to_numpy(), members["stock"].to_numpy()] = True
            new = (top[horizon:] & ~top[:-horizon]).sum(axis=1) / top[horizon:].sum(axis=1)
            everyone = candidates.filter(date >= ic["date"][0]).select(pl.len()).collect().item()
            found |= figures(
                horizon,
                days,
                ic["ic"].to_numpy(),
                means.to_numpy(),
                new.mean(),
                len(ranked) / everyone,
            )
        return found

    return run


def measure_factors(connection, market):
    title = f"Tear sheet of {LAG} day momentum"
    if not record.wants(title):
        return
    horizons = ", ".join(map(str, HORIZONS))
    query = f"for each stock analyze the {LAG} day pcmove of close over {horizons} days"
    statement = peers.call_of("mimsy.factor", query)
    ours = {(horizon, name): value for _, horizon, name, value in connection.execute(statement)}
    ask, _ = peers.through_libpq(connection, statement)
    in_polars = with_polars(market)
    # pandas is so far behind that it is run just once.
    once, from_pandas = timed(with_pandas(market))
    answers = {"pandas": from_pandas, "Polars": in_polars()}
    times = medians({"mimsy": (ask, None), "Polars": (in_polars, None)}) | {"pandas": once}
    print(f"\n{title}: {len(ours)} rows\n  {'mimsy.factor()':<24}{times['mimsy']:>10.2f} ms")
    for name, theirs in answers.items():
        error = np.max([abs(theirs[key] / value - 1) for key, value in ours.items()])
        if not error <= TOLERANCE:
            raise SystemExit(f"{name} differs by {error:.0e}")
        result = Result(title, record.market, len(ours), times["mimsy"], name, times[name])
        record.results.append(result)
        note = f"Mimsy is {result.ratio:.2f}x; agrees to {error:.0e}"
        print(f"  {name:<24}{times[name]:>10.2f} ms  {note}", flush=True)
