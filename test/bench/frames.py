"""From a query to a DataFrame: by the Python package, and by psycopg's rows of mimsy.rows()."""

import warnings

import numpy as np
import pandas as pd
from timing import Result, medians, record

import mimsy

FIVE_YEARS = "when date is after 12/31/2019"


def through_rows(connection, query, binary):
    """It is given the column list, for which the package has to ask."""
    (columns,) = connection.execute("SELECT columns FROM mimsy.describe(%s)", [query]).fetchone()

    def run():
        statement = f"SELECT * FROM mimsy.rows(%s) AS t({columns})"
        rows = connection.execute(statement, [query], binary=binary)
        return pd.DataFrame(rows.fetchall(), columns=[column.name for column in rows.description])

    return run


def require_same(ours, theirs):
    for name in theirs.columns:
        column = ours[name].to_numpy()
        np.testing.assert_array_equal(column, theirs[name].to_numpy().astype(column.dtype))


def measure_frame(db, title, query):
    if not record.wants(title):
        return
    ours = {"pandas": lambda: db.query(query), "Polars": lambda: db.polars.query(query)}
    peers = {
        "psycopg, text": through_rows(db.server, query, binary=False),
        "psycopg, binary": through_rows(db.server, query, binary=True),
    }
    expected = peers["psycopg, binary"]()
    for run in ours.values():
        require_same(run(), expected)
    times = medians({name: (run, None) for name, run in (ours | peers).items()})
    fastest = min(peers, key=times.get)
    print(f"\n{title}: {len(expected):,} by {len(expected.columns)}")
    for name, milliseconds in times.items():
        note = f"{times[fastest] / milliseconds:.2f}x {fastest}" if name in ours else ""
        print(f"  {name:<24}{milliseconds:>10.2f} ms  {note}", flush=True)
    record.results.append(
        Result(title, record.market, len(expected), times["pandas"], fastest, times[fastest])
    )


def measure_frames(connection, market):
    symbol = max(market.stocks, key=lambda name: len(market.stocks[name]["date"]))
    warnings.simplefilter("ignore", mimsy.Notice)
    with mimsy.connect(dbname=connection.info.dbname) as db:
        for title, query in {
            "one row": f'select "{symbol}" when date is latest',
            "one symbol": f'select "{symbol}", the 50 day average of "{symbol}"',
            "the latest day": "for each stock select close, volume when date is latest",
            "five years' closes": f"for each stock select close {FIVE_YEARS}",
            "five years' bars": f"for each stock select high, low, close, volume {FIVE_YEARS}",
            "five years in order": f"for each stock select close {FIVE_YEARS} order by date",
        }.items():
            measure_frame(db, f"A frame of {title}", query)
