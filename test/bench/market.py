"""The markets that the benchmark uses, as a CSV file for Mimsy and as arrays for its peers."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

DAYS_IN_TWENTY_YEARS = 5040


@dataclass
class Market:
    name: str
    frame: pl.DataFrame  # in order of symbol and date
    files: Path

    def __post_init__(self):
        self.stocks = {
            symbol: {
                name: np.ascontiguousarray(rows[name].to_numpy())
                for name in ("date", "close", "volume")
            }
            for (symbol,), rows in self.frame.partition_by("symbol", as_dict=True).items()
        }


def trading_days(rng):
    weekdays = np.arange("2005-01-03", "2026-01-01", dtype="datetime64[D]")
    weekdays = weekdays[np.is_busday(weekdays)]
    return weekdays[rng.random(len(weekdays)) > 9 / 261][:DAYS_IN_TWENTY_YEARS]


def made_up_stock(rng, symbol, calendar):
    """A random walk in cents. Half are listed late, a third delisted, and a few days are halted."""
    first = int(rng.integers(0, len(calendar) * 0.58)) if rng.random() < 0.5 else 0
    end = int(rng.integers(first + 1000, len(calendar))) if rng.random() < 0.3 else len(calendar)
    days = calendar[first:end]
    days = days[rng.random(len(days)) > 0.0005]
    count = len(days)
    volatility = rng.uniform(0.01, 0.03)
    close = rng.uniform(10, 200) * np.exp(np.cumsum(rng.normal(0.0002, volatility, count)))
    opening = close * np.exp(rng.normal(0, volatility / 2, count))
    high = np.maximum(close, opening) * np.exp(np.abs(rng.normal(0, volatility / 2, count)))
    low = np.minimum(close, opening) / np.exp(np.abs(rng.normal(0, volatility / 2, count)))
    prices = {"open": opening, "high": high, "low": low, "close": close}
    return pl.DataFrame(
        {"symbol": symbol, "date": days}
        | {name: np.maximum(np.rint(walk * 100), 1) / 100 for name, walk in prices.items()}
        | {"volume": np.rint(rng.lognormal(rng.uniform(11, 15), 0.5, count))}
    )


def generate(symbols, folder, seed):
    rng = np.random.default_rng(seed)
    calendar = trading_days(rng)
    frame = pl.concat(made_up_stock(rng, f"S{i:05}", calendar) for i in range(symbols))
    path = folder / f"market-{symbols}.csv"
    frame.with_columns(pl.col("volume").cast(pl.Int64)).write_csv(path)
    return Market(f"{symbols:,} made-up symbols", frame, path)


def real_history(folder):
    frames = [
        pl.read_csv(path, try_parse_dates=True, infer_schema_length=None).select(
            pl.lit(path.stem).alias("symbol"),
            pl.col("Date").alias("date"),
            *(
                pl.col(name).cast(pl.Float64).alias(name.lower())
                for name in ("Open", "High", "Low", "Close", "Volume")
            ),
        )
        for path in sorted(folder.glob("*.csv"), key=lambda path: path.stem)
    ]
    return Market("the real history", pl.concat(frames), folder)
