"""Makes the frames of pandas from columns, and says what any library of frames must do."""

from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mimsy.columns import Column
from mimsy.pivot import Pivot

Frame_co = TypeVar("Frame_co", covariant=True)


class Frames(Protocol[Frame_co]):
    def of_columns(self, columns: list[Column]) -> Frame_co: ...

    def of_pivot(self, pivot: Pivot) -> Frame_co: ...


class PandasFrames:
    def of_columns(self, columns: list[Column]) -> pd.DataFrame:
        return pd.DataFrame({column.name: _array_of(column) for column in columns}, copy=False)

    def of_pivot(self, pivot: Pivot) -> pd.DataFrame:
        index = self.of_columns(pivot.keys).set_index([key.name for key in pivot.keys]).index
        names = pd.Index(pivot.symbols, dtype=str, name="symbol")
        if len(pivot.attributes) > 1:
            names = pd.MultiIndex.from_product([pd.Index(pivot.attributes), names])
        return pd.DataFrame(pivot.values.T, index, names, copy=False)


def _array_of(column: Column) -> Any:
    if column.symbols is not None:
        return pd.Index(column.symbols, dtype=str).take(column.values)
    return _times_of(column.values) if column.type == "date" else column.values


def _times_of(days: NDArray[np.datetime64]) -> NDArray[np.datetime64]:
    if days.size == 0 or np.isnat(days).any():
        return days.astype("datetime64[us]")
    # pandas may check each date as it changes units, which takes longer than the query. So it is
    # given only the first and the last, and the unit that it chooses for those serves for all.
    counts = days.view(np.int64)
    ends = days[[counts.argmin(), counts.argmax()]].astype("datetime64[us]")
    dtype = pd.DatetimeIndex(ends).to_numpy().dtype
    return (counts * np.datetime64(1, "D").astype(dtype).view(np.int64)).view(dtype)
