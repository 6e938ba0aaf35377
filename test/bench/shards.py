"""The market on shards of this machine: the bytes that move, and what more cores gain."""

import contextlib
import os
import statistics
from pathlib import Path

import peers
import screens
from fixtures.cluster import Cluster
from fixtures.sharding import Meter, spread
from fixtures.support import call
from server import CROSS, SCANS, connect
from timing import medians, timed

MANY = 100_000


def queries_for(market):
    return {
        "Cross": CROSS,
        "Today's screen": screens.today(market, 200, 50).query,
        "Rolling beta against an index": screens.beta(market, 60, 0.8).query,
        "Average across stocks": "select the average of (the pcmove of close) across stocks",
        "Monthly top 10": "for each stock select close when date is the last day of the month"
        " top 10 by the 12 month pcmove of close",
        "Event study of 10 steps": "for each stock summarize the pcmove of close since the event"
        " repeated for 10 days when close is down more than 5%",
        "Daily rank": SCANS["daily rank"],
        "One symbol": screens.cross(1, 30).query_of("SP500"),
    }


def cpu_milliseconds(connection):
    return int(Path(f"/proc/{connection.info.backend_pid}/schedstat").read_text().split()[0]) / 1e6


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


def measure_overhead(home, shards):
    """With so few days, nearly all the work is that of listing the stocks and sending them out."""
    for number, shard in enumerate(shards):
        shard.execute(
            "TRUNCATE prices; INSERT INTO prices SELECT 'S' || s, date '2020-01-01' + n, 1, 1"
            f" FROM generate_series({number + 1}, {MANY}, {len(shards)}) s, generate_series(0, 1) n"
        )
    scan, _ = peers.through_libpq(home, call(CROSS))
    scan()
    before = cpu_milliseconds(home)
    times = [timed(scan)[0] for _ in range(10)]
    print(
        f"Cross of {MANY:,} symbols with two days each: {statistics.median(times):.0f} ms,"
        f" with {(cpu_milliseconds(home) - before) / len(times):.0f} ms of work at home"
    )


@contextlib.contextmanager
def sharded(whole, home, count, options=""):
    home.execute(
        "CREATE TABLE prices (symbol text, date date, close float8, volume float8);"
        "SELECT mimsy.attach('prices');"
        """INSERT INTO mimsy.master VALUES ('SP500', '{"kind": "stock"}')"""
    )
    with contextlib.ExitStack() as stack:
        clusters = [Cluster() for _ in range(count)]
        for cluster in clusters:
            stack.callback(cluster.remove)
            cluster.start()
        shards = spread(home, clusters, options=options)
        copy_prices(whole, shards)
        yield clusters, shards


def measure_gain(whole, home, market):
    """Each shard has a core of its own, and so has the server that holds the whole market. Home and
    the client share those cores, since a small machine has no other."""
    pinned = sorted(os.sched_getaffinity(0))[:4]
    alone = "-c max_parallel_workers_per_gather=0"
    with sharded(whole, home, len(pinned), alone) as (clusters, _):
        for cluster, core in zip(clusters, pinned, strict=True):
            postmaster = (cluster.folder / "postmaster.pid").read_text().split()[0]
            os.sched_setaffinity(int(postmaster), [core])
        one, many = (connect(db.info.dbname, options=alone) for db in (whole, home))
        with one, many:
            os.sched_setaffinity(one.info.backend_pid, pinned[:1])
            print(f"\nOn {len(pinned)} shards with a core each, against one server with one core:")
            for case, query in queries_for(market).items():
                times = medians({db: peers.through_libpq(db, call(query)) for db in (one, many)})
                gain = times[one] / times[many]
                print(f"{case}: {times[many]:.1f} ms against {times[one]:.1f}, {gain:.2f}x")


def measure_traffic(whole, home, market):
    queries = queries_for(market)
    with sharded(whole, home, 3) as (clusters, shards):
        with Meter(home, clusters) as meter:
            meter.bytes_for(call(queries["One symbol"]))
            moved = {name: meter.bytes_for(call(query)) for name, query in queries.items()}
            plain = meter.bytes_for("SELECT symbol, date, close FROM prices OFFSET 1e12")
        print(f"\nOn three shards, whose closes are {plain / 1e6:,.0f} MB by plain SQL:")
        for name, query in queries.items():
            (count,) = {peers.through_libpq(db, call(query))[0]().ntuples for db in (whole, home)}
            print(f"{name}: {count:,} rows, {moved[name] / 1000:,.0f} kB moved")
        measure_overhead(home, shards)
