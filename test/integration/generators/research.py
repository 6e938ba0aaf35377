"""Random phrases for research: indicators, bars, events, cross-sections and looking ahead."""

import math
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from generators.markets import GROUPS, PORTFOLIOS, SYMBOLS
from generators.queries import Generator, Phrase
from reference import language as reference
from reference import research as research

ALWAYS = ((None, None),)
EVERYONE = dict.fromkeys(SYMBOLS, ALWAYS)
UNITS = ["week", "week", "month", "month", "quarter", "year"]


def calendar_of(scope):
    return (
        list(scope.market.read(scope.stock, "close")) if scope.calendar is None else scope.calendar
    )


def truths_of(condition, scope, others=None, dates=None):
    """A condition inside an expression, as a dict. For events, `dates` is "named" or "every"."""
    inner = replace(scope, known=set(), kinds=set(), named_dates=set())
    truth = condition.meaning(inner)
    if others is None:
        others = calendar_of(scope) if inner.kinds != {"test"} else []
    days = inner.known.union(others, inner.named_dates - {None} if dates == "named" else [])
    if dates == "every" and inner.named_dates and (calendar := calendar_of(scope)):
        days |= {calendar[0] + timedelta(i) for i in range(-7, (calendar[-1] - calendar[0]).days)}
        days.add(calendar[-1])
    return {day: truth(day) for day in sorted(days) if truth(day) is not None}


def as_numbers(truths):
    return {day: float(truth) for day, truth in truths.items()}


def once(function):
    """For what is the same for every stock."""
    results = {}

    def remembered(scope):
        if id(scope.market) not in results:
            results[id(scope.market)] = function(scope)
        return results[id(scope.market)]

    return remembered


class Researcher(Generator):
    def __init__(self, market, name):
        super().__init__(market, name)
        # Whether the meaning may depend on the query around it, and on the first attribute's days.
        self.in_query = True
        self.has_calendar = self.for_each
        # Whether values may change as rows are appended, though they look back.
        self.may_wait = True

    @contextmanager
    def where(self, **state):
        outer = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        yield
        vars(self).update(outer)

    def named(self, make, command):
        with self.where(in_query=False, has_calendar=False):
            return super().named(make, command)

    def series(self, depth):
        if depth == 0 or self.rng.random() < 0.4:
            return super().series(depth)
        makers = [self.indicator] * 3 + [self.recursive, self.pair, self.function, self.carried]
        makers += [self.counted, self.choice, self.with_arguments, self.performance]
        makers += [self.bars] * self.may_wait + [self.next] * 2 * self.may_look_ahead
        makers += [self.across] * 2 * self.in_query + [
            self.rank
        ] * 2 * self.in_query * self.for_each
        return self.pick(*makers)(depth - 1)

    def window(self):
        period = self.period() if self.rng.random() < 0.9 else None
        return f"the {self.spell(period) + ' ' if period else ''}", period

    @staticmethod
    def folded(name, series, period, bars=None):
        period = period and reference.in_bars(period, bars)
        return reference.pointwise(research.FOLDS[name], reference.windows(series, period))

    def indicator(self, depth):
        name = self.pick("median", "stdev", "stdevp", "zscore", "wma", "product", "count")
        (start, period), x = self.window(), self.series(depth)
        if name == "count" and not period:
            start, period = "the 1 month ", (1, "month")
        return Phrase(
            f"{start}{name} of ({x.text})",
            lambda s: self.folded(name, x.meaning(s), period, x.bars),
            x.bars,
        )

    def recursive(self, depth):
        name, count, x = self.pick("ema", "rsi", "atr"), self.pick(2, 3, 14), self.series(depth)
        if name == "atr":
            symbol = self.stock()
            return Phrase(
                f"the {count} day atr of {repr(symbol) if symbol else 'stock'}",
                lambda s: research.atr(
                    *(s.market.read(symbol or s.stock, p) for p in ("high", "low", "close")), count
                ),
            )
        return Phrase(
            f"the {count} bar {name} of ({x.text})",
            lambda s: (
                research.rsi(x.meaning(s), count)
                if name == "rsi"
                else research.smoothed(x.meaning(s), count, 2 / (count + 1))
            ),
            x.bars,
        )

    def pair(self, depth):
        name, (start, period) = self.pick("correlation", "beta"), self.window()
        x, y = self.series(depth), self.series(0)

        def meaning(scope):
            sides = [(side.returns or side.meaning)(scope) for side in (x, y)]
            return self.folded(name, reference.pointwise(lambda *v: v, *sides), period, x.bars)

        return Phrase(f"{start}{name} of ({x.text}) with ({y.text})", meaning, x.bars)

    def function(self, depth):
        def logarithm(value):
            return (
                None
                if value <= 0
                else 0.0
                if value == 1
                else reference.total([math.log(value), 1, -1])
            )

        def power(value):
            if abs(value) > 1e4:
                raise reference.IllConditionedError
            return math.exp(value / 100)

        x = self.series(depth)
        text, function = self.pick(
            (f"abs({x.text})", abs),
            (f"sqrt({x.text})", lambda value: reference.calculate("^", value, 0.5)),
            (f"log({x.text})", logarithm),
            (f"exp({x.text} / 100)", power),
        )
        return Phrase(text, lambda scope: reference.pointwise(function, x.meaning(scope)), x.bars)

    def next(self, depth):
        of_one = [name for name in research.FOLDS if name not in ("correlation", "beta")]
        name = self.pick(*["pcmove", "move"] * 3, *of_one)
        until = self.in_query and self.pick(False, False, True)
        symbol = self.stock()
        with self.where(stock=lambda: symbol):
            x = self.pick(self.read, lambda: self.bars(0))() if until else None
        period, x = self.period(), x or self.series(depth)

        def meaning(scope):
            days = until and (
                research.market_days(scope.market.read, scope.universe)
                or research.market_days(scope.market.read, EVERYONE)
            )
            series = x.meaning(scope)
            life = days and (scope.market.read(symbol or scope.stock, "close") or series)
            window = reference.in_bars(period, x.bars)
            return research.ahead(name, series, window, bool(life) and max(life) < days[-1])

        text = f"the next {self.spell(period)} {name} of ({x.text}){' or until delisted' * until}"
        phrase = Phrase(text, meaning, x.bars)
        phrase.present = x.meaning
        return phrase

    def bars(self, _depth):
        name, symbol, unit = (
            self.pick("close", "high", "low", "volume"),
            self.stock(),
            self.pick(*UNITS),
        )
        return Phrase(
            f"{unit}ly {self.of(name, symbol)}",
            lambda s: research.bars(name, s.market.read(symbol or s.stock, name), unit),
            unit,
        )

    def carried(self, depth):
        x, partner = self.series(depth), self.series(0)
        within = self.pick(None, self.period())
        text = f"the last known ({x.text}){f' within {self.spell(within)}' if within else ''}"
        if self.has_calendar and self.pick(False, True):
            return Phrase(
                f"the 1 day max of ({text})",
                lambda s: research.last_known(x.meaning(s), calendar_of(s), within),
            )

        def meaning(scope):
            own = partner.meaning(scope)
            known = research.last_known(x.meaning(scope), list(own), within)
            return reference.pointwise(lambda a, b: reference.calculate("+", 2 * a, b), known, own)

        return Phrase(f"(2 * {text} + {partner.text})", meaning)

    def inner_condition(self):
        """Of plain series, to keep queries small."""
        with self.where(series=lambda _: Generator.series(self, 0)):
            if self.has_calendar:
                return self.condition(self.pick(0, 1))
            return self.pick(self.cross, self.change)()

    def counted(self, _depth):
        c, period = self.inner_condition(), self.period()
        kind = self.pick("since", "count", "until" if self.may_look_ahead else "since")
        if kind == "count":
            return Phrase(
                f"the {self.spell(period)} count of ({c.text})",
                lambda s: self.folded("sum", as_numbers(truths_of(c, s)), period),
            )
        return Phrase(
            f"days {kind} ({c.text})",
            lambda s: research.days_from(truths_of(c, s, dates="named"), kind == "until"),
        )

    def choice(self, depth):
        c, a, b = self.inner_condition(), self.operand(depth), self.operand(0)

        def meaning(scope):
            values = a.meaning(scope), b.meaning(scope)
            series = [x for x in values if isinstance(x, dict)]
            truths = truths_of(c, scope, set().union(*series) if series else None)
            chosen = {day: values[not truth] for day, truth in truths.items()}
            numbers = {day: x.get(day) if isinstance(x, dict) else x for day, x in chosen.items()}
            return reference.pointwise(lambda value: value, numbers)

        return Phrase(f"(if {c.text} then {a.text} else {b.text})", meaning)

    def with_arguments(self, depth):
        x, symbol, count = self.series(depth), self.pick(*SYMBOLS), self.pick(2, 5)
        name = f"{self.name}_{len(self.commands)}"
        self.commands.append(f"define {name}(x, s, n) as the n day sum of x - low of s")
        return Phrase(
            f"{name}({x.text}, {self.pick(symbol, repr(symbol))}, {count})",
            lambda s: reference.pointwise(
                lambda a, b: reference.calculate("-", a, b),
                self.folded("sum", x.meaning(s), (count, "day")),
                s.market.read(symbol, "low"),
            ),
            x.bars,
        )

    def performance(self, _depth):
        name, word = self.pick(*PORTFOLIOS), self.pick("ret", "drawdown")

        def meaning(scope):
            market = scope.market
            value = market.portfolio(name, False)
            returns = research.portfolio_returns(market.read, market.portfolios[name], value)
            return research.drawdown(min(value), returns) if word != "ret" and value else returns

        return Phrase(f"portfolio {word} of {name}", meaning)

    def universe(self):
        """Its text, and a function of the market."""
        group, portfolio = self.pick(*GROUPS), self.pick(*PORTFOLIOS)
        listed = self.rng.sample(SYMBOLS, 3)
        return self.pick(
            (f" in {group}", lambda market: market.groups[group]),
            (f" in {group.upper()}", lambda market: market.groups[group]),
            (f" in ({', '.join(listed)})", lambda _: dict.fromkeys(listed, ALWAYS)),
            (
                f" in portfolio {portfolio}",
                lambda market: {s: ALWAYS for s, *_ in market.portfolios[portfolio]},
            ),
        )

    def for_all(self, depth, word, counts=False):
        """The texts of a series and any filter, a function for each date's values, and its bars."""
        with self.where(for_each=True, has_calendar=True):
            x = self.series(depth)
            c = self.inner_condition() if word and self.rng.random() < 0.4 else None

        def values(scope, stocks, peers=None):
            result = {}
            for stock, stays in stocks.items():
                own = replace(scope, stock=stock, peers=peers or stocks, calendar=None)
                series = reference.pointwise(
                    lambda a, _: a, x.meaning(own), scope.market.read(stock, "shares")
                )
                if c:
                    truths = truths_of(c, replace(own, calendar=list(series)), series)
                    series = reference.pointwise(
                        lambda a, truth: float(truth) if counts else a if truth else None,
                        series,
                        truths,
                    )
                elif counts:
                    series = dict.fromkeys(series, 1.0)
                result[stock] = {d: v for d, v in series.items() if research.is_member(stays, d)}
            return research.by_date(result)

        return f"({x.text} + 0 * shares)", f" {word} ({c.text})" if c else "", values, x.bars

    def fold_across(self):
        """Its name, and a function of the stocks' values."""
        name = self.pick("average", "sum", "min", "max", "median", "stdev", "count")
        return name, research.FOLDS[name]

    def across(self, depth):
        name, fold = self.fold_across()
        x, where, values, bars = self.for_all(depth, "where", name == "count")
        fold = research.FOLDS["sum"] if name == "count" else fold
        return self.section(f"the {name} of {x}", where, values, fold, bars)

    def section(self, start, where, values, fold, bars):
        """A fold of each date's values, for some choice of stocks."""

        def over(scope, *stocks):
            return reference.pointwise(lambda v: fold(list(v.values())), values(scope, *stocks))

        if self.for_each and self.rng.random() < 0.3:
            sectors = once(
                lambda s: {
                    sector: over(
                        s,
                        {k: ALWAYS for k, own in s.market.sectors.items() if own == sector},
                        dict.fromkeys(s.market.sectors, ALWAYS),
                    )
                    for sector in ("Tech", "Oil")
                }
            )
            return Phrase(
                f"{start} across its sector{where}",
                lambda s: sectors(s).get(s.market.sectors[s.stock], {}),
                bars,
            )
        text, stocks = self.pick(self.universe(), ("", None))
        return Phrase(
            f"{start} across stocks{text}{where}",
            once(lambda s: over(s, stocks(s.market) if stocks else s.peers or s.universe)),
            bars,
        )

    def standing(self):
        """A form for the texts of a series and a filter, and what a stock gets among all values."""
        name = self.pick("rank", "percentile", "decile")
        return (
            f"the {name} of {{}}{{}}",
            lambda scope, values: research.standing(name, values[scope.stock], values.values()),
        )

    def rank(self, depth):
        form, standing = self.standing()
        x, among, values, bars = self.for_all(depth, "among")
        dated = once(lambda scope: values(scope, scope.peers or scope.universe))
        return Phrase(
            form.format(x, among),
            lambda s: reference.pointwise(
                lambda all_: standing(s, all_) if s.stock in all_ else None, dated(s)
            ),
            bars,
        )

    def condition(self, depth):
        if not self.has_calendar or self.rng.random() < 0.7:
            return super().condition(depth)
        makers = [self.missing, self.held, self.first_day]
        return self.pick(*makers, *[self.period_edge, self.latest] * self.may_wait)()

    def missing(self):
        x, negated = self.series(1), self.pick(False, True)

        def meaning(scope):
            values = x.meaning(scope)
            scope.kinds.add("anywhere")
            return lambda day: (day in values) == negated

        return Phrase(f"{x.text} is {'not ' * negated}missing", meaning)

    def held(self):
        a, b = self.inner_condition(), self.inner_condition()
        return self.test(
            f"held from ({a.text}) until ({b.text})",
            lambda s: research.held(*(truths_of(c, s, dates="named") for c in (a, b))),
        )

    def first_day(self):
        c, on = self.pick(self.atom, self.inner_condition)(), self.pick(False, True)
        return self.test(
            f"the first day {'on or ' * on}after ({c.text})",
            lambda s: research.first_days(truths_of(c, s, dates="every"), calendar_of(s), on),
        )

    def period_edge(self):
        side, unit, symbol = (
            self.pick("first", "last"),
            self.pick(*UNITS),
            self.pick(None, None, *SYMBOLS),
        )

        def meaning(scope):
            days = list(scope.market.read(symbol, "close")) if symbol else calendar_of(scope)
            edges = {
                group[0] if side == "first" else group[-1]
                for group, is_over in research.periods(days, unit)
                if is_over or side == "first"
            }
            return lambda day: day in edges

        return Phrase(
            f"date is the {side} day of the {unit}{f' of {symbol}' if symbol else ''}", meaning
        )

    def latest(self):
        period = self.pick((1, "day"), (1, "day"), (5, "day"), (3, "week"), (1, "quarter"))

        def meaning(scope):
            days = scope.recent()
            is_one = days and period[1] == "day" and len(days[-period[0] :]) == 1
            scope.named_dates.add(days[-1] if is_one else None)
            if not days:
                return lambda _: False
            if period[1] == "day":
                return lambda day: days[-period[0] :][0] <= day <= days[-1]
            return lambda day: (
                reference.add_span(days[-1], reference.back(period)) < day <= days[-1]
            )

        text = "latest" if period == (1, "day") else f"in the last {self.spell(period)}"
        return Phrase(f"date is {text}", meaning)
