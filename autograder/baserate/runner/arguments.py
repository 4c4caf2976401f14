"""Whether an answer changed what it was given."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


def can_change(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(can_change, value))
    return isinstance(value, np.ndarray | list | dict | set) or hasattr(value, "equals")


class Arguments:
    """A call's arguments, and the state that each was in before it."""

    def __init__(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> None:
        given: list[tuple[int | str, Any]] = [*enumerate(args), *kwargs.items()]
        self._before = [(place, value, _state(value)) for place, value in given]

    def first_changed(self, function: Any) -> str | None:
        for place, value, state in self._before:
            if _state(value) != state:
                return place if isinstance(place, str) else _parameter(function, place)
        return None


def _parameter(function: Any, position: int) -> str:
    names = list(inspect.signature(function).parameters)
    return names[position] if position < len(names) else f"argument {position + 1}"


def _state(value: Any) -> Any:
    """A copy that `==` can compare."""
    if isinstance(value, np.ndarray):
        content = _state(value.tolist()) if value.dtype.hasobject else value.tobytes()
        return value.shape, value.dtype, content
    if isinstance(value, (int, float, str, np.generic)):
        return repr(value)  # NaN is unchanged, though unequal to itself.
    if isinstance(value, (list, tuple)):
        return type(value), list(map(_state, value))
    if isinstance(value, dict):
        return dict, _state(list(value.items()))
    if isinstance(value, set):
        return frozenset(value)
    if hasattr(value, "equals"):
        labels = [list(axis) for axis in getattr(value, "axes", [])]
        return _state([labels, value.to_numpy()])
    return type(value)  # A random generator is meant to move on.
