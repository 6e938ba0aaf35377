"""The benchmark: Mimsy through libpq on default settings, beside peers whose data is in memory."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

import screens
from alphas import measure_alphas
from backtests import measure_backtests
from factors import measure_factors
from features import measure_features
from figures import measure_figures
from frames import measure_frames
from fundamentals import measure_fundamentals
from indicators import measure_indicators
from interfaces import measure_interfaces
from ledgers import measure_ledgers
from memory import measure_memory
from plain_sql import measure_plain_sql
from portfolio import measure_portfolio
from research import measure_ranking, measure_study
from sections import measure_sections
from server import connect, measure_history, measure_server
from timing import record, timed
from writes import measure_against_heap, measure_appends

import market as markets
from chart import draw
from loading import measure_loading
from shards import measure_gain, measure_traffic
from sources import measure_attached_heap

HISTORY = Path(__file__).parents[3] / "shared/data/history"
PARTS = [
    "headline",
    "features",
    "indicators",
    "factors",
    "figures",
    "backtests",
    "alphas",
    "fundamentals",
    "ledgers",
    "interfaces",
    "frames",
    "sql",
    "server",
    "history",
    "loading",
    "heap",
    "shards",
    "appends",
]
# Each has the parts that are run on it.
MARKETS = {
    "2500": PARTS,
    "noisy": ["headline"],
    "30": ["headline", "backtests"],
    "real": ["headline", "backtests"],
    "25000": ["headline", "server"],
}


def new_database(database):
    with connect("postgres") as admin:
        admin.execute(f"DROP DATABASE IF EXISTS {database}")
        admin.execute(f"CREATE DATABASE {database}")
    connection = connect(database)
    connection.execute("CREATE EXTENSION mimsy")
    return connection


def load(market, database):
    with new_database(database) as connection:
        command = ["mimsy", "-d", database, "load", "-q", *market.files]
        milliseconds, _ = timed(subprocess.check_call, command)
        # The peers screen the index along with the stocks.
        connection.execute("""INSERT INTO mimsy.master VALUES ('SP500', '{"kind": "stock"}')""")
        (size,) = connection.execute("SELECT pg_table_size('prices')").fetchone()
        connection.execute("CHECKPOINT")
    rows = sum(len(stock["date"]) for stock in market.stocks.values())
    print(
        f"\n== {market.name}: {rows:,} rows, loaded in {milliseconds / 1000:.1f} s, "
        f"{size / rows:.1f} bytes a row"
    )


def measure_headline(connection, market):
    first = len(record.results)
    cases = [
        screens.cross(50, 200),
        screens.breakout(252, 50),
        screens.oversold(),
        screens.after_a_fall(5, 10),
        screens.today(market, 200, 50),
        screens.beta(market, 60, 0.8),
    ]
    ratios = [screen.measure(connection, market) for screen in cases]
    ratios += [measure_ranking(connection, market), measure_portfolio(connection, market)]
    if all(ratios):
        print(f"\nGeometric mean of these {len(ratios)}: {statistics.geometric_mean(ratios):.2f}x")
    record.headline = record.headline or record.results[first:]
    measure_study(connection, market)


def measure(market, database, parts, vectorbt_python):
    record.market = market.name
    load(market, database)
    with connect(database) as connection:
        if "headline" in parts:
            measure_headline(connection, market)
        if "features" in parts:
            measure_features(connection, market)
            measure_sections(connection, market)
        if "indicators" in parts:
            measure_indicators(connection, market)
        if "factors" in parts:
            measure_factors(connection, market)
        if "figures" in parts:
            measure_figures(connection, market)
        if "backtests" in parts:
            measure_backtests(connection, market, vectorbt_python)
        if "fundamentals" in parts:
            measure_fundamentals(connection, market)
        if "ledgers" in parts:
            measure_ledgers(connection, market)
        if "interfaces" in parts:
            measure_interfaces(connection, market)
        if "frames" in parts:
            measure_frames(connection, market)
        if "sql" in parts:
            measure_plain_sql(connection, market)
    if "alphas" in parts:
        measure_alphas(new_database, market)
    if "server" in parts:
        measure_server(database, market)
    if "history" in parts:
        measure_history(new_database, market)
    with connect(database) as connection:
        if "loading" in parts:
            measure_loading(new_database(f"{database}_loads"), market)
        if "heap" in parts:
            measure_against_heap(connection, market)
            measure_attached_heap(connection, market)
        if "shards" in parts:
            measure_traffic(connection, new_database(f"{database}_home"), market)
            measure_gain(connection, new_database(f"{database}_pinned"), market)
        if "appends" in parts:
            fresh = new_database(f"{database}_fresh")
            measure_appends(
                connection, fresh, [screens.cross(50, 200), screens.today(market, 200, 50)]
            )


def make_market(name, folder, seed):
    if name == "real":
        return markets.real_history(HISTORY)
    return markets.generate(2500 if name == "noisy" else int(name), folder, seed, name == "noisy")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--markets", nargs="+", default=MARKETS, help="sizes, noisy or real")
    parser.add_argument("--parts", nargs="+", choices=PARTS)
    parser.add_argument("--only", default="", help="a regular expression for the cases' names")
    parser.add_argument("--seed", type=int, default=1993)
    parser.add_argument("--memory", type=int, metavar="SCALE", help="measure only peak memory")
    parser.add_argument("--chart", type=Path, help="an SVG file for the first market's headline")
    parser.add_argument("--vectorbt", metavar="PYTHON", help="a Python that has it, to time it too")
    options = parser.parse_args()
    if options.memory:
        measure_memory(new_database, options.memory)
        return
    record.only = options.only
    for name in options.markets:
        if name == "real" and not HISTORY.is_dir():
            print("\nSkipped the real history: there is no ../shared/data/history.")
            continue
        with tempfile.TemporaryDirectory() as folder:
            market = make_market(name, Path(folder), options.seed)
            parts = options.parts or MARKETS.get(name, ["headline"])
            measure(market, f"market_{name}", parts, options.vectorbt)
    print(f"\n{record.table()}")
    if options.chart:
        options.chart.write_text(draw(record.headline))


if __name__ == "__main__":
    main()
