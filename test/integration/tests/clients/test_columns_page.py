"""The examples in the manual's page on mimsy.columns() give what it says."""

import subprocess

import test_drivers
from fixtures.support import ROOT, blocks

LOAD, ASK, SHOWN, JAVA = (code for _, code in blocks((ROOT / "doc/columns.md").read_text()))
server = test_drivers.server


def test_psql_shows_those_bytes(db):
    db.execute(LOAD)
    printed = subprocess.check_output(["psql", "-qX", "-c", ASK, db.info.dbname], text=True)
    assert printed.split() == SHOWN.split()


def test_jdbc_reads_every_chunk(server, tmp_path):
    with server.connect(dbname="postgres") as admin:
        admin.execute(
            "INSERT INTO prices (symbol, date, close)"
            " SELECT 'Z' || s, date '1965-01-01' + d, d / 7.0"
            " FROM generate_series(1, 20) AS s, generate_series(1, 4000) AS d"
        )
        rows = "SELECT symbol, date::text, value FROM mimsy('for each stock select close')"
        expected = admin.execute(rows).fetchall()
    (tmp_path / "Columns.java").write_text(JAVA)
    command = [*test_drivers.JAVA, tmp_path / "Columns.java", test_drivers.jdbc_url(server)]
    lines = [line.split(",") for line in test_drivers.run(server, *command).splitlines()]
    assert [(symbol, day, float(close)) for symbol, day, close in lines] == expected
