"""One account's activity, in the shapes that brokers export. The numbers are made up."""

import psycopg
import pytest
from fixtures.support import checked_client, load, notices_of, one, values
from pytest import approx

CLEAN = """Date,Action,Symbol,Shares,Price,Fee,Amount
2024-01-02,deposit,,,,,10000
2024-01-03,buy,IBM,20,160.5,1,
2024-01-16,buy,KO,2.5,60,,
2024-02-15,dividend,IBM,,,,33.2
2024-03-20,sell,IBM,5,190,1.25,
2024-03-28,interest,,,,,1.5
2024-04-15,withdraw,,,,,1200
"""
SCHWAB = """"Transactions  for account Individual ...123 as of 04/30/2024 18:02:11 ET"
"Date","Action","Symbol","Description","Quantity","Price","Fees & Comm","Amount"
"04/15/2024","MoneyLink Transfer","","Tfr FIRST BANK, A SAVER","","","","-$1,200.00"
"03/28/2024 as of 03/28/2024","Credit Interest","","SCHWAB1 INT 02/28-03/27","","","","$1.50"
"03/20/2024","Sell","IBM","IBM CORP","5","$190.00","$1.25","$948.75"
"02/15/2024","Qualified Dividend","IBM","IBM CORP","","","","$33.20"
"01/16/2024","Reinvest Shares","KO","THE COCA-COLA CO","2.5","$60.00","","-$150.00"
"01/03/2024","Buy","IBM","IBM CORP","20","$160.50","$1.00","-$3,211.00"
"01/02/2024","MoneyLink Transfer","","Tfr FIRST BANK, A SAVER","","","","$10,000.00"
Transactions Total,"","","","","","","$6,422.45",
"""
FIDELITY = """

Run Date,Action,Symbol,Description,Type,Quantity,Price ($),Commission ($),Fees ($),\
Accrued Interest ($),Amount ($),Cash Balance ($),Settlement Date
 04/15/2024, Electronic Funds Transfer Paid (Cash), , No Description,Cash,0.000,,,,,-1200,6422.45,
 03/28/2024, INTEREST EARNED (Cash), , No Description,Cash,0.000,,,,,1.5,7622.45,
 03/20/2024, YOU SOLD IBM CORP (IBM) (Cash), IBM, IBM CORP,Cash,-5,190,1,0.25,,948.75,7620.95,\
03/22/2024
 02/15/2024, DIVIDEND RECEIVED IBM CORP (IBM) (Cash), IBM, IBM CORP,Cash,0.000,,,,,33.2,6672.2,
 01/16/2024, REINVESTMENT COCA-COLA CO (KO) (Cash), KO, COCA-COLA CO,Cash,2.5,60,,,,-150,6639,
 01/03/2024, YOU BOUGHT IBM CORP (IBM) (Cash), IBM, IBM CORP,Cash,20,160.5,1,,,-3211,6789,01/05/2024
 01/02/2024, Electronic Funds Transfer Received (Cash), , No Description,Cash,0.000,,,,,10000,10000,


"The data and information in this spreadsheet is provided to you solely for your use, and is not"
"for distribution. Brokerage services are provided by a member of the NYSE, SIPC."

Date downloaded 04/30/2024 6:02 pm
"""
FLEX_QUERY = """"ClientAccountID","CurrencyPrimary","AssetClass","Symbol","Description","TradeID",\
"DateTime","TradeDate","Quantity","TradePrice","TradeMoney","Proceeds","Taxes","IBCommission",\
"IBCommissionCurrency","NetCash","ClosePrice","Open/CloseIndicator","CostBasis","Buy/Sell"
"U123","USD","STK","IBM","IBM CORP","71","20240103;093512","20240103","20","160.5","3210","-3210",\
"0","-1","USD","-3211","160.1","O","3211","BUY"
"U123","USD","STK","IBM","IBM CORP","73","20240320;154501","20240320","-5","190","-950","950",\
"0","-1.25","USD","948.75","191","C","-802.75","SELL"
"U123","USD","STK","KO","COCA-COLA CO","72","20240116;100000","20240116","2.5","60","150","-150",\
"0","0","USD","-150","60.1","O","150","BUY"
"""
ROBINHOOD = """"Activity Date","Process Date","Settle Date","Instrument","Description",\
"Trans Code","Quantity","Price","Amount"
"4/15/2024","4/15/2024","4/16/2024","","ACH Withdrawal","ACH","","","($1,200.00)"
"3/28/2024","3/28/2024","3/28/2024","","Interest Payment","INT","","","$1.50"
"3/20/2024","3/20/2024","3/22/2024","IBM","IBM
CUSIP: 459200101","Sell","5","$190.00","$948.75"
"2/15/2024","2/15/2024","2/15/2024","IBM","Cash Div: 20 shares at 1.66","CDIV","","","$33.20"
"1/16/2024","1/16/2024","1/18/2024","KO","Coca-Cola
CUSIP: 191216100","Buy","2.5","$60.00","($150.00)"
"1/3/2024","1/3/2024","1/5/2024","IBM","IBM
CUSIP: 459200101","Buy","20","$160.50","($3,211.00)"
"1/2/2024","1/2/2024","1/3/2024","","ACH Deposit","ACH","","","$10,000.00"
""
"","","","","","","","","","The data provided is for informational purposes only."
"""
VANGUARD_TRADES = """Account Number,Trade Date,Settlement Date,Transaction Type,\
Transaction Description,Investment Name,Symbol,Shares,Share Price,Principal Amount,\
Commissions and Fees,Net Amount,Accrued Interest,Account Type,
123,2024-04-15,2024-04-15,Withdrawal,Withdrawal,CASH,,0.00000,1.0,-1200.0,0.0,-1200.0,0.0,CASH,
123,2024-03-28,2024-03-28,Interest,Interest,CASH,,0.00000,1.0,1.5,0.0,1.5,0.0,CASH,
123,2024-03-20,2024-03-22,Sell,Sell,IBM CORP,IBM,-5.00000,190.0,950.0,1.25,948.75,0.0,CASH,
123,2024-02-15,2024-02-15,Dividend,Dividend Received,IBM CORP,IBM,0.0,1.0,33.2,0.0,33.2,0.0,CASH,
123,2024-01-16,2024-01-16,Reinvestment,Reinvestment,COCA-COLA,KO,2.5,60.0,-150.0,0.0,-150.0,0.0,CASH,
123,2024-01-03,2024-01-05,Buy,Buy,IBM CORP,IBM,20.00000,160.5,-3210.0,1.0,-3211.0,0.0,CASH,
123,2024-01-02,2024-01-02,Funds Received,Funds Received,CASH,,0.0,1.0,10000.0,0.0,10000.0,0.0,CASH,
"""
VANGUARD = f"""Account Number,Investment Name,Symbol,Shares,Share Price,Total Value,
123,IBM CORP,IBM,15,166.2,2493,
123,COCA-COLA,KO,2.5,61.8,154.5,



{VANGUARD_TRADES}"""
TRADING_212 = """Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),\
Exchange rate,Result,Currency (Result),Total,Currency (Total),Withholding tax,\
Currency (Withholding tax),Notes,ID,Currency conversion fee,Currency (Currency conversion fee)
Deposit,2024-01-02 09:00:01,,,,,,,,,,10000.00,USD,,,"Bank Transfer",a1,,
Market buy,2024-01-03 14:35:12,US4592001014,IBM,"IBM",20,160.5,USD,1,,USD,3211.00,USD,,,,E1,1,USD
Limit buy,2024-01-16 15:00:00,US1912161007,KO,"Coca-Cola",2.5,60.00,USD,1.00,,USD,150.00,USD,,,,E2,,
Dividend (Ordinary),2024-02-15 12:00:00,US4592001014,IBM,"IBM",20.0,1.66,USD,Not available,,,33.20,\
USD,0.00,USD,,,,
Market sell,2024-03-20 19:45:01,US4592001014,IBM,"IBM",5,190.00,USD,1.00,147.50,USD,948.75,USD,,,,\
E3,1.25,USD
Interest on cash,2024-03-28 22:00:00,,,,,,,,,,1.50,USD,,,"Interest on cash",a2,,
Withdrawal,2024-04-15 10:00:00,,,,,,,,,,-1200.00,USD,,,"Sent to Bank Account",a3,,
"""
EUROPEAN_SHEET = """My trades;;;;;;
;;;;;;
Date;Type;Ticker;Quantity;Price;Commission;Total
02.01.2024;Deposit;;;;;10.000,00
03.01.2024;Bought;IBM;20;160,50;1,00;3.211,00
16.01.2024;Bought;KO;2,5;60,00;;150,00
15.02.2024;Dividend;IBM;;;;33,20
20.03.2024;Sold;IBM;5;190,00;1,25;948,75
28.03.2024;Interest;;;;;1,50
15.04.2024;Withdrawal;;;;;1.200,00
"""
SIGNED_SHEET = """Date,Ticker,Qty,Price,Commission
3-Jan-24,IBM,20,160.5,1
16-Jan-24,KO,2.5,60,0
20-Mar-24,IBM,-5,190,1.25
"""
EXPORTS = {
    "schwab": SCHWAB,
    "fidelity": FIDELITY,
    "flex query": FLEX_QUERY,
    "robinhood": ROBINHOOD,
    "vanguard": VANGUARD,
    "vanguard's trades": VANGUARD_TRADES,
    "trading 212": TRADING_212,
    "european sheet": EUROPEAN_SHEET,
    "signed sheet": SIGNED_SHEET,
}
HEADER = CLEAN.splitlines()[0]


def lines(db, name="ira"):
    statement = """
        SELECT date::text, action, symbol, shares, price, round(coalesce(fee, 0)::numeric, 6),
               amount
        FROM mimsy.ledger WHERE portfolio = %s ORDER BY line"""
    return db.execute(statement, [name]).fetchall()


def load_trades(db, *rows, header=HEADER, **options):
    return load(db, "\n".join([header, *rows]), group_name="ira", **options)


@pytest.mark.parametrize("broker", EXPORTS)
def test_an_export_gives_the_ledger_of_a_clean_file(db, tmp_path, broker):
    load(db, CLEAN, group_name="clean")
    expected = lines(db, "clean")
    if broker in ("flex query", "signed sheet"):
        expected = [line for line in expected if line[1] in ("buy", "sell")]
    assert load(db, EXPORTS[broker], group_name="ira") == (len(expected), 0, 0, 0)
    assert lines(db) == expected
    path = tmp_path / "activity.csv"
    path.write_text(EXPORTS[broker], encoding="utf-8-sig", newline="\r\n")
    checked_client(db)("load", path, "--portfolio", "ira")
    assert lines(db) == expected


def test_the_clean_file_has_the_brokers_balance(db):
    load(db, CLEAN, group_name="ira")
    assert values(db, "select portfolio cash of ira")[-1] == approx(6422.45)


def test_times_order_a_days_trades(db):
    rows = ["2024-01-03 15:00,sell,IBM,5,12", "2024-01-03 09:40,buy,IBM,5,11"]
    load_trades(
        db, *rows, "2024-01-03 09:30,buy,IBM,5,10", header="Date/Time,Side,Symbol,Qty,Price"
    )
    assert values(db, "select portfolio realised of ira") == [10]


def test_a_line_with_an_id_is_corrected(db):
    header = "Date,Side,Symbol,Quantity,Price,Trade ID"
    load_trades(db, "2024-01-03,buy,IBM,5,10,a", header=header)
    assert load_trades(db, "2024-01-03,buy,IBM,5,11,a", header=header) == (0, 1, 0, 0)
    assert values(db, "select portfolio cost_basis of ira") == [55]


def test_accounts_become_portfolios(db):
    rows = ["Account,Date,Side,Symbol,Quantity,Price", "ira,2024-01-03,buy,IBM,5,10"]
    load(db, "\n".join([*rows, "roth,2024-01-03,buy,IBM,7,10"]))
    assert [lines(db, name)[0][3] for name in ("ira", "roth")] == [5, 7]


def test_a_price_comes_from_the_amount_and_an_option_has_a_hundred_shares(db):
    load_trades(db, "2024-01-03,buy,IBM,5,,1,-51", "2024-01-04,buy,IBM240119C,2,1.5,1,-301")
    assert values(db, "select portfolio cost_basis of ira") == approx([50, 350])


def test_a_split_is_passed_over_with_a_notice(db):
    notices = notices_of(db)
    assert load_trades(db, "2024-01-03,buy,IBM,5,10,,", "2024-01-04,Stock Split,IBM,5,,,")[0] == 1
    assert any("split" in notice for notice in notices)


@pytest.mark.parametrize(
    "row",
    [
        "2024-01-04,Merger,IBM,5,10,,",
        "2024-01-04,Transfer,IBM,5,,,",
        "2024-01-04,Cancel Buy,IBM,5,10,,50",
        "2024-01-04,buy,,5,10,,",
        "2024-01-04,buy,IBM,,10,,",
        "2024-01-04,buy,IBM,5,,,",
        "2024-01-04,buy,IBM,five,10,,",
        "2024-01-04,buy,IBM,5,-10,,",
        "2024-01-04,buy,IBM,5,10,,-700",
        "2024-01-04,buy,IBM,1e999,10,,",
        "2024-02-30,buy,IBM,5,10,,",
        "2024-01-04,deposit,,,,,",
    ],
)
def test_a_bad_row_is_named_and_can_be_skipped(db, row):
    rows = ["2024-01-03,buy,IBM,5,10,,", row, "2024-01-05,sell,IBM,5,10,,"]
    with pytest.raises(psycopg.Error, match="line 3"):
        load_trades(db, *rows)
    assert one(db, "SELECT count(*) FROM mimsy.ledger") == 0
    assert load_trades(db, *rows, skip_bad=True) == (2, 0, 0, 1)


def test_a_purge_goes_by_symbol_and_date(db):
    client = checked_client(db)
    for name in ("ira", "other"):
        load(db, CLEAN, group_name=name)
    every = lines(db)
    purge = ["load", "--purge", "--feed", "trades", "--portfolio", "ira"]
    client(*purge, "IBM", "2024-02-01:")
    assert lines(db) == [every[n] for n in (0, 1, 2, 5, 6)]
    client(*purge, "*", "2024-03-01:2024-03-31")
    assert lines(db) == [every[n] for n in (0, 1, 2, 6)]
    assert lines(db, "other") == every
    assert load(db, CLEAN, group_name="ira") == (3, 0, 4, 0)
    assert lines(db) == every


def test_a_file_that_was_loaded_by_mistake_is_purged(db):
    load(db, CLEAN, group_name="ira")
    every, mistake = lines(db), "2024-05-01,buy,PEP,5,10,,"
    load_trades(db, mistake)
    assert load_trades(db, mistake, purge=True)[1] == 1
    assert lines(db) == every
