"""Portfolios with ledgers, against the reference and against cases worked by hand."""

import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.backtests import SEEDS
from fixtures.support import MADE_UP_PRICES, ask, command, load, one, values
from pytest import approx
from reference import ledger
from reference.ledger import Entry

MONEY = ["value", "cash", "exposure", "cost_basis", "realised", "unrealised", "income", "fees"]
PROPERTIES = [*MONEY, "position", "ret", "drawdown"]
DAYS = [date(2023, 1, 2) + timedelta(n) for n in range(120)]
LISTED = ["AAA", "BBB", "CCC"]
SPLITS = [("AAA", DAYS[44], 2), ("AAA", DAYS[86], 3), ("BBB", DAYS[58], 0.25)]
HEADER = "Date,Action,Symbol,Shares,Price,Fee,Amount"
LINES = "SELECT date, action, symbol, shares, price, fee, amount FROM mimsy.ledger"


def random_closes(rng):
    """BBB is halted for a while, and CCC is listed late and delisted."""
    lives = {"AAA": DAYS, "BBB": DAYS[:20] + DAYS[35:], "CCC": DAYS[14:100]}
    closes = {}
    for symbol, days in lives.items():
        level, closes[symbol] = rng.uniform(20, 60), {}
        for day in (day for day in days if day.weekday() < 5):
            level *= rng.uniform(0.97, 1.03)
            closes[symbol][day] = round(level * ledger.split_since(SPLITS, symbol, day), 2)
    return closes


def random_entry(rng, closes, day, with_cash):
    symbol = rng.choice([*LISTED, "NOPRICE"])
    amount = round(rng.uniform(1, 60), 2)
    kind = rng.random()
    if kind < 0.1:
        return Entry(day, rng.choice(["dividend", "fee"]), symbol, amount=amount)
    if kind < 0.15:
        return Entry(day, rng.choice(["interest", "fee"]), amount=amount)
    if kind < 0.3 and with_cash:
        return Entry(day, rng.choice(["deposit", "withdraw"]), amount=round(amount * 50))
    on, close = min(closes.get(symbol, {day: 30}).items(), key=lambda pair: abs(pair[0] - day))
    close *= ledger.split_since(SPLITS, symbol, day) / ledger.split_since(SPLITS, symbol, on)
    return Entry(
        day,
        rng.choice(["buy", "buy", "buy", "sell", "sell", "short", "cover"]),
        symbol,
        rng.choice([10, 10, 20, 50, round(rng.uniform(0.1, 40), 3)]),
        round(close * rng.uniform(0.98, 1.02), 2),
        rng.choice([0, 1, 4.95]),
    )


def random_ledger(rng, closes, cash):
    """`cash` is the index of the day of the first deposit, if there is one."""
    days = sorted(rng.choices(rng.sample(DAYS[3:], 30), k=50))
    entries = [random_entry(rng, closes, d, cash is not None and d > DAYS[cash]) for d in days]
    if cash is not None:
        entries.append(Entry(DAYS[cash], "deposit", amount=rng.choice([20000, 50000])))
    return sorted(entries, key=lambda entry: entry.date)


def load_market(db, closes, until=date.max):
    ratios = {(symbol, day): ratio for symbol, day, ratio in SPLITS}
    rows = [
        f"{symbol},{day},{close},{ratios.get((symbol, day), '')}"
        for symbol, series in closes.items()
        for day, close in series.items()
        if day <= until
    ]
    load(db, "\n".join(["Symbol,Date,Close,Split", *rows]), raw=True)


def load_ledger(db, entries, name="book"):
    rows = [
        ",".join(str(cell or "") for cell in vars(entry).values())
        for entry in entries
        if entry.action != "hold"
    ]
    return load(db, "\n".join([HEADER, *rows]), feed="trades", group_name=name)


def as_command(e):
    if e.shares:
        return f"{e.action} {e.shares} {e.symbol} at {e.price} on {e.date} fee {e.fee}"
    return f"{e.action} {e.amount} {f'from {e.symbol}' if e.symbol else ''} on {e.date}"


def series(db, phrase):
    rows = db.execute("SELECT date, value FROM mimsy(%s)", [f"select {phrase}"])
    return {day: value for day, value in rows if value is not None}


def whole(db, name="book", properties=PROPERTIES):
    return {word: series(db, f"portfolio {word} of {name}") for word in properties}


def differences(found, rows, name):
    """The first few days that differ from the reference. One with no return needs no drawdown."""
    expected = {
        day: row[name]
        for day, row in rows.items()
        if name != "drawdown" or day in found or row["ret"] is not None
    }
    pairs = [(day, found.get(day), expected.get(day)) for day in sorted(found | expected)]
    return [(str(day), a, b) for day, a, b in pairs if a != close_to(b)][:3]


def close_to(expected):
    return approx(expected, rel=1e-8, abs=1e-7)


def random_case(db, seed, cash):
    rng = random.Random(seed)
    closes = random_closes(rng)
    load_market(db, closes)
    return closes, random_ledger(rng, closes, cash)


@pytest.mark.parametrize("cash", [None, 0, 40])
@pytest.mark.parametrize("seed", SEEDS)
def test_every_property_agrees_with_the_reference(db, seed, cash):
    closes, entries = random_case(db, seed, cash)
    if seed % 2:
        command(db, f"create book (aaa 30 21.5, bbb -12.5 140 on {DAYS[1]})")
        entries += [Entry(None, "hold", "AAA", 30, 21.5), Entry(DAYS[1], "hold", "BBB", -12.5, 140)]
    load_ledger(db, entries)
    found, expected = whole(db), ledger.run(entries, closes, SPLITS)
    for name in PROPERTIES:
        assert not differences(found[name], expected, name), name
    for day, position in found["position"].items():
        realised, unrealised, income, fees = (found[name][day] for name in MONEY[-4:])
        assert position == close_to(realised + unrealised + income - fees)
    for symbol in LISTED:
        expected = ledger.run([e for e in entries if e.symbol == symbol], closes, SPLITS)
        for name in [*PROPERTIES, "shares"]:
            found = series(db, f"{name} of {symbol} in portfolio book")
            assert not differences(found, expected, name), (symbol, name)


@pytest.mark.parametrize("cash", [None, 0, 40])
@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_money_weighted_return_grows_the_flows_to_the_value(db, seed, cash):
    closes, entries = random_case(db, seed, cash)
    load_ledger(db, entries)
    expected = ledger.run(entries, closes, SPLITS)
    rates = series(db, "portfolio money_weighted_return of book")
    assert len(rates) > len(expected) / 2
    for day, rate in rates.items():
        if rate > -0.9999:
            parts = ledger.grown(expected[day]["flows"], day, rate)
            assert sum(parts) == approx(expected[day]["value"], abs=1e-6 * sum(map(abs, parts)))


def test_each_stock_has_what_it_has_when_named(db):
    load_ledger(db, random_case(db, 1, 0)[1])
    query = "for each stock in portfolio book select position in portfolio book"
    rows = db.execute("SELECT symbol, date, value FROM mimsy(%s)", [query]).fetchall()
    assert {symbol for symbol, _, _ in rows} >= set(LISTED)
    for symbol in LISTED:
        found = {day: value for s, day, value in rows if s == symbol and value is not None}
        assert found == close_to(series(db, f"position of {symbol} in portfolio book"))


@pytest.mark.parametrize("cash", [None, 0, 40, 80])
def test_later_trades_prices_and_splits_change_no_earlier_value(db, cash):
    rng, cut = random.Random(cash or 0), DAYS[70]
    closes = random_closes(rng)
    entries = random_ledger(rng, closes, cash)
    load_market(db, closes, cut)
    load_ledger(db, [entry for entry in entries if entry.date <= cut])
    names = [*PROPERTIES, "money_weighted_return"]
    before = whole(db, properties=names)
    load_market(db, closes)
    load_ledger(db, entries)
    for name, after in whole(db, properties=names).items():
        assert {d: v for d, v in after.items() if d <= cut} == close_to(before[name]), name


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_overlapping_files_and_commands_give_what_one_file_gives(db, seed):
    entries = [entry for entry in random_case(db, seed, 0)[1] if entry.symbol != "NOPRICE"]
    assert load_ledger(db, entries) == (len(entries), 0, 0, 0)
    assert load_ledger(db, entries) == (0, 0, len(entries), 0)
    load_ledger(db, [entry for entry in entries if entry.date >= DAYS[40]], "parts")
    load_ledger(db, [entry for entry in entries if entry.date <= DAYS[80]], "parts")
    load_ledger(db, entries[::-1], "backwards")
    command(db, "create typed")
    for entry in entries:
        command(db, f"{as_command(entry)} in typed")
    expected = whole(db)
    for other in ["parts", "backwards", "typed"]:
        for name, found in whole(db, other).items():
            assert found == close_to(expected[name]), (other, name)


def test_two_equal_fills_stay_two(db):
    load(db, TWO_STOCKS)
    fill = Entry(DAYS[0], "buy", "IBM", 10, 5)
    counts = [load_ledger(db, [fill] * n)[0] for n in (2, 2, 1, 3)]
    assert counts == [2, 0, 0, 1]
    command(db, f"{as_command(fill)} in book")
    assert values(db, "select shares of ibm in portfolio book") == [40] * 4


@pytest.mark.parametrize(
    "rules",
    [
        "hold 60% aaa and 40% bbb, rebalanced weekly, costs 10 bp, commission 1",
        "for each stock hold the top 1 by the 5 day pcmove of close and short the bottom 1,"
        " rebalanced weekly, costs 20 bp, borrow 300 bp, cash earns 4%",
        "for each stock buy when close > the 5 day average of close, sell otherwise,"
        " stop loss 2%, at most 2 positions, whole shares, cash earns 2%, commission 5",
        "aaa short when close < the 3 day average of close, cover when close > the 9 day average"
        " of close, take profit 1%, at the close, borrow 100 bp",
        "for each stock hold all, rebalanced daily, at the next close, costs 5 bp",
    ],
)
def test_a_saved_backtest_has_its_equity(db, rules):
    load_market(db, random_closes(random.Random(7)))
    paid = [f"{symbol},{DAYS[n]},0.2" for symbol in LISTED for n in (16, 25, 50, 65, 93)]
    load(db, "\n".join(["Symbol,Date,Dividend", *paid]), feed="dividends")
    rows = db.execute("SELECT attribute, date, value FROM mimsy(%s)", [f"backtest {rules}"])
    rows = rows.fetchall()
    command(db, f'backtest {rules}, save as portfolio "kept"')
    for theirs, ours in [("equity", "value"), ("cash", "cash")]:
        expected = {day: value for attribute, day, value in rows if attribute == theirs}
        assert len(set(expected.values())) > 3
        found = series(db, f"portfolio {ours} of kept")
        assert {day: found.get(day) for day in expected} == close_to(expected)


TWO_STOCKS = """Symbol,Date,Close
IBM,2024-01-02,100
IBM,2024-01-03,99
IBM,2024-01-04,110
KO,2024-01-02,40
KO,2024-01-03,39.79
KO,2024-01-04,40
"""


def test_long_and_short_holdings_return_on_their_gross(db):
    load(db, TWO_STOCKS)
    command(db, "create pair (ibm 440 100, ko -1000 40)")
    assert values(db, "select portfolio exposure of pair")[0] == approx(84000)
    assert values(db, "select portfolio value of pair")[:2] == approx([4000, 3770])
    assert values(db, "select portfolio position of pair")[:2] == approx([0, -230])
    assert series(db, "portfolio ret of pair")[date(2024, 1, 3)] == approx(-230 / 84000)


def test_the_oldest_shares_are_sold_first_and_a_flip_goes_short(db):
    load(db, TWO_STOCKS)
    command(db, "create book")
    for text in [
        "deposit 3000 on 2024-01-02",
        "buy 10 ibm at 98 on 2024-01-02 fee 1",
        "buy 10 ibm at 101 on 2024-01-02 fee 1",
        "sell 15 ibm at 100 on 2024-01-03 fee 2",
        "dividend 6 from ibm on 2024-01-03",
        "sell 8 ibm at 111 on 2024-01-04",
        "withdraw 500 on 2024-01-04",
    ]:
        command(db, f"{text} in book")
    expected = {
        "cash": [1008, 2512, 2900],
        "value": [3008, 3007, 2570],
        "cost_basis": [1990, 505, -333],
        "realized": [0, 15, 65],
        "unrealized": [10, -10, 3],
        "position": [8, 7, 70],
        "ret": [8 / 3000, -1 / 3008, 63 / 3007],
    }
    for name, numbers in expected.items():
        assert values(db, f"select portfolio {name} of book") == approx(numbers), name


def test_a_symbol_with_no_prices_can_be_named_once_a_ledger_has_it(db):
    load(db, TWO_STOCKS)
    load_ledger(db, [Entry(date(2024, 1, 2), "buy", "XYZ", 3, 5)])
    command(db, "sell 1 xyz at 6 on 2024-01-03 in book")
    assert values(db, "select value of xyz in portfolio book") == [15, 12]


def test_the_money_weighted_return_is_a_spreadsheets(db):
    command(db, "create book")
    command(db, "deposit 1000 on 2021-01-01 in book")
    command(db, "deposit 1000 on 2022-01-01 in book")
    command(db, "interest 310 on 2023-01-01 in book")
    assert values(db, "select portfolio money_weighted_return of book")[-1] == approx(0.1)


@pytest.mark.parametrize("verb", ["deposit", "withdraw"])
def test_a_dollar_sign_is_named_as_the_mistake(db, verb):
    command(db, "create book")
    with pytest.raises(psycopg.Error, match=r'expected an amount, but found "\$'):
        command(db, f"{verb} $500 in book")


def test_holdings_earn_the_markets_dividends_until_there_is_a_ledger(db):
    load(db, TWO_STOCKS)
    load(db, "Symbol,Date,Dividend\nIBM,2024-01-03,1\nIBM,2024-01-04,1", feed="dividends")
    command(db, "create book (ibm 10 90)")
    assert list(series(db, "portfolio ret of book").values()) == close_to([0, 12 / 99])
    command(db, "fee 9.9 on 2024-01-04 in book")
    assert list(series(db, "portfolio ret of book").values()) == close_to([0, (110 - 9.9) / 990])


def test_a_ledger_is_private_until_it_is_published(roles):
    keeper, reader, query = roles.keeper, roles.reader, "select portfolio value of book"
    command(keeper, "create book")
    command(keeper, "buy 2 ibm at 100 on 2024-01-02 in book")
    assert reader.execute(LINES).fetchall() == []
    with pytest.raises(psycopg.Error, match="book"):
        ask(reader, query)
    keeper.execute("SELECT mimsy.publish('book')")
    assert values(reader, query) == [200, 220, 198]
    assert roles.guest.execute(LINES).fetchall() == []
    with pytest.raises(psycopg.Error, match="book"):
        command(reader, "buy 1 ibm at 100 on 2024-01-02 in book")
    load_ledger(reader, [Entry(date(2024, 1, 2), "buy", "KO", 1, 50)])
    assert values(reader, query) == [50, 51, 52]
    assert values(keeper, query) == [200, 220, 198]


def test_a_ledger_survives_a_dump(db, connect):
    _, entries = random_case(db, 2, 40)
    command(db, "create book (aaa 30 21.5)")
    load_ledger(db, entries)
    copy = f"{db.info.dbname}_copy"
    db.execute(f"CREATE DATABASE {copy}")
    dump = subprocess.check_output(["pg_dump", db.info.dbname])
    restore = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", copy]
    subprocess.run(restore, input=dump, stdout=subprocess.DEVNULL, check=True)
    restored = connect(dbname=copy)
    assert whole(restored) == whole(db)
    assert load_ledger(restored, entries) == (0, 0, len(entries), 0)


def test_two_sessions_that_add_at_once_lose_nothing(db, connect):
    db.execute(MADE_UP_PRICES)
    command(db, "create book")

    def add(symbol):
        session = connect()
        for n in range(1, 16):
            command(session, f"buy 1 {symbol} at 50 on 1990-01-02 in book")
            load_ledger(session, [Entry(date(1990, 1, 3), "buy", symbol, n, 50)])

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, ["IBM", "KO"]))
    assert one(db, "SELECT count(DISTINCT line) FROM mimsy.ledger") == 60
    assert values(db, "select portfolio cost_basis of book")[-1] == 2 * 50 * (15 + 120)
