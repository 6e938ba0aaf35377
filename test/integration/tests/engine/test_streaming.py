"""Streamed rows reach the client as the same bytes as stored ones, by every route."""

import os
import subprocess
from pathlib import Path

import pytest
from fixtures.support import ROOT, notices_of
from psycopg import errors

CALL = "mimsy('for each stock select close, close * 2 as déjà repeated for 1 day')"
WIDE = """mimsy.rows('for each stock select close 9 days ago, 2 as two, 1 / 0 as none')
  AS t(symbol text, date date, a float8, b float8, c float8)"""
STREAMED = f"SELECT * FROM {CALL}"
STORED = f"SELECT * FROM ({STREAMED} OFFSET 0) AS stored"


@pytest.fixture(autouse=True)
def prices(db):
    db.execute(
        "CREATE TABLE prices USING fastarray AS"
        " SELECT symbol, date '1990-01-01' + 8 * n AS date, n / 7.0::float8 AS close"
        " FROM unnest(ARRAY['', 'A', 'Ünïcode']) AS symbol, generate_series(0, 1100) AS n;"
        "SELECT mimsy.attach('prices')"
    )


def cells(db, statement, result_format):
    result = db.pgconn.exec_params(
        statement.encode(db.info.encoding), [], result_format=result_format
    )
    assert result.ntuples > 3000, result.error_message
    return [[result.get_value(i, j) for j in range(result.nfields)] for i in range(result.ntuples)]


@pytest.mark.parametrize("result_format", [0, 1])
@pytest.mark.parametrize(
    "setting", ["DateStyle = German", "client_encoding = LATIN1", "extra_float_digits = -9"]
)
def test_settings_and_formats_apply(db, setting, result_format):
    db.execute(STREAMED)  # The sender keeps the texts of dates.
    db.execute(f"SET {setting}")
    assert cells(db, STREAMED, result_format) == cells(db, STORED, result_format)


@pytest.mark.parametrize("result_format", [0, 1])
def test_wide_rows_have_their_nulls(db, result_format):
    stored = cells(db, f"SELECT * FROM (SELECT * FROM {WIDE} OFFSET 0) AS s", result_format)
    assert cells(db, f"SELECT * FROM {WIDE}", result_format) == stored


@pytest.mark.parametrize(
    "close", ["n / 100.0", "n / -10.0", "42949660 + n / 100.0", "n * 1e12", "n / 1e6", "n * 1e-320"]
)
def test_numbers_are_written_as_postgresql_writes_them(db, close):
    db.execute(f"UPDATE prices SET close = {close.replace('n', '((date - $$1990-01-01$$) / 8)')}")
    call = "mimsy('for each stock select close')"
    assert cells(db, f"SELECT value FROM {call}", 0) == cells(
        db, f"SELECT value::text FROM {call}", 0
    )


def test_chosen_columns_and_cursors_work(db):
    stored = db.execute(STORED).fetchall()
    assert db.execute(f"SELECT step, date FROM {CALL}").fetchall() == [
        (row[5], row[0]) for row in stored
    ]
    with db.transaction(), db.cursor("pages") as cursor:
        assert list(cursor.execute(STREAMED)) == stored


def test_an_error_keeps_its_state_and_the_session(db):
    with pytest.raises(errors.UndefinedObject) as raised:
        db.execute("SELECT * FROM mimsy('select close of b')")
    assert raised.value.diag.internal_position == "17"
    assert db.execute("SELECT symbol FROM mimsy('select a')").fetchone() == (None,)


@pytest.mark.parametrize("first", ["", "LOAD 'mimsy';"])
def test_another_extensions_receiver_is_given_every_row(connect, first):
    library = Path(os.environ["PGHOST"], f"counting_receiver_{os.getpid()}.so")
    config = [Path(os.environ["MIMSY_BINDIR"], "pg_config"), "--includedir-server", "--includedir"]
    folders = [
        *subprocess.check_output(config, text=True).split(),
        ROOT / "include/mimsy/pg/fallback",
    ]
    source = Path(__file__).with_name("counting_receiver.cpp")
    flags = [f"-idirafter{folder}" for folder in folders]
    subprocess.run(["c++", "-shared", "-fPIC", *flags, source, "-o", library], check=True)
    session = connect()
    session.execute(f"{first} LOAD '{library}'")
    notices = notices_of(session)
    count = len(session.execute(STREAMED).fetchall())
    assert notices == [f"{count} rows"]
