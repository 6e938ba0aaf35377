"""mimsy.tree and mimsy.offers, which the builder is made of, on a database's own names."""

import random

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES, ROOT, blocks, one, statements_in

PAGES = ["language", "research", "cookbook", "backtests", "factors", "indicators", "portfolios"]


def parts_of(db, query):
    return db.execute(
        "SELECT part, parent, sort, words, mistake FROM mimsy.tree(%s)", [query]
    ).fetchall()


def offers_for(db, query, part):
    """Each label that is not refused, with the text that it gives."""
    return db.execute(
        "SELECT label, result FROM mimsy.offers(%s, %s) WHERE refusal = ''", [query, part]
    ).fetchall()


def labels_for(db, query, sort):
    part = next(part for part, _, its_sort, _, _ in parts_of(db, query) if its_sort == sort)
    return {label for label, _ in offers_for(db, query, part)}


def manuals_statements():
    for page in PAGES:
        for language, code in blocks((ROOT / f"doc/{page}.md").read_text()):
            if language == "mimsy":
                yield from (text for text in statements_in(code) if "--" not in text)


def test_the_leaves_of_each_example_spell_it(db):
    db.execute(MADE_UP_PRICES)
    statements = list(manuals_statements())
    assert len(statements) > 50
    for statement in statements:
        parts = parts_of(db, statement)
        parents = {parent for _, parent, *_ in parts}
        leaves = "".join(words for part, _, _, words, _ in parts if part not in parents)
        assert "".join(leaves.split()) == "".join(parts[0][3].split())


def test_an_offer_for_an_example_brings_no_mistake(db):
    db.execute(MADE_UP_PRICES)
    chance = random.Random(1993)
    tried = 0
    for statement in manuals_statements():
        parts = parts_of(db, statement)
        _, _, _, text, mistake = parts[0]
        offers = [] if mistake else offers_for(db, text, chance.randrange(len(parts)))
        for _, result in chance.sample(offers, min(len(offers), 3)):
            assert parts_of(db, result)[0][3:] == (result, "")
            tried += 1
    assert tried > 50


def test_a_role_is_offered_only_the_symbols_that_it_may_read(roles):
    query = "select close of [symbol]"
    assert {"IBM", "KO"} <= labels_for(roles.reader, query, "symbol")
    roles.keeper.execute(
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY only_ko ON prices USING (symbol = 'KO')"
    )
    assert {"IBM", "KO"} & labels_for(roles.reader, query, "symbol") == {"KO"}
    assert not {"IBM", "KO"} & labels_for(roles.guest, query, "symbol")


@pytest.mark.parametrize(
    ("call", "sqlstate"),
    [
        ("mimsy.tree('select ibm +')", "42601"),
        ("mimsy.tree('select ibm' || repeat(' ', 5000))", "54000"),
        ("mimsy('select ibm when date is in [year]')", "42601"),
        ("mimsy('select ibm as [name]')", "42601"),
        ("mimsy.offers('select ibm', 99)", "22023"),
        ("mimsy.offers('select ibm', -1)", "22023"),
    ],
)
def test_bad_input_is_refused(db, call, sqlstate):
    db.execute(MADE_UP_PRICES)
    with pytest.raises(psycopg.Error) as caught:
        one(db, f"SELECT count(*) FROM {call}")
    assert caught.value.sqlstate == sqlstate
