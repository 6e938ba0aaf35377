"""Mimsy on an attached heap table, beside window functions on the same table."""

import peers
from cases import as_sql, cross_case
from timing import compare, medians, timed


def measure_attached_heap(connection, market, case):
    connection.execute("SELECT mimsy.detach('prices'), mimsy.attach('heap')")
    ours = peers.mimsy(connection, case.mimsy)
    times = medians(ours)
    # It takes minutes, so it runs once.
    run, keys = peers.through_libpq(connection, as_sql(case, "heap"))
    sql_time, answer = timed(run)
    print(f"\n{case.name}, on an attached heap table: window functions take {sql_time:,.0f} ms")
    for name, (run, our_keys) in ours.items():
        differing = len(our_keys(run()) ^ keys(answer))
        print(
            f"  {name:<24}{times[name]:>10.2f} ms  {sql_time / times[name]:.0f}x,"
            f" {differing} rows differ"
        )

    symbol = next(iter(market.stocks))
    case = cross_case(f"{symbol} crosses above its 30 day average, on that table", symbol, 1, 30)
    heap = peers.through_libpq(connection, as_sql(case, "heap", f"WHERE symbol = '{symbol}'"))
    compare(case.name, peers.mimsy(connection, case.mimsy, symbol), {"heap SQL": heap})
    connection.execute("SELECT mimsy.detach('heap'), mimsy.attach('prices'); DROP TABLE heap")
