"""The manual's examples run. A `text` block after an `sql` block is what psql prints for it."""

import re
import subprocess

import pytest
from fixtures.support import MADE_UP_PRICES, ROOT, blocks, one, statements_in


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"doc/{name}.md"
            for name in [
                "language",
                "research",
                "cookbook",
                "sql",
                "storage",
                "sources",
                "sharing",
                "loading",
                "actions",
            ]
        ),
    ],
)
def test_examples_run(db, page):
    if page in ("README.md", "doc/language.md", "doc/research.md", "doc/cookbook.md"):
        db.execute(MADE_UP_PRICES)
    printed, examples = None, 0
    for language, code in blocks((ROOT / page).read_text()):
        examples += language in ("sql", "mimsy")
        if language == "sql":
            command = ["psql", "-qX", "-vON_ERROR_STOP=1", db.info.dbname]
            printed = subprocess.run(
                command, input=code, stdout=subprocess.PIPE, text=True, check=True
            ).stdout
        elif language == "text":
            assert re.sub(r" +$", "", printed, flags=re.M).strip() == code.strip()
        elif language == "mimsy":
            for statement in statements_in(code):
                is_query = (
                    re.match("select|summarize|for each", statement) and "save as" not in statement
                )
                assert bool(one(db, "SELECT count(*) FROM mimsy(%s)", statement)) == bool(
                    is_query
                ), statement
                if "summarize" in statement:
                    assert one(db, "SELECT sum(count) FROM mimsy.summary(%s)", statement) > 0
    assert examples > 0


def test_every_spelling_of_a_date_is_accepted(db):
    db.execute(MADE_UP_PRICES)
    table = (ROOT / "doc/language.md").read_text().split("| Kind | Examples |")[1].split("\n\n")[0]
    dates = set(re.findall("`(.*?)`", table)) - {"before", "after"}
    assert len(dates) > 20
    for date in dates:
        assert "mimsy.between" in one(db, "SELECT mimsy.sql(%s)", f"select ibm when date is {date}")


def test_every_operation_and_window_aggregate_is_listed(db):
    page = (ROOT / "doc/sql.md").read_text()
    names = db.execute(
        "SELECT regexp_replace(name, '^(next|period)_', '') FROM mimsy.operations()"
        " UNION SELECT name FROM mimsy.frame_functions()"
    )
    assert [name for (name,) in names if not re.search(rf"`(mimsy\.)?{name}[`(]", page)] == []
