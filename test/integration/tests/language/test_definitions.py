"""Recursive definitions, defaults, and names of one's own that Mimsy also has."""

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES, ask, command, load, one, values

PRICES = """Symbol,Date,Close,Volume
A,2024-01-02,10,1
A,2024-01-03,14,0
A,2024-01-04,8,2
A,2024-01-05,12,4
B,2024-01-03,20,1
B,2024-01-04,6,1
C,2024-01-04,7,1
"""
INDICATORS = ["adx", "cci", "hull", "mfi", "obv", "vwap"]
BUILT_IN_NAMES = ["adx", "vwap", "sign", "round", "slope", "typical_price"]
RATCHET = "define ratchet(x = close) as max(x, ratchet 1 day ago - 1) starting at 0"


@pytest.fixture
def small(db):
    load(db, PRICES)
    return db


@pytest.fixture
def large(db):
    db.execute(MADE_UP_PRICES)
    return db


def assert_refused(db, text, message):
    with pytest.raises(psycopg.Error, match=message) as caught:
        command(db, text)
    assert not isinstance(caught.value, psycopg.InternalError | psycopg.OperationalError), text


def test_a_definition_builds_on_its_previous_value(small):
    for body, expected in {
        "P + close starting at 100": [110, 124, 132, 144],
        "(P + close) / 2 starting at close": [10, 12, 10, 11],
        "max(close, P - 1) starting at 0": [10, 14, 13, 12],
        "if close is up then P + 1 else 0 starting at 0": [1, 0, 1],
        # The start has no value on the first day, so that is not one of the definition's.
        "P + close starting at close 1 day ago": [24, 32, 44],
        # A day with no result leaves the previous value as it was.
        "P / volume + close starting at 2": [12, 14, 15.5],
        "if close > P then close starting at 0": [10, 14],
        "P * close * 1e150 starting at 1": [1e151, 1.4e302],
    }.items():
        command(small, f"define own as {body.replace('P', 'own 1 day ago')}")
        assert values(small, "select own of a") == pytest.approx(expected), body


def test_each_stock_starts_afresh_whatever_dates_are_shown(small):
    command(small, RATCHET)
    assert values(small, "for each stock select ratchet when date is 2024-01-04") == [13, 19, 7]


def test_a_previous_value_may_pass_through_a_plain_definition(small):
    command(small, "define half(x) as x / 2")
    command(small, "define own as half(own 1 day ago) + close starting at 0")
    assert values(small, "select own of a") == [10, 19, 17.5, 20.75]


def test_a_recursion_that_has_no_meaning_is_refused(small):
    command(small, RATCHET)
    for body, message in {
        "own 1 day ago + close": "in terms of itself",
        "own + close starting at 0": "in terms of itself",
        "own 2 days ago + close starting at 0": "in terms of itself",
        "close starting at 0": "does not use its previous value",
        "the 2 day average of (own 1 day ago) + close starting at 0": "of the same day",
        "the rank of (own 1 day ago) + close starting at 0": "of the same day",
        "own 1 day ago + 1 starting at 0": "series, whose days it takes",
        "own 1 day ago + close starting at own 1 day ago": "cannot be used in a start",
        "ratchet(own 1 day ago) + close starting at 0": "another recursive definition",
    }.items():
        assert_refused(small, f"define own as {body}", message)


def test_defaults_fill_the_arguments_that_are_left_off(small):
    command(small, "define lifted(x = close, n = 2, k = -1) as the (n + 1) day max of x + k")
    for call, expected in {
        "lifted of a": [13, 13],
        "lifted(volume of a)": [1, 3],
        "lifted(a, 3)": [13],
        "lifted(a, 1, 0.5)": [14.5, 14.5, 12.5],
        "the 1 day lifted of volume of a": [0, 1, 3],
    }.items():
        assert values(small, f"select {call}") == expected, call
    assert_refused(small, "select lifted(a, 1, 2, 3)", "not 4")
    assert_refused(small, "select the 1 month lifted of a", "in days")


def test_defaults_are_those_of_the_stock_that_a_definition_is_applied_to(small):
    command(small, "define traded(x = volume, n = 1, y = close) as the n day sum of x * y")
    assert values(small, "select traded of a") == [10, 0, 16, 48]


def test_a_computed_window_must_be_a_count_of_days(small):
    for count in ["5 / 2", "1 - 1", "0 - 2", "1 / 0", "10 ^ 30"]:
        assert_refused(small, f"select the ({count}) day sum of a", "whole number of days")


@pytest.mark.parametrize("kind", ["definition", "column", "aggregate"])
def test_a_name_of_ones_own_wins_and_changes_no_other_indicator(large, kind):
    def indicators(but):
        return [ask(large, f"select {name} of ibm") for name in INDICATORS if name != but]

    # No aggregate may have the name of a rank across stocks.
    for name in BUILT_IN_NAMES + ["quintile"] * (kind != "aggregate"):
        before = indicators(name)
        own, same = f"{name} of ibm", "2 * low of ibm"
        with large.transaction(force_rollback=True):
            if kind == "definition":
                command(large, f"define {name} as 2 * low")
            elif kind == "column":
                large.execute(
                    "CREATE TABLE extra USING fastarray AS"
                    f" SELECT symbol, date, 2 * low AS {name} FROM prices;"
                    "SELECT mimsy.attach('extra')"
                )
            else:
                large.execute("SELECT mimsy.define_aggregate(%s, 'max(float8)')", [name])
                own, same = f"the 5 day {name} of ibm", "the 5 day max of ibm"
            assert ask(large, f"select {own}") == ask(large, f"select {same}"), name
            assert indicators(name) == before, name


def test_a_definition_with_arguments_wins_over_a_function_or_an_aggregate(large):
    before, expected = ask(large, "select hull of ibm"), ask(large, "select the 5 day max of ibm")
    for name in ["floor", "round", "sign", "slope", "adx"]:
        command(large, f"define {name}(x, n = 5) as the n day max of x")
        assert ask(large, f"select {name}(ibm)") == expected, name
        assert ask(large, f"select the 5 day {name} of ibm") == expected, name
    assert ask(large, "select hull of ibm") == before


def test_another_role_keeps_the_built_in_meaning(roles):
    command(roles.tinker, "define obv as close")
    command(roles.tinker, "define sign(x) as x + 1")
    command(roles.tinker, RATCHET)
    assert values(roles.tinker, "select obv of ibm") == [100, 110, 99]
    assert values(roles.tinker, "select sign(ibm)") == [101, 111, 100]
    assert values(roles.reader, "select obv of ibm") == [20, 10]
    assert values(roles.reader, "select sign(ibm)") == [1, 1, 1]
    assert_refused(roles.reader, "select ratchet of ibm", "unknown")


def test_a_published_recursion_needs_the_right_to_read_its_prices(roles):
    command(roles.keeper, RATCHET)
    assert values(roles.reader, "select ratchet of ibm") == [100, 110, 109]
    with pytest.raises(psycopg.ProgrammingError):
        command(roles.guest, "select ratchet of ibm")


def test_a_loaded_ticker_takes_the_bare_name_of_an_indicator(large):
    indicator = ask(large, "select cci of ko")
    large.execute(
        "INSERT INTO prices SELECT 'CCI', date, close, high, low FROM prices WHERE symbol = 'KO'"
    )
    assert ask(large, "select cci") == ask(large, "select ko")
    for query in [
        "select cci of ko",
        "select cci of cci",
        "for each stock in (ko) select cci of stock",
    ]:
        assert ask(large, query) == indicator, query
    assert_refused(large, "for each stock select cci", "both a symbol and an indicator")


def test_a_definition_that_goes_across_stocks_may_be_asked_of_one(large):
    for body in [
        "the rank of close",
        "the zscore of close across stocks",
        "the quintile of close within its sector",
        "close winsorized at 25%",
        "close neutral to sector and volume",
    ]:
        command(large, f"define own as {body}")
        rows = large.execute(
            "SELECT date::text, value FROM mimsy('for each stock select own') WHERE symbol = 'IBM'"
        )
        assert ask(large, "select own of ibm") == rows.fetchall() != [], body


def test_sql_runs_the_program_of_a_recurrence(small):
    statement = "SELECT mimsy.recurrence('100 previous $1 add', mimsy.series('B', 'close'))::text"
    assert one(small, statement) == "{2024-01-03: 120, 2024-01-04: 126}"


def test_sql_refuses_a_bad_program_or_input(small):
    for program in [
        *["", "0", "0 1 2", "0 add", "0 $1 $1 choose", "previous previous"],
        *["0 $", "0 $0", "0 $2", "0 $-1", "0 $99999999999999999999"],
        *["0 $1 frob", "0 $1 3 average", "0 1e999"],
    ]:
        with pytest.raises(psycopg.DataError, match="not a program"):
            small.execute("SELECT mimsy.recurrence(%s, mimsy.series('A', 'close'))", [program])
    for inputs in ["5", "'abc'", "VARIADIC ARRAY[mimsy.series('A', 'close')]"]:
        with pytest.raises(psycopg.ProgrammingError, match="must be series"):
            small.execute(f"SELECT mimsy.recurrence('0 $1', {inputs})")


def test_the_edges_of_a_statistic_give_plain_results(small):
    last, each = "when date is 2024-01-04", "for each stock select"
    for query, expected in {
        "select the 4 day 0% quantile of a": [8],
        "select the 4 day 100% quantile of a": [14],
        f"select the 0% quantile of close across stocks {last}": [6],
        f"select the 100% quantile of close across stocks {last}": [8],
        f"{each} close winsorized at 0% {last}": [8, 6, 7],
        f"{each} close winsorized at 50% {last}": [7, 7, 7],
        f"{each} the quantile of close out of 1 {last}": [1, 1, 1],
        f"{each} the scale of (0 * close) across stocks": [],
        "for each stock in (c) select the zscore of close across stocks": [],
        "for each stock in (c) select the scale of close across stocks": [1],
        "for each stock in (c) select close neutral to volume": [0],
        "select the 1 day rank of c": [1],
        "select the 1 day mean_deviation of c": [0],
        "select the 1 day slope of c": [],
        "select the 2 day skew of b": [],
        "select the 4 day kurtosis of (a * 1e300)": [-1.2],
        "select the 2 day slope of (b * 1e300)": [-1.4e301],
        f"{each} the zscore of (close * 1e300) across stocks {last}": [1, -1, 0],
        "select round(c * 1e300)": [7e300],
        "select round(c, 15)": [7],
        "select round(c, -15)": [0],
    }.items():
        assert values(small, query) == pytest.approx(expected), query


def test_a_level_or_a_count_out_of_range_is_refused(small):
    for attribute, message in {
        "the 2 day 101% quantile of close": "0% to 100%",
        "close winsorized at 60%": "50%",
        "the quantile of close out of 2.5": "whole number",
        "round(close, 400)": "digits",
        "round(close, 1.5)": "digits",
        "the 2 day quantile of close": "does not say which",
    }.items():
        assert_refused(small, f"for each stock select {attribute}", message)
