"""An invented history with splits and dividends, and the files that vendors would serve for it."""

import math
from datetime import date, timedelta
from itertools import pairwise

DAYS = [date(2020, 1, 6) + timedelta(n) for n in range(170) if n % 7 < 5]


class History:
    """Closes as they were traded, and dividends as they were paid. Days go by their indexes."""

    def __init__(self, rng, ratios=(2, 3, 1.5, 0.1, 1.05)):
        events = rng.sample(range(3, len(DAYS) - 1, 7), 6)
        self.splits = {day: rng.choice(ratios) for day in events[: rng.randrange(3)]}
        self.dividends = {}
        self.closes = [rng.uniform(20, 200)]
        for day in range(1, len(DAYS)):
            if day in events[2:]:
                self.dividends[day] = self.closes[-1] * rng.uniform(0.005, 0.03)
            base = self.closes[-1] / self.splits.get(day, 1) - self.dividends.get(day, 0)
            self.closes.append(base * (1 + rng.gauss(0, 0.012)))

    def returns(self):
        """Each day's two right answers, with a dividend added to the close or, as Yahoo does,
        taken from the close before."""
        for day, (before, close) in enumerate(pairwise(self.closes), 1):
            before, paid = before / self.splits.get(day, 1), self.dividends.get(day, 0)
            yield DAYS[day], ((close + paid) / before - 1, close / (before - paid) - 1)

    def growth(self, day, today):
        return math.prod(ratio for at, ratio in self.splits.items() if day < at <= today)

    def restated(self, day, today):
        return self.closes[day] / self.growth(day, today)

    def restated_dividend(self, day, today):
        return self.dividends.get(day, 0) / self.growth(day, today)

    def adjusted(self, day, today):
        later = (at for at in self.dividends if day < at <= today)
        scale = math.prod(1 - self.dividends[at] / self.closes[at - 1] for at in later)
        return self.restated(day, today) * scale


def yahoo(h, day, today):
    return {"Close": h.restated(day, today), "Adj Close": h.adjusted(day, today)}


def yahoo_actions(h, day, today):
    return {"Dividends": h.restated_dividend(day, today), "Stock Splits": h.splits.get(day, 0)}


def yfinance_unadjusted(h, day, today):
    return yahoo(h, day, today) | yahoo_actions(h, day, today)


def yfinance(h, day, today):
    return {"Close": h.adjusted(day, today)} | yahoo_actions(h, day, today)


def tiingo(h, day, today):
    actions = {"divCash": h.dividends.get(day, 0), "splitFactor": h.splits.get(day, 1)}
    return {"close": h.closes[day], "adjClose": h.adjusted(day, today)} | actions


def eodhd(h, day, today):
    return {"Close": h.closes[day], "Adjusted_close": h.adjusted(day, today)}


def tushare(h, day, _today):
    before = h.closes[max(day - 1, 0)] / h.splits.get(day, 1) - h.dividends.get(day, 0)
    return {"close": h.closes[day], "pre_close": before}


def compustat(h, day, today):
    return {
        "prccd": h.closes[day],
        "ajexdi": h.growth(day, today),
        "dividend": h.dividends.get(day, 0),
    }


VENDORS = [yahoo, yfinance_unadjusted, yfinance, tiingo, eodhd, tushare, compustat]
# These give their splits in a file apart.
WITHOUT_SPLITS = [yahoo, eodhd]


def download(vendor, history, first, last, today):
    rows = [{"Date": DAYS[day]} | vendor(history, day, today) for day in range(first, last + 1)]
    lines = [rows[0], *(row.values() for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def splits_file(history):
    lines = (f"{DAYS[day]},{ratio}\n" for day, ratio in history.splits.items())
    return "Date,Stock Splits\n" + "".join(lines)
