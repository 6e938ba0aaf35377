"""How a scan behaves in the server: threads, memory, cancelling, a restart, and many clients."""

import os
import shlex
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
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
}


def connect(database, **options):
    return psycopg.connect(dbname=database, autocommit=True, **options)


def scan(connection, query):
    return peers.mimsy(connection, query)["mimsy()"]


def measure_floor(market):
    closes = np.concatenate([stock["close"] for stock in market.stocks.values()])
    milliseconds = medians({"max": (closes.max, None)})["max"]
    print(f"\nOne pass over the closes, {closes.nbytes / 1e6:,.0f} MB: {milliseconds:.2f} ms")


def measure_second_core(database):
    alone = "-c max_parallel_workers_per_gather=0"
    with connect(database) as usual, connect(database, options=alone) as serial:
        for name, query in SCANS.items():
            times = medians({"one": scan(serial, query), "two": scan(usual, query)})
            print(
                f"{name}: {times['one']:.1f} ms without helpers, {times['two']:.1f} ms with,"
                f" {times['one'] / times['two']:.2f}x"
            )


def peak_memory(connection, query):
    """Growth of the backend's private memory, in kB, at its highest."""
    pid = connection.info.backend_pid
    before = most = private_kilobytes(pid)
    connection.pgconn.send_query(peers.call_of("mimsy", query).encode())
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
        connection.pgconn.send_query(peers.call_of("mimsy", query).encode())
        deadline = time.perf_counter() + share * whole / 1000
        while time.perf_counter() < deadline:
            connection.pgconn.consume_input()
            connection.pgconn.is_busy()
            time.sleep(0.001)
        connection.cancel()
        waits.append(timed(lambda: list(iter(connection.pgconn.get_result, None)))[0])
    return max(waits)


def measure_limits(database):
    for name, query in SCANS.items():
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
    for moment in ("a restart", "connecting again"):
        with connect(database) as connection:
            print(f"cross, first after {moment}: {timed(scan(connection, CROSS)[0])[0]:.1f} ms")


def measure_after_write(database):
    """Any transaction that writes makes a connection read the runs' headers again."""
    with connect(database) as connection, connect(database) as writer:
        run, _ = scan(connection, CROSS)
        times = []
        for _ in range(9):
            writer.execute("SELECT pg_current_xact_id()")
            times.append((timed(run)[0], timed(run)[0]))
        first, second = np.median(times, axis=0)
        print(f"cross, first after another session's write: {first:.1f} ms, and then {second:.1f}")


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
    measure_second_core(database)
    measure_limits(database)
    measure_restart(database)
    measure_after_write(database)
    if market.frame is not None:
        measure_clients(database, market)
