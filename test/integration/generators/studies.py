"""Random queries around the phrases for research, and their summaries."""

from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache

from generators.figures import Analyst, shortest
from generators.queries import TODAY_ONLY, Scope
from generators.research import EVERYONE
from reference import language as reference
from reference import research as research
from reference.figures import in_order, key_of, last_in_each
from reference.finance import in_repeat, steps_around
from reference.summary import figures


@dataclass
class Stock:
    symbol: str | None
    values: list  # a series for each attribute
    events: list
    scope: Scope
    places: dict = field(default_factory=dict)  # in a top, for each event


def since_event(name, series, event, day):
    then = research.last_known(series, [event]).get(event)
    if then is None or day not in series:
        return None
    move = reference.calculate("-", series[day], then)
    return move if name == "move" else reference.calculate("/", 100 * move, abs(then))


class Study:
    """`text` is the query. Its first attribute looks ahead only as a whole, if at all."""

    may_be_ordered = True
    maker_kind = Analyst

    def __init__(self, market, name):
        self.maker = maker = self.maker_kind(market, name)
        self.choose_attributes()
        maker.has_calendar = True
        self.choose_events()
        self.choose_order()
        shown = [f"{text} as a{i}" for i, text in enumerate(self.attribute_texts())]
        self.text = "".join(
            [
                f"for each stock{self.universe_text} " if maker.for_each else "",
                f"select {', '.join(shown + maker.atoms)}{self.key_text()}",
                f" when {self.condition_text}" if self.condition_text else "",
                f" at most once in {maker.spell(self.gap)}" if self.gap else "",
                self.top_text() if self.top else "",
                self.order_text,
            ]
        )

    def choose_attributes(self):
        maker = self.maker
        with maker.where(may_look_ahead=False, may_wait=maker.for_each):
            first = maker.next(1) if maker.rng.random() < 0.25 else maker.series(2)
        maker.has_calendar = True
        self.attributes = [first] + [maker.series(2) for _ in range(maker.pick(0, 0, 1))]
        self.repeat = maker.repeat() if maker.rng.random() < 0.25 else ("", None)
        self.since = self.repeat[1] and maker.pick(None, "move", "pcmove")

    def choose_events(self):
        maker, chance = self.maker, self.maker.rng.random
        some = maker.for_each and chance() < 0.5
        self.universe_text, self.universe = maker.universe() if some else ("", lambda _: EVERYONE)
        self.condition = maker.condition(1) if chance() < 0.7 else None
        texts = [self.condition.text] if self.condition else []
        self.dates = None
        if chance() < 0.5:
            first = maker.market.day()
            self.dates = first, first + timedelta(maker.pick(0, 20, 150))
            texts.append(f"date is from {self.dates[0]} to {self.dates[1]}")
        self.condition_text = " and ".join(texts)
        self.gap = maker.period() if chance() < 0.2 else None
        self.top = None
        if maker.for_each and chance() < 0.25:
            self.top = maker.pick("top", "bottom"), maker.pick(1, 2, 3), maker.series(1)

    def choose_order(self):
        """Each key is a function of a stock, which gives its series or a function of the date."""
        maker, chance = self.maker, self.maker.rng.random
        self.order_text, self.keys, self.descending, self.limit = "", [], [], (None, False)
        if self.repeat[1] or not self.may_be_ordered or chance() < 0.6:
            return
        texts = []
        for _ in range(maker.pick(0, 1, 1, 2, 3)):
            text, key = maker.pick(
                ("date", lambda _: lambda day: day),
                ("symbol", lambda stock: lambda _: stock.symbol),
                ("a0", lambda stock: stock.values[0].get),
                self.other_key(),
            )
            direction = maker.pick("", " asc", " desc", " desc")
            texts.append(text + direction)
            self.keys.append(key)
            self.descending.append(direction == " desc")
        if texts:
            self.order_text = f" {maker.pick('order', 'sorted')} by {', '.join(texts)}"
        if chance() < 0.6:
            self.limit = maker.pick(1, 3, 50), chance() < 0.4
            self.order_text += f" limit {self.limit[0]}{' for each stock' * self.limit[1]}"

    def other_key(self):
        x = self.maker.series(1)
        return f"({x.text})", lambda stock: x.meaning(stock.scope).get

    def key_text(self):
        return ""

    def top_text(self):
        return f" {self.top[0]} {self.top[1]} by {self.top[2].text}"

    def attribute_texts(self):
        first, *rest = (x.text for x in self.attributes)
        if self.since:
            first = f"2 * the {self.since} of ({first}) since the event"
        return [first + self.repeat[0], *rest]

    def allows(self, day, stays):
        in_range = not self.dates or self.dates[0] <= day <= self.dates[1]
        return in_range and research.is_member(stays, day)

    def stocks(self, market, counts_dropped=False):
        universe = self.universe(market)
        recent = cache(lambda: research.market_days(market.read, universe))
        stocks, entrants = [], {}
        for symbol in sorted(universe) if self.maker.for_each else [None]:
            scope = Scope(market, symbol, universe=universe, recent=recent)
            first = self.attributes[0]
            values = [first.meaning(scope)]
            scope.calendar = list(getattr(first, "present", first.meaning)(scope))
            if symbol is None:
                scope.recent = [d for d, v in values[0].items() if v or self.since != "pcmove"].copy
            values += [x.meaning(scope) for x in self.attributes[1:]]
            truth = self.condition.meaning(scope) if self.condition else lambda _: True
            by = self.top[2].meaning(scope) if self.top else {}
            considered = scope.known.union(*values, by, scope.calendar if counts_dropped else [])
            stays = universe[symbol] if symbol else [(None, None)]
            events = [day for day in sorted(considered) if truth(day) and self.allows(day, stays)]
            if self.gap:
                events = research.spaced(events, scope.calendar, self.gap)
            entrants[symbol] = {day: by[day] for day in events if day in by}
            stocks.append(Stock(symbol, values, events, scope))
        if self.top:
            self.keep_top(stocks, entrants, lambda day: day)
        return stocks

    def keep_top(self, stocks, entrants, contest_on):
        contests, sign = {}, 1 if self.top[0] == "top" else -1
        for symbol, series in entrants.items():
            for day, value in series.items():
                contests.setdefault(contest_on(day), {})[symbol] = value
        for stock in stocks:
            stock.places = {
                day: research.place_of(stock.symbol, contests[contest_on(day)], sign)
                for day in entrants[stock.symbol]
            }
            stock.events = [day for day, place in stock.places.items() if place <= self.top[1]]

    def top_order(self, stock):
        return [lambda day: day, stock.places.get]

    def rows_around(self, stock, event):
        """The step, date, attribute's number and value."""
        ends = self.repeat[1]
        for step, day in steps_around(event, stock.values[0]) if ends else [(0, event)]:
            for i, series in enumerate(stock.values):
                if not in_repeat(event, step, day, *(ends if ends and i == 0 else TODAY_ONLY)):
                    continue
                value = series.get(day)
                if i == 0 and self.since:
                    value = since_event(self.since, series, event, day)
                    value = value and 2 * value
                if value is not None:
                    yield step, day, i, value

    def rows(self, market):
        """Those of mimsy(), in order."""
        is_by_place = self.top and not self.keys and not self.repeat[1]
        events = []
        for stock in self.stocks(market):
            keys = self.top_order(stock) if is_by_place else [key(stock) for key in self.keys]
            for event in stock.events:
                if rows := list(self.rows_around(stock, event)):
                    events.append((stock.symbol, [key(event) for key in keys], event, rows))
        descending = [False, False] if is_by_place else self.descending
        return [
            (day, symbol, f"a{i}", event, step, value)
            for symbol, _, event, rows in in_order(events, descending, *self.limit)
            for step, day, i, value in rows
        ]


class FigureStudy(Study):
    """Its attributes are figures, alone or after one daily series."""

    def choose_attributes(self):
        maker = self.maker
        self.repeat, self.since, self.by = ("", None), None, maker.unit()
        self.daily = [maker.read()] if maker.rng.random() < 0.25 else []
        # With no "for each stock", the latest date is that of a figure's operand, or the market's.
        plain = {"series": lambda _: maker.read(), "figure_across": maker.combined}
        maker.may_be_recent = True
        with maker.where(**({} if maker.for_each else plain)):
            self.figures = [maker.figure(2, self.by)]
        recent = [operand for operand, is_recent in maker.operands if is_recent]
        self.dated_by = self.daily[0].meaning if self.daily else [*recent, maker.operands[0][0]][0]
        self.figures += [maker.figure(1, self.some_unit()) for _ in range(maker.pick(0, 0, 1))]
        self.attributes = self.daily + self.figures

    def some_unit(self):
        return self.maker.pick(self.by, self.by, self.maker.unit())

    def choose_events(self):
        maker, chance = self.maker, self.maker.rng.random
        some = maker.for_each and chance() < 0.4
        self.universe_text, self.universe = maker.universe() if some else ("", lambda _: EVERYONE)
        self.gap = self.top = self.dates = self.condition = self.tested = None
        texts = []
        if chance() < 0.3:
            self.tested = maker.figure(1, self.some_unit())
            texts.append(f"{self.tested.text} > 0")
        if chance() < 0.2:
            self.condition = maker.condition(0)
            texts.append(self.condition.text)
        if chance() < 0.3:
            first = maker.market.day()
            self.dates = first, first + timedelta(maker.pick(20, 150, 500))
            texts.append(f"date is from {self.dates[0]} to {self.dates[1]}")
        self.condition_text = " and ".join(texts)
        if maker.for_each and chance() < 0.4:
            self.top = maker.pick("top", "bottom"), maker.pick(1, 2, 3), maker.figure(1, self.by)

    def other_key(self):
        x = self.maker.figure(0, self.some_unit())
        return x.text, lambda stock: x.meaning(stock.scope)[1]

    def top_order(self, stock):
        is_one_contest = not self.daily and not shortest(*self.figures)
        return [lambda day: 0 if is_one_contest else day, stock.places.get]

    def stocks(self, market):
        universe, by = self.universe(market), shortest(*self.figures)
        stocks, entrants = [], {}
        recent = cache(lambda: research.market_days(market.read, universe))
        for symbol in sorted(universe) if self.maker.for_each else [None]:
            scope = Scope(market, symbol, universe=universe, recent=recent)
            if symbol is None:
                scope.recent = list(self.dated_by(scope)).copy
            values = [x.meaning(scope) for x in self.daily]
            ends = set().union(*(x.meaning(scope)[0] for x in self.figures))
            days = scope.calendar = list(values[0]) if values else last_in_each(ends, by)
            truth = self.condition.meaning(scope) if self.condition else lambda _: True
            if self.daily:
                days = sorted(scope.known.union(days))
            values += [x.on(scope, days) for x in self.figures]
            if self.top and not self.daily:
                # A stock with nothing to show still competes.
                judged = last_in_each(self.top[2].meaning(scope)[0], self.top[2].by)
                days = sorted({key_of(day, by): day for day in judged + days}.values())
            stays = universe[symbol] if symbol else [(None, None)]
            events = [day for day in days if truth(day) and self.allows(day, stays)]
            if self.tested:
                events = [day for day, value in self.tested.on(scope, events).items() if value > 0]
            entrants[symbol] = self.top[2].on(scope, events) if self.top else {}
            stocks.append(Stock(symbol, values, events, scope))
        if self.top:
            self.keep_top(stocks, entrants, lambda day: day if self.daily else key_of(day, by))
        return stocks


class SummarizedStudy(Study):
    """One attribute, which looks ahead by a count of days or is repeated for one."""

    may_be_ordered = False

    def choose_attributes(self):
        maker = self.maker
        self.ahead = maker.pick(0, 1, 5)
        with maker.where(may_look_ahead=False, period=lambda: (self.ahead or 3, "day")):
            self.attributes = [maker.next(0) if self.ahead else maker.aggregate(0)]
        self.steps = maker.pick([0], [0], [0, 1, 2, 3], [-2, -1, 0])
        ends = (self.steps[0], "day"), (self.steps[-1], "day")
        text = f" repeated from previous {-self.steps[0]} days to next {self.steps[-1]} days"
        self.repeat = (text, ends) if len(self.steps) > 1 else ("", None)
        self.since = self.repeat[1] and maker.pick(None, "move", "pcmove")
        self.key = maker.pick(None, "year", "month", "weekday", "stock", "sector", "volume")
        self.key = self.key if maker.for_each else maker.pick(None, "month")

    def choose_events(self):
        # The baseline follows date ranges, so the only one is that which the study itself adds.
        maker = self.maker
        with maker.where(dates=maker.change, latest=maker.change):
            super().choose_events()

    def key_text(self):
        return f" by {self.key}" if self.key else ""

    def key_of(self, stock, event):
        """Something to sort by and the text, or None if the event has no key."""
        market = stock.scope.market
        if self.key == "volume":
            volume = market.read(stock.symbol, "volume").get(event)
            return None if volume is None else (volume, f"{volume:.0f}")
        if self.key in ("stock", "sector"):
            label = stock.symbol if self.key == "stock" else market.sectors[stock.symbol]
            return label or "~", label
        return {
            None: (0, None),
            "year": (event.year, str(event.year)),
            "month": (event.month, f"{event:%B}"),
            "weekday": (event.weekday(), f"{event:%A}"),
        }[self.key]

    def allowed_days(self, stock):
        stays = stock.scope.universe[stock.symbol] if stock.symbol else [(None, None)]
        return [day for day in stock.values[0] if self.allows(day, stays)]

    def baseline(self, stocks, step):
        values = []
        for stock in stocks:
            series, days = stock.values[0], list(stock.values[0])
            for day in self.allowed_days(stock):
                if not self.since:
                    values.append(series[day])
                elif 0 <= (i := days.index(day) + step) < len(days):
                    value = since_event(self.since, series, day, days[i])
                    values += [] if value is None else [2 * value]
        return sum(values) / len(values) if values else None

    def calendar_and_lags(self, stocks):
        first, last = (self.dates if self.dates and not self.repeat[1] else None) or (None, None)
        owns = [[d for d in s.values[0] if not first or first <= d <= last] for s in stocks]
        calendar = sorted(set().union(*owns))
        lived = sum(own[0] <= day <= own[-1] for own in owns if own for day in calendar)
        return calendar, int(self.ahead * lived / max(sum(map(len, owns)), 1) + 0.5)

    def summary(self, market):
        stocks = self.stocks(market, counts_dropped=bool(self.condition_text or self.top))
        groups = {} if self.key else {(0, None): []}
        for stock in stocks:
            for event in stock.events:
                if key := self.key_of(stock, event):
                    values = {step: value for step, *_, value in self.rows_around(stock, event)}
                    groups.setdefault(key, []).append((event, values))
        calendar, lags = self.calendar_and_lags(stocks)
        baselines = {step: self.baseline(stocks, step) for step in self.steps}
        rows = []
        for (_, key), events in sorted(groups.items()):
            for step in self.steps:
                dated = [(event, values[step]) for event, values in events if step in values]
                reach = lags + (abs(step) if self.since else 0)
                counts = len(dated), len(events) - len(dated)
                rows.append(
                    (key, "a0", step, *counts, *figures(dated, calendar, reach), baselines[step])
                )
        return rows
