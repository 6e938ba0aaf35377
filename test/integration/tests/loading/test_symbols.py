"""Renaming and removing symbols, and renaming portfolios."""

import pytest
from fixtures.support import command, digest, load, notices_of, one, race, values
from psycopg import errors

PRICES = """Symbol,Date,Close,Volume
OLD,2024-01-02,100,10
OLD,2024-01-03,102,10
OLD,2024-01-04,52,20
OLD,2024-01-05,53,20
KO,2024-01-02,50,10
KO,2024-01-03,51,10
KO,2024-01-04,52,10
KO,2024-01-05,50,10
"""
QUERIES = [
    "select close of :s, raw close of :s, volume of :s, ret of :s, dividend of :s, split of :s",
    "select eps of :s, score of :s, twice of :s",
    "select close of nickname",
    "select the sum of close across stocks in dow",
    "select the sum of close across stocks in tech",
    "select portfolio value of held, portfolio position of held",
    "select portfolio value of ira, realised of :s in portfolio ira",
]


def rename(connection, *arguments):
    return one(
        connection, f"SELECT mimsy.rename_symbol({', '.join(['%s'] * len(arguments))})", *arguments
    )


def remove(connection, symbol):
    return one(connection, "SELECT mimsy.remove_symbol(%s)", symbol)


def answers(connection, symbol):
    statement = "SELECT date, value FROM mimsy(%s, jsonb_build_object('s', %s::text))"
    return [connection.execute(statement, [query, symbol]).fetchall() for query in QUERIES]


def places_of(connection, symbol):
    """The tables and views that have the symbol, in any case."""
    places = (
        "prices prices_actions scores twice mimsy.master mimsy.alias mimsy.member mimsy.filings()"
    )
    count = "SELECT count(*) FROM {} WHERE lower(symbol) = lower(%s)"
    return [place for place in places.split() if one(connection, count.format(place), symbol)]


@pytest.fixture
def market(db):
    """OLD has something of every kind, and its lists spell it in another case."""
    load(db, PRICES)
    load(db, "Symbol,Date,Split\nOLD,2024-01-04,2")
    load(db, "Symbol,Date,Dividend\nOLD,2024-01-05,0.5")
    load(db, "Symbol,Period,Filed,EPS\nOLD,2023-09-30,2024-01-03,4", feed="fundamentals")
    db.execute(
        """INSERT INTO mimsy.master VALUES ('old', '{"name": "Old Co", "sector": "Tech"}');
        INSERT INTO mimsy.member VALUES ('dow', 'old', '{[2024-01-03,)}'), ('dow', 'KO', '{(,)}');
        INSERT INTO mimsy.alias VALUES ('nickname', '', 'OLD');
        CREATE TABLE scores AS
        SELECT varchar 'OLD' AS symbol, date '2024-01-03' AS date, 7 AS score;
        SELECT mimsy.attach('scores');
        CREATE VIEW doubled AS SELECT symbol, date, 2 * score AS double_score FROM scores;
        SELECT mimsy.attach('doubled')"""
    )
    for text in (
        'for each stock select 2 * close save as "twice"',
        "create held (old 10 40, ko 5 45)",
        "create ira",
        "buy 10 old at 100 on 2024-01-02 in ira",
        "sell 4 old at 52 on 2024-01-04 in ira",
    ):
        command(db, text)
    return db


@pytest.mark.parametrize("name", ["NEW", "Old", 'it\'s \\ "new"; --', "é" * 127])
def test_a_rename_changes_no_answer(market, name):
    splits = "SELECT date, ratio, applied_on, evidence, stored FROM mimsy.splits"
    before = answers(market, "OLD"), market.execute(splits).fetchall()
    places = places_of(market, "OLD")
    assert all(before[0]) and before[1] and len(places) == 8
    assert rename(market, "old", name) == 4 + 1 + 4
    assert (answers(market, name), market.execute(splits).fetchall()) == before
    assert places_of(market, name) == places
    assert places_of(market, "OLD") == (places if name == "Old" else [])
    assert one(market, "SELECT name FROM mimsy.symbols WHERE symbol = %s", name) == "Old Co"


def test_the_old_name_can_stay_as_an_alias(market):
    before = answers(market, "OLD")
    rename(market, "OLD", "NEW", True)
    assert answers(market, "OLD") == before
    rename(market, "NEW", "OLD")
    assert answers(market, "OLD") == before
    assert one(market, "SELECT array_agg(alias) FROM mimsy.alias") == ["nickname"]


def test_a_misnamed_file_gains_what_the_lists_know_of_its_true_name(db):
    load(db, "Date,Close\n2024-01-02,10", "GE (1)", currency="USD")
    load(db, "Symbol,Name,Sector\nGE,General Electric,Industry")
    rename(db, "GE (1)", "GE")
    assert values(db, "for each stock in industry select close in usd") == [10]


def test_prices_that_are_stored_under_an_alias_keep_their_names(db):
    load(db, "Date,Close\n2024-01-02,10", "12490")
    db.execute("INSERT INTO mimsy.alias VALUES ('12490', 'permno', 'IBM'), ('BLUE', '', 'IBM')")
    for old, new in (("12490", "X"), ("X", "IBM")):
        rename(db, old, new)
        assert values(db, "select ibm + blue") == [20]


def test_a_stock_whose_name_differs_only_in_case_is_left_alone(db):
    db.execute(
        """CREATE TABLE prices USING fastarray AS
        SELECT unnest('{ABp,ABP}'::text[]) AS symbol, date '2024-01-02' AS date,
               1.0::float8 AS close;
        SELECT mimsy.attach('prices');
        INSERT INTO mimsy.master VALUES ('ABp', '{"name": "one"}'), ('ABP', '{"name": "two"}')"""
    )
    with pytest.raises(errors.DuplicateObject):
        rename(db, "ABp", "ABP")
    remove(db, "ABp")
    assert db.execute("SELECT symbol, name FROM mimsy.symbols").fetchall() == [("ABP", "two")]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("OLD", "ko", errors.DuplicateObject),
        ("OLD", "OLD", errors.DuplicateObject),
        ("KO", "nickname", errors.DuplicateObject),
        ("OLD", "ratio", errors.DuplicateObject),
        ("OLD", "EARLY", errors.DuplicateObject),
        ("ratio", "NEW", errors.WrongObjectType),
        ("OLF", "NEW", errors.UndefinedObject),
        ("OLD", None, errors.NullValueNotAllowed),
        *[("OLD", bad, errors.InvalidParameterValue) for bad in ("", " X", "A\nB", "X" * 256)],
    ],
)
def test_a_rename_that_is_refused_changes_nothing(market, old, new, error):
    command(market, 'select old / ko save as "ratio"')
    load(market, "Symbol,Date,Split\nEARLY,2024-01-04,3")
    before = digest(market), digest(market, "prices_actions"), answers(market, "OLD")
    with pytest.raises(error):
        rename(market, old, new)
    assert (digest(market), digest(market, "prices_actions"), answers(market, "OLD")) == before


def test_a_source_that_cannot_follow_undoes_the_whole_change(market):
    market.execute(
        "CREATE MATERIALIZED VIEW frozen AS SELECT symbol, date, score AS cold FROM scores;"
        "SELECT mimsy.attach('frozen')"
    )
    before = answers(market, "OLD")
    with pytest.raises(errors.FeatureNotSupported, match="frozen"):
        rename(market, "OLD", "NEW")
    assert answers(market, "OLD") == before
    assert places_of(market, "NEW") == []


def test_a_removal_leaves_nothing_for_the_next_stock_of_that_name(market):
    with pytest.raises(errors.DependentObjectsStillExist, match='portfolio "held" holds "OLD"'):
        remove(market, "OLD")
    assert len(places_of(market, "OLD")) == 8
    command(market, "drop held")
    notices = notices_of(market)
    assert remove(market, "OLD") == 9
    assert places_of(market, "OLD") == []
    assert "ira" in notices[0]
    assert one(market, "SELECT count(*) FROM mimsy.ledger WHERE symbol = 'OLD'") == 2
    assert values(market, "for each stock in dow select close") == [50, 51, 52, 50]
    load(market, "Date,Close\n2024-01-03,8\n2024-01-04,4", "OLD")
    assert values(market, "select old") == [8, 4]


def without_prices(connection):
    return one(connection, "SELECT ARRAY(SELECT mimsy.symbols_without_prices())")


def test_symbols_without_prices_are_listed_until_they_are_removed(market):
    load(market, "Symbol,Date,Split\nRAWB_SPLITS,2024-01-04,2")
    load(market, "Symbol,Date,Dividend\nPAYER,2024-01-05,0.5")
    load(market, "Symbol,Period,Filed,EPS\nFILER,2023-09-30,2024-01-03,4", feed="fundamentals")
    assert without_prices(market) == ["FILER", "PAYER", "RAWB_SPLITS"]
    for symbol in without_prices(market):
        remove(market, symbol)
    assert without_prices(market) == []


def test_a_symbol_that_row_security_hides_is_not_listed_for_its_splits(roles):
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-05,2")
    roles.keeper.execute(
        "ALTER TABLE prices ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY without_ko ON prices USING (symbol <> 'KO')"
    )
    assert without_prices(roles.reader) == without_prices(roles.guest) == []


def test_a_watch_reports_a_rename(market):
    command(market, "watch all as for each stock select close when date is latest")
    changes = "SELECT change, symbol FROM mimsy.poll('all')"
    market.execute(changes)
    rename(market, "OLD", "NEW")
    assert market.execute(changes).fetchall() == [("+", "NEW"), ("-", "OLD")]


def test_a_rename_waits_for_a_load_of_its_new_name(market, connect):
    loading = "SELECT mimsy.load(E'Date,Close\\n2020-01-02,1', 'NEW')"
    with pytest.raises(errors.DuplicateObject):
        race(market, connect(), loading, "SELECT mimsy.rename_symbol('OLD', 'NEW')")


def test_a_rename_takes_along_a_split_that_it_waited_for(market, connect):
    loading = "SELECT mimsy.load(E'Date,Split\\n2024-02-01,2', 'KO')"
    race(market, connect(), loading, "SELECT mimsy.rename_symbol('KO', 'NEW')")
    assert values(market, "select new") == [25, 25.5, 26, 25]


def test_a_role_needs_the_privilege_to_change_the_rows(roles):
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-05,2")
    load(roles.keeper, "Symbol,Name\nKO,Coca-Cola\nPEP,PepsiCo")
    for change in (
        lambda: rename(roles.reader, "KO", "X"),
        lambda: remove(roles.reader, "KO"),
        lambda: remove(roles.reader, "PEP"),
    ):
        with pytest.raises(errors.InsufficientPrivilege):
            change()
    with pytest.raises(errors.UndefinedObject):
        remove(roles.guest, "PEP")
    roles.keeper.execute("GRANT INSERT, UPDATE ON prices TO reader")
    with pytest.raises(errors.InsufficientPrivilege):
        remove(roles.reader, "KO")
    rename(roles.reader, "KO", "COKE")
    assert values(roles.keeper, "select coke") == [25, 25.5, 26]


def test_rows_that_a_role_cannot_see_are_not_left_behind(roles):
    roles.keeper.execute(
        "GRANT ALL ON prices TO reader;"
        "CREATE TABLE secret AS SELECT symbol, date, 1 AS score FROM prices;"
        "SELECT mimsy.attach('secret')"
    )
    with pytest.raises(errors.InsufficientPrivilege):
        rename(roles.reader, "KO", "X")
    roles.keeper.execute(
        "GRANT ALL ON secret TO reader; ALTER TABLE secret ENABLE ROW LEVEL SECURITY;"
        "CREATE POLICY without_ko ON secret USING (symbol <> 'KO')"
    )
    with pytest.raises(errors.FeatureNotSupported, match="row security"):
        rename(roles.reader, "KO", "X")


def test_what_another_role_keeps_to_itself_is_neither_changed_nor_in_the_way(roles):
    load(roles.reader, "Date,Close\n2024-01-02,1", "MINE", target="reader.mine")
    command(roles.reader, "create secret (ko 1 1, ibm 1 1)")
    notices = notices_of(roles.keeper)
    rename(roles.keeper, "KO", "MINE")
    remove(roles.keeper, "IBM")
    assert notices == []
    assert one(roles.reader, "SELECT array_agg(symbol) FROM mimsy.holdings") == ["KO", "IBM"]
    roles.reader.execute("SET mimsy.datasets = own")
    assert remove(roles.reader, "MINE") == 1
    assert values(roles.keeper, "select mine") == [50, 51, 52]


def test_a_portfolio_is_renamed_with_its_ledger(market):
    before = values(market, "select portfolio value of ira")
    for name, error in (("HELD", errors.DuplicateObject), ("", errors.InvalidName)):
        with pytest.raises(error):
            market.execute("SELECT mimsy.rename_portfolio('ira', %s)", [name])
    market.execute("SELECT mimsy.rename_portfolio('IRA', 'Pension')")
    assert values(market, "select portfolio value of pension") == before
    with pytest.raises(errors.UndefinedObject):
        market.execute("SELECT mimsy.rename_portfolio('ira', 'other')")


def test_only_its_owner_renames_a_portfolio(roles):
    command(roles.keeper, "create model (ko 1 1)")
    with pytest.raises(errors.UndefinedObject):
        roles.reader.execute("SELECT mimsy.rename_portfolio('model', 'mine')")
    assert one(roles.reader, "SELECT count(*) FROM mimsy.list_portfolios()") == 0
    roles.keeper.execute("SELECT mimsy.publish('model')")
    with pytest.raises(errors.InsufficientPrivilege):
        roles.reader.execute("SELECT mimsy.rename_portfolio('model', 'mine')")


def test_an_editor_learns_of_a_change_that_it_waited_for(market, connect):
    version = one(market, "SELECT version FROM mimsy.list_portfolios() WHERE name = 'held'")
    check = f"SELECT mimsy.require_portfolio_version('held', '{version}')"
    market.execute(check)
    with pytest.raises(errors.SerializationFailure):
        race(market, connect(), f"{check}; SELECT mimsy('create held (ko 1 1) replacing')", check)
