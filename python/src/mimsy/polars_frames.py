"""Makes the frames of Polars from columns. Nothing else in the package needs Polars."""

import json

import polars as pl

from mimsy.columns import Column
from mimsy.pivot import Pivot


class PolarsFrames:
    def of_columns(self, columns: list[Column]) -> pl.DataFrame:
        return pl.DataFrame([_series_of(column) for column in columns])

    def of_pivot(self, pivot: Pivot) -> pl.DataFrame:
        names = pivot.symbols
        if len(pivot.attributes) > 1:
            names = [f"{attribute}_{symbol}" for attribute in pivot.attributes for symbol in names]
        stocks = [
            Column(name, "double precision", values)
            for name, values in zip(names, pivot.values, strict=True)
        ]
        return self.of_columns(pivot.keys + stocks)


def _series_of(column: Column) -> pl.Series:
    if column.symbols is not None:
        return pl.Series(column.name, column.symbols, pl.String).gather(column.values)
    if column.type == "text":
        return pl.Series(column.name, column.values.tolist(), pl.String)
    if column.type == "jsonb":
        return pl.Series(column.name, [json.dumps(value) for value in column.values], pl.String)
    return pl.Series(column.name, column.values, nan_to_null=True)
