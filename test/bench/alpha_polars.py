"""Turns the formulas of the reference into one lazy Polars query.

The frame is in order of symbol and date. So a window runs down a whole column and is then blanked
at the start of each stock, which is quicker than grouping by symbol.
"""

import functools
import operator
from collections import defaultdict

import polars as pl
from reference.formulas import Term

# A difference of prices that is less than this is only rounding.
NOISE = 1e-11


def finite(x):
    return pl.when(x.is_finite()).then(x)


def days_in(x, n):
    """From the oldest, each with its number."""
    return [(day, x.shift(n - day)) for day in range(1, n + 1)]


def day_of(extreme, x, n):
    return pl.coalesce(pl.when(v == extreme).then(float(day)) for day, v in days_in(x, n)[::-1])


def decay_linear(x, n):
    """Weights do not work with nulls."""
    weights = [day / (n * (n + 1) / 2) for day in range(1, n + 1)]
    return x.fill_null(float("nan")).rolling_sum(n, weights).fill_nan(None)


def correlation(x, y, n):
    found = pl.rolling_corr(x, y, window_size=n)
    return pl.when(found.abs() < 1.001).then(found)


DAILY = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": lambda x, y: pl.when(y.abs() > NOISE).then(x / y),
    "power": operator.pow,
    "less": lambda x, y: (x < y).cast(pl.Float64),
    "where": lambda test, x, y: pl.when(test == 1).then(x).when(test == 0).then(y),
    "greater": lambda x, y: pl.when(x > y).then(x).when(x <= y).then(y),
    "lesser": lambda x, y: pl.when(x < y).then(x).when(x >= y).then(y),
    "abs": abs,
    "log": lambda x: finite(x.log()),
    "sign": pl.Expr.sign,
}
ACROSS = {
    "rank": lambda x: (x.rank() / x.count()).over("date"),
    "scale": lambda x: x / x.abs().sum().over("date"),
    "neutralize": lambda x, group: x - x.mean().over("date", group),
}
ROLLING = {
    "delay": pl.Expr.shift,
    "sum": pl.Expr.rolling_sum,
    "min": pl.Expr.rolling_min,
    "max": pl.Expr.rolling_max,
    "product": lambda x, n: functools.reduce(operator.mul, (v for _, v in days_in(x, n))),
    "stddev": pl.Expr.rolling_std,
    "decay_linear": decay_linear,
    "ts_rank": lambda x, n: x.rolling_rank(n) / n,
    "argmax": lambda x, n: day_of(x.rolling_max(n), x, n),
    "argmin": lambda x, n: day_of(x.rolling_min(n), x, n),
    "correlation": correlation,
    "covariance": lambda x, y, n: pl.rolling_cov(x, y, window_size=n),
}


def ranks_correlated(term, operands):
    pairs = zip(term.operands, operands, strict=True)
    return [x for given, x in pairs if term.name == "correlation" and "rank" in given.name]


def has_gaps(term):
    """Ranks are often flat, and so have no correlation. A difference of prices is often 0."""
    return isinstance(term, Term) and (
        bool(ranks_correlated(term, term.operands))
        or (term.name == "divide" and getattr(term.operands[1], "name", "") == "subtract")
        or any(map(has_gaps, term.operands))
    )


def roll(term, operands):
    window = ROLLING[term.name](*operands, term.days)
    # Polars may leave rounding in the variance of a flat window.
    for x in ranks_correlated(term, operands):
        window = pl.when(x.rolling_max(term.days) > x.rolling_min(term.days)).then(window)
    if any(map(has_gaps, term.operands)):
        return window.over("symbol", operands[0].is_null())
    return pl.when(pl.col("day") >= term.days - (term.name != "delay")).then(window)


def query(frame, formulas):
    """Each window and cross-section is a column, made once, in the first stage that can."""
    stages = defaultdict(dict)

    def as_column(value, stage):
        name = f"{stage}_{len(stages[stage])}"
        stages[stage][name] = value
        return pl.col(name), stage + 1

    @functools.cache
    def translate(term):
        """An expression, and the first stage that can use it."""
        if not isinstance(term, Term):
            return pl.lit(float(term)), 0
        if not term.operands:
            return pl.col(term.name), 0
        if term.name in DAILY:
            operands, ready = zip(*map(translate, term.operands), strict=True)
            return DAILY[term.name](*operands), max(ready)
        operands, ready = zip(*map(stored, term.operands), strict=True)
        value = roll(term, operands) if term.days else ACROSS[term.name](*operands)
        return as_column(value, max(ready))

    @functools.cache
    def stored(term):
        return as_column(*translate(term)) if term.name in DAILY else translate(term)

    results = {name: finite(translate(term)[0]) for name, term in formulas.items()}
    lazy = frame.lazy().with_columns(day=pl.int_range(pl.len()).over("symbol"))
    for stage in sorted(stages):
        lazy = lazy.with_columns(**stages[stage])
    return lazy.select(**results)
