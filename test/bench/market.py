"""The markets that the benchmark uses, as CSV files for Mimsy and as arrays for its peers."""

import functools
from dataclasses import dataclass, field

import duckdb
import numpy as np
import polars as pl

DAYS_IN_TWENTY_YEARS = 5040
INDEX = "SP500"
# A larger market is made in parts, and only the peers that work on arrays get it.
MOST_IN_A_FRAME = 2500
PRICES = ("open", "high", "low", "close")


@dataclass
class Market:
    name: str
    files: list = field(default_factory=list)
    stocks: dict = field(default_factory=dict)
    frame: pl.DataFrame | None = None  # in order of symbol and date

    def add(self, frame, columns=(*PRICES, "volume")):
        self.frame = None if self.stocks else frame
        for (symbol,), rows in frame.partition_by("symbol", as_dict=True).items():
            self.stocks[symbol] = {
                name: np.ascontiguousarray(rows[name].to_numpy()) for name in ("date", *columns)
            }

    @functools.cached_property
    def calendar(self):
        every = {
            day for stock in list(self.stocks.values())[-30:] for day in stock["date"].tolist()
        }
        return np.array(sorted(every), "datetime64[D]")

    @functools.cached_property
    def duckdb(self):
        database = duckdb.connect()
        database.register("frame", self.frame)
        database.execute("CREATE TABLE prices AS SELECT * FROM frame")
        return database


def trading_days(rng):
    weekdays = np.arange("2005-01-03", "2026-01-01", dtype="datetime64[D]")
    weekdays = weekdays[np.is_busday(weekdays)]
    return weekdays[rng.random(len(weekdays)) > 9 / 261][:DAYS_IN_TWENTY_YEARS]


def life(rng, calendar):
    """Half of the stocks are listed late, a third are delisted, and a few days are halted."""
    first = int(rng.integers(0, len(calendar) * 0.58)) if rng.random() < 0.5 else 0
    end = int(rng.integers(first + 1000, len(calendar))) if rng.random() < 0.3 else len(calendar)
    return calendar[first:end][rng.random(end - first) > 0.0005]


def made_up_stock(rng, symbol, calendar):
    """A random walk in cents."""
    days = calendar if symbol == INDEX else life(rng, calendar)
    count = len(days)
    volatility = 0.01 if symbol == INDEX else rng.uniform(0.01, 0.03)
    close = rng.uniform(10, 200) * np.exp(np.cumsum(rng.normal(0.0002, volatility, count)))
    opening = close * np.exp(rng.normal(0, volatility / 2, count))
    high = np.maximum(close, opening) * np.exp(np.abs(rng.normal(0, volatility / 2, count)))
    low = np.minimum(close, opening) / np.exp(np.abs(rng.normal(0, volatility / 2, count)))
    walks = zip(PRICES, (opening, high, low, close), strict=True)
    return pl.DataFrame(
        {"symbol": symbol, "date": days}
        | {name: np.maximum(np.rint(walk * 100), 1) / 100 for name, walk in walks}
        | {"volume": np.rint(rng.lognormal(rng.uniform(11, 15), 0.5, count))}
    )


def with_noise(frame):
    """As a vendor gives prices: adjusted for dividends, in single precision. Each stock is also
    split 2:1 in mid-life, and the peers get it restated, which is the second frame."""
    day = pl.int_range(pl.len()).over("symbol")
    middle = pl.len().over("symbol") // 2
    factor = 0.993 ** ((pl.len().over("symbol") - day) // 63)
    restated = frame.with_columns(
        (pl.col(PRICES) * factor).cast(pl.Float32).cast(pl.Float64), pl.col("volume") * 2
    )
    before = pl.when(day < middle).then(2).otherwise(1)
    stored = restated.with_columns(
        pl.col(PRICES) * before, pl.col("volume") / before, split=pl.when(day == middle).then(2)
    )
    return stored, restated


def generate(symbols, folder, seed, noisy=False):
    rng = np.random.default_rng(seed)
    calendar = trading_days(rng)
    market = Market(f"{symbols:,}{' noisy, split' * noisy}")
    names = [f"S{i:05}" for i in range(symbols - 1)] + [INDEX]
    for first in range(0, symbols, MOST_IN_A_FRAME):
        part = names[first : first + MOST_IN_A_FRAME]
        stored = frame = pl.concat(made_up_stock(rng, symbol, calendar) for symbol in part)
        if noisy:
            stored, frame = with_noise(frame)
        market.files.append(folder / f"market-{first}.csv")
        stored.cast({"volume": pl.Int64}).write_csv(market.files[-1])
        market.add(frame, *[("close", "volume")] * (symbols > MOST_IN_A_FRAME))
    return market


def real_history(folder):
    frames = [
        pl.read_csv(path, try_parse_dates=True, infer_schema_length=None).select(
            pl.lit(path.stem).alias("symbol"),
            pl.col("Date").alias("date"),
            *(pl.col(name.title()).cast(pl.Float64).alias(name) for name in (*PRICES, "volume")),
        )
        for path in sorted(folder.glob("*.csv"), key=lambda path: path.stem)
    ]
    market = Market("real", [folder])
    market.add(pl.concat(frames))
    return market
