"""Connecting, errors, notices, rights and Ctrl-C."""

import itertools
import os
import pickle
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from fixtures.support import one, wait_until

import mimsy
from mimsy.columns import from_chunks

PRICES = "Date,Close\n2024-01-02,10\n"


@pytest.mark.parametrize("dsn", ["{}", "dbname={}", "postgresql:///{}"])
def test_it_connects_as_psql_does_until_the_end_of_a_with_block(database, dsn):
    with mimsy.connect(dsn.format(database)) as db:
        assert db.server.info.dbname == database
    with pytest.raises(mimsy.Error, match="closed"):
        db.query("select ibm")


def test_a_database_that_is_not_ready_says_what_to_do(database, other):
    other.execute("DROP EXTENSION mimsy")
    with pytest.raises(mimsy.Error, match='"nowhere" does not exist'):
        mimsy.connect("dbname=nowhere")
    with pytest.raises(mimsy.Error, match="CREATE EXTENSION mimsy"):
        mimsy.connect(dbname=database)


def test_an_old_extension_says_what_to_do(database, other):
    other.execute("ALTER FUNCTION mimsy.columns RENAME TO not_yet_written")
    with pytest.raises(mimsy.Error, match="ALTER EXTENSION mimsy UPDATE"):
        mimsy.connect(dbname=database)


def test_the_extension_may_be_in_any_schema_and_the_session_in_any_style(database, tmp_path):
    with psycopg.connect(dbname=database, autocommit=True) as admin:
        admin.execute("DROP EXTENSION mimsy")
        admin.execute('CREATE SCHEMA "Odd %s"; CREATE EXTENSION mimsy SCHEMA "Odd %s"')
    (tmp_path / "ACME.csv").write_text("Date,Close\n2024-01-02,0.30000000000000004\n")
    with mimsy.connect(
        dbname=database, options="-c DateStyle=German -c extra_float_digits=-5"
    ) as db:
        db.load(tmp_path / "ACME.csv")
        db.query("define same as close")
        assert db.query("select same of acme as x")["x"][0] == 0.1 + 0.2
        assert db.query("summarize same of acme")["max"][0] == 0.1 + 0.2


def test_an_error_has_the_message_caret_and_hint(market):
    with pytest.raises(mimsy.Error) as refusal:
        market.query("select ibm,\n the 5 day averge of ibm")
    error = refusal.value
    message, line, caret, hint = str(error).splitlines()
    assert (message, hint) == (error.message, f"HINT:  {error.hint}")
    assert line.startswith("LINE 2:") and line[caret.index("^") :].startswith("averge")
    assert "average" in error.hint and error.sqlstate.startswith("42")
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))
    assert len(market.query("select ibm")) == 1001


def test_text_that_no_server_takes_is_refused(market):
    with pytest.raises(mimsy.Error, match="NUL"):
        market.query("select ibm\0, ko")


def test_a_reading_is_a_warning_at_the_callers_line(market):
    with pytest.warns(mimsy.Reading) as caught:
        frame = market.query("top 3 gainers")
    (warning,) = caught
    assert warning.filename == __file__
    assert str(warning.message) == f"Read as: {market.reading('top 3 gainers')}"
    assert market.query(market.reading("top 3 gainers")).equals(frame)


def test_each_notice_comes_once_in_each_call(market):
    for _ in range(2):
        with pytest.warns(mimsy.Notice) as caught:
            market.query("backtest ibm buy when close is up, sell when close is down")
        texts = [str(warning.message) for warning in caught]
        assert len(set(texts)) == len(texts) and any("costs" in text for text in texts)


def test_a_notice_that_is_made_an_error_undoes_its_load(db, other, tmp_path):
    (tmp_path / "ACME.csv").write_text("Date,High,Low,Close\n2024-01-02,1,2,1\n")
    with warnings.catch_warnings(), pytest.raises(mimsy.Notice, match="high"):
        warnings.simplefilter("error", mimsy.Notice)
        db.load(tmp_path / "ACME.csv")
    assert one(other, "SELECT to_regclass('prices')") is None


def test_a_second_role_has_only_its_own_rights(market, database, other, tmp_path):
    other.execute(f"CREATE ROLE {database} LOGIN; GRANT SELECT ON prices TO {database}")
    (tmp_path / "ACME.csv").write_text(PRICES)
    with mimsy.connect(dbname=database, user=database) as reader:
        assert reader.query("select ibm").equals(market.query("select ibm"))
        with pytest.raises(mimsy.Error) as refusal:
            reader.load(tmp_path / "ACME.csv")
        assert refusal.value.sqlstate == "42501"
        other.execute(f"REVOKE SELECT ON prices FROM {database}")
        for ask in (reader.query, reader.by_stock, reader.graph):
            with pytest.raises(mimsy.Error, match="GRANT SELECT"):
                ask("for each stock select close")


def test_a_read_only_connection_refuses_commands(market, database):
    with mimsy.connect(dbname=database, options="-c default_transaction_read_only=on") as visitor:
        assert len(visitor.query("select ibm")) == 1001
        with pytest.raises(mimsy.Error, match="read-only"):
            visitor.query("define twice as 2 * close")


@pytest.mark.parametrize("action", ["query", "command", "load"])
def test_ctrl_c_cancels_and_keeps_nothing(market, database, other, tmp_path, action):
    (tmp_path / "ACME.csv").write_text(PRICES)
    run = {
        "query": lambda: market.query("select ibm"),
        "command": lambda: market.query("select ibm save as kept"),
        "load": lambda: market.load(tmp_path / "ACME.csv"),
    }[action]
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"

    def press_ctrl_c():
        wait_until(lambda: one(other, waiting))
        os.kill(os.getpid(), signal.SIGINT)

    with psycopg.connect(dbname=database) as holder, ThreadPoolExecutor() as pool:
        holder.execute("LOCK prices")
        pool.submit(press_ctrl_c)
        with pytest.raises(KeyboardInterrupt):
            run()
        assert one(other, waiting) == 0
    assert one(other, "SELECT count(*) FROM mimsy.names WHERE name IN ('kept', 'ACME')") == 0
    assert len(market.query("select ibm")) == 1001


def test_ctrl_c_among_arriving_rows_leaves_the_connection_usable(market, monkeypatch):
    def interrupted(connection, steps, *_):
        next(steps)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(psycopg.Connection, "wait", interrupted)
        market.query("select ibm")
    assert len(market.query("select ibm")) == 1001


def test_ctrl_c_between_chunks_stops_the_server(market, monkeypatch):
    def interrupted(chunks):
        next(chunks)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(mimsy.queries, "from_chunks", interrupted)
        market.query("for each stock select close repeated for 900 days")
    assert len(market.query("select ibm")) == 1001


def test_an_error_after_some_chunks_gives_no_frame(market, other, monkeypatch):
    def cancelled(chunks):
        first = next(chunks)
        other.execute("SELECT pg_cancel_backend(%s)", [market.server.info.backend_pid])
        return from_chunks(itertools.chain([first], chunks))

    with monkeypatch.context() as patch, pytest.raises(mimsy.Error, match="canceling"):
        patch.setattr(mimsy.queries, "from_chunks", cancelled)
        market.query("for each stock select close repeated for 900 days")
    assert len(market.query("select ibm")) == 1001
