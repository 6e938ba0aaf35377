"""From a query to a DataFrame: by the Python package, and by psycopg's rows of mimsy.rows()."""

import warnings

import numpy as np
import pandas as pd
from timing import Result, medians, record

import mimsy

# The market of 2,500 stocks has 1.5 million rows on these days.
RECENT = "when date is after 9/21/2021"


def through_rows(connection, query, binary):
    """It is given the column list, for which the package has to ask."""
    (columns,) = connection.execute("SELECT columns FROM mimsy.describe(%s)", [query]).fetchone()

    def run():
        statement = f"SELECT * FROM mimsy.rows(%s) AS t({columns})"
        rows = connection.execute(statement, [query], binary=binary)
        return pd.DataFrame(rows.fetchall(), columns=[column.name for column in rows.description])

    return run


def require_same(ours, theirs):
    """Numbers are compared by their bits."""
    for name in theirs.columns:
        column = ours[name].to_numpy()
        expected = theirs[name].to_numpy().astype(column.dtype)
        if column.dtype.kind == "f":
            column, expected = column.view(np.int64), expected.view(np.int64)
        np.testing.assert_array_equal(column, expected)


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
            "recent closes": f"for each stock select close {RECENT}",
            "recent bars": f"for each stock select high, low, close, volume {RECENT}",
            "recent closes by date": f"for each stock select close {RECENT} order by date",
        }.items():
            measure_frame(db, f"A frame of {title}", query)
