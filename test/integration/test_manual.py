"""The manual's examples run. A `text` block after an `sql` block is what psql prints for it."""

import re
import subprocess

import pytest
from support import ROOT, blocks, one, statements_in

MADE_UP_PRICES = """
CREATE TABLE prices USING fastarray AS
SELECT symbol, date '1989-01-01' + n AS date, close, close + 1 AS high, close - 1 AS low,
       CASE n % 5 WHEN 0 THEN 9000 ELSE 1000 END AS volume, 500 AS shares
FROM unnest('{IBM,DEC,SP500,LOW,BRK.B,BRK-B,7203.T,^GSPC,KO,PEP}'::text[])
       WITH ORDINALITY s (symbol, i),
     generate_series(0, 1000) AS n,
     LATERAL (SELECT 50 + 9 * sin(n / 60.0 + i) + n / 99.0 + n * (i + 3) % 11 AS close) AS c;
SELECT mimsy.attach('prices');
INSERT INTO mimsy.member SELECT 'dow', unnest('{IBM,DEC,KO,PEP}'::text[]), '{(,)}';
INSERT INTO mimsy.master SELECT unnest('{IBM,DEC,KO,PEP}'::text[]),
  jsonb_build_object('sector', unnest('{Tech,Tech,Drinks,Drinks}'::text[]));
"""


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
        "SELECT replace(name, 'next_', '') FROM mimsy.operations()"
        " UNION SELECT name FROM mimsy.frame_functions()"
    )
    assert [name for (name,) in names if not re.search(rf"`(mimsy\.)?{name}[`(]", page)] == []
