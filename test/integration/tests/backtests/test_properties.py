"""What must be true of any backtest, tried on random ones. MIMSY_SEEDS runs more."""

import json
import random
from itertools import pairwise

import pytest
from fixtures.backtests import SEEDS, assert_same, days_of, rows_of
from generators.bars import STOCKS, BarMarket
from generators.strategies import Strategy

STRATEGIES = 20
SIGNS = {"long": 1, "short": -1}


@pytest.fixture(params=SEEDS[: (len(SEEDS) + 1) // 2])
def market(db, request):
    made = BarMarket(random.Random(request.param))
    made.store(db)
    return made


def strategies(market, **options):
    return [Strategy(market, **options) for _ in range(STRATEGIES)]


def single_accounts(market):
    return [s for s in strategies(market, sweeps=False) if not s.plan.separately]


def without(rows, *names):
    return [{name: row[name] for name in row if name not in names} for row in rows]


def test_each_days_equity_is_the_cash_and_the_trades_that_are_open(db, market):
    def value(trade, day):
        if day < trade["entry_date"] or (trade["exit_date"] and trade["exit_date"] <= day):
            return 0
        closes = market.read(trade["symbol"], "close")
        return SIGNS[trade["side"]] * trade["shares"] * closes[max(d for d in closes if d <= day)]

    for strategy in single_accounts(market):
        trades = rows_of(db, "trades", strategy.text)
        for row in days_of(db, strategy.text):
            held = sum(value(trade, row["date"]) for trade in trades)
            assert row["equity"] == pytest.approx(row["cash"] + held, abs=1e-6), strategy.text


def test_on_any_last_day_equity_is_the_start_and_the_profits_and_the_interest(db, market):
    for strategy in strategies(market, subject="stocks", sweeps=False, dated=False):
        rules = strategy.rules({})
        for last in market.rng.sample(market.calendar, 4):
            query = f"{strategy.text}, to {last}"
            days = days_of(db, query)
            interest = sum(
                a["cash"] * rules.cash_rate(a["date"]) * (b["date"] - a["date"]).days / 365
                for a, b in pairwise(days)
            )
            profit = sum(trade["profit"] for trade in rows_of(db, "trades", query))
            expected = pytest.approx(rules.start + profit + interest, rel=1e-10, abs=1e-6)
            assert days[-1]["equity"] == expected, query


def test_cash_is_never_negative_in_a_long_test(db, market):
    for strategy in strategies(market, shorts=False) + strategies(market, shorts=False):
        assert min(row["cash"] for row in days_of(db, strategy.text)) >= 0, strategy.text


def test_later_prices_change_nothing_earlier(db, market):
    last = market.rng.choice(market.calendar[50:75])
    queries = [strategy.text for strategy in strategies(market, sweeps=False)]

    def results(query):
        days, trades = days_of(db, query), rows_of(db, "trades", query)
        earlier = [row for row in days if row["date"] <= last]
        closed = [trade for trade in trades if trade["exit_date"] and trade["exit_date"] <= last]
        return earlier, closed, days

    before = [results(query) for query in queries]
    market.redraw_after(last)
    market.store_prices(db)
    after = [results(query) for query in queries]
    for query, old, new in zip(queries, before, after, strict=True):
        assert_same(new[0], old[0], query)
        assert_same(new[1], old[1], query)
    assert sum(old[2] != new[2] for old, new in zip(before, after, strict=True)) > STRATEGIES / 2


def test_a_split_changes_nothing(db, market):
    cases = [(f, s.text) for s in strategies(market) for f in ("backtest", "trades", "orders")]
    with_splits = [rows_of(db, function, query) for function, query in cases]
    for splits in market.splits.values():
        splits.clear()
    market.store_prices(db)
    for (function, query), expected in zip(cases, with_splits, strict=True):
        assert_same(rows_of(db, function, query), expected, query)


def test_each_row_of_a_sweep_is_that_test_run_alone(db, market):
    swept = [s for s in strategies(market, sweeps=True, samples=False) if s.plan.sweep]
    assert swept
    for strategy in swept:
        rows = rows_of(db, "backtest", strategy.text)
        for parameters in {json.dumps(row["parameters"]) for row in rows}:
            query = strategy.text_for(json.loads(parameters))
            own = [row for row in rows if row["parameters"] == json.loads(parameters)]
            alone = without(rows_of(db, "backtest", query), "parameters", "deflated_sharpe")
            assert_same(alone, own, query)
            named = rows_of(db, "trades", strategy.text, parameters)
            assert_same(named, rows_of(db, "trades", query), query)


def test_each_separately_is_the_test_of_each_symbol(db, market):
    for strategy in strategies(market, subject="symbol", dated=False)[:8]:
        each = strategy.text.replace(strategy.opening, "for each stock each separately, ", 1)
        for function in "backtest", "trades", "orders":
            alone = [
                row | {"symbol": symbol}
                for symbol in STOCKS
                for row in rows_of(
                    db, function, strategy.text.replace(strategy.opening, f'"{symbol}" ', 1)
                )
            ]
            assert_same(rows_of(db, function, each), alone, each)
