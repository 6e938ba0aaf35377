"""A backtest's days, one by one and in the manual's steps, with no code from the product.

A market gives `read(symbol, property)`, restated for splits, and `dividends[symbol]`. A universe
has each symbol's stays in the group.
"""

import copy
import math
from dataclasses import dataclass
from itertools import pairwise

from reference.backtest_account import Account, Position
from reference.backtest_rules import in_order, is_true
from reference.language import holds
from reference.research import is_member, periods

LONGEST_HALT = 400


@dataclass
class Entry:
    side: int
    limits: dict
    preference: float | None


@dataclass
class Target:
    weight: float
    limits: dict | None


def whole(shares):
    nearest = round(shares)
    return float(nearest if math.isclose(shares, nearest, rel_tol=1e-11) else math.trunc(shares))


def bar(market, symbol, day):
    close = market.read(symbol, "close")[day]
    opening = market.read(symbol, "open").get(day, close)
    low = market.read(symbol, "low").get(day, min(opening, close))
    high = market.read(symbol, "high").get(day, max(opening, close))
    return {"open": opening, "low": low, "high": high, "close": close}


def delistings(closes, last_day):
    days = list(closes)
    ends = {a for a, b in pairwise(days) if (b - a).days > LONGEST_HALT} | set(days[-1:])
    return {day for day in ends if day < last_day}


def period_ends(days, unit):
    return days if unit == "day" else [group[-1] for group, over in periods(days, unit) if over]


class Simulation:
    """One account, on some `days` of the whole test's `calendar`.

    `schedule` has the rules that are first judged on each of some days, the first included.
    """

    def __init__(self, market, universe, calendar, days, schedule):
        self.market, self.universe, self.calendar, self.days = market, universe, calendar, days
        self.schedule, self.rules = schedule, schedule[days[0]]
        self.start = self.rules.start
        self.account = Account(self.start, self.rules.only_long)
        self.closes = {}  # the last of each stock
        self.exits, self.entries, self.targets = set(), {}, {}  # orders that wait for a day
        self.history = []  # of the equity, the cash and the value of longs and shorts
        self.delistings = {s: delistings(market.read(s, "close"), days[-1]) for s in universe}
        self.target_days = {*schedule, *period_ends(calendar, self.rules.rebalanced)}
        for before, self.day in pairwise([None, *days]):
            self.run_day(before)

    def run_day(self, before):
        trading = [s for s in sorted(self.universe) if self.day in self.market.read(s, "close")]
        bars = {symbol: bar(self.market, symbol, self.day) for symbol in trading}
        opens, closes = ({s: bars[s][name] for s in bars} for name in ("open", "close"))
        if before:
            self.accrue(before, trading)
        at_open = self.rules.timing == "next open"

        if at_open:
            self.fill_exits(opens)
        for symbol, position in self.held_among(trading):
            if limit := position.limit_within(opens[symbol], opens[symbol]):
                self.close(symbol, opens[symbol], limit[1])
        if at_open:
            self.fill_entries(opens)
        for symbol, position in self.held_among(trading):
            if limit := position.limit_within(bars[symbol]["low"], bars[symbol]["high"]):
                self.close(symbol, *limit)
        if self.rules.timing == "close":
            self.judge(trading)
        if not at_open:
            self.fill_exits(closes)
            self.fill_entries(closes)

        self.closes |= closes
        for symbol, position in self.held_among(trading):
            position.best = (max if position.side > 0 else min)(position.best, closes[symbol])
            if self.day in self.delistings[symbol]:
                self.close(symbol, closes[symbol], "delisted")
        if self.rules.timing != "close":
            self.judge(trading)
        account = self.account
        gross = sum(abs(account.held(s)) * self.closes[s] for s in account.positions)
        self.history.append((account.equity(self.closes), account.cash, gross))

    def held_among(self, symbols):
        return [(s, self.account.positions[s]) for s in symbols if s in self.account.positions]

    def last_day_of(self, symbol):
        return max((d for d in self.market.read(symbol, "close") if d <= self.day), default=None)

    def is_listed(self, symbol):
        """Whether it will trade again, after a halt if need be."""
        last = self.last_day_of(symbol)
        return last is not None and last not in self.delistings[symbol]

    def takes_signals(self, symbol):
        fills_now = self.rules.timing == "close" and self.last_day_of(symbol) == self.day
        return fills_now or self.is_listed(symbol)

    def is_in_long_gap(self, symbol):
        """An order for it would fill in what is usually another company."""
        later = [d for d in self.market.read(symbol, "close") if self.day < d <= self.calendar[-1]]
        return bool(later and self.last_day_of(symbol)) and not self.takes_signals(symbol)

    def limits_of(self, symbol):
        """A halted stock of a mix has the amounts of its last day in the test."""
        last = self.last_day_of(symbol)
        is_known = last == self.day or (self.is_listed(symbol) and last >= self.days[0])
        return self.rules.limits_on(symbol, last if is_known else None)

    def accrue(self, before, trading):
        account, years = self.account, (self.day - before).days / 365
        account.earn(account.cash * self.rules.cash_rate(before) * years)
        for symbol, position in account.positions.items():
            if position.side < 0:
                account.pay_borrowing_fee(symbol, self.closes[symbol] * self.rules.borrow * years)
        for symbol, position in self.held_among(trading):
            account.pay_dividend(symbol, self.market.dividends[symbol].get(self.day, 0))
            position.days_left -= 1

    def judge(self, trading):
        self.rules = self.schedule.get(self.day, self.rules)
        rules, day = self.rules, self.day
        for symbol, position in self.account.positions.items():
            if is_true(rules.exits.get(position.side), symbol, day):
                self.exits.add(symbol)
        members = [symbol for symbol, stays in self.universe.items() if is_member(stays, day)]
        if rules.has_targets and day in self.target_days:
            self.targets = dict.fromkeys(self.account.positions, Target(0, None))
            gone = set(filter(self.is_in_long_gap, members))
            eligible = [symbol for symbol in members if symbol in trading and symbol not in gone]
            for symbol, weight in rules.weights(eligible, day).items():
                if symbol not in gone:
                    self.targets[symbol] = Target(weight, self.limits_of(symbol))
        for symbol in filter(self.takes_signals, members):
            side, limits = rules.entry_side(symbol, day), rules.limits_on(symbol, day)
            if side and limits is not None and symbol not in self.account.positions:
                preference = rules.preference and rules.preference(symbol).get(day)
                if symbol not in self.entries or side >= self.entries[symbol].side:
                    self.entries[symbol] = Entry(side, limits, preference)

    def fee(self, shares, price, order):
        """Their part of the costs of an order, which has more shares if it changes sides."""
        order = max(order, shares)
        return self.rules.fee(order * price) * shares / order

    def open(self, symbol, side, shares, price, limits, reason, order=0):
        costs = self.fee(shares, price, order)
        if symbol not in self.account.positions:
            self.account.positions[symbol] = Position(side, price, limits, price, limits["time"])
        self.account.add(self.day, symbol, shares, price, costs, reason)

    def reduce(self, symbol, shares, price, reason, order=0):
        costs = self.fee(shares, price, order)
        self.account.remove(self.day, symbol, shares, price, costs, reason)

    def close(self, symbol, price, reason):
        self.reduce(symbol, self.account.positions[symbol].shares, price, reason)
        self.exits.discard(symbol)
        self.targets.pop(symbol, None)

    def fill_exits(self, prices):
        for symbol, position in self.held_among(prices):
            if symbol in self.exits:
                self.close(symbol, prices[symbol], "signal")
            elif position.days_left <= 0:
                self.close(symbol, prices[symbol], "time")

    def fill_entries(self, prices):
        if self.rules.has_targets:
            self.rebalance(prices)
            return
        rules, account = self.rules, self.account
        due = {symbol: self.entries.pop(symbol) for symbol in prices if symbol in self.entries}
        ranked = {s: entry.preference for s, entry in due.items() if entry.preference is not None}
        share = (self.history[-1][0] if self.history else self.start) / rules.positions
        for symbol in in_order(ranked, rules.preference_sign) + sorted(due.keys() - ranked.keys()):
            if symbol in account.positions or len(account.positions) >= rules.positions:
                continue
            budget, entry = min(share, account.cash), due[symbol]
            shares = (budget - rules.commission) / (prices[symbol] * (1 + rules.costs))
            shares = whole(shares) if rules.whole_shares else shares
            if shares > 0 and holds(">=", budget, share / 10):
                self.open(symbol, entry.side, shares, prices[symbol], entry.limits, "signal")

    def rebalance(self, prices):
        rules, account = self.rules, self.account
        due = {symbol: self.targets.pop(symbol) for symbol in prices if symbol in self.targets}
        for symbol, target in due.items():
            if target.limits is None and target.weight * account.held(symbol) <= 0:
                due[symbol] = Target(0, None)
        if not due:
            return
        equity = self.equity_after_costs(due, prices)
        wanted = {symbol: target.weight * equity / prices[symbol] for symbol, target in due.items()}
        if rules.whole_shares:
            wanted = {symbol: whole(shares) for symbol, shares in wanted.items()}

        flips = {s: abs(n - account.held(s)) for s, n in wanted.items() if n * account.held(s) < 0}
        for symbol, position in self.held_among(due):
            kept = max(position.side * wanted[symbol], 0)
            if holds("<", kept, position.shares):
                shares = position.shares - kept
                self.reduce(symbol, shares, prices[symbol], "rebalance", flips.get(symbol, 0))
        more = {
            symbol: abs(shares) - abs(account.held(symbol))
            for symbol, shares in wanted.items()
            if holds(">", abs(shares), abs(account.held(symbol)))
        }
        if account.only_long:
            more = self.affordable(more, prices)
        for symbol, shares in more.items():
            side, order = 1 if wanted[symbol] > 0 else -1, flips.get(symbol, 0)
            self.open(symbol, side, shares, prices[symbol], due[symbol].limits, "rebalance", order)

    def equity_after_costs(self, due, prices):
        """The costs depend on it, so each guess gives a better one."""
        before = guess = max(self.account.equity(self.closes | prices), 0)
        for _ in range(20):
            costs = 0
            for symbol, target in due.items():
                held, wanted = self.account.held(symbol) * prices[symbol], target.weight * guess
                if abs(wanted - held) > 1e-11 * abs(held):
                    costs += self.rules.fee(wanted - held)
            guess = max(before - costs, 0)
        return guess

    def affordable(self, purchases, prices):
        value = sum(shares * prices[symbol] for symbol, shares in purchases.items())
        needed = value * (1 + self.rules.costs)
        cash = self.account.cash - self.rules.commission * len(purchases)
        rounding = 1e-11 * self.start
        if needed <= cash + rounding:
            return purchases
        if cash <= rounding:
            return {}
        rounded = whole if self.rules.whole_shares else float
        shrunk = {symbol: rounded(shares * cash / needed) for symbol, shares in purchases.items()}
        return {symbol: shares for symbol, shares in shrunk.items() if shares > 0}

    def orders(self):
        """Each has the symbol, action, shares, type, price and reason."""
        after = copy.copy(self)
        after.account = copy.deepcopy(self.account)
        after.exits, after.entries = set(self.exits), dict(self.entries)
        after.targets = dict(self.targets)
        after.account.fills.clear()
        listed = filter(self.is_listed, sorted(self.universe))
        prices = {s: self.market.read(s, "close")[self.last_day_of(s)] for s in listed}
        for position in after.account.positions.values():
            position.days_left -= 1
        after.fill_exits(prices)
        after.fill_entries(prices)
        orders = [(*fill[:3], "market", *fill[3:]) for fill in after.account.fills]
        for symbol, position in after.account.positions.items():
            action = "sell" if position.side > 0 else "cover"
            for kind, limit in ("stop", position.stop()), ("limit", position.target()):
                if limit:
                    orders.append((symbol, action, position.shares, kind, *limit))
        return orders
