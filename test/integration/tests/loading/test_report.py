"""mimsy.load_report() says what a file is about."""

from fixtures.support import load, one


def report(db, text, **options):
    named = "".join(f", {name} => %s" for name in options)
    sql = f"SELECT mimsy.load_report(%s{named})"
    return db.execute(sql, [text, *options.values()]).fetchone()[0]


def test_a_dry_run_gives_symbols_dates_and_kinds_and_keeps_nothing(db):
    load(db, "Date,Close\n2024-03-04,1\n2024-03-05,2\n", "OLD")
    text = 'Symbol,Date,Close\nOLD,2024-03-05,2.01\n"^a""\\",2024-03-01,1\nOLD,2024-03-06,2\n'
    assert report(db, text, dry_run=True) == {
        "added": 2,
        "changed": 1,
        "unchanged": 0,
        "rejected": 0,
        "first": "2024-03-01",
        "last": "2024-03-06",
        "symbol_count": 2,
        "new_count": 1,
        "symbols": [
            {
                "symbol": "OLD",
                "kind": "stock",
                "new": False,
                "first": "2024-03-05",
                "last": "2024-03-06",
            },
            {
                "symbol": '^a"\\',
                "kind": "index",
                "new": True,
                "first": "2024-03-01",
                "last": "2024-03-01",
            },
        ],
        "groups": [],
    }
    assert one(db, "SELECT sum(close) FROM prices") == 3


def test_it_loads_and_names_a_symbol_as_it_is_stored(db):
    load(db, "Date,Close\n2024-03-04,1\n", "OLD")
    [symbol] = report(db, "Date,Close\n2024-03-05,1\n", symbol="old", kind="fund")["symbols"]
    assert (symbol["symbol"], symbol["kind"], symbol["new"]) == ("OLD", "fund", False)
    assert one(db, "SELECT count(*) FROM prices WHERE symbol = 'OLD'") == 2


def test_a_list_gives_its_group_and_only_its_first_symbols(db):
    text = "Symbol,Start\n" + "".join(f"S{i},2020-01-02\n" for i in range(1200))
    found = report(db, text, group_name="many")
    assert (found["groups"], found["first"]) == (["many"], "2020-01-02")
    assert (found["symbol_count"], len(found["symbols"])) == (1200, 1000)


def test_a_kind_and_a_currency_go_to_the_symbol_that_an_alias_stands_for(db):
    load(db, "Date,Close\n2024-03-04,1\n", "OLD")
    load(db, "Symbol,Alias\nOLD,OTHER\n")
    report(db, "Symbol,Date,Close\nOTHER,2024-03-05,1\n", kind="fund", currency="EUR")
    assert db.execute("SELECT symbol, details FROM mimsy.master").fetchall() == [
        ("OLD", {"kind": "fund", "currency": "EUR"})
    ]
