"""Files as vendors give them load with the right values."""

import pytest
from fixtures.support import one, run_client, values

# For each file: the rows that it adds, a symbol, a date, and values on that date.
FILES = """
alphavantage_daily_adjusted_IBM.csv 5303 X 1999-11-01 close=96.75 adj_close=61.5351215744
bse_bhavcopy_EQ060521.CSV 3379 500002 2021-05-06 close=1381.4 volume=5401
crypto_yahoo_BTC-USD.csv 2944 X 2010-07-17 close=0.08584 volume=5
decimal_comma_infomoney_LAME4.csv 450 X 2019-01-02 close=19.64 low=19.3 volume=139660000
european_ariva_DAX.csv 756 X 2020-12-30 open=13750.99 close=13718.78 volume=1469980545
fred_dot_SP500.csv 2518 X 2014-02-10 close=1799.84
google_finance_ORCL_2010.csv 252 X 2010-01-04 close=24.85
investing_com_BTC.csv 3369 X 2022-05-05 close=36544 volume=1040000000 change_pct=-7.92
investing_com_SP500.csv 2318 X 2016-01-04 close=2012.7 low=1989.7
kaggle_long_djia_2017.csv 7781 MMM 2017-01-03 close=178.05
ken_french_factors_daily.CSV 25148 X 1926-07-01 mkt_rf=0.1 rf=0.009
nasdaq_com_2018_TSLA.csv 756 X 2018-10-12 close=258.78 volume=7189257
nasdaq_com_AAPL.csv 2515 X 2015-03-19 close=31.8738
nse_bhavcopy_full.csv 1752 20MICRONS 2019-08-30 close=33.75 volume=10045
quandl_wiki_IBM_2011.csv 252 X 2011-01-03 close=147.48 adj_close=125.19225883562
stooq_bulk_aapl.us.txt 8806 AAPL.US 1984-09-07 close=0.10215 volume=96351188
stooq_web_polish_tsla_us_d.csv 3202 X 2010-06-29 close=1.59267 high=1.66667
stooq_web_spy_us_d.csv 5094 X 2005-02-25 close=93.6948
tiingo_AAPL.csv 1258 AAPL 2015-05-27 close=132.045 adj_close=121.6825575315
wide_20_tickers.csv 106931 AMD 1989-12-29 close=3.9375
yahoo_7col_null_N225.csv 1222 X 2015-05-11 close=19620.910156
yfinance_3header_ABBV.csv 3238 ABBV 2013-01-02 close=20.8984432220459 volume=13767900
yfinance_history_tz_CALM.csv 662 X 2022-01-03 close=37.70000076293945
"""

# The files that need a decision, with the rows that it rejects.
DECISIONS = {
    "bse_bhavcopy_EQ060521.CSV": ("--date=2021-05-06", 0),
    "crypto_yahoo_BTC-USD.csv": ("--skip-bad", 16),
    "nasdaq_com_2018_TSLA.csv": ("--skip-bad", 1),
    "nse_bhavcopy_full.csv": ("--skip-bad", 165),
}


@pytest.mark.parametrize("line", FILES.strip().splitlines(), ids=lambda line: line.split()[0])
def test_a_file_loads_and_then_changes_nothing(db, data, line):
    name, added, symbol, day, *expected = line.split()
    option, rejected = DECISIONS.get(name, (None, 0))
    command = ["load", data / "formats" / name, *(["--symbol=X"] if symbol == "X" else [])]
    if option:
        assert option.split("=")[0] in run_client(db, *command).stderr
        command.append(option)
    assert (
        f"{added} rows added, 0 changed, 0 unchanged, {rejected} rejected"
        in run_client(db, *command).stdout
    )
    assert f"0 rows added, 0 changed, {added} unchanged" in run_client(db, *command).stdout
    for column, value in (pair.split("=") for pair in expected):
        assert values(db, f'select {column} of "{symbol}" when date is {day}') == [float(value)]


def test_the_membership_list_loads(db, data):
    command = ["load", data / "actions/sp500_ticker_start_end.csv", "--group", "sp500"]
    assert "1230 rows added" in run_client(db, *command).stdout
    assert "0 changed, 1230 unchanged" in run_client(db, *command).stdout
    stays = "SELECT string_agg(start_date || ':' || end_date, ' ') FROM mimsy.groups"
    assert one(db, f"{stays} WHERE symbol = 'AAL'") == "1996-01-02:1997-01-15 2015-03-23:2024-09-23"


@pytest.mark.parametrize(
    ("symbol", "count", "first"),
    [("AAPL", 54, 0.094643), ("IBM", 64, 0.525813), ("MSFT", 64, 0.13)],
)
def test_a_list_of_dividends_loads(db, data, symbol, count, first):
    command = ["load", data / f"actions/yfinance_dividends_{symbol}.csv", "--symbol", symbol]
    assert f"{count} rows added" in run_client(db, *command).stdout
    assert f"0 changed, {count} unchanged" in run_client(db, *command).stdout
    assert one(db, "SELECT dividend FROM prices_actions ORDER BY date LIMIT 1") == first
