"""Random queries on random ragged markets, against the reference. MIMSY_SEEDS runs more."""

import os
import random
from itertools import pairwise

import pytest
from random_queries import Generator, random_market
from reference import IllConditionedError

QUERIES = 120


def store(db, rng, market):
    """In several statements, so that a symbol has several runs."""
    db.execute(
        "CREATE TABLE prices (symbol text, date date, close float8, low float8, volume bigint)"
        " USING fastarray; SELECT mimsy.attach('prices')"
    )
    rows = [(symbol, day, *row) for symbol, days in market.items() for day, row in days.items()]
    rows.sort(key=lambda row: row[1])
    cuts = [0, len(rows) - rng.randint(100, 200), len(rows) - rng.randint(0, 99), len(rows)]
    for begin, end in pairwise(cuts):
        with db.cursor().copy("COPY prices FROM STDIN") as copy:
            for row in rows[max(begin, 0) : max(end, 0)]:
                copy.write_row(row)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MIMSY_SEEDS", "8"))))
def test_queries_agree_with_the_reference(db, seed):
    rng = random.Random(seed)
    market = random_market(rng)
    store(db, rng, market)
    answered = 0
    for _ in range(QUERIES):
        query = Generator(rng).query()
        statement = "SELECT date, symbol, attribute, event, step, value FROM mimsy(%s)"
        rows = db.execute(statement, [query.text]).fetchall()
        try:
            expected = query.meaning(market)
        except IllConditionedError:
            continue
        assert [row[:-1] for row in rows] == [row[:-1] for row in expected], query.text
        values = pytest.approx([row[-1] for row in expected], rel=1e-7, abs=0)
        assert [row[-1] for row in rows] == values, query.text
        answered += bool(rows)
    assert answered > QUERIES / 5
