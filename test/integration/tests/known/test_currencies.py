"""Amounts are converted at the rate that was known on their day, and are never mixed."""

import contextlib
import csv
import os
import random
import re
from datetime import date, timedelta
from math import prod
from statistics import fmean

import pytest
from fixtures.backtests import assert_same, days_of, rows_of
from fixtures.sharding import spread
from fixtures.support import ask, checked_client, command, insist_on_helpers, load, one, values
from psycopg import errors
from pytest import approx
from reference import currencies as reference

SEEDS = range(int(os.environ.get("MIMSY_SEEDS", "2")))
DAYS = [day for n in range(130) if (day := date(2020, 1, 1) + timedelta(n)).weekday() < 5]
# EUR, USD and JPY make a triangle, and francs reach pounds only through two others.
PAIRS = {
    "EURUSD=X": ("EUR", "USD", 1.1),
    "JPY=X": ("USD", "JPY", 110),
    "EURJPY": ("EUR", "JPY", 125),
    "GBP/USD": ("GBP", "USD", 1.3),
    "CHFEUR=X": ("CHF", "EUR", 0.9),
}
STOCKS = {"AA": "USD", "BB": "EUR", "CC": "JPY", "DD": "GBp", "EE": "GBP", "FF": "CHF", "GG": "GBX"}


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def walk(rng, start, days, step):
    return {day: (start := start * (1 + rng.gauss(0, step))) for day in days}


class Market:
    def __init__(self, seed, gaps=(3, 6, 7, 8, 15)):
        rng = random.Random(seed)
        self.pairs, self.closes, self.dividends = {}, {}, {}
        for base, quote, level in PAIRS.values():
            holes = [(rng.choice(DAYS[1:]), length) for length in gaps]
            days = [d for d in DAYS if not any(0 <= (d - s).days < n for s, n in holes)]
            self.pairs[base, quote] = walk(rng, level, days, 0.01)
        for symbol in STOCKS:
            days = [day for day in DAYS if rng.random() < 0.9]
            closes = self.closes[symbol] = walk(rng, rng.uniform(20, 300), days, 0.02)
            self.dividends[symbol] = {day: closes[day] / 50 for day in rng.sample(days[1:], 4)}

    def rates(self, symbol, target):
        return {day: reference.rate(self.pairs, STOCKS[symbol], target, day) for day in DAYS}

    def load_rates(self, db, wanted=lambda _: True):
        rows = [
            (name, day, rate)
            for name, (base, quote, _) in PAIRS.items()
            for day, rate in self.pairs[base, quote].items()
            if wanted(day)
        ]
        load(db, table("Symbol,Date,Close", rows), kind="currency")

    def load_stocks(self, db, converted_to=None):
        prices = []
        for symbol, currency in STOCKS.items():
            rates = self.rates(symbol, converted_to or currency)
            for day, close in reference.amounts(self.closes[symbol], rates).items():
                bar = [close * (1 + (day.day % 3 - 1) / 200), close * 1.02, close * 0.98, close]
                prices.append((symbol, day, *bar, 700, 1000, converted_to or currency))
        load(db, table("Symbol,Date,Open,High,Low,Close,Volume,Shares,Currency", prices))
        self.load_dividends(db, converted_to)

    def load_dividends(self, db, converted_to=None):
        rows = []
        for symbol, currency in STOCKS.items():
            rates = self.rates(symbol, converted_to or currency)
            paid = reference.amounts(self.dividends[symbol], rates)
            rows += [(symbol, *entry) for entry in paid.items()]
        load(db, table("Symbol,Date,Dividend", rows), feed="dividends")

    def load(self, db):
        self.load_stocks(db)
        self.load_rates(db)
        return self

    def expected(self, target):
        """What each formula gives for each stock."""
        rates = {symbol: self.rates(symbol, target) for symbol in STOCKS}
        close = {s: reference.amounts(self.closes[s], rates[s]) for s in STOCKS}
        ret = {s: reference.returns(self.closes[s], self.dividends[s], rates[s]) for s in STOCKS}

        def each(market, function, *arguments):
            return {symbol: function(series, *arguments) for symbol, series in market.items()}

        def compound(returns):
            return prod(1 + r for r in returns) - 1

        formulas = {
            "close in @": close,
            "ret in @": ret,
            "cap in @": each(close, lambda series: {d: v * 1000 for d, v in series.items()}),
            "dividend in @": {s: reference.amounts(self.dividends[s], rates[s]) for s in STOCKS},
            "volume in @": each(self.closes, dict.fromkeys, 700),
            "(high - low) in @": each(close, lambda s: {d: v * 0.04 for d, v in s.items()}),
            "the 5 day average of close in @": each(close, reference.window, 5, fmean),
            "(the 4 day max of close) in @": each(close, reference.window, 4, max),
            "(close 2 days ago) in @": each(close, reference.window, 3, lambda v: v[0]),
            "the 3 day return of stock in @": each(ret, reference.window, 3, compound),
            "the rank of close in @": reference.against_all(
                close, lambda own, all_: 1 + sum(other > own for other in all_)
            ),
            "cap in @ / the sum of cap in @ across stocks": reference.against_all(
                close, lambda own, all_: own / sum(all_)
            ),
            "the max of close in @ over all days by month": each(close, reference.by_month, max),
            "the return of stock in @ over all days by month": each(
                ret, reference.by_month, compound
            ),
        }
        return {text.replace("@", target): market for text, market in formulas.items()}


def directly(db, query):
    return db.execute("SELECT symbol, date, value FROM mimsy(%s)", [query]).fetchall()


def through_sql(db, query):
    return db.execute(one(db, "SELECT mimsy.sql(%s)", query)).fetchall()


def check(db, market, target, run=directly, first=DAYS[0], last=DAYS[-1]):
    for formula, series in market.expected(target).items():
        query = f"for each stock select {formula} when date is from {first} to {last}"
        expected = {
            (symbol, day): value
            for symbol in series
            for day, value in series[symbol].items()
            if first <= day <= last
        }
        found = {(symbol, day): value for symbol, day, value in run(db, query)}
        assert found == approx(expected, rel=1e-9, abs=1e-11), query


@pytest.mark.parametrize("seed", SEEDS)
def test_random_markets_agree_with_the_reference(db, seed):
    market, rng = Market(seed).load(db), random.Random(seed)
    check(db, market, "USD")
    for target in ["EUR", "JPY", "GBP", "CHF", "GBX"]:
        first = rng.choice(DAYS[:60])
        check(db, market, target, first=first, last=first + timedelta(35))


def test_threads_and_plain_sql_agree_with_the_reference(db):
    market = Market(100).load(db)
    check(db, market, "CHF", through_sql, first=DAYS[30])
    insist_on_helpers(db)
    check(db, market, "JPY", first=DAYS[20])


def test_shards_agree_with_the_reference(db, shard_servers):
    market = Market(101).load(db)
    shards = spread(db, shard_servers[:2], at_home=1)
    market.load_dividends(db)
    check(db, market, "GBP", first=DAYS[25])
    for shard in shards:
        shard.close()


def test_later_rates_change_no_earlier_value(db):
    market, cut = Market(102), DAYS[50]
    market.load_stocks(db)
    market.load_rates(db, lambda day: day <= cut)
    queries = [
        f"for each stock select {formula} when date <= {cut}"
        for formula in market.expected("EUR")
        if "by month" not in formula
    ]
    before = [directly(db, query) for query in queries]
    market.load_rates(db, lambda day: day > cut)
    assert all(before)
    assert [directly(db, query) for query in queries] == before


BACKTESTS = [
    "for each stock hold all, rebalanced weekly, costs 10 bp, against cc",
    "for each stock hold the top 3 by volume, whole shares, commission 2, against dd",
    "for each stock buy when date is on monday, sell after 7 days, stop loss 3%, take profit 4%,"
    " at most 4 positions",
    "for each stock short when date is on friday, trailing stop 4%, each separately",
    "hold 60% cc and 40% dd, at the next close, from 2020-02-10",
]


def test_a_backtest_equals_one_on_prices_converted_beforehand(db):
    market = Market(103, gaps=(3, 4)).load(db)

    def results(query):
        found = [rows_of(db, function, query) for function in ["backtest", "trades", "orders"]]
        return [*found, days_of(db, query)]

    converted = [results(f"backtest {text}, in usd") for text in BACKTESTS]
    db.execute("TRUNCATE prices")
    market.load_stocks(db, converted_to="USD")
    for text, found in zip(BACKTESTS, converted, strict=True):
        assert found[1]
        for rows, expected in zip(found, results(f"backtest {text}"), strict=True):
            assert_same(rows, expected, text)


PRICES = """Symbol,Date,Close,Volume,Shares,Score,Currency
IBM,2020-01-06,100,10,5,1,USD
IBM,2020-01-07,110,10,5,2,USD
IBM,2020-01-08,121,10,5,3,USD
KO,2020-01-06,50,10,5,1,USD
KO,2020-01-07,51,10,5,2,USD
KO,2020-01-08,52,10,5,3,USD
7203.T,2020-01-06,2000,10,5,100,JPY
7203.T,2020-01-07,2500,10,5,250,JPY
7203.T,2020-01-08,2400,10,5,160,JPY
BP.L,2020-01-06,400,10,5,1,GBp
BP.L,2020-01-07,500,10,5,2,GBp
BP.L,2020-01-08,450,10,5,3,GBp
^N225,2020-01-06,20000,10,5,1,JPY
^N225,2020-01-07,21000,10,5,1,JPY
^N225,2020-01-08,22000,10,5,1,JPY"""
RATES = "Date,JPY,GBP,EUR\n2020-01-06,100,0.8,0.5\n2020-01-07,125,0.5,0.8\n2020-01-08,80,0.75,1"


@pytest.fixture
def small(db):
    load(db, PRICES)
    load(db, RATES, feed="rates", base="USD")
    return db


def outcome(db, query):
    """The error, or None if there are rows."""
    function = "mimsy.summary" if "summarize" in query else "mimsy"
    try:
        assert db.execute(f"SELECT * FROM {function}(%s)", [query]).fetchall(), query
    except errors.DatabaseError as error:
        return error.diag
    return None


def test_cases_worked_by_hand(small):
    command(small, "define double as close * 2")
    load(small, "Symbol,Date,Split\nBP.L,2020-01-08,2", feed="splits", raw=True)
    for formula, expected in {
        "close of 7203.t in usd": [20, 20, 30],
        "7203.t in eur": [10, 16, 30],
        "ibm in jpy": [10000, 13750, 9680],
        "ibm in usd": [100, 110, 121],
        "raw close of bp.l in gbp": [4, 5, 4.5],
        "close of bp.l in usd": [2.5, 5, 6],
        "raw close of bp.l in usd": [5, 10, 6],
        "ret of 7203.t in usd": [0, 0.5],
        "cap of 7203.t in usd": [100, 100, 150],
        "shares of 7203.t in usd": [5, 5, 5],
        "score of 7203.t in usd": [1, 2, 2],
        "double of 7203.t in usd": [40, 40, 60],
        "(ibm + 7203.t) in usd": [120, 130, 151],
        "(7203.t in eur) in usd": [20, 20, 30],
        "(ibm / 7203.t) in eur": [5, 5.5, 121 / 30],
        "the return of 7203.t in usd in 2020": [0.5],
        "(the average of 7203.t in 2020) in usd": [70 / 3],
        "the 2 day pcmove of 7203.t in usd": [50],
        "the sum of close in usd across stocks": [172.5, 186, 209],
        "(the sum of close across stocks) in usd": [172.5, 186, 209],
        "the sum of close across stocks in usd": [172.5, 186, 209],
    }.items():
        assert values(small, f"select {formula}") == approx(expected), formula


def test_a_rate_lasts_seven_days(db):
    days = [date(2020, 1, 1) + timedelta(n) for n in range(12)]
    load(db, table("Date,Close", [(day, 10) for day in days]), "SAP", currency="EUR")
    load(db, "Date,Close\n2020-01-02,2", "EURUSD=X")
    assert ask(db, "select sap in usd") == [(str(day), 20) for day in days[1:9]]
    assert ask(db, "select sap in usd when date is 2020-01-09") == [("2020-01-09", 20)]


# Each is refused as it is, and answered with the conversion in place of @.
MIXED = [
    "select ibm@ + 7203.t@",
    "select close of ibm@ - close of bp.l@",
    "select ibm when ibm@ > 7203.t@",
    "select ibm when not ibm@ crosses above 7203.t@",
    "select max(ibm@, 7203.t@)",
    "select the 2 day average of ibm@ - 2 * 7203.t@",
    "for each stock select close@ - close of ibm@",
    "for each stock select the rank of cap@",
    "for each stock select the decile of (close * volume)@",
    "for each stock select close top 2 by cap@",
    "for each stock select close order by close@ desc limit 2",
    "for each stock summarize close@",
    "select the sum of cap@ across stocks",
    "select the median of close@ across stocks in (ibm, bp.l)",
    "backtest for each stock hold the top 2 by cap@, in usd",
    "backtest for each stock hold all, weighted by cap@, in usd",
    "backtest for each stock buy when volume > 0,"
    " at most 2 positions preferring the highest cap@, in usd",
]
HARMLESS = [
    "select ibm, 7203.t, ibm / 7203.t, ibm - ko",
    "select ret of ibm - ret of 7203.t, pcmove of ibm - pcmove of 7203.t",
    "select volume of ibm + volume of 7203.t",
    "select the 2 day correlation of close of ibm with close of 7203.t",
    'select ibm - 7203.t / "USDJPY=X"',
    "select the average of ret across stocks, the count of close across stocks",
    "select the share of (close > the 2 day average of close) across stocks",
    "for each stock select close when close > 60",
    "for each stock select the rank of (close / the 2 day average of close)",
    "for each stock select the rank of the 2 day zscore of close",
    "for each stock select the rank of the 1 day rsi of close",
    "for each stock select the rank of sign(close - close 1 day ago)",
    "for each stock select the rank of (log(close) - log(close 1 day ago))",
    "for each stock select close top 2 by pcmove of close",
    "for each stock select ret - ret of ^n225, close / ^n225",
    "for each stock select close - the average of close across its currency",
    "for each stock select close top 1 by cap within each currency",
    "for each stock select close order by close limit 1 for each stock",
    "for each stock summarize close by currency",
    "for each stock summarize close by symbol",
    "for each stock summarize ret",
    "for each stock in (ibm, ko) select the rank of cap order by close",
    'for each stock in "USD" select close top 1 by cap',
    'select the sum of cap across stocks in "JPY"',
    "backtest for each stock buy and hold, each separately",
    "backtest hold ibm and ko, against ^n225",
]


def test_mixing_is_an_error_whose_hint_works(small):
    wrong = []
    for query in [*MIXED, "backtest for each stock hold all@", "backtest hold ibm and 7203.t@"]:
        error = outcome(small, query.replace("@", ""))
        offer = error and re.search(r"in (usd|jpy|gbp)\b", error.message_hint or "", re.I)
        comma = "," * (query not in MIXED)
        if not offer or outcome(small, query.replace("@", f"{comma} {offer[0]}")):
            wrong.append(query)
    assert wrong == []


def test_harmless_queries_are_answered(small):
    refused = {q: error.message_primary for q in HARMLESS if (error := outcome(small, q))}
    assert refused == {}


def test_an_index_in_another_currency_does_not_mix_the_stocks(db):
    load(db, "\n".join(line for line in PRICES.split("\n") if not line.startswith(("7", "BP"))))
    assert values(db, "select the sum of close across stocks") == [150, 161, 173]
    assert outcome(db, "select the sum of close across symbols")


def test_what_cannot_be_converted_is_an_error(small):
    load(small, "Date,Close\n2020-01-06,5", "PLAIN")
    load(small, "Date,Close\n2020-01-06,5", "VOLV", currency="SEK")
    command(small, "create owed in usd")
    for query, words in {
        "select plain in usd": "PLAIN",
        "select volv in usd": "SEK",
        "select ibm in chf": "(?i)chf",
        "select ibm in uds": "(?i)uds",
        "select (score of 7203.t * close of 7203.t) in usd": "score",
        "create other in dollars": "dollars",
    }.items():
        with pytest.raises(errors.DatabaseError, match=words):
            values(small, query)
            pytest.fail(query)
    with pytest.raises(errors.DatabaseError, match="rate"):
        command(small, "deposit 5 jpy on 2019-01-01 in owed")
        values(small, "select portfolio value of owed")


def test_bad_loads_are_refused(db):
    for text, options in [
        ("Date,Close\n2020-01-06,5", {"symbol": "X", "currency": "dollars!"}),
        ("Date,Close,Currency\n2020-01-06,5,USD\n2020-01-07,500,JPY", {"symbol": "X"}),
        ("Date,USD\n2020-01-06,1.1", {"feed": "rates", "base": "euros!"}),
        ("Date,USD\n2020-01-06,1.1\n2020-01-07,high", {"feed": "rates"}),
        ("Date,Close\n2020-01-06,1.1", {"feed": "rates"}),
    ]:
        with pytest.raises(errors.DatabaseError):
            load(db, text, **options)
            pytest.fail(f"loaded {text} with {options}")
    assert one(db, "SELECT count(*) FROM mimsy.symbols") == 0


def test_a_rate_that_is_not_above_zero_converts_nothing(small):
    small.execute("UPDATE prices SET close = 0 WHERE symbol ~ 'JPY' AND date = '2020-01-07'")
    small.execute("UPDATE prices SET close = -80 WHERE symbol ~ 'JPY' AND date = '2020-01-08'")
    assert min(values(small, "select ibm in jpy")) > 0
    assert min(values(small, "select 7203.t in usd")) > 0


def test_holdings_are_shown_in_one_currency(small):
    command(small, "create tokyo (7203.t 10 1500 on 2020-01-06)")
    command(small, "create both (7203.t 10 1500 on 2020-01-06, ibm 1 90 on 2020-01-06)")
    for formula, expected in {
        "value of tokyo": [20000, 25000, 24000],
        "value of tokyo in usd": [200, 200, 300],
        "cost_basis of tokyo in usd": [150, 150, 150],
        "ret of tokyo in usd": [0, 0.5],
        "value of both in usd": [300, 310, 421],
        "position of both in eur": [30, 128, 301],
    }.items():
        assert values(small, f"select portfolio {formula}") == approx(expected), formula
    assert outcome(small, "select portfolio value of both")


def test_a_portfolio_in_the_currency_of_its_stocks_is_not_mixed(small):
    command(small, "create tokyo (7203.t 10 1500)")
    assert values(small, "select (portfolio value of tokyo + ibm) in usd") == approx(
        [300, 310, 421]
    )
    assert outcome(small, "select portfolio value of tokyo + ibm")


def test_a_ledger_converts_each_line_on_its_day(small):
    command(small, "create ira in usd")
    for line in [
        "deposit 1000 on 2020-01-06",
        "buy 10 7203.t at 2000 on 2020-01-06 fee 100",
        "deposit 80 eur on 2020-01-07",
        "dividend 250 from 7203.t on 2020-01-07",
        "buy 10 bp.l at 5 gbp on 2020-01-07",
        "sell 4 7203.t at 2400 on 2020-01-08",
    ]:
        command(small, f"{line} in ira")
    for formula, expected in {
        "cash of ira": [799, 801, 921],
        "value of ira": [999, 1101, 1161],
        "realised of ira": [0, 0, 40],
        "unrealised of ira": [0, 0, 20],
        "income of ira": [0, 2, 2],
        "fees of ira": [1, 1, 1],
        "cash of ira in eur": [399.5, 401.1, 521.1],
    }.items():
        assert values(small, f"select portfolio {formula}") == approx(expected), formula


def test_a_saved_backtest_keeps_its_currency(small):
    query = "backtest hold 7203.t and bp.l, at the close, in eur"
    equity = [day["equity"] for day in days_of(small, query)]
    command(small, f"{query} save as portfolio kept")
    assert equity == approx([100_000, 240_000, 270_000])
    assert values(small, "select portfolio value of kept") == approx(equity)


def test_english_converts_the_whole_question(small):
    for question, expected in {
        "what was the return of 7203.T in USD in 2020?": [0.5],
        "top 5 stocks by close in usd": [121, 52, 30, 6],
        "top 2 stocks by return in 2020 in usd": [0.5, 0.21],
        "which stocks closed above 100 in usd": [121],
        "IBM's highest close in 2020 in pounds": [90.75],
        "total market cap of all stocks in euros": [1045],
    }.items():
        assert values(small, question) == approx(expected), question


def test_english_that_may_mean_two_things_is_right_or_refused(small):
    wrong = {}
    for question, expected in {
        "top 2 gainers in usd": [50, 10],
        "which stocks beat IBM in 2020 in usd": [0.29],
        "how much did 7203.T gain in 2020 in dollars": [10],
        "which stocks closed above $100": [121],
        "how many stocks in JPY": [1],
    }.items():
        with contextlib.suppress(errors.ProgrammingError, errors.DataError):
            if (found := values(small, question)) != approx(expected):
                wrong[question] = found
    assert wrong == {}


def test_the_client_takes_the_options(db, tmp_path):
    run = checked_client(db)
    for name, text, options in [
        ("7203.T", "Date,Close\n2020-01-06,2000", ["--currency", "JPY"]),
        ("fx", RATES, ["--feed", "rates", "--base", "usd"]),
        ("ira", "Symbol,Shares,Price paid\n7203.T,3,1000", ["--currency", "EUR"]),
    ]:
        (tmp_path / f"{name}.csv").write_text(text)
        run("load", tmp_path / f"{name}.csv", *options)
    assert values(db, "select 7203.t in gbp") == approx([16])
    assert values(db, "select portfolio value of ira") == approx([30])
    assert values(db, "for each stock select close") == [2000]


def test_the_rates_of_the_european_central_bank(db, data):
    path = data / "more/ecb_rates.csv"
    if not path.exists():
        pytest.skip(f"there is no {path.name}")
    lines = path.read_text().splitlines()[:300]
    rows = list(csv.DictReader(lines))[::-1]
    load(db, "\n".join(lines), feed="rates")
    load(db, table("Date,Close", [(row["Date"], 500) for row in rows]), "BP.L", currency="GBp")
    expected = [5 * float(row["JPY"]) / float(row["GBP"]) for row in rows]
    assert values(db, "for each stock select close in jpy") == approx(expected)


def test_a_reader_converts_with_the_owners_rates_and_others_cannot_change_them(roles):
    load(roles.keeper, "Date,Close\n2024-01-02,2000", "7203.T", currency="JPY")
    load(roles.keeper, "Date,JPY\n2024-01-02,100", feed="rates", base="USD")
    load(roles.tinker, "Date,Close\n2024-01-02,1", "JPYUSD=X", target="tinker.rates")
    load(roles.tinker, "Symbol,Name,Currency\n7203.T,Toyota,USD", feed="master")
    roles.tinker.execute("GRANT SELECT ON tinker.rates TO PUBLIC")
    for role in [roles.keeper, roles.reader]:
        assert values(role, "select 7203.t in usd") == [20]
    load(roles.guest, "Date,Close\n2024-01-02,1", "OWN", currency="JPY", target="pg_temp.own")
    with pytest.raises(errors.DatabaseError, match="JPY"):
        values(roles.guest, "select own in usd")
