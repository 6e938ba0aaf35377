"""All of the 101 Formulaic Alphas in one query, on two years, beside Polars."""

import alpha_polars
import numpy as np
import polars as pl
from fixtures.metering import Meter
from fixtures.support import load
from reference.alpha101 import alpha101
from server import connect
from timing import Result, record, timed

from market import INDEX

TITLE = "101 alphas on two years"
DAYS = 504
SECTORS = 11
# Polars lets rounding decide ties. This is a share of the count, and of the sum of the sizes.
SLACK = 0.02


def two_years(market):
    """Each stock's first days, moved onto the same dates so that every date has them all."""
    number = pl.col("symbol").rle_id()
    day = pl.int_range(pl.len()).over("symbol")
    return market.frame.filter(day < DAYS).with_columns(
        symbol=pl.col("symbol").replace(INDEX, "STOCK"),
        date=pl.lit(pl.Series(market.calendar)).gather(day),
        shares=1e6 * (1 + number % 97),
        sector=number % SECTORS,
    )


def store(connection, frame):
    load(connection, frame.drop("sector").write_csv())
    master = frame.select("symbol", sector=pl.format("Sector {}", "sector")).unique()
    load(connection, master.write_csv(), feed="master")
    connection.execute("SELECT mimsy.load_definitions('alpha101')")


def in_mimsy(connection, names):
    totals = ", ".join(f"count({name}), sum({name})" for name in names)
    columns = ", ".join(f"{name} float8" for name in names)
    statement = f"SELECT {totals} FROM mimsy.rows(%s) AS t (symbol text, date date, {columns})"
    return connection.execute(statement, [f"for each stock select {', '.join(names)}"]).fetchone()


def in_polars(frame, formulas):
    """The totals, and the values beneath them."""
    values = alpha_polars.query(frame, formulas).collect()
    return np.transpose([values.count().row(0), values.sum().row(0)]), values


def measure_alphas(new_database, market):
    if not record.wants(TITLE):
        return
    frame, formulas = two_years(market), alpha101()
    with new_database("alphas") as setup:
        store(setup, frame)
    with connect("alphas") as connection:
        meter = Meter(connection)
        ours, found = timed(in_mimsy, connection, formulas)
        peak = meter.peak()
    frame = frame.with_columns(pl.col("symbol").rle_id(), cap=pl.col("close") * pl.col("shares"))
    theirs, (expected, values) = timed(in_polars, frame, formulas)
    sizes = np.transpose([expected[:, 0], values.select(pl.all().abs().sum()).row(0)])
    errors = (abs(np.reshape(found, (-1, 2)) - expected) / sizes).max(1)
    print(f"\n{TITLE}: {len(frame):,} rows")
    note = f"{theirs / ours:.2f}x Polars, with a peak of {peak:.0f} MB"
    print(f"  {'mimsy.rows()':<24}{ours:>10.2f} ms  {note}")
    note = f"{(errors < 1e-4).sum()} agree to 0.01%, and all to {errors.max():.2%}"
    print(f"  {'Polars':<24}{theirs:>10.2f} ms  {note}", flush=True)
    if differing := [name for name, e in zip(formulas, errors, strict=True) if not e <= SLACK]:
        raise SystemExit(f"Polars differs in {', '.join(differing)}")
    record.results.append(Result(TITLE, record.market, len(frame), ours, "Polars", theirs))
