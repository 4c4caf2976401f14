"""Turning whatever an answer returns into plain data that checks can trust."""

import numbers
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_ITEMS = 4_000_000
MAX_DEPTH = 12
_PACK_LISTS_LONGER_THAN = 64
_WIDEST = {"b": np.bool_, "i": np.int64, "u": np.int64, "f": np.float64}


class TooLarge(Exception):
    """A result that is larger, or nested deeper, than any task asks for."""


@dataclass(frozen=True)
class Handle:
    """Stands for an object, such as a fitted estimator, that stays where the answer runs."""

    number: int
    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


@dataclass(frozen=True)
class Table:
    """A DataFrame, as its labels and one sequence per column."""

    index: Any
    columns: Any
    data: Any

    def __array__(self, dtype: Any = None, copy: Any = None) -> NDArray[Any]:
        try:
            return np.array(self.data, dtype=dtype).T
        except ValueError:  # Some cells hold sequences.
            columns = [np.fromiter(column, object) for column in self.data]
            return np.array(columns, dtype=dtype).T

    def __getitem__(self, column: object) -> Any:
        return self.data[list(self.columns).index(column)]


class Members(frozenset[Any]):
    """A set of plain values."""

    type_name = "set"


def plain(value: Any, keep: Callable[[object], Handle], depth: int = 0) -> Any:
    """Numbers, text, arrays and containers of them. `keep` takes anything else."""
    if depth > MAX_DEPTH:
        raise TooLarge
    if value is None or type(value) in (float, str):
        return value
    if isinstance(value, np.ndarray) and value.size > MAX_ITEMS:
        raise TooLarge
    if isinstance(value, np.ndarray) and _is_simple(value):
        return _plain_array(value)

    def nested(item: Any) -> Any:
        return plain(item, keep, depth + 1)

    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, int | np.integer):
        if int(value).bit_length() > 1000:
            raise TooLarge
        return int(value)
    if isinstance(value, float | numbers.Real | Decimal):
        return float(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, set | frozenset):
        return Members(map(nested, value))
    if isinstance(value, Mapping):
        return {nested(key): nested(item) for key, item in value.items()}
    if hasattr(type(value), "to_numpy"):
        if value.ndim == 2:
            columns = [column for _, column in value.items()]
            return Table(nested(value.index), nested(value.columns), nested(columns))
        return nested(value.to_numpy())
    if isinstance(value, np.ndarray):
        return nested(value.tolist())
    if isinstance(value, list | tuple | range | deque | Iterator | MappingView):
        given: Any = value
        items = given if type(given) is list else list(islice(given, MAX_ITEMS + 1))
        if len(items) > MAX_ITEMS:
            raise TooLarge
        is_long = len(items) > _PACK_LISTS_LONGER_THAN
        if is_long and (packed := _pack(items)) is not None:
            return packed
        items = list(map(nested, items))
        # Fractions, and other numbers that NumPy does not know, are floats by now.
        if is_long and (packed := _pack(items)) is not None:
            return packed
        return tuple(items) if isinstance(value, tuple) else items
    return keep(value)


def _is_simple(array: NDArray[Any]) -> bool:
    return array.ndim > 0 and array.dtype.kind in "biufU"


def _plain_array(array: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(array, dtype=_WIDEST.get(array.dtype.kind, np.str_), order="C")


def _pack(items: list[Any]) -> NDArray[Any] | None:
    """A long list of numbers, rows of numbers or strings, as one array."""
    if isinstance(items[0], str):
        return np.array(items) if all(isinstance(item, str) for item in items) else None
    try:
        if np.asarray(items[0], dtype=object).size * len(items) > MAX_ITEMS:
            raise TooLarge
        array = np.array(items)
    except ValueError:  # Ragged rows stay a list.
        return None
    return _plain_array(array) if array.dtype.kind in _WIDEST else None
