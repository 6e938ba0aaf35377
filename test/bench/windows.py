"""Mimsy's window aggregates beside PostgreSQL's own, on a heap table with a primary key."""

from timing import compare

FRAME = "PARTITION BY symbol ORDER BY date ROWS 199 PRECEDING"


def measure_window_aggregates(connection):
    connection.execute(
        "CREATE TABLE few AS SELECT * FROM prices WHERE symbol < 'S00030';"
        "ALTER TABLE few ADD PRIMARY KEY (symbol, date); ANALYZE few"
    )

    def runner(function):
        statement = (
            "SELECT count(*), sum(x)::real"
            f" FROM (SELECT {function}(close) OVER ({FRAME}) AS x FROM few) AS windows"
        )
        return lambda: connection.execute(statement).fetchone(), lambda totals: {totals}

    for ours, theirs in [("mimsy.average", "avg"), ("mimsy.max", "max")]:
        compare(
            f"`{ours}` over 200 rows of heap",
            {ours: runner(ours)},
            {theirs: runner(theirs)},
            slack=0,
        )
    connection.execute("DROP TABLE few")
