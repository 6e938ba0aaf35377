"""Mimsy on an attached heap table, beside window functions on the same table."""

import peers
import screens
from timing import compare

# Window functions take two minutes for the whole market.
SYMBOLS = 30


def measure_attached_heap(connection, market):
    symbols = list(market.stocks)[:SYMBOLS]
    connection.execute("CREATE TABLE few AS SELECT * FROM heap WHERE symbol = ANY(%s)", [symbols])
    connection.execute("ALTER TABLE few ADD PRIMARY KEY (symbol, date); ANALYZE few")
    connection.execute("SELECT mimsy.detach('prices'), mimsy.attach('few')")
    screen = screens.cross(50, 200)
    compare(
        f"Cross, on a heap table of {SYMBOLS}",
        peers.mimsy(connection, screen.query),
        {"SQL on heap": peers.through_libpq(connection, screen.statement("few"))},
    )
    connection.execute("SELECT mimsy.detach('few'), mimsy.attach('heap')")
    screen, symbol = screens.cross(1, 30), symbols[0]
    statement = screen.statement("heap", f"WHERE symbol = '{symbol}'")
    compare(
        "One symbol, on a heap table",
        peers.mimsy(connection, screen.query_of(symbol), symbol),
        {"SQL on heap": peers.through_libpq(connection, statement)},
    )
    connection.execute("SELECT mimsy.detach('heap'), mimsy.attach('prices'); DROP TABLE heap, few")
