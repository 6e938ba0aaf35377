"""Figures for periods, statistics, units and labels, on a market small enough to work by hand."""

import math
import statistics
from datetime import date, timedelta

import psycopg
import pytest
from fixtures.support import ask, command, load, notices_of, one, run_client, values

# C is delisted on 3 January.
PRICES = """date,A,B,C
2023-12-28,100,50,20
2023-12-29,100,40,20
2024-01-02,110,44,30
2024-01-03,99,44,24
2024-01-31,121,33,
2024-02-01,132,66,
2024-02-02,110,55,
"""
RETURNS_OF_A = [0.1, -0.1, 2 / 9, 1 / 11, -1 / 6]  # in 2024
YEAR = math.sqrt(252)


@pytest.fixture
def small(db):
    load(db, PRICES)
    load(db, "symbol,name,sector\nA,Acme,Energy\nB,Bolt,Tech\nC,Coal,Energy\n")
    return db


def rows(connection, query):
    """As text, such as "A 01-31 0.21", in the order that they come."""
    found = connection.execute("SELECT symbol, date, value FROM mimsy(%s)", [query])
    return ", ".join(
        f"{symbol or ''} {day:%m-%d} {round(value, 3):g}".strip() for symbol, day, value in found
    )


@pytest.mark.parametrize(
    ("figure", "day", "value"),
    [
        ("average of a in 2023", "2023-12-29", 100),
        ('max of a in "Q1 2024"', "2024-02-02", 132),
        ("last of a on 2024-01-03", "2024-01-03", 99),
        ("first of a since 2024-01-03", "2024-02-02", 99),
        ("first of a after 2024-01-03", "2024-02-02", 121),
        ("sum of a before 2024-01-03", "2024-01-02", 310),
        ("min of a from 2024-01-01 to 2024-01-31", "2024-01-31", 99),
        ("move of a today", "2024-02-02", -22),
        ("move of a month to date", "2024-02-02", -11),
        ("move of a in the year to date", "2024-02-02", 10),
        ("pcmove of a in the previous month", "2024-01-31", 21),
        ("count of a over the last 1 month", "2024-02-02", 4),
        ("pcmove of b in 2024", "2024-02-02", 37.5),
        ("pcmove of b over all days", "2024-02-02", 10),
        ("pcmove of c year to date", "2024-01-03", 20),
        ("return of b in 2024", "2024-02-02", 0.375),
        ("return of close of b in 2024", "2024-02-02", 0.375),
        ("return of pcmove of b in 2024", "2024-02-02", 0.375),
        ("return of total_return of b in 2024", "2024-02-02", 0.375),
        ("return of (100 * total_return of b) in 2024", "2024-02-02", 0.375),
        ("return of (b / a) in 2024", "2024-02-02", 0.25),
        ("annual_return of a in 2024", "2024-02-02", 1.1 ** (365.25 / 35) - 1),
        ("volatility of a in 2024", "2024-02-02", statistics.stdev(RETURNS_OF_A) * YEAR),
        (
            "sharpe of a in 2024",
            "2024-02-02",
            statistics.mean(RETURNS_OF_A) / statistics.stdev(RETURNS_OF_A) * YEAR,
        ),
        (
            "volatility of (the return of a in 2024 by month) in 2024",
            "2024-02-02",
            statistics.stdev([0.21, -1 / 11]) * math.sqrt(12),
        ),
        ("max_drawdown of a in 2024", "2024-02-02", 1 / 6),
        ("max_drawdown of a today", "2024-02-02", 1 / 6),
        ("share of (a is up) in 2024", "2024-02-02", 0.6),
        ("longest_streak of (a is up) in 2024", "2024-02-02", 2),
        # The period goes to the outermost aggregate with no window.
        ("max of move of a in 2024", "2024-02-02", 22),
        ("max of (move of a in 2024)", "2024-02-02", 10),
        ("max of the 2 day sum of move of a in 2024", "2024-02-02", 33),
        ("max of monthly move of a in 2024", "2024-01-31", 22),
        ("sum of if a is up then move of a in 2024", "2024-02-01", 43),
        ("min of (the move of a in 2024 by month) over all days", "2024-02-02", -11),
    ],
)
def test_one_figure_for_a_period(small, figure, day, value):
    assert ask(small, f"select the {figure}") == [(day, pytest.approx(value))]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("select the return of a over all days by month", "12-29 0, 01-31 0.21, 02-02 -0.091"),
        ("select the max of a in 2022", ""),
        ("select the move of a on 2023-12-28", ""),
        ("select the max of a in 2023, the max of a in 2024", "02-02 100, 02-02 132"),
        (
            "select a - the max of a in 2024 by month when date is before 2024-02-02",
            "01-02 -11, 01-03 -22, 01-31 0, 02-01 0",
        ),
        ("select a when a is up more than the sum of move of a in 2024", "01-31 121, 02-01 132"),
        ("select a when a crosses above the average of a in 2024", "01-31 121"),
        ("select 1, the max of a in 2024 when a > 0", "02-02 1, 02-02 132"),
        ("select a when a = the max of a over all days", "02-01 132"),
        ("select a when date is month to date", "02-01 132, 02-02 110"),
        ("select a when date is in the previous year", "12-28 100, 12-29 100"),
        (
            "select the move of a since the event + the min of a in 2024 repeated for 1 day"
            " when date is 2024-01-02",
            "01-02 99, 01-03 88",
        ),
        (
            "for each stock select the rank of the return of stock in 2024",
            "A 02-02 3, B 02-02 1, C 01-03 2",
        ),
        ("select the average of the return of stock in 2024 across stocks", "02-02 0.225"),
        ("select the share of (the return of stock in 2024 > 15%) across stocks", "02-02 0.667"),
        ("select the share of (close is up) across stocks when date is 2024-01-31", "01-31 0.5"),
        (
            "select the share of (close is up) across stocks where (close > 40)"
            " when date is 2024-01-31",
            "01-31 1",
        ),
        (
            "for each stock select the return of stock in 2024 as r top 2 by r",
            "B 02-02 0.375, C 01-03 0.2",
        ),
        (
            "for each stock select the return of stock in 2024 by month as r top 1 by r",
            "A 01-31 0.21, B 02-02 0.667",
        ),
        # C has the highest return that day, and nothing to show for February.
        (
            "for each stock select the return of stock month to date"
            " top 2 by the return of stock on 2024-01-02",
            "A 02-02 -0.091",
        ),
        (
            "for each stock select the return of stock in 2024 as r when r > 15%",
            "B 02-02 0.375, C 01-03 0.2",
        ),
        ("select max(a, 2 * b), min(a, 100) when date is 2024-01-03", "01-03 99, 01-03 99"),
        ("select max(a, c) when date is in 2024", "01-02 110, 01-03 99"),
        ("select max(a, 1 / 0)", ""),
    ],
)
def test_figures_combine(small, query, answer):
    assert rows(small, query) == answer


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ('select close when sector is "energy" and date is 2024-01-02', "A 01-02 110, C 01-02 30"),
        ('select close when sector is not "Energy" and date is latest', "B 02-02 55"),
        ('select the max of close in 2024 when sector is "Energy"', "A 02-02 132, C 01-03 30"),
        ('select if sector is "Energy" then the max of close in 2024', "A 02-02 132, C 01-03 30"),
        (
            'select the count of (sector is "Energy" and the max of close in 2024 > 0)'
            " across stocks limit 1",
            "A 02-02 2",
        ),
    ],
)
def test_a_label_is_a_condition(small, query, answer):
    assert rows(small, f"for each stock {query}") == answer


@pytest.mark.parametrize(
    "condition",
    [
        "ret of a > 15%",
        "15% < pcmove of a",
        "-pcmove of a < -15%",
        "a / a 1 day ago - 1 > 15%",
        "move of a / a 1 day ago > 15%",
        "100 * ret of a - 5% > 10%",
        "pcmove of a crosses above 15%",
        "max(pcmove of a, 15%) > 15",
        "(if a > 115 then pcmove of a else 1%) > 15",
        "pcmove of a > (if a > 0 then 15% else 99%)",
        "a > a 1 day ago * (1 + 15%)",
        "a is up more than 15%",
        "a is up more than (if ret of a > 0% then 15 else 0)%",
        "rose(15%) of a",
    ],
)
def test_a_percentage_takes_the_scale_of_its_series(small, condition):
    command(small, "define rose(amount) as close is up more than amount")
    assert rows(small, f"select a when {condition}") == "01-31 121"


def test_a_summary_of_figures_has_one_event_for_each_stock(small):
    query = "for each stock summarize the return of stock in 2024 when close > 30"
    summary = small.execute("SELECT count, dropped, mean FROM mimsy.summary(%s)", [query])
    assert summary.fetchall() == [(2, 0, pytest.approx(0.2375))]


def test_a_drawdown_is_in_percent(small):
    assert rows(small, "select a when drawdown of a > 15%") == "02-02 110"


@pytest.mark.parametrize(("weekdays", "days_in_year"), [(7, 365), (6, 252), (5, 252)])
def test_a_year_has_365_days_where_weekends_trade(db, weekdays, days_in_year):
    days = [date(2024, 1, 1) + timedelta(i) for i in range(70) if i % 7 < weekdays][:41]
    lines = "".join(f"{day},{100 + 25 * (i % 2)}\n" for i, day in enumerate(days))
    load(db, f"date,close\n{lines}", "X")
    # The returns are 0.25 and -0.2 by turns.
    daily = 0.225 * math.sqrt(4 / 3)
    wanted = [daily * math.sqrt(days_in_year), 0.025 / daily * math.sqrt(days_in_year)]
    for query in [
        "the 4 day volatility of x, the 4 day sharpe of x when date is latest",
        "the volatility of x over the last 4 days, the sharpe of x over the last 4 days",
    ]:
        assert values(db, f"select {query}") == pytest.approx(wanted)


def test_a_statistic_leaves_its_name_free(small):
    command(small, "define volatility as 2 * close")
    command(small, "define return as ret")
    assert values(small, "select volatility of a when date is latest") == [220]
    assert values(small, "select the max of volatility of a in 2024") == [264]
    assert values(small, "select the return of a in 2024") == [pytest.approx(0.1)]
    small.execute("SELECT mimsy.define_aggregate('first', 'max(float8)')")
    assert values(small, "select the 2 day first of a when date is 2024-02-01") == [132]


def test_a_factor_is_not_taken_for_a_price(small):
    load(small, "symbol,name,kind\nB,Size,factor\n")
    with pytest.raises(psycopg.Error, match='"B" is a rate or a factor'):
        values(small, "select the 2 day return of b")
    assert values(small, "select the return of (b / 100) on 2024-02-02") == [pytest.approx(0.55)]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select the volatility of (ret of a)", "needs a window or a period"),
        ("select the share of (close of a) in 2024", "takes a condition"),
        ("select the 3 day longest_streak of (close of a)", "takes a condition"),
        ("select the ema of (close of a) in 2024", "period in days"),
        ("select the beta of (ret of a) in 2024", "two series|with"),
        ("select a when (the max of a in 2024) > 5 over 2 days", "not one figure"),
        ("select a when 5 crosses (the max of a in 2024)", "not one figure"),
        ("select (the max of a in 2024) 1 day ago", "not one figure"),
        ('select the max of (close of a) in "Q5 2024"', "date"),
        ("select close of a when close of a > 5%", "cannot stand beside a price"),
        ("select close of a when the 2 day count of a > 5%", "cannot stand beside a count"),
        ("select max(close of a, close of b, close of c)", "max"),
        ('select close of a when sector is "Energy"', 'needs "for each stock"'),
        ('for each stock select close when sector is "Enrgy"', 'no stock has "Enrgy"'),
        ('for each stock select close when sectr is "Energy"', "sectr"),
    ],
)
def test_mistakes_are_errors(small, query, message):
    with pytest.raises(psycopg.Error, match=message) as caught:
        rows(small, query)
    assert caught.value.sqlstate != "XX000"


@pytest.mark.parametrize(
    ("ending", "part"),
    [
        ("when close > the average of close in 2024", "the condition"),
        ("top 1 by the return of stock in 2024", '"top"'),
        ("when close > the average of close in 2023 and date is in 2024", None),
        ("when close > the last known (the average of close over all days by month)", None),
    ],
)
def test_a_figure_that_reads_the_future_gets_a_notice(small, ending, part):
    notices = notices_of(small)
    rows(small, f"for each stock select close {ending}")
    assert notices == [f"{part} reads the future, in a figure for a period"] * bool(part)


def test_the_latest_date_says_how_many_stocks_end_earlier(small):
    notices = notices_of(small)
    rows(small, "for each stock in (a, b) select close when date is latest")
    rows(small, "select close of c when date is latest")
    assert notices == []
    rows(small, "for each stock select close when date is latest")
    assert notices == ["the latest date is 2024-02-02, and 1 of the 3 stocks ends earlier"]


def test_ties_share_their_average_rank(small):
    # A and B are up 10%, and C more.
    query = "for each stock select the {} of ret when date is 2024-01-02"
    assert values(small, query.format("rank")) == [2, 2, 1]
    assert values(small, query.format("percentile")) == [50, 50, 100]
    assert values(small, query.format("decile")) == [5, 5, 10]


def test_one_universe_holds_at_every_depth(small):
    query = "select the max of the rank of close across stocks in {} when date is 2024-01-02"
    assert values(small, query.format("energy")) == [2]
    assert values(small, query.format("(b)")) == [1]


def test_a_definition_passes_its_arguments_on(small):
    command(small, "define inner(n, d) as the n day sum of close + the last of close on d")
    command(small, "define outer(n, d) as inner(n, d) + 1")
    assert values(small, 'select outer(2, "2024-01-03") of a when date is latest') == [342]


def test_a_span_counts_the_bars_of_a_choice(db):
    # A month before 28 February is before the bar of 31 January.
    load(db, "date,close\n2022-12-30,1\n2023-01-31,2\n2023-02-28,3\n", "X")
    for operand in ["if monthly x > 0 then 1 else 0", "if monthly x > 0 and monthly x < 9 then 1"]:
        assert values(db, f"select the 1 month sum of ({operand})") == [1, 1, 1]


@pytest.mark.parametrize(
    ("call", "series"),
    [
        ("period_sum(x, '2024-01-02', '2024-01-01')", "{}"),
        ("period_sum(x, '0001-01-01', '9999-12-31', '1 week')", "{0001-01-01: 1, 9999-12-31: 2}"),
        ("at_end(x, '1 week')", "{0001-01-07: 1, 9999-12-31: 2}"),
        ("at_end('{}')", "{}"),
        ("spread(x, x, '1 year')", "{0001-01-01: 1, 9999-12-31: 2}"),
        ("spread(x, x)", "{0001-01-01: 2, 9999-12-31: 2}"),
        ("next_volatility(x, 5)", "{}"),
    ],
)
def test_operations_reach_the_ends_of_the_calendar(db, call, series):
    both_ends = "CAST('{0001-01-01: 1, 9999-12-31: 2}' AS mimsy.series) AS x"
    assert one(db, f"SELECT mimsy.{call}::text FROM {both_ends}") == series


def test_a_saved_view_of_figures_stays_current(small):
    command(small, "select the return of a month to date as r save as view 'month'")
    load(small, "date,close\n2024-03-01,121\n", "A")
    assert one(small, "SELECT r FROM month") == pytest.approx(0.1)


def test_another_role_gets_figures_only_from_what_it_may_read(roles):
    load(roles.keeper, "symbol,name,sector\nIBM,IBM,Tech\nKO,Coke,Drinks\n")
    query = "for each stock select the return of stock year to date as r {}"
    assert rows(roles.reader, query.format("order by r desc")) == "KO 01-04 0.04, IBM 01-04 -0.01"
    labelled = query.format('when sector is "Tech" limit 1')
    assert rows(roles.reader, labelled) == "IBM 01-04 -0.01"
    statement = one(roles.reader, "SELECT mimsy.sql(%s)", labelled)
    assert [row[0] for row in roles.reader.execute(statement)] == ["IBM"]
    for text in [labelled, query.format("top 1 by r"), "select the 2 day sharpe of ibm"]:
        with pytest.raises(psycopg.Error):
            rows(roles.guest, text)


def test_changed_meanings_on_the_real_history(db, data):
    assert run_client(db, "load", data / "history").returncode == 0
    notices = notices_of(db)
    query = 'select the 1 month pcmove of monthly ibm when date is in "January 2010"'
    assert values(db, query) == [pytest.approx(-6.5, abs=0.05)]
    assert notices == []

    query = "select the 60 day beta of {0} aapl with {0} sp500 when date is latest"
    assert values(db, query.format("")) == [pytest.approx(0.87, abs=0.005)]
    assert values(db, query.format("close of")) == [pytest.approx(0.12, abs=0.005)]

    # The 28 that fell share the places from 2 to 29.
    day, _ = db.execute(
        "SELECT date, value FROM mimsy('select the count of (close is down) across stocks"
        " when the count of (close is up) across stocks = 1') WHERE value = 28"
    ).fetchone()
    query = f"for each stock select the decile of (if close is up then 1 else 0) when date is {day}"
    assert sorted(values(db, query)) == [5] * 28 + [10]
