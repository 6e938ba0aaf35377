"""mimsy load, as a user runs it."""

import csv
import gzip
import os
import pty
import signal
import statistics
import subprocess
from datetime import date, timedelta

import pytest
from fixtures.support import ask, digest, one, run_client, values, wait_until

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
    (tmp_path / "latin.csv").write_bytes("Date,Clôture\n2020-01-02,1\n".encode("latin-1"))
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(GOOD.encode())[:-12])
    for name, cause in [
        ("wide.csv", "UTF-8"),
        ("latin.csv", "--encoding"),
        ("none.csv", "No such file"),
        ("cut.csv.gz", "unexpected end of file"),
    ]:
        result = run_client(db, "load", tmp_path / name)
        assert result.returncode == 1
        assert name in result.stderr
        assert cause in result.stderr


def test_a_gzipped_file_is_named_for_what_it_holds(db, tmp_path):
    (tmp_path / "BRK.B.csv.gz").write_bytes(gzip.compress(GOOD.encode()))
    run_client(db, "load", tmp_path)
    assert values(db, "select brk.b") == [1.5, 2]


def test_a_dry_run_shows_each_column_and_keeps_nothing(db):
    text = "Datum;Kurs;Notiz\n13.01.2020;1,5;x\n"
    result = run_client(db, "load", "-", "--symbol=x", "--dry-run", stdin=text)
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        "the prices feed",
        "1 Datum date",
        "2 Kurs close",
        "3 Notiz not loaded",
        "With day first, decimal comma.",
        "1 file: 1 rows added, 0 changed, 0 unchanged, 0 rejected (a dry run, so nothing was kept)",
    ]
    assert one(db, "SELECT to_regclass('prices')") is None


def test_a_purge_is_a_file_or_two_words(db):
    run_client(db, "load", "-", "--symbol=x", stdin=GOOD)
    assert (
        run_client(db, "load", "--purge", "X", "2020-01-03:").stdout
        == "1 rows deleted, 0 rejected\n"
    )
    assert values(db, "select x") == [1.5]
    run_client(db, "load", "--purge", "-", stdin="* *\n")
    assert one(db, "SELECT count(*) FROM prices") == 0


@pytest.fixture(scope="module")
def big_files(tmp_path_factory):
    """A market too large to be held, in order of symbol and in order of date."""
    folder = tmp_path_factory.mktemp("big")
    days = [str(date(2000, 1, 1) + timedelta(n)) for n in range(1000)]
    header = "symbol,date," + ",".join(f"c{n}" for n in range(30)) + "\n"
    keys = [(f"S{s:03}", day) for s in range(500) for day in days]
    for name, place in (("symbol", 0), ("date", 1)):
        rows = (
            f"{s},{d},{s[1:]}.{d[-2:]}{',' * 29}1\n"
            for s, d in sorted(keys, key=lambda key: key[place])
        )
        (folder / name).write_text(header + "".join(rows))
    return folder


def test_the_order_of_a_large_file_changes_nothing(db, big_files):
    late = (big_files / "symbol").read_text() + "S000,2000-01-01,0.01" + "," * 29 + "1\n"
    for table, path, stdin in [
        ("a", big_files / "symbol", None),
        ("b", big_files / "date", None),
        ("c", "-", late),
    ]:
        assert (
            "500000 rows added"
            in run_client(db, "load", path, "--table", table, stdin=stdin).stdout
        )
    assert digest(db, "a") == digest(db, "b") == digest(db, "c")


def test_an_interrupted_load_leaves_nothing(db, big_files):
    loading = "SELECT count(*) FROM pg_stat_activity "
    loading += "WHERE application_name = 'mimsy' AND backend_xid IS NOT NULL"
    command = ["mimsy", "-d", db.info.dbname, "load", *[big_files / "symbol"] * 50]
    with subprocess.Popen(command) as client:
        wait_until(lambda: one(db, loading))
        client.send_signal(signal.SIGTERM)
    wait_until(lambda: not one(db, loading))
    assert one(db, "SELECT to_regclass('prices')") is None


def test_a_terminal_shows_progress(db, big_files):
    screen, terminal = pty.openpty()
    command = ["mimsy", "-d", db.info.dbname, "load", big_files / "symbol"]
    subprocess.run(command, stdout=terminal, stderr=terminal, check=True)
    shown = ""
    while "rejected" not in shown:
        shown += os.read(screen, 65536).decode()
    assert "%  " in shown
    assert "\r\x1b[K1 file: 500000 rows added" in shown


def test_a_committed_load_notifies_listeners(db):
    heard = []
    db.add_notify_handler(lambda notification: heard.append(notification.channel))
    db.execute("LISTEN mimsy")
    db.execute("SELECT mimsy.load(%s, 'x')", [GOOD])
    assert heard == ["mimsy"]


def test_the_real_history_gives_the_figures_of_the_thesis(db, data):
    history = data / "history"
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
