"""What writes cost in a packed table, beside a heap table with a primary key."""

import itertools
import statistics
import subprocess

import peers
from timing import medians, timed

APPENDS = 250
DAY = """INSERT INTO prices
  SELECT symbol, date + {}, open, high, low, close + {} / 100.0, volume FROM last"""


def report(title, ours, heap):
    print(f"  {title:<52}{ours:>10.3f} ms{heap:>12.3f} ms  {ours / heap:.2f}x the time", flush=True)


def measure_copy(connection, market, folder):
    """Leaves the market in the table `heap`."""

    def copy(table, path):
        # psycopg would queue the whole file in libpq, and spend its time moving that buffer.
        statement = f"COPY {table} FROM STDIN (FORMAT csv)"
        with path.open("rb") as file:
            subprocess.check_call(["psql", "-Xqc", statement, connection.info.dbname], stdin=file)

    print(f"\nSQL on{'fastarray':>61}{'heap':>15}")
    for order in ("date", "symbol"):
        path = folder / "copy.csv"
        market.frame.sort(order, maintain_order=True).write_csv(path, include_header=False)
        connection.execute(
            "DROP TABLE IF EXISTS heap; CREATE TABLE packed (LIKE prices) USING fastarray;"
            "CREATE TABLE heap (LIKE prices, PRIMARY KEY (symbol, date))"
        )
        report(
            f"COPY in {order} order", *(timed(copy, table, path)[0] for table in ("packed", "heap"))
        )
        connection.execute("DROP TABLE packed")
    connection.execute("VACUUM ANALYZE")
    connection.execute("CHECKPOINT")


def measure_small_statements(connection, market):
    def runner(statement, table, days, prepare):
        """Each call takes another symbol and date."""
        stocks = itertools.cycle(market.stocks.items())
        offsets = itertools.count(0, 37)
        text = statement.format(table).encode()
        pgconn = connection.pgconn
        if prepare:
            pgconn.prepare(table.encode(), text)

        def run():
            symbol, stock = next(stocks)
            first = next(offsets) % (len(stock["date"]) - days)
            dates = [stock["date"][first], stock["date"][first + days - 1]]
            values = [str(value).encode() for value in [symbol, *dates[: 1 + (days > 1)]]]
            result = (
                pgconn.exec_prepared(table.encode(), values)
                if prepare
                else pgconn.exec_params(text, values)
            )
            assert result.command_tuples == days, result.error_message

        return run, None

    select = "SELECT * FROM {} WHERE symbol = $1 AND date BETWEEN $2 AND $3"
    update = "UPDATE {} SET close = close + 0.25 WHERE symbol = $1 AND date = $2"
    for (title, statement, days, commit), prepare in itertools.product(
        [
            ("a month of one symbol", select, 21, "on"),
            ("a year of one symbol", select, 252, "on"),
            ("one-row UPDATE", update, 1, "on"),
            ("one-row UPDATE, synchronous_commit off", update, 1, "off"),
        ],
        (False, True),
    ):
        connection.execute(f"DEALLOCATE ALL; SET synchronous_commit = {commit}")
        times = medians(
            {table: runner(statement, table, days, prepare) for table in ("copy", "heap")}
        )
        report(title + (", prepared" if prepare else ""), times["copy"], times["heap"])
    connection.execute("DEALLOCATE ALL; RESET synchronous_commit")


def measure_against_heap(connection, market):
    measure_copy(connection, market, market.files[0].parent)
    connection.execute("CREATE TABLE copy USING fastarray AS TABLE prices; ANALYZE copy")
    measure_small_statements(connection, market)
    statement = "SELECT symbol, avg(close) FROM {} WHERE date >= '2015-01-01' GROUP BY symbol"
    times = medians(
        {
            table: peers.through_libpq(connection, statement.format(table))
            for table in ("copy", "heap")
        }
    )
    report("each symbol's mean over ten years", times["copy"], times["heap"])
    connection.execute("DROP TABLE copy")


def measure_appends(connection, fresh, screens):
    """`fresh` is an empty database. Nothing is vacuumed by hand."""
    connection.execute(
        "CREATE TABLE last AS SELECT DISTINCT ON (symbol) * FROM prices ORDER BY symbol, date DESC"
    )
    times = [
        timed(connection.execute, DAY.format(day, day % 7))[0] for day in range(1, APPENDS + 1)
    ]

    fresh.execute(
        "CREATE TABLE prices (symbol text, date date, open float8, high float8, low float8,"
        " close float8, volume float8) USING fastarray; SELECT mimsy.attach('prices')"
    )
    with (
        connection.cursor().copy("COPY prices TO STDOUT (FORMAT binary)") as source,
        fresh.cursor().copy("COPY prices FROM STDIN (FORMAT binary)") as target,
    ):
        for block in source:
            target.write(block)

    both = {"appended": connection, "fresh": fresh}
    sizes = {
        name: db.execute("SELECT pg_table_size('prices')").fetchone()[0]
        for name, db in both.items()
    }
    print(
        f"\n{APPENDS} daily appends to every symbol: median {statistics.median(times):.0f} ms,"
        f" slowest {max(times):.0f} ms; then {sizes['appended'] / sizes['fresh']:.2f}x the size"
    )
    for screen in screens:
        runners = {name: peers.mimsy(db, screen.query)["mimsy()"] for name, db in both.items()}
        medians(runners)  # the load has filled shared buffers
        scans = medians(runners)
        print(
            f"  {screen.name}: {scans['appended'] / scans['fresh']:.2f}x the time of a fresh load"
        )
