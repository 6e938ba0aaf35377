"""What a day sees of a symbol's filings, worked out afresh for each day from the manual."""

import itertools
import math
import statistics
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple


class Filing(NamedTuple):
    period: date
    known: date
    value: float


class Frequency(NamedTuple):
    longest_gap: float
    counts_for: int
    in_a_year: float


WEEKLY = Frequency(20, 30, 365.25 / 7)
MONTHLY = Frequency(60, 90, 12)
QUARTERLY = Frequency(135, 200, 4)
HALF_YEARLY = Frequency(270, 365, 2)
YEARLY = Frequency(math.inf, 550, 1)
FOLDS = {"sum": math.fsum, "average": statistics.fmean, "min": min, "max": max}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


@dataclass(frozen=True)
class Form:
    """A way to read a property."""

    ago: int = 0
    first_reported: bool = False
    raw: bool = False
    count: int = 1
    unit: str = "period"
    fold: str | None = None

    def text(self, name):
        words = f"{'raw ' * self.raw}{name}"
        if self.fold:
            words = f"the trailing {self.count} {self.unit} {self.fold} of {words}"
        if self.ago:
            words += f" {self.ago} periods ago"
        return words + " as first reported" * self.first_reported


def frequency_of(periods):
    gaps = [(b - a).days for a, b in itertools.pairwise(periods)][-5:]
    gap = statistics.median_low(gaps) if gaps else math.inf
    return next(
        f for f in (WEEKLY, MONTHLY, QUARTERLY, HALF_YEARLY, YEARLY) if gap <= f.longest_gap
    )


def periods_in(form, frequency):
    """None if periods of that frequency do not fill the window."""
    if form.unit == "period":
        return form.count
    if frequency == WEEKLY:
        return None
    if form.unit != "year" and frequency not in (MONTHLY, QUARTERLY):
        return None
    count, rest = divmod(form.count * MONTHS_IN[form.unit] * frequency.in_a_year, 12)
    return None if rest else count


class Knowledge:
    """The filings that were known before a day. Splits are pairs of an ex-date and a ratio."""

    def __init__(self, filings, day, splits=()):
        self.day, self.splits, self.versions = day, splits, {}
        for filing in sorted(filings):
            if filing.known < day:
                self.versions.setdefault(filing.period, []).append(filing)
        self.periods = list(self.versions)
        self.frequency = frequency_of(self.periods)

    def is_current(self):
        if not self.periods:
            return False
        age = self.day - self.versions[self.periods[-1]][0].known
        return age.days <= self.frequency.counts_for

    def version(self, ago, form):
        length = 365.25 / self.frequency.in_a_year
        for period in reversed(self.periods):
            if round((self.periods[-1] - period).days / length) == ago:
                return self.versions[period][0 if form.first_reported else -1]
        return None

    def restated(self, filing):
        return filing.value / math.prod(ratio for day, ratio in self.splits if day > filing.known)

    def value(self, form):
        count = periods_in(form, self.frequency)
        if not self.is_current() or not count:
            return None
        window = [self.version(form.ago + back, form) for back in range(count)]
        if None in window:
            return None
        values = [filing.value if form.raw else self.restated(filing) for filing in window]
        return FOLDS[form.fold or "sum"](values)
