"""Backtests that are small enough to work out by hand, and what they say or refuse."""

import psycopg
import pytest
from fixtures.support import command, load, notices_of, one, values

# A has a dividend on the 5th, and B is delisted after the 4th.
PRICES = """Symbol,Date,Open,High,Low,Close,Volume,Dividend
A,2024-01-02,10,10,10,10,1,
A,2024-01-03,10,11,10,11,0,
A,2024-01-04,12,13,11,12,0,
A,2024-01-05,12,12,9,10,0,0.5
A,2024-01-08,8,9,8,9,1,
B,2024-01-02,20,20,20,20,1,
B,2024-01-03,20,20,18,18,0,
B,2024-01-04,18,18,15,16,0,
"""
FIRST_DAY = "when date is 2024-01-02, starting with 1000"


@pytest.fixture(autouse=True)
def prices(db):
    load(db, PRICES)


def trades(db, text):
    columns = "symbol, entry_price, shares, to_char(exit_date, 'DD'), exit_price, profit, reason"
    return db.execute(f"SELECT {columns} FROM mimsy.trades(%s)", [f"backtest {text}"]).fetchall()


def equity(db, text):
    statement = "SELECT array_agg(value) FROM mimsy(%s) WHERE attribute = 'equity'"
    return one(db, statement, f"backtest {text}")


@pytest.mark.parametrize(
    ("clauses", "exit_and_profit"),
    [
        ("sell when close > 11", ("05", 12, 250, "signal")),
        ("sell after 1 day", ("04", 12, 200, "time")),
        ("stop loss 5%", ("05", 9.5, 0, "stop loss")),
        ("stop loss 1.5", ("08", 8, -150, "stop loss")),
        ("trailing stop 10%", ("05", 10.8, 130, "trailing stop")),
        ("take profit 10%", ("03", 11, 100, "take profit")),
        ("take profit 15%", ("04", 12, 200, "take profit")),
        ("stop loss 50%", (None, None, -50, None)),
    ],
)
def test_each_exit_fills_where_the_manual_says(db, clauses, exit_and_profit):
    assert trades(db, f"a buy {FIRST_DAY}, {clauses}") == [
        pytest.approx(("A", 10, 100, *exit_and_profit))
    ]


def test_a_short_pays_the_dividend(db):
    assert equity(db, f"a short {FIRST_DAY}") == pytest.approx([1000, 900, 800, 950, 1050])


def test_costs_come_out_of_the_budget(db):
    assert equity(db, f"a buy {FIRST_DAY}, costs 10%, commission 10")[1] == pytest.approx(90 * 11)


def test_a_delisted_stock_is_sold_at_its_last_close(db):
    text = f"for each stock buy {FIRST_DAY}, at most 1 position preferring the highest close"
    assert trades(db, text) == [("B", 20, 50, "04", 16, -200, "delisted")]


def test_a_mix_drifts_until_it_is_rebalanced(db):
    text = "hold 50% a and 25% b, starting with 1000, to 2024-01-04"
    assert equity(db, text) == pytest.approx([1000, 250 + 550 + 225, 250 + 600 + 200])


def test_tomorrows_orders_have_their_stops(db):
    text = "backtest a buy when volume > 0 and close < 10, stop loss 10%, starting with 900"
    orders = db.execute("SELECT action, shares, type, price FROM mimsy.orders(%s)", [text])
    assert orders.fetchall() == [("buy", 100, "market", 9), ("sell", 100, "stop", 8.1)]


def test_definitions_parameters_and_english_work_in_clauses(db):
    command(db, "define cheap(n) as close < n")
    plain = trades(db, "a buy when close < 11, sell when close > the 2 day average of close")
    text = "backtest :s buy when cheap(:n), sell when the price is above its 2 day moving average"
    found = one(db, """SELECT sum(profit) FROM mimsy.trades(%s, '{"s": "a", "n": 11}')""", text)
    assert found == pytest.approx(sum(trade[5] for trade in plain))


def test_a_sweep_gives_the_best_trial_unless_it_is_told_another(db):
    text = f"backtest a buy {FIRST_DAY}, sell after n days, for n in (3, 1)"
    exit_day = "SELECT to_char(exit_date, 'DD') FROM mimsy.trades(%s, %s)"
    assert one(db, exit_day, text, None) == "04"
    assert one(db, exit_day, text, '{"n": 3}') == "08"


def test_saving_keeps_the_equity_as_a_series(db):
    command(db, f"backtest a buy {FIRST_DAY} save as mine")
    assert values(db, "select mine") == [1000, 1100, 1200, 1050, 950]
    command(db, f"backtest a buy {FIRST_DAY} save as view live")
    load(db, "Date,Close\n2024-01-09,20", "A")
    assert one(db, "SELECT max(equity) FROM live") == 2050


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a buy when close > 0, costs 1 bp", []),
        ("a buy when close > 0", ["no costs"]),
        ("a buy when close > 0, at the close, commission 1", ["the very close"]),
        ("for each stock hold all, costs 1 bp, to 2024-01-03", ["all 2 stocks survive"]),
        ("a buy when close > 99, costs 1 bp", ["no signal"]),
        ("a buy when close > 9, short when close < 9, costs 1 bp", ["does not close the other"]),
        ("a buy when close > n, for n in (1, 2), costs 1 bp", ["in hindsight"]),
    ],
)
def test_what_flatters_a_test_gets_a_notice(db, text, said):
    notices = notices_of(db)
    equity(db, text)
    assert len(notices) == len(said)
    assert all(words in notice for words, notice in zip(said, notices, strict=True))


@pytest.mark.parametrize(
    ("clause", "phrase"),
    [
        ("buy when close 1 day later > close", "close 1 day later"),
        ("buy when the next 2 day pcmove of close > 0", "next 2 day pcmove of close"),
        ("buy when close < the average of close in 2024", "the average of close in 2024"),
        ("buy when close > 0, stop loss close 1 day later", "close 1 day later"),
        ("hold the top 1 by the next 1 day move of close", "next 1 day move of close"),
    ],
)
def test_reading_the_future_is_an_error_that_names_the_phrase(db, clause, phrase):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=f'as "{phrase}" does'):
        equity(db, f"for each stock {clause}")


@pytest.mark.parametrize(
    ("text", "state", "words"),
    [
        ("a, costs 1 bp", "42601", 'needs "buy when"'),
        ("buy when close > 0", "42601", "what it trades"),
        ("a buy when close > 0, costs 10", "42601", "needs a unit"),
        ("a buy when close > 0, costs 1 bp, costs 2 bp", "42601", "twice"),
        ("a buy when close > 0, hold all", "42601", "either signals"),
        ("a buy when close > 0, stop loss 0%", "22023", "more than 0"),
        ("a buy when close > 0, for n in (1, 2)", "42601", "no clause uses"),
        ("a buy when close > n, for n from 1 to 20000", "54000", "more than 10000"),
        ("a buy when close > 0, out of sample from 2030", "22023", "in and out of sample"),
        ("hold 70% a and 40% b", "22023", "more than 100%"),
        ("hold 70% a and 30% zz", "42704", "zz"),
    ],
)
def test_a_mistake_is_named(db, text, state, words):
    with pytest.raises(psycopg.Error, match=words) as caught:
        equity(db, text)
    assert caught.value.sqlstate == state
