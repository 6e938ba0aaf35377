"""mimsy.columns() gives what mimsy.rows() does, as arrays of bytes."""

import struct
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import pytest
from fixtures.sharding import spread
from fixtures.support import (
    MADE_UP_PRICES,
    insist_on_helpers,
    load,
    make_market,
    one,
    wait_until,
)
from psycopg import errors

NAN = bytes.fromhex("000000000000f87f")
ENDLESS = "for each stock select close repeated for 3000 days"
QUERIES = [
    "select ibm",
    "select ibm, dec 3 days ago as late, 1 / (ko - ko) as never, -0 * pep as zero",
    "select ibm, ibm when date is in 1990",
    "select ibm when date is in 1950",
    "for each stock select close when close < 0",
    "for each stock select close, the 30 day average of close, 7",
    "for each stock select close order by close desc",
    "for each stock select close order by volume, date desc limit 17",
    "for each stock select close limit 1500",
    "for each stock select the pcmove of close since the event repeated for 40 days"
    " when close is up",
    "select ibm repeated for 3 days when ibm is down more than 5%",
    "for each stock summarize close",
    "top 3 gainers",
    "backtest ibm buy when close is up, sell when close is down",
    "backtest for each stock buy when close is up, sell when close is down, each separately",
]


def from_columns(db, query):
    """The names and types, and the rows. Each double is given as its bytes."""
    columns, symbols, lengths = {}, [], {}
    for chunk, name, kind, data, new in db.execute("SELECT * FROM mimsy.columns(%s)", [query]):
        assert (new is not None) == (kind == "text")
        symbols += new or []
        if kind == "double precision":
            items = [None if item == NAN else item for (item,) in struct.iter_unpack("8s", data)]
        else:
            items = [number for (number,) in struct.iter_unpack("<i", data)]
        if kind == "text":
            items = [symbols[number] for number in items]
        if kind == "date":
            items = [date(1970, 1, 1) + timedelta(days) for days in items]
        assert lengths.setdefault(chunk, len(items)) == len(items)
        columns.setdefault((name, kind), []).extend(items)
    assert list(lengths) == list(range(len(lengths)))
    rows = list(zip(*columns.values(), strict=True))
    assert symbols == list(dict.fromkeys(row[0] for row in rows if symbols))
    return list(columns), rows


def from_rows(db, query):
    definitions = one(db, "SELECT columns FROM mimsy.describe(%s)", query)
    rows = db.execute(f"SELECT * FROM mimsy.rows(%s) AS t({definitions})", [query], binary=True)
    types = [one(db, "SELECT format_type(%s, NULL)", c.type_code) for c in rows.description]
    return (
        list(zip([column.name for column in rows.description], types, strict=True)),
        [tuple(struct.pack("<d", x) if isinstance(x, float) else x for x in row) for row in rows],
    )


@pytest.mark.parametrize("place", ["here", "on helpers", "on shards"])
def test_it_has_the_columns_order_and_bits_of_mimsy_rows(db, request, place):
    db.execute(MADE_UP_PRICES)
    if place == "on helpers":
        insist_on_helpers(db)
    if place == "on shards":
        spread(db, request.getfixturevalue("shard_servers"), at_home=1)
    for query in QUERIES:
        assert from_columns(db, query) == from_rows(db, query), query


@pytest.mark.parametrize("rows", [65_535, 65_536, 65_537])
def test_a_chunk_is_at_most_a_megabyte_and_never_empty(db, rows):
    make_market(db, 70, 1000)
    query = f"for each stock select close limit {rows}"
    sizes = "SELECT sum(length(data)) FROM mimsy.columns(%s) GROUP BY chunk ORDER BY chunk"
    whole, rest = divmod(16 * rows, 1 << 20)
    assert [size for (size,) in db.execute(sizes, [query])] == [1 << 20] * whole + [rest][:rest]
    assert from_columns(db, query) == from_rows(db, query)


def test_the_most_attributes(db):
    make_market(db, 2, 200)
    query = "for each stock select " + ", ".join(f"close + {n} as c{n}" for n in range(1000))
    assert from_columns(db, query) == from_rows(db, query)


def test_the_ends_of_the_calendar_and_odd_symbols(db):
    db.execute(
        "CREATE TABLE prices USING fastarray AS SELECT symbol, date, 5e-324::float8 AS close"
        " FROM unnest(ARRAY['NULL', 'a,\"b}', 'Ørsted', repeat('x', 60)]) AS symbol,"
        " unnest('{0001-01-01,1969-12-31,9999-12-31}'::date[]) AS date;"
        "SELECT mimsy.attach('prices')"
    )
    query = "for each stock select close"
    assert len(from_rows(db, query)[1]) == 12
    for encoding in ("UTF8", "LATIN1"):
        db.execute(f"SET client_encoding = {encoding}")
        assert from_columns(db, query) == from_rows(db, query)


def test_it_takes_parameters_and_may_be_called_anywhere(db):
    load(db, "Date,Close\n1970-01-02,1.5\n", "ACME")
    call = """mimsy.columns('select close of :s as x', '{"s": "ACME"}')"""
    expected = [(0, "date", "date", b"\1\0\0\0", None)]
    expected.append((0, "x", "double precision", struct.pack("<d", 1.5), None))
    assert db.execute(f"SELECT * FROM {call}").fetchall() == expected
    assert db.execute(f"SELECT (c).* FROM (SELECT {call} AS c) AS t").fetchall() == expected
    with db.transaction(), db.cursor("chunks") as cursor:
        assert cursor.execute(f"SELECT * FROM {call}").fetchmany(1) == expected[:1]


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ("NULL", errors.NullValueNotAllowed, "the query is null"),
        ("'select acme', '[]'", errors.InvalidParameterValue, "JSON object"),
        ("'define x as close'", errors.FeatureNotSupported, "a command"),
        ("'select acme save as x'", errors.FeatureNotSupported, "a command"),
        ("'select nobody'", errors.UndefinedObject, r"LINE 1: select nobody\n +\^"),
        ("'select acme as x, acme as x'", errors.DuplicateColumn, "LINE 1"),
    ],
)
def test_what_it_refuses(db, arguments, error, words):
    load(db, "Date,Close\n2024-01-02,1\n", "ACME")
    with pytest.raises(error, match=words):
        db.execute(f"SELECT * FROM mimsy.columns({arguments})")


def test_a_role_gets_only_what_it_may_read(roles):
    query = "for each stock select close"
    assert from_columns(roles.reader, query) == from_rows(roles.keeper, query)
    with pytest.raises(errors.Error) as refusal:
        from_rows(roles.guest, query)
    with pytest.raises(type(refusal.value)):
        from_columns(roles.guest, query)
    roles.keeper.execute(
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY only_ko ON prices USING (symbol = 'KO')"
    )
    assert {row[0] for row in from_columns(roles.reader, query)[1]} == {"KO"}


def test_an_answer_may_be_far_larger_than_max_memory_unless_it_is_sorted(db):
    make_market(db, 500, 4000)
    db.execute("SET mimsy.max_memory = '32MB'")
    size = "SELECT sum(length(data)) FROM mimsy.columns(%s)"
    query = "for each stock select close, close + 1, close + 2"
    assert one(db, size, query) == 500 * 4000 * 32
    with pytest.raises(errors.ConfigurationLimitExceeded):
        one(db, size, f"{query} order by close")
    assert one(db, size, query) == 500 * 4000 * 32


def test_chunks_stream_so_that_a_limit_stops_the_work(db):
    make_market(db, 100, 4000)
    db.execute("SET temp_file_limit = 0")
    first = "SELECT chunk, name FROM mimsy.columns(%s) WHERE name = 'close' LIMIT 9"
    assert db.execute(first, [ENDLESS]).fetchall() == [(n, "close") for n in range(9)]


def test_a_stored_call_has_the_chunks_of_a_streamed_one(db):
    make_market(db, 70, 1000)
    query = ["for each stock select close"]
    streamed = db.execute("SELECT * FROM mimsy.columns(%s)", query).fetchall()
    stored = db.execute("SELECT * FROM mimsy.columns(%s) WITH ORDINALITY", query)
    assert len(streamed) == 6 and [row[:-1] for row in stored] == streamed


def test_a_stored_call_can_be_cancelled_and_leaves_no_file(db, connect):
    make_market(db, 100, 4000)
    db.execute("SET temp_file_limit = '2GB'")
    stored = "SELECT count(*) FROM mimsy.columns(%s) WITH ORDINALITY"
    watcher, files = connect(), "SELECT count(*) FROM pg_ls_tmpdir()"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(one, db, stored, ENDLESS)
        wait_until(lambda: running.done() or one(watcher, files))
        db.cancel()
        with pytest.raises(errors.QueryCanceled):
            running.result()
    assert one(db, files) == 0
    assert len(from_columns(db, "select s1")[1]) == 4000
