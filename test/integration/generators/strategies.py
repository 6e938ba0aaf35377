"""Random backtests that can both spell themselves and say what they mean."""

import functools
import re

from generators.bars import GROUP, INDEX, RATE, STOCKS
from generators.queries import Phrase
from reference import language, research
from reference.backtest_results import Plan
from reference.backtest_rules import Basket, Rules

ALWAYS = [(None, None)]
REBALANCED = {
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
}


def bound(formula, parameters):
    """The formula as a function of the symbol alone, which works each series out once."""
    return formula and functools.cache(lambda symbol: formula.meaning(symbol, parameters))


def spell_sweep(name, values):
    if len(values) == 2 and values[0] < values[1]:
        return f"for {name} from {values[0]} to {values[1]} by {values[1] - values[0]}"
    return f"for {name} in {values}"


class Strategy:
    """A number's meaning takes the parameters, and a formula's takes a symbol before them.

    `subject` is "stocks", "symbol", "separately" or "mix". The other options say whether it may
    have sweeps, shorts, dates, and samples to choose on and to trade on.
    """

    def __init__(self, market, subject=None, sweeps=None, shorts=True, dated=True, samples=True):
        self.rng, self.market = market.rng, market
        self.subject = subject or self.pick(*["stocks"] * 6, "symbol", "separately", "mix")
        self.sweeps = self.chance(0.25) if sweeps is None else sweeps
        self.shorts, self.sampled = shorts, dated and samples and self.chance(0.7)
        self.clauses, self.setters = [], []
        self.plan = Plan({}, self.rules, self.subject == "separately", benchmark=INDEX)
        self.opening = "" if self.subject == "mix" else self.choose_stocks()
        if self.subject == "stocks":
            self.pick(self.signals, self.baskets)()
        elif self.subject == "mix":
            self.mix()
        elif self.chance(0.1):
            self.clause("buy and hold", baskets=lambda _: [Basket(1)])
        else:
            self.signals()
        self.limits()
        self.terms()
        if dated:
            self.dates()
        if self.sampled and self.plan.sweep:
            self.samples()
        self.rng.shuffle(self.clauses)
        if self.opening:
            # With no comma, a year would be the name of a group.
            self.opening += ", " if self.clauses[0].startswith("in ") else self.pick(" ", ", ")

    @property
    def text(self):
        sweeps = [spell_sweep(name, values) for name, values in self.plan.sweep.items()]
        return f"backtest {self.opening}{', '.join(self.clauses + sweeps)}"

    def text_for(self, parameters):
        """With those values in place of the sweep."""
        text = f"backtest {self.opening}{', '.join(self.clauses)}"
        return re.sub(r"\b[nk]\b", lambda name: str(parameters[name[0]]), text)

    def rules(self, parameters):
        rules = Rules(positions=10 if self.subject == "stocks" else 1)
        for setter in self.setters:
            setter(rules, parameters)
        return rules

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def clause(self, text, **fields):
        """Each of the rules' fields is given as a function of the parameters."""

        def setter(rules, parameters):
            for name, meaning in fields.items():
                value, old = meaning(parameters), getattr(rules, name)
                setattr(rules, name, old | value if isinstance(old, dict) else value)

        self.clauses.append(text)
        self.setters.append(setter)

    def number(self, *choices):
        if self.sweeps and len(self.plan.sweep) < 2 and self.chance(0.3):
            name = "nk"[len(self.plan.sweep)]
            count = self.rng.randint(2, min(len(choices), 3))
            self.plan.sweep[name] = tuple(self.rng.sample(choices, count))
            return Phrase(name, lambda parameters: parameters[name])
        return self.constant(*choices)

    def constant(self, *choices):
        value = self.pick(*choices)
        return Phrase(str(value), lambda _: value)

    def price(self):
        name = self.pick("close", "close", "close", "open", "high", "low")
        if self.chance(0.08):
            return Phrase(f"{name} of {INDEX}", lambda *_: self.market.read(INDEX, name))
        return Phrase(name, lambda symbol, _: self.market.read(symbol, name))

    def window(self, x, *names):
        name, n = self.pick(*names), self.number(2, 3, 5, 10)
        return Phrase(
            f"the {n.text} day {name} of {x.text}",
            lambda s, p: language.aggregate(name, x.meaning(s, p), (n.meaning(p), "day")),
        )

    def score(self):
        x = self.price()
        if self.chance(0.2):
            return x
        if self.chance(0.2):
            return Phrase(
                f"the 3 day rsi of {x.text}", lambda s, p: research.rsi(x.meaning(s, p), 3)
            )
        return self.window(x, "move", "pcmove")

    def amount(self):
        if self.chance(0.5):
            return self.window(self.price(), "move")

        def meaning(symbol, _):
            series = [self.market.read(symbol, name) for name in ("high", "low", "close")]
            return {day: 1.5 * value for day, value in research.atr(*series, 4).items()}

        return Phrase("1.5 * the 4 day atr of stock", meaning)

    def condition(self):
        x, kind = self.price(), self.pick("comparison", "comparison", "cross", "change")
        if kind == "change":
            up = self.chance(0.5)
            return Phrase(
                f"{x.text} is {'up' if up else 'down'}",
                lambda s, p: language.change(up, x.meaning(s, p), None),
            )
        if kind == "cross":
            y, side = self.window(x, "average"), self.pick("above", "below")
            return Phrase(
                f"{x.text} crosses {side} {y.text}",
                lambda s, p: language.cross(side, x.meaning(s, p), y.meaning(s, p), None),
            )
        op, names = self.pick(
            (">", ["average", "min"]), ("<", ["average"]), (">=", ["max"]), ("<=", ["min"])
        )
        y = self.window(x, *names)
        return Phrase(
            f"{x.text} {op} {y.text}",
            lambda s, p: language.comparison(op, x.meaning(s, p), y.meaning(s, p), None),
        )

    def choose_stocks(self):
        if self.subject == "symbol":
            symbol = self.pick(*STOCKS)
            self.plan.universe = {symbol: ALWAYS}
            return f'"{symbol}"'
        if self.subject == "separately":
            self.clauses.append("each separately")
        if self.chance(0.3):
            self.plan.universe = self.market.group
            return f"for each stock in {GROUP}"
        self.plan.universe = dict.fromkeys(STOCKS, ALWAYS)
        return "for each stock"

    def signal(self, verb, name, side):
        when = self.condition()
        self.clause(f"{verb} when {when.text}", **{name: lambda p: {side: bound(when, p)}})

    def signals(self):
        for side in self.pick([1], [1], [-1], [1, -1]) if self.shorts else [1]:
            self.signal("buy" if side > 0 else "short", "entries", side)
            if self.chance(0.7):
                self.signal("sell" if side > 0 else "cover", "exits", side)
        if self.chance(0.7 if self.subject == "stocks" else 0.1):
            n, word = self.number(1, 2, 3, 5), self.pick(None, "highest", "lowest")
            by = word and self.score()
            self.clause(
                f"at most {n.text} positions" + (f" preferring the {word} {by.text}" if by else ""),
                positions=n.meaning,
                preference=lambda p: bound(by, p),
                preference_sign=lambda _: -1 if word == "lowest" else 1,
            )

    def baskets(self):
        when = self.condition() if self.chance(0.4) else None
        suffix = f" when {when.text}" if when else ""
        side = -1 if self.shorts and when and self.chance(0.2) else 1
        if side < 0 or self.chance(0.2):
            self.clause(
                f"{'hold' if side > 0 else 'short'} all{suffix}",
                baskets=lambda p: [Basket(side, bound(when, p))],
            )
        else:
            self.ranked_baskets(when, suffix)
        if self.chance(0.25):
            size = self.score()
            self.clause(f"weighted by {size.text}", weighted_by=lambda p: bound(size, p))
        self.rebalancing(side)

    def ranked_baskets(self, when, suffix):
        n, by, sign = self.number(1, 2, 3), self.score(), self.pick(1, -1)
        ends = ["top", "bottom"][::sign]
        text = f"hold the {ends[0]} {n.text} by {by.text}{suffix}"
        sides = [(1, when, n, by, sign)]
        if self.shorts and self.chance(0.35):
            n = self.number(1, 2)
            text += f" and short the {ends[1]} {n.text}"
            if self.chance(0.3):
                by, when = self.score(), self.condition()
                text += f" by {by.text} when {when.text}"
            sides.append((-1, when, n, by, -sign))
        self.clause(
            text,
            baskets=lambda p: [
                Basket(side, bound(when, p), n.meaning(p), bound(by, p), sign)
                for side, when, n, by, sign in sides
            ],
        )

    def mix(self):
        a, b, c = self.rng.sample(STOCKS, 3)
        text, weights = self.pick(
            (f'60% "{a}" and 40% "{b}"', {a: 0.6, b: 0.4}),
            (f'50% "{a}" and 20% "{b}"', {a: 0.5, b: 0.2}),
            (f'"{a}" and "{b}" and "{c}"', dict.fromkeys([a, b, c], 1 / 3)),
        )
        if self.shorts and c not in weights and self.chance(0.4):
            text, weights = f'{text} and short 30% "{c}"', weights | {c: -0.3}
        self.plan.universe = dict.fromkeys(weights, ALWAYS)
        self.clause(f"hold {text}", mix=lambda _: weights)
        self.rebalancing(1)

    def rebalancing(self, side):
        if self.chance(0.85):
            word = self.pick(*REBALANCED, "weekly", "weekly")
            self.clause(f"rebalanced {word}", rebalanced=lambda _: REBALANCED[word])
        if self.chance(0.15):
            self.signal("sell" if side > 0 else "cover", "exits", side)

    def limit(self, reason):
        if self.chance(0.3):
            amount = self.amount()
            self.clause(f"{reason} {amount.text}", limits=lambda p: {reason: bound(amount, p)})
        else:
            n = self.number(2, 5, 10)
            self.clause(f"{reason} {n.text}%", limits=lambda p: {reason: n.meaning(p) / 100})

    def limits(self):
        if self.chance(0.4):
            return
        for reason in "stop loss", "trailing stop", "take profit":
            if self.chance(0.45):
                self.limit(reason)
        if self.chance(0.45):
            n = self.number(1, 2, 5, 9)
            self.clause(f"sell after {n.text} days", sell_after=n.meaning)

    def terms(self):
        if self.chance(0.6):
            timing = self.pick("next open", "next close", "close")
            self.clause(f"at the {timing}", timing=lambda _: timing)
        if self.chance(0.6):
            # Nobody would let a sample choose the costs.
            n = self.constant(1, 2) if self.sampled else self.number(1, 2)
            unit, parts = self.pick((" bp", 10_000), ("%", 100))
            self.clause(f"costs {n.text}{unit}", costs=lambda p: n.meaning(p) / parts)
        if self.chance(0.3):
            commission = self.pick(1, 9.5)
            self.clause(f"commission {commission}", commission=lambda _: commission)
        if self.shorts and self.chance(0.4):
            self.clause("borrow 300 bp", borrow=lambda _: 0.03)
        if self.chance(0.15):
            self.clause("cash earns 2%", cash_rate=lambda _: lambda _: 0.02)
        elif self.chance(0.15):
            self.clause(f"cash earns close of {RATE} * 1%", cash_rate=lambda _: self.last_rate)
        if self.chance(0.3):
            start = self.pick(300, 5000, 1_000_000)
            self.clause(f"starting with {start}", start=lambda _: start)
        if self.chance(0.25):
            self.clause("whole shares", whole_shares=lambda _: True)

    def last_rate(self, day):
        return research.last_known(self.market.read(RATE, "close"), [day]).get(day, 0) / 100

    def dates(self):
        plan, calendar = self.plan, self.market.calendar
        if self.chance(0.08) and "A" in plan.universe:
            year = calendar[70].year
            plan.first, plan.last = (
                calendar[0].replace(year, 1, 1),
                calendar[0].replace(year, 12, 31),
            )
            self.clauses.append(f"in {year}")
        else:
            if self.chance(0.4):
                plan.first = self.pick(*calendar[:20])
                self.clauses.append(f"from {plan.first}")
            if self.chance(0.4):
                plan.last = self.pick(*calendar[80:])
                self.clauses.append(f"to {plan.last}")
        if self.chance(0.2):
            plan.benchmark = self.pick(*STOCKS)
            self.clauses.append(f'against "{plan.benchmark}"')

    def samples(self):
        """Only where some stock trades on every day, so that no sample is empty."""
        plan = self.plan
        days = [day for day in self.market.calendar if plan.first <= day <= plan.last]
        if "A" not in plan.universe or plan.separately or len(days) < 65:
            return
        if self.chance(0.5):
            plan.out_of_sample = self.pick(*days[20:-20])
            self.clauses.append(f"out of sample from {plan.out_of_sample}")
        else:
            months = (days[-1] - days[0]).days // 30
            plan.walk = max(months // 2, 2), max(months // 5, 1)
            spans = ["1 year" if count == 12 else f"{count} months" for count in plan.walk]
            self.clauses.append(f"walk forward {spans[0]} then {spans[1]}")
