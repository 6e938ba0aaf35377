"""A fastarray table and a heap table take the same random statements, and must stay alike."""

import os
import random

import psycopg
import pytest
from fixtures.support import digest, one

COLUMNS = "symbol text {}, date date, a float8, b real, c bigint, d smallint"
MAINTENANCE = [
    "VACUUM packed",
    "VACUUM FULL packed",
    "ANALYZE packed",
    "REINDEX TABLE packed",
    "ALTER TABLE packed SET ACCESS METHOD heap; ALTER TABLE packed SET ACCESS METHOD fastarray",
    "SET enable_hashjoin = off; SET enable_mergejoin = off",
    "SET timezone = 'Pacific/Kiritimati'",
    "SELECT",
    "SELECT",
]


def random_statement(rng):
    symbol = f"'{rng.choice(['A', 'a', 'B', 'C'])}'"
    first = rng.choice([0, 5000, 9000, 40000]) + rng.randint(0, 300)
    last = first + rng.choice([0, 0, 0, 3, 3, 20, 100, 9000])
    days = f"generate_series({first}, {last}, {rng.choice([1, 1, 2, 400])}) n"
    dates = f"date '1970-01-01' + {first} AND date '1970-01-01' + {last}"
    where = f"symbol = {symbol} AND date BETWEEN {dates}"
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


def random_condition(rng, depth=0):
    def day():
        return f"date '1970-01-01' + {rng.choice([0, 5000, 9000, 40000]) + rng.randint(0, 300)}"

    if depth < 2 and rng.random() < 0.6:
        parts = [random_condition(rng, depth + 1) for _ in range(rng.randint(2, 3))]
        return "(" + rng.choice([" AND ", " AND ", " OR "]).join(parts) + ")"
    compare = rng.choice(["<", "<=", "=", ">=", ">", "<>"])
    symbol = rng.choice(["'A'", "'a'", "'B'", "'none'", "NULL", "(SELECT 'C')"])
    return rng.choice(
        [
            f"symbol = {symbol}",
            f"{symbol} {compare} symbol",
            f"symbol IN ({symbol}, 'D', 'D')",
            f"lower(symbol) {compare} {symbol}",
            f"date {compare} {day()}",
            f"{day()} {compare} date",
            f"date {compare} ({day()} + interval '{rng.randint(0, 24)} hours')::timestamptz",
            f"date {compare} {rng.choice(['ANY', 'ALL'])} (ARRAY[{day()}, {day()}])",
            f"date {compare} '{rng.choice(['infinity', '-infinity', '20000-01-01'])}'",
            f"d {compare} 2",
        ]
    )


def random_query(rng):
    where = random_condition(rng)
    direction = rng.choice(["", "DESC"])
    return rng.choice(
        [
            f"SELECT symbol, date, b FROM {{t}} WHERE {where}"
            f" ORDER BY symbol {direction}, date {direction} LIMIT 300",
            f"SELECT symbol, count(*), sum(c), max(date) FROM {{t}} WHERE {where}"
            " GROUP BY 1 ORDER BY 1",
            f"SELECT date, count(*), count(b), avg(d), min(b), max(a) FROM {{t}} WHERE {where}"
            " GROUP BY 1 HAVING min(c) <> 7 ORDER BY 1",
            f"SELECT DISTINCT {rng.choice(['symbol', 'date'])} FROM {{t}} WHERE {where} ORDER BY 1",
            f"SELECT min(date), max(date) FROM {{t}} WHERE symbol = 'A' AND {where}",
            "SELECT s, count(t), sum(c) FROM (VALUES ('A', 100), ('B', 5100), (NULL, 0)) v (s, n)"
            f" LEFT JOIN {{t}} t ON symbol = s AND date > date '1970-01-01' + n AND {where}"
            " GROUP BY s ORDER BY s",
        ]
    )


def outcome(db, statement):
    try:
        with db.transaction():
            if statement.startswith("SELECT"):
                return db.execute(statement).fetchall()
            return db.execute(statement).rowcount
    except psycopg.errors.UniqueViolation:
        return "duplicate"


def assert_alike(db):
    assert digest(db, "packed") == digest(db, "heap")
    series = "SELECT symbol, date, value FROM mimsy('for each stock select c')"
    stored = "SELECT symbol, date, c::float8 FROM heap WHERE c IS NOT NULL"
    difference = f"({series} EXCEPT ALL {stored}) UNION ALL ({stored} EXCEPT ALL {series})"
    assert db.execute(difference).fetchall() == []
    days = "SELECT symbol, min(date), max(date), count(*), NULL FROM heap GROUP BY symbol"
    assert set(db.execute("TABLE mimsy.symbols")) == set(db.execute(days))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MIMSY_SEEDS", "6"))))
def test_random_statements_leave_the_tables_alike(db, seed):
    rng = random.Random(seed)
    collation = one(
        db, "SELECT coalesce(min(collname), 'C') FROM pg_collation WHERE collname ~ '^en-x'"
    )
    columns = COLUMNS.format(f'COLLATE "{collation}"' if seed % 2 else "")
    db.execute(f"CREATE TABLE packed ({columns}) USING fastarray; SELECT mimsy.attach('packed')")
    db.execute(f"CREATE TABLE heap ({columns}, PRIMARY KEY (symbol, date))")
    db.execute("SET jit = off")
    for _ in range(15):
        with db.transaction(force_rollback=rng.random() < 0.2):
            db.execute(
                f"SET TRANSACTION ISOLATION LEVEL {rng.choice(['READ COMMITTED', 'SERIALIZABLE'])}"
            )
            for _ in range(rng.randint(1, 24)):
                statement = rng.choice([random_statement, random_statement, random_query])(rng)
                outcomes = [outcome(db, statement.format(t=table)) for table in ("packed", "heap")]
                assert outcomes[0] == outcomes[1], statement
        db.execute(rng.choice(MAINTENANCE))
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
