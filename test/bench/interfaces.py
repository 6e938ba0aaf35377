"""One question through each interface, and answers in which the rows are the whole cost."""

import peers
import screens
from timing import compare, medians, record
from windows import measure_window_aggregates

from client import measure_client

COLUMNS = "AS t(symbol text, date date, close float8)"


def measure_routes(connection, market):
    screen = screens.cross(50, 200)
    (statement,) = connection.execute("SELECT mimsy.sql(%s)", [screen.query]).fetchone()
    connection.execute("SELECT mimsy(%s)", [f'{screen.query} save as view "crossed"'])
    call = peers.call_of("mimsy", screen.query)
    rival = {"Bottleneck": peers.per_symbol(market.stocks, screen.arrays["Bottleneck"])}
    for route, text in {
        "`mimsy.rows`": f"{peers.call_of('mimsy.rows', screen.query)} {COLUMNS}",
        "a saved view": "SELECT * FROM crossed",
        "`mimsy()` with a WHERE": f"{call} WHERE value > 0",
        "`mimsy.sql`'s statement": statement,
    }.items():
        compare(f"Cross, by {route}", {route: peers.through_libpq(connection, text)}, rival)


def measure_many_rows(connection):
    def counted(statement):
        return peers.through_libpq(connection, statement)[0], lambda found: set(
            range(found.ntuples)
        )

    for title, query in {
        "Every close of five years": "for each stock select close when date is after 12/31/2019",
        "10 steps after each fall": "for each stock select the pcmove of close since the event"
        " repeated for 10 days when close is down more than 5%",
    }.items():
        if not record.wants(title):
            continue
        call = peers.call_of("mimsy", query)
        connection.pgconn.exec_(f"CREATE TABLE answer AS {call}".encode())
        connection.execute("VACUUM answer")
        compare(title, {"mimsy()": counted(call)}, {"Its rows from heap": counted("TABLE answer")})
        connection.execute("DROP TABLE answer")


def measure_one_symbol(connection, market):
    symbol = max(market.stocks, key=lambda name: len(market.stocks[name]["date"]))
    screen = screens.cross(1, 30)
    ours = peers.mimsy(connection, screen.query_of(symbol), symbol)
    stock = {symbol: market.stocks[symbol]}
    compare(
        "One symbol", ours, {"Bottleneck": peers.per_symbol(stock, screen.arrays["Bottleneck"])}
    )
    times = medians(ours | {"nothing": peers.through_libpq(connection, "SELECT 1")})
    print(f"  {times['mimsy()'] - times['nothing']:.3f} ms more than SELECT 1")
    measure_client(connection.info.dbname, screen.query_of(symbol), symbol)


def measure_interfaces(connection, market):
    measure_routes(connection, market)
    measure_many_rows(connection)
    measure_one_symbol(connection, market)
    measure_window_aggregates(connection)
