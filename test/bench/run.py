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
from portfolio import measure_portfolio
from timing import compare
from windows import measure_window_aggregates
from writes import measure_writes

HISTORY = Path(__file__).parents[3] / "shared/data/history"
HEAP_SYMBOLS = 30


def load(market, database):
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {database}")
    connection = psycopg.connect(dbname=database, autocommit=True)
    connection.execute("CREATE EXTENSION mimsy")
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
        status = Path(f"/proc/{connection.info.backend_pid}/status")

        def private():
            lines = status.read_text().splitlines()
            return next(int(line.split()[1]) for line in lines if line.startswith("RssAnon"))

        (statement,) = connection.execute("SELECT mimsy.sql(%s)", [query]).fetchone()
        before = most = private()
        connection.pgconn.send_query(f"SELECT count(*) FROM ({statement}) AS answer".encode())
        while connection.pgconn.is_busy():
            most = max(most, private())
            connection.pgconn.consume_input()
        while connection.pgconn.get_result():
            pass
    return most - before


def measure(market, database):
    connection = load(market, database)
    symbols = list(market.stocks)
    copy_to_heap(connection, symbols[:HEAP_SYMBOLS])
    scans = [
        cross_case("50 day average crosses above 200 day", None, 50, 200),
        breakout_case(252, 50),
    ]
    for case in scans:
        rivals = peers.in_memory(market.stocks, market.frame, case)
        compare(case.name, peers.mimsy(connection, case.mimsy), rivals)
    print(f"\nMemory of the last scan: {scan_memory(database, scans[-1].mimsy):,} kB")

    symbol = max(symbols[:HEAP_SYMBOLS], key=lambda name: len(market.stocks[name]["date"]))
    case = cross_case(f"{symbol} crosses above its 30 day average", symbol, 1, 30)
    heap = peers.through_libpq(connection, as_sql(case, "heap", f"WHERE symbol = '{symbol}'"))
    compare(f"{case.name}, in SQL", peers.mimsy(connection, case.mimsy, symbol), {"heap SQL": heap})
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
        measure_writes(connection, scans[0].mimsy)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--symbols", type=int, nargs="+", default=[2500, HEAP_SYMBOLS])
    parser.add_argument("--seed", type=int, default=1993)
    options = parser.parse_args()
    for symbols in options.symbols:
        with tempfile.TemporaryDirectory() as folder:
            measure(markets.generate(symbols, Path(folder), options.seed), f"market{symbols}")
    if HISTORY.is_dir():
        measure(markets.real_history(HISTORY), "history")
    else:
        print("\nSkipped the real history: there is no ../shared/data/history.")


if __name__ == "__main__":
    main()
