"""Random statistics, percentages, and figures for periods."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from generators.markets import PORTFOLIOS
from generators.queries import Phrase, longest
from generators.research import UNITS, Researcher, as_numbers, once, truths_of
from reference import figures, research
from reference import language as reference

OF_SPREAD = ("stdev", "stdevp", "zscore", "volatility", "sharpe", "beta", "correlation")


@dataclass
class Figure:
    """Its meaning gives the days that it has, and a function from any date to its value then."""

    text: str
    by: str | None
    meaning: Callable

    def on(self, scope, days):
        value_at = self.meaning(scope)[1]
        return {day: value for day in days if (value := value_at(day)) is not None}

    def alone(self, scope):
        return self.on(scope, figures.last_in_each(self.meaning(scope)[0], self.by))


def shortest(*parts):
    return next((unit for unit in UNITS if unit in [part.by for part in parts]), None)


def by_period(series, by):
    values = {figures.key_of(day, by): value for day, value in series.items()}
    return lambda day: values.get(figures.key_of(day, by))


def divided(series, divisor):
    return {day: value / divisor for day, value in series.items()}


class Analyst(Researcher):
    def __init__(self, market, name):
        super().__init__(market, name)
        self.may_be_recent = self.for_each
        self.operands = []  # of the figures so far, each with whether its period is recent

    def series(self, depth):
        if depth == 0 or self.rng.random() < 0.75:
            return super().series(depth)
        makers = [self.statistic, self.statistic, self.extreme]
        makers += [self.beside_daily, self.beside_daily, self.of_figures] * self.may_look_ahead
        return self.pick(*makers)(depth - 1)

    def condition(self, depth):
        if self.rng.random() < 0.85:
            return super().condition(depth)
        makers = [self.percentage] + [self.sector] * (self.for_each and self.in_query)
        return self.pick(*makers)()

    def extreme(self, depth):
        x, y = self.rng.sample([self.series(depth), self.operand(0)], 2)
        fold = self.pick(max, min)
        return Phrase(
            f"{fold.__name__}({x.text}, {y.text})",
            lambda s: reference.pointwise(fold, x.meaning(s), y.meaning(s)),
            longest(x, y),
        )

    def percentage(self):
        symbol, (op, spelt), size = self.stock(), self.operator(), self.pick(0, 0.5, 2, -1, 50)
        close, ret = self.of("close", symbol), self.of("ret", symbol)

        def read(scope, name="close"):
            return scope.market.read(symbol or scope.stock, name)

        def pcmove(scope):
            return reference.aggregate("pcmove", read(scope), None)

        def plus(series, amount):
            return reference.pointwise(lambda a: reference.calculate("+", a, amount), series)

        text, in_percent = self.pick(
            (ret, lambda s: divided(read(s, "ret"), 0.01)),
            (f"100 * {ret}", lambda s: divided(read(s, "ret"), 0.01)),
            (f"the pcmove of {close}", pcmove),
            (f"the pcmove of {close} / 100", pcmove),
            (f"the pcmove of {close} + 1%", lambda s: plus(pcmove(s), 1)),
            (f"{ret} - 1%", lambda s: plus(divided(read(s, "ret"), 0.01), -1)),
            (f"the 3 day rsi of {close}", lambda s: research.rsi(read(s), 3)),
        )
        return self.test(
            f"{text} {spelt} {size}%", lambda s: reference.comparison(op, in_percent(s), size, None)
        )

    def sector(self):
        negated = self.pick(False, True)
        return Phrase(
            f"sector is {'not ' * negated}'{self.pick('Tech', 'tech')}'",
            lambda s: lambda _: (s.market.sectors[s.stock] == "Tech") != negated,
        )

    def returns(self):
        """What a statistic of returns may be given, with the returns that it takes that for."""
        symbol, unit, portfolio = self.stock(), self.pick(*UNITS[:4]), self.pick(*PORTFOLIOS)
        close = self.of("close", symbol)

        def read(scope, name="ret"):
            return scope.market.read(symbol or scope.stock, name)

        def changes(prices):
            return divided(reference.aggregate("pcmove", prices, None), 100)

        def of_portfolio(scope):
            market = scope.market
            value = market.portfolio(portfolio, False)
            return research.portfolio_returns(market.read, market.portfolios[portfolio], value)

        of_bars = Phrase(
            f"{unit}ly {close}",
            lambda s: changes(research.bars("close", read(s, "close"), unit)),
            unit,
        )
        return self.pick(
            *[Phrase(f'"{symbol}"' if symbol else "stock", read)] * 2,
            Phrase(self.of("ret", symbol), read),
            Phrase(close, lambda s: changes(read(s, "close"))),
            Phrase(f"pcmove of {close}", lambda s: changes(read(s, "close"))),
            Phrase(f"portfolio value of {portfolio}", of_portfolio),
            *[of_bars] * self.may_wait,
        )

    def measured(self, name, depth):
        """An operand that suits the aggregate."""
        if name in figures.OF_RETURNS:
            return self.returns()
        if name not in ("share", "longest_streak"):
            x = self.series(depth)
            return Phrase(f"({x.text})", x.meaning, x.bars)
        c = self.inner_condition()
        return Phrase(f"({c.text})", lambda s: as_numbers(truths_of(c, s)))

    def statistic(self, depth):
        name = self.pick(*figures.OF_RETURNS, "first", "last", "share", "longest_streak")
        x, period = self.measured(name, depth), self.period()
        ahead = self.may_look_ahead and self.pick(False, False, True)
        window = reference.in_bars(period, x.bars)
        return Phrase(
            f"the {'next ' * ahead}{self.spell(period)} {name} of {x.text}",
            lambda s: figures.over_windows(name, x.meaning(s), window, ahead, x.bars),
            x.bars,
        )

    def fixed_dates(self):
        a = self.market.day()
        b, day = a + timedelta(self.pick(3, 40, 200)), timedelta(1)
        quarter = self.pick(1, 2, 3)
        return self.pick(
            (f"in {a.year}", date(a.year, 1, 1), date(a.year, 12, 31)),
            (
                f'in "Q{quarter} 2020"',
                date(2020, 3 * quarter - 2, 1),
                date(2020, 3 * quarter + 1, 1) - day,
            ),
            (f"on {a}", a, a),
            (f"since {a}", a, date.max),
            (f"after {a}", a + day, date.max),
            (f"before '{a}'", date.min, a - day),
            (f"from {a} to {b}", a, b),
            ("over all days", date.min, date.max),
        )

    def recent_dates(self):
        unit, period = self.pick(*UNITS), self.period()
        text, kind, period = self.pick(
            ("today", "last", (1, "day")),
            (f"over the last {self.spell(period)}", "last", period),
            (f"in the last {self.spell(period)}", "last", period),
            (f"{self.pick('', 'in the ')}{unit} to date", "to date", (1, unit)),
            (f"in the previous {unit}", "previous", (1, unit)),
        )

        def dates(scope):
            days = scope.recent()
            return figures.recent_dates(kind, period, days) if days else (date.max, date.min)

        return text, dates

    def dates_for(self, name, is_recent):
        """One day has no spread, so "the volatility of a today" is English for a window."""
        if is_recent:
            period, dates = self.recent_dates()
        else:
            period, *ends = self.fixed_dates()

            def dates(_):
                return ends

        is_refused = name in OF_SPREAD and re.search(r"^on |today|last 1 days?$", period)
        return self.dates_for(name, is_recent) if is_refused else (period, dates)

    def inside_figure(self):
        """There a condition is judged on the stock's days."""
        return self.where(has_calendar=self.for_each and self.in_query, latest=self.change)

    def plain_figure(self, depth, by):
        name = self.pick(
            *research.FOLDS,
            *figures.OF_RETURNS * 2,
            *["move", "pcmove"] * 2,
            *["first", "last", "share", "longest_streak"],
        )
        with self.inside_figure():
            x = self.measured(name, depth)
        text, operand = x.text, x.meaning
        if name in ("correlation", "beta"):
            y = self.read()
            x = replace(x, text=f"(1 * {x.text})")
            text = f"{x.text} with {y.text}"

            def operand(scope):
                other = (y.returns or y.meaning)(scope)
                return reference.pointwise(lambda *pair: pair, x.meaning(scope), other)

        return self.figure_of(name, Phrase(f"{name} of {text}", operand, x.bars), by)

    def figure_of(self, name, x, by):
        """The text of x starts with the aggregate's, and its meaning is the operand."""
        is_recent = self.may_be_recent and self.in_query and self.rng.random() < 0.4
        period, dates = self.dates_for(name, is_recent)
        self.operands.append((x.meaning, is_recent))
        known = {}

        def meaning(scope):
            if scope.stock not in known:
                series = x.meaning(replace(scope, calendar=None))
                known[scope.stock] = figures.figures(name, series, *dates(scope), by, x.bars)
            return set(known[scope.stock]), by_period(known[scope.stock], by)

        return Figure(f"(the {x.text} {period}{f' by {by}' if by else ''})", by, meaning)

    def figure(self, depth, by):
        if depth == 0 or self.rng.random() < 0.4:
            return self.plain_figure(self.pick(0, 0, depth), by)
        makers = [self.combined, self.chosen] + [self.figure_across] * self.in_query
        makers += [self.figure_rank] * (self.in_query and self.for_each)
        return self.pick(*makers)(depth - 1, by)

    def two_figures(self, depth, by, text, function):
        x, y = self.figure(depth, by), self.figure(0, self.pick(by, by, None, *UNITS[1:4]))

        def meaning(scope):
            (x_days, x_at), (y_days, y_at) = x.meaning(scope), y.meaning(scope)
            return x_days | y_days, lambda day: reference.pointwise(function, x_at(day), y_at(day))

        return Figure(text.format(x.text, y.text), shortest(x, y), meaning)

    def combined(self, depth, by):
        op = self.pick(*"+-*/")
        return self.two_figures(
            depth, by, f"({{}} {op} {{}})", lambda a, b: reference.calculate(op, a, b)
        )

    def chosen(self, depth, by):
        return self.two_figures(
            depth,
            by,
            "(if {} > {} then 3 else 2)",
            lambda a, b: 3.0 if reference.holds(">", a, b) else 2.0,
        )

    def figures_for_all(self, depth, by):
        """A figure that differs by stock, and a function that gives each member's series of it."""
        with self.where(for_each=True):
            x = self.figure(depth, by)

        def meaning(scope):
            days, value_at = x.meaning(scope)
            closes = list(scope.market.read(scope.stock, "close"))
            return days | set(closes[-1:]), value_at if closes else lambda _: None

        each = Figure(f"({x.text} + 0 * (the count of close over all days))", x.by, meaning)

        def members(scope, stocks):
            return {
                stock: {
                    day: value
                    for day, value in each.alone(replace(scope, stock=stock, peers=stocks)).items()
                    if research.is_member(stays, day)
                }
                for stock, stays in stocks.items()
            }

        return each, members

    def figure_across(self, depth, by):
        name, fold = self.fold_across()
        x, members = self.figures_for_all(depth, by)
        text, stocks = self.pick(self.universe(), ("", None))

        def meaning(scope):
            own = stocks(scope.market) if stocks else scope.peers or scope.universe
            series = members(scope, own).values()
            lookups = [by_period(one, x.by) for one in series]

            def value_at(day):
                values = [value for at in lookups if (value := at(day)) is not None]
                return fold(values) if values else None

            return set().union(*series), value_at

        return Figure(f"(the {name} of {x.text} across stocks{text})", x.by, once(meaning))

    def figure_rank(self, depth, by):
        form, standing = self.standing()
        x, members = self.figures_for_all(depth, by)
        lookups = once(
            lambda s: {k: by_period(v, x.by) for k, v in members(s, s.peers or s.universe).items()}
        )

        def meaning(scope):
            def value_at(day):
                values = {k: v for k, at in lookups(scope).items() if (v := at(day)) is not None}
                return standing(scope, values) if scope.stock in values else None

            return set(figures.last_in_each(x.meaning(scope)[0], x.by)), value_at

        return Figure(f"({form.format(x.text, '')})", x.by, meaning)

    def unit(self):
        return self.pick(None, None, None, *UNITS)

    def beside_daily(self, depth):
        daily, figure = self.series(depth), self.figure(depth, self.unit())
        op, step = self.pick(*"+-*/"), self.pick(1, -1)

        def meaning(scope):
            own = daily.meaning(scope)
            operands = [own, figure.on(scope, own)][::step]
            return reference.pointwise(lambda a, b: reference.calculate(op, a, b), *operands)

        return Phrase(f"({f' {op} '.join([daily.text, figure.text][::step])})", meaning, daily.bars)

    def of_figures(self, depth):
        figure, period = self.figure(depth, self.pick(*UNITS)), self.period()
        window = reference.in_bars(period, figure.by)
        return Phrase(
            f"the {self.spell(period)} max of {figure.text}",
            lambda s: reference.aggregate("max", figure.alone(s), window),
            figure.by,
        )
