"""Random queries that can both spell themselves and say what they mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta

from generators.markets import DERIVED, PORTFOLIOS, SYMBOLS, Market
from reference import language as reference
from reference.finance import in_repeat, steps_around

TODAY_ONLY = (0, "day"), (0, "day")
SPELLINGS = {
    "<": ["<", "less than"],
    "<=": ["<=", "at most"],
    "=": ["=", "exactly"],
    "!=": ["!=", "<>"],
    ">=": [">=", "at least"],
    ">": [">", "more than"],
}
OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}


@dataclass
class Scope:
    market: Market
    stock: str | None
    known: set = field(default_factory=set)  # the dates on which some test is known

    kinds: set = field(default_factory=set)  # of the conditions that have been worked out
    named_dates: set = field(default_factory=set)  # with None for any range of several
    universe: dict | None = None  # each of the query's stocks, with its stays
    peers: dict | None = None  # inside a cross-section, its stocks
    calendar: list | None = None  # the days of the first attribute, once it has been worked out
    recent: Callable | None = None  # gives the days that end with the latest date

    def applied_to(self, symbol):
        return replace(self, stock=symbol or self.stock)


@dataclass
class Phrase:
    """An expression's meaning is a series or constant; a condition's is a function of the date."""

    text: str
    meaning: Callable
    bars: str | None = None  # the unit, if it has a value for each week, month, quarter or year
    returns: Callable | None = None  # what a bare symbol means in a beta or a correlation


def longest(*phrases):
    units = [None, "week", "month", "quarter", "year"]
    return max((phrase.bars for phrase in phrases), key=units.index)


def in_bars(interval, *phrases):
    return interval and (
        interval[0],
        *(reference.in_bars(end, longest(*phrases)) for end in interval[1:]),
    )


class Generator:
    """`commands` must run before the query. What they make is named after `name`."""

    def __init__(self, market, name):
        self.rng, self.market, self.name = market.rng, market, name
        self.for_each = self.rng.random() < 0.5
        self.may_look_ahead = True
        self.commands = []
        self.atoms = []  # to be listed among the attributes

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

    def stock(self):
        """None for the current one."""
        return None if self.for_each and self.rng.random() < 0.8 else self.pick(*SYMBOLS)

    def of(self, name, symbol):
        return f"{name} of {self.pick(symbol, symbol.lower(), repr(symbol))}" if symbol else name

    def read(self):
        name = self.pick("close", "close", "close", "low", "volume", self.pick(*DERIVED))
        symbol = self.stock()
        bare = symbol and name == "close" and self.pick(False, True)
        return Phrase(
            f'"{symbol}"' if bare else self.of(name, symbol),
            lambda scope: scope.market.read(symbol or scope.stock, name),
            returns=(lambda scope: scope.market.read(symbol, "ret")) if bare else None,
        )

    def portfolio(self):
        name, word = self.pick(*PORTFOLIOS), self.pick("value", "position")
        return Phrase(
            f"portfolio {word} of {name}",
            lambda scope: scope.market.portfolio(name, word == "position"),
        )

    def news(self, last_argument):
        symbol = self.stock()
        return Phrase(
            f'"news({repr(symbol) if symbol else "Symbol"}, Date, {last_argument})"',
            lambda scope: dict(sorted(scope.market.news[symbol or scope.stock].items())),
        )

    def variable(self):
        if self.atoms is None:
            return self.read()
        name = f"tone{len(self.atoms)}"
        atom = self.news(name)
        self.atoms.append(atom.text)
        return Phrase(name, atom.meaning)

    def named(self, make, command):
        """Makes a phrase for each stock, gives it a name, and uses that."""
        outer = self.for_each, self.atoms
        self.for_each, self.atoms = True, None
        body = make()
        self.for_each, self.atoms = outer
        name, symbol = f"{self.name}_{len(self.commands)}", self.stock()
        self.commands.append(command.format(name=name, body=body.text))
        phrase = Phrase(self.of(name, symbol), lambda scope: body.meaning(scope.applied_to(symbol)))
        if command.startswith("define"):
            phrase.bars, phrase.returns = body.bars, body.returns
        return phrase

    def defined(self, depth):
        return self.named(
            lambda: self.series(depth),
            self.pick("define {name} as {body}", "for each stock select {body} save as {name}"),
        )

    def series(self, depth):
        if depth == 0 or self.rng.random() < 0.2:
            return self.pick(*[self.read] * 8, self.portfolio, self.variable)()
        makers = [self.aggregate, self.aggregate, self.offset, self.arithmetic]
        return self.pick(*makers * 4, self.defined)(depth - 1)

    def aggregate(self, depth):
        name = self.pick(
            *["average", "sum", "min", "max", "move", "pcmove"] * 3, "range", "highest"
        )
        period = self.period() if self.rng.random() < 0.85 else None
        period = (self.pick(2, 9), "day") if name == "range" else period
        x = self.series(depth)
        inner = (
            f"({x.text})"
            if x.text.endswith(("ago", "later")) or (name == "highest" and not period)
            else x.text
        )
        window = period and reference.in_bars(period, x.bars)
        return Phrase(
            f"{self.pick('the ', '')}{self.spell(period) + ' ' if period else ''}{name} of {inner}",
            lambda scope: reference.aggregate(name, x.meaning(scope), window),
            x.bars,
        )

    def offset(self, depth):
        x, period, word = self.series(depth), self.period(), self.pick("ago", "ago", "later")
        word = word if self.may_look_ahead else "ago"
        distance = reference.in_bars(reference.back(period) if word == "ago" else period, x.bars)

        def meaning(scope):
            return reference.shift(x.meaning(scope), distance)

        def returns(scope):
            moves = reference.aggregate("pcmove", meaning(scope), None)
            return {day: move / 100 for day, move in moves.items()}

        return Phrase(
            f"{x.text} {self.spell(period)} {word}", meaning, x.bars, x.returns and returns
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
            longest(x, y),
        )

    def range_end(self, side):
        if self.rng.random() < 0.25 or (side == "next" and not self.may_look_ahead):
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
            scope.kinds.add("test")
            return lambda day: known[day] != negated if day in known else None

        return Phrase(text, meaning)

    def comparison(self):
        x, y, (op, spelt), (suffix, interval) = (
            self.series(2) if self.rng.random() < 0.9 else self.constant(),
            self.operand(2),
            self.operator(),
            self.interval(),
        )
        interval = in_bars(interval, x, y)
        verb = self.pick("is ", "") if spelt[0].isalpha() else ""
        return self.test(
            f"{x.text} {verb}{spelt} {y.text}{suffix}",
            lambda scope: reference.comparison(op, x.meaning(scope), y.meaning(scope), interval),
        )

    def cross(self):
        x, y, side = self.series(1), self.operand(2), self.pick("above", "below", "")
        verb = self.pick("crosses", "crosses", "does not cross", "not crosses")
        suffix, interval = self.interval()
        interval = in_bars(interval, x, y)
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
                start + suffix,
                lambda s: reference.change(up, x.meaning(s), in_bars(interval, x)),
                negated,
            )
        op, spelt = self.operator()
        op = OPPOSITES[op] if negated else op
        y = {"amount": self.constant(), "series": self.series(1)}.get(kind, self.operand(1))
        interval = in_bars(interval, x, y)
        text = f"{'by ' if kind == 'by' else ''}{spelt} {y.text}{'%' if kind == 'percent' else ''}"
        return self.test(
            f"{start} {text}{suffix}",
            lambda s: reference.change(up, x.meaning(s), interval, op, y.meaning(s), kind),
        )

    def dates(self):
        a = self.market.day()
        b = a + timedelta(self.pick(0, 10, 90))
        text, truth = self.pick(
            (f"is {a}", lambda day: day == a),
            (f"is '{a:%B %d, %Y}'", lambda day: day == a),
            (f"is from {a:%m/%d/%y} to '{b:%d-%b-%y} 14:23'", lambda day: a <= day <= b),
            (f"is before 'two weeks after {a:%d %B %Y}'", lambda day: day < a + timedelta(14)),
            (f"is on {a:%A}", lambda day: day.weekday() == a.weekday()),
            (f"is not in '{a:%b}'", lambda day: day.month != a.month),
            (f"is in {a.year}", lambda day: day.year == a.year),
            (f"is not '{a}'", lambda day: day != a),
            (f"is after {a}", lambda day: day > a),
            (f'is before "{a}"', lambda day: day < a),
            (f"is from {a} to {b}", lambda day: a <= day <= b),
            (f"is after {a} and before {b}", lambda day: a < day < b),
        )
        is_one = re.match(r"is (not )?['\d]", text) or (text.startswith("is from") and a == b)

        def meaning(scope):
            scope.named_dates.add(a if is_one else None)
            return truth

        return Phrase(f"date {text}", meaning)

    def atom(self):
        tone = self.pick("_", 0, -1)
        atom = self.news(tone)

        def meaning(scope):
            days = {day for day, value in atom.meaning(scope).items() if tone in ("_", value)}
            scope.known |= days
            scope.kinds |= {"test", "anywhere"}
            return lambda day: day in days

        return Phrase(atom.text, meaning)

    def defined_condition(self):
        return self.named(lambda: self.condition(1), "define {name} as {body}")

    def logic(self, word, a, b):
        def meaning(scope):
            left, right = a.meaning(scope), b.meaning(scope)
            return lambda day: reference.connect(word, left(day), right(day))

        return Phrase(f"({a.text} {word} {b.text})", meaning)

    def condition(self, depth):
        kind = self.pick("test", "test", "and", "or", "not") if depth else "test"
        if kind == "test":
            tests = [self.comparison, self.cross, self.change, self.dates]
            return self.pick(*tests * 4, self.atom, self.defined_condition)()
        a = self.condition(depth - 1)
        if kind != "not":
            return self.logic(kind, a, self.condition(depth - 1))

        def meaning(scope):
            truth = a.meaning(scope)
            return lambda day: None if truth(day) is None else not truth(day)

        return Phrase(f"not {a.text}", meaning)

    def repeat(self):
        """Its text and its two ends."""
        start, stop = self.range_end("previous"), self.range_end("next")
        if (1, "year") in (reference.back(start[1]), stop[1]):
            return "", None
        return self.pick(
            (f" repeated from {start[0]} to {stop[0]}", (start[1], stop[1])),
            (f" repeated for {start[0]}", (start[1], (0, "day"))),
            (
                f" repeated for {stop[0].replace('next ', self.pick('next ', ''))}",
                ((0, "day"), stop[1]),
            ),
        )

    def query(self):
        """Its meaning takes a market, and gives the rows of mimsy() in order."""
        attributes = [self.series(3)] + [self.operand(2) for _ in range(self.pick(0, 0, 1, 2))]
        repeats = [("", None)] * len(attributes)
        if self.rng.random() < 0.25 and (first := self.repeat())[1]:
            repeats = [first] + [self.pick(self.repeat(), ("", None)) for _ in attributes[1:]]
        condition = self.condition(2) if self.rng.random() < 0.9 else None
        if self.rng.random() < 0.4:
            condition = self.logic("and", self.dates(), condition) if condition else self.dates()
        shown = [f"{x.text} as a{i}{repeats[i][0]}" for i, x in enumerate(attributes)]
        text = f"{'for each stock ' if self.for_each else ''}select {', '.join(shown + self.atoms)}"

        def rows_of(scope):
            values = [x.meaning(scope) for x in attributes]
            truth = condition.meaning(scope) if condition else lambda _: True
            considered = scope.known.union(*(x for x in values if isinstance(x, dict)))
            for event in filter(truth, sorted(considered)):
                for step, day in steps_around(event, values[0]) if repeats[0][1] else [(0, event)]:
                    for i, x in enumerate(values):
                        value = x.get(day) if isinstance(x, dict) else x
                        if value is not None and in_repeat(
                            event, step, day, *repeats[i][1] or TODAY_ONLY
                        ):
                            yield day, scope.stock, f"a{i}", event, step, value

        stocks = sorted(SYMBOLS) if self.for_each else [None]
        return Phrase(
            f"{text} when {condition.text}" if condition else text,
            lambda market: [row for stock in stocks for row in rows_of(Scope(market, stock))],
        )
