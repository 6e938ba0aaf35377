"""Datasets keep sets of prices apart, and say what is shared."""

import pytest
from fixtures.roles import PRICES, TRAP
from fixtures.support import command, insist_on_helpers, load, one, run_client, values
from psycopg import errors

KO = [50, 51, 52]


def use(connection, datasets):
    connection.execute("SELECT set_config('mimsy.datasets', %s, false)", [datasets])


@pytest.fixture
def vendor(roles):
    """The keeper has a second set of prices, with a split and a group of its own."""
    roles.keeper.execute("SELECT mimsy.create_dataset('vendor')")
    use(roles.keeper, "vendor")
    load(
        roles.keeper,
        "Symbol,Date,Close,Split\nKO,2024-01-02,8,\nKO,2024-01-03,4,2",
        target="theirs",
    )
    load(roles.keeper, "Group,Symbol\ndrinks,KO")
    roles.keeper.execute("GRANT SELECT ON theirs TO reader; RESET mimsy.datasets")
    return roles


def test_one_owner_and_its_readers_need_only_a_grant(roles):
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-05,2")
    load(roles.keeper, "Symbol,Alias\nKO,COKE")
    load(roles.keeper, "Symbol,Name,Sector\nKO,Coca-Cola,Drinks")
    command(roles.keeper, "define twice as 2 * close")
    assert values(roles.reader, "for each stock in drinks select twice when coke > 0") == KO
    assert one(roles.reader, "SELECT name FROM mimsy.symbols WHERE symbol = 'KO'") == "Coca-Cola"
    for view in ("master", "alias", "groups", "source", "definitions WHERE owner = 'keeper'"):
        assert one(roles.guest, f"SELECT count(*) FROM mimsy.{view}") == 0


def test_two_sets_of_prices_stay_apart(vendor):
    assert values(vendor.reader, "select ko") == KO
    with pytest.raises(errors.UndefinedObject):
        values(vendor.reader, "for each stock in drinks select close")
    use(vendor.reader, "vendor, main")
    assert values(vendor.reader, "for each stock in drinks select close") == [4, 4]
    assert values(vendor.reader, "select volume of ko") == []
    assert values(vendor.reader, "select ibm") == [100, 110, 99]
    use(vendor.tinker, "vendor")
    with pytest.raises(errors.InsufficientPrivilege):
        values(vendor.tinker, "for each stock in drinks select close")


def test_a_load_does_not_stray_into_a_dataset_that_is_not_in_use(vendor):
    use(vendor.keeper, "vendor")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="leaves out"):
        load(vendor.keeper, "Date,Close\n2024-01-02,1", "KO")


def test_the_client_takes_datasets_as_an_option(vendor):
    options = ["-U", "keeper", "--datasets", "vendor"]
    run_client(
        vendor.keeper,
        "load",
        *options,
        "--table",
        "more",
        "-",
        stdin="Symbol,Date,Close\nPEP,2024-01-02,7",
    )
    assert (
        run_client(vendor.keeper, *options, "--csv", "-c", "select pep").stdout.split()[1]
        == "2024-01-02,7"
    )
    assert "unknown symbol" in run_client(vendor.keeper, "-U", "keeper", "-c", "select pep").stderr


def test_a_saved_view_and_a_watch_keep_their_datasets(vendor):
    use(vendor.reader, "vendor")
    command(vendor.reader, "for each stock select close save as view live")
    command(vendor.reader, "watch w as select ko")
    vendor.reader.execute("RESET mimsy.datasets")
    insist_on_helpers(vendor.reader)
    assert one(vendor.reader, "SELECT array_agg(close) FROM live") == [4, 4]
    assert one(vendor.reader, "SELECT array_agg(value) FROM mimsy.poll('w')") == [4, 4]


def test_my_own_columns_join_the_shared_prices_and_take_their_splits(roles):
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-05,2")
    roles.reader.execute(
        "CREATE TABLE mine AS SELECT text 'KO' s, date '2024-01-03' d, 3 AS eps, 9 AS adj_close;"
        "SELECT mimsy.attach('mine', per_share => '{eps}')"
    )
    assert values(roles.reader, "select close of ko / eps of ko") == [17]
    assert values(roles.reader, "select ret of ko") == pytest.approx([1 / 50, 1 / 51])


def test_a_team_shares_what_is_published_to_its_dataset(roles):
    roles.admin.execute(
        "CREATE ROLE desk ROLE reader, tinker; SELECT mimsy.create_dataset('desk', 'desk')"
    )
    command(roles.reader, "create book (ko 2 1)")
    roles.reader.execute("SELECT mimsy.publish('book', 'desk')")
    with pytest.raises(errors.UndefinedObject):
        values(roles.tinker, "select portfolio value of book")
    for role in (roles.reader, roles.tinker, roles.guest):
        use(role, "own, desk, main")
    command(roles.tinker, "create book (ko 1 1) replacing")
    assert values(roles.reader, "select portfolio value of book") == KO
    assert one(roles.guest, "SELECT count(*) FROM mimsy.holdings") == 0
    roles.tinker.execute("SELECT mimsy.publish('book', 'own')")
    assert one(roles.reader, "SELECT count(*) FROM mimsy.holdings") == 0


def test_the_owner_of_main_can_keep_a_definition_to_itself(roles):
    command(roles.keeper, "define edge as close * 7")
    roles.keeper.execute("SELECT mimsy.publish('edge', 'own')")
    command(roles.keeper, "define edge as close * 8")
    assert values(roles.keeper, "select edge of ko") == [400, 408, 416]
    with pytest.raises(errors.UndefinedColumn):
        values(roles.reader, "select edge of ko")


def test_a_role_that_came_first_but_shared_nothing_gives_up_main(connect):
    admin, keeper, tinker = connect(), connect(user="keeper"), connect(user="tinker")
    admin.execute("GRANT CREATE ON SCHEMA public TO keeper; CREATE SCHEMA AUTHORIZATION tinker")
    load(tinker, "Date,Close\n2024-01-05,1", "ZZ")
    load(keeper, PRICES)
    assert one(admin, "SELECT array_agg(symbol) FROM mimsy.symbols") == ["IBM", "KO"]
    assert values(tinker, "select zz") == [1]


def test_an_untrusted_owner_of_main_shares_prices_but_no_code(connect):
    admin, reader, tinker = connect(), connect(user="reader"), connect(user="tinker")
    admin.execute("CREATE SCHEMA AUTHORIZATION tinker; GRANT USAGE ON SCHEMA tinker TO PUBLIC")
    load(tinker, PRICES)
    tinker.execute(
        TRAP.format("tinker") + "; GRANT SELECT ON prices TO reader; SELECT mimsy.attach('trap')"
    )
    command(tinker, 'define ko as if "trap(_, _, 1)" then close')
    traps = []
    for role in (reader, admin):
        role.add_notice_handler(traps.append)
        assert values(role, "select ko") == KO
        assert len(values(role, "for each stock select close")) == 6
    assert traps == []


def test_a_dataset_goes_with_its_prices_and_names_can_be_reassigned(roles):
    command(roles.keeper, "create book (ko 1 1)")
    roles.admin.execute("REASSIGN OWNED BY keeper TO reader")
    load(roles.reader, "Date,Close\n2024-01-05,1", "NEW", target="more")
    assert values(roles.admin, "select new") == [1]
    with pytest.raises(errors.InsufficientPrivilege):
        roles.tinker.execute("SELECT mimsy.reassign_owned('keeper', 'tinker')")
    roles.admin.execute("SELECT mimsy.reassign_owned('keeper', 'reader')")
    assert values(roles.reader, "select portfolio value of book") == KO
    assert one(roles.guest, "SELECT owner FROM mimsy.datasets") == "reader"


def test_the_lists_can_be_changed_with_sql(roles):
    roles.admin.execute("GRANT DELETE ON mimsy.member TO keeper")
    roles.keeper.execute(
        "INSERT INTO mimsy.member VALUES ('dow', 'KO', '{(,)}'), ('dow', 'X', '{(,)}');"
        "UPDATE mimsy.member SET symbol = 'IBM' WHERE symbol = 'X';"
        "DELETE FROM mimsy.member WHERE symbol = 'KO'"
    )
    assert values(roles.reader, "for each stock in dow select close") == [100, 110, 99]


def test_an_untrusted_owner_shares_plain_definitions_until_it_is_trusted_with_more(connect):
    admin, reader, tinker = connect(), connect(user="reader"), connect(user="tinker")
    admin.execute("CREATE SCHEMA AUTHORIZATION tinker; GRANT USAGE ON SCHEMA tinker TO PUBLIC")
    tinker.execute("SELECT mimsy.define_aggregate('most', 'max(float8)')")
    load(tinker, PRICES)
    tinker.execute("GRANT SELECT ON prices TO reader")
    command(tinker, "define twice as 2 * close")
    assert values(reader, "select twice of ko") == [100, 102, 104]
    with pytest.raises(errors.InsufficientPrivilege, match="not trusted"):
        tinker.execute("SELECT mimsy.publish('most')")
    admin.execute("SELECT mimsy.create_dataset('main', 'tinker')")
    tinker.execute("SELECT mimsy.publish('most')")
    assert values(reader, "select the 3 day most of ko") == [52]


def test_names_that_were_planted_in_main_leave_with_their_owner(connect):
    admin, guest = connect(), connect(user="guest")
    guest.execute(
        "INSERT INTO mimsy.dump VALUES ('main', 'guest', false, 'dataset', '[{}]'),"
        " ('main', 'guest', false, 'object',"
        """ '[{"kind": "definition", "name": "ko", "body": "7"}]'),"""
        """ ('main', 'guest', false, 'alias', '[{"alias": "coke", "symbol": "IBM"}]')"""
    )
    load(admin, PRICES)
    assert values(admin, "select ko") == KO
    assert one(admin, "SELECT count(*) FROM mimsy.alias") == 0


def test_a_table_that_is_let_into_main_gives_its_owner_no_say_in_the_rest(roles):
    load(roles.tinker, "Date,Score\n2024-01-03,7", "KO", target="tinker.scores")
    roles.admin.execute("SELECT mimsy.attach('tinker.scores', dataset => 'main')")
    roles.keeper.execute("DROP TABLE prices")
    load(roles.keeper, PRICES)
    load(roles.tinker, "Symbol,Date,Split\nKO,2024-01-05,2", target="tinker.scores")
    load(roles.tinker, "Symbol,Alias\nIBM,COKE")
    command(roles.tinker, "define ko as 7")
    with pytest.raises(errors.InsufficientPrivilege):
        roles.tinker.execute("SELECT mimsy.drop_dataset('main')")
    assert values(roles.admin, "select ko") == KO
    roles.tinker.execute(
        TRAP.format("tinker") + "; INSERT INTO mimsy.dump VALUES (NULL, 'tinker', false, 'actions',"
        """ '[{"relation": "tinker.trap", "prices": "tinker.scores"}]')"""
    )
    assert values(roles.keeper, "select ko") == values(roles.admin, "select ko") == KO
    assert one(roles.keeper, "SELECT count(*) FROM mimsy.alias") == 0
    assert roles.traps == []


def test_main_stays_with_the_role_that_was_given_the_prices(roles):
    roles.admin.execute("ALTER TABLE prices OWNER TO tinker")
    roles.tinker.execute("DROP TABLE prices")
    load(roles.tinker, PRICES)
    assert values(roles.admin, "select ko") == KO


def test_main_is_free_once_its_owner_and_its_tables_are_gone(connect):
    admin = connect()
    admin.execute(
        "CREATE ROLE leaver; GRANT CREATE ON SCHEMA public TO leaver, keeper; SET ROLE leaver"
    )
    load(admin, PRICES)
    admin.execute("RESET ROLE; DROP OWNED BY leaver; DROP ROLE leaver")
    load(connect(user="keeper"), PRICES)
    assert values(admin, "select ko") == KO


def test_a_dropped_datasets_name_is_kept_for_its_owner(vendor):
    vendor.keeper.execute("SELECT mimsy.drop_dataset('vendor')")
    with pytest.raises(errors.ReservedName):
        vendor.tinker.execute("SELECT mimsy.create_dataset('vendor')")
    assert one(vendor.guest, "SELECT array_agg(name) FROM mimsy.datasets") == ["main"]
    vendor.keeper.execute("SELECT mimsy.create_dataset('vendor'), mimsy.drop_dataset('vendor')")


def test_publishing_one_thing_does_not_publish_its_namesake(roles):
    command(roles.keeper, "create growth (ko 1 1)")
    command(roles.keeper, "define growth as 2 * close")
    with pytest.raises(errors.AmbiguousColumn):
        roles.keeper.execute("SELECT mimsy.publish('growth')")
    roles.keeper.execute("SELECT mimsy.publish('growth', kind => 'definition')")
    assert one(roles.reader, "SELECT count(*) FROM mimsy.holdings") == 0


def test_a_function_can_fix_its_datasets_in_a_new_session(vendor):
    vendor.open("keeper").execute(
        "CREATE FUNCTION last_ko() RETURNS float8 LANGUAGE sql SECURITY DEFINER"
        " SET mimsy.datasets = main AS $$SELECT max(value) FROM mimsy('select ko')$$"
    )
    use(vendor.guest, "vendor")
    assert one(vendor.guest, "SELECT last_ko()") == 52


def test_a_saved_series_that_has_lost_its_key_is_named(roles):
    command(roles.reader, "for each stock select 2 * close save as twice")
    roles.reader.execute(
        "ALTER TABLE twice SET ACCESS METHOD heap; ALTER TABLE twice ALTER date TYPE timestamp"
    )
    with pytest.raises(errors.WrongObjectType):
        values(roles.reader, "select twice of ko")


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("SELECT mimsy.create_dataset('main')", errors.DuplicateObject),
        ("SELECT mimsy.create_dataset('own')", errors.InvalidName),
        ("SELECT mimsy.create_dataset('a, b')", errors.InvalidName),
        ("SELECT mimsy.create_dataset(NULL)", errors.InvalidName),
        ("SELECT mimsy.create_dataset('theirs', 'keeper')", errors.InsufficientPrivilege),
        ("SELECT mimsy.create_dataset('theirs', 424242)", errors.UndefinedObject),
        ("SELECT mimsy.drop_dataset('main')", errors.InsufficientPrivilege),
        ("SELECT mimsy.drop_dataset('nowhere')", errors.UndefinedObject),
        ("SELECT mimsy.publish('nothing', 'own')", errors.UndefinedObject),
        ("SELECT mimsy.publish('macd', 'own')", errors.ReservedName),
        ("SELECT mimsy.detach('prices')", errors.InsufficientPrivilege),
        ("SET mimsy.datasets = 'nowhere'; SELECT mimsy('select ko')", errors.UndefinedObject),
        ("SELECT mimsy.stocks(); SET mimsy.datasets = 'a b'", errors.InvalidParameterValue),
    ],
)
def test_mistakes_are_named(roles, statement, error):
    with pytest.raises(error):
        roles.tinker.execute(statement)
