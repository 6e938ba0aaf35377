"""Random queries on random ragged markets, against the reference. MIMSY_SEEDS runs more."""

import os
import random

import pytest
from random_market import DERIVED, INDEX, Market
from random_queries import Generator
from reference import IllConditionedError

QUERIES = 100
SEEDS = range(int(os.environ.get("MIMSY_SEEDS", "8")))


def assert_answer(db, query, expected, noise=0):
    statement = "SELECT date, symbol, attribute, event, step, value FROM mimsy(%s)"
    rows = db.execute(statement, [query], binary=True).fetchall()
    assert [row[:-1] for row in rows] == [row[:-1] for row in expected], query
    wrong = [
        (a, b)
        for a, b in zip(rows, expected, strict=True)
        if abs(a[-1] - b[-1]) > 1e-7 * abs(b[-1]) + noise
    ]
    assert wrong[:3] == [], query


@pytest.mark.parametrize("seed", SEEDS)
def test_queries_agree_with_the_reference(db, seed):
    market = Market(random.Random(seed))
    market.store(db)
    answered = 0
    for number in range(QUERIES):
        generator = Generator(market, f"q{number}")
        query = generator.query()
        for command in generator.commands:
            db.execute("SELECT mimsy(%s)", [command])
        try:
            expected = query.meaning(market)
        except IllConditionedError:
            continue
        assert_answer(db, query.text, expected)
        answered += bool(expected)
    assert answered > QUERIES / 8


def test_the_crsp_series_agree_where_deciles_have_several_stocks(db):
    symbols = [*(f"S{i:02}" for i in range(60)), INDEX]
    market = Market(random.Random(1993), symbols)
    market.store(db)
    for name in DERIVED:
        expected = [
            (day, symbol, name, day, 0, value)
            for symbol in symbols
            for day, value in market.read(symbol, name).items()
        ]
        assert sum(row[-1] != 0 for row in expected) > 300
        assert_answer(db, f"for each stock select {name}", expected, noise=1e-15)
