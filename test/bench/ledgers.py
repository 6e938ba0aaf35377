"""Ledgers of two sizes: the time to load them and to ask about them, and how that grows."""

import functools

import numpy as np
from timing import medians, record, timed

SIZES = (10_000, 100_000)
PROPERTIES = ("value", "ret", "realised", "money_weighted_return")


def made_up_ledger(market, trades):
    """CSV of a deposit each month, and of trades at the close."""
    rng = np.random.default_rng(trades)
    symbols = list(market.stocks)
    rows = [f"{day},deposit,,,,,{10 * trades}" for day in market.calendar[::21]]
    for symbol in rng.choice(symbols, trades):
        stock = market.stocks[symbol]
        day = rng.integers(len(stock["date"]))
        action = "buy" if rng.random() < 0.6 else "sell"
        shares = rng.integers(1, 100)
        rows.append(f"{stock['date'][day]},{action},{symbol},{shares},{stock['close'][day]},1,")
    rows.sort(key=lambda row: row[:10])
    return "\n".join(["Date,Action,Symbol,Shares,Price,Fee,Amount", *rows]), len(rows)


def count_days(connection, query):
    return connection.execute("SELECT count(value) FROM mimsy(%s)", [query]).fetchone()[0]


def measure_size(connection, market, trades):
    """Milliseconds for each task."""
    name, times = f"ledger_{trades}", {}
    text, lines = made_up_ledger(market, trades)
    statement = "SELECT added, unchanged FROM mimsy.load(%s, group_name => %s)"
    for task, expected in [("load", (lines, 0)), ("reload", (0, lines))]:
        times[task], cursor = timed(connection.execute, statement, [text, name])
        if (counts := cursor.fetchone()) != expected:
            raise SystemExit(f"the {task} of {name} added and kept {counts}, not {expected}")
    runners = {}
    for word in PROPERTIES:
        run = functools.partial(count_days, connection, f"select portfolio {word} of {name}")
        if not run():
            raise SystemExit(f"{name} has no {word}")
        runners[word] = (run, None)
    times |= medians(runners)
    connection.execute("SELECT mimsy(%s)", [f"drop portfolio {name}"])
    return times


def measure_ledgers(connection, market):
    title = f"Ledgers of {SIZES[0]:,} and {SIZES[1]:,} trades"
    if not record.wants(title):
        return
    small, large = (measure_size(connection, market, trades) for trades in SIZES)
    print(f"\n{title}")
    for task in small:
        growth = large[task] / small[task]
        print(f"  {task:<24}{small[task]:>10.2f} ms{large[task]:>10.2f} ms  {growth:.1f}x")
