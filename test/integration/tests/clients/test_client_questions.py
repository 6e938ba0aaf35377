"""Everyday English in the client: where a question ends, its reading, percentages and names."""

import json

import pytest
from fixtures.support import checked_client, load, one, run_client

PRICES = """symbol,date,close
CAT,2024-01-02,100
CAT,2024-01-03,105.23
IBM,2024-01-02,200
IBM,2024-01-03,150
KO,2024-01-02,50
KO,2024-01-03,50.02
"""
QUESTION = "what's CAT's return in 2024"


@pytest.fixture
def client(db):
    load(db, PRICES)
    return checked_client(db)


def name(connection, **names):
    for symbol, text in names.items():
        details = json.dumps({"name": text})
        connection.execute("INSERT INTO mimsy.master VALUES (%s, %s)", [symbol, details])


def cells(result):
    """The heading and rows of an aligned table."""
    lines = [line for line in result.stdout.splitlines() if line.startswith(" ")]
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def test_the_reading_goes_to_standard_error_unless_it_is_quiet(client, db):
    reading = f"Read as: {one(db, 'SELECT mimsy.reading(%s)', QUESTION)}\n"
    for flags in [[], ["--csv"], ["--json"], ["-n"]]:
        result = client(*flags, "-c", QUESTION)
        assert result.stderr == reading
        assert "Read as" not in result.stdout
    assert client("-q", "-c", QUESTION).stderr == ""
    assert client("-c", "select close of cat").stderr == ""


def test_a_reading_has_its_remarks(client):
    lines = client("-c", "select ibm when pcmove of ibm < -0.05").stderr.splitlines()
    assert lines[0] == "Read as: select ibm when pcmove of ibm < -0.05"
    assert lines[1].startswith("-- This series is in percent")


def test_watches_definitions_and_graphs_have_a_reading(client):
    watch = client("-c", 'watch "w" as which stocks are up today').stderr
    assert watch.startswith('Read as: watch "w" as for each stock select')
    definition = client("-c", "define step as close minus yesterday's close").stderr
    assert definition == "Read as: define step as close - close 1 day ago\nDone.\n"
    assert client("-c", "chart CAT's close").stderr.startswith("Read as: graph close of CAT")


def test_a_table_shows_fractions_and_percentages_alike(client):
    query = (
        "for each stock select ret, close / 2 as half, pcmove of close, close when date is latest"
    )
    assert client("-q", "-c", query).stdout.splitlines()[2:] == [
        " CAT    | 2024-01-03 |   5.23% | 52.615 |           5.23% | 105.23",
        " IBM    | 2024-01-03 | -25.00% | 75     |         -25.00% | 150",
        " KO     | 2024-01-03 |   0.04% | 25.01  |           0.04% |  50.02",
    ]
    [cat, *_] = json.loads(client("--json", "-c", query).stdout)
    assert (cat["ret"], cat["pcmove_of_close"]) == pytest.approx((0.0523, 5.23))
    assert "%" not in client("--csv", "-c", query).stdout


def test_an_attribute_with_no_unit_or_no_value_is_no_percentage(client):
    assert cells(client("-c", "select cat / ko, ret of cat, cat / cat"))[1:] == [
        ["2024-01-02", "2", "", "1"],
        ["2024-01-03", "2.103758", "5.23%", "1"],
    ]


def test_a_column_of_small_percentages_has_more_decimals(client):
    assert cells(client("-c", "select ret of ko"))[1] == ["2024-01-03", "0.0400%"]


def test_a_summary_has_percentages_if_all_its_attributes_share_their_unit(client):
    def summary(attributes):
        heading, first, *_ = cells(client("-c", f"for each stock summarize {attributes}"))
        row = dict(zip(heading, first, strict=True))
        return [row[column] for column in ("count", "min", "max", "pct_positive")]

    assert summary("ret") == summary("pcmove of close") == ["3", "-25.00%", "5.23%", "66.67%"]
    assert summary("ret, pcmove of close") == ["3", "-0.25", "0.0523", "66.67%"]


def test_a_screen_has_names_and_keeps_its_order(client, db):
    query = "for each stock select close when date is latest order by close desc"
    assert cells(client("-c", query))[0] == ["symbol", "date", "close"]
    name(db, CAT="Caterpillar", KO="Coca-Cola")
    assert cells(client("-c", query)) == [
        ["symbol", "name", "date", "close"],
        ["IBM", "", "2024-01-03", "150"],
        ["CAT", "Caterpillar", "2024-01-03", "105.23"],
        ["KO", "Coca-Cola", "2024-01-03", "50.02"],
    ]
    assert client("--csv", "-c", query).stdout.startswith("symbol,date,close\nIBM,")
    assert list(json.loads(client("--json", "-c", query).stdout)[0]) == ["symbol", "date", "close"]
    assert cells(client("-c", "select cat"))[0] == ["date", "cat"]


def test_a_name_cannot_command_the_terminal_or_fill_it(client, db):
    name(db, CAT="\x1b[2J\nx", IBM="é" * 500, KO="\u202eab\u2066")
    names = [row[1] for row in cells(client("-c", "for each stock select ret"))[1:]]
    assert names == ["\\x1B[2J\\nx", "é" * 16 + "...", "\\u202Eab\\u2066"]


def test_a_name_that_comes_after_the_measured_rows_stays_in_line(client, db):
    db.execute(
        "INSERT INTO prices SELECT 'A', date '2000-01-01' + n, 100.25"
        " FROM generate_series(1, 1100) n"
    )
    name(db, KO="The Coca-Cola Company")
    lines = client("-q", "-c", "for each stock select close").stdout.splitlines()
    assert "The Coca-Cola Company" in lines[-1]
    assert len({line.rindex("|") for line in lines[2:]}) == 1


def test_a_role_sees_only_the_names_that_it_may_read(roles):
    name(roles.keeper, IBM="Shared")
    roles.tinker.execute("""INSERT INTO mimsy.master VALUES ('KO', '{"name": "Private"}', 'own')""")

    def names(role):
        result = run_client(roles.admin, "-U", role, "-c", "for each stock select ret")
        return {row[1] for row in cells(result)[1:]}

    assert names("tinker") == {"Shared", "Private"}
    assert names("reader") == {"Shared", ""}
    assert names("guest") == set()


@pytest.mark.parametrize(
    ("script", "answers"),
    [
        ("CAT's close; IBM's close", 2),
        ("what's CAT's close?\nwhat's IBM's close?  -- it's the second\nselect ko", 3),
        ("what's CAT's close?\r\nwhat's IBM's close? ; select ko?", 3),
        ("what's the\nclose of CAT\n?\nselect ko", 2),
        ("define x as CAT's close; select ko as 'a;b'; select ko as 'it''s?\n'", 2),
        ("select ko -- why?\n * 2", 1),
        ("list\nlist -- all\nlist;show;", 4),
        ("list stocks\nup today?\nshow me IBM's close;\nshow\nko", 3),
        ("send SELECT '{\"a\": 1}'::jsonb ?\n'a', text'a;b'", 1),
    ],
)
def test_statements_end_where_they_should(client, script, answers):
    assert client(stdin=script).stdout.count(" row") == answers


def test_a_plural_possessive_starts_no_string(client):
    result = client("-c", "select the stocks' nonsense; select ko", status=1)
    assert "select ko" not in result.stderr


def test_a_question_mark_alone_is_still_help(client):
    assert client("-c", "?").stdout == client("-c", "help").stdout


def test_an_error_says_its_line_and_keeps_the_lines_of_its_hint(client, tmp_path):
    script = tmp_path / "script"
    script.write_text("what's CAT's close?\nwhat is the close of ibm\nand the sharpe ratio?\n")
    error = client("-q", "-f", script, status=1).stderr
    assert error.startswith(f"{script}:3: ERROR:  this can be read in two ways")
    assert "\nor\n  select " in error
    # This one's position is in the reading.
    script.write_text("\nwhat is\nthe 0 day average of ibm?\n")
    error = client("-f", script, status=1).stderr
    assert error.startswith(f"{script}:2: ERROR:")
    assert "LINE 1: select the 0 day average" in error
