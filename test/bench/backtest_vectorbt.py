"""The backtests in vectorbt. This is a program, since vectorbt has a Python of its own. It reads a
pickled case and writes the milliseconds and the statistics."""

import itertools
import pickle
import sys

import numpy as np
import pandas as pd
import vectorbt as vbt
from backtest_loops import FEE, month_ends
from timing import timed


def statistics_of(portfolio):
    returns = portfolio.returns().vbt.returns(freq="1D", year_freq="252D")
    return np.column_stack(
        [
            portfolio.total_return(),
            returns.annualized(),
            returns.annualized_volatility(),
            returns.sharpe_ratio(),
            -returns.max_drawdown(),
            portfolio.trades.count(),
        ]
    )


def crosses(prices, fasts, slows):
    """Each column starts at its stock's first day and has no gaps, so the averages are Mimsy's."""
    bounds = list(itertools.pairwise(prices.bounds))
    opening, close = (
        pd.DataFrame({begin: pd.Series(column[begin:end]) for begin, end in bounds})
        for column in (prices.open, prices.close)
    )
    fast_windows, slow_windows = map(list, zip(*itertools.product(fasts, slows), strict=True))

    def run():
        fast = vbt.MA.run(close, fast_windows, short_name="fast")
        slow = vbt.MA.run(close, slow_windows, short_name="slow")
        entries = fast.ma_crossed_above(slow).vbt.signals.fshift()
        exits = fast.ma_crossed_below(slow).vbt.signals.fshift()
        portfolio = vbt.Portfolio.from_signals(
            fast.close.to_numpy(),
            entries,
            exits,
            price=np.tile(opening, len(fast_windows)),
            fees=FEE,
        )
        return statistics_of(portfolio)

    return run


def momentum(prices, lag, top):
    """An order cannot wait for a halt to end, so a stock that does not trade fills at its last
    close. That also sells a delisted stock, at the next rebalancing."""
    traded = prices.rows >= 0
    close = pd.DataFrame(np.where(traded, prices.close[prices.rows], np.nan)).ffill()
    price = pd.DataFrame(np.where(traded, prices.open[prices.rows], close))

    def run():
        judged = month_ends(prices.calendar)
        rows = prices.rows[judged]
        gains = pd.DataFrame(prices.close[rows] / prices.close[rows - lag], index=judged + 1)
        ranks = gains.where(rows - lag >= prices.bounds[:-1]).rank(
            axis=1, method="first", ascending=False
        )
        chosen = ranks <= top
        held = chosen.columns[chosen.any()]
        weights = chosen[held].div(chosen.sum(axis=1), axis=0).reindex(close.index)
        portfolio = vbt.Portfolio.from_orders(
            close[held],
            weights,
            size_type="targetpercent",
            price=price[held],
            group_by=True,
            cash_sharing=True,
            call_seq="auto",
            fees=FEE,
        )
        return statistics_of(portfolio)

    return run


def main():
    name, few, prices, arguments = pickle.load(sys.stdin.buffer)
    prepare = {"crosses": crosses, "momentum": momentum}[name]
    # A run takes seconds, so it is compiled on a few stocks and then timed once.
    prepare(few, *arguments)()
    pickle.dump(timed(prepare(prices, *arguments)), sys.stdout.buffer)


if __name__ == "__main__":
    main()
