"""The market on three shards of this machine: the bytes that move, and the time."""

import contextlib

import peers
import screens
from cluster import Cluster
from server import CROSS, SCANS
from sharding import Meter, spread
from support import call
from timing import medians

QUERIES = {
    "Cross": CROSS,
    "Today's screen": "for each stock select close when date is latest"
    " and close > the 200 day average of close and volume > 1.5 * the 50 day average of volume",
    "Rolling beta against an index": "for each stock select close when the 60 day beta of"
    " (the pcmove of close) with (the pcmove of close of SP500) crosses above 0.8",
    "Average across stocks": "select the average of (the pcmove of close) across stocks",
    "Monthly top 10": "for each stock select close when date is the last day of the month"
    " top 10 by the 12 month pcmove of close",
    "Event study of 10 steps": "for each stock summarize the pcmove of close since the event"
    " repeated for 10 days when close is down more than 5%",
    "Daily rank": SCANS["daily rank"],
    "One symbol": screens.cross(1, 30).query_of("SP500"),
}


def copy_prices(source, shards):
    for number, shard in enumerate(shards):
        own = (
            "SELECT symbol, date, close, volume FROM prices"
            f" WHERE abs(hashtext(symbol) % {len(shards)}) = {number}"
        )
        with (
            source.cursor().copy(f"COPY ({own}) TO STDOUT (FORMAT binary)") as out,
            shard.cursor().copy("COPY prices FROM STDIN (FORMAT binary)") as into,
        ):
            for data in out:
                into.write(data)


def measure_shards(whole, home):
    home.execute(
        "CREATE TABLE prices (symbol text, date date, close float8, volume float8);"
        "SELECT mimsy.attach('prices')"
    )
    with contextlib.ExitStack() as stack:
        clusters = [Cluster() for _ in range(3)]
        for cluster in clusters:
            stack.callback(cluster.remove)
            cluster.start()
        copy_prices(whole, spread(home, clusters))
        with Meter(home, clusters) as meter:
            meter.bytes_for(call(QUERIES["One symbol"]))
            moved = {name: meter.bytes_for(call(query)) for name, query in QUERIES.items()}
            plain = meter.bytes_for("SELECT symbol, date, close FROM prices OFFSET 1e12")
        print(f"\nOn three shards, whose closes are {plain / 1e6:,.0f} MB by plain SQL:")
        for name, query in QUERIES.items():
            runs = {db: peers.through_libpq(db, call(query)) for db in (whole, home)}
            (rows,) = {run().ntuples for run, _ in runs.values()}
            times = medians(runs)
            print(
                f"{name}: {rows:,} rows, {moved[name] / 1000:,.0f} kB moved,"
                f" {times[home]:.1f} ms against {times[whole]:.1f} on one server"
            )
