"""What a backtest's sentence says for one set of parameters, and what that asks for on a day.

A formula is a function from a symbol to a series or a condition, as language.py has them.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from reference.research import place_of


def is_true(formula, symbol, day):
    return formula is not None and bool(formula(symbol).get(day))


def in_order(values, sign):
    """The symbols from the highest value, or for a sign of -1 the lowest, and then by name."""
    return sorted(values, key=lambda symbol: place_of(symbol, values, sign))


@dataclass
class Basket:
    """One side of some targets. With no count, it has every stock that meets the condition."""

    side: int
    when: Callable | None = None
    count: int | None = None
    by: Callable | None = None
    sign: int = 1

    def choose(self, symbols, day):
        symbols = [s for s in symbols if self.when is None or is_true(self.when, s, day)]
        if self.count is None:
            return symbols
        values = {s: self.by(s)[day] for s in symbols if day in self.by(s)}
        return in_order(values, self.sign)[: self.count]


@dataclass
class Rules:
    entries: dict = field(default_factory=dict)  # a condition for each side
    exits: dict = field(default_factory=dict)
    baskets: list = field(default_factory=list)
    mix: dict = field(default_factory=dict)  # a weight for each symbol
    weighted_by: Callable | None = None
    rebalanced: str = "month"
    timing: str = "next open"
    limits: dict = field(default_factory=dict)  # for each reason, a fraction or a formula
    sell_after: float = math.inf
    positions: int = 10
    preference: Callable | None = None
    preference_sign: int = 1
    costs: float = 0.0
    commission: float = 0.0
    borrow: float = 0.0
    cash_rate: Callable = lambda _: 0.0
    start: float = 100_000.0
    whole_shares: bool = False

    @property
    def has_targets(self):
        return bool(self.baskets or self.mix)

    @property
    def only_long(self):
        sides = [*self.entries, *(basket.side for basket in self.baskets), *self.mix.values()]
        return min(sides) > 0

    def fee(self, value):
        return self.costs * abs(value) + self.commission

    def limits_on(self, symbol, day):
        """As a position keeps them, or None if one of them has no amount above 0."""
        limits = {"time": self.sell_after}
        for reason, size in self.limits.items():
            if not callable(size):
                limits[reason] = lambda price, fraction=size: price * fraction
            elif (amount := size(symbol).get(day, 0)) > 0:
                limits[reason] = lambda _, amount=amount: amount
            else:
                return None
        return limits

    def admits(self, symbol, side, day):
        return not is_true(self.exits.get(1 if side > 0 else -1), symbol, day)

    def entry_side(self, symbol, day):
        for side in 1, -1:
            if is_true(self.entries.get(side), symbol, day) and self.admits(symbol, side, day):
                return side
        return None

    def weights(self, symbols, day):
        """Of those symbols, which are the members that trade on the day. A short's is negative."""
        if self.mix:
            return {s: weight for s, weight in self.mix.items() if self.admits(s, weight, day)}
        sizes = {s: self.weighted_by(s).get(day, 0) if self.weighted_by else 1 for s in symbols}
        weights = {}
        for basket in self.baskets:
            eligible = [s for s in symbols if sizes[s] > 0 and self.admits(s, basket.side, day)]
            chosen = basket.choose(eligible, day)
            for symbol in chosen:
                weight = basket.side * sizes[symbol] / sum(sizes[s] for s in chosen)
                weights[symbol] = weights.get(symbol, 0) + weight
        return weights
