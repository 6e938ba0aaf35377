"""What mimsy.graph() draws."""

import re
from xml.etree import ElementTree

import psycopg
import pytest
from fixtures.support import one, run_client, values

SVG = "{http://www.w3.org/2000/svg}"
FIFTY_YEARS = """
CREATE TABLE prices USING fastarray AS
SELECT symbol, date '1970-01-01' + n AS date, 100 + 20 * sin(n / 300.0 + i) + n * n % 7 AS close,
       1000000 + n::int8 * n % 900000 AS volume
FROM unnest('{A,B}'::text[]) WITH ORDINALITY AS s (symbol, i), generate_series(0, 18261) AS n
WHERE (n + 3) % 7 < 5;
SELECT mimsy.attach('prices');
"""


class Picture:
    def __init__(self, db, query):
        self.text = one(db, "SELECT mimsy.graph(%s)", query)
        self.root = ElementTree.fromstring(self.text)
        self.words = [element.text for element in self.root.iter(f"{SVG}text")]
        self.panels = self.root.findall(f"{SVG}g")

    def paths(self, kind):
        return [p.get("d") for panel in self.panels for p in panel if p.get("class") == kind]

    def values(self, kind):
        """Read back against the ticks of the first panel."""
        (y0, v0), *_, (y1, v1) = [
            (float(t.get("y")) - 4, float(t.text.rstrip("%")))
            for t in self.panels[0].iter(f"{SVG}text")
        ]
        heights = re.findall(r"[\d.]+ ([\d.]+)", self.paths(kind)[0])
        return [v0 + (float(y) - y0) * (v1 - v0) / (y1 - y0) for y in heights]

    def cells(self):
        """Each cell of the heat maps, as "row, column: value"."""
        return [cell[0].text for cell in self.root.findall("*[@class='cell']")]


@pytest.fixture
def draw(db):
    db.execute(FIFTY_YEARS)
    return lambda query: Picture(db, query)


def test_fifty_years_stay_light_and_keep_their_peaks(db, draw):
    db.execute("UPDATE prices SET close = 500 WHERE date = '1987-10-19'")
    db.execute("UPDATE prices SET close = 20 WHERE date = '1987-10-20'")
    picture = draw("graph a")
    assert len(picture.text) < 30_000
    values = picture.values("line")
    assert (min(values), max(values)) == pytest.approx((20, 500), abs=0.5)
    assert {"1980", "2010", "a"} <= set(picture.words)


def test_scales_that_differ_get_their_own_panels(draw):
    assert len(draw("graph a, b, the 50 day average of a, 100").panels) == 1
    picture = draw("graph a, volume of a, b")
    assert [len(p.findall("*[@class='line']")) for p in picture.panels] == [2, 0]
    assert len(picture.paths("bars")) == 1
    assert {"1M", "1.0M"} & set(picture.words)
    oscillator = draw("graph a / 2, the 14 day rsi of a").panels[1]
    assert len(oscillator.findall("*[@class='guide']")) == 2
    assert "log scale" in draw("graph exp(the 50 day average of a / 5)").words


def test_sparse_events_are_marks_and_bars_are_lines(draw):
    events = draw("graph a when a crosses above the 3 year average of b and date is before 2000")
    assert (len(events.paths("marks")), events.paths("line")) == (1, [])
    bars = draw("graph monthly a")
    assert (bars.paths("line")[0].count("M"), bars.paths("marks")) == (1, [])
    assert draw("graph a when date is in 1980 or date is in 1990").paths("line")[0].count("M") == 2


def test_a_repeat_is_its_mean_path_and_spread(db, draw):
    query = (
        "for each stock graph move of close since the event repeated for 5 days when close is up"
    )
    rows = db.execute("SELECT mean, stdev, count FROM mimsy.summary(%s)", [query]).fetchall()
    picture = draw(query)
    assert picture.values("line") == pytest.approx([mean for mean, *_ in rows], abs=0.02)
    assert picture.values("band")[:6] == pytest.approx([m + s for m, s, _ in rows], abs=0.02)
    assert any(f"{rows[-1][2]} to {rows[0][2]} events" in word for word in picture.words)


def test_many_stocks_are_one_crowd(db, draw):
    assert {"A: close", "B: close"} <= set(draw("for each stock graph close").words)
    db.execute(
        "INSERT INTO prices SELECT DISTINCT i::text, date, i FROM prices, generate_series(1, 9) i"
    )
    picture = draw("for each stock graph close when date is in 1990")
    assert set(map(round, picture.values("line"))) == {6}
    assert len(picture.paths("band")) == 1


def test_a_stock_keeps_its_colour_in_every_panel(draw):
    top, bottom = draw("for each stock graph close, volume").panels
    assert len({path.get("stroke") for path in [*top, *bottom] if path.get("class")}) == 2


def test_one_date_puts_the_stocks_side_by_side(db, draw):
    picture = draw("for each stock graph close when date is 1990-01-02")
    assert sorted(picture.words[-2:]) == ["A", "B"]
    assert picture.values("bars") == pytest.approx(
        sorted(values(db, "for each stock select close when date is 1990-01-02"), reverse=True),
        abs=0.2,
    )


def test_frequent_events_are_not_joined_or_put_on_a_log_scale(draw):
    picture = draw("graph ret of a when a is up and date is in 1990")
    assert (picture.paths("line"), "log scale" in picture.words) == ([], False)


def test_four_prices_are_candles_which_join_where_they_would_be_too_thin(db, draw):
    db.execute(
        "CREATE TABLE bars AS SELECT 'C' AS symbol, date, close + 5 AS high, close - 5 AS low,"
        " close - 3 + extract(dow FROM date) AS open, close FROM prices WHERE symbol = 'A';"
        "SELECT mimsy.attach('bars')"
    )
    candles = "graph open of c, high of c, low of c, close of c"
    picture = draw(f"{candles} when date is in January 1990")
    falls = values(db, "select c when close of c < open of c and date is in January 1990")
    days = values(db, "select c when date is in January 1990")
    assert picture.paths("falling")[0].count("M") == len(falls)
    assert picture.paths("rising")[0].count("M") == len(days) - len(falls)
    assert "C (monthly candles)" in draw(f"{candles} when date is in the last 15 years").words


def test_a_summary_is_its_means_by_key_beside_the_baseline(db, draw):
    query = "for each stock summarize close by month when close > 100"
    rows = db.execute("SELECT mean, baseline FROM mimsy.summary(%s)", [query]).fetchall()
    picture = draw(query)
    assert picture.values("bars") == pytest.approx([mean for mean, _ in rows], abs=0.2)
    assert picture.values("line") == pytest.approx([rows[0][1]] * 2, abs=0.2)
    assert picture.words[-12:-9] == ["January", "February", "March"]


def test_a_backtest_has_equity_drawdown_and_each_trade_on_the_price(db, draw):
    query = (
        "backtest a buy when close < 85, sell when close > 120, benchmark b, from 1980 to 1999,"
        " costs 1 bp"
    )
    entries, exits = db.execute(
        "SELECT count(*), count(exit_date) FROM mimsy.trades(%s)", [query]
    ).fetchone()
    picture = draw(query)
    assert {"equity", "holding B", "drawdown", "close of A"} <= set(picture.words)
    assert entries > 1
    assert [picture.paths(side)[0].count("M") for side in ("buys", "sells")] == [entries, exits]


def test_a_sweep_is_a_heat_map_of_its_sharpe_ratios(db, draw):
    query = (
        "backtest a buy when close < x, sell when close > y, for x in (85, 90), for y in (110, 120)"
    )
    rows = db.execute("SELECT parameters, sharpe FROM mimsy.backtest(%s)", [query]).fetchall()
    cells = dict(cell.split(": ") for cell in draw(query).cells())
    assert {place: float(text) for place, text in cells.items()} == pytest.approx(
        {f"{chosen['x']}, {chosen['y']}": sharpe for chosen, sharpe in rows}, abs=0.005
    )


def test_correlations_are_a_heat_map(draw):
    assert draw("for each stock correlate close").cells()[::3] == ["A, A: 1.00", "B, B: 1.00"]


def test_text_stays_text(db, draw):
    name = "</text><script>alert(1)</script>&\x01\uffff"
    picture = draw(f'graph a as "{name}" -- a comment')
    assert "</text><script>alert(1)</script>& " in picture.words
    assert {element.tag.removeprefix(SVG) for element in picture.root.iter()} == {
        "svg",
        "title",
        "rect",
        "text",
        "g",
        "path",
    }
    assert "comment" not in picture.text
    assert "graph a" not in one(db, """SELECT mimsy.graph('graph :s', '{"s": "a"}')""")


@pytest.mark.parametrize(
    "query",
    [
        "graph a when date is 1990-01-02",
        "graph a when a < 0",
        "graph 0 * a",
        "graph a * 1e306, a * -1e306",
        "graph a * 1e-310",
        "graph exp(a * 5), 1 + a * 1e-12",
        "graph a * 1e306 repeated for 2 days, b",
        "graph a repeated for the current day when date is 1990-01-02",
    ],
)
def test_awkward_values_still_draw(db, draw, query):
    assert not re.search("nan|inf", draw(query).text)
    assert run_client(db, "-c", query).returncode == 0


def test_a_command_is_not_drawn(draw):
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        draw("select a save as x")


def test_the_client_writes_the_file_and_replaces_none_unasked(db, draw, tmp_path):
    query = f'graph a save as "{tmp_path}/A picture"'
    assert run_client(db, "-c", query).returncode == 0
    assert (tmp_path / "A picture.svg").read_text() == draw("graph a").text
    assert "already exists" in run_client(db, "-c", query).stderr
    assert run_client(db, "-c", f"{query} replacing").returncode == 0
    assert one(db, "SELECT count(*) FROM mimsy.saved") == 0
