"""A random ragged market of daily bars to trade in, in Python and in a database."""

import math
from datetime import date, timedelta
from itertools import pairwise

from fixtures.support import load

STOCKS = ["A", "B", "BRK.B", "D", "E", "F"]
INDEX, RATE, GROUP = "^GSPC", "^IRX", "club"
PRICES = ["open", "high", "low", "close"]
LENGTH = 110


def random_calendar(rng):
    """A sparse one is long enough for a stock to vanish for over 400 days."""
    kind = rng.choice(["weekdays", "weekdays", "every day", "sparse"])
    days = [date(2019, 11, 4) + timedelta(weeks=rng.randint(0, 7))]
    while len(days) < LENGTH:
        day = days[-1] + timedelta(rng.randint(1, 12) if kind == "sparse" else 1)
        while kind != "every day" and day.weekday() > 4:
            day += timedelta(1)
        days.append(day)
    return days


def ragged(rng, calendar):
    """Some of the days: with a late listing, a delisting, a long gap, halts or none of those."""
    first = rng.choice([0, 0, 0, rng.randint(1, 50)])
    last = rng.choice([LENGTH, LENGTH, rng.randint(60, LENGTH - 1)])
    gap = rng.choice([range(0), range(0), range(40, rng.randint(42, 50)), range(20, 90)])
    halts = rng.choice([0, 0, 0.05, 0.25])
    kept = {i for i in range(first, last) if i not in gap and rng.random() >= halts}
    # Every test covers this day, so no stock is left with none.
    return [calendar[i] for i in sorted({*kept, max(first, 19)})]


def random_bars(rng, days):
    """Prices are on a coarse grid, so that they often tie with each other and with limits."""
    tick, missing = rng.choice([0.25, 0.25, 0.1]), rng.choice([0, 0, 0.15])
    close, bars = rng.choice([40, 100, 100]), {}
    for day in days:
        opening = max(close + rng.choice([0, 0, 0, -1, 1, rng.randint(-8, 8)]), 15)
        close = max(opening + rng.randint(-3, 3), 15)
        high, low = max(opening, close) + rng.randint(0, 3), min(opening, close) - rng.randint(0, 3)
        bars[day] = {
            name: round(ticks * tick, 2)
            for name, ticks in zip(PRICES, (opening, high, low, close), strict=True)
            if name == "close" or rng.random() >= missing
        }
    return bars


def csv(header, rows):
    return "\n".join([header, *(",".join(str(cell or "") for cell in row) for row in rows)])


class BarMarket:
    """Its bars and dividends are in today's shares, and are stored as they were on the day.

    A trades on every day, and B is always delisted.
    """

    def __init__(self, rng):
        self.rng, self.calendar = rng, random_calendar(rng)
        self.bars = {symbol: random_bars(rng, ragged(rng, self.calendar)) for symbol in STOCKS}
        self.bars["A"] = random_bars(rng, self.calendar)
        self.bars["B"] = random_bars(rng, self.calendar[: rng.randint(40, 79)])
        self.bars[INDEX] = random_bars(rng, self.calendar)
        self.bars[RATE] = {day: {"close": rng.randint(1, 12) / 2} for day in self.calendar[3::4]}
        self.dividends, self.splits = {RATE: {}}, {RATE: {}, INDEX: {}}
        for symbol in [*STOCKS, INDEX]:
            later = list(self.bars[symbol])[1:]
            days = rng.sample(later, min(len(later), 6))
            self.dividends[symbol] = {day: rng.choice([0.05, 0.25]) for day in days[2:]}
            self.splits.setdefault(symbol, {d: rng.choice([2, 3, 1.5, 0.25]) for d in days[:2]})
        self.group = {symbol: self.stays() for symbol in ["A", *rng.sample(STOCKS[1:], 3)]}
        self.unrecorded = rng.choice(STOCKS)  # only its adjusted closes show its dividends
        self.series = {}

    def stays(self):
        """Each is a start and an exclusive end, either of which may be None."""
        a, b, c = sorted(self.rng.sample(self.calendar, 3))
        return self.rng.choice([[(None, None)], [(a, None)], [(None, c)], [(a, b), (c, None)]])

    def read(self, symbol, name):
        if (symbol, name) not in self.series:
            bars = self.bars[symbol].items()
            self.series[symbol, name] = {day: bar[name] for day, bar in bars if name in bar}
        return self.series[symbol, name]

    def redraw_after(self, last):
        """Gives every symbol new prices on its later days."""
        for bars in self.bars.values():
            bars |= random_bars(self.rng, [day for day in bars if day > last])
        self.series.clear()

    def as_paid(self, symbol, day, amount):
        later = [ratio for ex_date, ratio in self.splits[symbol].items() if ex_date > day]
        return amount and amount * math.prod(later)

    def adjusted_closes(self, symbol):
        closes, dividends = self.read(symbol, "close"), self.dividends[symbol]
        levels = {min(closes): 50.0}
        for a, b in pairwise(closes):
            levels[b] = levels[a] * (closes[b] + dividends.get(b, 0)) / closes[a]
        return levels

    def price_rows(self, symbol):
        adjusted = self.adjusted_closes(symbol) if symbol == self.unrecorded else {}
        for day, bar in self.bars[symbol].items():
            prices = [self.as_paid(symbol, day, bar.get(name)) for name in PRICES]
            yield symbol, day, *prices, adjusted.get(day), self.splits[symbol].get(day)

    def dividend_rows(self, symbol):
        """Where it can be, the ex-date is a day with no close, and so counts on the next."""
        for day, amount in self.dividends[symbol].items():
            ex_date = day if day - timedelta(1) in self.bars[symbol] else day - timedelta(1)
            yield symbol, ex_date, self.as_paid(symbol, day, amount)

    def store_prices(self, db):
        db.execute("DROP TABLE IF EXISTS prices, prices_actions CASCADE")
        prices = [row for symbol in self.bars for row in self.price_rows(symbol)]
        load(db, csv("Symbol,Date,Open,High,Low,Close,Adj Close,Split", prices), raw=True)
        paid = [row for s in self.bars if s != self.unrecorded for row in self.dividend_rows(s)]
        load(db, csv("Symbol,Date,Dividend", paid), raw=True)

    def store(self, db):
        self.store_prices(db)
        for symbol, stays in self.group.items():
            ranges = ",".join(f"[{start or ''},{end or ''})" for start, end in stays)
            db.execute(
                "INSERT INTO mimsy.member VALUES (%s, %s, %s)", [GROUP, symbol, f"{{{ranges}}}"]
            )
        db.execute(f"SET mimsy.market = '{INDEX}'")
