"""Plain SQL, as BI tools send it, beside DuckDB with the same rows in memory."""

import peers
from timing import compare

STATEMENTS = [
    "SELECT count(*) FROM prices",
    "SELECT min(date), max(date) FROM prices",
    "SELECT min(close), max(close) FROM prices",
    "SELECT DISTINCT symbol FROM prices",
    "SELECT DISTINCT date FROM prices",
    "SELECT symbol, avg(close) FROM prices GROUP BY symbol",
    "SELECT date, avg(close) FROM prices GROUP BY date",
    "SELECT symbol, sum(volume) FROM prices WHERE date >= '2015-01-01' GROUP BY symbol",
    "SELECT symbol, close FROM prices WHERE date = '2020-03-16'",
    "SELECT 1 FROM prices LIMIT 1",
]


def first_column(result):
    return {result.get_value(row, 0).decode() for row in range(result.ntuples)}


def measure_plain_sql(connection, market):
    database = market.duckdb
    for statement in STATEMENTS:
        ours, _ = peers.through_libpq(connection, statement)
        theirs = (
            lambda statement=statement: database.execute(statement).pl(),
            lambda frame: {str(value) for value in frame.to_series()},
        )
        compare(f"`{statement}`", {"fastarray": (ours, first_column)}, {"DuckDB": theirs}, slack=0)
