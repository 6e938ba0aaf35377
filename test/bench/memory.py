"""The peak memory of the statements that need most, on default settings."""

import time

import psycopg
from fixtures.metering import NOISY, Meter, rows_by
from fixtures.support import load
from server import connect


def report(database, name, statement):
    with connect(database) as session:
        session.execute("SET max_parallel_workers_per_gather = 0")
        meter, start = Meter(session), time.monotonic()
        try:
            session.execute(statement)
            outcome = "done"
        except psycopg.OperationalError as error:
            outcome = f"refused ({error.diag.message_primary})"
        print(
            f"{name}: {outcome} in {time.monotonic() - start:.1f} s,"
            f" with a peak of {meter.peak():.0f} MB and {meter.held():.0f} MB kept",
            flush=True,
        )


def count_of(query):
    return f"SELECT count(*) FROM mimsy('{query}')"


def measure_memory(new_database, scale):
    database = "memory"
    print(f"\n== Memory, at {scale} times the size")
    with new_database(database) as setup:
        setup.execute(
            "CREATE TABLE wide (symbol text, date date, close float8,"
            " open float8, high float8, low float8, volume float8) USING fastarray"
        )
        for order in ("symbol", "date"):
            rows = f"SELECT *, 1, 2, 3, 4 FROM ({rows_by(order, 4800 * scale, 5000)}) m"
            name = f"Inserting {24 * scale} million rows in order of {order}"
            report(database, name, f"INSERT INTO wide {rows}")
            setup.execute("TRUNCATE wide")
        setup.execute("DROP TABLE wide;" + NOISY.format(400 * scale, 5000))
        report(
            database,
            f"A study of 121 steps on {2 * scale} million rows",
            "SELECT * FROM mimsy.summary('for each stock summarize the pcmove of close since the"
            " event repeated from previous 60 days to next 60 days')",
        )
        ranks = " + ".join(f"rank of (close {n} days ago)" for n in range(1, 11))
        name = f"Ten ranks of {2 * scale} million rows"
        report(database, name, count_of(f"for each stock select {ranks}"))
        lots = "".join(f"book,S{1 + n % (400 * scale)},1,{n}\n" for n in range(40_000 * scale))
        load(setup, f"Portfolio,Symbol,Shares,Price\n{lots}")
        name = f"The value of {40_000 * scale:,} lots"
        report(database, name, count_of("select portfolio value of book"))
        # The calendar has no room for ten times as many days.
        days = min(400_000 * scale, 3_000_000)
        setup.execute("DROP TABLE prices;" + NOISY.format(1, days))
        terms = " + ".join(f"{n} * s1" for n in range(1, 501))
        report(database, f"A sum of 500 terms on {days:,} days", count_of(f"select {terms}"))
