"""Tear sheets and correlation matrices agree with pandas, wherever and by whomever they are run."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import psycopg
import pytest
from fixtures.metering import NOISY
from fixtures.sharding import spread
from fixtures.support import command, insist_on_helpers, load, one, run_client
from reference import factor_sheet as reference

SVG = "{http://www.w3.org/2000/svg}"
ANALYZE = "for each stock analyze the 10 day pcmove of close as momentum, score"
CORRELATE = "for each stock correlate ret"
CALENDAR = pd.bdate_range("2019-01-01", periods=420)


def made_up_stock(rng, number):
    """Its prices are in coarse ticks and its scores are few, so both returns and factors tie."""
    first = rng.choice([0, 0, rng.integers(300)])
    end = rng.choice([len(CALENDAR), len(CALENDAR), rng.integers(first + 2, len(CALENDAR))])
    days = CALENDAR[first:end][rng.random(end - first) >= rng.choice([0, 0.02, 0.3])]
    if number == 0:
        # After so long a gap, the symbol is another company's.
        days = CALENDAR[:50].append(CALENDAR[350:])
    close = np.maximum(rng.choice([40, 80]) + rng.integers(-1, 2, len(days)).cumsum(), 10) / 10
    frame = pd.DataFrame({"symbol": f"S{number:02}", "date": days, "close": close})
    return frame.assign(
        dividend=np.where(rng.random(len(days)) < 0.02, 0.05, np.nan),
        score=np.where(rng.random(len(days)) < 0.1, np.nan, rng.integers(0, 6, len(days))),
    )


def made_up_market(db, seed):
    rng = np.random.default_rng(seed)
    market = pd.concat([made_up_stock(rng, number) for number in range(24)], ignore_index=True)
    load(db, market.to_csv(index=False))
    stocks = market.groupby("symbol")
    ret = (market.close + market.dividend.fillna(0)) / stocks.close.shift() - 1
    return market.assign(ret=ret.where(stocks.date.diff() <= reference.LONGEST_HALT))


@pytest.fixture
def market(db):
    return made_up_market(db, 0)


@pytest.fixture
def history(db, data):
    assert run_client(db, "load", data / "history").returncode == 0
    # The index is not a stock.
    frames = [
        pd.read_csv(path, parse_dates=["Date"], float_precision="round_trip").assign(
            symbol=path.stem, ret=lambda frame: frame["Adj Close"].pct_change()
        )
        for path in sorted((data / "history").glob("*.csv"))
        if path.stem != "SP500"
    ]
    return pd.concat(frames, ignore_index=True).rename(columns=str.lower)


def momentum(market, days):
    return 100 * (market.close / market.groupby("symbol").close.shift(days) - 1)


def sheet(db, query, source="mimsy.factor(%s)"):
    rows = db.execute(f"SELECT * FROM {source}", [query], binary=True)
    return {tuple(key): value for *key, value in rows}


def assert_agrees(db, query, expected):
    assert sheet(db, query) == pytest.approx(expected, rel=1e-9, abs=1e-12)


def assert_made_up_agrees(db, query, market, **options):
    factors = {"momentum": momentum(market, 10), "score": market.score}
    assert_agrees(db, query, reference.sheet(market, factors, **options))


@pytest.mark.parametrize("seed", range(3))
def test_a_ragged_market_agrees_with_pandas(db, seed):
    assert_made_up_agrees(db, ANALYZE, made_up_market(db, seed))


@pytest.mark.parametrize(
    ("clauses", "options"),
    [
        ("at the close", {"delay": 0}),
        ("over 2 and 60 days by tercile", {"horizons": [2, 60], "quantiles": 3}),
        ("over 3 days by quartile", {"horizons": [3], "quantiles": 4}),
        ("over 3 days by decile", {"horizons": [3], "quantiles": 10}),
        ("over 1 day by 7 quantiles", {"horizons": [1], "quantiles": 7}),
    ],
)
def test_other_horizons_quantiles_and_starts_agree_with_pandas(db, market, clauses, options):
    assert_made_up_agrees(db, f"{ANALYZE} {clauses}", market, **options)


@pytest.mark.parametrize(
    ("condition", "rule"),
    [
        ("close > 8.05", lambda market: market.close > 8.05),
        ("date is on friday", lambda market: market.date.dt.weekday == 4),
        ("date is in 2019", lambda market: market.date.dt.year == 2019),
    ],
)
def test_a_condition_chooses_rows_and_cuts_no_return_short(db, market, condition, rule):
    assert_made_up_agrees(db, f"{ANALYZE} when {condition}", market, passes=rule(market))


def test_a_stock_counts_while_it_is_a_member_and_its_return_runs_on(db, market):
    rng = np.random.default_rng(1)
    stays = pd.DataFrame({"group": "club", "symbol": market.symbol.unique()[:18]})
    stays["start"] = rng.choice(CALENDAR[:100], len(stays))
    stays["end"] = pd.Series(rng.choice(CALENDAR[200:], len(stays) - 5))
    load(db, stays.to_csv(index=False), feed="members")
    rows = market.merge(stays, on="symbol")
    passes = (rows.date >= rows.start) & ~(rows.date >= rows.end)
    assert_made_up_agrees(db, ANALYZE.replace("stock", "stock in club"), rows, passes=passes)


def test_the_real_history_agrees_with_pandas(db, history):
    query = "for each stock analyze the 126 day pcmove of close as momentum"
    assert_agrees(db, query, reference.sheet(history, {"momentum": momentum(history, 126)}))


@pytest.mark.parametrize("source", ["market", "history"])
def test_correlations_agree_with_pandas(db, request, source):
    returns = request.getfixturevalue(source).pivot(index="date", columns="symbol", values="ret")
    rows = db.execute("SELECT * FROM mimsy.correlations(%s)", [CORRELATE]).fetchall()
    ours = pd.DataFrame(rows, columns=["symbol", "other", "days", "correlation"])
    matrices = ours.pivot(index="symbol", columns="other").astype(float)
    known = returns.notna().astype(int)
    np.testing.assert_array_equal(matrices.days, known.T @ known)
    np.testing.assert_allclose(matrices.correlation, returns.corr(), rtol=1e-9, atol=1e-12)


def reports(db):
    return sheet(db, ANALYZE), sheet(db, CORRELATE, "mimsy.correlations(%s)")


@pytest.mark.usefixtures("market")
def test_threads_change_no_bit(db):
    db.execute("SET max_parallel_workers_per_gather = 0")
    expected = reports(db)
    db.execute("RESET max_parallel_workers_per_gather")
    for leader_takes_part in (True, False):
        insist_on_helpers(db, leader_takes_part)
        assert reports(db) == expected


def test_shards_change_no_bit(db, market, shard_servers):
    expected = reports(db)
    spread(db, shard_servers)
    # The dividends on record belong to the table that was replaced.
    load(db, market[["symbol", "date", "dividend"]].dropna().to_csv(index=False))
    assert reports(db) == expected


def test_a_sheet_that_spills_changes_no_bit(db):
    db.execute(NOISY.format(300, 4000))
    query = "for each stock analyze close, the 5 day move of close over 5 days"
    # With no room for temporary files, a query fails just if it needs one.
    db.execute("SET temp_file_limit = 0")
    expected = sheet(db, query)
    db.execute("SET mimsy.max_memory = '32MB'")
    with pytest.raises(psycopg.errors.ConfigurationLimitExceeded, match="temp_file_limit"):
        sheet(db, query)
    db.execute("RESET temp_file_limit")
    assert sheet(db, query) == expected


def test_a_role_analyzes_only_what_it_may_read(roles):
    query = "for each stock analyze close over 1 day by 2 quantiles at the close"
    pairs = "SELECT array_agg(symbol || other) FROM mimsy.correlations(%s)"
    assert sheet(roles.reader, query)["close", 1, "q1"] == pytest.approx((1 / 50 + 1 / 51) / 2)
    assert sheet(roles.reader, query)["close", 1, "q2"] == pytest.approx(0)
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        sheet(roles.guest, query)
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        one(roles.guest, pairs, CORRELATE)
    roles.keeper.execute(
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY drinks ON prices USING (symbol = 'KO')"
    )
    assert sheet(roles.reader, query)["close", 1, "q2"] == pytest.approx((1 / 50 + 1 / 51) / 2)
    assert one(roles.reader, pairs, CORRELATE) == ["KOKO"]


@pytest.mark.usefixtures("market")
def test_a_saved_sheet_stays_and_a_view_follows_the_prices(db):
    def rows(source):
        return set(db.execute(f"SELECT * FROM {source}"))

    fresh = f"mimsy.factor($${ANALYZE}$$)"
    before = rows(fresh)
    command(db, f"{ANALYZE} save as kept")
    command(db, f"{ANALYZE} save as view live")
    db.execute("DELETE FROM prices WHERE symbol = 'S01'")
    assert rows("kept") == before != rows(fresh) == rows("live")


def words_printed(db, query):
    return [
        line.replace("|", " ").split() for line in run_client(db, "-c", query).stdout.split("\n")
    ]


@pytest.mark.usefixtures("market")
def test_the_client_prints_a_table_for_each_factor_and_a_graph(db):
    figures, lines = sheet(db, ANALYZE), words_printed(db, ANALYZE)
    for name in ("momentum", "score"):
        table = lines[lines.index([f"{name}:"]) :][:15]
        assert table[1] == ["1", "day", "5", "days", "21", "days"]
        assert ["ic", *(f"{figures[name, days, 'ic']:.3f}" for days in (1, 5, 21))] in table
        assert ["q5", *(f"{figures[name, days, 'q5']:.3%}" for days in (1, 5, 21))] in table
    assert ["q1", "q2", "q3", "q4", "q5"] in lines


def test_the_client_prints_correlations_as_a_matrix(db, market):
    expected = market.pivot(index="date", columns="symbol", values="ret").corr().S01.S02
    lines = words_printed(db, "for each stock in (s01, s02) correlate ret")
    assert lines[0] == ["S01", "S02"]
    assert lines[2:4] == [["S01", "1.00", f"{expected:.2f}"], ["S02", f"{expected:.2f}", "1.00"]]


@pytest.mark.usefixtures("market")
def test_the_graph_has_a_bar_at_each_quantile_for_each_factor_and_horizon(db):
    picture = ElementTree.fromstring(one(db, "SELECT mimsy.graph(%s)", f"{ANALYZE} when score < 5"))
    assert picture.tag == f"{SVG}svg"
    assert [bars.get("d").count("M") for bars in picture.findall(".//*[@class='bars']")] == [5] * 6
    assert {"q1", "q5"} <= {text.text for text in picture.iter(f"{SVG}text")}


@pytest.mark.usefixtures("market")
def test_a_sheet_of_no_rows_has_no_values(db):
    assert set(sheet(db, f"{ANALYZE} when close < 0").values()) == {None}


def assert_refused(db, function, messages):
    for query, message in messages.items():
        with pytest.raises(psycopg.Error, match=message):
            sheet(db, query, f"mimsy.{function}(%s)")


@pytest.mark.usefixtures("market")
def test_reading_the_future_is_an_error(db):
    command(db, "define tomorrow_close as close 1 day later")
    endings = [
        ", close 1 day later",
        ", the next 5 day pcmove of close",
        ", the rank of (close 1 day later)",
        ", close / the average of close over all days",
        ", days until (close > 5)",
        ", tomorrow_close",
        " when close 2 days later > 5",
    ]
    assert_refused(db, "factor", {ANALYZE + end: "cannot read the future" for end in endings})


@pytest.mark.usefixtures("market")
def test_a_mistake_is_named(db):
    sheets = {
        f"{ANALYZE} over 0 days": "each of at least 1 day",
        f"{ANALYZE} over 1.5 days": "a horizon needs a whole number",
        f"{ANALYZE} over 1 month": 'expected "days"',
        f"{ANALYZE} over 99999999999 days": "a horizon cannot count more than",
        f"{ANALYZE} by 1 quantiles": "from 2 to 100 quantiles",
        f"{ANALYZE} by 101 quantiles": "from 2 to 100 quantiles",
        f"{ANALYZE} by sector": 'expected "quintile"',
        f"{ANALYZE} top 3 by close": 'but found "top"',
        f"{ANALYZE}, clsoe": 'Did you mean "close"',
        f"{ANALYZE}, 1": "is a constant",
        "for each stock analyze": "expected a series",
        CORRELATE: 'begins "for each stock analyze"',
    }
    matrices = {
        f"{CORRELATE}, close": "takes one series",
        ANALYZE: 'begins "for each stock correlate"',
    }
    assert_refused(db, "factor", sheets)
    assert_refused(db, "correlations", matrices)


@pytest.mark.usefixtures("market")
def test_leaving_out_for_each_stock_is_named(db):
    assert_refused(db, "factor", {"analyze close of s01": "for each stock"})
    assert_refused(db, "correlations", {"correlate ret": "for each stock"})
