"""Real drivers run the manual's examples, and do what BI tools do."""

import os
import secrets
import shlex
import socket
import subprocess
import sys
from datetime import date
from pathlib import Path

import psycopg
import pyodbc
import pytest
from fixtures.cluster import PORTS, Cluster
from fixtures.sharding import socket_of
from fixtures.support import MADE_UP_PRICES, ROOT, ask, blocks, one, wait_until
from psycopg import errors

PAGE = (ROOT / "doc/drivers.md").read_text()
JAVA = ["java", "-cp", "/usr/share/java/postgresql.jar"]
PASSWORD = secrets.token_hex()
IBM = "select ibm when date is in 1990"


def example(heading):
    return blocks(PAGE.split(f"\n## {heading}")[1])[0][1]


@pytest.fixture(scope="module")
def server():
    """JDBC needs TCP, so this one listens on the loopback address, with a password."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    cluster = Cluster(listen_addresses="127.0.0.1", port=port)
    cluster.start()
    with cluster.connect() as admin:
        admin.execute(f"CREATE EXTENSION mimsy; {MADE_UP_PRICES} {example('BI tools')}")
        admin.execute(f"ALTER ROLE dashboard PASSWORD '{PASSWORD}'")
    yield cluster
    cluster.remove()


@pytest.fixture
def reader(server):
    with server.connect(user="dashboard", dbname="postgres") as connection:
        yield connection


def run(server, *command, **options):
    environment = os.environ | {"PGPORT": str(server.port), "PGUSER": "dashboard"}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True, **options
    ).stdout


def jdbc_url(server):
    return f"jdbc:postgresql://127.0.0.1:{server.port}/postgres?user=dashboard&password={PASSWORD}"


def odbc_string(server):
    return (
        f"Driver=PostgreSQL Unicode;Server=127.0.0.1;Port={server.port};Database=postgres;"
        f"Uid=dashboard;Pwd={PASSWORD}"
    )


def assert_printed(printed, rows, tolerance=0):
    lines = [line.split(",") for line in printed.splitlines() if line[:1].isdigit()]
    assert len(rows) == 365
    assert [line[0] for line in lines] == [day for day, _ in rows]
    closes = [close for _, close in rows]
    assert [float(line[1]) for line in lines] == pytest.approx(closes, rel=tolerance)


def test_psql(server, reader):
    assert_printed(run(server, "sh", "-c", example("psql")), ask(reader, IBM))


def test_psycopg_with_pandas(server, reader):
    printed = run(server, sys.executable, "-c", example("Python"))
    assert printed.startswith("date,IBM,KO\n")
    assert_printed(printed, ask(reader, IBM.replace("ibm", "the pcmove of ibm")), 1e-12)


def test_libpqxx(server, reader, tmp_path):
    compile_it = ["c++", "-std=c++20", "-w", "-xc++", "-", "-lpqxx", "-lpq", "-o", tmp_path / "ask"]
    run(server, *compile_it, input=example("C++"))
    assert_printed(run(server, tmp_path / "ask"), ask(reader, IBM), 1e-5)


def test_jdbc(server, reader, tmp_path):
    (tmp_path / "Closes.java").write_text(example("Java"))
    closes = ask(reader, IBM)
    assert_printed(run(server, *JAVA, tmp_path / "Closes.java", jdbc_url(server)), closes)
    printed = run(server, *JAVA, Path(__file__).with_name("Browse.java"), jdbc_url(server))
    assert printed.splitlines() == [
        "tables prices trends",
        "types text date float8 float8",
        *(f"close {close}" for _, close in closes[:8]),
        "dates " + " ".join(f"1989-01-0{day}" for day in range(1, 6)),
        "error 42704",
    ]


def test_odbc(server, reader):
    printed = run(server, sys.executable, "-c", example("ODBC"), odbc_string(server))
    assert_printed(printed, ask(reader, IBM), 1e-14)
    cursor = pyodbc.connect(
        odbc_string(server) + ";UseDeclareFetch=1;Fetch=7", readonly=True
    ).cursor()
    listed = [(row.table_name, row.table_type) for row in cursor.tables(schema="public")]
    assert sorted(listed) == [("prices", "TABLE"), ("trends", "VIEW")]
    columns = [row.column_name for row in cursor.columns("trends")]
    assert columns == ["symbol", "date", "close", "trend"]
    assert len(cursor.execute("SELECT * FROM trends WHERE symbol = ?", "KO").fetchall()) == 1001


@pytest.mark.parametrize("binary", [False, True])
def test_a_prepared_statement_follows_its_parameter(reader, binary):
    for day in range(1, 10):
        query = f"select ibm when date is 1990-01-0{day}"
        (row,) = reader.execute("SELECT * FROM mimsy(%s)", [query], prepare=True, binary=binary)
        when = date(1990, 1, day)
        assert row == (when, None, "ibm", ask(reader, query)[0][1], when, 0)


def test_a_read_only_role_can_browse_and_change_nothing(reader):
    listed = reader.execute(
        "SELECT table_schema || '.' || table_name FROM information_schema.tables"
        " WHERE table_schema IN ('public', 'mimsy')"
    ).fetchall()
    assert {"public.prices", "public.trends", "mimsy.symbols"} <= {name for (name,) in listed}
    for (name,) in listed:
        assert reader.execute(f"SELECT * FROM {name} LIMIT 10").description
    for command in ("define x as close", "select ibm save as mine"):
        with pytest.raises(errors.ReadOnlySqlTransaction):
            reader.execute("SELECT mimsy(%s)", [command])


@pytest.mark.parametrize(
    "wrapper",
    [
        "SELECT * FROM ({}) AS t LIMIT 100",
        "SELECT t.symbol, t.value FROM (SELECT * FROM ({}) AS a) AS t WHERE value > 0 LIMIT 100",
    ],
)
def test_a_wrapped_query_stops_at_its_limit(reader, wrapper):
    inner = "SELECT * FROM mimsy('for each stock select close repeated for 900 days')"
    (plan,) = one(reader, f"EXPLAIN (ANALYZE, FORMAT JSON) {wrapper.format(inner)}")
    (scan,) = plan["Plan"]["Plans"]
    assert (scan["Custom Plan Provider"], scan["Actual Rows"]) == ("Mimsy", 100)
    assert len(reader.execute(f"SELECT * FROM ({inner}) AS t WHERE 1 = 0").description) == 6


@pytest.fixture
def pooled(server):
    """The options that connect through PgBouncer, which has one connection for all."""
    port, settings = next(PORTS), server.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\npostgres = host={os.environ['PGHOST']} port={server.port} user=postgres\n"
        f"{example('PgBouncer')}default_pool_size = 1\nauth_type = any\n"
        f"listen_port = {port}\nunix_socket_dir = {os.environ['PGHOST']}\n"
    )
    as_server = shlex.split(os.environ["MIMSY_AS_SERVER"])
    with subprocess.Popen([*as_server, "/usr/sbin/pgbouncer", "--quiet", settings]) as bouncer:
        wait_until(socket_of(port).exists)
        yield {"port": port, "autocommit": True, "prepare_threshold": None}
        bouncer.kill()


def test_pgbouncer_in_transaction_mode(server, reader, pooled, tmp_path):
    beta = "select beta of ibm when date is 1991-01-02"
    with psycopg.connect(**pooled) as first, psycopg.connect(**pooled) as second:
        assert one(first, "SELECT pg_backend_pid()") == one(second, "SELECT pg_backend_pid()")
        first.execute("SELECT mimsy('define twice as 2 * close')")
        doubled = IBM.replace("ibm", "twice of ibm")
        assert ask(second, doubled) == [(day, 2 * close) for day, close in ask(reader, IBM)]
        with first.transaction():
            first.execute("SET LOCAL mimsy.market = ibm")
            assert ask(first, beta) == [("1991-01-02", pytest.approx(1))]
        assert ask(second, beta) == ask(reader, beta) != [("1991-01-02", pytest.approx(1))]
    client = ["mimsy", "-p", str(pooled["port"])]
    (tmp_path / "NEW.csv").write_text("Date,Close\n1990-01-02,7\n")
    run(server, *client, "load", tmp_path / "NEW.csv")
    assert run(server, *client, "--csv", "-c", "select new") == "date,new\n1990-01-02,7\n"
