"""What small writes cost in a packed table, and what they do to scans."""

import statistics
import time

import peers
from timing import medians

APPENDS = 250
ROW = """INSERT INTO prices
  SELECT symbol, date + {}, open, high, low, close + {} / 100.0, volume FROM last"""


def measure_writes(connection, scan):
    def state():
        (size,) = connection.execute("SELECT pg_table_size('prices')").fetchone()
        return size, medians(peers.mimsy(connection, scan))["mimsy()"]

    connection.execute(
        "CREATE TABLE last AS SELECT DISTINCT ON (symbol) * FROM prices ORDER BY symbol, date DESC"
    )
    size, scan_time = state()
    times = []
    for day in range(1, APPENDS + 1):
        start = time.perf_counter()
        connection.execute(ROW.format(day, day % 7))
        times.append(1000 * (time.perf_counter() - start))
    connection.execute("VACUUM prices")
    later_size, later_scan_time = state()
    print(
        f"\n{APPENDS} daily appends to every symbol: median {statistics.median(times):.0f} ms,"
        f" slowest {max(times):.0f} ms; then, after VACUUM, {later_size / size:.2f}x the size"
        f" and {later_scan_time / scan_time:.2f}x the scan time"
    )
