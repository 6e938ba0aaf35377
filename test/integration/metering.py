"""Measures a session's memory, and makes prices on which to do so."""

import re
import threading
import time
from pathlib import Path

# For so many symbols and days. No two neighbouring closes are alike.
NOISY = (
    "CREATE TABLE prices USING fastarray AS SELECT 'S' || s AS symbol, date '1001-01-01' + d AS"
    " date,"
    " 100 + (s * 7919 + d::bigint * d * 31) % 10007 / 100.0::float8 AS close"
    " FROM generate_series(1, {}) s, generate_series(1, {}) d; SELECT mimsy.attach('prices')"
)


def rows_by(order, symbols, days):
    """SQL for prices that come in order of symbol or of date, with no sort."""
    series = {"symbol": f"generate_series(1, {symbols}) s", "date": f"generate_series(1, {days}) d"}
    outer = series.pop(order)
    [inner] = series.values()
    return (
        "SELECT 'S' || s AS symbol, date '2000-01-01' + d AS date, (s * 100 + d)::float8 AS close"
        f" FROM (SELECT *, {inner} FROM {outer}) AS keys"
    )


class Meter:
    """The private memory of a session's process, beyond what it had when this was made."""

    def __init__(self, connection):
        self.process = Path(f"/proc/{connection.info.backend_pid}")
        self.start = self.most_seen = self.read("RssAnon")
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self):
        try:
            while True:
                self.most_seen = max(self.most_seen, self.read("RssAnon"))
                time.sleep(0.005)
        except (OSError, TypeError):
            return  # The process has ended.

    def read(self, field):
        return int(re.search(rf"{field}:\s*(\d+)", (self.process / "status").read_text())[1]) / 1024

    def peak(self):
        """The kernel's own mark catches a brief peak, but shared pages touched later hide some."""
        marked = self.read("VmHWM") - self.read("RssShmem") - self.read("RssFile")
        return max(marked, self.most_seen) - self.start

    def held(self):
        return self.read("RssAnon") - self.start
