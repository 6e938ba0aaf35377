"""Rearranges an answer's rows to have a column for each stock."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mimsy.columns import Column


@dataclass(frozen=True)
class Pivot:
    keys: list[Column]  # the date, after any event and step; their rows are distinct and in order
    attributes: list[str]
    symbols: list[str]  # in order
    values: NDArray[np.float64]  # a row for each attribute and symbol, and a column for each key


def pivot(columns: list[Column]) -> Pivot:
    """The first column is the symbol. A library's own pivot would have to number it again."""
    stocks, *rest = columns
    attributes = [column for column in rest if column.type == "double precision"]
    keys, places = _distinct([column for column in rest if column.type != "double precision"])
    symbols, ranks = np.unique(np.array(stocks.symbols, object), return_inverse=True)
    length = len(keys[0].values)
    places += (ranks * length)[stocks.values]
    values = np.full((len(attributes), len(symbols) * length), np.nan)
    for row, attribute in zip(values, attributes, strict=True):
        row[places] = attribute.values
    names = [attribute.name for attribute in attributes]
    return Pivot(keys, names, symbols.tolist(), values.reshape(len(names) * len(symbols), length))


def _distinct(keys: list[Column]) -> tuple[list[Column], NDArray[np.intp]]:
    """Also gives the place of each row among the distinct ones."""
    places, distinct = pd.factorize(keys[0].values.view(np.int64), sort=True)
    for key in keys[1:]:
        ranks, distinct = pd.factorize(key.values.view(np.int64), sort=True)
        places, distinct = pd.factorize(places * len(distinct) + ranks, sort=True)
    examples = np.empty(len(distinct), np.intp)
    examples[places] = np.arange(len(places))
    return [replace(key, values=key.values[examples]) for key in keys], places
