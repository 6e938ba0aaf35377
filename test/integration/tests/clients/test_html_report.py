"""The report that the client writes to a file that ends in .html."""

import html
import re

import pytest
from fixtures.support import MADE_UP_PRICES, one, run_client

STUDY = """
-- # A <study>
-- What IBM did,
-- and <i>why</i>.
graph ibm, volume of ibm;
for each stock select close as "<script>x" when date is latest;
-- ## Seasons
summarize ret of ibm by month;
backtest ibm buy when close is down, sell after 2 days;
for each stock analyze ret over 1 day;
"""


@pytest.fixture
def write(db, tmp_path):
    db.execute(MADE_UP_PRICES)

    def write(study, *options):
        (tmp_path / "study.mimsy").write_text(study)
        report = tmp_path / "report.html"
        result = run_client(db, "-f", tmp_path / "study.mimsy", "-o", report, *options)
        return result, report.read_text()

    return write


def test_a_report_has_prose_statements_tables_charts_and_notices(db, write):
    result, report = write(STUDY)
    assert (result.returncode, result.stdout) == (0, "")
    assert re.findall(r"<h\d>(.*?)</h\d>", report) == ["A &lt;study&gt;", "Seasons"]
    assert "<p>What IBM did, and &lt;i&gt;why&lt;/i&gt;.</p>" in report
    assert [report.count(tag) for tag in ("<pre>", "<svg", "<table>")] == [5, 4, 4]
    assert "this backtest has no costs" in report
    mean = one(db, "SELECT mean FROM mimsy.summary('summarize ret of ibm by month') LIMIT 1")
    shown = re.search(r"<td>January</td>.*?>([\d.-]+)%<", report)[1]
    assert float(shown) == pytest.approx(100 * mean, abs=0.005)


def test_a_report_needs_no_other_file_and_runs_nothing(write):
    _, report = write(STUDY)
    tags = set(re.findall(r"<(\w+)", report))
    assert not tags & {"script", "link", "img", "a", "iframe", "i"}
    assert not re.search(r"href|src=|url\(", report)
    assert "<script>x" in html.unescape(report)


def test_a_long_table_says_that_it_is_cut(write):
    _, report = write("for each stock in dow select close;")
    assert (report.count("<tr>"), "The first 1000 of 4004 rows" in report) == (1001, True)


def test_an_error_is_in_the_report_after_what_came_before(write):
    result, report = write("graph ibm; select imb; graph dec;")
    assert (result.returncode, report.count("<svg")) == (1, 1)
    assert 'unknown symbol "imb"' in html.unescape(report)


def test_another_role_draws_only_what_it_may_read(db, write):
    reader = f"reader_of_{db.info.dbname}"
    db.execute(f"CREATE ROLE {reader} LOGIN")
    result, report = write("graph ibm;", "-U", reader)
    assert (result.returncode, "<svg" in report) == (1, False)
    db.execute(f"GRANT SELECT ON prices TO {reader}")
    assert "<svg" in write("graph ibm;", "-U", reader)[1]
