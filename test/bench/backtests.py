"""Backtests from text to statistics, beside vectorbt and beside loops in Numba."""

import functools
import json
import pickle
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import backtest_loops as loops
import numpy as np
import peers
from timing import Result, medians, record

CROSS = (
    "buy when the {0} day average of close crosses above the {1} day average of close,"
    " sell when the {0} day average of close crosses below the {1} day average of close,"
    " each separately"
)
COSTS = f"costs {loops.FEE * 10_000:g} bp"
SWEPT_STOCKS = 100
# The peers let rounding decide a tie of two averages, so this share of accounts may differ.
SLACK = 0.02
EXACT = dict.fromkeys(loops.STATISTICS, 1e-8)


@dataclass
class Case:
    title: str
    query: str
    symbols: list
    loop: Callable
    arguments: tuple
    vectorbt_tolerances: dict


def crosses(title, query, symbols, fasts, slows):
    # The statistics by the year are not checked, since vectorbt counts the rows that pad a column.
    tolerances = {name: EXACT[name] for name in ("total_return", "max_drawdown", "trades")}
    return Case(title, query, symbols, loops.crosses, (fasts, slows), tolerances)


def one_cross(symbols, fast, slow):
    query = f"backtest for each stock {CROSS.format(fast, slow)}, {COSTS}"
    return crosses(f"Backtest of a {fast}/{slow} cross", query, symbols, [fast], [slow])


def sweep(connection, symbols, fasts, slows):
    connection.execute(
        "INSERT INTO mimsy.member SELECT 'swept', unnest(%s::text[]), '{(,)}'", [symbols]
    )
    clauses = ", ".join(
        f"for {name} from {values[0]} to {values[-1]} by {values.step}"
        for name, values in (("fast", fasts), ("slow", slows))
    )
    query = f"backtest for each stock in swept {CROSS.format('fast', 'slow')}, {COSTS}, {clauses}"
    title = f"Backtest sweep of {len(fasts) * len(slows)} crosses on {len(symbols)} stocks"
    return crosses(title, query, symbols, fasts, slows)


def momentum(symbols, lag, top):
    query = (
        f"backtest for each stock hold the top {top} by the {lag} day pcmove of close,"
        f" rebalanced monthly, {COSTS}"
    )
    # vectorbt sizes orders before their costs and does not wait for a halt to end, so it is only
    # near. It also counts trades by their sales, and years by their rows.
    tolerances = dict.fromkeys(("total_return", "volatility", "sharpe", "max_drawdown"), 0.02)
    title = f"Backtest of the top {top} by momentum"
    return Case(title, query, symbols, loops.momentum, (lag, top), tolerances)


def statistics_in(result):
    """In the peers' order, which is by parameters and then by symbol."""
    numbers = {result.fname(i).decode(): i for i in range(result.nfields)}

    def cell(row, name):
        return result.get_value(row, numbers[name])

    def place(row):
        return sorted(json.loads(cell(row, "parameters") or "{}").items()), cell(row, "symbol")

    rows = sorted(range(result.ntuples), key=place)
    return np.array(
        [[float(cell(row, name) or "nan") for name in loops.STATISTICS] for row in rows]
    )


def agreement(peer, ours, theirs, tolerances):
    """Stops unless the statistics agree, and otherwise says how closely they do."""
    columns = [loops.STATISTICS.index(name) for name in tolerances]
    # A total return is compared as a growth, which is never near 0.
    scale = np.where([name == "total_return" for name in loops.STATISTICS], 1 + ours, 1)
    errors = (np.abs(np.nan_to_num(ours) - np.nan_to_num(theirs)) / scale)[:, columns]
    agrees = (errors <= list(tolerances.values())).all(axis=1)
    differing = int(np.count_nonzero(~agrees))
    if differing > SLACK * len(ours):
        raise SystemExit(f"{peer} differs in {differing} of {len(ours)} rows")
    return f"agrees to {errors[agrees].max():.0e}" + f" but for {differing} rows" * (differing > 0)


def in_vectorbt(python, case, stocks, prices):
    task = case.loop.__name__, loops.prices_of(stocks[:3]), prices, case.arguments
    command = [python, Path(__file__).with_name("backtest_vectorbt.py")]
    return pickle.loads(subprocess.check_output(command, input=pickle.dumps(task)))


def measure(connection, market, case, vectorbt_python):
    stocks = [market.stocks[symbol] for symbol in case.symbols]
    prices = loops.prices_of(stocks)
    ask, _ = peers.through_libpq(connection, peers.call_of("mimsy.backtest", case.query))
    ours = statistics_in(ask())
    runs = {
        name: functools.partial(case.loop, prices, *case.arguments, parallel)
        for name, parallel in (("Numba", False), ("Numba with prange", True))
    }
    notes = {name: agreement(name, ours, run(), EXACT) for name, run in runs.items()}
    times = medians({name: (run, None) for name, run in ({"mimsy": ask} | runs).items()})
    if vectorbt_python:
        times["vectorbt"], theirs = in_vectorbt(vectorbt_python, case, stocks, prices)
        notes["vectorbt"] = agreement("vectorbt", ours, theirs, case.vectorbt_tolerances)
    print(f"\n{case.title}: {len(ours):,} row{'s' * (len(ours) != 1)}")
    print(f"  {'mimsy.backtest()':<24}{times['mimsy']:>10.2f} ms")
    for name, note in notes.items():
        result = Result(case.title, record.market, len(ours), times["mimsy"], name, times[name])
        record.results.append(result)
        print(
            f"  {name:<24}{times[name]:>10.2f} ms  Mimsy is {result.ratio:.2f}x; {note}", flush=True
        )


def measure_backtests(connection, market, vectorbt_python):
    symbols = sorted(market.stocks)
    with connection.transaction(force_rollback=True):
        # Mimsy would pay the dividends that this column implies, and the peers have none.
        connection.execute("ALTER TABLE prices DROP COLUMN IF EXISTS adj_close")
        cases = [
            one_cross(symbols, 50, 200),
            sweep(connection, symbols[:SWEPT_STOCKS], range(10, 71, 10), range(100, 241, 10)),
            momentum(symbols, 126, min(50, len(symbols) // 6)),
        ]
        for case in cases:
            if record.wants(case.title):
                measure(connection, market, case, vectorbt_python)
