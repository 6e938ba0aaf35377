"""A fastarray table and a heap table take the same random statements, and must stay alike."""

import random

import psycopg
import pytest
from support import one

COLUMNS = "symbol text, date date, a float8, b real, c bigint, d smallint"


def random_statement(rng):
    symbol = f"'{rng.choice(['A', 'a', 'B', 'C'])}'"
    first = rng.choice([0, 5000, 9000, 40000]) + rng.randint(0, 300)
    last = first + rng.choice([0, 0, 3, 100, 9000])
    days = f"generate_series({first}, {last}, {rng.choice([1, 1, 2, 400])}) n"
    where = f"symbol = {symbol} AND date - '1970-01-01' BETWEEN {first} AND {last}"
    values = f"n / 100.0, nullif(n % 7, 0) / 3.0, n::bigint * {rng.randint(-9, 9)}, n % 5"
    new_rows = f"SELECT {symbol}::text, date '1970-01-01' + n, {values} FROM {days}"
    return rng.choice(
        [
            f"INSERT INTO {{t}} {new_rows} ORDER BY n % {rng.choice([1, 17])}",
            f"INSERT INTO {{t}} SELECT {symbol}, coalesce(max(date), '1970-01-01') + 1, 1.5"
            f" FROM {{t}} WHERE symbol = {symbol}",
            f"UPDATE {{t}} SET a = a + 1, b = NULL WHERE {where}",
            f"UPDATE {{t}} SET symbol = 'D' WHERE {where}",
            f"UPDATE {{t}} SET c = 7 FROM generate_series(1, 3) WHERE {where}",
            f"DELETE FROM {{t}} WHERE {where}",
            f"DELETE FROM {{t}} WHERE symbol = {symbol} AND d >= {rng.choice([0, 3, 4])}",
            f"MERGE INTO {{t}} t USING ({new_rows}) s (symbol, date, a)"
            " ON (t.symbol, t.date) = (s.symbol, s.date)"
            " WHEN MATCHED AND t.d = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET a = -s.a"
            " WHEN NOT MATCHED THEN INSERT VALUES (s.symbol, s.date, s.a)",
        ]
    )


def outcome(db, statement):
    try:
        with db.transaction():
            return db.execute(statement).rowcount
    except psycopg.errors.UniqueViolation:
        return "duplicate"


def assert_alike(db):
    rows = "SELECT md5(string_agg(t::text, '' ORDER BY symbol, date)) FROM {} t"
    assert one(db, rows.format("packed")) == one(db, rows.format("heap"))
    series = "SELECT symbol, date, value FROM mimsy('for each stock select c')"
    stored = "SELECT symbol, date, c::float8 FROM heap WHERE c IS NOT NULL"
    difference = f"({series} EXCEPT ALL {stored}) UNION ALL ({stored} EXCEPT ALL {series})"
    assert db.execute(difference).fetchall() == []


@pytest.mark.parametrize("seed", range(3))
def test_random_statements_leave_the_tables_alike(db, seed):
    rng = random.Random(seed)
    db.execute(f"CREATE TABLE packed ({COLUMNS}) USING fastarray; SELECT mimsy.attach('packed')")
    db.execute(f"CREATE TABLE heap ({COLUMNS}, PRIMARY KEY (symbol, date))")
    db.execute("SET jit = off")
    for _ in range(15):
        with db.transaction(force_rollback=rng.random() < 0.2):
            db.execute(
                f"SET TRANSACTION ISOLATION LEVEL {rng.choice(['READ COMMITTED', 'SERIALIZABLE'])}"
            )
            for _ in range(rng.randint(1, 8)):
                statement = random_statement(rng)
                outcomes = [outcome(db, statement.format(t=table)) for table in ("packed", "heap")]
                assert outcomes[0] == outcomes[1], statement
        db.execute(rng.choice(["VACUUM packed", "VACUUM FULL packed", "ANALYZE packed", "SELECT"]))
        assert_alike(db)


def test_a_statement_larger_than_memory_spills_and_packs_tightly(db):
    db.execute("SET maintenance_work_mem = '1MB'")
    rows = (
        "SELECT 'S' || n % 50 AS symbol, date '2000-01-01' + n / 50 AS date, n / 100.0::float8 AS a"
        " FROM generate_series(0, 199999) n"
    )
    db.execute(f"CREATE TABLE packed USING fastarray AS {rows} ORDER BY md5(n::text)")
    assert one(db, f"SELECT count(*) FROM (TABLE packed INTERSECT {rows}) t") == 200_000
    assert one(db, "SELECT pg_table_size('packed')") < 4 * 200_000
