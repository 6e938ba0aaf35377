"""Bands sort stocks into named ranges, day by day."""

import itertools
import random
import statistics
from collections import defaultdict
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.backtests import SEEDS, rows_of
from fixtures.support import ask, command, insist_on_helpers, load, one, values

NAMES = ["cheap", "mid", "dear"]
DAYS = [date(2020, 1, 6) + timedelta(n) for n in range(56) if n % 7 < 5]
TIER = "define tier as close in bands (cheap below 30, mid below 60, dear)"
# Each has a definition, and a function from a day's closes to the limits.
DEFINITIONS = {
    "constant": (TIER, lambda closes: [30, 60]),
    "median": (
        "define tier as close in bands (cheap below the median of close across stocks,"
        " mid below the median of close across stocks + 20, dear)",
        lambda closes: [statistics.median(closes), statistics.median(closes) + 20],
    ),
}


class Market:
    """Closes are multiples of 5, so that many lie on a limit. No two volumes are the same."""

    def __init__(self, seed, limits_of, ragged=True):
        rng = random.Random(seed)
        self.close = {}
        for number in range(12):
            life = DAYS[rng.randrange(8) : rng.randrange(30, 45)] if ragged else DAYS
            close = 5 * rng.randrange(2, 18)
            for day in life:
                close = max(5, close + 5 * rng.randrange(-2, 3))
                if not ragged or rng.random() < 0.9:
                    self.close[f"S{number:02}", day] = close
        self.volume = dict(
            zip(self.close, rng.sample(range(1, 9999), len(self.close)), strict=True)
        )
        self.band, self.members = {}, defaultdict(list)
        for day in DAYS:
            keys = [key for key in self.close if key[1] == day]
            for key in keys:
                limits = limits_of([self.close[other] for other in keys])
                self.band[key] = NAMES[sum(self.close[key] >= limit for limit in limits)]
                self.members[day, self.band[key]].append(key)

    def load(self, db, days=DAYS):
        rows = (
            f"{symbol},{day},{close},{self.volume[symbol, day]}\n"
            for (symbol, day), close in self.close.items()
            if day in days
        )
        load(db, "symbol,date,close,volume\n" + "".join(rows))

    def peers(self, key):
        return [self.volume[other] for other in self.members[key[1], self.band[key]]]

    def place(self, key):
        return 1 + sum(volume > self.volume[key] for volume in self.peers(key))

    def change(self, key):
        earlier = [other for other in self.close if other[0] == key[0] and other < key]
        return self.close[key] - self.close[max(earlier)] if earlier else None


def cases_of(market):
    """For each query, a function from a stock and day to its value, or to None for no row."""
    band, volume = market.band, market.volume

    def only(name, value):
        return lambda key: value(key) if band[key] == name else None

    return {
        "select tier": lambda key: NAMES.index(band[key]) + 1,
        "in cheap select volume": only("cheap", volume.get),
        "in tier.mid select the move of close": only("mid", market.change),
        "in dear select the rank of volume": only("dear", market.place),
        "in mid select the sum of volume across stocks + 0 * close": only(
            "mid", lambda key: sum(market.peers(key))
        ),
        'select volume when tier is "mid"': only("mid", volume.get),
        'select volume when tier is not "DEAR"': lambda key: (
            volume[key] if band[key] != "dear" else None
        ),
        "select volume - the average of volume across its tier": lambda key: (
            volume[key] - statistics.fmean(market.peers(key))
        ),
        "select the rank of volume within its tier": market.place,
        "select volume top 2 by volume within each tier": lambda key: (
            volume[key] if market.place(key) <= 2 else None
        ),
    }


def answers(db, query):
    rows = db.execute("SELECT symbol, date, value FROM mimsy(%s)", [query])
    return {(symbol, day): value for symbol, day, value in rows}


@pytest.mark.parametrize("limits", DEFINITIONS)
@pytest.mark.parametrize("seed", SEEDS[:3])
def test_random_bands_agree_with_the_reference(db, seed, limits):
    definition, limits_of = DEFINITIONS[limits]
    market = Market(seed, limits_of)
    market.load(db)
    command(db, definition)
    if seed % 2:
        insist_on_helpers(db)
    for text, value_of in cases_of(market).items():
        query = f"for each stock {text}"
        expected = {key: value for key in market.close if (value := value_of(key)) is not None}
        assert answers(db, query) == pytest.approx(expected), query
        in_sql = db.execute(one(db, "SELECT mimsy.sql(%s)", query))
        assert {row[:2]: row[2] for row in in_sql} == pytest.approx(expected), query
        if " when " not in text and " top " not in text:
            late = {key: value for key, value in expected.items() if key[1] > DAYS[20]}
            dated = f"{query} when date is after {DAYS[20]}"
            assert answers(db, dated) == pytest.approx(late), dated
    by_band = defaultdict(list)
    for key, name in market.band.items():
        by_band[name].append(market.volume[key])
    summary = rows_of(db, "summary", "for each stock summarize volume by tier")
    assert {row["key"]: (row["count"], row["mean"]) for row in summary} == {
        name: (len(found), pytest.approx(statistics.fmean(found)))
        for name, found in by_band.items()
    }


@pytest.mark.parametrize("subject", ["in mid hold all", 'hold all when tier is "mid"'])
@pytest.mark.parametrize("limits", DEFINITIONS)
def test_a_backtest_holds_each_days_members(db, limits, subject):
    definition, limits_of = DEFINITIONS[limits]
    market = Market(7, limits_of, ragged=False)
    market.load(db)
    command(db, definition)
    equity = [100_000]
    for day, after in itertools.pairwise(DAYS):
        held = market.members[day, "mid"]
        growth = [market.close[key[0], after] / market.close[key] for key in held]
        equity.append(equity[-1] * statistics.fmean(growth or [1]))
    query = f"backtest for each stock {subject}, rebalanced daily, at the close"
    statement = "SELECT value FROM mimsy(%s) WHERE attribute = 'equity' ORDER BY date"
    assert [value for (value,) in db.execute(statement, [query])] == pytest.approx(equity)


def test_later_prices_change_no_earlier_band(db):
    market = Market(1, DEFINITIONS["median"][1])
    market.load(db, DAYS[:20])
    command(
        db,
        "define tier as the 3 day average of close in bands"
        " (cheap below the median of close across stocks, mid below 90, dear)",
    )
    queries = [f"for each stock {text}" for text in cases_of(market)]
    before = [answers(db, query) for query in queries]
    market.load(db, DAYS[20:])
    for query, expected in zip(queries, before, strict=True):
        assert {k: v for k, v in answers(db, query).items() if k[1] < DAYS[20]} == expected, query
    assert before[0]


def test_a_stock_with_no_value_is_in_no_band(db):
    load(db, "symbol,date,close\nA,2020-01-21,10\nA,2020-01-22,10\nB,2020-01-22,10")
    load(db, "symbol,period,filed,eps\nA,2019-12-31,2020-01-21,1")
    command(db, "define worth as close / eps in bands (bargain below 15, costly)")
    assert answers(db, "for each stock in bargain select close") == {("A", date(2020, 1, 22)): 10}
    assert answers(db, "for each stock in costly select close") == {}


def test_a_band_of_two_definitions_needs_its_full_name(db):
    load(db, "symbol,date,close\nA,2020-01-06,10\nB,2020-01-06,25")
    command(db, TIER)
    command(db, "define grade as close in bands (cheap below 20, other)")
    with pytest.raises(psycopg.ProgrammingError, match="cheap"):
        ask(db, "for each stock in cheap select close")
    assert values(db, "for each stock in tier.cheap select close") == [10, 25]
    assert values(db, "for each stock in grade.cheap select close") == [10]
    db.execute("INSERT INTO mimsy.member VALUES ('cheap', 'B', '{(,)}')")
    assert values(db, "for each stock in cheap select close") == [25]


@pytest.mark.parametrize(
    "text",
    [
        "define bad as close in bands ()",
        "define bad as close in bands (a below 1, b below 2)",
        "define bad as close in bands (a, b below 2, c)",
        "define bad as close in bands (a below 1, a)",
        "define bad as close in bands (a below 2, b below 1, c)",
        f"define bad as close in bands ({''.join(f'b{n} below {n}, ' for n in range(20))}z)",
        'for each stock select close when tier is "cheep"',
        "for each stock in tier.cheep select close",
    ],
)
def test_mistakes_are_errors(db, text):
    load(db, "symbol,date,close\nA,2020-01-06,10")
    command(db, TIER)
    with pytest.raises(psycopg.Error) as error:
        command(db, text)
    assert error.value.sqlstate[:2] in ("0A", "22", "42", "54")


@pytest.mark.parametrize("use", ["in x select close", "select bad", "select close top 1 by bad"])
@pytest.mark.parametrize(
    ("series", "limit"),
    [
        ("close 1 day later", "1"),
        ("close", "the next 5 day max of close"),
        ("close", "the average of close in 2020"),
    ],
)
def test_a_band_cannot_read_the_future(db, series, limit, use):
    load(db, "symbol,date,close\nA,2020-01-06,10")
    with pytest.raises(psycopg.Error, match="future"):
        command(db, f"define bad as {series} in bands (x below {limit}, y)")
        ask(db, f"for each stock {use}")


def test_bands_are_private_unless_the_owner_of_the_prices_makes_them(roles):
    command(roles.keeper, TIER)
    command(roles.reader, "define grade as close in bands (penny below 52, other)")
    assert values(roles.reader, "for each stock in mid select close") == [50, 51, 52]
    assert values(roles.reader, "for each stock in penny select close") == [50, 51]
    command(roles.reader, "define grade as close in bands (penny below 52, mid)")
    assert values(roles.keeper, "for each stock in mid select close") == [50, 51, 52]
    for connection, band in [
        (roles.keeper, "penny"),
        (roles.tinker, "penny"),
        (roles.guest, "mid"),
    ]:
        with pytest.raises(psycopg.ProgrammingError):
            ask(connection, f"for each stock in {band} select close")
