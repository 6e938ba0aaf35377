"""Turns Python's values into a query's parameters, and into the options of a load."""

import datetime
import decimal
import json
import math
import numbers
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd


def as_json(params: Mapping[str, object]) -> str:
    return json.dumps({name: _parameter(name, value) for name, value in params.items()})


def as_option(name: str, value: object) -> str | list[str]:
    """It is text, which the server reads as whatever type the option has."""
    if isinstance(value, bool | np.bool_):
        return str(value)
    if isinstance(value, Mapping):
        return [f"{theirs}={ours or ''}" for theirs, ours in value.items()]
    plain = _parameter(name, value)
    return [str(item) for item in plain] if isinstance(plain, list) else str(plain)


def _parameter(name: str, value: object) -> str | float | list[str | float]:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return _constant(name, value[()])
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | pd.DataFrame):
        return [_constant(name, item) for item in value]
    return _constant(name, value)


def _constant(name: str, value: object) -> str | float:
    if isinstance(value, str):
        return value
    if isinstance(value, datetime.date | np.datetime64):
        if pd.isna(value):
            raise ValueError(f"{name} is NaT, which is no date")
        # A time stands for the date that it has in its own zone.
        return (value.isoformat() if isinstance(value, datetime.date) else _day_of(value))[:10]
    if isinstance(value, bool | np.timedelta64) or not isinstance(
        value, numbers.Real | decimal.Decimal
    ):
        raise TypeError(
            f"{name} must be a string, a number, a date or a list of those,"
            f" not {type(value).__name__}"
        )
    if not math.isfinite(value):
        raise ValueError(f"{name} is {value}, which is not a finite number")
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _day_of(time: np.datetime64) -> str:
    return str(time.astype("datetime64[D]"))
