"""English in the server: readings, errors, what is stored, parameters and roles.

What each kind of phrase reads as is in test/unit/english_test.cpp."""

import json
import re

import psycopg
import pytest
from fixtures.support import MADE_UP_PRICES, command, load, one, values


@pytest.fixture
def market(db):
    db.execute(MADE_UP_PRICES)
    return db


def reading(db, text, **parameters):
    return one(db, "SELECT mimsy.reading(%s, %s::jsonb)", text, json.dumps(parameters))


def failure(db, text):
    with pytest.raises(psycopg.Error) as raised:
        db.execute("SELECT * FROM mimsy(%s)", [text])
    return raised.value.diag


def test_every_way_in_takes_english(market):
    text = "what was IBM's highest close in 1990?"
    expected = one(
        market,
        "SELECT max(close) FROM prices WHERE symbol = 'IBM' AND extract(year FROM date) = 1990",
    )
    assert values(market, text) == [expected]
    columns = one(market, "SELECT columns FROM mimsy.describe(%s)", text)
    assert columns == "date date, highest_close double precision"
    wide = market.execute(f"SELECT * FROM mimsy.rows(%s) AS t({columns})", [text]).fetchall()
    assert [row[1] for row in wide] == [expected]
    assert market.execute(one(market, "SELECT mimsy.sql(%s)", text)).fetchall() == wide
    assert one(market, "SELECT mean FROM mimsy.summary(%s)", text) == expected
    assert "highest close in 1990" in one(market, "SELECT mimsy.graph(%s)", text)


def test_an_exact_query_reads_as_itself(market):
    text = "select the 3 day avg of ibm  -- a note\n when date is 1/2/90;"
    assert reading(market, text) == "select the 3 day avg of ibm when date is 1/2/90"
    assert one(market, "SELECT reading FROM mimsy.describe(%s)", text) == ""


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("select the max of ibm when date is in 1990", "the max of ibm from 1990-01-01 to"),
        ("select ibm when pcmove of ibm < -0.05", '"-5%"'),
        ("select ibm when ret of ibm > 5", '"5%"'),
        ("select the 9 day sum of (if ibm is up then 1)", '"else 0"'),
        ("select ibm when ibm > the 20 day max of high of ibm", '"1 day ago"'),
    ],
)
def test_what_is_legal_and_often_not_meant_gets_a_remark(market, text, offered):
    sentence, remark = reading(market, text).split("\n-- ")
    assert sentence == text
    assert offered in remark
    assert reading(market, reading(market, text)) == reading(market, text)


def test_both_readings_of_a_doubtful_question_can_be_pasted(market):
    error = failure(market, "which stock had the highest volume in 1990")
    assert error.sqlstate == "42702"
    offered = re.findall(r"^  (.+)$", error.message_hint, re.M)
    assert [values(market, text) for text in offered] == [[949_000], [9000]]


def test_a_word_that_is_not_understood_is_named_with_the_nearest_sentence(market):
    error = failure(market, "ibm close in 1990 blorp")
    assert error.message_primary == 'unknown word or symbol "blorp"'
    assert error.internal_position == "19"
    assert error.message_detail.endswith("select close of IBM when date is in 1990")
    assert failure(market, "volatilty of ibm in 1990").message_hint == 'Did you mean "volatility"?'


def test_no_ticker_is_offered_for_a_word_of_the_trade(market):
    load(market, "symbol,date,close\nADP,1990-01-02,1\nRSG,1990-01-02,1")
    for text in ["for each stock select close when var > 25", "select rsi when 1 1"]:
        assert "Did you mean" not in (failure(market, text).message_hint or "")


def test_a_symbol_that_is_also_a_word_needs_capitals(market):
    load(market, "symbol,date,close\nMA,1990-01-02,7\nALL,1990-01-02,8\nA,1990-01-02,9")
    assert values(market, "what was the close of MA on 1990-01-02") == [7]
    assert values(market, "what did ALL close at on 1990-01-02") == [8]
    assert values(market, "what did A close at on 1990-01-02") == [9]
    assert "the 200 day average of close of IBM" in reading(market, "IBM 200 day MA")
    assert "low of" not in reading(market, "what is the close of LOW")


def test_a_company_is_the_one_that_the_master_alone_matches(market):
    market.execute(
        """UPDATE mimsy.master SET details = details || jsonb_build_object('name', CASE symbol
           WHEN 'KO' THEN 'The Coca-Cola Company' WHEN 'IBM' THEN 'Digital Business Machines'
           WHEN 'DEC' THEN 'Digital Equipment Corp.' ELSE 'PepsiCo, Inc.' END)"""
    )
    assert "close of KO" in reading(market, "Coca-Cola's close")
    assert "close of PEP" in reading(market, "select close of pepsi")
    assert "close of DEC" in reading(market, "close of Digital Equipment")
    assert failure(market, "close of Digital").sqlstate == "42702"
    market.execute("SET mimsy.market = '^GSPC'")
    assert 'of "^GSPC"' in reading(market, "the close of the market")


def test_what_is_stored_comes_before_a_word_of_the_trade(market):
    command(market, "define momentum as close - close 3 days ago")
    command(market, "define volatility as high - low")
    assert values(market, "what was the volatility of ibm on 1990-01-02") == [pytest.approx(2)]
    assert "momentum > 0" in reading(market, "which stocks have momentum above 0")


def test_views_watches_and_definitions_store_the_reading(market):
    command(market, 'which stocks are above their 50 day average save as view "strong"')
    command(market, "watch falls as which stocks fell 2% today")
    command(market, "define run(n) as close is up n days in a row")
    assert "close > the 50 day average of close" in one(market, "SELECT pg_get_viewdef('strong')")
    assert "pcmove of close <= -2%" in one(market, "SELECT query FROM mimsy.watches")
    assert one(market, "SELECT count(*) FROM strong") > 0
    assert values(market, "select ibm when run(2) of ibm") == values(
        market, "select ibm when ibm is up and ibm 1 day ago is up"
    )


def test_a_parameter_is_a_value_and_never_words(market):
    assert reading(market, "the :n day return of :s on :d", n=5, s="ibm", d="1990-01-02") == (
        "select the 5 day return of IBM as 5_day_return when date is on 1990-01-02"
    )
    for text in ["ibm when rsi < 30", "prices(Symbol, Date, _, _, _, _, _)", "the market"]:
        with pytest.raises(psycopg.Error):
            reading(market, "the return of :s in 1990", s=text)


def test_a_role_learns_nothing_from_a_reading_of_what_it_may_not_read(roles):
    load(roles.keeper, "symbol,name\nIBM,Big Blue")
    command(roles.tinker, "define secret as close * 2")
    assert "close of IBM" in reading(roles.reader, "Big Blue's close")
    assert values(roles.reader, "how much did KO gain in 2024") == [pytest.approx(4)]
    assert "secret" in failure(roles.reader, "which stocks have secret above 1").message_primary
    for text in ["Big Blue's close", "which stocks rose today", "what did IBM close at"]:
        error = failure(roles.guest, text)
        assert "IBM" not in (error.message_detail or "") + (error.message_hint or "")
