"""The examples in the manual of 0.1.0 are still in the exact language, and still run."""

import re
from pathlib import Path

import pytest
from fixtures.support import MADE_UP_PRICES, blocks, one, statements_in

_, *SECTIONS = Path(__file__).with_name("examples-0.1.0.md").read_text().split("\n## ")
PAGES = dict(section.split("\n", 1) for section in SECTIONS)


@pytest.mark.parametrize("page", PAGES)
def test_an_old_example_reads_as_itself_and_gives_rows(db, page):
    db.execute(MADE_UP_PRICES)
    statements = []
    for language, code in blocks(PAGES[page]):
        if language == "sql":
            db.execute(code)
            continue
        for statement in statements_in(code):
            statements.append(statement)
            sentence = one(db, "SELECT mimsy.reading(%s)", statement).split("\n-- ")[0]
            assert sentence == " ".join(statement.split())
            is_query = (
                re.match("select|summarize|for each", statement) and "save as" not in statement
            )
            rows = one(db, "SELECT count(*) FROM mimsy(%s)", statement)
            assert bool(rows) == bool(is_query), statement
    assert statements
