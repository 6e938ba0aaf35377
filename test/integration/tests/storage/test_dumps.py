"""A dump restores what it holds, to the roles that had it."""

import subprocess

import pytest
from fixtures.support import command, load, make_market, one, values
from psycopg import errors


@pytest.fixture
def filled(roles):
    load(roles.keeper, "Symbol,Date,Split\nKO,2024-01-03,2", raw=True)
    load(roles.keeper, "Symbol,Alias\nKO,COKE")
    command(roles.keeper, "define twice as 2 * close")
    command(roles.keeper, "create fund (ibm 1 1)")
    command(roles.reader, "create book (ibm 2 0.1)")
    command(roles.reader, "watch edge as select ibm")
    load(roles.tinker, "Date,Close\n2024-01-05,1", "ZZ", target="tinker.play")
    command(roles.tinker, "select ibm save as mine")
    command(roles.tinker, "define ibm as 7 * close of ko")
    return roles


def restore(roles, tmp_path, dump_options, *steps, user="postgres", target=None):
    """Gives a way to connect to the copy as any role."""
    name, file = roles.admin.info.dbname, tmp_path / "dump"
    subprocess.run(
        ["pg_dump", "-Fc", "-U", user, "-f", file, *dump_options.split(), name], check=True
    )
    connect = target.connect if target else roles.connect
    with connect(dbname="postgres") as admin:
        admin.execute(f"CREATE DATABASE {name}_copy")
        port = str(admin.info.port)
    if "-t" in dump_options:
        connect(dbname=f"{name}_copy").execute("CREATE EXTENSION mimsy")
    for options in steps or [""]:
        subprocess.run(
            ["pg_restore", "-e", "-p", port, "-d", f"{name}_copy", *options.split(), file],
            check=True,
        )
    return lambda role: connect(dbname=f"{name}_copy", user=role)


@pytest.mark.parametrize(
    ("dump_options", "steps"),
    [
        ("", ["-j2"]),
        ("-N tinker", [""]),
        ("--inserts", [""]),
        ("", ["-s", "-a --disable-triggers"]),
    ],
)
def test_each_role_gets_back_its_own(filled, tmp_path, dump_options, steps):
    copy = restore(filled, tmp_path, dump_options, *steps)
    assert values(copy("reader"), "select twice of coke") == [50, 102, 104]
    assert values(copy("reader"), "select portfolio position of book") == [199.8, 219.8, 197.8]
    assert one(copy("reader"), "SELECT count(*) FROM mimsy.poll('edge')") == 3
    assert values(copy("postgres"), "select ibm") == [100, 110, 99]
    assert (
        one(
            copy("guest"), "SELECT (SELECT count(*) FROM mimsy.holdings) + count(*) FROM mimsy.dump"
        )
        == 0
    )
    if dump_options != "-N tinker":
        assert values(copy("tinker"), "select zz, mine") == [100, 110, 99, 1]


def test_a_table_that_is_attached_again_finds_its_splits(filled, tmp_path):
    keeper = restore(filled, tmp_path, "-t prices*")("keeper")
    keeper.execute("SELECT mimsy.attach('prices')")
    assert values(keeper, "select ko") == [25, 51, 52]


def test_names_of_a_missing_role_count_for_nobody_until_chosen(filled, tmp_path, new_cluster):
    elsewhere = new_cluster()
    elsewhere.start()
    admin = restore(filled, tmp_path, "", "--no-owner --no-acl", target=elsewhere)("postgres")
    assert values(admin, "select ibm, portfolio value of fund") == [100, 100, 110, 110, 99, 99]
    with pytest.raises(errors.UndefinedObject):
        values(admin, "select zz")
    admin.execute("SET mimsy.datasets = 'of_tinker, main'")
    assert values(admin, "select zz") == [1]


def test_two_missing_roles_with_like_names_stay_apart(db):
    for owner, number in (("Ann", 1), ("ann", 2), ("a-nn", 3)):
        db.execute(
            "INSERT INTO mimsy.object VALUES ('definition', 'x', %s, %s, NULL, NULL, DEFAULT)",
            [f"missing {owner}", str(number)],
        )
    assert one(db, "SELECT count(*) FROM mimsy.datasets") == 3


def test_an_old_dump_is_refused_where_its_rows_would_vanish(db):
    db.execute("SET session_replication_role = replica")
    with (
        pytest.raises(errors.FeatureNotSupported),
        db.cursor().copy("COPY mimsy.master (symbol, details) FROM STDIN") as copy,
    ):
        copy.write("A\t{}\n")


def test_a_roles_dump_holds_only_what_it_may_see(filled):
    options = ["-v", "-U", "keeper", "-N", "tinker", "-N", "reader", filled.admin.info.dbname]
    dump = subprocess.run(["pg_dump", *options], capture_output=True, text=True, check=True)
    assert "fund" in dump.stdout
    assert "book" not in dump.stdout
    assert "leaves out 2" in dump.stderr


def test_a_materialized_view_is_refreshed_before_one_that_it_reads(connect, tmp_path):
    db = connect()
    make_market(db, 2, 3)
    db.execute(
        "CREATE MATERIALIZED VIEW signals USING fastarray AS SELECT * FROM"
        " mimsy.rows('for each stock select 2 * close') AS t (symbol text, date date, smooth"
        " float8);"
        "SELECT mimsy.attach('signals');"
        "CREATE MATERIALIZED VIEW alerts AS SELECT * FROM mimsy('for each stock select smooth')"
    )
    name = db.info.dbname
    db.execute(f"CREATE DATABASE {name}_copy")
    subprocess.run(["pg_dump", "-f", tmp_path / "dump", name], check=True)
    subprocess.run(
        ["psql", "-qX", "-vON_ERROR_STOP=1", "-f", tmp_path / "dump", f"{name}_copy"], check=True
    )
    assert one(connect(dbname=f"{name}_copy"), "SELECT sum(value) FROM alerts") == 1812
