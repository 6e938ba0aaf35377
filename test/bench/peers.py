"""Runs a case in each tool. A runner is (run, keys): `run` is timed, and `keys` turns its result
into the set of (symbol, ISO date) that it found."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl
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

        def column(name):
            number = names.index(name)
            return [result.get_value(row, number).decode() for row in range(result.ntuples)]

        symbols = [symbol] * result.ntuples if symbol else column(b"symbol")
        return set(zip(symbols, column(b"date"), strict=True))

    return run, keys


def call_of(function, query):
    return f"SELECT * FROM {function}({sql.quote(query)})"


def mimsy(connection, query, symbol=None):
    return {"mimsy()": through_libpq(connection, call_of("mimsy", query), symbol)}


@dataclass
class Rows:
    """A function that gives the dates and values of a stock's rows by itself."""

    find: Callable


def per_symbol(stocks, find):
    """Unless it is Rows, `find` gives a truth for each of a stock's last days, and perhaps with it
    the values to show. It may give None."""

    def choose(stock):
        chosen = find(stock)
        if chosen is None:
            return None
        chosen, shown = chosen if isinstance(chosen, tuple) else (chosen, stock["close"])
        rows = chosen.nonzero()[0] + (len(shown) - len(chosen))
        return stock["date"][rows], shown[rows]

    rows_of = find.find if isinstance(find, Rows) else choose
    return lambda: {s: rows for s, stock in stocks.items() if (rows := rows_of(stock))}, array_keys


def array_keys(found):
    return {(symbol, day) for symbol, (days, _) in found.items() for day in days.astype(str)}


def frame_keys(frame):
    return set(frame.select("symbol", pl.col("date").cast(str)).iter_rows())


def in_order(frame):
    return frame.lazy().with_columns(pl.col("symbol").set_sorted())


def in_polars(frame, condition):
    query = in_order(frame).filter(condition.over("symbol")).select("symbol", "date", "close")
    return query.collect, frame_keys


def in_duckdb(market, statement):
    database = market.duckdb
    return lambda: database.execute(statement).pl(), frame_keys
