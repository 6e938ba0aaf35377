"""Runs a case in each tool. A runner is (run, keys): `run` is timed, and `keys` turns its result
into the set of (symbol, ISO date) that it found."""

import bottleneck
import duckdb
import polars as pl
import talib
from cases import as_sql
from psycopg import pq, sql


def through_libpq(connection, statement, symbol=None):
    """Every row is delivered, as text, to libpq's result. None becomes a Python object."""

    def run():
        result = connection.pgconn.exec_(statement.encode())
        if result.status != pq.ExecStatus.TUPLES_OK:
            raise RuntimeError(result.error_message.decode())
        return result

    def keys(result):
        names = [result.fname(i) for i in range(result.nfields)]

        def cell(row, name):
            return result.get_value(row, names.index(name)).decode()

        return {(symbol or cell(i, b"symbol"), cell(i, b"date")) for i in range(result.ntuples)}

    return run, keys


def mimsy(connection, query, symbol=None):
    call = sql.SQL("SELECT * FROM mimsy({})").format(query).as_string(connection)
    (statement,) = connection.execute("SELECT mimsy.sql(%s)", [query]).fetchone()
    return {
        "mimsy()": through_libpq(connection, call, symbol),
        "mimsy.sql's statement": through_libpq(connection, statement, symbol),
    }


def per_symbol(stocks, case, mean, maximum):
    def run():
        found = {}
        for symbol, stock in stocks.items():
            rows = case.arrays(stock, mean, maximum)
            found[symbol] = stock["date"][rows], stock["close"][rows]
        return found

    return run, array_keys


def array_keys(found):
    return {(symbol, str(date)) for symbol, (dates, _) in found.items() for date in dates}


def frame_keys(frame):
    return {(symbol, str(date)) for symbol, date in frame.select("symbol", "date").iter_rows()}


def duckdb_of(frame):
    database = duckdb.connect()
    database.register("frame", frame)
    database.execute("CREATE TABLE prices AS SELECT * FROM frame")
    return database


def in_memory(stocks, frame, case):
    database = duckdb_of(frame)
    lazy = frame.lazy().with_columns(pl.col("symbol").set_sorted())
    query = lazy.filter(case.polars.over("symbol")).select("symbol", "date", "close")
    return {
        "Bottleneck": per_symbol(stocks, case, bottleneck.move_mean, bottleneck.move_max),
        "TA-Lib": per_symbol(stocks, case, talib.SMA, talib.MAX),
        "Polars": (query.collect, frame_keys),
        "DuckDB": (lambda: database.execute(as_sql(case, "prices")).pl(), frame_keys),
    }
