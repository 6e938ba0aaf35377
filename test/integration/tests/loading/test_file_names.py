"""The symbol that a file's name gives."""

import pytest
from fixtures.support import one, run_client

PRICES = "Date,Close\n2024-03-04,10\n2024-03-05,5\n"
SPLITS = "Date,Stock Splits\n2024-03-05,2:1\n"
DIVIDENDS = "Date,Dividends\n2024-03-05,0.1\n"


@pytest.mark.parametrize(
    ("name", "text", "symbol", "is_remarked"),
    [
        ("GE.csv", PRICES, "GE", False),
        ("brk-b.csv", PRICES, "brk-b", False),
        ("DATA.csv", PRICES, "DATA", False),
        ("600519.SS.csv", PRICES, "600519.SS", False),
        ("45920010.csv", PRICES, "45920010", True),
        ("GE (1).csv", PRICES, "GE", True),
        ("data.csv", PRICES, "data", True),
        ("my series.csv", PRICES, "my series", True),
        ("HistoricalData_1742371234567.csv", PRICES, "HistoricalData_1742371234567", True),
        ("GE_dividends.csv", PRICES, "GE_dividends", True),
        ("RAWB_splits.csv", SPLITS, "RAWB", True),
        ("BRK-B-splits (2).csv", SPLITS, "BRK-B", True),
        ("DIV_dividends.csv", DIVIDENDS, "DIV", True),
        ("yfinance_dividends_IBM.csv", DIVIDENDS, "IBM", True),
        ("BRK_B_splits.csv", SPLITS, "BRK_B", True),
    ],
)
def test_a_name_gives_a_symbol(db, tmp_path, name, text, symbol, is_remarked):
    (tmp_path / name).write_text(text)
    notices = run_client(db, "load", tmp_path / name).stderr
    assert (f'taken from its name, as "{symbol}"' in notices) == is_remarked
    table = "prices" if text == PRICES else "prices_actions"
    assert one(db, f"SELECT DISTINCT symbol FROM {table}") == symbol
