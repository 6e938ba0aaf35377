"""Mimsy's window aggregates beside PostgreSQL's own, on a heap table with a primary key."""

from timing import compare

FRAME = "PARTITION BY symbol ORDER BY date ROWS 199 PRECEDING"


def measure_window_aggregates(connection):
    def runner(function):
        statement = (
            "SELECT count(*), sum(x)::real"
            f" FROM (SELECT {function}(close) OVER ({FRAME}) AS x FROM heap) AS windows"
        )
        return lambda: connection.execute(statement).fetchone(), lambda totals: {totals}

    for ours, theirs in [("mimsy.average", "avg"), ("mimsy.max", "max")]:
        compare(
            f"{ours} over 200 rows, summed", {ours: runner(ours)}, {theirs: runner(theirs)}, slack=0
        )
