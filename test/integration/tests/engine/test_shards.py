"""Three shards answer as one server does. test_differential.py also runs random queries on them."""

import os
import random
import re
import threading

import psycopg
import pytest
from fixtures.sharding import Meter, spread
from fixtures.support import ROOT, ask, blocks, call, load, notices_of, one, values, wait_until
from psycopg import errors

CROSS = "for each stock select close when close crosses above 1.052 * the 20 day average of close"
SUMMARY = "for each stock summarize the next 2 day pcmove of close by sector when close > 108.9"
HELPERS = "-c parallel_setup_cost=0 -c parallel_leader_participation=off"
# Each has the most bytes that it may move for each stock, whose closes alone are 8,000.
QUERIES = {
    CROSS: 100,
    "for each stock select close when date is latest and close > 108": 150,
    "for each stock in odd select close / s1 when close > 108.99": 300,
    "for each stock select close repeated for 2 days when close > 108.995": 200,
    "select the average of close across stocks": 500,
    "select the max of close across stocks when date is latest": 300,
    "for each stock select close when close > 1.043 * the average of close across its sector": 2500,
    "for each stock select close when date is the last day of the month top 2 by volume": 200,
    "for each stock select close when date is 6/3/2002 and the rank of close < 4": 350,
    "for each stock select beta when date is 6/3/2002 and ret > 0.07": 500,
    "select portfolio value of p, s7": 100,
    SUMMARY: 600,
}


@pytest.fixture(autouse=True)
def prices(db):
    db.execute(
        "SELECT setseed(0.5); CREATE TABLE prices USING fastarray AS"
        " SELECT 'S' || s AS symbol, date '2001-01-01' + n AS date,"
        "        round(100 + 9 * random()::numeric, 3)::float8 AS close,"
        "        (1e6 * random())::int AS volume"
        " FROM generate_series(1, 300) AS s, generate_series(s % 50, 1024 - s % 3) AS n;"
        "SELECT mimsy.attach('prices'); SET mimsy.market = s1;"
        "INSERT INTO mimsy.member SELECT 'odd', 'S' || s, '{[2002-01-01,)}'"
        " FROM generate_series(1, 300, 2) s;"
        "INSERT INTO mimsy.master SELECT 'S' || s, jsonb_build_object('sector', s % 3)"
        " FROM generate_series(1, 290) s;"
        "SELECT mimsy('create p (s2 1 10, s3 2 10)')"
    )


def answers(db, queries):
    found = [db.execute(call(query)).fetchall() for query in queries]
    assert all(found)
    return found


def assert_answers(db, queries, expected):
    for query, found, rows in zip(queries, answers(db, queries), expected, strict=True):
        assert found == [pytest.approx(row, rel=1e-9) for row in rows], query


@pytest.mark.parametrize(("at_home", "options"), [(0, ""), (1, ""), (0, HELPERS)])
def test_answers_are_those_of_one_server(db, shard_servers, at_home, options):
    queries = [
        *QUERIES,
        "for each stock in (s9, s10, s250) select close when date is 6/3/2002",
        "select the median of close across stocks",
        "for each stock select betaret when date is 6/3/2002",
        "for each stock select close when close > 108.9 and the decile of volume = 1",
    ]
    expected, symbols = answers(db, queries), db.execute("TABLE mimsy.symbols").fetchall()
    spread(db, shard_servers, at_home, options)
    db.execute("SET work_mem = '64kB'")
    assert_answers(db, queries, expected)
    assert db.execute("TABLE mimsy.symbols").fetchall() == symbols
    for query in (CROSS, "select the average of close across stocks"):
        rows = db.execute(one(db, "SELECT mimsy.sql(%s)", query)).fetchall()
        assert [row[-1] for row in rows] == pytest.approx(values(db, query))


def test_only_answers_and_partial_results_travel(db, shard_servers):
    spread(db, shard_servers)
    with Meter(db, shard_servers) as meter:
        meter.bytes_for(call("select s1"))
        moved = {query: meter.bytes_for(call(query)) // 300 for query in QUERIES}
        assert {query: size for query, size in moved.items() if size > QUERIES[query]} == {}
        assert meter.bytes_for(call(f"{CROSS} save as crosses")) < 300 * 2 * QUERIES[CROSS]
        everything = call("for each stock select close")
        assert 10 * meter.bytes_for(f"{everything} LIMIT 10") < meter.bytes_for(everything)


def test_a_shard_that_is_down_is_an_error(db, shard_servers, new_cluster):
    frail = new_cluster()
    frail.start()
    expected = answers(db, QUERIES)
    spread(db, [*shard_servers[:2], frail])
    with db.transaction(force_rollback=True), db.cursor("pages") as cursor:
        cursor.execute(call("for each stock select close")).fetchone()
        frail.stop("immediate")
        with pytest.raises(psycopg.OperationalError, match="prices_2"), db.transaction():
            cursor.fetchall()
    for query in QUERIES:
        with pytest.raises(errors.SqlclientUnableToEstablishSqlconnection, match='"shard_2"'):
            db.execute(call(query))
    frail.start()
    assert_answers(db, QUERIES, expected)


def test_a_shard_may_be_a_standby(db, new_cluster):
    primary, expected = new_cluster(), ask(db, CROSS)
    primary.start()
    spread(db, [primary])
    standby = new_cluster(copy_of=primary)
    standby.start()
    primary.stop()
    db.execute(f"ALTER SERVER shard_0 OPTIONS (SET port '{standby.port}')")
    assert ask(db, CROSS) == expected


def test_cancelling_stops_the_shards(db, shard_servers):
    shard = spread(db, shard_servers)[0]
    busy = "SELECT count(*) FROM pg_stat_activity WHERE query ~ 'serve[(]' AND state = 'active'"
    slow = "for each stock summarize close repeated for 200 days"
    with shard.transaction():
        shard.execute("LOCK prices")
        watcher = shard_servers[0].connect()
        thread = threading.Thread(
            target=lambda: (wait_until(lambda: one(watcher, busy)), db.cancel())
        )
        thread.start()
        with pytest.raises(errors.QueryCanceled):
            db.execute(call(slow))
        thread.join()
        wait_until(lambda: one(watcher, busy) == 0)
    assert ask(db, CROSS)


@pytest.mark.parametrize("is_at_home", [True, False])
def test_splits_and_dividends_count_wherever_they_are(db, shard_servers, is_at_home):
    db.execute("UPDATE prices SET close = 2 * close WHERE symbol = 'S5' AND date < '2002-01-01'")
    queries = [
        "select s5, raw close of s5, volume of s5, ret of s5, split of s5, dividend of s5",
        "for each stock select close, raw close, ret, split, dividend when date is 12/31/2001",
    ]
    files = ["Symbol,Date,Ratio\nS5,2002-01-01,2\n", "Symbol,Date,Dividend\nS5,2001-12-31,3\n"]
    with db.transaction(force_rollback=True):
        for file in files:
            load(db, file)
        expected = answers(db, queries)
    shards = spread(db, shard_servers)
    holder = next(s for s in shards if one(s, "SELECT count(*) FROM prices WHERE symbol = 'S5'"))
    for file in files:
        load(db if is_at_home else holder, file)
    assert_answers(db, queries, expected)
    assert max(values(db, "select s5")) < 110
    notices = notices_of(db)
    ask(db, "for each stock select close when close < 5")
    assert ["restated for splits" in notice for notice in notices] == [True]


def test_other_sources_join_in(db, shard_servers):
    db.execute(
        "CREATE TABLE more AS SELECT symbol, date - 2000 AS date, close FROM prices"
        " WHERE symbol = 'S4' UNION ALL SELECT 'HERE', '2002-06-03', 120;"
        "CREATE TABLE earnings AS SELECT 'S' || s AS symbol, date '2002-01-01', s AS eps"
        " FROM generate_series(1, 300, 7) s"
    )
    db.execute("SELECT mimsy('for each stock select 2 * close save as twice')")
    queries = [
        "for each stock select close when close > 108.99",
        "for each stock select twice / the last known eps when date is 6/3/2002",
        "select the max of close across stocks",
    ]
    attach = "SELECT mimsy.attach('more'), mimsy.attach('earnings')"
    with db.transaction(force_rollback=True):
        db.execute(attach)
        expected = answers(db, queries)
    spread(db, shard_servers)
    db.execute(attach)
    assert_answers(db, queries, expected)


def test_a_transaction_sees_what_it_has_written(db, shard_servers):
    spread(db, shard_servers)
    with db.transaction(force_rollback=True):
        db.execute("INSERT INTO prices VALUES ('NEW', '2002-01-01', 500)")
        assert values(db, "for each stock select close when close > 200") == [500]


def test_a_query_after_its_own_truncate_does_not_wait_for_ever(db, shard_servers):
    spread(db, shard_servers[:1])
    with pytest.raises(errors.LockNotAvailable), db.transaction():
        db.execute("TRUNCATE prices; INSERT INTO prices VALUES ('NEW', '2002-01-01', 500)")
        ask(db, "select new")


def test_a_transaction_sees_one_state_of_a_shard(db, shard_servers):
    (shard,) = spread(db, shard_servers[:1])
    with db.transaction():
        before = ask(db, CROSS)
        shard.execute("DELETE FROM prices WHERE symbol > 'S2'")
        assert ask(db, CROSS) == before
    assert len(ask(db, CROSS)) < len(before)


def test_partitions_may_share_a_server(db, shard_servers):
    expected = answers(db, QUERIES)
    first, _ = spread(db, shard_servers[:2])
    first.execute("CREATE TABLE more (LIKE prices) USING fastarray")
    db.execute(
        "DROP FOREIGN TABLE prices_1; CREATE FOREIGN TABLE prices_1 PARTITION OF prices"
        " FOR VALUES WITH (MODULUS 2, REMAINDER 1) SERVER shard_0 OPTIONS (table_name 'more');"
        "INSERT INTO prices TABLE whole EXCEPT TABLE prices"
    )
    assert_answers(db, QUERIES, expected)


@pytest.mark.parametrize("password", ["", ", password 'unused'"])
def test_only_a_superuser_connects_without_a_password(db, shard_servers, password):
    spread(db, shard_servers[:1])
    db.execute(
        f"CREATE USER MAPPING FOR reader SERVER shard_0 OPTIONS (user 'postgres'{password});"
        "GRANT SELECT ON prices TO reader"
    )
    assert ask(db, CROSS)
    db.execute("SET ROLE reader")
    with pytest.raises(errors.lookup("2F003"), match="with a password"):
        ask(db, CROSS)


def test_privileges_and_row_security_hold(db, shard_servers):
    role = f"reader_{db.info.dbname}"
    shards = spread(db, shard_servers)
    db.execute(f"CREATE ROLE {role}")
    for number, shard in enumerate(shards):
        shard.execute(f"CREATE ROLE {role} LOGIN")
        db.execute(
            f"CREATE USER MAPPING FOR {role} SERVER shard_{number}"
            f" OPTIONS (user '{role}', password_required 'false')"
        )

    def symbols(query="for each symbol select close"):
        with db.transaction():
            db.execute(f"SET LOCAL ROLE {role}")
            return one(db, "SELECT count(DISTINCT symbol) FROM mimsy(%s)", query)

    for server in (db, *shards):
        with pytest.raises(errors.InsufficientPrivilege):
            symbols()
        server.execute(f"GRANT SELECT (symbol, date, close) ON prices TO {role}")
    assert symbols() == 300
    with pytest.raises(errors.InsufficientPrivilege):
        symbols("for each stock select volume")
    policy = "ALTER TABLE prices ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON prices USING ({})"
    for shard in shards:
        shard.execute(policy.format("symbol ~ '^S1'"))
    assert symbols() == 111
    db.execute(policy.format("symbol ~ '0$'"))
    assert symbols() == 11


def test_mistakes_in_the_set_up_are_named(db, shard_servers):
    first, second, _ = spread(db, shard_servers)
    with pytest.raises(errors.WrongObjectType, match="Load each partition or shard"):
        load(db, "Date,Close\n2002-01-02,7\n", "ACME")
    for shard in (first, second):
        shard.execute("INSERT INTO prices VALUES ('TWIN', '2002-01-01', 1)")
    with pytest.raises(errors.UniqueViolation, match=r'"TWIN" is in both public\.prices_0 and'):
        ask(db, CROSS)
    second.execute("DELETE FROM prices WHERE symbol = 'TWIN'; ALTER TABLE prices RENAME close TO c")
    with pytest.raises(errors.UndefinedColumn, match="prices_1"):
        ask(db, CROSS)
    db.execute("ALTER FOREIGN TABLE prices_1 ALTER close OPTIONS (column_name 'c')")
    expected = ask(db, CROSS)
    second.execute("ALTER TABLE prices SET ACCESS METHOD heap; DROP EXTENSION mimsy")
    with pytest.raises(errors.InvalidSchemaName, match="CREATE EXTENSION mimsy on the shard"):
        ask(db, CROSS)
    db.execute("CREATE VIEW v AS TABLE prices; SELECT mimsy.detach('prices'), mimsy.attach('v')")
    assert ask(db, CROSS) == expected


def test_no_request_crashes_a_shard(db, shard_servers):
    shard, rng = spread(db, shard_servers)[0], random.Random(9)
    with Meter(db, shard_servers[:1]) as meter:
        for query in QUERIES:
            db.execute(
                call(
                    query.replace("each stock select", "each stock in (s1, s2, s3, s4, s5) select")
                )
            )
    # A parameter has its length before it, and a request starts with the number of its protocol.
    sent, answered = b"".join(meter.sent), 0
    starts = re.finditer(rb"\0\x01\0\x01\0\x01(....)(?=\x03\0\0\0)", sent, re.S)
    requests = sorted({sent[m.end() :][: int.from_bytes(m[1], "big")] for m in starts})
    assert len(requests) > len(QUERIES)
    for _ in range(200 * int(os.environ.get("MIMSY_SEEDS", "12"))):
        request = bytearray(rng.choice(requests))
        start = request.index(b"volume")
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(start if rng.random() < 0.9 else 0, min(len(request), 700))
            request[place] = rng.choice([0, 1, 2, 3, 5, 7, 255, request[place] ^ 1])
        try:
            answered += one(shard, "SELECT count(*) FROM mimsy.serve(%s)", bytes(request)) > 0
        except psycopg.Error as error:
            assert error.sqlstate not in (None, "XX000"), error
    assert answered > 100


def test_the_manuals_set_up_works(db, shard_servers):
    expected = ask(db, CROSS)
    on_shard, at_home = (code for _, code in blocks((ROOT / "doc/scaling.md").read_text()))
    for host, cluster in zip(("east", "west"), shard_servers, strict=False):
        cluster.connect().execute("CREATE DATABASE market")
        cluster.connect(dbname="market").execute(on_shard)
        at_home = at_home.replace(f"host '{host}'", f"host '{db.info.host}', port '{cluster.port}'")
    db.execute("SELECT mimsy.detach('prices'); ALTER TABLE prices RENAME TO whole")
    db.execute(at_home.replace("user 'reader'", "user 'postgres'"))
    db.execute("INSERT INTO prices TABLE whole")
    load(shard_servers[0].connect(dbname="market"), "Date,Close\n2002-01-02,7\n", "ACME")
    assert (ask(db, CROSS), values(db, "select acme")) == (expected, [7])
