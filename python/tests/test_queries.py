"""Each kind of statement gives, as a frame, what its SQL function gives."""

import datetime
import decimal
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from fixtures.support import one

import mimsy

RULES = "buy when close is up, sell when close is down, costs 5 bp"
BACKTEST = f"backtest ibm {RULES}, stop loss 20%"
SWEEP = (
    "backtest ibm buy when close > the n day average, sell otherwise, costs 5 bp, for n in (5, 9)"
)
ANSWERS = [
    ("query", "rows", "select ibm, the 30 day average of dec as slow"),
    ("query", "rows", "for each stock select close, close / 7 as part order by part desc limit 99"),
    ("query", "rows", "for each stock select close repeated for 3 days when close is down 5%"),
    ("query", "rows", "for each stock select close when close < 0"),
    ("query", "rows", "graph ibm when date is in 1990"),
    ("query", "summary", "for each stock summarize the pcmove of close"),
    ("query", "summary", "for each stock summarize the pcmove of close by year"),
    ("query", "factor", "for each stock analyze the 5 day pcmove of close"),
    ("query", "correlations", "for each stock correlate the pcmove of close"),
    ("query", "backtest", BACKTEST),
    ("query", "backtest", SWEEP),
    ("equity", "rows", BACKTEST),
    ("equity", "rows", f"backtest for each stock {RULES}, each separately"),
    ("trades", "trades", BACKTEST),
    ("trades", "trades", "backtest ibm buy and hold"),
    ("trades", "trades", "backtest ibm buy when close < 0, sell otherwise"),
    ("orders", "orders", "backtest for each stock hold the top 3 by close, rebalanced daily"),
]


def from_sql(other, function, text):
    columns = one(other, "SELECT columns FROM mimsy.describe(%s)", text)
    call = f"mimsy.{function}(%s)" + (f" AS t({columns})" if function == "rows" else "")
    rows = other.execute(f"SELECT * FROM {call}", [text], binary=True)
    return [column.name for column in rows.description], rows.fetchall()


def plain(cell):
    return None if pd.isna(cell) else cell.date() if isinstance(cell, pd.Timestamp) else cell


@pytest.mark.filterwarnings("ignore::mimsy.Notice")
def test_pandas_frames_have_the_rows_of_sql(market, other):
    for method, function, text in ANSWERS:
        frame = getattr(market, method)(text)
        rows = [tuple(map(plain, row)) for row in frame.itertuples(index=False)]
        assert (list(frame.columns), rows) == from_sql(other, function, text), text


@pytest.mark.filterwarnings("ignore::mimsy.Notice")
def test_polars_frames_have_the_rows_of_sql(market, other, pl):
    for method, function, text in ANSWERS:
        frame = getattr(market.polars, method)(text)
        names, rows = from_sql(other, function, text)
        rows = [tuple(json.dumps(x) if isinstance(x, dict) else x for x in row) for row in rows]
        assert (frame.columns, frame.rows()) == (names, rows), text
        assert set(frame.dtypes) <= {pl.String, pl.Date, pl.Int64, pl.Float64}


@pytest.mark.parametrize("condition", ["close is up", "close < 0"])
def test_the_types_do_not_depend_on_there_being_rows(market, condition):
    frame = market.query(f"for each stock select close repeated for 2 days when {condition}")
    assert [dtype.kind for dtype in frame.dtypes] == list("OMiMf")
    assert frame["symbol"].dtype == pd.Series(["IBM"]).dtype


def test_a_frame_can_be_changed(market):
    frame = market.query("for each stock select close")
    frame.loc[0] = ["NEW", pd.Timestamp("2000-01-01"), 1.5]
    assert frame.iloc[0].tolist() == ["NEW", pd.Timestamp("2000-01-01"), 1.5]


def test_an_answer_of_many_chunks(market, other):
    text = "for each stock select close repeated for 20 days"
    frame, (_, rows) = market.query(text), from_sql(other, "rows", text)
    assert one(other, "SELECT max(chunk) FROM mimsy.columns(%s)", text) > 2
    assert frame["symbol"].tolist() == [row[0] for row in rows]
    assert frame["close"].tolist() == [row[-1] for row in rows]


def test_a_column_for_each_stock(market):
    closes = market.by_stock("for each stock in (ko, ibm) select close when close > 55")
    assert list(closes.columns) == ["IBM", "KO"]
    assert closes.index.is_monotonic_increasing
    alone = market.query("select ko when ko > 55").set_index("date")["ko"]
    pd.testing.assert_series_equal(closes["KO"].dropna(), alone, check_names=False)
    both = market.by_stock("for each stock in (ko, ibm) select close, volume")
    assert both["volume", "KO"].tolist() == market.query("select volume of ko as v")["v"].tolist()
    steps = market.by_stock("for each stock select close repeated for 2 days when close is up")
    assert steps.index.names == ["event", "step", "date"]
    assert market.by_stock("for each stock select close when close < 0").empty
    with pytest.raises(mimsy.Error, match="for each stock"):
        market.by_stock("select ibm")
    with pytest.raises(mimsy.Error, match="give it to query"):
        market.by_stock("for each stock summarize close")


@pytest.mark.filterwarnings("ignore::mimsy.Reading")
@pytest.mark.parametrize(
    "rest",
    [
        "close when close > 55 order by close desc",
        "volume, close 9 days ago when close > 60",
        "close repeated for 3 days when close is down more than 5%",
    ],
)
def test_by_stock_is_the_pivot_of_the_rows(market, other, rest):
    other.execute("DELETE FROM prices WHERE (date - '1989-01-01' + length(symbol)) % 4 = 0")
    rows = market.query(f"for each stock select {rest}")
    keys = [name for name in rows if name in ("event", "step", "date")]
    expected = rows.pivot(index=keys, columns="symbol").sort_index()
    expected = expected.droplevel(0, axis=1) if "," not in rest else expected
    found = market.by_stock(f"for each stock select {rest}")
    pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize("day", ["0001-01-01", "1700-01-01", "1969-12-31", "9999-12-31"])
def test_a_distant_date_is_right_or_refused(market, other, day):
    other.execute("INSERT INTO prices (symbol, date, close) VALUES ('IBM', %s, 1)", [day])
    if pd.__version__ < "2" and not "1678" < day < "2262":
        with pytest.raises(pd.errors.OutOfBoundsDatetime):
            market.query("select ibm")
    else:
        assert np.datetime64(day) in market.query("select ibm")["date"].to_numpy()


def test_a_column_for_each_stock_in_polars(market, pl):
    text = "for each stock in (ko, ibm) select close when close > 55"
    closes = market.polars.by_stock(text)
    assert closes.columns == ["date", "IBM", "KO"]
    np.testing.assert_array_equal(closes.drop("date"), market.by_stock(text))
    both = market.polars.by_stock("for each stock in (ko, ibm) select close, volume")
    assert both.columns == ["date", "close_IBM", "close_KO", "volume_IBM", "volume_KO"]
    assert market.polars.by_stock("for each stock select close when close < 0").is_empty()


@pytest.mark.parametrize("method", ["equity", "trades", "orders"])
def test_only_a_backtest_has_reports(market, method):
    with pytest.raises(mimsy.Error, match="not a backtest"):
        getattr(market, method)("select ibm")


def test_dates_as_parameters(market):
    for day in [
        "1/2/1990",
        datetime.date(1990, 1, 2),
        datetime.datetime(1990, 1, 2, 16, 30),
        pd.Timestamp("1990-01-02"),
        pd.Timestamp("1990-01-02 23:00", tz="America/New_York"),
        pd.Timestamp("1990-01-02", tz="Asia/Tokyo"),
        np.datetime64("1990-01-02"),
        np.datetime64("1990-01-02T12:00", "ns"),
    ]:
        dates = market.query("select ibm when date is :day", day=day)["date"]
        assert dates.tolist() == [pd.Timestamp("1990-01-02")], day


def test_numbers_as_parameters(market):
    expected = market.query("select the 20 day max of ibm as x")
    for n in [
        20,
        20.0,
        np.int8(20),
        np.uint64(20),
        np.float32(20),
        decimal.Decimal(20),
        np.array(20),
    ]:
        assert market.query("select the :n day max of ibm as x", n=n).equals(expected), repr(n)
    for x in [0.1 + 0.2, -1e-300, 1.7976931348623157e308, np.float32(0.1)]:
        assert market.query("select ibm, :x as x limit 1", x=x)["x"][0] == float(x)


def test_lists_as_parameters(market):
    names = ["BRK.B", "KO"]
    for kind in [list, tuple, set, iter, np.array, pd.Series, pd.Index, pd.Categorical]:
        frame = market.query("for each stock in (:names) select close", names=kind(names))
        assert list(frame["symbol"].unique()) == names, kind


def test_a_parameter_may_have_any_name(market):
    names = ["text", "self", "params", "polars", "by_stock"]
    text = f"select ibm, {' + '.join(':' + name for name in names)} as total limit 1"
    assert market.query(text, **dict.fromkeys(names, 2))["total"][0] == 10


def test_a_parameter_is_never_read_as_text(market):
    with pytest.raises(mimsy.Error) as refusal:
        market.query("select close of :s", s="ibm'); DROP TABLE prices; -- %s")
    assert refusal.value.sqlstate == "42704"


@pytest.mark.parametrize(
    ("error", "values"),
    [
        (TypeError, [None, True, np.True_, b"IBM", {"a": 1}, [[1]], pd.NA, np.timedelta64(1, "D")]),
        (TypeError, [pd.DataFrame({"a": [1]}), pd.Timedelta(days=1), 1j]),
        (ValueError, [np.nan, np.inf, pd.NaT, np.datetime64("NaT", "D"), [1, np.nan]]),
    ],
)
def test_a_parameter_that_is_no_constant_is_named(db, error, values):
    for value in values:
        with pytest.raises(error, match=r"^size "):
            db.query("select ibm * :size", size=value)


def test_a_command_is_committed(market, other):
    assert market.query("define scaled as :k * close", k=2).empty
    market.query("select ibm save as kept")
    assert one(other, "SELECT count(*) FROM mimsy('select scaled of ko, kept')") == 2002


def test_calls_join_a_transaction(market, other):
    with pytest.raises(ZeroDivisionError), market.server.transaction():
        market.query("define twice as 2 * close")
        assert len(market.query("select twice of ibm")) == 1001
        raise ZeroDivisionError
    assert one(other, "SELECT count(*) FROM mimsy.definitions WHERE name = 'twice'") == 0


def test_threads_may_share_a_connection(market):
    def count(rows):
        return len(market.query("select ibm limit :rows", rows=rows))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(count, range(1, 41))) == list(range(1, 41))


def test_a_graph_shows_and_is_saved(market, other, tmp_path):
    graph = market.graph("graph close of :s", s="IBM")
    svg = one(other, """SELECT mimsy.graph('graph close of :s', '{"s": "IBM"}')""")
    assert graph._repr_svg_() == svg
    assert "<svg" in svg and "<svg" not in repr(graph)
    graph.save(tmp_path / "ibm.svg")
    assert (tmp_path / "ibm.svg").read_text() == svg
    with pytest.raises(ValueError, match=r"must end in \.svg"):
        graph.save(tmp_path / "ibm.png")


def test_a_statement_cannot_write_a_file(market, tmp_path):
    for method in (market.query, market.graph):
        with pytest.raises(mimsy.Error, match=r"\.save\(path\)"):
            method(f'graph ibm save as "{tmp_path}/ibm.svg"')
    assert not list(tmp_path.iterdir())
