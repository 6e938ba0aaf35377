"""A backtest gives the same on any threads, memory, source or protocol, and keeps to its rights."""

import json
import os
import time

import pytest
from fixtures.metering import NOISY, Meter
from fixtures.sharding import spread
from fixtures.support import command, insist_on_helpers, load, one, passes_of, run_client
from fixtures.terminal import CONTROL_C, Terminal
from psycopg import errors

BACKTESTS = [
    "backtest for each stock buy when close crosses above the n day average of close,"
    " sell when close is down, each separately, for n in (5, 9), costs 5 bp, to 2001-02-10",
    "backtest for each stock buy when close is down more than 7%, short when close is up more than"
    " 7%, sell after n days, stop loss the 5 day stdev of close, at most 7 positions"
    " preferring the lowest close, for n in (2, 3, 9), walk forward 6 months then 3 months",
    "backtest for each stock hold the top n by the 5 day pcmove of close and short the bottom 3,"
    " rebalanced weekly, for n in (2, 30), against s50",
]
LONG = (
    "backtest for each stock buy when close > the n day median of close, sell when close is down,"
    " at most 200 positions, for n from 2 to 300, for k from 1 to 30, sell after k days"
)


@pytest.fixture
def market(db):
    db.execute(
        "SELECT setseed(0.5); CREATE TABLE prices USING fastarray AS"
        " SELECT 'S' || s AS symbol, date '2001-01-01' + n AS date,"
        "        round(100 + 9 * random()::numeric, 2)::float8 AS close"
        " FROM generate_series(1, 300) AS s, generate_series(s % 50, 500 - s % 7) AS n;"
        "SELECT mimsy.attach('prices')"
    )


def reports(connection, binary=True, statement="SELECT * FROM {}(%s)"):
    functions = ["mimsy.backtest", "mimsy.trades", "mimsy.orders", "mimsy"]
    found = [
        connection.execute(statement.format(function), [text], binary=binary).fetchall()
        for text in BACKTESTS
        for function in functions
    ]
    assert all(found[::4])
    return found


@pytest.mark.usefixtures("market")
def test_threads_and_protocols_change_no_bit(db):
    db.execute("SET max_parallel_workers_per_gather = 0")
    expected = reports(db)
    assert reports(db, binary=False) == expected
    assert reports(db, statement="SELECT (r).* FROM (SELECT {}(%s) AS r OFFSET 0) AS t") == expected
    db.execute("RESET max_parallel_workers_per_gather")
    for leader_takes_part in (True, False):
        insist_on_helpers(db, leader_takes_part)
        assert reports(db) == expected
    # Only a leader that takes no part is sure to leave stocks for a helper.
    [node] = passes_of(db, f"SELECT * FROM mimsy.backtest($${BACKTESTS[0]}$$)")
    assert node["Stocks on Helpers"] > 0


@pytest.mark.usefixtures("market")
def test_shards_and_ordinary_tables_change_no_bit(db, shard_servers):
    expected = reports(db)
    spread(db, shard_servers)
    assert reports(db) == expected
    db.execute(
        "CREATE TABLE plain AS TABLE whole; SELECT mimsy.detach('prices'), mimsy.attach('plain')"
    )
    assert reports(db) == expected


@pytest.mark.skipif("MIMSY_PRELOAD" in os.environ, reason="the sanitizers keep freed memory")
@pytest.mark.parametrize(
    "clauses",
    [
        "buy when close < the n day average of close, sell after 99 days, at most 20 positions"
        " preferring the lowest the n day move of close, for n in (2, 3, 4)",
        "buy when close < 101, sell when close > 199.9, trailing stop 49%, at most 400 positions",
        "hold all, rebalanced quarterly, sell after 150 days",
    ],
)
def test_a_backtest_keeps_to_the_memory_setting(db, connect, clauses):
    db.execute(NOISY.format(400, 10_000))
    load(db, "Date,Dividend\n1010-03-03,2\n1020-03-03,3", "S7")
    text = f"backtest for each stock {clauses}"
    limited = connect()
    limited.execute("SET mimsy.max_memory = '32MB'")
    meter = Meter(limited)
    rows = limited.execute("SELECT * FROM mimsy.backtest(%s)", [text]).fetchall()
    assert meter.peak() < 64
    assert rows == db.execute("SELECT * FROM mimsy.backtest(%s)", [text]).fetchall()


@pytest.mark.usefixtures("market")
@pytest.mark.parametrize("more", ["", ", each separately"])
def test_a_sweep_can_be_cancelled(db, more):
    db.execute("SET statement_timeout = '400ms'")
    start = time.monotonic()
    with pytest.raises(errors.QueryCanceled):
        db.execute("SELECT count(*) FROM mimsy.backtest(%s)", [LONG + more])
    assert time.monotonic() - start < 10


@pytest.mark.usefixtures("market")
def test_the_prompt_shows_a_sweeps_progress(db, tmp_path):
    terminal = Terminal(db, tmp_path).ready()
    terminal.child.send(f"{LONG};\r")
    terminal.wait_for(lambda text: text.endswith("%") and "[" in text.splitlines()[-1])
    assert "[" not in terminal.type(CONTROL_C).split("costs 10 bp")[-1]
    terminal.child.close(force=True)


@pytest.mark.usefixtures("market")
def test_the_client_shows_the_chosen_trial_beside_the_benchmark(db):
    text = BACKTESTS[2]
    best = "SELECT parameters, cagr, benchmark_cagr FROM mimsy.backtest(%s) ORDER BY sharpe DESC"
    parameters, cagr, benchmark_cagr = db.execute(best, [text]).fetchone()
    shown = run_client(db, "-c", text, "-c", "trades").stdout
    lines = [line.split() for line in shown.splitlines()]
    assert f"with {json.dumps(parameters)}:" in shown
    assert ["cagr", "|", f"{cagr:.2%}", "|", f"{benchmark_cagr:.2%}"] in lines
    assert "─ equity  ─ holding" in shown
    assert shown.endswith(f"({one(db, 'SELECT count(*) FROM mimsy.trades(%s)', text)} rows)\n")
    assert len(json.loads(run_client(db, "--json", "-c", text).stdout)) == 2
    assert run_client(db, "-n", "-c", text).stdout == ""


def test_a_role_tests_only_what_it_may_read(roles):
    text = "backtest for each stock hold all"
    traded = "SELECT array_agg(DISTINCT symbol) FROM mimsy.trades(%s)"
    assert one(roles.reader, traded, text) == ["IBM", "KO"]
    with pytest.raises(errors.InsufficientPrivilege):
        one(roles.guest, traded, text)
    roles.keeper.execute(
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY drinks ON prices USING (symbol = 'KO')"
    )
    assert one(roles.reader, traded, text) == ["KO"]
    with pytest.raises(errors.UndefinedObject):
        one(roles.reader, traded, f"{text}, against ibm")


def test_a_column_that_a_role_may_not_read_sets_no_fill(roles):
    load(roles.keeper, "Date,Open,Close\n2024-01-03,77,110", "IBM")
    roles.keeper.execute("GRANT SELECT (symbol, date, close) ON prices TO guest")
    fill = "SELECT entry_price FROM mimsy.trades('backtest ibm buy when close > 0')"
    assert one(roles.reader, fill) == 77
    assert one(roles.guest, fill) == 110


def test_a_saved_backtest_is_its_makers_alone(roles):
    command(roles.tinker, "backtest ko buy and hold save as mine")
    assert one(roles.tinker, "SELECT count(*) FROM mimsy('select mine')") == 3
    with pytest.raises(errors.UndefinedObject):
        one(roles.reader, "SELECT count(*) FROM mimsy('select mine')")
