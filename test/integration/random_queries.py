"""Random markets, and random queries that can both spell themselves and say what they mean."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta

import reference

FIRST_DAY = date(2019, 12, 2)
SYMBOLS = ["A", "BRK.B", "LOW", "ON", "^GSPC"]
PROPERTIES = ["close", "low", "volume"]
SPELLINGS = {
    "<": ["<", "less than"],
    "<=": ["<=", "at most"],
    "=": ["=", "exactly"],
    "!=": ["!=", "<>"],
    ">=": [">=", "at least"],
    ">": [">", "more than"],
}
OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}


def random_market(rng):
    """{symbol: {date: row}}, with late listings, halts, seven-day weeks, NULLs, zeros and ties."""
    market = {}
    for symbol in SYMBOLS:
        first, length = rng.choice([0, 0, 40, 200]), rng.choice([3, 120, 260, 450])
        gaps, nulls = rng.choice([0, 0.05, 0.5]), rng.choice([0, 0, 0.1])
        tick, weekends = rng.choice([0.25, 0.01]), rng.random() < 0.3
        price, rows = rng.choice([2, 40, 400]), {}
        for day in (FIRST_DAY + timedelta(first + i) for i in range(length)):
            price += rng.randint(-3, 3)
            if rows and (rng.random() < gaps or (day.weekday() > 4 and not weekends)):
                continue
            values = [round(price * tick, 2), round((price - rng.randint(0, 2)) * tick, 2)]
            values.append(rng.randint(0, 5) * 100)
            rows[day] = [None if rng.random() < nulls else value for value in values]
        market[symbol] = rows
    return market


@dataclass
class Scope:
    market: dict
    stock: str | None
    known: set = field(default_factory=set)  # the dates on which some test is known

    def read(self, symbol, name):
        column = PROPERTIES.index(name)
        rows = self.market[symbol or self.stock].items()
        return {day: float(row[column]) for day, row in rows if row[column] is not None}


@dataclass
class Phrase:
    """An expression's meaning is a series or constant; a condition's is a function of the date."""

    text: str
    meaning: Callable


class Generator:
    def __init__(self, rng):
        self.rng = rng
        self.for_each = rng.random() < 0.5

    def pick(self, *choices):
        return self.rng.choice(choices)

    def period(self):
        if self.rng.random() < 0.7:
            return self.pick(1, 2, 3, 5, 9, 17, 40), "day"
        return self.pick((1, "week"), (3, "week"), (1, "month"), (1, "quarter"), (1, "year"))

    @staticmethod
    def spell(period):
        count, unit = abs(period[0]), period[1]
        return f"{count} {unit}{'' if count == 1 else 's'}"

    def constant(self):
        value = self.pick(0, 1, 2, 0.25, 0.5, 10, 100, 300)
        if self.rng.random() < 0.03:
            return Phrase("(1 / 0)", lambda _: None)
        return Phrase(str(value), lambda _: float(value))

    def operand(self, depth):
        return self.constant() if self.rng.random() < 0.35 else self.series(depth)

    def read(self):
        name = self.pick("close", *PROPERTIES)
        if self.for_each and self.rng.random() < 0.8:
            return Phrase(name, lambda scope: scope.read(None, name))
        symbol = self.pick(*SYMBOLS)
        spelt = self.pick(symbol, symbol.lower(), f'"{symbol}"')
        text = f'"{symbol}"' if name == "close" and self.pick(0, 1) else f"{name} of {spelt}"
        return Phrase(text, lambda scope: scope.read(symbol, name))

    def series(self, depth):
        if depth == 0:
            return self.read()
        make = self.pick(self.read, self.aggregate, self.aggregate, self.offset, self.arithmetic)
        return make() if make == self.read else make(depth - 1)

    def aggregate(self, depth):
        name = self.pick("average", "sum", "min", "max", "move", "pcmove")
        period = self.period() if self.rng.random() < 0.85 else None
        x = self.series(depth)
        inner = f"({x.text})" if x.text.endswith(("ago", "later")) else x.text
        return Phrase(
            f"{self.pick('the ', '')}{self.spell(period) + ' ' if period else ''}{name} of {inner}",
            lambda scope: reference.aggregate(name, x.meaning(scope), period),
        )

    def offset(self, depth):
        x, period, word = self.series(depth), self.period(), self.pick("ago", "ago", "later")
        distance = reference.back(period) if word == "ago" else period
        return Phrase(
            f"{x.text} {self.spell(period)} {word}",
            lambda scope: reference.shift(x.meaning(scope), distance),
        )

    def arithmetic(self, depth):
        op = self.pick(*"++--**//^")
        x, y = self.rng.sample([self.series(depth), self.operand(depth)], 2)
        if op == "^":
            power = self.pick(2, 0.5, -1, 3)
            x, y = self.series(depth), Phrase(str(power), lambda _: float(power))
        return Phrase(
            f"({x.text} {op} {y.text})",
            lambda scope: reference.pointwise(
                lambda a, b: reference.calculate(op, a, b), x.meaning(scope), y.meaning(scope)
            ),
        )

    def range_end(self, side):
        if self.rng.random() < 0.25:
            return "the current day", (0, "day")
        period = self.period()
        distance = reference.back(period) if side == "previous" else period
        return f"{self.pick('the ', '')}{side} {self.spell(period)}", distance

    def interval(self):
        kind = self.pick(None, None, None, "over", "over", "from")
        if kind is None:
            return "", None
        if kind == "over":
            period = self.period()
            return f" over {self.spell(period)}", ("over", period)
        start, stop = self.range_end("previous"), self.range_end("next")
        return f" from {start[0]} to {stop[0]}", ("from", start[1], stop[1])

    def operator(self):
        op = self.pick(*SPELLINGS, ">", "<")
        return op, self.pick(*SPELLINGS[op])

    @staticmethod
    def test(text, truths, negated=False):
        def meaning(scope):
            known = truths(scope)
            if not isinstance(known, dict):
                return lambda _: known
            scope.known |= set(known)
            return lambda day: known[day] != negated if day in known else None

        return Phrase(text, meaning)

    def comparison(self):
        x, y, (op, spelt), (suffix, interval) = (
            self.series(2) if self.rng.random() < 0.9 else self.constant(),
            self.operand(2),
            self.operator(),
            self.interval(),
        )
        verb = self.pick("is ", "") if spelt[0].isalpha() else ""
        return self.test(
            f"{x.text} {verb}{spelt} {y.text}{suffix}",
            lambda scope: reference.comparison(op, x.meaning(scope), y.meaning(scope), interval),
        )

    def cross(self):
        x, y, side = self.series(1), self.operand(2), self.pick("above", "below", "")
        verb = self.pick("crosses", "crosses", "does not cross", "not crosses")
        suffix, interval = self.interval()
        return self.test(
            f"{x.text} {verb} {side} {y.text}{suffix}",
            lambda scope: reference.cross(side, x.meaning(scope), y.meaning(scope), interval),
            negated="not" in verb,
        )

    def change(self):
        x, up, negated = self.series(1), self.pick(True, False), self.rng.random() < 0.25
        start = f"{x.text} is {'not ' if negated else ''}{'up' if up else 'down'}"
        suffix, interval = self.interval()
        kind = self.pick(None, "amount", "by", "percent", "series")
        if kind is None:
            return self.test(
                start + suffix, lambda s: reference.change(up, x.meaning(s), interval), negated
            )
        op, spelt = self.operator()
        op = OPPOSITES[op] if negated else op
        y = {"amount": self.constant(), "series": self.series(1)}.get(kind, self.operand(1))
        text = f"{'by ' if kind == 'by' else ''}{spelt} {y.text}{'%' if kind == 'percent' else ''}"
        return self.test(
            f"{start} {text}{suffix}",
            lambda s: reference.change(up, x.meaning(s), interval, op, y.meaning(s), kind),
        )

    def dates(self):
        a = FIRST_DAY + timedelta(self.rng.randint(0, 450))
        b = a + timedelta(self.pick(0, 10, 90))
        text, truth = self.pick(
            (f"is {a}", lambda day: day == a),
            (f"is not '{a}'", lambda day: day != a),
            (f"is after {a}", lambda day: day > a),
            (f'is before "{a}"', lambda day: day < a),
            (f"is from {a} to {b}", lambda day: a <= day <= b),
            (f"is after {a} and before {b}", lambda day: a < day < b),
        )
        return Phrase(f"date {text}", lambda _: truth)

    def logic(self, word, a, b):
        def meaning(scope):
            left, right = a.meaning(scope), b.meaning(scope)
            return lambda day: reference.connect(word, left(day), right(day))

        return Phrase(f"({a.text} {word} {b.text})", meaning)

    def condition(self, depth):
        kind = self.pick("test", "test", "and", "or", "not") if depth else "test"
        if kind == "test":
            return self.pick(self.comparison, self.cross, self.change, self.dates)()
        a = self.condition(depth - 1)
        if kind != "not":
            return self.logic(kind, a, self.condition(depth - 1))

        def meaning(scope):
            truth = a.meaning(scope)
            return lambda day: None if truth(day) is None else not truth(day)

        return Phrase(f"not {a.text}", meaning)

    def query(self):
        """Its meaning takes a market, and gives the rows of mimsy() in order."""
        attributes = [self.series(3)] + [self.operand(2) for _ in range(self.pick(0, 0, 1, 2))]
        condition = self.condition(2) if self.rng.random() < 0.9 else None
        if self.rng.random() < 0.4:
            condition = self.logic("and", self.dates(), condition) if condition else self.dates()
        text = "for each stock select " if self.for_each else "select "
        text += ", ".join(f"{x.text} as a{i}" for i, x in enumerate(attributes))

        def rows_of(scope):
            values = [x.meaning(scope) for x in attributes]
            truth = condition.meaning(scope) if condition else lambda _: True
            for day in sorted(scope.known.union(*(x for x in values if isinstance(x, dict)))):
                for i, x in enumerate(values if truth(day) else []):
                    if (value := x.get(day) if isinstance(x, dict) else x) is not None:
                        yield day, scope.stock, f"a{i}", day, 0, value

        stocks = sorted(SYMBOLS) if self.for_each else [None]
        return Phrase(
            f"{text} when {condition.text}" if condition else text,
            lambda market: [row for stock in stocks for row in rows_of(Scope(market, stock))],
        )
