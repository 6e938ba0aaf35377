"""A date filter or a later append changes no value that only looks back."""

import random
from datetime import timedelta

import pytest
from generators.definitions import Definer
from generators.figures import Analyst
from generators.markets import FIRST_DAY, Market
from test_differential import SEEDS

EXPRESSIONS = 60
CASES = [(Analyst, seed) for seed in SEEDS[::2]] + [(Definer, seed) for seed in SEEDS[::4]]


def random_queries(db, market, kind, **limits):
    for number in range(EXPRESSIONS):
        maker = kind(market, f"q{number}")
        # A saved result does not grow, and "latest" is meant to move.
        with maker.where(defined=maker.aggregate, latest=maker.change, **limits):
            shown = [f"{maker.series(2).text} as a", *maker.atoms]
        for command in maker.commands:
            if command.startswith("define"):
                db.execute("SELECT mimsy(%s)", [command])
        yield f"{'for each stock ' * maker.for_each}select {', '.join(shown)}"


def answer(db, query):
    rows = db.execute("SELECT symbol, date, value FROM mimsy(%s)", [query], binary=True)
    return {(symbol, day): value for symbol, day, value in rows}


def assert_same(rows, expected, query):
    """Sums that cancel differ by the rounding of their terms."""
    scale = max(map(abs, expected.values()), default=0)
    assert rows == pytest.approx(expected, rel=1e-9, abs=1e-12 * max(scale, 1)), query


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_a_date_filter_changes_no_value(db, kind, seed):
    market, compared = Market(random.Random(seed)), 0
    market.store(db)
    for query in random_queries(db, market, kind):
        whole = answer(db, query)
        for _ in range(3):
            first = market.day()
            last = first + timedelta(market.rng.choice([0, 6, 40, 1000]))
            expected = {key: value for key, value in whole.items() if first <= key[1] <= last}
            filtered = f"{query} when date is from {first} to {last}"
            assert_same(answer(db, filtered), expected, filtered)
            compared += bool(expected)
    assert compared > EXPRESSIONS / 2


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_an_append_changes_no_earlier_value(db, kind, seed):
    market = Market(random.Random(seed))
    market.store(db)
    # By then every stock has been listed, and has shown which columns it has.
    cut = FIRST_DAY + timedelta(market.rng.randint(260, 440))
    db.execute(f"CREATE TABLE later AS SELECT * FROM prices WHERE date > '{cut}'")
    db.execute("DELETE FROM prices WHERE date > %s", [cut])
    queries = random_queries(db, market, kind, may_look_ahead=False, may_wait=False)
    before = {query: answer(db, f"{query} when date <= {cut}") for query in queries}
    db.execute("INSERT INTO prices TABLE later")
    for query, expected in before.items():
        assert_same({k: v for k, v in answer(db, query).items() if k[1] <= cut}, expected, query)
    assert sum(map(bool, before.values())) > EXPRESSIONS / 3
