"""What each release stored opens in this one. test/releases/write adds a release."""

import json
import lzma
import os
import re
import subprocess
from pathlib import Path

import pytest
from cluster import installed_versions
from support import ROOT, one, values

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


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_cluster_opens_and_updates(db, new_cluster, release):
    programs = installed_versions().get(15)
    if programs is None:
        pytest.skip("there is no PostgreSQL 15 here; make test-versions has one")
    cluster = new_cluster(archive=ROOT / f"test/releases/{release}.tar.xz", programs=programs)
    if programs != os.environ["MIMSY_BINDIR"]:
        old, cluster = cluster, new_cluster(initdb=["--wal-segsize=1"])
        cluster.upgrade_from(old)
    cluster.start()
    with cluster.connect() as opened:
        opened.execute("ALTER EXTENSION mimsy UPDATE")
        assert opened.execute(MEMBERS).fetchall() == db.execute(MEMBERS).fetchall()
        assert_whole(opened)


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_dump_restores(db, release):
    dump = lzma.decompress((ROOT / f"test/releases/{release}.sql.xz").read_bytes())
    subprocess.run(["psql", "-qX", "-vON_ERROR_STOP=1", db.info.dbname], input=dump, check=True)
    assert_whole(db)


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
    assert re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1] == version
    assert version in RELEASES
