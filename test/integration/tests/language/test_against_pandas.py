"""The cookbook's recipes on the real history, against pandas."""

import pytest
from fixtures.support import load, recipe, run_client

pd = pytest.importorskip("pandas")
np = pytest.importorskip("numpy")

TECH = {"AAPL", "AMZN", "CSCO", "GOOGL", "IBM", "INTC", "MSFT", "NVDA"}
# Made-up dates, to show that only members count.
STAYS = {"AAPL": ("2015-03-19", None), "T": ("1999-11-01", "2015-03-19")}
# Made up too. GE ends on a month's last day.
DELISTINGS = {"BAC": "2009-02-20", "GE": "2012-05-31", "BA": "2017-08-15"}
FIGURES = ["count", "mean", "median", "std", "min", "max"]


@pytest.fixture
def history(db, data):
    assert run_client(db, "load", data / "history").returncode == 0
    frames = {
        path.stem: pd.read_csv(
            path, index_col="Date", parse_dates=True, float_precision="round_trip"
        )
        for path in sorted((data / "history").glob("*.csv"))
    }
    stays = [(s, *STAYS.get(s, (None, None))) for s in frames if s != "SP500"]
    lines = "".join(f"dow,{s},{start or ''},{end or ''}\n" for s, start, end in stays)
    load(db, f"group,symbol,start,end\n{lines}", feed="members")
    return frames


def members_of(history, function):
    """A column for each member, with values while it is one."""
    columns = {}
    for symbol, frame in history.items():
        start, end = STAYS.get(symbol, (None, None))
        values = function(frame)
        columns[symbol] = values[
            (values.index >= (start or "1900")) & (values.index < (end or "2100"))
        ]
    del columns["SP500"]
    return pd.concat(columns, axis=1, sort=True)


def run(db, heading, function="mimsy"):
    *commands, query = recipe(heading)
    for command in commands:
        db.execute("SELECT mimsy(%s)", [command])
    cursor = db.execute(f"SELECT * FROM {function}(%s)", [query])
    return pd.DataFrame(cursor.fetchall(), columns=[column.name for column in cursor.description])


def series_in(rows, attribute):
    rows = rows[rows.attribute == attribute]
    return pd.Series(rows.value.to_numpy(), pd.to_datetime(rows.date))


def assert_same(ours, theirs, tolerance=1e-9):
    assert len(ours) > 100
    assert list(ours.index) == list(theirs.index)
    np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=tolerance)


def assert_figures(summary, figures):
    ours = summary[["count", "mean", "median", "stdev", "min", "max"]].to_numpy(float)
    np.testing.assert_allclose(ours, np.atleast_2d(figures.to_numpy(float)), rtol=1e-9, atol=1e-12)


def test_dip_study(db, history):
    later = members_of(history, lambda f: 100 * (f.Close.shift(-5) / f.Close - 1))
    falls = members_of(history, lambda f: f.Close / f.Close.shift(1) < 0.95 - 1e-11)
    values = []
    for symbol, frame in history.items():
        last = -5
        for day in falls.index[falls[symbol].eq(True)] if symbol in falls else []:
            if (place := frame.index.get_loc(day)) >= last + 5:
                values.append(later[symbol][day])
                last = place
    summary = run(db, "A dip study", "mimsy.summary")
    assert_figures(summary, pd.Series(values).agg(FIGURES))
    assert summary.baseline[0] == pytest.approx(later.stack().mean(), rel=1e-9)


def delist(db, history):
    for symbol, last in DELISTINGS.items():
        db.execute("DELETE FROM prices WHERE symbol = %s AND date > %s", [symbol, last])
        history[symbol] = history[symbol][:last]


def test_momentum_deciles_go_from_month_end_to_month_end(db, history):
    delist(db, history)

    def month_ends(frame):
        """Also the first and last price, which start and end the months that are not whole."""
        prices = frame["Adj Close"]
        return pd.concat([prices[:1], prices[1:].groupby(prices.index[1:].to_period("M")).tail(1)])

    def momentum(frame):
        return (month_ends(frame).shift(1) / month_ends(frame).shift(12)).dropna()

    def ahead(frame):
        returns = month_ends(frame).pct_change().shift(-1)
        return returns[:"2018-05-31"].dropna()

    momenta, moves = members_of(history, momentum), members_of(history, ahead)
    assert moves.IBM["2009-02-27"] == pytest.approx(
        history["IBM"]["Adj Close"]["2009-03-31"] / history["IBM"]["Adj Close"]["2009-02-27"] - 1
    )
    assert moves.BAC["2009-01-30"] < -0.4
    above = momenta.round(11).rank(axis=1, ascending=False) - 1
    deciles = 10 - (10 * above).floordiv(momenta.count(axis=1), axis=0)
    events = pd.DataFrame({"decile": deciles.stack(), "move": moves.stack()})
    summary = run(db, "12-1 momentum deciles", "mimsy.summary")
    assert list(summary.key) == [str(decile) for decile in range(1, 11)]
    assert_figures(summary, events.dropna().groupby("decile").move.agg(FIGURES))


def test_league_table(db, history):
    delist(db, history)
    figures = {}
    for symbol, frame in history.items():
        prices = pd.concat([frame["Adj Close"][:"2016"][-1:], frame["Adj Close"]["2017":"2017"]])
        if symbol != "SP500" and len(prices) > 1:
            figures[symbol] = [
                prices.iloc[-1] / prices.iloc[0] - 1,
                prices.pct_change().std() * 252**0.5,
                (1 - prices / prices.cummax()).max(),
            ]
    best = sorted(figures, key=figures.get, reverse=True)[:10]
    assert "BA" in best
    rows = run(db, "A league table")
    assert list(rows.symbol[::3]) == best
    np.testing.assert_allclose(rows.value, np.ravel([figures[s] for s in best]), rtol=1e-9)


def test_turn_of_the_month(db, history):
    moves = 100 * history["SP500"].Close.pct_change().dropna()
    firsts = moves.index.month != np.roll(moves.index.month, 1)
    figures = [moves.shift(-step)[firsts].agg(FIGURES) for step in range(-3, 4)]
    assert_figures(run(db, "Turn of the month", "mimsy.summary"), pd.DataFrame(figures))


def test_seasonality(db, history):
    # The last month is not over.
    moves = (
        100
        * history["SP500"]
        .Close.resample(pd.offsets.MonthEnd())
        .last()
        .iloc[:-1]
        .pct_change()
        .dropna()
    )
    summary = run(db, "Seasonality", "mimsy.summary")
    assert_figures(summary, moves.groupby(moves.index.month).agg(FIGURES))
    t = moves.groupby(moves.index.month).agg(lambda x: x.mean() / x.sem())
    np.testing.assert_allclose(summary.t, t, rtol=1e-9)


def test_pairs_spread(db, history):
    logs = np.log(
        pd.concat({s: history[s].Close for s in ("KO", "PEP")}, axis=1, sort=True).dropna()
    )
    spread = (
        logs.KO - logs.KO.rolling(250).cov(logs.PEP) / logs.PEP.rolling(250).var() * logs.PEP
    ).dropna()
    z = (spread - spread.rolling(60).mean()) / spread.rolling(60).std()
    assert_same(series_in(run(db, "A pairs spread"), "z"), z[z.abs() > 2], 1e-6)


def test_breadth(db, history):
    def above(frame):
        average = frame.Close.rolling(200).mean().dropna()
        return 1.0 * (frame.Close[average.index] > average * (1 + 1e-11))

    rows = run(db, "Breadth")
    assert_same(series_in(rows, "above"), members_of(history, above).mean(axis=1))
    signs = members_of(history, lambda frame: np.sign(frame.Close.diff().dropna()))
    assert_same(series_in(rows, "net"), signs.sum(axis=1))
