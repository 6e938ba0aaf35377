"""Random queries around the phrases for research, and their summaries."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache

from generators.queries import TODAY_ONLY, Scope
from generators.research import EVERYONE, Researcher
from reference import language as reference
from reference import research as research
from reference.finance import in_repeat, steps_around
from reference.summary import figures


@dataclass
class Stock:
    symbol: str | None
    values: list  # a series for each attribute
    events: list
    scope: Scope


def since_event(name, series, event, day):
    then = research.last_known(series, [event]).get(event)
    if then is None or day not in series:
        return None
    move = reference.calculate("-", series[day], then)
    return move if name == "move" else reference.calculate("/", 100 * move, abs(then))


class Study:
    """`text` is the query. Its first attribute looks ahead only as a whole, if at all."""

    def __init__(self, market, name):
        self.maker = maker = Researcher(market, name)
        self.choose_attributes()
        maker.has_calendar = True
        self.choose_events()
        shown = [f"{text} as a{i}" for i, text in enumerate(self.attribute_texts())]
        self.text = "".join(
            [
                f"for each stock{self.universe_text} " if maker.for_each else "",
                f"select {', '.join(shown + maker.atoms)}{self.key_text()}",
                f" when {self.condition_text}" if self.condition_text else "",
                f" at most once in {maker.spell(self.gap)}" if self.gap else "",
                f" {self.top[0]} {self.top[1]} by {self.top[2].text}" if self.top else "",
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

    def key_text(self):
        return ""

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
            dated, sign = research.by_date(entrants), 1 if self.top[0] == "top" else -1
            for stock in stocks:
                stock.events = [
                    day
                    for day in entrants[stock.symbol]
                    if research.is_chosen(stock.symbol, dated[day], self.top[1], sign)
                ]
        return stocks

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
        return [
            (day, stock.symbol, f"a{i}", event, step, value)
            for stock in self.stocks(market)
            for event in stock.events
            for step, day, i, value in self.rows_around(stock, event)
        ]


class SummarizedStudy(Study):
    """One attribute, which looks ahead by a count of days or is repeated for one."""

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
