"""mimsy load, as a user runs it."""

import csv
import statistics
import subprocess

from support import ask, one, run_client

GOOD = "Date,Close\n2020-01-02,1.5\n2020-01-03,2\n"


def test_a_folder_loads_a_symbol_from_each_file(db, tmp_path):
    (tmp_path / "BRK.B.csv").write_text(GOOD)
    (tmp_path / "it's.CSV").write_text(GOOD)
    (tmp_path / "notes.md").write_text("not prices")
    result = run_client(db, "load", tmp_path)
    assert result.stdout == "2 files: 4 rows added, 0 changed, 0 unchanged, 0 rejected\n"
    assert ask(db, 'select brk.b + "it\'s"') == [("2020-01-02", 3), ("2020-01-03", 4)]
    assert "0 rows added, 0 changed, 4 unchanged" in run_client(db, "load", tmp_path).stdout


def test_one_bad_row_loads_nothing_from_any_file(db, tmp_path):
    (tmp_path / "A.csv").write_text(GOOD)
    (tmp_path / "B.csv").write_text(GOOD + "2020-01-06,oops\n")
    result = run_client(db, "load", tmp_path)
    assert result.returncode == 1
    assert f'{tmp_path}/B.csv, line 4: column "Close": "oops" is not a number' in result.stderr
    assert one(db, "SELECT to_regclass('prices')") is None

    result = run_client(db, "load", "--skip-bad", tmp_path)
    assert "4 rows added, 0 changed, 0 unchanged, 1 rejected" in result.stdout
    assert "B.csv, line 4" in result.stderr


def test_standard_input_needs_a_symbol(db):
    assert "--symbol" in run_client(db, "load", "-", stdin=GOOD).stderr
    assert run_client(db, "load", "-", "--symbol", "x", stdin=GOOD).returncode == 0
    assert len(ask(db, "select x")) == 2


def test_the_database_may_be_a_uri_or_a_connection_string(db):
    for database in (f"postgresql:///{db.info.dbname}", f"dbname={db.info.dbname} user=postgres"):
        command = ["mimsy", "load", "-", "--symbol", "x", "-d", database]
        subprocess.run(command, input=GOOD, text=True, check=True)
    assert len(ask(db, "select x")) == 2


def test_a_file_that_cannot_be_read_is_named(db, tmp_path):
    (tmp_path / "wide.csv").write_bytes(GOOD.encode("utf-16"))
    (tmp_path / "latin.csv").write_bytes("Date,Clôture\n".encode("latin-1"))
    for name, cause in [("wide.csv", "UTF-8"), ("latin.csv", "UTF8"), ("none.csv", "No such file")]:
        result = run_client(db, "load", tmp_path / name)
        assert result.returncode == 1
        assert name in result.stderr
        assert cause in result.stderr


def test_a_committed_load_notifies_listeners(db):
    heard = []
    db.add_notify_handler(lambda notification: heard.append(notification.channel))
    db.execute("LISTEN mimsy")
    db.execute("SELECT mimsy.load(%s, 'x')", [GOOD])
    assert heard == ["mimsy"]


def test_the_real_history_gives_the_figures_of_the_thesis(db, history):
    assert run_client(db, "load", history).returncode == 0
    days = "date is 1988-11-28 or date is 1989-12-04 or date is 1990-01-02"
    assert ask(db, f"select close of ibm * 4 when {days}") == [
        ("1988-11-28", 118.875),
        ("1989-12-04", 99.25),
        ("1990-01-02", 98),
    ]
    with (history / "IBM.csv").open() as file:
        rows = [(row["Date"], float(row["Close"])) for row in csv.DictReader(file)]
    closes = [close for _, close in rows]
    above = {i: closes[i] > statistics.fmean(closes[i - 29 : i + 1]) for i in range(29, len(rows))}
    crosses = [rows[i] for i in range(30, len(rows)) if above[i] and not above[i - 1]]
    query = "select close of ibm when close of ibm crosses above the 30 day average of close of ibm"
    assert ask(db, query) == crosses
