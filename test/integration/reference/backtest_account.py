"""The books of a backtest: cash, positions and trades. A side is 1 for long and -1 for short."""

import math
from dataclasses import dataclass, field, replace
from datetime import date

from reference.language import calculate, holds, ties


@dataclass
class Trade:
    symbol: str
    side: int
    entry_date: date
    entry_price: float
    shares: float
    costs: float
    dividends: float = 0.0
    exit_date: date | None = None
    exit_price: float | None = None
    reason: str | None = None

    def profit(self, last_close):
        move = calculate("-", self.exit_price or last_close, self.entry_price)
        return calculate("+", self.side * self.shares * move, self.dividends - self.costs)

    def part(self, shares):
        """Some of the shares, with their part of the costs and dividends."""
        share = shares / self.shares
        return replace(
            self, shares=shares, costs=self.costs * share, dividends=self.dividends * share
        )


@dataclass
class Position:
    side: int
    fill: float
    limits: dict  # for each reason but the time, a function from a price to the distance from it
    best: float  # of the fill and the closes since
    days_left: float
    lots: list = field(default_factory=list)

    @property
    def shares(self):
        return math.fsum(lot.shares for lot in self.lots)

    def stop(self):
        """The price and the reason of the nearer stop, or None."""
        nearer = None
        for reason, start in ("stop loss", self.fill), ("trailing stop", self.best):
            if reason in self.limits:
                price = start - self.side * self.limits[reason](start)
                if nearer is None or holds(">", self.side * price, self.side * nearer[0]):
                    nearer = price, reason
        return nearer

    def target(self):
        if "take profit" not in self.limits:
            return None
        return self.fill + self.side * self.limits["take profit"](self.fill), "take profit"

    def limit_within(self, low, high):
        """The price and the reason of the limit that those prices reach, or None."""
        worst, best = (low, high) if self.side > 0 else (high, low)
        if (stop := self.stop()) and holds("<=", self.side * worst, self.side * stop[0]):
            return stop
        if (target := self.target()) and holds(">=", self.side * best, self.side * target[0]):
            return target
        return None


class Account:
    def __init__(self, cash, only_long):
        self.cash, self.only_long = cash, only_long
        self.positions, self.closed = {}, []
        self.fills = []  # each has the symbol, action, shares, price and reason
        self.interest = 0.0

    def held(self, symbol):
        """The shares, which are negative for a short."""
        position = self.positions.get(symbol)
        return position.side * position.shares if position else 0.0

    def equity(self, prices):
        return self.cash + sum(self.held(symbol) * prices[symbol] for symbol in self.positions)

    def trades(self):
        return self.closed + [lot for held in self.positions.values() for lot in held.lots]

    def earn(self, interest):
        self.cash += interest
        self.interest += interest

    def pay_borrowing_fee(self, symbol, each):
        for lot in self.positions[symbol].lots:
            lot.costs += lot.shares * each
            self.cash -= lot.shares * each

    def pay_dividend(self, symbol, each):
        for lot in self.positions[symbol].lots:
            lot.dividends += lot.side * lot.shares * each
            self.cash += lot.side * lot.shares * each

    def add(self, day, symbol, shares, price, costs, reason):
        side = self.positions[symbol].side
        self.positions[symbol].lots.append(Trade(symbol, side, day, price, shares, costs))
        self.cash -= side * shares * price + costs
        self.fills.append((symbol, "buy" if side > 0 else "short", shares, price, reason))

    def remove(self, day, symbol, shares, price, costs, reason):
        position = self.positions[symbol]
        self.cash += position.side * shares * price
        if self.only_long:
            costs = min(costs, self.cash)
        self.cash -= costs
        self.fills.append((symbol, "sell" if position.side > 0 else "cover", shares, price, reason))
        sold = 0.0
        while position.lots and not ties(sold, shares):
            lot = position.lots.pop(0)
            if holds(">", sold + lot.shares, shares):
                position.lots.insert(0, lot.part(sold + lot.shares - shares))
                lot = lot.part(shares - sold)
            sold += lot.shares
            lot.costs += costs * lot.shares / shares
            self.closed.append(replace(lot, exit_date=day, exit_price=price, reason=reason))
        if not position.lots:
            del self.positions[symbol]
