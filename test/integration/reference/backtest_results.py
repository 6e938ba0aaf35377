"""What a whole backtest gives: its sweeps, its samples and the rows of each function."""

import itertools
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import date

from reference.backtest import Simulation
from reference.backtest_statistics import (
    daily,
    daily_sharpe,
    deflated_sharpes,
    returns_of,
    statistics,
)
from reference.language import add_span, holds

ORDER = ["date", "symbol", "action", "shares", "type", "price", "reason"]


@dataclass
class Plan:
    """`rules` is a function of the parameters, and `sweep` has the values of each."""

    universe: dict
    rules: Callable
    separately: bool = False
    first: date = date.min
    last: date = date.max
    benchmark: str | None = None
    sweep: dict = field(default_factory=dict)
    out_of_sample: date | None = None
    walk: tuple | None = None  # the months to choose on, and those to trade on


def best(simulations):
    """The index of the first with the best Sharpe ratio."""
    chosen, highest = 0, None
    for i, simulation in enumerate(simulations):
        sharpe = daily_sharpe(returns_of(simulation))
        if sharpe is not None and (highest is None or holds(">", sharpe, highest)):
            chosen, highest = i, sharpe
    return chosen


class Backtest:
    """That of one account. `chosen` is the simulation that has the equity, trades and orders."""

    def __init__(self, market, plan, symbol=None):
        self.market, self.plan, self.symbol = market, plan, symbol
        self.universe = {symbol: plan.universe[symbol]} if symbol else plan.universe
        self.sets = [
            dict(zip(plan.sweep, values, strict=True))
            for values in itertools.product(*plan.sweep.values())
        ]
        closes = [market.read(stock, "close") for stock in self.universe]
        self.days = sorted(d for d in set().union(*closes) if plan.first <= d <= plan.last)
        self.rows, self.chosen = [], None
        if not self.days:
            return
        if plan.walk:
            self.walk_forward()
        elif plan.out_of_sample:
            index = best(self.sample("in", date.min, plan.out_of_sample))
            self.chosen = self.sample("out", plan.out_of_sample, date.max, index)[index]
        else:
            simulations = self.sample("all", date.min, date.max)
            self.chosen = simulations[best(simulations)]

    def between(self, start, end):
        return [day for day in self.days if start <= day < end]

    def simulate(self, days, schedule):
        return Simulation(self.market, self.universe, self.days, days, schedule)

    def row(self, parameters, sample, simulation, deflated):
        names = {"parameters": parameters, "sample": sample, "symbol": self.symbol}
        return names | statistics(simulation, self.plan.benchmark) | {"deflated_sharpe": deflated}

    def sample(self, name, start, end, first=0):
        """Adds a row for each set, beginning with the set `first`, and gives their simulations."""
        days = self.between(start, end)
        simulations = [
            self.simulate(days, {days[0]: self.plan.rules(parameters)}) for parameters in self.sets
        ]
        deflated = deflated_sharpes([returns_of(simulation) for simulation in simulations])
        for i in sorted(range(len(self.sets)), key=lambda i: i != first):
            self.rows.append(self.row(self.sets[i], name, simulations[i], deflated[i]))
        return simulations

    def walk_forward(self):
        choosing, trading = self.plan.walk
        choices = {}
        for months in itertools.count(0, trading):
            start, middle, end = (
                add_span(self.days[0].replace(day=1), (months + more, "month"))
                for more in (0, choosing, choosing + trading)
            )
            if middle > self.days[-1]:
                break
            if later := self.between(middle, end):
                choices[later[0]] = self.sets[best(self.sample("in", start, middle))]
        schedule = {day: self.plan.rules(parameters) for day, parameters in choices.items()}
        days = self.between(min(choices), date.max)
        self.chosen = self.simulate(days, schedule)
        arrays = {name: [choice[name] for choice in choices.values()] for name in self.plan.sweep}
        self.rows.append(self.row(arrays, "out", self.chosen, None))


def trade_rows(simulation):
    trades = sorted(simulation.account.trades(), key=lambda t: (t.entry_date, t.symbol))
    return [
        asdict(trade)
        | {
            "side": "long" if trade.side > 0 else "short",
            "profit": trade.profit(simulation.closes[trade.symbol]),
        }
        for trade in trades
    ]


class Results:
    """The rows of `mimsy.backtest`, `mimsy.trades`, `mimsy.orders` and `mimsy`."""

    def __init__(self, market, plan):
        symbols = sorted(plan.universe) if plan.separately else [None]
        tests = [test for s in symbols if (test := Backtest(market, plan, s)).days]
        self.statistics = [row for test in tests for row in test.rows]
        self.trades = [row for test in tests for row in trade_rows(test.chosen)]
        self.orders = [
            dict(zip(ORDER, (test.days[-1], *order), strict=True))
            for test in tests
            for order in test.chosen.orders()
        ]
        self.days = [{"symbol": t.symbol} | row for t in tests for row in daily(t.chosen)]
