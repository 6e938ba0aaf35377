"""A portfolio's properties, worked out plainly from doc/portfolios.md."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date

DUST = 1e-9


@dataclass(frozen=True)
class Entry:
    """A line of a ledger, or with the action `hold`, a holding, which may have no date."""

    date: date | None
    action: str
    symbol: str | None = None
    shares: float = 0
    price: float = 0
    fee: float = 0
    amount: float = 0


class Account:
    def __init__(self):
        self.lots = defaultdict(list)
        self.prices = {}
        self.realised = self.income = self.fees = self.balance = 0
        self.funded = False

    def trade(self, symbol, shares, price):
        """Gives the values of the shares that it opens and closes."""
        lots, closed = self.lots[symbol], 0
        while lots and abs(shares) > DUST and lots[0][0] * shares < 0:
            held, paid = lots.pop(0)
            part = math.copysign(min(abs(held), abs(shares)), held)
            self.realised += part * (price - paid)
            closed += abs(part) * price
            shares += part
            if abs(held - part) > DUST:
                lots.insert(0, (held - part, paid))
        if abs(shares) > DUST:
            lots.append((shares, price))
        return abs(shares) * price, closed

    def pay(self, entry):
        """Gives the money that the entry brings from outside."""
        if entry.action == "deposit":
            owed = 0 if self.funded else min(-self.balance, entry.amount)
            self.balance = self.cash + entry.amount - owed
            self.funded = True
            return entry.amount - owed
        if entry.action == "withdraw":
            self.balance -= entry.amount
            return -entry.amount * self.funded
        if entry.action == "hold":
            return entry.shares * entry.price
        fee = entry.amount if entry.action == "fee" else entry.fee
        income = entry.amount if entry.action in ("dividend", "interest") else 0
        self.fees += fee
        self.income += income
        spent = entry.shares * entry.price + fee - income
        self.balance -= spent
        return 0 if self.funded else spent

    @property
    def cash(self):
        return self.balance if self.funded else 0

    def properties(self):
        held = [(n, paid, self.prices[s]) for s, lots in self.lots.items() for n, paid in lots]
        unrealised = sum(n * (price - paid) for n, paid, price in held)
        return {
            "value": self.cash + sum(n * price for n, _, price in held),
            "cash": self.cash,
            "shares": sum(n for n, _, _ in held),
            "exposure": sum(abs(n) * price for n, _, price in held),
            "cost_basis": sum(n * paid for n, paid, _ in held),
            "realised": self.realised,
            "unrealised": unrealised,
            "income": self.income,
            "fees": self.fees,
            "position": self.realised + unrealised + self.income - self.fees,
        }


def split_since(splits, symbol, day):
    return math.prod(ratio for s, on, ratio in splits if s == symbol and day and on > day)


def restated(entry, splits):
    """In today's shares, which are below 0 for a sale."""
    ratio = split_since(splits, entry.symbol, entry.date)
    sign = -1 if entry.action in ("sell", "short") else 1
    return replace(entry, shares=sign * entry.shares * ratio, price=entry.price / ratio)


def days_of(entries, closes):
    days = {e.date for e in entries if e.date and e.action != "hold"}
    days |= {day for e in entries for day in closes.get(e.symbol, ())}
    undated = [min(closes[e.symbol]) for e in entries if not e.date]
    first = max(undated) if undated else min(e.date for e in entries)
    return sorted(day for day in days if day >= first)


def run(entries, closes, splits=()):
    """The properties on each day, with the `flows` of money from outside so far.

    `closes` has each symbol's raw closes by date, and `splits` has (symbol, date, ratio).
    """
    waiting = [restated(entry, splits) for entry in entries]
    waiting.sort(key=lambda entry: (entry.date or date.min, entry.action != "deposit"))
    account, rows, flows = Account(), {}, []
    last, growth, peak = account.properties(), 1, 1
    for day in days_of(entries, closes):
        opened = closed = deposits = unearned = 0
        while waiting and (waiting[0].date or day) <= day:
            entry = waiting.pop(0)
            brought = account.pay(entry)
            if entry.action == "hold":
                close = closes[entry.symbol][day] / split_since(splits, entry.symbol, day)
                account.trade(entry.symbol, entry.shares, entry.price)
                unearned += entry.shares * (close - entry.price)
            elif entry.shares:
                more, less = account.trade(entry.symbol, entry.shares, entry.price)
                opened, closed = opened + more, closed + less
                account.prices[entry.symbol] = entry.price
            deposits += brought * (entry.action == "deposit")
            flows.append((day, brought))
        for symbol, series in closes.items():
            if day in series:
                account.prices[symbol] = series[day] / split_since(splits, symbol, day)
        row = account.properties()
        stake = last["value"] + deposits if account.funded else 0
        if stake <= DUST:
            stake = max(last["exposure"] + max(opened - closed, 0), opened)
        gain = row["position"] - last["position"] - unearned
        row["ret"] = gain / stake if stake > DUST else None
        growth *= 1 + (row["ret"] or 0)
        peak = max(peak, growth)
        row["drawdown"] = 100 * (1 - growth / peak)
        rows[day] = last = row | {"flows": list(flows)}
    return rows


def grown(flows, day, rate):
    """What each flow comes to by the day, at a yearly rate."""
    return [amount * (1 + rate) ** ((day - on).days / 365) for on, amount in flows]
