"""The benchmark: Mimsy through libpq on default settings, beside peers whose data is in memory."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import market as markets
import peers
import polars as pl
import psycopg
from cases import as_sql, breakout_case, cross_case
from client import measure_client
from loading import measure_loading, private_kilobytes
from portfolio import measure_portfolio
from research import measure_research
from sources import measure_attached_heap
from timing import compare
from windows import measure_window_aggregates
from writes import measure_against_heap, measure_appends

HISTORY = Path(__file__).parents[3] / "shared/data/history"
HEAP_SYMBOLS = 30
PARTS = ["queries", "research", "loading", "heap", "appends"]


def new_database(database):
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {database}")
    connection = psycopg.connect(dbname=database, autocommit=True)
    connection.execute("CREATE EXTENSION mimsy")
    return connection


def load(market, database):
    connection = new_database(database)
    start = time.perf_counter()
    subprocess.run(["mimsy", "-d", database, "load", "-q", market.files], check=True)
    seconds = time.perf_counter() - start
    (size,) = connection.execute("SELECT pg_table_size('prices')").fetchone()
    rows = len(market.frame)
    print(
        f"\n== {market.name}: {rows:,} rows, loaded in {seconds:.1f} s, "
        f"{size / rows:.1f} bytes a row"
    )
    return connection


def copy_to_heap(connection, symbols):
    connection.execute(
        "CREATE TABLE heap AS SELECT * FROM prices WHERE symbol = ANY(%s)", [symbols]
    )
    connection.execute("ALTER TABLE heap ADD PRIMARY KEY (symbol, date)")
    connection.execute("VACUUM ANALYZE")
    connection.execute("CHECKPOINT")


def scan_memory(database, query):
    """Growth of a new backend's private memory, in kB, at its highest during one scan."""
    with psycopg.connect(dbname=database, autocommit=True) as connection:
        pid = connection.info.backend_pid
        (statement,) = connection.execute("SELECT mimsy.sql(%s)", [query]).fetchone()
        before = most = private_kilobytes(pid)
        connection.pgconn.send_query(f"SELECT count(*) FROM ({statement}) AS answer".encode())
        while connection.pgconn.is_busy():
            most = max(most, private_kilobytes(pid))
            connection.pgconn.consume_input()
        while connection.pgconn.get_result():
            pass
    return most - before


def measure_queries(connection, market, cross):
    symbols = list(market.stocks)
    copy_to_heap(connection, symbols[:HEAP_SYMBOLS])
    scans = [cross, breakout_case(252, 50)]
    for case in scans:
        rivals = peers.in_memory(market.stocks, market.frame, case)
        compare(case.name, peers.mimsy(connection, case.mimsy), rivals)
    memory = scan_memory(connection.info.dbname, scans[-1].mimsy)
    print(f"\nMemory of the last scan: {memory:,} kB")

    symbol = max(symbols[:HEAP_SYMBOLS], key=lambda name: len(market.stocks[name]["date"]))
    case = cross_case(f"{symbol} crosses above its 30 day average", symbol, 1, 30)
    heap = peers.through_libpq(connection, as_sql(case, "heap", f"WHERE symbol = '{symbol}'"))
    compare(f"{case.name}, in SQL", peers.mimsy(connection, case.mimsy, symbol), {"heap SQL": heap})
    measure_client(connection.info.dbname, case, symbol)
    stock = {symbol: market.stocks[symbol]}
    rivals = peers.in_memory(stock, market.frame.filter(pl.col("symbol") == symbol), case)
    compare(f"{case.name}, in memory", peers.mimsy(connection, case.mimsy, symbol), rivals)

    if len(symbols) <= HEAP_SYMBOLS:
        heap = peers.through_libpq(connection, as_sql(scans[0], "heap"))
        compare(
            f"{scans[0].name}, in SQL", peers.mimsy(connection, scans[0].mimsy), {"heap SQL": heap}
        )
        measure_window_aggregates(connection)
    else:
        measure_portfolio(connection, market)


def measure(market, database, parts):
    connection = load(market, database)
    cross = cross_case("50 day average crosses above 200 day", None, 50, 200)
    if "queries" in parts:
        measure_queries(connection, market, cross)
    if "research" in parts:
        measure_research(connection, market)
    if len(market.stocks) <= HEAP_SYMBOLS:
        return
    if "loading" in parts:
        measure_loading(new_database(f"{database}_loads"), market)
    if "heap" in parts:
        measure_against_heap(connection, market, market.files.parent)
        measure_attached_heap(connection, market, cross)
    if "appends" in parts:
        measure_appends(connection, new_database(f"{database}_fresh"), cross.mimsy)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, nargs="+", default=[2500, HEAP_SYMBOLS])
    parser.add_argument("--seed", type=int, default=1993)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    for symbols in options.symbols:
        with tempfile.TemporaryDirectory() as folder:
            market = markets.generate(symbols, Path(folder), options.seed)
            measure(market, f"market{symbols}", options.parts)
    if HISTORY.is_dir():
        measure(markets.real_history(HISTORY), "history", options.parts)
    else:
        print("\nSkipped the real history: there is no ../shared/data/history.")


if __name__ == "__main__":
    main()
