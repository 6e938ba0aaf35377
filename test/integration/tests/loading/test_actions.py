"""Splits and dividends: each is applied once, whatever arrives first."""

import csv
import itertools
import random
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.support import ask, digest, load, notices_of, one, run_client, values

DAYS = [date(2020, 1, 6) + timedelta(n) for n in range(400) if n % 7 < 5]


def prices(*closes, first=0, header="Date,Close"):
    rows = [f"{day},{close}" for day, close in zip(DAYS[first:], closes, strict=False)]
    return "\n".join([header, *rows, ""])


def split(day, ratio):
    return f"Date,Ratio\n{DAYS[day] if isinstance(day, int) else day},{ratio}\n"


@pytest.mark.parametrize("closes", [(100, 100, 50, 50), (50, 50, 50, 50)])
@pytest.mark.parametrize("ex_date", ["2020-01-13", "2020-01-11"])
def test_a_split_is_applied_once_in_any_order(db, closes, ex_date):
    files = [prices(*closes[:2], first=3), prices(*closes[2:], first=5), split(ex_date, "2:1")]
    for number, order in enumerate(itertools.permutations(files)):
        for file in order * 2:
            load(db, file, f"S{number}")
        assert values(db, f"select s{number}") == [50] * 4
        assert values(db, f"select raw close of s{number}") == list(closes)
    assert ask(db, "for each stock select close when close is down at least 10%") == []


def test_random_histories_come_out_the_same_raw_or_restated(db):
    rng = random.Random(5)
    for number in range(30):
        true = list(
            itertools.accumulate(DAYS[:60], lambda x, _: x * rng.uniform(0.97, 1.03), initial=9)
        )[1:]
        ratios = {day: rng.choice([2, 3, 1.5, 0.1]) for day in rng.sample(range(1, 60), 3)}
        # The vendor restated the history for the splits up to some day.
        restated = rng.choice([0, 30, 60])
        growth = [1.0] * 60
        for day, ratio in ratios.items():
            growth = [g * ratio if i < day and day > restated else g for i, g in enumerate(growth)]
        rows = [f"{x * g},{1000 / g}" for x, g in zip(true, growth, strict=True)]
        files = [
            prices(*rows, header="Date,Close,Volume"),
            *(split(*item) for item in ratios.items()),
        ]
        for file in rng.sample(files, len(files)):
            load(db, file, f"S{number}")
        assert values(db, f"select s{number}") == pytest.approx(true)
        assert values(db, f"select volume of s{number}") == pytest.approx([1000] * 60)
        assert values(db, f"select s{number} when date is {DAYS[7]}") == pytest.approx([true[7]])


@pytest.mark.parametrize("option_on", ["prices", "split"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_option_overrides_the_jump(db, option_on, order):
    for symbol, option, closes, expected in [
        ("crashed", "adjusted", (100, 50), [100, 50]),
        ("doubled", "raw", (100, 100), [50, 100]),
    ]:
        for name, file in [("prices", prices(*closes)), ("split", split(1, 2))][::order]:
            load(db, file, symbol, **{option: name == option_on})
        assert values(db, f"select {symbol}") == expected


def test_a_layout_settles_a_split_too_small_to_see(db):
    load(db, prices("105,0", "100,1.05", header="Date,Close,Stock Splits"), "yahoo")
    load(
        db,
        prices("105,1,100", "105,1.05,105", header="Date,Close,Split Ratio,Adj. Close"),
        "quandl",
    )
    assert values(db, "select yahoo") == [105, 100]
    assert values(db, "select quandl") == values(db, "select adj_close of quandl") == [100, 105]


def test_an_adjusted_close_that_was_appended_to_is_restated_too(db):
    load(db, prices("100,90", "50,45", header="Date,Close,Adj Close"), "A")
    load(db, split(1, 2), "A")
    assert values(db, "select ret of a") == [0]


def test_a_split_counts_once_it_has_happened(db):
    load(db, prices(100, 100), "A")
    load(db, split("9999-01-01", 5), "A")
    assert values(db, "select a") == [100, 100]
    load(db, split(9, 2), "A")
    assert values(db, "select a") == [50, 50]


def test_a_restated_download_replaces_the_history(db):
    load(db, prices(100, 102, 104, 53), "A", raw=True)
    load(db, split(3, 2), "A")
    download = prices(50, 51, 52, 53, 54).replace(f"{DAYS[2]},52\n", "")
    assert load(db, download, "A") == (1, 3, 1, 0)
    assert values(db, "select a") == values(db, "select raw a") == [50, 51, 53, 54]


@pytest.mark.parametrize(
    "append",
    [
        prices(51, 52, 53, first=1),
        prices(52, 53, first=2),
        prices(53, 54, 55, first=3),
        prices(50, 51),
    ],
)
def test_rows_in_other_shares_are_refused(db, append):
    load(db, prices(100, 102, 104), "A")
    load(db, split(5, 2), "A")
    before = digest(db)
    with pytest.raises(psycopg.errors.BadCopyFileFormat, match=r"another share basis.* 0.5 times"):
        load(db, append, "A")
    assert load(db, append, "A", skip_bad=True)[:3] == (0, 0, 0)
    assert digest(db) == before


@pytest.mark.parametrize(
    "rows", [prices(50, 50), prices(50, first=4), prices(50, first=3) + f"{DAYS[4]},50\n"]
)
def test_earlier_rows_in_other_shares_are_refused(db, rows):
    load(db, prices(100, 100, 100, 50, 50, first=2), "A")
    load(db, split(5, 2), "A")
    with pytest.raises(psycopg.errors.BadCopyFileFormat, match="another share basis"):
        load(db, rows, "A")


def test_a_few_rows_do_not_replace_a_history(db):
    load(db, prices(100, 100, 100, 100, 100), "A")
    with pytest.raises(psycopg.errors.BadCopyFileFormat, match="lacks 3 of their days"):
        load(db, prices(1.5) + f"{DAYS[4]},1.5\n", "A")


def test_a_download_that_restates_several_small_splits_replaces_the_history(db):
    load(db, prices(110.25, 110.25, 105, 100), "A", raw=True)
    load(db, split(2, 1.05) + f"{DAYS[3]},1.05\n", "A")
    load(db, prices(100, 100, 100, 100), "A")
    assert values(db, "select a") == [100] * 4


@pytest.mark.parametrize("dates", [[4], [6], [9], [5, "2020-01-11"], [4, 5], [5, 6]])
def test_a_split_is_found_near_a_wrong_or_repeated_date(db, dates):
    load(db, prices(*[100] * 5, *[50] * 6), "A")
    for day in dates:
        load(db, split(day, 2), "A")
    assert values(db, "select a") == [50] * 11


def test_two_splits_may_come_days_apart(db):
    load(db, prices(400, 200, 100), "A")
    load(db, split(1, 2) + f"{DAYS[2]},2\n", "A")
    assert values(db, "select a") == [100] * 3


@pytest.mark.parametrize("rows", [("100,", "98,2", "49,"), ("50,", "49,1", "49,")])
@pytest.mark.parametrize("order", [1, -1])
def test_dividends_are_in_the_shares_of_their_files_prices(db, rows, order):
    for file in [prices(*rows, header="Date,Close,Dividend"), split(2, 2)][::order]:
        load(db, file, "A")
    assert values(db, "select ret of a") == [0, 0]
    load(db, prices(50, 49, 49), "A")
    assert values(db, "select ret of a") == [0, 0]


def test_a_price_file_corrects_its_actions(db):
    header = "Date,Close,Dividend,Split"
    load(db, prices("50,0,1", "50,1,2", "50,0,1", header=header), "A", raw=True)
    load(db, prices("50,0,1", "50,0,1", "50,1,1", header=header), "A", raw=True)
    assert values(db, "select ret of a") == [0, 0.02]


def test_a_download_must_restate_every_column(db):
    load(db, prices("100,1", "102,1", header="Date,Close,Volume"), "A")
    with pytest.raises(psycopg.errors.BadCopyFileFormat, match="also has volume"):
        load(db, prices(50, 51), "A")


def test_corrections_are_not_taken_for_a_split(db):
    load(db, prices(100, 102, 208, 106), "A")
    assert load(db, prices(104, first=2), "A") == (0, 1, 0, 0)
    assert load(db, prices(103, 105, 107, first=2), "A") == (1, 2, 0, 0)
    load(db, prices(100, 10000, 10100, 100, 1000), "B")
    assert load(db, prices(100, 101, first=1), "B") == (0, 2, 0, 0)
    assert load(db, prices(100, 101, first=4), "B") == (1, 1, 0, 0)


@pytest.mark.parametrize(
    ("dividends", "options"),
    [
        ("Date,Amount\n{},2\n", {}),
        ("Date,Amount\n{},1\n", {"adjusted": True}),
        ("Date,Dividends\n{},1\n", {}),
        ("Date,Dividends\n{},2\n", {"raw": True}),
        ("Date,Amount\n{},1\n2021-01-01,1.1\n", {}),
        ("Date,Amount\n{},2\n2021-01-01,1.1\n", {}),
    ],
)
@pytest.mark.parametrize("closes", [(100, 98, 49), (50, 49, 49)])
def test_a_dividend_is_no_loss(db, dividends, options, closes):
    load(db, dividends.format(DAYS[1]), "a", **options)
    load(db, prices(*closes), "A")
    load(db, split(2, 2), "A")
    assert values(db, "select ret of A") == [0, 0]
    assert values(db, "select dividend of A, split of A") == [1, 2]


def test_a_raw_dividend_is_as_it_was_paid(db):
    load(
        db, prices("100,0,1", "98,2,1", "49,0,2", header="Date,Close,Dividend,Split"), "A", raw=True
    )
    assert values(db, "select dividend of a, raw dividend of a") == [1, 2]


def test_odd_dividends_do_no_harm(db):
    load(db, prices(10, 10, 10, 10, 10, 10), "A")
    load(db, f"Date,Amount\n{DAYS[0]},1\n{DAYS[1]},9\n2020-01-11,1\n2020-01-12,1\n", "A")
    assert values(db, "select ret of a") == [0.9, 0, 0, 0, 0.2]
    assert values(db, "select a") == [10] * 6


def test_a_dated_holding_is_in_the_shares_of_its_day(db):
    load(db, prices(100, 100, 50, 50), "A")
    load(db, split(2, 2), "A")
    load(db, f"Portfolio,Symbol,Shares,Price,Date\nold,A,10,90,{DAYS[0]}\nnew,A,20,45,\n")
    for name in ("old", "new"):
        assert values(db, f"select portfolio value of {name}") == [1000] * 4
        assert values(db, f"select portfolio position of {name}") == [100] * 4


def test_any_source_is_restated_for_any_reader(db):
    db.execute(
        "CREATE TABLE prices AS SELECT text 'A' AS ticker, day::date, close, 8 AS eps, 3 AS rating"
        f" FROM (VALUES ('{DAYS[0]}', 100), ('{DAYS[1]}', 50)) v (day, close);"
        "SELECT mimsy.attach('prices', per_share => '{eps}');"
        "GRANT SELECT ON prices TO reader"
    )
    load(db, split(1, 2), "a")
    db.execute("SET ROLE reader")
    assert values(db, "select a, eps of a, rating of a") == [50, 4, 3, 50, 8, 3]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        load(db, split(1, 3), "a")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        db.execute("TABLE prices_actions")
    db.execute("RESET ROLE; CREATE SCHEMA own AUTHORIZATION reader; SET ROLE reader")
    load(db, split(9, 10), "A", target="own.mine")
    assert values(db, "select a") == [50, 50]


def test_a_threshold_on_a_restated_price_points_to_raw(db):
    notices = notices_of(db)
    load(db, prices(100, 50), "A")
    load(db, prices(100, 50), "B")
    load(db, split(1, 2), "A")
    notices.clear()
    assert len(ask(db, "for each stock select close when raw close > 60")) == 2
    assert len(ask(db, "select b when b > 60")) == 1
    assert notices == []
    assert len(ask(db, "for each stock select close when close > 60")) == 1
    assert ['"raw close"' in notice for notice in notices] == [True]


def test_actions_can_be_purged(db):
    load(db, prices("100,0,0", "50,2,1", header="Date,Close,Split,Dividend"), "A")
    assert load(db, "a,*", feed="dividends", purge=True)[1] == 1
    assert values(db, "select ret of a") == [0]
    assert load(db, "*,*", feed="splits", purge=True)[1] == 1
    assert values(db, "select a") == [100, 50]
    assert one(db, "SELECT count(*) FROM prices_actions") == 0


def test_quandls_raw_columns_give_its_adjusted_ones(db, data):
    file = data / "actions/quandl_wiki_AAPL.csv"
    with file.open() as lines:
        rows = sorted(csv.DictReader(lines), key=lambda row: row["Date"])
    only_raw = [f"--map={name}=" for name in rows[0] if name.startswith("Adj")]
    command = ["load", file, "--symbol", "AAPL", *only_raw]
    assert "9400 rows added" in run_client(db, *command).stdout
    stored = digest(db), digest(db, "prices_actions")
    assert "0 rows added, 0 changed, 9400 unchanged" in run_client(db, *command).stdout
    assert (digest(db), digest(db, "prices_actions")) == stored

    adjusted = [float(row["Adj. Close"]) for row in rows]
    returns = pytest.approx([b / a - 1 for a, b in itertools.pairwise(adjusted)], rel=0, abs=1e-9)
    assert values(db, "select ret of aapl") == returns
    assert values(db, "select volume of aapl") == [float(row["Adj. Volume"]) for row in rows]
    splits = [row["Date"] for row in rows if row["Split Ratio"] != "1.0"]
    assert len(splits) == 4
    assert all(
        abs(value) < 11 for value in values(db, "select pcmove of aapl when split of aapl > 1")
    )
    fall = "select aapl when {} of aapl is down more than 40%"
    assert [day for day, _ in ask(db, fall.format("close"))] == ["2000-09-29"]
    assert [day for day, _ in ask(db, fall.format("raw close"))] == sorted([*splits, "2000-09-29"])

    # These also contain the split of 2020, which Quandl's file does not reach.
    run_client(db, "load", data / "actions/yfinance_dividends_AAPL.csv", "--symbol", "AAPL")
    assert (
        values(db, "select dividend of aapl when date is after 2017-01-01") == [0.57] + [0.63] * 4
    )


def test_yahoos_dividends_and_splits_give_its_adjusted_close(db, data):
    load(db, "Date,Ratio\n1987-06-16,2\n2000-06-21,2\n2005-02-28,2\n2014-06-09,7\n", "AAPL")
    run_client(db, "load", data / "history/AAPL.csv")
    run_client(db, "load", data / "actions/yfinance_dividends_AAPL.csv", "--symbol", "AAPL")
    assert values(db, "select aapl - raw aapl when aapl != raw aapl") == []
    errors = values(
        db, "select ret of aapl - pcmove of adj_close of aapl / 100 when date is after 2014-06-09"
    )
    assert max(map(abs, errors)) < 3e-4
