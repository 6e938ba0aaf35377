"""Random strategies on random ragged markets, against the reference. MIMSY_SEEDS runs more."""

import random

import pytest
from fixtures.backtests import SEEDS, assert_same, days_of, rows_of
from fixtures.support import insist_on_helpers
from generators.bars import BarMarket
from generators.strategies import Strategy
from reference.backtest_results import Results
from reference.language import IllConditionedError

STRATEGIES = 80
REASONS = {"signal", "time", "stop loss", "trailing stop", "take profit", "rebalance", "delisted"}


def in_order(orders):
    return sorted(orders, key=lambda row: (row["symbol"], row["type"], row["action"]))


@pytest.mark.parametrize("seed", SEEDS)
def test_backtests_agree_with_the_reference(db, seed):
    market = BarMarket(random.Random(seed))
    market.store(db)
    if seed % 2:
        insist_on_helpers(db)
    compared = []
    for _ in range(STRATEGIES):
        strategy = Strategy(market)
        query = strategy.text
        try:
            expected = Results(market, strategy.plan)
        except IllConditionedError:
            continue
        assert_same(rows_of(db, "trades", query), expected.trades, query)
        assert_same(days_of(db, query), expected.days, query)
        assert_same(rows_of(db, "backtest", query), expected.statistics, query)
        assert_same(in_order(rows_of(db, "orders", query)), in_order(expected.orders), query)
        compared.append(expected)

    # Agreement would prove little if the strategies seldom traded.
    trades = [trade for results in compared for trade in results.trades]
    assert sum(bool(results.trades) for results in compared) > STRATEGIES * 0.7
    assert {trade["reason"] for trade in trades} == {*REASONS, None}
    assert {trade["side"] for trade in trades if trade["dividends"]} == {"long", "short"}
    types = {order["type"] for results in compared for order in results.orders}
    assert types == {"market", "stop", "limit"}
