"""A screen on trailing earnings, as they were known on each day."""

import numpy as np
import peers
import polars as pl
from timing import compare, record, timed

MOST_ROWS = 50_000
RESTATED = 0.05
COUNTS_FOR = 200

IN_DUCKDB = f"""
    WITH events AS (
      SELECT symbol, filed, max(max(quarter)) OVER (PARTITION BY symbol ORDER BY filed) AS latest
      FROM filings GROUP BY symbol, filed),
    wanted AS (SELECT *, latest - back AS quarter FROM events, range(4) AS r (back)),
    sums AS (
      SELECT w.symbol, w.filed, latest, CASE count(eps) WHEN 4 THEN sum(eps) END AS ttm
      FROM wanted w ASOF LEFT JOIN filings f
        ON w.symbol = f.symbol AND w.quarter = f.quarter AND w.filed >= f.filed
      GROUP BY ALL),
    known AS (
      SELECT *, min(filed) OVER (PARTITION BY symbol, latest) + {COUNTS_FOR} AS expires FROM sums)
    SELECT p.symbol, date, close / ttm AS pe
    FROM prices p ASOF JOIN known k ON p.symbol = k.symbol AND p.date > k.filed
    WHERE date <= expires AND pe > 0 AND pe < {{limit}}"""


def filings_of(rng, symbol, stock):
    """A filing for each quarter of a stock's life, of which some are restated within a year."""
    first, last = stock["date"][[0, -1]].astype("datetime64[M]").astype(int) // 3
    quarter = np.arange(first, last)
    period = (3 * quarter + 3).astype("datetime64[M]").astype("datetime64[D]") - 1
    close = stock["close"][stock["date"].searchsorted(period)]
    filed = period + rng.integers(20, 60, len(period))
    eps = close * rng.normal(0.015, 0.012, len(period))
    again = rng.random(len(period)) < RESTATED
    return pl.DataFrame(
        {
            "symbol": symbol,
            "quarter": np.r_[quarter, quarter[again]],
            "period": np.r_[period, period[again]],
            "filed": np.r_[filed, filed[again] + rng.integers(30, 365, again.sum())],
            "eps": np.r_[eps, eps[again] * rng.uniform(0.5, 1.2, again.sum())].round(4),
        }
    )


def ratios_in_polars(prices, filings):
    """The sum is worked out once for each filing, and then joined to the days."""
    filings = filings.lazy()
    events = (
        filings.group_by("symbol", "filed", maintain_order=True)
        .agg(latest=pl.max("quarter"))
        .with_columns(pl.col("latest").cum_max().over("symbol"))
    )
    known = (
        events.with_columns(quarter=pl.int_ranges(pl.col("latest") - 3, pl.col("latest") + 1))
        .explode("quarter")
        .join_asof(filings, on="filed", by=["symbol", "quarter"], check_sortedness=False)
        .group_by("symbol", "filed", "latest", maintain_order=True)
        .agg(ttm=pl.when(pl.count("eps") == 4).then(pl.sum("eps")))
        .select(
            "symbol",
            "ttm",
            date=pl.col("filed") + pl.duration(days=1),
            expires=pl.min("filed").over("symbol", "latest") + pl.duration(days=COUNTS_FOR),
        )
    )
    return (
        peers.in_order(prices)
        .join_asof(known, on="date", by="symbol", check_sortedness=False)
        .filter(pl.col("date") <= pl.col("expires"))
        .select("symbol", "date", pe=pl.col("close") / pl.col("ttm"))
    )


def measure_fundamentals(connection, market):
    title = "P/E screen"
    if market.frame is None or not record.wants(title):
        return
    rng = np.random.default_rng(0)
    filings = pl.concat(filings_of(rng, *item) for item in market.stocks.items())
    filings = filings.sort("symbol", "filed")
    text = filings.drop("quarter").write_csv()
    milliseconds, _ = timed(connection.execute, "SELECT mimsy.load(%s, adjusted => true)", [text])
    print(f"\n{len(filings):,} filings loaded in {milliseconds:.0f} ms")
    market.duckdb.register("filed_frame", filings)
    market.duckdb.execute("CREATE OR REPLACE TABLE filings AS SELECT * FROM filed_frame")

    positive = ratios_in_polars(market.frame, filings).filter(pl.col("pe") > 0)
    share = min(MOST_ROWS / len(market.frame), 0.1)
    limit = round(positive.select(pl.quantile("pe", share)).collect().item(), 2)
    query = (
        "for each stock select close / the trailing 4 quarter sum of eps as pe"
        f" when pe > 0 and pe < {limit}"
    )
    compare(
        title,
        peers.mimsy(connection, query),
        {
            "Polars": (positive.filter(pl.col("pe") < limit).collect, peers.frame_keys),
            "DuckDB": peers.in_duckdb(market, IN_DUCKDB.format(limit=limit)),
        },
        slack=0.001,
    )
