"""The client's flags, commands and formats, without a terminal."""

import csv
import io
import json
import re
import subprocess

import pytest
from fixtures.support import MADE_UP_PRICES, checked_client, load, one, run_client

PRICES = "symbol,date,close\nA,2024-01-02,0.1\nA,2024-01-03,-2\nB,2024-01-03,1e21"


@pytest.fixture
def client(db):
    load(db, PRICES)
    return checked_client(db)


def test_json_is_an_array_of_objects_with_exact_numbers(client):
    assert json.loads(client("--json", "-c", 'select a + 0.2 as "x""y", b').stdout) == [
        {"date": "2024-01-02", 'x"y': 0.1 + 0.2, "b": None},
        {"date": "2024-01-03", 'x"y': -1.8, "b": 1e21},
    ]
    assert json.loads(client("--json", "-c", "select a when a > 5").stdout) == []
    others = client("--json", "-c", "send SELECT true AS t, 'NaN'::float8 AS n, E'\\n' AS s")
    assert json.loads(others.stdout) == [{"t": True, "n": "NaN", "s": "\n"}]


def test_csv_holds_no_formula(client, db):
    symbols = ["=1+1", "@SUM(A1)", "+A", "-A", "a;=b", 'q"', " =x"]
    for symbol in symbols:
        db.execute("INSERT INTO prices VALUES (%s, '2024-01-04', -3)", [symbol])
    text = client(
        "--csv", "-c", 'for each stock select close as "=c" when date is 2024-01-04'
    ).stdout
    header, *rows = csv.reader(io.StringIO(text))
    assert header == ["symbol", "date", "'=c"]
    assert {row[0] for row in rows} == {s if s[0] in "aq" else f"'{s}" for s in symbols}
    assert {row[2] for row in rows} == {"-3"}
    assert '"a;=b"' in text


def test_a_table_does_not_pass_control_characters_to_the_terminal(client):
    text = client("-c", "send SELECT E'\\x1b[2J\\u009b' AS a, '日本' AS b, 1 AS c").stdout
    assert text.splitlines()[2] == " \\x1B[2J\\x9B | 日本 | 1"
    assert text.splitlines()[0] == " a           | b    | c"


def test_dates_are_iso_whatever_the_setting(client, db):
    db.execute(f"ALTER DATABASE {db.info.dbname} SET DateStyle = German")
    assert "2024-01-03" in client("-c", "select b").stdout


def test_a_file_stops_at_its_first_error_and_says_where(client, db, tmp_path):
    script = tmp_path / "script.mimsy"
    script.write_bytes(
        b"\xef\xbb\xbf-- it's a note;\r\ndefine x as close;\r\n\r\nselect\nnothing;\ndefine y as 1"
    )
    assert f'{script}:5: ERROR:  unknown symbol "nothing"' in client("-f", script, status=1).stderr
    assert one(db, "SELECT array_agg(name) FROM mimsy.definitions WHERE owner IS NOT NULL") == ["x"]
    assert "cannot read" in client("-f", tmp_path / "absent", status=1).stderr
    assert "cannot read" in client("-f", tmp_path, status=1).stderr


def test_statements_come_in_order_from_flags_or_a_pipe(client, tmp_path):
    (tmp_path / "f").write_text("select 2 * b as two")
    output = tmp_path / "out.csv"
    client(
        "--csv", "-o", output, "-c", "select b as one", "-f", tmp_path / "f", "-c", "quit; select a"
    )
    assert output.read_text() == "date,one\n2024-01-03,1e+21\ndate,two\n2024-01-03,2e+21\n"
    assert (
        client("--csv", stdin="send SELECT $x$;$x$ AS a, E'\\';' AS b /* ; */;").stdout
        == 'a,b\n";","\';"\n'
    )
    assert "cannot write" in client("-o", "/dev/full", "-c", "select a", status=1).stderr


def test_an_output_file_outlives_a_mistake(client, tmp_path):
    kept = tmp_path / "kept"
    kept.write_text("list\nselect a")
    client("-o", kept, "-c", "selct a", status=1)
    assert "both the input and" in client("-o", kept, "-f", kept, status=1).stderr
    assert client("-f", kept).stdout.count("(2 rows)") == 2


def test_sql_timing_and_a_dry_run(client, db):
    shown = client("-P", "-n", "-c", "select a; define x as 1")
    assert db.execute(shown.stdout).rowcount == 2
    assert one(db, "SELECT count(*) FROM mimsy.definitions WHERE name = 'x'") == 0
    assert "unknown symbol" in client("-n", "-c", "summarize nothing", status=1).stderr
    mixed = client("-P", "-t", "--json", "-c", "select a")
    assert len(json.loads(mixed.stdout)) == 2
    assert re.search(r"^WITH .*^Time: [\d.]+ ms$", mixed.stderr, re.S | re.M)
    assert client("-c", "timing; select a; timing off; select a").stderr.count("Time:") == 1


def test_notices_come_once_unless_it_is_quiet(client):
    query = "summarize a when a 1 day later < 0"
    assert client("-P", "-c", query).stderr.count("reads the future") == 1
    assert client("-q", "-c", query).stderr == ""


def test_parameters(client):
    result = client("--csv", "--params", '{"s": "b", "n": 2}', "-c", "select :s * :n as x")
    assert result.stdout.endswith(",2e+21\n")


def test_the_commands_of_the_thesis(client):
    client("-c", "create p (a 10 1.5); select a save as kept")
    assert "is durable" in client("-c", "store portfolio p").stderr
    assert client("--csv", "-c", "show").stdout.splitlines()[1] == "p,A,10,1.5,"
    assert [row["name"] for row in json.loads(client("--json", "-c", "list").stdout)] == [
        "A",
        "B",
        "kept",
    ]
    assert "(2 rows)" in client("-c", "show a").stdout
    assert "pg_ctl" in client("-c", "quit server").stderr
    assert "mimsy load FILE" in client("-c", "load prices.csv", status=1).stderr
    assert "COPY needs psql" in client("-c", "send COPY prices TO STDOUT", status=1).stderr


def test_it_finds_the_extension_in_any_schema_or_says_that_it_is_missing(db):
    db.execute("DROP EXTENSION mimsy")
    assert "CREATE EXTENSION mimsy" in run_client(db, "-c", "select a").stderr
    db.execute("CREATE SCHEMA apart; CREATE EXTENSION mimsy SCHEMA apart")
    load(db, PRICES)
    assert run_client(db, "-c", "define x as 1; graph a").returncode == 0


def test_rows_stream_and_a_closed_pipe_ends_the_query(db):
    statement = "send SELECT generate_series(1, 1e12::int8) n"
    endless = f"mimsy -d {db.info.dbname} --csv -c '{statement}' | head -n 3"
    result = subprocess.run(
        endless, shell=True, capture_output=True, text=True, timeout=60, check=True
    )
    assert (result.stdout, result.stderr) == ("n\n1\n2\n", "")


def test_every_example_in_the_help_runs(db, tmp_path, monkeypatch):
    db.execute(MADE_UP_PRICES)
    monkeypatch.chdir(tmp_path)
    overview = run_client(db, "-c", "help").stdout
    topics = re.findall(r"\w+", overview.split("help TOPIC")[1])
    pages = {overview, *(run_client(db, "-c", f"help {topic}").stdout for topic in topics)}
    assert len(pages) == len(topics) + 1
    for page in pages:
        result = run_client(db, stdin="\n".join(re.findall(r"^  (\S.*)", page, re.M)))
        assert (result.returncode, "(0 rows)" in result.stdout) == (0, False), result.stderr
