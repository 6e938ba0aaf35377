"""Frames and files are stored with the numbers and dates that they have."""

import datetime
import gzip

import numpy as np
import pandas as pd
import pytest
from fixtures.support import one

import mimsy

DAYS = pd.bdate_range("2024-03-06", periods=6, name="Date")  # New York's clocks change among them.
FIELDS = ["Open", "High", "Low", "Close", "Volume"]


def bars(seed=0):
    close = 100 + np.random.default_rng(seed).random(len(DAYS))
    columns = [close + 0.1, close + 1, close - 1, close, np.arange(len(DAYS)) + 10**10]
    return pd.DataFrame(dict(zip(FIELDS, columns, strict=True)), DAYS)


def history(zone):
    """As yfinance's Ticker.history() gives it."""
    return bars().tz_localize(zone).assign(**{"Dividends": 0.0, "Stock Splits": 0.0})


def download(stocks, group_by):
    """As yfinance's download() gives it."""
    frame = pd.concat(stocks, axis=1, names=["Ticker", "Price"])
    return frame if group_by == "ticker" else frame.swaplevel(axis=1).sort_index(axis=1)


def assert_stored(other, stocks):
    stored = "SELECT symbol, date, open, high, low, close, volume FROM prices"
    assert sorted(other.execute(stored, binary=True)) == sorted(
        (symbol, day.date(), *values)
        for symbol, frame in stocks.items()
        for day, *values in frame.itertuples()
    )


@pytest.mark.parametrize(
    "zone", ["America/New_York", "Asia/Tokyo", "Pacific/Auckland", "UTC", None]
)
def test_a_history_keeps_the_dates_of_its_market(db, other, zone):
    assert db.load(history(zone), "ACME") == mimsy.Counts(6, 0, 0, 0)
    assert_stored(other, {"ACME": bars()})
    assert db.load(history(zone), "ACME").unchanged == 6


def test_times_in_another_zone_are_moved_to_the_markets(db, other):
    db.load(history("Asia/Tokyo").tz_convert("UTC"), "7203.T", time_zone="Asia/Tokyo")
    assert_stored(other, {"7203.T": bars()})


def test_the_server_knows_a_historys_dividends_and_splits(db, other):
    frame = history("America/New_York")
    frame.iloc[2, -2], frame.iloc[4, -1] = 0.5, 2
    db.load(frame, "ACME")
    assert db.query("select acme")["acme"].tolist() == frame["Close"].tolist()
    assert one(other, "SELECT date FROM mimsy.splits") == DAYS[4].date()
    assert one(other, "SELECT date FROM prices_actions WHERE dividend = 0.5") == DAYS[2].date()


@pytest.mark.parametrize("group_by", ["column", "ticker"])
@pytest.mark.parametrize("has_index", [True, False])
@pytest.mark.parametrize(
    "tickers",
    ["ACME", "ACME BOLT", "^GSPC BRK-B 7203.T EURUSD=X", "LOW OPEN NA", "LOW", "7203 9984"],
)
def test_a_download(db, other, tickers, has_index, group_by):
    stocks = {ticker: bars(seed) for seed, ticker in enumerate(tickers.split())}
    frame = download(stocks, group_by)
    db.load(frame if has_index else frame.reset_index())
    assert_stored(other, stocks)


@pytest.mark.parametrize("group_by", ["column", "ticker"])
def test_a_download_in_which_one_starts_late_and_one_failed(db, other, group_by):
    stocks = {"ACME": bars(), "BOLT": bars(1)[3:], "GONE": bars(2)[:0]}
    db.load(download(stocks, group_by))
    assert_stored(other, stocks)


LONG = pd.concat({"ACME": bars(), "NA": bars(1)}, names=["Ticker"])


@pytest.mark.parametrize(
    "frame",
    [
        LONG,
        LONG.swaplevel(),
        LONG.reset_index(),
        LONG.reset_index().sample(frac=1, random_state=1),
        LONG.reset_index().set_index("Ticker", append=True),
        LONG.reset_index("Ticker").rename_axis(None),
        LONG.reset_index().astype({"Ticker": "category", "Close": "Float64", "Volume": "Int64"}),
        LONG.reset_index().assign(Date=lambda frame: frame["Date"].dt.date),
    ],
)
def test_a_long_frame_with_any_index(db, other, frame):
    db.load(frame)
    assert_stored(other, {"ACME": bars(), "NA": bars(1)})
    assert len(other.execute("TABLE prices").description) == 7


@pytest.mark.filterwarnings("ignore:each column is read as the closes")
def test_a_series_and_a_column_for_each_stock(db):
    db.load(bars()["Close"][:3], "ACME")
    db.load(bars()["Close"][3:].rename(None).rename_axis(None), "ACME")
    db.load(download({"BOLT": bars(1), "CORE": bars(2)}, "column")["Close"])
    closes = db.by_stock("for each stock select close")
    assert closes.to_dict("list") == {
        symbol: bars(seed)["Close"].tolist() for seed, symbol in enumerate(["ACME", "BOLT", "CORE"])
    }
    assert db.load(closes) == mimsy.Counts(0, 0, 18, 0)
    assert db.load(db.query("for each stock select close")) == mimsy.Counts(0, 0, 18, 0)


def awkward_numbers():
    bits = np.random.default_rng(5).integers(0, 2**64, 5000, np.uint64).view(np.float64)
    known = [0.1 + 0.2, 1.234, 1e22, 1e23, 5e-324, 1.7976931348623157e308, 2.0**53 + 2, np.nan]
    values = np.concatenate([known, bits[np.isfinite(bits)]])
    days = np.datetime64("1960-01-01") + np.arange(len(values))
    narrow = np.linspace(0.1, 9, len(values), dtype=np.float32)
    return {"date": days, "signal": values, "narrow": narrow, "flag": values > 0}


@pytest.mark.filterwarnings("ignore:no column is read as the close")
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_floats_come_back_bit_for_bit(db, library):
    columns = awkward_numbers()
    db.load(pytest.importorskip(library).DataFrame(columns), "ACME")
    back = db.query("for each stock select signal, narrow, flag")
    for name, values in columns.items():
        np.testing.assert_array_equal(back[name].to_numpy(), values)


def test_narrow_floats_in_a_download(db, other):
    stocks = {"ACME": bars().astype("float32"), "BOLT": bars(1)}
    db.load(download(stocks, "column"))
    assert_stored(other, {symbol: frame.astype(float) for symbol, frame in stocks.items()})


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Tokyo", None])
def test_a_polars_frame(db, other, pl, zone):
    db.load(pl.from_pandas(history(zone).reset_index()), "ACME")
    assert_stored(other, {"ACME": bars()})
    assert db.load(db.polars.query("for each stock select close")).unchanged == 6


def test_parquet(db, other, pl, tmp_path):
    history("Asia/Tokyo").to_parquet(tmp_path / "7203.T.parquet")
    download({"BOLT": bars(1), "CORE": bars(2)}, "column").to_parquet(tmp_path / "both.parquet")
    pl.from_pandas(LONG.reset_index()[:6]).write_parquet(tmp_path / "long.pq")
    for path in tmp_path.iterdir():
        db.load(path)
    assert_stored(other, {"7203.T": bars(), "BOLT": bars(1), "CORE": bars(2), "ACME": bars()})


def test_files_of_text(db, other, tmp_path):
    bars().to_csv(tmp_path / "ACME.csv", encoding="utf-8-sig", lineterminator="\r\n")
    (tmp_path / "BOLT.csv.gz").write_bytes(gzip.compress(bars(1).to_csv().encode()))
    european = bars(2).rename(columns={"Open": "Eröffnung"})
    european.to_csv(tmp_path / "x.txt", sep=";", decimal=",", encoding="latin-1")
    db.load(str(tmp_path / "ACME.csv"))
    db.load(tmp_path / "BOLT.csv.gz")
    with pytest.raises(ValueError, match="encoding="):
        db.load(tmp_path / "x.txt", "CORE")
    db.load(tmp_path / "x.txt", "CORE", encoding="latin-1", decimal_mark="comma")
    assert_stored(other, {"ACME": bars(), "BOLT": bars(1), "CORE": bars(2)})


def test_the_options_are_those_of_sql(db, other):
    frame = pd.DataFrame({"who": ["ACME"], "px": [2.5], "junk": [1]})
    options = {"date": datetime.date(2024, 1, 2), "target": "quotes", "kind": None}
    with pytest.warns(mimsy.Notice, match=r"the prices feed\n +1 +who +symbol\n +2 +px +close"):
        counts = db.load(frame, map=["who=symbol", "px=close"], dry_run=np.True_, **options)
    assert counts.added == 1 and one(other, "SELECT to_regclass('quotes')") is None
    db.load(frame, map={"who": "symbol", "px": "close", "junk": None}, dry_run=False, **options)
    assert other.execute("TABLE quotes").fetchall() == [("ACME", options["date"], 2.5)]


def test_a_bad_row_stops_the_load_unless_it_is_skipped(db, other):
    frame = bars().astype({"Close": object})
    frame.iloc[3, 3] = "oops"
    with pytest.raises(mimsy.Error, match="oops"):
        db.load(frame, "ACME")
    assert one(other, "SELECT to_regclass('prices')") is None
    with pytest.warns(mimsy.Notice, match="oops"):
        assert db.load(frame, "ACME", skip_bad=True) == mimsy.Counts(5, 0, 0, 1)


def test_what_cannot_be_loaded_says_why(db, tmp_path, monkeypatch):
    for arguments, options, error, words in [
        ([bars()], {}, mimsy.Error, "symbol"),
        ([pd.DataFrame(), "ACME"], {}, mimsy.Error, "no header|empty"),
        ([bars(), "ACME"], {"skip": True}, TypeError, "no option skip; it has .*skip_bad"),
        ([bars(), "ACME"], {"decimal_mark": "comma"}, TypeError, "only for files of text"),
        ([[1, 2]], {}, TypeError, "not list"),
        ([tmp_path], {}, ValueError, "mimsy load"),
        ([tmp_path / "absent.csv"], {}, FileNotFoundError, "absent"),
    ]:
        with pytest.raises(error, match=words):
            db.load(*arguments, **options)
    monkeypatch.setattr(mimsy.tables, "MOST_BYTES", 100)
    bars().to_csv(tmp_path / "ACME.csv", encoding="utf-8-sig")
    for table in (bars(), tmp_path / "ACME.csv"):
        with pytest.raises(ValueError, match="over 1 GB"):
            db.load(table, "ACME", encoding="utf-8-sig")
