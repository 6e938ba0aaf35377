"""Random queries on random ragged markets, against the reference. MIMSY_SEEDS runs more."""

import contextlib
import os
import random

import pytest
from fixtures.sharding import spread
from fixtures.support import insist_on_helpers
from generators.factor_studies import (
    FactorFigureStudy,
    FactorStudy,
    LongWindowStudy,
    SectionStudy,
    WindowStudy,
)
from generators.markets import DERIVED, INDEX, SYMBOLS, Market
from generators.queries import Generator
from generators.studies import FigureStudy, Study, SummarizedStudy
from reference.language import IllConditionedError

QUERIES = 100
SEEDS = range(int(os.environ.get("MIMSY_SEEDS", "12")))


@pytest.fixture
def size():
    """Arguments for the market, which a test may set as a parameter."""
    return {}


@pytest.fixture
def market(db, seed, size, request):
    """With every other seed, helper threads take all stocks but the first. With every third, the
    stocks are on shards."""
    made = Market(random.Random(seed), **size)
    made.store(db)
    if seed % 2:
        insist_on_helpers(db)
    if seed % 3 == 2:
        options = "-c parallel_setup_cost=0" if seed % 2 else ""
        spread(db, request.getfixturevalue("shard_servers")[:2], seed // 6 % 2, options)
    return made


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
    assert_statement_agrees(db, query)
    (reading,) = db.execute("SELECT mimsy.reading(%s)", [query]).fetchone()
    assert db.execute(statement, [reading], binary=True).fetchall() == rows, reading


def assert_statement_agrees(db, query):
    """The SQL of mimsy.sql() gives the engine's rows, to rounding."""
    statement, columns = db.execute(
        "SELECT mimsy.sql(%(q)s), columns FROM mimsy.describe(%(q)s)", {"q": query}
    ).fetchone()
    wanted = db.execute(f"SELECT * FROM mimsy.rows($q${query}$q$) AS t({columns})").fetchall()
    for row, other in zip(db.execute(statement).fetchall(), wanted, strict=True):
        assert row == other or row == pytest.approx(other, rel=1e-9, abs=1e-12), query


@pytest.mark.parametrize("seed", SEEDS)
def test_queries_agree_with_the_reference(db, market):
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


def studies(db, market, kind, meaning, count=QUERIES):
    """Each study that is well conditioned, with its expected answer."""
    for number in range(count):
        study = kind(market, f"q{number}")
        for command in study.maker.commands:
            db.execute("SELECT mimsy(%s)", [command])
        with contextlib.suppress(IllConditionedError):
            yield study.text, meaning(study, market)


@pytest.mark.parametrize("kind", [Study, FigureStudy])
@pytest.mark.parametrize("seed", SEEDS)
def test_studies_agree_with_the_reference(db, market, kind):
    answered = 0
    for query, expected in studies(db, market, kind, kind.rows):
        assert_answer(db, query, expected)
        answered += bool(expected)
    assert answered > QUERIES / 10


@pytest.mark.parametrize(
    ("kind", "count", "size"),
    [
        (FactorStudy, 40, {}),
        (FactorFigureStudy, 30, {}),
        (WindowStudy, 30, {}),
        (LongWindowStudy, 10, {"days": 700}),
        (SectionStudy, 10, {"symbols": [*SYMBOLS, *(f"S{i}" for i in range(11))], "days": 150}),
    ],
)
# The seeds from 2 to 5 cover shards and threads, with and without each other.
@pytest.mark.parametrize("seed", SEEDS[2 : 2 + len(SEEDS) // 3])
def test_factors_agree_with_the_reference(db, market, kind, count):
    answered = 0
    for query, expected in studies(db, market, kind, kind.rows, count):
        assert_answer(db, query, expected)
        answered += bool(expected)
    assert answered >= count / 10


@pytest.mark.parametrize("seed", SEEDS[: (len(SEEDS) + 1) // 2])
def test_summaries_agree_with_the_reference(db, market):
    answered = 0
    for query, expected in studies(db, market, SummarizedStudy, SummarizedStudy.summary):
        rows = db.execute("SELECT * FROM mimsy.summary(%s)", [query]).fetchall()
        assert rows == [pytest.approx(row, rel=1e-7, abs=1e-9) for row in expected], query
        answered += any(row[-2] is not None for row in expected)
    assert answered > QUERIES / 10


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
