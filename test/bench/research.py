"""A ranking and an event study, each as Mimsy and as its peers would do it."""

import numpy as np
import peers
import polars as pl
from timing import compare, record

STEPS = 10
TOP = 10


def top_with_numpy(market):
    """Looks only at month ends, and has the calendar's arithmetic ready in a table."""
    calendar = pl.date_range(*market.calendar[[0, -1]].tolist(), eager=True)
    origin = calendar.to_numpy().view(np.int64)[0]
    year_before = calendar.dt.offset_by("-1y").to_numpy().view(np.int64)
    starts = calendar.filter(calendar.dt.day() == 1).to_numpy().view(np.int64)
    symbols = np.array(list(market.stocks))

    def run():
        parts = []
        for number, stock in enumerate(market.stocks.values()):
            days, close = stock["date"].view(np.int64), stock["close"]
            ends = days.searchsorted(starts[(starts > days[0] + 365) & (starts <= days[-1])]) - 1
            then = days.searchsorted(year_before[days[ends] - origin], "right") - 1
            ends, then = ends[then >= 0], then[then >= 0]
            parts.append((days[ends], close[ends] / close[then], close[ends], [number, len(ends)]))
        days, growth, close, counts = (
            np.concatenate(column) for column in zip(*parts, strict=True)
        )
        stocks = np.repeat(counts[::2], counts[1::2])
        used = np.flatnonzero(np.bincount(days - origin))
        table = np.full((len(used), len(symbols)), -np.inf)
        table[used.searchsorted(days - origin), stocks] = growth
        least = np.partition(table, -TOP, axis=1)[:, -TOP]
        rows = np.flatnonzero(growth >= least[used.searchsorted(days - origin)])
        return symbols[stocks[rows]], days[rows].view("datetime64[D]"), close[rows]

    return run, lambda found: {(s, str(day)) for s, day in zip(*found[:2], strict=True)}


def top_with_polars(market):
    frame = market.frame.lazy().select(pl.col("symbol").set_sorted(), "date", "close")
    month = pl.col("date").dt.month()
    same_stock = pl.col("symbol") == pl.col("symbol").shift(-1)
    query = (
        frame.filter(same_stock & (month != month.shift(-1)))
        .with_columns(then=pl.col("date").dt.offset_by("-1y"))
        .join_asof(frame, left_on="then", right_on="date", by="symbol", check_sortedness=False)
        .filter((pl.col("close") / pl.col("close_right")).rank(descending=True).over("date") <= TOP)
        .select("symbol", "date", "close")
    )
    return query.collect, peers.frame_keys


def top_with_duckdb(market):
    query = f"""
        WITH ends AS (
          SELECT symbol, max(date) AS date, arg_max(close, date) AS close FROM prices
          GROUP BY symbol, date_trunc('month', date)
          QUALIFY max(date) < max(max(date)) OVER (PARTITION BY symbol))
        SELECT e.symbol, e.date, e.close FROM ends e ASOF JOIN prices p
          ON p.symbol = e.symbol AND (e.date - INTERVAL 1 YEAR)::date >= p.date
        QUALIFY row_number() OVER (PARTITION BY e.date ORDER BY e.close / p.close DESC) <= {TOP}"""
    return peers.in_duckdb(market, query)


def measure_ranking(connection, market):
    query = (
        "for each stock select close when date is the last day of the month"
        f" top {TOP} by the 12 month pcmove of close"
    )
    title = f"Monthly top {TOP} by momentum"
    if not record.wants(title):
        return None
    rivals = {"NumPy": top_with_numpy(market)}
    if market.frame is not None:
        rivals |= {"Polars": top_with_polars(market), "DuckDB": top_with_duckdb(market)}
    # The peers leave out each stock's final day, which may end a month.
    return compare(title, peers.mimsy(connection, query), rivals, 0.03)


def t_statistic(means, places, lags):
    errors = np.zeros(places[-1] + 1)
    errors[places] = means - means.mean()
    variance = errors @ errors + sum(
        2 * (1 - lag / (lags + 1)) * (errors[lag:] @ errors[:-lag]) for lag in range(1, lags + 1)
    )
    return means.mean() / np.sqrt(variance / (len(means) - 1) / len(means))


def figure_keys(rows):
    """From each step's mean, median, deviation, t and baseline."""
    return {(step, i, f"{x:.2g}") for step, row in enumerate(rows) for i, x in enumerate(row)}


def study_with_numpy(market, fall, calendar):
    steps = np.arange(1, STEPS + 1)

    def run():
        moves, dates, sums, counts = [], [], np.zeros(STEPS), np.zeros(STEPS)
        for stock in market.stocks.values():
            close = stock["close"]
            events = np.flatnonzero(close[1:] < close[:-1] * (1 - fall / 100 - 1e-12)) + 1
            padded = np.concatenate([close, np.full(STEPS, np.nan)])
            moves.append(padded[events + steps[:, None]] / close[events])
            dates.append(stock["date"][events])
            inverse = 1 / close
            sums += [close[step:] @ inverse[:-step] for step in steps]
            counts += len(close) - steps
        places = calendar.searchsorted(np.concatenate(dates))
        rows = []
        for step, growth in zip(steps, np.concatenate(moves, axis=1), strict=True):
            kept = ~np.isnan(growth)
            values, when = 100 * (growth[kept] - 1), places[kept]
            each = np.bincount(when)
            used = np.flatnonzero(each)
            t = t_statistic(np.bincount(when, values)[used] / each[used], used, step)
            baseline = 100 * (sums[step - 1] / counts[step - 1] - 1)
            others = len(values), values.min(), values.max(), (values > 0).mean()
            rows.append((values.mean(), np.median(values), values.std(ddof=1), t, baseline, others))
        return rows

    return run, lambda rows: figure_keys(row[:5] for row in rows)


def study_with_polars(market, fall, calendar):
    close, symbol = pl.col("close"), pl.col("symbol")
    names = [f"step{step}" for step in range(1, STEPS + 1)]
    moves = market.frame.lazy().select(
        "date",
        event=(symbol == symbol.shift(1)) & (close < close.shift(1) * (1 - fall / 100 - 1e-12)),
        **{
            name: pl.when(symbol == symbol.shift(-step)).then(
                100 * (close.shift(-step) / close - 1)
            )
            for step, name in enumerate(names, 1)
        },
    )

    def run():
        frame = moves.collect()
        events = frame.filter("event")
        means = events.group_by("date").agg(pl.col(names).mean()).sort("date")
        rows = []
        for step, name in enumerate(names, 1):
            x, dated = events[name], means.drop_nulls(name)
            places = calendar.searchsorted(dated["date"].to_numpy())
            t = t_statistic(dated[name].to_numpy(), places, step)
            others = x.count(), x.min(), x.max(), (x > 0).mean()
            rows.append((x.mean(), x.median(), x.std(), t, frame[name].mean(), others))
        return rows

    return run, lambda rows: figure_keys(row[:5] for row in rows)


def measure_study(connection, market, fall=5):
    query = (
        f"for each stock summarize the pcmove of close since the event repeated for {STEPS} days"
        f" when close is down more than {fall}%"
    )
    run, _ = peers.through_libpq(connection, peers.call_of("mimsy.summary", query))

    def keys(result):
        columns = [result.fname(i) for i in range(result.nfields)]
        wanted = [columns.index(name) for name in (b"mean", b"median", b"stdev", b"t", b"baseline")]
        return figure_keys(
            [float(result.get_value(row, i)) for i in wanted] for row in range(1, result.ntuples)
        )

    rivals = {"NumPy": study_with_numpy(market, fall, market.calendar)}
    if market.frame is not None:
        rivals["Polars"] = study_with_polars(market, fall, market.calendar)
    compare(f"Event study of {STEPS} steps", {"mimsy.summary": (run, keys)}, rivals)
