"""Returns are true however a history arrives, or else the load says that they may not be."""

import os
import random
import re
from itertools import pairwise

import psycopg
import pytest
from fixtures.support import ask, load, notices_of, one, run_client, values
from generators.vendors import DAYS, VENDORS, WITHOUT_SPLITS, History, download, splits_file

LAST = len(DAYS) - 1


@pytest.fixture
def notices(db):
    return notices_of(db)


def wrong_days(db, history, symbol):
    found = dict(ask(db, f"select ret of {symbol}"))
    return [
        str(day)
        for day, answers in history.returns()
        if not any(found.get(str(day)) == pytest.approx(answer, abs=1e-5) for answer in answers)
    ]


def closes(*rows, first=0, header="Date,Close"):
    lines = (f"{day},{row}\n" for day, row in zip(DAYS[first:], rows, strict=False))
    return f"{header}\n" + "".join(lines)


@pytest.mark.parametrize("vendor", VENDORS)
def test_one_download_gives_the_true_returns(db, vendor):
    for seed in range(12):
        rng = random.Random(seed)
        history = History(rng, (2, 3, 1.5, 0.1) if vendor.__name__ == "yahoo" else (2, 0.1, 1.05))
        files = [download(vendor, history, 0, LAST, LAST)]
        files += [splits_file(history)] * (vendor in WITHOUT_SPLITS)
        for file in rng.sample(files, len(files)):
            load(db, file, f"S{seed}")
        assert wrong_days(db, history, f"S{seed}") == [], seed


@pytest.mark.parametrize("vendor", VENDORS)
def test_appending_equals_reloading(db, notices, vendor):
    """Each download overlaps the last. After a split, one that is refused is made again whole."""
    for seed in range(8):
        rng = random.Random(seed)
        history, symbol, stored = History(rng, (2, 3, 0.1)), f"S{seed}", 0
        while stored < LAST:
            today = min(stored + rng.randint(1, 9), LAST)
            try:
                load(db, download(vendor, history, max(stored - 2, 0), today, today), symbol)
            except psycopg.errors.BadCopyFileFormat:
                load(db, download(vendor, history, 0, today, today), symbol)
            stored = today
        if vendor in WITHOUT_SPLITS:
            load(db, splits_file(history), symbol)
        assert wrong_days(db, history, symbol) == [], seed
    assert [notice for notice in notices if "days in common" in notice] == []


@pytest.mark.parametrize("vendor", VENDORS)
def test_no_wrong_return_is_silent(db, notices, vendor):
    """Pieces may overlap or not, are downloaded on any later day, and come in any order."""
    for seed in range(int(os.environ.get("MIMSY_SEEDS", "40"))):
        rng = random.Random(seed)
        history, symbol = History(rng), f"S{seed}"
        cuts = [-1, *sorted(rng.sample(range(1, LAST), rng.randint(1, 4))), LAST]
        files = [splits_file(history)] * (vendor in WITHOUT_SPLITS)
        for before, last in pairwise(cuts):
            first = max(before + 1 - rng.choice([0, 1, 3, 10]), 0)
            today = rng.choice([last, LAST, rng.randint(last, LAST)])
            files.append(download(vendor, history, first, last, today))
        notices.clear()
        try:
            for file in rng.sample(files, len(files)):
                load(db, file, symbol)
        except psycopg.errors.BadCopyFileFormat:
            continue
        named = set(re.findall(r"\d{4}-\d\d-\d\d", " ".join(notices)))
        wrong = wrong_days(db, history, symbol)
        has_others = any("more like it" in notice for notice in notices)
        assert set(wrong) <= named or has_others, (seed, wrong, notices)


def test_a_split_in_a_gap_moves_to_its_day_when_the_gap_is_filled(db):
    header = "Date,prccd,ajexdi"
    load(db, closes("100,0.2", header=header), "A")
    load(db, closes("50,0.1", first=3, header=header), "A")
    load(db, closes("100,2", "100,2", "50,1", header=header), "A")
    assert db.execute("SELECT date, ratio FROM mimsy.splits").fetchall() == [(DAYS[2], 2)]


def test_a_file_that_fills_a_gap_in_other_shares_is_refused(db):
    load(db, closes(105, 105), "A")
    load(db, closes(100, 100, first=4), "A")
    load(db, f"Date,Split\n{DAYS[5]},1.05\n", "A")
    with pytest.raises(psycopg.errors.BadCopyFileFormat):
        load(db, closes(100, 100, 100, 100, first=1), "A")


def test_a_purge_leaves_a_stock_that_differs_only_in_case(db):
    rows = (f"{s},{DAYS[0]},100,\n{s},{DAYS[1]},50,2\n" for s in ("AB", "Ab"))
    load(db, "Symbol,Date,Close,Split\n" + "".join(rows))
    load(db, "Symbol,Date\nAB,*\n", purge=True, feed="splits")
    assert db.execute("SELECT symbol FROM mimsy.splits").fetchall() == [("Ab",)]


def test_an_intraday_bar_that_comes_twice_counts_once(db):
    bars = "".join(f"2020-01-06 10:0{minute},1,10\n" for minute in (1, 2, 3, 2, 3, 4))
    load(db, f"Date,Close,Volume\n{bars}", "A")
    assert values(db, "select volume of a") == [40]


def test_a_verdict_is_stored_and_no_append_moves_it(db):
    load(db, closes(*[100] * 5, *[50] * 60), "A")
    load(db, f"Date,Split\n{DAYS[5]},2\n", "A")
    verdict = "SELECT applied_on, evidence, doubtful, stored FROM mimsy.splits"
    assert db.execute(verdict).fetchall() == [(DAYS[5], "the closes show it", False, True)]
    load(db, closes(25, 100, first=65), "A")
    assert db.execute(verdict).fetchall() == [(DAYS[5], "the closes show it", False, True)]


def test_a_table_that_is_rewritten_with_sql_is_judged_afresh(db):
    load(db, closes("100,90", "100,90", "50,45", header="Date,Close,Adj Close"), "A")
    load(db, closes("50,40", "50,40", first=2, header="Date,Close,Adj Close"), "A")
    load(db, f"Date,Split\n{DAYS[2]},2\n", "A")
    assert values(db, "select ret of a") == pytest.approx([0, 0, 0])
    db.execute("UPDATE prices SET close = 50, adj_close = 40")
    assert values(db, "select a") == [50] * 4
    assert values(db, "select ret of a") == [0, 0, 0]
    assert not one(db, "SELECT stored FROM mimsy.splits")
    db.execute("SELECT mimsy.attach('prices')")
    assert one(db, "SELECT stored AND applied_on IS NULL FROM mimsy.splits")
    db.execute("UPDATE prices_actions SET adjusted = 0 WHERE split IS NOT NULL")
    assert values(db, "select a") == [25, 25, 50, 50]


@pytest.mark.parametrize(
    ("rows", "day", "ratio", "wanted"),
    [
        ((50, 50, 25, 50, 50), 2, 2, [50, 50, 25, 50, 50]),
        ((4, 4, 4, 4, 4, 7.6, 7), 3, 0.5, [4, 4, 4, 4, 4, 7.6, 7]),
        ((200, 200, 100, 100), 2, 0.5, [200, 200, 100, 100]),
        ((100, 100, 50, 50, 50), 4, 2, [50] * 5),
        ((10, 10), 50, 2, [5, 5]),
    ],
    ids=["bad tick", "squeeze", "upside down", "wrong date", "after the end"],
)
def test_a_doubt_names_the_option(db, notices, rows, day, ratio, wanted):
    load(db, closes(*rows), "A")
    load(db, f"Date,Split\n{DAYS[day]},{ratio}\n", "A")
    assert values(db, "select a") == wanted
    assert any("--adjusted or --raw" in notice for notice in notices)


def test_a_split_that_the_vendor_failed_to_apply(db, notices):
    load(db, closes("100,0", "100,0", "25,4", "25,0", header="Date,Close,Stock Splits"), "A")
    assert values(db, "select a") == [25] * 4
    assert ["contradict the layout" in notice for notice in notices] == [True]


def test_a_split_that_is_in_only_some_rows_is_reported(db):
    rows = ["0.053,0"] * 3 + ["0.12,0"] * 5 + ["0.12,0.44"]
    load(db, closes(*rows, header="Date,Close,Stock Splits"), "A")
    found = db.execute("SELECT date, problem FROM mimsy.check()").fetchall()
    assert found == [(DAYS[3], "jump beside a split")]


def test_rows_appended_long_before_the_split_that_they_contain(db):
    load(db, closes(100, 100), "A")
    load(db, closes(*[10] * 60, first=2), "A")
    load(db, f"Date,Split\n{DAYS[50]},10\n", "A")
    assert values(db, "select a") == [10] * 62


def test_a_consolidation_with_a_special_dividend(db):
    load(db, closes("100,,", "100,20,4:5", "100,,", header="Date,Close,Dividend,Split"), "A")
    assert values(db, "select ret of a") == [0, 0]


def test_each_day_has_its_own_source(db, notices):
    header = "Date,Close,Adj Close"
    load(db, closes("100,90.25", "95,90.25", "95,90.25", "90.25,90.25", header=header), "A")
    load(db, f"Date,Dividend\n{DAYS[3]},4.75\n2999-01-01,1\n", "A")
    load(db, closes(180.5, first=4), "A")
    assert values(db, "select ret of a") == [0, 0, 0, 1]
    load(db, closes("10,", "11,0.2", header="Date,Close,ret"), "B")
    load(db, closes(22, first=2), "B")
    assert values(db, "select ret of b") == [0.2, 1]
    notices.clear()
    load(db, f"Date,Dividend\n{DAYS[2]},0.95\n", "A")
    assert notices[-1].endswith(f"most on {DAYS[2]}, from 0.00% to 1.00%")


def test_restated_volumes_are_not_restated_again(db):
    load(db, closes("100,50,20", "50,50,20", header="Date,Close,Adjusted_close,Volume"), "A")
    load(db, f"Date,Stock Splits\n{DAYS[1]},2/1\n", "A")
    assert values(db, "select a, volume of a") == [50, 20, 50, 20]


def test_nothing_compounds_through_zero_or_across_years(db):
    load(db, closes(20, 30, -40, 10, 12), "OIL")
    assert values(db, "select total_return of oil") == [1.5]
    load(db, "Date,Close\n2010-07-09,100\n2010-07-12,101\n2011-09-30,7\n2011-10-03,14\n", "REU")
    assert values(db, "select ret of reu") == [0.01, 1]
    ahead = "select the next 1 day move of reu or until delisted"
    assert values(db, ahead) == [1, 0, 7, 0]


def test_a_dividend_that_is_larger_than_the_price_is_left_out(db, notices):
    load(db, closes("2,", "2,5", header="Date,Close,Dividend"), "PLC")
    assert values(db, "select ret of plc") == [0]
    assert "so returns leave it out" in notices[0]


@pytest.mark.parametrize("before", [100, 50], ids=["raw", "adjusted"])
def test_a_policy_that_hides_later_prices_hides_their_splits(db, connect, before):
    load(db, closes(before, before * 0.98, before * 0.98, 49, 49), "A")
    load(db, f"Date,Split\n{DAYS[3]},2\n", "A")
    load(db, f"Date,Dividends\n{DAYS[1]},1\n", "A")
    db.execute(
        "GRANT SELECT ON prices TO reader; ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        f"CREATE POLICY early ON prices USING (date <= '{DAYS[1]}')"
    )
    reader = connect(user="reader")
    assert values(reader, "select a") == [before, before * 0.98]
    assert values(reader, "select ret of a") == values(db, "select ret of a")[:1] == [0]
    assert one(reader, "SELECT count(*) FROM mimsy.splits") == 0


def test_a_load_and_the_check_report_the_same(db, notices):
    header = "Date,High,Low,Close,Dividend"
    load(db, closes("1,1,600,", "1,1,6,", "1,2,3,", "1,1,3,5", header=header), "A")
    load(db, "Date,Close\n2019-01-02,1\n" + closes(1, 1, 1, 1).split("\n", 1)[1], "GAP")
    found = db.execute("SELECT symbol, date, problem, detail FROM mimsy.check()").fetchall()
    assert [row[1:3] for row in found] == [
        (DAYS[1], "100-fold step"),
        (DAYS[2], "high below low"),
        (DAYS[2], "jump with no split"),
        (DAYS[3], "impossible dividend"),
        (DAYS[0], "long gap"),
    ]
    said = sorted(notice.split(";")[0] for notice in notices)
    assert said == sorted(f"on {day}, {symbol} {detail}" for symbol, day, _, detail in found)
    assert "100-fold step" in run_client(db, "check").stdout
    assert one(db, "SELECT count(*) FROM mimsy.check('gap')") == 1


@pytest.mark.parametrize("start", [1, 20, 45, 70, 90])
def test_a_gap_is_found_wherever_it_is(db, start):
    days = DAYS[:start] + DAYS[start + 24 :][:-2]
    load(db, "Date,Close\n" + "".join(f"{day},1\n" for day in days), "A")
    assert db.execute("SELECT date FROM mimsy.check()").fetchall() == [(days[start],)]


def test_stocks_that_are_missing_from_tonights_file(db, notices):
    for day, symbols in enumerate(["ABCD", "ABCD", "ABD"]):
        load(db, "Symbol,Date,Close\n" + "".join(f"{s},{DAYS[day]},1\n" for s in symbols))
    assert notices == [f"1 of the stocks that had a row on {DAYS[1]} have none since: C"]
    assert db.execute("SELECT symbol, problem FROM mimsy.check()").fetchall() == [("C", "missing")]


def test_only_stocks_and_funds_are_screened(db):
    for symbol, kind in [("A", None), ("F", "fund"), ("^DJI", None), ("SP500", None)]:
        load(db, closes(1), symbol, kind=kind)
    load(db, closes(1, 1), "T10", kind="rate")
    load(db, closes(1), "EUR=X")

    def symbols(query):
        return [row[0] for row in db.execute("SELECT symbol FROM mimsy(%s)", [query])]

    assert symbols("for each stock select close when date is latest") == ["A", "F"]
    assert len(set(symbols("for each symbol select close"))) == 6
    assert values(db, "select the sum of close across stocks") == [2]
    assert values(db, "select the sum of close across symbols") == [6, 1]
    load(db, "Symbol,Name,Kind\nSP500,A tracker,fund\nA,An index,Index\n")
    assert symbols("for each stock select close") == ["F", "SP500"]


def test_a_value_of_the_master_names_its_stocks_and_a_list_all_its_members(db):
    for symbol in ["A", "F", "^DJI", "T10"]:
        load(db, closes(1), symbol)
    load(db, "Symbol,Country,Kind\nA,US,stock\nF,US,fund\n^DJI,US,index\nT10,US,rate\n")
    load(db, "Symbol\nA\n^DJI\n", group_name="chosen")

    def symbols(query):
        return [row[0] for row in db.execute("SELECT symbol FROM mimsy(%s)", [query])]

    assert symbols("for each stock in us select close") == ["A", "F"]
    assert values(db, "select the count of close across stocks in us") == [2]
    assert symbols("for each stock in chosen select close") == ["A", "^DJI"]
    assert symbols('for each symbol in "rate" select close') == ["T10"]
    assert len(symbols('for each symbol select close when country is "US"')) == 4


def test_a_role_that_may_only_append_records_its_seams(db, connect):
    header = "Date,Close,Adj Close"
    load(db, closes("100,100", "100,100", header=header), "A")
    db.execute("GRANT SELECT, INSERT, UPDATE ON prices TO reader")
    db.execute("ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC")
    reader, guest = connect(user="reader"), connect(user="guest")
    load(reader, closes("100,95", "95,95", first=1, header=header), "A")
    load(reader, f"Date,Split\n{DAYS[50]},2\n", "A")
    assert values(reader, "select ret of a") == values(db, "select ret of a") == [0, 0]
    assert one(reader, "SELECT count(*) FROM mimsy.splits") == 1
    assert one(guest, "SELECT count(*) FROM mimsy.splits") == 0
    for role, statement in [(guest, "SELECT mimsy.check()"), (reader, "TABLE prices_actions")]:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            role.execute(statement)


@pytest.mark.parametrize("is_attached", [True, False])
def test_the_first_releases_verdicts_are_kept(db, is_attached):
    db.execute(
        "CREATE TABLE prices USING fastarray AS SELECT text 'A' AS symbol, date '2020-01-06' + n"
        " AS date, (ARRAY[50, 50, 25, 50])[n + 1]::float8 AS close FROM generate_series(0, 3) n;"
        "SELECT mimsy.attach('prices')"
    )
    load(db, "Date,Split\n2020-01-08,2\n", "A")
    columns = [column.name for column in db.execute("TABLE prices_actions").description]
    for name in columns[columns.index("adjusted") + 1 :]:
        db.execute(f"ALTER TABLE prices_actions DROP {name}")
    assert values(db, "select a") == [25, 25, 25, 50]
    if not is_attached:
        db.execute("SELECT mimsy.detach('prices')")
    load(db, closes(1), "B")
    db.execute("SELECT mimsy.attach('prices')")
    assert values(db, "select a") == [25, 25, 25, 50]
    assert one(db, "SELECT evidence FROM mimsy.splits WHERE stored") == "release 0.1.0 took it so"


def test_the_real_history_raises_no_alarm(db, data):
    # That one high really is below its low.
    assert run_client(db, "load", data / "history").stderr.count("NOTICE") == 1
    found = db.execute("SELECT symbol, problem FROM mimsy.check()").fetchall()
    assert found == [("XOM", "high below low")]
    assert len(ask(db, "for each stock select close when date is latest")) == 29
    growth = values(db, "select total_return of ibm")[-1]
    load(db, "Date,Dividend\n2018-05-09,1.57\n", "IBM")
    assert values(db, "select total_return of ibm")[-1] == pytest.approx(growth, rel=1e-3)
