"""Turns a frame or a file into text for mimsy.load(), which works out what its columns are."""

import gzip
import os
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd

if TYPE_CHECKING:
    import polars as pl

Table: TypeAlias = "pd.DataFrame | pd.Series[Any] | pl.DataFrame | str | os.PathLike[str]"

# PostgreSQL drops a connection that sends it a message of 1 GB.
MOST_BYTES = 1_000_000_000
CLIENT_HINT = 'use the command "mimsy load"'


def text_of(table: Table, encoding: str) -> tuple[str, dict[str, object]]:
    """Also gives the options of mimsy.load() that go with the text."""
    if isinstance(table, str | os.PathLike):
        text, options = _read(Path(table).expanduser(), encoding)
    else:
        text, options = _write(table)
    _check_size(len(text if text.isascii() else text.encode()))
    return text, options


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"the data is over 1 GB as text; load it in parts, or {CLIENT_HINT}")


def _read(path: Path, encoding: str) -> tuple[str, dict[str, object]]:
    if path.is_dir() or path.suffix.lower() in (".zip", ".xlsx"):
        raise ValueError(f"{path} is a folder, a zip or a workbook; for those, {CLIENT_HINT}")
    if path.suffix.lower() in (".parquet", ".pq"):
        text, options = _write(pd.read_parquet(path))
        return text, options | {"file": str(path.with_suffix(""))}
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    # Decoding can make the text shorter, which would hide that the file was cut off here.
    _check_size(len(data))
    try:
        return data.decode(encoding), {"file": str(path)}
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} is not {encoding} at byte {error.start}; name its encoding with encoding="
        ) from None


def _write(frame: "pd.DataFrame | pd.Series[Any] | pl.DataFrame") -> tuple[str, dict[str, object]]:
    """Both libraries write a double with all the digits that it needs, but a narrower float with
    too few to be the same number as a double. So those become doubles, as do booleans."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame("close" if frame.name is None else frame.name)
    if isinstance(frame, pd.DataFrame):
        text = _write_pandas(frame)
    elif hasattr(frame, "write_csv"):
        from polars import Float64, selectors

        text = frame.cast({selectors.float() | selectors.boolean(): Float64}).write_csv()
    else:
        raise TypeError(f"load() takes a DataFrame or a path, not {type(frame).__name__}")
    return text, {"decimal_mark": "point"}


def _write_pandas(frame: pd.DataFrame) -> str:
    if narrow := [
        name for name, dtype in frame.dtypes.items() if dtype.kind in "bf" and dtype.itemsize < 8
    ]:
        frame = frame.astype(dict.fromkeys(narrow, "float64"))
    # A level that only numbers the rows is no part of the data.
    counters: list[Hashable] = [
        level
        for level, name in enumerate(frame.index.names)
        if name is None and frame.index.get_level_values(level).dtype.kind in "iu"
    ]
    if len(counters) < frame.index.nlevels:
        return frame.droplevel(counters).to_csv()
    # reset_index() leaves the old index as a column with no name on the lower level.
    if frame.columns.nlevels == 2 and frame.columns.get_level_values(1)[:1].tolist() == [""]:
        return frame.set_index(frame.columns[0]).rename_axis(frame.columns[0][0]).to_csv()
    return frame.to_csv(index=False)
