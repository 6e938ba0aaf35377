"""Backtests on the real history, against vectorbt and bt."""

import pytest
from fixtures.support import load

vbt = pytest.importorskip("vectorbt")
bt = pytest.importorskip("bt")
pd = pytest.importorskip("pandas")
np = pytest.importorskip("numpy")

STOCKS = ["AAPL", "AMZN", "BAC", "F", "IBM", "KO"]
START = 100_000
TOLERANCE = 1e-9
BARS = ["open", "high", "low", "close"]
CROSS = (
    "buy when the 20 day average of close crosses above the 100 day average of close,"
    " sell when the 20 day average of close crosses below the 100 day average of close"
)
TRADE_COLUMNS = {
    "entry_price": "Avg Entry Price",
    "shares": "Size",
    "costs": "Fees",
    "profit": "PnL",
}


@pytest.fixture
def history(db, data):
    """Loads some columns of a stock. With `adj_close`, Mimsy would pay dividends, unlike a peer."""

    def load_stock(symbol, columns):
        path = data / f"history/{symbol}.csv"
        frame = pd.read_csv(path, index_col="Date", parse_dates=True, float_precision="round_trip")
        frame = frame.rename(columns=str.lower)[columns]
        load(db, frame.to_csv(), symbol)
        return frame

    return load_stock


def rows_of(db, function, query):
    cursor = db.execute(f"SELECT * FROM {function}(%s)", [query], binary=True)
    return pd.DataFrame(cursor.fetchall(), columns=[column.name for column in cursor.description])


def assert_same_equity(db, query, theirs):
    ours = rows_of(db, "mimsy", query).query("attribute == 'equity'")
    assert list(ours["date"]) == list(theirs.index.date)
    np.testing.assert_allclose(ours["value"], theirs, rtol=TOLERANCE)


def assert_same_account(db, query, portfolio):
    """Gives the reasons for which Mimsy's trades were closed."""
    assert_same_equity(db, query, portfolio.value())
    ours, theirs = rows_of(db, "mimsy.trades", query), portfolio.trades.records_readable
    theirs["Fees"] = theirs["Entry Fees"] + theirs["Exit Fees"]
    assert list(ours["entry_date"]) == list(theirs["Entry Timestamp"].dt.date)
    assert list(ours["side"]) == list(theirs["Direction"].str.lower())
    for own, peer in TRADE_COLUMNS.items():
        np.testing.assert_allclose(ours[own], theirs[peer], rtol=TOLERANCE, err_msg=own)
    ours, theirs = ours.dropna(subset="exit_date"), theirs.query("Status == 'Closed'")
    assert list(ours["exit_date"]) == list(theirs["Exit Timestamp"].dt.date)
    np.testing.assert_allclose(ours["exit_price"], theirs["Avg Exit Price"], rtol=TOLERANCE)
    return set(ours["reason"])


def trade_cross(close, delay, **rules):
    gap = vbt.MA.run(close, 20).ma - vbt.MA.run(close, 100).ma
    # For Mimsy, averages that differ only by rounding are equal, and a cross may start from a tie.
    gap = gap.mask(gap.abs() < 1e-11 * close, 0)
    entries, exits = (gap > 0) & (gap.shift() <= 0), (gap < 0) & (gap.shift() >= 0)
    signals = (signal.shift(delay, fill_value=False) for signal in (entries, exits))
    return vbt.Portfolio.from_signals(close, *signals, init_cash=START, fees=0.001, **rules)


@pytest.mark.parametrize("symbol", STOCKS)
@pytest.mark.parametrize(
    ("fill", "delay", "price"),
    [("the next open", 1, "open"), ("the next close", 1, "close"), ("the close", 0, "close")],
)
def test_a_cross_agrees_with_vectorbt(db, history, symbol, fill, delay, price):
    bars = history(symbol, BARS)
    portfolio = trade_cross(bars["close"], delay, price=bars[price], fixed_fees=5)
    query = f"backtest {symbol} {CROSS}, at {fill}, costs 10 bp, commission 5"
    assert assert_same_account(db, query, portfolio) == {"signal"}


@pytest.mark.parametrize("symbol", STOCKS)
@pytest.mark.parametrize(
    ("limit", "columns", "rules"),
    [
        ("stop loss", BARS, {"sl_stop": 0.07}),
        ("take profit", BARS, {"tp_stop": 0.07}),
        # vectorbt's stop trails the highs and Mimsy's the closes, so they get only the closes.
        ("trailing stop", ["close"], {"sl_stop": 0.07, "sl_trail": True}),
    ],
)
def test_a_limit_agrees_with_vectorbt(db, history, symbol, limit, columns, rules):
    """Orders fill at the close, since vectorbt has no limit on the day of entry, and puts a limit
    before a signal that would have filled at the open."""
    bars = history(symbol, columns)
    portfolio = trade_cross(delay=0, **bars, **rules)
    query = f"backtest {symbol} {CROSS}, {limit} 7%, at the close, costs 10 bp"
    assert assert_same_account(db, query, portfolio) == {"signal", limit}


@pytest.mark.parametrize(
    ("mix", "weights", "period"),
    [
        ("60% ibm and 40% ko", {"IBM": 0.6, "KO": 0.4}, "monthly"),
        ("50% ge and 20% xom and 10% ba", {"GE": 0.5, "XOM": 0.2, "BA": 0.1}, "quarterly"),
        ("70% ko and 30% dis and short 30% ibm", {"KO": 0.7, "DIS": 0.3, "IBM": -0.3}, "yearly"),
    ],
)
def test_a_mix_agrees_with_bt(db, history, mix, weights, period):
    """There are no costs, since bt takes its weights of the equity before them, and Mimsy after."""
    closes = pd.DataFrame({symbol: history(symbol, ["close"])["close"] for symbol in weights})
    schedule = getattr(bt.algos, f"Run{period.title()}")(run_on_end_of_period=True)
    strategy = bt.Strategy(
        mix, [schedule, bt.algos.WeighSpecified(**weights), bt.algos.Rebalance()]
    )
    test = bt.Backtest(strategy, closes, initial_capital=START, integer_positions=False)
    test.run()
    # bt adds a day before the first.
    equity = test.strategy.values.iloc[1:]
    assert_same_equity(db, f"backtest hold {mix}, rebalanced {period}, at the close", equity)
