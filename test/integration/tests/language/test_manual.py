"""The manual's examples run. A `text` block after an `sql` block is what psql prints for it, and a
`session` block is what the client prints for the statements after its prompts."""

import re
import subprocess

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES, ROOT, blocks, one, statements_in


def pages(names):
    return [f"doc/{name}.md" for name in names.split()]


PAGES_ON_MADE_UP_PRICES = pages("language cookbook alerts builder")
PAGES_ON_DEMO_MARKET = [
    "README.md",
    *pages("tutorial english research backtests factors indicators fundamentals portfolios"),
    *pages("charts"),
]
PAGES_ON_OWN_PRICES = pages("sql storage sources sharing loading actions currencies")
QUERY_START = r"(--.*\n)*(select|graph|candlestick|summarize|for each|backtest)"


def psql(db, code):
    command = ["psql", "-qX", "-vON_ERROR_STOP=1", db.info.dbname]
    return subprocess.run(command, input=code, stdout=subprocess.PIPE, text=True, check=True).stdout


def client(db, statement):
    """Its reading, answer and errors, in the order in which a terminal shows them."""
    command = ["mimsy", "-d", db.info.dbname, "-c", statement]
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout


def trimmed(text):
    return re.sub(r" +$", "", text, flags=re.M).strip()


def load_demo_market(db):
    psql(db, (ROOT / "test/demo/market.sql").read_text())
    db.execute("SET mimsy.market = 'ALLX'")


def phrases_under(heading):
    """The phrases in the first column of english.md's tables that have that heading."""
    page = (ROOT / "doc/english.md").read_text()
    rows = "".join(re.findall(rf"^\| {heading} \|.*?\n\n", page, re.M | re.S)).splitlines()
    phrases = [phrase for row in rows if row for phrase in re.findall("`(.*?)`", row.split("|")[1])]
    assert phrases
    return phrases


@pytest.mark.parametrize(
    "page", PAGES_ON_MADE_UP_PRICES + PAGES_ON_DEMO_MARKET + PAGES_ON_OWN_PRICES
)
def test_examples_run(db, page):
    if page in PAGES_ON_MADE_UP_PRICES:
        db.execute(MADE_UP_PRICES)
    elif page in PAGES_ON_DEMO_MARKET:
        load_demo_market(db)
    printed, examples = None, 0
    for language, code in blocks((ROOT / page).read_text()):
        examples += language in ("sql", "mimsy", "session")
        if language == "sql":
            printed = psql(db, code)
        elif language == "text":
            assert trimmed(printed) == code.strip()
        elif language == "session":
            assert code.startswith("mimsy> ")
            for exchange in re.split("^mimsy> ", code, flags=re.M)[1:]:
                statement, shown = exchange.split("\n", 1)
                assert trimmed(client(db, statement)) == shown.strip(), statement
        elif language == "mimsy":
            for statement in statements_in(code):
                is_query = re.match(QUERY_START, statement) and "save as" not in statement
                assert bool(one(db, "SELECT count(*) FROM mimsy(%s)", statement)) == bool(
                    is_query
                ), statement
                if "summarize" in statement:
                    assert one(db, "SELECT sum(count) FROM mimsy.summary(%s)", statement) > 0
    assert examples > 0


def test_every_link_leads_to_a_file_and_a_heading():
    def anchors_of(page):
        headings = re.findall("^#+ (.*)", page.read_text(), re.M)
        return [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]

    def is_broken(page, path, anchor):
        target = page.parent / path if path else page
        return not target.exists() or (anchor and anchor not in anchors_of(target))

    links = [
        (page, path, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("doc/*.md")]
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text())
    ]
    assert len(links) > 100
    assert [link for link in links if is_broken(*link)] == []


def test_every_listed_phrase_of_english_is_understood_or_refused(db):
    load_demo_market(db)

    def is_understood(question):
        try:
            return bool(one(db, "SELECT mimsy.reading(%s)", question))
        except psycopg.Error as error:
            return error.sqlstate == "42702"  # it has two readings

    def has_rows(question):
        return one(db, "SELECT count(*) FROM mimsy(%s)", question) > 0

    assert [question for question in phrases_under("Question") if not has_rows(question)] == []
    assert [time for time in phrases_under("Time") if not has_rows(f"ACME's close {time}")] == []
    questions = [
        *(f"ACME's {measure}" for measure in phrases_under("Measure")),
        *(f"stocks with {condition} today" for condition in phrases_under("Condition")),
        *(f"the 3 {ranking} today" for ranking in phrases_under("Ranking")),
    ]
    assert [question for question in questions if not is_understood(question)] == []
    for word in phrases_under("Refused"):
        with pytest.raises(psycopg.Error, match="has no meaning here"):
            has_rows(f"ACME's {word}")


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
