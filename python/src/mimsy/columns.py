"""Reads the server's answers into an array for each column."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import psycopg
from numpy.typing import NDArray


@dataclass(frozen=True)
class Column:
    """No value is NaN, NaT or None. Dates are datetime64[D]."""

    name: str
    type: str  # as SQL names it
    values: NDArray[Any]
    symbols: list[str] | None = None  # if there are these, the values are indexes into them


def from_chunks(chunks: Iterable[tuple[Any, ...]]) -> list[Column]:
    """Takes the rows `name, type, data, symbols` of mimsy.columns()."""
    data: dict[tuple[str, str], bytearray] = defaultdict(bytearray)
    symbols: list[str] = []
    for name, type_name, chunk, new_symbols in chunks:
        data[name, type_name] += chunk
        symbols += new_symbols or []
    return [
        Column(name, type_name, _unpack(type_name, whole), symbols if type_name == "text" else None)
        for (name, type_name), whole in data.items()
    ]


def _unpack(type_name: str, data: bytearray) -> NDArray[Any]:
    if type_name == "double precision":
        return np.frombuffer(data, "<f8")
    values = np.frombuffer(data, "<i4").astype(np.int64)
    return values.view("datetime64[D]") if type_name == "date" else values


def from_rows(rows: psycopg.Cursor[tuple[Any, ...]]) -> list[Column]:
    """Takes the rows of a summary or another report."""
    cells = rows.fetchall()
    columns = []
    for place, described in enumerate(rows.description or []):
        known = rows.adapters.types[described.type_code]
        type_name = known.regtype or known.name
        values = [row[place] for row in cells]
        columns.append(Column(described.name, type_name, _gather(type_name, values)))
    return columns


def _gather(type_name: str, values: list[Any]) -> NDArray[Any]:
    match type_name:
        case "date":
            return np.array(values, "datetime64[D]")
        case "integer" | "bigint" if None not in values:
            return np.array(values, np.int64)
        case "integer" | "bigint" | "double precision":
            return np.array(values, np.float64)
    return np.array(values, object)
