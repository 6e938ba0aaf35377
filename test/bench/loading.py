"""mimsy load, beside DuckDB's read_csv into a database file."""

import statistics
import subprocess
import time
from pathlib import Path

import duckdb
from timing import timed

ROUNDS = 3


def private_kilobytes(pid):
    try:
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    except OSError:
        return 0
    return next((int(line.split()[1]) for line in lines if line.startswith("RssAnon")), 0)


def peak_memory(connection, command):
    """Of the client and its backend together, in MB."""
    backends = "SELECT pid FROM pg_stat_activity WHERE application_name = 'mimsy'"
    most = 0
    with subprocess.Popen(command) as client:
        while client.poll() is None:
            pids = [client.pid, *(pid for (pid,) in connection.execute(backends))]
            most = max(most, sum(map(private_kilobytes, pids)))
            time.sleep(0.01)
    return most / 1000


def measure_loading(connection, market):
    """`connection` is to an empty database."""
    (by_symbol,) = market.files
    by_date = by_symbol.with_name("by-date.csv")
    market.frame.sort("date", maintain_order=True).cast({"volume": int}).write_csv(by_date)
    database = by_symbol.with_name("prices.duckdb")

    def read_csv(path):
        with duckdb.connect(database) as peer:
            peer.execute("CREATE TABLE prices AS SELECT * FROM read_csv(?)", [str(path)])

    def start_afresh():
        database.unlink(missing_ok=True)
        connection.execute("DROP TABLE IF EXISTS prices; CHECKPOINT")

    print(f"\nLoading {by_symbol.stat().st_size / 1e6:.0f} MB of CSV")
    for order, path in (("symbol", by_symbol), ("date", by_date)):
        command = ["mimsy", "-d", connection.info.dbname, "load", "-q", path]
        ours, theirs = [], []
        for _ in range(ROUNDS):
            start_afresh()
            ours.append(timed(subprocess.check_call, command)[0] / 1000)
            theirs.append(timed(read_csv, path)[0] / 1000)
        assert connection.execute("SELECT count(*) FROM prices").fetchone() == (len(market.frame),)
        start_afresh()
        ours, theirs = statistics.median(ours), statistics.median(theirs)
        print(
            f"  in {order} order: {ours:.2f} s in {peak_memory(connection, command):.0f} MB;"
            f" DuckDB {theirs:.2f} s; {theirs / ours:.2f}x",
            flush=True,
        )
    start_afresh()
    by_date.unlink()
