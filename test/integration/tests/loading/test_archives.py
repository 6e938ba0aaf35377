"""Files that the client opens for the reader: archives, workbooks and other encodings."""

import zipfile

import psycopg
import pytest
from fixtures.support import ask, load, run_client

SHEET = """<worksheet><sheetData>
<row r="2"><c r="B2" t="s"><v>0</v></c><c r="D2" t="inlineStr"><is><t>Close</t></is></c></row>
<row r="3"><c r="B3" s="1"><v>45355</v></c><c r="D3"><f>1+1</f><v>{}</v></c></row>
<row r="5"><c r="B5" s="2"><v>45356.5</v></c><c r="D5" s="0"><v>1.5E2</v></c></row>
</sheetData></worksheet>"""
WORKBOOK = {
    "xl/workbook.xml": '<workbook><sheets><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/>'
    "</sheets></workbook>",
    "xl/_rels/workbook.xml.rels": '<Relationships><R Id="a" Type="/worksheet" Target="1.xml"/>'
    '<R Id="b" Type="/worksheet" Target="/xl/2.xml"/></Relationships>',
    "xl/sharedStrings.xml": "<sst><si><r><t>Da</t></r><r><t>te</t></r></si></sst>",
    "xl/styles.xml": '<s><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy"/></numFmts><cellXfs>'
    '<xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>',
    "xl/1.xml": SHEET.format(1),
    "xl/2.xml": SHEET.format(2),
}


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def test_an_archive_stands_for_its_files_of_data(db, tmp_path):
    text = "Date,Close\n2024-03-04,1\n"
    members = {"A.csv": text, "in/B.txt": text, "__MACOSX/._A.csv": "\0", "notes.pdf": "\0"}
    path = write_zip(tmp_path / "all.zip", members)
    assert "2 files: 2 rows added" in run_client(db, "load", path).stdout
    assert ask(db, "select a + b") == [("2024-03-04", 2)]
    path.write_bytes(path.read_bytes()[:60])
    assert "damaged or cut short" in run_client(db, "load", path).stderr


def test_a_sheet_of_a_workbook(db, tmp_path):
    path = write_zip(tmp_path / "ACME.xlsx", WORKBOOK)
    assert "--sheet chooses among: One, Two" in run_client(db, "load", path).stderr
    assert ask(db, "select acme") == [("2024-03-04", 1), ("2024-03-05", 150)]
    assert run_client(db, "load", path, "--sheet", "two").returncode == 0
    assert ask(db, "select acme")[0] == ("2024-03-04", 2)
    write_zip(path, WORKBOOK | {"xl/1.xml": SHEET[:150]})
    assert "the workbook is damaged" in run_client(db, "load", path).stderr


@pytest.mark.parametrize("encoding", ["GBK", "UTF-16"])
def test_another_encoding(db, tmp_path, encoding):
    path = tmp_path / "prices.csv"
    rows = "".join(f"2024-03-04,茅台{n},5\n" for n in range(3000))
    path.write_bytes(f"日期,股票代码,收盘价\n{rows}".encode(encoding))
    assert "--encoding" in run_client(db, "load", path).stderr
    assert "3000 rows added" in run_client(db, "load", path, "--encoding", encoding).stdout
    assert ask(db, 'select "茅台2999"') == [("2024-03-04", 5)]
    assert "not ASCII text" in run_client(db, "load", path, "--encoding", "ASCII").stderr


def test_a_time_zone_gives_the_markets_day(db):
    text = "Date,Close\n2024-07-01 22:00:00+00:00,1\n2024-12-03 22:00:00Z,2\n"
    load(db, text, "A", time_zone="Europe/Paris")
    run_client(db, "load", "-", "--symbol", "B", "--time-zone", "Europe/Paris", stdin=text)
    assert ask(db, "select a") == ask(db, "select b") == [("2024-07-02", 1), ("2024-12-03", 2)]
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="no time zone"):
        load(db, text, "A", time_zone="Paris")
    assert "no time zone" in run_client(db, "load", "-", "--time-zone", "Paris", stdin=text).stderr


@pytest.mark.parametrize(
    ("file", "options", "query", "wanted"),
    [
        ("quandl_archive.zip", [], "aapl when date is 2014-01-03", 540.98 / 7),
        ("exchange_rates.xlsx", [], '"USD/EUR" when date is 2021-10-08', 1.1569),
        ("french_industries_monthly.CSV", [], "durbl when date is 1926-07-31", 15.55),
        ("metatrader4_AUDCAD.csv", ["--symbol=fx"], "fx when date is 2009-11-02", 0.97515),
        (
            "nikkei_shift_jis.csv",
            ["--symbol=n", "--encoding=CP932"],
            "n when date is 2018-01-04",
            23506.33,
        ),
        ("tushare_600519.csv", ["--symbol=m"], "ret of m when date is 2011-07-01", 0.0022),
    ],
)
def test_real_files(db, data, file, options, query, wanted):
    assert run_client(db, "load", data / "more" / file, *options).returncode == 0
    [(_, value)] = ask(db, f"select {query}")
    assert value == pytest.approx(wanted, abs=5e-5)
