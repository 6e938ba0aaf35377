"""EXPLAIN shows a query's passes, steps and SQL, and EXPLAIN ANALYZE what each did."""

import xml.etree.ElementTree as ElementTree

import pytest
from fixtures.support import call, make_market, notices_of, one, passes_of
from psycopg import errors

TOP = "for each stock select close when date is 2020-01-05 and close > 250 top 2 by close"
WITH_SQL = 'for each stock select the 2 day most of eps when "news(Symbol, Date)"'


@pytest.fixture(autouse=True)
def prices(db):
    make_market(db, 5, 10)
    db.execute(
        "CREATE TABLE earnings AS SELECT symbol, date, 1 AS eps FROM prices;"
        "CREATE TABLE news AS SELECT 'S1' AS symbol, date '2020-01-03';"
        "SELECT mimsy.attach('earnings'), mimsy.define_aggregate('most', 'max(float8)')"
    )


def explain(db, statement, options="COSTS OFF"):
    return "\n".join(line for (line,) in db.execute(f"EXPLAIN ({options}) {statement}"))


def test_each_pass_has_its_stocks_rows_and_times(db):
    top, answer = passes_of(db, call(TOP))
    assert (top["Stocks"], top["Actual Rows"], top["Gives"][:5]) == (5, 3, "top 2")
    assert (answer["Stocks"], answer["Actual Rows"]) == (2, 2)
    read = top["Steps"][0]
    assert read["Expression"].startswith("read close from 2020-01-05 to 2020-01-05")
    assert (read["Runs"], read["Days"]) == (5, 15)
    assert 0 < read["Time"] < top["Actual Total Time"]


def test_a_prefilter_spares_the_later_steps(db):
    query = "for each stock select log(close) when date is 2020-01-05 and close > 450"
    runs = {
        s["Expression"][:4]: (s["Runs"], s["Prefilter"])
        for s in passes_of(db, call(query))[0]["Steps"]
    }
    assert (runs["more"], runs["log("]) == ((5, True), (1, False))


def test_a_summary_counts_its_events(db):
    (node,) = passes_of(db, call("for each stock summarize close when close > 505"))
    assert (node["Gives"][:7], node["Actual Rows"]) == ("summary", 4)


@pytest.mark.parametrize("options", ["COSTS OFF", "ANALYZE, VERBOSE, BUFFERS"])
def test_what_only_sql_can_read_has_its_own_plan(db, options):
    text = explain(db, call(WITH_SQL), options)
    assert text.count("Custom Scan (Mimsy SQL)") == 3
    for part in ("news", "Source: public.earnings", "WindowAgg"):
        assert part in text
    assert "Mimsy SQL" in explain(db, call(WITH_SQL), f"{options}, FORMAT YAML")
    assert one(db, f"EXPLAIN ({options}, FORMAT JSON) {call(WITH_SQL)}")[0]["Plan"]["Plans"]
    ElementTree.fromstring(explain(db, call(WITH_SQL), f"{options}, FORMAT XML"))


def test_plain_explain_runs_nothing(db):
    assert explain(db, call("define twice as 2 * close")) == "Custom Scan (Mimsy)"
    assert one(db, "SELECT count(*) FROM mimsy.definitions WHERE name = 'twice'") == 0
    assert "Pass" not in explain(db, "SELECT * FROM mimsy('select s' || 1 / (0 * random())::int)")


def test_a_plan_is_shown_only_to_those_who_may_run_it(connect):
    with pytest.raises(errors.InsufficientPrivilege):
        explain(connect(user="guest"), call(TOP))


@pytest.mark.parametrize("query", [TOP, WITH_SQL, "select portfolio value of mine"])
def test_auto_explain_logs_a_plan_after_its_snapshot_has_gone(db, query):
    db.execute(call("create mine (S1 1 1)"))
    db.execute(
        "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0;"
        "SET auto_explain.log_analyze = on; SET auto_explain.log_level = notice"
    )
    notices = notices_of(db)
    db.execute(call(query))
    assert "Custom Scan (Mimsy Pass)" in notices[-1]


def test_a_source_that_asks_mimsy_is_not_shown_within_itself_for_ever(db):
    db.execute(
        "CREATE VIEW doubled AS SELECT * FROM mimsy.rows('for each stock select 2 * close')"
        " AS t (symbol text, date date, twice float8);"
        "SELECT mimsy.attach('doubled')"
    )
    plan = explain(db, call("for each stock select twice"), "ANALYZE")
    assert 1 <= plan.count("Source: public.doubled") < 5
