"""A fastarray table beside PostgreSQL's other features and extensions."""

import gzip
import os
import re
import threading

import pytest
from fixtures.support import (
    command,
    digest,
    load,
    make_market,
    market,
    notices_of,
    one,
    run_client,
    values,
    wait_until,
)
from psycopg import errors

STORE = "(SELECT reltoastrelid FROM pg_class WHERE relname = 'prices')"


@pytest.fixture
def remote(db):
    """The prices are also the foreign table `far`."""
    make_market(db, 3, 500)
    db.execute(
        "CREATE EXTENSION postgres_fdw; CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw"
        " OPTIONS"
        f" (host '{db.info.host}', port '{db.info.port}', dbname '{db.info.dbname}');"
        "CREATE USER MAPPING FOR CURRENT_USER SERVER here; CREATE FOREIGN TABLE far"
        " (symbol text, date date, close float8) SERVER here OPTIONS (table_name 'prices');"
        "CREATE TABLE twin AS TABLE prices; CREATE TABLE delisted AS SELECT 'S1' AS symbol"
    )
    return db


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM {} WHERE symbol IN (TABLE delisted)",
        "UPDATE {} SET close = -close WHERE symbol <> 'S1' AND date < current_date",
        "DELETE FROM {} WHERE close::int % 7 <> 0 AND date < current_date",
    ],
)
def test_postgres_fdw_changes_every_row_that_it_names_by_ctid(remote, statement):
    assert (
        remote.execute(statement.format("far")).rowcount
        == remote.execute(statement.format("twin")).rowcount
    )
    assert digest(remote) == digest(remote, "twin")


def test_a_sample_takes_about_its_share_and_can_be_repeated(remote):
    remote.execute("UPDATE prices SET close = 0 WHERE date = '2020-01-05'; ANALYZE prices")
    sample = "SELECT * FROM prices TABLESAMPLE {} REPEATABLE (1)"
    for method in ("system", "bernoulli"):
        assert digest(remote, f"({sample.format(method + ' (100)')})") == digest(remote)
    rows = remote.execute(sample.format("bernoulli (20)")).fetchall()
    assert rows == remote.execute(sample.format("bernoulli (20)")).fetchall()
    assert 240 < len(set(rows) & set(remote.execute("TABLE prices"))) == len(rows) < 360
    remote.execute("SET default_statistics_target = 1; ANALYZE far")
    assert (
        one(
            remote, "SELECT n_distinct FROM pg_stats WHERE (tablename, attname) = ('far', 'symbol')"
        )
        == 3
    )


def test_the_tables_freeze_horizon_never_passes_its_stores(connect):
    db, elsewhere = connect(), connect(dbname="postgres")
    make_market(db, 10, 1000)
    elsewhere.execute("BEGIN; SELECT txid_current()")
    db.execute("DELETE FROM prices WHERE symbol IN ('S1', 'S2', 'S3')")
    db.execute("VACUUM (PROCESS_TOAST off) prices")
    ages = (
        "SELECT age(relfrozenxid) FROM pg_class"
        f" WHERE oid IN ('prices'::regclass, {STORE}) ORDER BY relkind"
    )
    table, store = db.execute(ages).fetchall()
    assert table >= store
    # An earlier release may have left it so.
    db.execute(
        "UPDATE pg_class SET relfrozenxid = txid_current()::text::xid WHERE relname = 'prices'"
    )
    db.execute("VACUUM FULL prices")
    assert one(db, "SELECT count(*) FROM prices") == 7000


def test_a_subscription_updates_and_deletes(server_with, db):
    publisher, source = server_with(wal_level="logical")
    source.execute(
        f"CREATE TABLE prices AS {market(2, 100)}; ALTER TABLE prices REPLICA IDENTITY FULL;"
        "CREATE PUBLICATION p FOR TABLE prices"
    )
    db.execute("CREATE TABLE prices (symbol text, date date, close float8) USING fastarray")
    db.execute(
        f"CREATE SUBSCRIPTION s CONNECTION 'host={os.environ['PGHOST']} port={publisher.port}"
        " user=postgres' PUBLICATION p"
    )
    try:
        wait_until(lambda: one(db, "SELECT srsubstate = 'r' FROM pg_subscription_rel"))
        source.execute(
            "UPDATE prices SET close = -close WHERE close < 180; DELETE FROM prices WHERE close >"
            " 250"
        )
        wait_until(lambda: digest(db) == digest(source))
    finally:
        db.execute("DROP SUBSCRIPTION s")


def test_a_publication_of_all_tables_stops_no_command(db):
    db.execute(
        f"CREATE TABLE h AS {market(2, 3)}; ALTER TABLE h REPLICA IDENTITY FULL; SELECT"
        " mimsy.attach('h')"
    )
    db.execute(
        "CREATE MATERIALIZED VIEW m USING fastarray AS TABLE h; CREATE PUBLICATION p FOR ALL TABLES"
    )
    for n in (1, 2):
        command(db, f"define x as close * {n}")
        command(db, f"watch w as select {n} * s1 replacing")
        command(db, "select s1, s2 save as kept replacing")
        assert one(db, "SELECT count(*) FROM mimsy.poll('w')") == 3 * n
        load(db, f"Symbol,Alias\nS{n},A")
        load(db, f"Group,Symbol,Start\ng,S1,2020-01-0{n}")
    db.execute("REFRESH MATERIALIZED VIEW m")


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("ALTER TABLE part ALTER close TYPE price", errors.InvalidTableDefinition),
        ("ALTER TABLE whole ALTER close TYPE price", errors.InvalidTableDefinition),
        ("CREATE PUBLICATION p FOR TABLE whole", errors.FeatureNotSupported),
        ("DROP COLLATION mine CASCADE", errors.InvalidTableDefinition),
        ("CREATE INDEX CONCURRENTLY ON part (date)", errors.FeatureNotSupported),
    ],
)
def test_a_new_session_refuses_what_would_spoil_a_table(connect, statement, error):
    db = connect()
    db.execute(
        'CREATE DOMAIN price AS float8; CREATE COLLATION mine FROM "C";'
        "CREATE TABLE part (symbol text COLLATE mine, date date, close float8) USING fastarray;"
        "CREATE TABLE whole (symbol text, date date, close float8) PARTITION BY RANGE (date);"
        "CREATE TABLE leaf PARTITION OF whole DEFAULT USING fastarray"
    )
    with pytest.raises(error):
        connect().execute(statement)
    for table in ("part", "whole"):
        assert db.execute(f"TRUNCATE {table}; INSERT INTO {table} {market(1, 2)}").nextset()


def test_a_generated_column_is_a_property(db):
    stored = "" if db.info.server_version >= 180000 else "STORED"
    make_market(db, 1, 2)
    db.execute(f"ALTER TABLE prices ADD twice float8 GENERATED ALWAYS AS (2 * close) {stored}")
    assert values(db, "select twice of s1") == [200, 202]


@pytest.mark.parametrize("when", ["created", "altered"])
def test_vacuum_truncate_governs_the_store(connect, when):
    option = "(vacuum_truncate = off)"
    db = connect()
    db.execute(
        f"CREATE TABLE prices USING fastarray {'WITH ' + option if when == 'created' else ''} AS"
        f" {market(50, 2000)}"
    )
    if when == "altered":
        connect().execute(f"ALTER TABLE prices SET {option}")
    size = one(db, f"SELECT pg_relation_size({STORE})")
    db.execute("DELETE FROM prices")
    db.execute("VACUUM prices")
    assert one(db, f"SELECT pg_relation_size({STORE})") >= size
    db.execute("ALTER TABLE prices RESET (vacuum_truncate)")
    assert one(db, f"SELECT reloptions FROM pg_class WHERE oid = {STORE}") is None


def test_pg_prewarm_finds_no_damage(db):
    make_market(db, 10, 1000)
    db.execute("CREATE EXTENSION pg_prewarm")
    assert one(db, "SELECT pg_prewarm('prices')") == 0
    assert one(db, f"SELECT pg_prewarm({STORE})") > 0


def test_pg_stat_statements_counts_the_wal_of_a_write(server_with):
    _, db = server_with(shared_preload_libraries="pg_stat_statements")
    db.execute("CREATE EXTENSION pg_stat_statements")
    make_market(db, 1, 1)
    db.execute(f"INSERT INTO prices SELECT * FROM ({market(10, 5000)}) m WHERE symbol <> 'S1'")
    assert (
        one(db, "SELECT wal_bytes FROM pg_stat_statements WHERE query ~ '^INSERT INTO prices'")
        > 20000
    )


def test_an_audit_extension_sees_a_direct_read(db, server_with):
    if not one(db, "SELECT count(*) FROM pg_available_extensions WHERE name = 'pgaudit'"):
        pytest.skip("this server has no pgaudit")
    _, db = server_with(shared_preload_libraries="pgaudit")
    make_market(db, 1, 1)
    db.execute("CREATE ROLE auditor; GRANT SELECT ON prices TO auditor; SET pgaudit.role = auditor")
    db.execute("SET pgaudit.log_client = on; SET pgaudit.log_level = notice")
    notices = notices_of(db)
    assert values(db, "select s1") == [100]
    assert any("READ,SELECT,TABLE,public.prices" in notice for notice in notices)


def test_an_unlogged_source_fails_only_the_standbys_queries_that_need_it(server_with, new_cluster):
    primary, db = server_with()
    make_market(db, 2, 1)
    db.execute(
        "CREATE UNLOGGED TABLE scratch AS SELECT symbol, date, 1 AS score FROM prices; SELECT"
        " mimsy.attach('scratch')"
    )
    standby = new_cluster(copy_of=primary)
    standby.start()
    with standby.connect() as far:
        assert values(far, "for each stock select close") == [100, 200]
        with pytest.raises(errors.FeatureNotSupported, match="unlogged"):
            values(far, "for each stock select score")


def test_a_cancel_while_temporary_files_are_logged_ends_only_the_statement(db):
    make_market(db, 1, 1)
    db.execute(
        "SET log_temp_files = 0; SET client_min_messages = log; SET maintenance_work_mem = '1MB'"
    )
    insert = f"INSERT INTO prices SELECT * FROM ({market(30, 2000)}) m WHERE symbol <> 'S1'"
    done = threading.Event()

    def keep_cancelling():
        while not done.wait(0.03):
            db.cancel()

    thread = threading.Thread(target=keep_cancelling)
    thread.start()
    try:
        for _ in range(20):
            try:
                db.execute(f"{insert}; DELETE FROM prices WHERE symbol <> 'S1'")
            except errors.QueryCanceled:
                continue
    finally:
        done.set()
        thread.join()
    assert one(db, "SELECT count(*) FROM prices") == 1


def test_unrelated_ddl_reads_no_list_of_sources(db):
    for n in range(200):
        db.execute(f"CREATE TABLE t{n} (s text, d date, x int); SELECT mimsy.attach('t{n}')")
    read = (
        "SELECT sum(seq_tup_read + coalesce(idx_tup_fetch, 0)) FROM pg_stat_xact_all_tables"
        " WHERE schemaname ~ '^mimsy'"
    )
    with db.transaction():
        before = one(db, read)
        db.execute("CREATE TABLE other (n int); ALTER TABLE other ADD x int; DROP TABLE other")
        assert one(db, read) == before


@pytest.mark.parametrize(
    ("tail", "outcome"),
    [
        (gzip.compress(b"B,2020-01-01,2\n"), "2 rows added"),
        (bytes(512), "1 rows added"),
        (b"B,2020-01-01,2\n", "other bytes follow"),
        (b"X" + gzip.compress(b"B,2020-01-01,2\n")[1:], "other bytes follow"),
        (b"\x1f", "unexpected end"),
    ],
    ids=["member", "padding", "rows", "damaged member", "cut member"],
)
def test_no_bytes_after_a_gzip_member_are_lost(db, tmp_path, tail, outcome):
    file = tmp_path / "prices.csv.gz"
    file.write_bytes(gzip.compress(b"Symbol,Date,Close\nA,2020-01-01,1\n") + tail)
    result = run_client(db, "load", file)
    assert re.search(outcome, result.stdout + result.stderr)
