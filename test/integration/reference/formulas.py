"""The notation of "101 Formulaic Alphas", as trees that pandas or Polars can then work out."""

import math
from dataclasses import dataclass


def operation(name):
    return lambda *operands: Term(name, operands)


def reflected(name):
    return lambda right, left: Term(name, (left, right))


def windowed(name):
    """The last argument is a number of days, which the paper rounds down."""
    return lambda *arguments: Term(name, arguments[:-1], math.floor(arguments[-1]))


@dataclass(frozen=True)
class Term:
    """A column if it has no operands. Equal terms hash alike, so each is worked out once."""

    name: str
    operands: tuple = ()
    days: int = 0

    __add__, __radd__ = operation("add"), reflected("add")
    __sub__, __rsub__ = operation("subtract"), reflected("subtract")
    __mul__, __rmul__ = operation("multiply"), reflected("multiply")
    __truediv__, __rtruediv__ = operation("divide"), reflected("divide")
    __lt__, __gt__ = operation("less"), reflected("less")
    __pow__ = operation("power")
    __abs__ = operation("abs")

    def __neg__(self):
        return -1 * self


open_, high, low, close, volume, cap = map(Term, ["open", "high", "low", "close", "volume", "cap"])

log, sign, greater, lesser, where = map(operation, ["log", "sign", "greater", "lesser", "where"])
rank, scale = map(operation, ["rank", "scale"])

delay, ts_sum, ts_min, ts_max = map(windowed, ["delay", "sum", "min", "max"])
product, stddev, decay_linear = map(windowed, ["product", "stddev", "decay_linear"])
ts_rank, ts_argmax, ts_argmin = map(windowed, ["ts_rank", "argmax", "argmin"])
correlation, covariance = map(windowed, ["correlation", "covariance"])
slope, r_squared, residual = map(windowed, ["slope", "r_squared", "residual"])
upper_quintile, lower_quintile = map(windowed, ["upper_quintile", "lower_quintile"])

vwap = (high + low + close) / 3


def neutralize(x, level):
    return Term("neutralize", (x, Term(level)))


def delta(x, days):
    return x - delay(x, days)


def mean(x, days):
    return ts_sum(x, days) / days
