"""What each release stored opens in this one. test/releases/write adds a release."""

import json
import lzma
import os
import re
import subprocess
from pathlib import Path

import psycopg
import pytest
from fixtures.cluster import installed_versions
from fixtures.support import ROOT, one, values

RELEASES = sorted(path.name.removesuffix(".tar.xz") for path in ROOT.glob("test/releases/*.tar.xz"))
# All that belongs to the extension, and how it is defined.
MEMBERS = """
SELECT pg_describe_object(classid, objid, 0), CASE classid
  WHEN 'pg_proc'::regclass THEN (
    SELECT row(prosrc, provolatile, proparallel, proisstrict, prosecdef, proconfig, proacl,
               pg_get_function_arguments(oid), pg_get_function_result(oid))::text
    FROM pg_proc WHERE oid = objid)
  WHEN 'pg_class'::regclass THEN (
    SELECT row(relacl, pg_get_viewdef(oid), ARRAY(
      SELECT (attname, atttypid::regtype, attacl)::text
      FROM pg_attribute WHERE attrelid = objid AND attnum > 0 ORDER BY attnum))::text
    FROM pg_class WHERE oid = objid) END
FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'mimsy')
  AND classid <> 'pg_type'::regclass ORDER BY 1
"""


def assert_whole(db):
    answers = db.execute("SELECT question, answer, answer_to(question) FROM questions").fetchall()
    assert len(answers) > 10
    assert [question for question, then, now in answers if then is None or then != now] == []
    db.execute("INSERT INTO prices (symbol, date, close) VALUES ('ACME', '1991-03-02', 27)")
    db.execute("VACUUM FULL prices")
    assert values(db, 'select ACME when date is in "march 1991"') == [26, 27]


@pytest.fixture(params=["cluster", "dump"])
def open_release(request, connect, new_cluster):
    """Opens the database that a release wrote in a folder, and gives a connection to it."""

    def open_dump(stem):
        db = connect()
        dump = lzma.decompress(Path(f"{stem}.sql.xz").read_bytes())
        subprocess.run(["psql", "-qX", "-vON_ERROR_STOP=1", db.info.dbname], input=dump, check=True)
        return db

    def open_cluster(stem):
        programs = installed_versions().get(15)
        if programs is None:
            pytest.skip("there is no PostgreSQL 15 here; make test-versions has one")
        cluster = new_cluster(archive=Path(f"{stem}.tar.xz"), programs=programs)
        if programs != os.environ["MIMSY_BINDIR"]:
            old, cluster = cluster, new_cluster(initdb=["--wal-segsize=1"])
            cluster.upgrade_from(old)
        cluster.start()
        db = cluster.connect()
        db.execute("ALTER EXTENSION mimsy UPDATE")
        assert db.execute(MEMBERS).fetchall() == connect().execute(MEMBERS).fetchall()
        return db

    return open_dump if request.param == "dump" else open_cluster


@pytest.mark.parametrize("release", RELEASES)
def test_all_that_a_release_stored_opens(open_release, release):
    assert_whole(open_release(ROOT / "test/releases" / release))


@pytest.mark.parametrize("release", RELEASES)
def test_each_role_keeps_its_answers_and_loses_a_strangers_names(open_release, release):
    db = open_release(ROOT / "test/releases/roles" / release)
    for question, then, now in db.execute(
        "SELECT question, answer, answer_to(asker, question) FROM questions"
    ):
        assert then is not None
        assert now == then, question
    assert one(db, "SELECT reloptions FROM pg_class WHERE relname = 'sectors'") == [
        "security_barrier=true"
    ]
    for role in ("reader", "keeper", "postgres"):
        db.execute(f"SET ROLE {role}")
        assert one(db, "SELECT count(*) FROM mimsy.definitions WHERE name = 'gain'") == 0
        for query in ("select sevenfold", "select zz"):
            with pytest.raises(psycopg.ProgrammingError):
                values(db, query)
    db.execute("SET ROLE tinker")
    assert one(db, "SELECT count(*) FROM mimsy.holdings") == 0


def test_a_database_that_is_not_yet_updated_says_so(new_cluster):
    if installed_versions().get(15) != os.environ["MIMSY_BINDIR"]:
        pytest.skip("the clusters are those of PostgreSQL 15")
    cluster = new_cluster(archive=ROOT / "test/releases/0.1.0.tar.xz")
    cluster.start()
    with cluster.connect() as db:
        assert one(db, "SELECT count(*) FROM prices") > 0
        with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="older release"):
            values(db, "select ACME")


def test_an_upgrade_script_adds_the_new_operations(db):
    version = one(db, "SELECT extversion FROM pg_extension WHERE extname = 'mimsy'")
    folder = one(db, "SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")
    script = Path(folder, f"extension/mimsy--{version}--next.sql")
    script.write_text((ROOT / "sql/install/22_operations.sql").read_text())
    script.chmod(0o644)
    members, function = db.execute(MEMBERS).fetchall(), "FUNCTION mimsy.sqrt(mimsy.series)"
    db.execute(f"ALTER EXTENSION mimsy DROP {function}; DROP {function}")
    db.execute("ALTER EXTENSION mimsy UPDATE TO next")
    script.unlink()
    assert db.execute(MEMBERS).fetchall() == members


def test_every_file_has_the_same_version(db):
    version = one(db, "SELECT extversion FROM pg_extension WHERE extname = 'mimsy'")
    meta = json.loads((ROOT / "META.json").read_text())
    assert meta["version"] == meta["provides"]["mimsy"]["version"] == version
    heading = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    assert heading == (version if version in RELEASES else f"{version} (not yet released)")
