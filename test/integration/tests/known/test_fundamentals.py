"""A query sees on each day only the filings that were known before it."""

import csv
import itertools
import random
import subprocess
from dataclasses import dataclass, field
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.backtests import SEEDS
from fixtures.support import ask, checked_client, insist_on_helpers, load, notices_of, one, values
from reference.filings import FOLDS, Filing, Form, Knowledge

FIRST, LAST = date(2012, 1, 1), date(2016, 12, 31)
HEADER = "symbol,period,filed,eps\n"
QUARTERS = f"""{HEADER}A,2019-03-31,2019-04-22,1
A,2019-06-30,2019-07-22,2
A,2019-09-30,2019-10-21,4
A,2019-12-31,2020-01-21,8
A,2019-06-30,2020-02-10,16
"""


@dataclass
class Company:
    days: list
    filings: list
    splits: list = field(default_factory=list)


def days_from(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def period_ends(rng, kind):
    if kind == "weekly":
        return days_from(date(2014, 1, 4), date(2014, 12, 31))[::7]
    step = {"monthly": 1, "half-yearly": 6, "yearly": 12}.get(kind, 3)
    months = range(rng.randrange(1, 13), rng.randrange(40, 60), step)
    ends = [date(FIRST.year + m // 12, m % 12 + 1, 1) - timedelta(1) for m in months]
    if kind == "52 or 53 weeks":
        return [end + timedelta((8 - end.weekday()) % 7 - 3) for end in ends]
    return ends


def random_filings(rng, kind):
    """Missing and late periods lie far enough apart to leave the frequency as it is."""
    ends, filings, regular = period_ends(rng, kind), {}, 0
    length = (ends[1] - ends[0]).days
    for period in ends:
        known = period + timedelta(rng.randrange(min(length - 3, 80)))
        regular += 1
        if regular > 5 and rng.random() < 0.3:
            regular = -3
            if rng.random() < 0.5:
                continue
            known += timedelta(rng.randrange(length, 2 * length))
        filings[period, known] = rng.randrange(-200, 900) / 100
    days = [known for _, known in filings]
    for period, known in list(filings):
        while rng.random() < 0.3:
            with_another = rng.choice([day for day in days if day >= known])
            day = rng.choice([with_another, known + timedelta(rng.randrange(1, 400))])
            filings[period, day] = rng.randrange(-200, 900) / 100
    return [Filing(*key, value) for key, value in filings.items()]


def random_company(rng, kind):
    filings = random_filings(rng, kind)
    life = days_from(FIRST + timedelta(rng.randrange(500)), LAST - timedelta(rng.randrange(300)))
    edges = {f.known + timedelta(n) for f in filings[::3] for n in (0, 1, 30, 31, 90, 91, 200, 201)}
    days = [day for day in life if day in edges or rng.random() < 0.06]
    ex_dates = {rng.choice(days[1:]), rng.choice(filings).known} & set(days[1:])
    splits = [(day, rng.choice([2, 3, 0.5])) for day in sorted(ex_dates) if rng.random() < 0.7]
    return Company(days, filings, splits)


def random_market(rng):
    kinds = ["weekly", "monthly", "half-yearly", "yearly", *["quarterly", "52 or 53 weeks"] * 2]
    return {f"S{i}": random_company(rng, kind) for i, kind in enumerate(kinds)}


def random_form(rng):
    ways = {
        "ago": rng.choice([0, 0, 1, 2, 4]),
        "first_reported": rng.random() < 0.3,
        "raw": rng.random() < 0.2,
    }
    if rng.random() < 0.4:
        return Form(**ways)
    windows = [(4, "quarter"), (2, "quarter"), (12, "month"), (4, "month"), (2, "year")]
    count, unit = rng.choice([*windows, (3, "period")])
    return Form(**ways, count=count, unit=unit, fold=rng.choice(list(FOLDS)))


def load_prices(db, market):
    lines = ["symbol,date,close,split"]
    for symbol, company in market.items():
        close, splits = 60, dict(company.splits)
        for day in company.days:
            close /= splits.get(day, 1)
            lines.append(f"{symbol},{day},{close},{splits.get(day, '')}")
    load(db, "\n".join(lines), raw=True)


def rows_of(market):
    return [(symbol, *filing) for symbol, company in market.items() for filing in company.filings]


def load_rows(db, rows):
    return load(db, HEADER + "".join(",".join(map(str, row)) + "\n" for row in rows))


def select(forms, name="eps"):
    return "select " + ", ".join(f"{form.text(name)} as a{i}" for i, form in enumerate(forms))


def answers(db, query):
    rows = db.execute("SELECT symbol, date, attribute, value FROM mimsy(%s)", [query])
    return {row[:3]: row[3] for row in rows}


def answers_in_sql(db, query):
    cursor = db.execute(one(db, "SELECT mimsy.sql(%s)", query))
    names = [column.name for column in cursor.description[2:]]
    return {
        (symbol, day, name): value
        for symbol, day, *cells in cursor
        for name, value in zip(names, cells, strict=True)
        if value is not None
    }


def expected_of(market, forms):
    expected = {}
    for symbol, company in market.items():
        for day in company.days:
            knowledge = Knowledge(company.filings, day, company.splits)
            for i, form in enumerate(forms):
                if (value := knowledge.value(form)) is not None:
                    expected[symbol, day, f"a{i}"] = value
    return expected


def assert_agree(found, expected, query):
    wrong = [
        (key, found.get(key), expected.get(key))
        for key in sorted(found.keys() | expected.keys())
        if key not in found or key not in expected or abs(found[key] - expected[key]) > 1e-9
    ]
    assert expected
    assert not wrong, f"{query}\n{len(wrong)} differ: {wrong[:4]}"


def on(db, day, expression):
    found = values(db, f"select {expression} when date is {day}")
    return found[0] if found else None


def stored(db):
    statement = "SELECT property, period::text, known::text, value FROM mimsy.filings()"
    return sorted(db.execute(statement))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_filings_agree_with_the_reference(db, seed):
    rng = random.Random(seed)
    market = random_market(rng)
    load_prices(db, market)
    load_rows(db, [*rows_of(market), ("UNPRICED", FIRST, FIRST, 1)])
    forms = [Form(), *(random_form(rng) for _ in range(7))]
    query, expected = f"for each stock {select(forms)}", expected_of(market, forms)
    assert_agree(answers(db, query), expected, query)
    assert_agree(answers_in_sql(db, query), expected, query)
    insist_on_helpers(db)
    assert_agree(answers(db, query), expected, query)
    for _ in range(4):
        first = date(2013, 1, 1) + timedelta(rng.randrange(900))
        last = first + timedelta(rng.choice([20, 400]))
        dated = f"{query} when date is from {first} to {last}"
        within = {key: value for key, value in expected.items() if first <= key[1] <= last}
        assert_agree(answers(db, dated), within, dated)
        assert_agree(answers_in_sql(db, dated), within, dated)


@pytest.mark.parametrize("kind", ["weekly", "monthly", "quarterly", "yearly"])
def test_a_symbol_with_no_prices_has_every_weekday(db, kind):
    rng = random.Random(kind)
    weekdays = [day for day in days_from(FIRST, date(2019, 1, 1)) if day.weekday() < 5]
    company = Company(weekdays, random_filings(rng, kind))
    load(db, "date,close\n2015-01-05,1", "OTHER")
    load_rows(db, rows_of({"A": company}))
    forms = [Form(), random_form(rng), random_form(rng)]
    query = select(forms, "eps of a")
    assert_agree(answers(db, query), expected_of({None: company}, forms), query)


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_later_filings_change_no_earlier_value(db, seed):
    """Periods are left out at random here, so frequencies change too."""
    rng = random.Random(seed)
    market = random_market(rng)
    load_prices(db, market)
    rows = [row for row in rows_of(market) if rng.random() < 0.6]
    query = f"for each stock {select([Form(), *(random_form(rng) for _ in range(7))])}"
    cuts = [FIRST, *sorted(rng.sample(days_from(date(2013, 6, 1), LAST), 4)), date.max]
    before = {}
    for first, end in itertools.pairwise(cuts):
        if part := [row for row in rows if first <= row[2] < end]:
            load_rows(db, part)
        now = answers(db, query)
        assert {key: value for key, value in now.items() if key[1] <= first} == before
        before = {key: value for key, value in now.items() if key[1] <= end}
    assert before


def test_the_order_of_loads_does_not_matter(db):
    rng = random.Random(1)
    market = random_market(rng)
    rows = rows_of(market)
    rng.shuffle(rows)
    load_rows(db, rows[::3])
    load_prices(db, market)
    load_rows(db, rows[1::3])
    load_rows(db, rows[2::3])
    assert load_rows(db, rows) == (0, 0, len(rows), 0)
    forms = [Form(), Form(ago=1, first_reported=True), Form(count=3, fold="sum")]
    query = f"for each stock {select(forms)}"
    assert_agree(answers(db, query), expected_of(market, forms), query)


def test_a_restatement_counts_from_the_next_day(db):
    load(db, QUARTERS)
    total = "the trailing 4 quarter sum of eps of a"
    assert [on(db, day, total) for day in ("2020-01-21", "2020-01-22")] == [None, 15]
    assert [on(db, day, total) for day in ("2020-02-10", "2020-02-11")] == [15, 29]
    assert on(db, "2020-02-11", f"{total} as first reported") == 15
    assert on(db, "2020-02-11", "eps of a") == 8
    assert on(db, "2020-02-11", "eps of a 2 periods ago") == 16
    assert on(db, "2020-02-11", "(eps of a / eps of a 1 period ago) 1 period ago") == 0.25
    assert on(db, "2020-01-22", "eps of a 1 day ago") == 4


def test_a_period_expires(db):
    load(db, QUARTERS + "A,2019-12-31,2020-06-01,9")
    assert ask(db, "select eps of a")[-1] == ("2020-08-07", 9)
    load(db, QUARTERS, expires="30 days")
    assert ask(db, "select eps of a")[-1] == ("2020-02-20", 8)
    load(db, QUARTERS)
    assert ask(db, "select eps of a")[-1] == ("2020-02-20", 8)
    load(db, QUARTERS, expires="never")
    assert on(db, "2024-01-02", "eps of a") == 9


def test_splits_restate_amounts_per_share_and_counts(db):
    load(db, "date,close,split\n2020-02-03,100,\n2020-02-04,50,2", "A")
    load(db, "symbol,period,filed,eps,shares,revenue\nA,2019-12-31,2020-01-21,8,10,70")
    query = "eps of a, raw eps of a, shares of a, revenue of a, cap of a"
    for day in ("2020-02-03", "2020-02-04"):
        assert values(db, f"select {query} when date is {day}") == [4, 8, 20, 70, 1000]
    load(db, "symbol,period,filed,dps\nA,2019-12-31,2020-01-21,3", adjusted=True)
    assert values(db, "select dps of a") == [3, 3]


def test_a_value_is_corrected_and_an_empty_cell_is_no_version(db):
    load(db, QUARTERS)
    rows = "A,2019-12-31,2020-01-21,7\nA,2019-12-31,2020-01-28,\n"
    assert load(db, HEADER + rows) == (0, 1, 0, 0)
    assert on(db, "2020-02-03", "eps of a as first reported") == 7
    assert on(db, "2020-02-03", "eps of a") == 7


def test_a_stored_column_wins_for_the_symbols_that_have_it(db):
    load(db, "symbol,date,close,eps\nA,2020-02-03,10,\nB,2020-02-03,10,5")
    load(db, QUARTERS + "B,2019-12-31,2020-01-21,6")
    assert values(db, "for each stock select eps") == [8, 5]


def test_sharadar_dimensions_do_not_mix(db):
    load(
        db,
        """ticker,dimension,calendardate,datekey,reportperiod,lastupdated,eps,price
A,ARQ,2019-12-31,2020-01-29,2019-12-28,2021-01-01,1,80
A,ARY,2019-12-31,2020-01-29,2019-12-28,2021-01-01,4,80
A,ART,2019-12-31,2020-01-29,2019-12-28,2021-01-01,5,80
A,MRQ,2019-12-31,2019-12-28,2019-12-28,2021-01-01,9,70
A,MRY,2019-12-31,2019-12-28,2019-12-28,2021-01-01,9,70
""",
    )
    assert ask(db, "select eps of a")[0] == ("2020-01-30", 1)
    query = "select eps_annual of a, eps_ttm of a, filed_price of a when date is 2020-01-30"
    assert values(db, query) == [4, 5, 80]
    assert {row[1:3] for row in stored(db)} == {("2019-12-28", "2020-01-29")}


def test_a_real_sharadar_file(db, data):
    path = data / "more/sharadar_fundamentals.csv"
    if not path.exists():
        pytest.skip(f"there is no {path.name}")
    checked_client(db)("load", path, "--lag", "90 days")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    statement = "SELECT symbol, period::text, known - period, value FROM mimsy.filings()"
    assert set(db.execute(f"{statement} WHERE property = 'eps_annual'")) == {
        (row["ticker"], row["reportperiod"], 90, float(row["eps"])) for row in rows if row["eps"]
    }
    assert [on(db, day, "eps of xom") for day in ("2019-03-29", "2019-04-01")] == [4.63, 4.88]


def test_restated_dimensions_alone_get_a_notice(db):
    notices = notices_of(db)
    load(db, "ticker,dimension,datekey,reportperiod,eps\nA,MRQ,2019-12-31,2019-12-31,1")
    assert any("lag" in notice for notice in notices)


@pytest.mark.parametrize(
    "text",
    [
        """realtime_start,realtime_end,date,value
2019-10-30,2020-01-29,2019-07-01,100
2020-01-30,9999-12-31,2019-07-01,101
2020-01-30,2020-02-26,2019-10-01,102
2020-02-27,9999-12-31,2019-10-01,103""",
        """observation_date,GDP_20191030,GDP_20200130,GDP_20200227
2019-07-01,100,101,101
2019-10-01,.,102,103""",
    ],
    ids=["long", "wide"],
)
def test_alfred_vintages(db, text):
    load(db, "date,close\n2020-02-28,1", "A")
    load(db, text, file="GDP.csv")
    days = ["2019-10-30", "2019-10-31", "2020-01-31", "2020-02-28"]
    assert [on(db, day, "gdp") for day in days] == [None, 100, 102, 103]
    query = "select gdp as first reported, gdp 1 period ago when date is 2020-02-28"
    assert values(db, query) == [102, 101]
    assert {key[0] for key in answers(db, "for each stock select close")} == {"A"}


def test_facts_with_a_start_and_an_end(db):
    load(
        db,
        """ticker,tag,start,end,val,fy,fp,form,filed
A,Revenues,2019-04-01,2019-06-30,20,2019,Q2,10-Q,2019-08-01
A,Revenues,2019-01-01,2019-06-30,30,2019,Q2,10-Q,2019-08-01
A,Revenues,2019-01-01,2019-09-30,60,2019,Q3,10-Q,2019-11-01
A,Revenues,2019-10-01,2019-12-31,40,2019,FY,10-K,2020-02-03
A,Revenues,2019-01-01,2019-12-31,100,2019,FY,10-K,2020-02-03
A,Assets,,2019-06-30,500,2019,Q2,10-Q,2019-08-01
""",
    )
    assert stored(db) == [
        ("assets", "2019-06-30", "2019-08-01", 500),
        ("revenues", "2019-06-30", "2019-08-01", 20),
        ("revenues", "2019-12-31", "2020-02-03", 40),
        ("revenues_annual", "2019-12-31", "2020-02-03", 100),
    ]


@pytest.mark.parametrize(
    ("text", "options", "known"),
    [
        ("\ufeffSymbol;Period;Filed;EPS\r\nA;31.12.2019;21.01.2020;1,5\r\n", {}, "2020-01-21"),
        ("symbol,period,eps\nA,2019Q4,1.5", {"lag": "45 days"}, "2020-02-14"),
        ("symbol,period,eps\nA,2019-12,1.5", {"lag": "2 months"}, "2020-02-29"),
        ("symbol,period,eps\nA,2019,1.5", {"lag": "1 day"}, "2020-01-01"),
        (f"{HEADER}A,2019-12-31,2020-01-21,1.5", {"lag": "45 days"}, "2020-02-14"),
        (f"{HEADER}A,2019-12-31,2020-01-21,1.5", {"lag": "5 days"}, "2020-01-21"),
        (
            "symbol,period,eps\nA,2019-12-31,1.5",
            {"feed": "fundamentals", "date": "2020-03-02"},
            "2020-03-02",
        ),
        (
            "symbol,p,k,x\nA,2019-12-31,2020-01-21,1.5",
            {"map": ["p=period", "k=known", "x=eps"]},
            "2020-01-21",
        ),
    ],
)
def test_ways_to_give_the_dates(db, text, options, known):
    load(db, text, **options)
    assert [row[1:] for row in stored(db)] == [("2019-12-31", known, 1.5)]


def test_a_purge_goes_by_symbol_and_day_of_filing(db):
    load(db, QUARTERS + "B,2019-12-31,2020-02-10,6")
    client = checked_client(db)
    client("load", "--purge", "--feed", "fundamentals", "A", "2020-02-01:")
    assert on(db, "2020-02-11", "the trailing 4 quarter sum of eps of a") == 15
    assert on(db, "2020-02-11", "eps of b") == 6
    client("load", "--purge", "--feed", "fundamentals", "*", "*")
    assert stored(db) == []


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (f"{HEADER}A,2019-12-31,soon,1", {}, "soon"),
        (f"{HEADER}A,2019-13-45,2020-01-21,1", {}, "2019-13-45"),
        (f"{HEADER}A,2019-12-31,,1", {}, "filed"),
        (f"{QUARTERS}A,2019-12-31,2020-01-21,3", {}, "line"),
        (f"{QUARTERS}A,2020-03-31,2020-04-21,1x2", {}, "1x2"),
        ("symbol,period,eps\nA,2019-12-31,1", {"feed": "fundamentals"}, "lag"),
        (QUARTERS, {"lag": "soon"}, "lag"),
        (QUARTERS, {"lag": "-5 days"}, "lag"),
        (QUARTERS, {"expires": "soon"}, "expiry"),
    ],
)
def test_a_bad_file_loads_nothing(db, text, options, message):
    with pytest.raises(psycopg.Error, match=message) as error:
        load(db, text, **options)
    assert error.value.sqlstate.startswith("22")
    assert stored(db) == []


def test_bad_rows_can_be_skipped(db):
    assert load(db, QUARTERS + "A,2020-03-31,soon,1", skip_bad=True) == (5, 0, 0, 1)


@pytest.mark.parametrize(
    "expression",
    [
        "close of a 2 periods ago",
        "close of a as first reported",
        "the trailing 0 quarter sum of eps of a",
        "the trailing 4 quarter sum of (eps of a * eps of a)",
        "eps of a 99999999999 periods ago",
        "eps of a 1.5 periods ago",
        "eps of nobody",
    ],
)
def test_a_form_that_means_nothing_is_an_error(db, expression):
    load(db, "date,close\n2020-02-03,10", "A")
    load(db, QUARTERS)
    with pytest.raises(psycopg.Error) as error:
        ask(db, f"select {expression}")
    assert error.value.sqlstate[:2] in ("0A", "22", "42", "54")


def test_filings_are_for_those_who_may_read_the_prices(roles):
    load(roles.keeper, f"{HEADER}IBM,2023-09-30,2023-10-20,2")
    assert values(roles.reader, "select eps of ibm") == [2] * 3
    assert stored(roles.guest) == []
    with pytest.raises(psycopg.ProgrammingError):
        ask(roles.guest, "select eps of ibm")
    roles.keeper.execute("GRANT SELECT ON prices TO guest")
    assert values(roles.guest, "select eps of ibm") == [2] * 3
    roles.keeper.execute("REVOKE SELECT ON prices FROM guest")
    assert stored(roles.guest) == []


def test_a_readers_filings_stay_its_own(roles):
    load(roles.keeper, f"{HEADER}IBM,2023-09-30,2023-10-20,2")
    load(roles.reader, f"{HEADER}IBM,2023-09-30,2023-10-20,7\nKO,2023-09-30,2023-10-20,3")
    query = "for each stock select eps when date is latest"
    assert values(roles.reader, query) == [7, 3]
    for other in (roles.keeper, roles.tinker, roles.admin):
        assert values(other, query) == [2]
        assert len(stored(other)) == 1
    load(roles.reader, "* *", feed="fundamentals", purge=True)
    assert values(roles.reader, query) == values(roles.keeper, query) == [2]


def test_a_dump_keeps_filings_and_their_owners(roles, tmp_path):
    load(roles.keeper, f"{HEADER}IBM,2020-09-30,2020-10-20,2", expires="never")
    load(roles.reader, f"{HEADER}KO,2023-09-30,2023-10-20,3")
    name = roles.admin.info.dbname
    copy = f"{name}_copy"
    subprocess.run(["pg_dump", "-Fc", "-f", tmp_path / "dump", name], check=True)
    roles.admin.execute(f"CREATE DATABASE {copy}")
    subprocess.run(["pg_restore", "--exit-on-error", "-d", copy, tmp_path / "dump"], check=True)
    query = "for each stock select eps when date is latest"
    assert values(roles.connect(dbname=copy, user="reader"), query) == [2, 3]
    assert values(roles.connect(dbname=copy, user="keeper"), query) == [2]
    assert stored(roles.connect(dbname=copy, user="guest")) == []
