"""How a scan behaves in the server: threads, memory, cancelling, a restart, and many clients."""

import itertools
import os
import shlex
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import peers
import psycopg
import screens
from timing import medians, timed

from loading import private_kilobytes

CROSS = screens.cross(50, 200).query
SCANS = {
    "cross": CROSS,
    "RSI with Bollinger": screens.oversold().query,
    "21 day median": "for each stock select close when close > 1.3 * the 21 day median of close",
    "daily rank": "for each stock select close when the rank of (the pcmove of close) <= 3",
    "today's RSI, MACD, ATR and total return": (
        "for each stock select the 14 day rsi of close, macd, the 14 day atr of stock,"
        " the 1 year pcmove of total_return when date is latest"
    ),
    "event study": (
        "for each stock summarize the pcmove of close since the event repeated for 10 days"
        " when close is down more than 5%"
    ),
    "monthly momentum deciles": (
        "for each stock summarize the next 1 month pcmove of total_return or until delisted"
        " by the decile of (the 11 month pcmove of total_return 1 month ago)"
        " when date is the last day of the month"
    ),
    "ret by year": "for each stock summarize ret by year",
}


def connect(database, **options):
    return psycopg.connect(dbname=database, autocommit=True, **options)


def statement_of(query):
    return peers.call_of("mimsy.summary" if "summarize" in query else "mimsy", query)


def scan(connection, query):
    return peers.through_libpq(connection, statement_of(query))


def scans_for(market):
    """The largest market takes only the first four, to keep the run short."""
    return list(SCANS.items())[: 4 if market.frame is None else None]


def measure_floor(market):
    closes = np.concatenate([stock["close"] for stock in market.stocks.values()])
    milliseconds = medians({"max": (closes.max, None)})["max"]
    print(f"\nOne pass over the closes, {closes.nbytes / 1e6:,.0f} MB: {milliseconds:.2f} ms")


def measure_second_core(database, market):
    alone = "-c max_parallel_workers_per_gather=0"
    with connect(database) as usual, connect(database, options=alone) as serial:
        for name, query in scans_for(market):
            times = medians({"one": scan(serial, query), "two": scan(usual, query)})
            print(
                f"{name}: {times['one']:.1f} ms without helpers, {times['two']:.1f} ms with,"
                f" {times['one'] / times['two']:.2f}x"
            )


def peak_memory(connection, query):
    """Growth of the backend's private memory, in kB, at its highest."""
    pid = connection.info.backend_pid
    before = most = private_kilobytes(pid)
    connection.pgconn.send_query(statement_of(query).encode())
    while connection.pgconn.is_busy():
        most = max(most, private_kilobytes(pid))
        connection.pgconn.consume_input()
    while connection.pgconn.get_result():
        pass
    return most - before


def slowest_cancel(connection, query):
    """Milliseconds, of cancelling at several points of the query."""
    run, _ = scan(connection, query)
    whole, _ = timed(run)
    waits = [0]
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        connection.pgconn.send_query(statement_of(query).encode())
        deadline = time.perf_counter() + share * whole / 1000
        while time.perf_counter() < deadline:
            connection.pgconn.consume_input()
            connection.pgconn.is_busy()
            time.sleep(0.001)
        connection.cancel()
        waits.append(timed(lambda: list(iter(connection.pgconn.get_result, None)))[0])
    return max(waits)


def measure_limits(database, market):
    for name, query in scans_for(market):
        with connect(database) as connection:
            connection.execute("SELECT mimsy('select close of sp500 when date is latest')")
            memory = peak_memory(connection, query)
            wait = slowest_cancel(connection, query)
            print(f"{name}: {memory / 1000:.1f} MB of memory; cancelled within {wait:.1f} ms")


def measure_restart(database):
    """The operating system still has the files in its cache."""
    as_server = shlex.split(os.environ["MIMSY_AS_SERVER"])
    log = Path(os.environ["PGDATA"]) / "restart.log"
    subprocess.run(
        [*as_server, "pg_ctl", "restart", "--silent", "-m", "fast", "-l", log], check=True
    )
    with connect(database) as connection:
        print(f"cross, first after a restart: {timed(scan(connection, CROSS)[0])[0]:.1f} ms")


def first_and_warm(prepare, query):
    """Medians, of a scan on the connection that `prepare` gives, and of the third after it."""
    times = []
    for _ in range(7):
        run, _ = scan(prepare(), query)
        times.append([timed(run)[0] for _ in range(4)])
    first, *_, warm = np.median(times, axis=0)
    return f"{first:.1f} ms, and then {warm:.1f}"


def measure_first_scans(database, market):
    """Each load adds a day for every stock that still trades, and all are deleted at the end."""
    last = market.calendar[-1]
    trading = [symbol for symbol, stock in market.stocks.items() if stock["date"][-1] == last]
    days = itertools.count(1)
    with connect(database) as reader, connect(database) as writer, ExitStack() as opened:

        def write_elsewhere():
            writer.execute("CREATE TEMP TABLE elsewhere (); DROP TABLE elsewhere")
            return reader

        def load():
            day = last + next(days)
            rows = (f"{s},{day},{market.stocks[s]['close'][-1]},1000\n" for s in trading)
            text = "symbol,date,close,volume\n" + "".join(rows)
            subprocess.run(
                ["mimsy", "-d", database, "load", "-q", "-"], input=text, text=True, check=True
            )
            return reader

        moments = {
            "on a new connection": lambda: opened.enter_context(connect(database)),
            "after a write to another table": write_elsewhere,
            "after a load": load,
        }
        for moment, prepare in moments.items():
            for name, query in (("cross", CROSS), ("today", screens.today(market, 200, 50).query)):
                scan(reader, query)[0]()
                print(f"{name}, first {moment}: {first_and_warm(prepare, query)}")
        writer.execute("DELETE FROM prices WHERE date > %s", [last.item()])


def measure_history(new_database, market):
    runners = {}
    for years in (5, 50):
        connection = new_database(f"history_{years}")
        connection.execute(f"""
            CREATE TABLE prices USING fastarray AS
            SELECT 'S' || s AS symbol, date '2024-12-31' - (n / 5 * 7 + n % 5) AS date,
                   (5000 + hashint4(s * 20000 + n) % 500) / 100::float8 AS close,
                   (1000000 + hashint4(-s * 20000 - n) % 900000)::float8 AS volume
            FROM generate_series(1, 1000) AS s, generate_series(0, {years * 260}) AS n;
            SELECT mimsy.attach('prices')""")
        runners[years] = scan(connection, screens.today(market, 200, 50).query)
    times = medians(runners)
    print(f"today, on 1,000 symbols: {times[5]:.2f} ms with 5 years, {times[50]:.2f} ms with 50")


def measure_clients(database, market):
    def scans_a_second(clients):
        stop = threading.Event()

        def ask():
            with connect(database) as connection:
                run, count = scan(connection, CROSS)[0], 0
                while not stop.is_set():
                    count += run().ntuples > 0
                return count

        with ThreadPoolExecutor(clients) as pool, connect(database) as admin:
            counts = [pool.submit(ask) for _ in range(clients)]
            command = ["mimsy", "-d", database, "load", "-q", "--table", "more", market.files[0]]
            milliseconds, _ = timed(subprocess.check_call, command)
            stop.set()
            total = sum(count.result() for count in counts)
            admin.execute("DROP TABLE more CASCADE")
            return 1000 * total / milliseconds

    print(f"cross during a load: {scans_a_second(1):.0f} a second for one client,", end=" ")
    print(f"{scans_a_second(8):.0f} for eight")


def measure_server(database, market):
    measure_floor(market)
    measure_second_core(database, market)
    measure_limits(database, market)
    measure_restart(database)
    measure_first_scans(database, market)
    if market.frame is not None:
        measure_clients(database, market)
