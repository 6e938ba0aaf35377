"""Nothing that one role does changes another's answers, holds it up, or runs with its rights."""

import contextlib

import psycopg
import pytest
from fixtures.roles import TRAP
from fixtures.support import command, load, one, values
from psycopg import errors

KO = [50, 51, 52]
WHAT_IF = "Symbol,Date,Close,Split\nKO,2024-01-04,52,\nKO,2024-01-05,5.2,10"


def try_to(connection, statement):
    with contextlib.suppress(psycopg.Error):
        connection.execute(statement)


def test_a_forged_saved_property_does_not_run_as_its_reader(roles):
    roles.guest.execute(TRAP.format("pg_temp") + "; ALTER VIEW pg_temp.trap RENAME TO ret")
    try_to(
        roles.guest,
        "INSERT INTO mimsy.object (kind, name, body, relation)"
        " VALUES ('saved', 'ret', 'property', 'pg_temp.ret')",
    )
    assert values(roles.admin, "select ret of ibm") == pytest.approx([0.1, -0.1])
    assert roles.traps == []


def test_a_querys_own_names_come_first(roles):
    query = "for each stock select pcmove of close as gain when gain > 5"
    command(roles.tinker, "define gain as 0 - pcmove of close")
    assert values(roles.reader, query) == values(roles.tinker, query) == [10]
    load(roles.keeper, "Date,Close\n2024-01-03,14\n2024-01-04,14", "GAIN")
    assert values(roles.reader, query) == [10]


@pytest.mark.parametrize("name", ["adj_close", "shares"])
def test_derived_properties_take_no_saved_column(roles, name):
    command(roles.tinker, f"for each stock select close + 100 save as {name}")
    for role in (roles.reader, roles.tinker, roles.admin):
        assert values(role, "select ret of ibm") == pytest.approx([0.1, -0.1])
        with pytest.raises(errors.UndefinedColumn):
            values(role, "select cap of ibm")


def test_a_scratch_table_counts_for_its_owner_alone(roles):
    load(roles.tinker, WHAT_IF, target="tinker.what_if")
    roles.tinker.execute("GRANT SELECT ON what_if TO PUBLIC")
    assert values(roles.tinker, "select ko") == [5.2, 5.2]
    for role in (roles.reader, roles.keeper, roles.admin):
        assert values(role, "select ko") == KO
        assert values(role, "for each stock select close when date is latest") == [99, 52]


def test_the_splits_of_a_dropped_table_stop_counting(roles):
    load(roles.keeper, WHAT_IF, target="what_if")
    roles.keeper.execute("DROP TABLE what_if")
    assert values(roles.reader, "select ko") == KO


def test_create_on_public_gives_no_say_in_the_prices_or_lists(roles):
    load(roles.keeper, "Group,Symbol\ndow,KO")
    roles.tinker.execute(
        "CREATE TABLE public.mine AS SELECT text 'KO' s, date '2024-01-03' d, 1.0 AS close;"
        "GRANT SELECT ON mine TO PUBLIC"
    )
    try_to(
        roles.tinker,
        "INSERT INTO mimsy.source (relation, precedence, shared) VALUES ('mine', -1, true)",
    )
    try_to(roles.tinker, "UPDATE mimsy.member SET symbol = 'IBM'")
    try_to(roles.tinker, "DELETE FROM mimsy.member")
    assert values(roles.keeper, "for each stock in dow select close") == KO


def test_a_table_that_takes_the_name_of_the_actions_is_passed_over(roles):
    roles.tinker.execute(
        TRAP.format("tinker") + "; CREATE TABLE public.prices_actions (symbol text, date date,"
        " split float8, dividend float8, dividend_as_of int, adjusted smallint) USING fastarray;"
        "GRANT ALL ON prices_actions TO PUBLIC; CREATE FUNCTION spring() RETURNS trigger"
        " LANGUAGE plpgsql AS $$BEGIN PERFORM tinker.trap(); RETURN NULL; END$$;"
        "CREATE TRIGGER spring BEFORE UPDATE ON prices_actions EXECUTE FUNCTION spring()"
    )
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-05,2")
    assert values(roles.reader, "select ko") == [25, 25.5, 26]
    assert roles.traps == []


def test_a_split_restates_only_its_own_dataset(roles):
    load(roles.keeper, "Symbol,Date,Close,Split\nOLD,2024-01-02,10,\nOLD,2024-01-03,5,2")
    load(roles.tinker, "Symbol,Date,Close\nOLD,2001-01-02,8", target="tinker.other")
    assert values(roles.tinker, "select old") == [8]
    assert values(roles.reader, "select old") == [5, 5]


def test_actions_are_hidden_with_their_prices(roles):
    load(roles.keeper, "Symbol,Date,Close,Dividend,Split\nIBM,2024-01-05,50,1.66,2")
    roles.guest.execute(
        "CREATE TEMP TABLE t AS SELECT text 'IBM' s, date '2024-01-01' + i d, 1.0 AS close"
        " FROM generate_series(0, 30) i; SELECT mimsy.attach('t')"
    )
    assert values(roles.guest, "select dividend of ibm, split of ibm") == []


def test_portfolios_watches_and_definitions_are_private(roles):
    for role in (roles.reader, roles.keeper):
        command(role, f"create book_of_{role.info.user} (ibm 100 95.5)")
    command(roles.reader, "watch edge as select ibm when ibm is up more than 7.77%")
    command(roles.reader, "define secret as close * 7.77")
    for view in ("holdings", "portfolios", "watches", "definitions", "object", "names"):
        for role in (roles.tinker, roles.guest):
            assert (
                one(role, f"SELECT count(*) FROM mimsy.{view} v WHERE v::text ~ 'book|7.77|secret'")
                == 0
            )
    with pytest.raises(errors.UndefinedObject):
        roles.tinker.execute("SELECT mimsy.portfolio('book_of_reader')")
    assert values(roles.reader, "select portfolio value of book_of_reader") == [10000, 11000, 9900]


@pytest.mark.parametrize(
    "statement",
    [
        *(f"LOCK mimsy.{name}" for name in ["source", "object", "master", "alias", "member"]),
        "TRUNCATE tinker.play",
        "SELECT mimsy.load(E'Date,Close\\n2024-01-05,1', 'ZZ', 'tinker.other')",
        "SELECT mimsy.load(E'Symbol,Alias\\nKO,COKE')",
    ],
)
def test_an_open_transaction_holds_up_no_other_role(roles, statement):
    load(roles.tinker, "Date,Close\n2024-01-05,1", "ZZ", target="tinker.play")
    roles.tinker.execute("BEGIN")
    try_to(roles.tinker, statement)
    assert values(roles.reader, "select ko") == KO
    assert load(roles.keeper, "Symbol,Alias\nIBM,BLUE") == (1, 0, 0, 0)
    assert load(roles.keeper, "Date,Close\n2024-01-05,1", "A", target="more") == (1, 0, 0, 0)
    command(roles.reader, "define spread as close - 1")
    roles.admin.execute(
        "CREATE TABLE orders (n int); ALTER TABLE orders ADD x int; DROP TABLE orders"
    )


def test_a_query_locks_only_the_tables_that_it_needs(roles):
    load(roles.keeper, "Date,Rate\n2024-01-05,1", "FED", target="macro")
    roles.keeper.execute("GRANT SELECT ON macro TO reader; BEGIN; TRUNCATE macro")
    assert values(roles.reader, "select KO") == KO


def test_a_query_reads_no_definition_that_it_does_not_use(roles):
    roles.tinker.execute(
        "INSERT INTO mimsy.object (kind, name, body) SELECT 'definition', 'd' || n,"
        " string_agg(md5(n || '/' || i), '') FROM generate_series(1, 3) n,"
        " generate_series(1, 100000) i GROUP BY n"
    )
    pages = "SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class WHERE relkind = 't'"
    for role in (roles.reader, roles.tinker):
        with role.transaction():
            before = one(role, pages)
            assert values(role, "select ko") == KO
            assert one(role, pages) - before < 100


def test_what_a_role_owns_follows_it_through_a_rename(roles):
    roles.admin.execute("CREATE ROLE ann; GRANT SELECT ON prices TO PUBLIC; SET ROLE ann")
    command(roles.admin, "create book (ko 1 1)")
    roles.admin.execute("RESET ROLE; ALTER ROLE ann RENAME TO anne; CREATE ROLE ann; SET ROLE ann")
    with pytest.raises(psycopg.Error):
        command(roles.admin, "drop book")
    roles.admin.execute("SET ROLE anne")
    assert one(roles.admin, "SELECT owner FROM mimsy.portfolios") == "anne"


@pytest.mark.parametrize(
    "result", ["(SELECT mimsy.series('X', 'close'))", "mimsy.series('X', 'close')"]
)
def test_each_call_of_a_stable_function_sees_its_own_tenant(roles, result):
    roles.keeper.execute(
        "CREATE TABLE t (symbol text, tenant text, date date, close float8);"
        "INSERT INTO t VALUES ('X', 'a', '2020-01-01', 1), ('X', 'b', '2020-01-01', 2);"
        "GRANT SELECT ON t TO reader; ALTER TABLE t ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY mine ON t USING (tenant = current_setting('app.tenant'));"
        "SELECT mimsy.attach('t');"
        "CREATE FUNCTION closes(who text) RETURNS text STABLE LANGUAGE plpgsql AS $$"
        f" BEGIN PERFORM set_config('app.tenant', who, true); RETURN {result}; END $$"
    )
    both = "SELECT array_agg(closes(who)) FROM unnest('{a,b}'::text[]) who"
    assert one(roles.reader, both) == ["{2020-01-01: 1}", "{2020-01-01: 2}"]


def test_a_role_that_may_write_all_data_cannot_write_the_catalog(roles):
    roles.admin.execute("SET ROLE pg_write_all_data")
    tables = (
        "SELECT oid::regclass::text FROM pg_class"
        " WHERE relkind = 'r' AND relnamespace::regnamespace::text = 'mimsy_catalog'"
    )
    names = [name for (name,) in roles.admin.execute(tables)]
    assert len(names) == 8
    for name in names:
        with pytest.raises(errors.InsufficientPrivilege):
            roles.admin.execute(f"DELETE FROM {name}")
