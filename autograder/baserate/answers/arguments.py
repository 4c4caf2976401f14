"""Whether an answer changed what it was given."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

Arguments = tuple[tuple[Any, ...], Mapping[str, Any]]


def can_change(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(can_change, value))
    return isinstance(value, np.ndarray | list | dict | set) or hasattr(value, "equals")


def changed_argument(function: Any, now: Arguments, before: Arguments) -> str | None:
    """The name of the first argument that is no longer as it was."""
    for position, (argument, original) in enumerate(zip(now[0], before[0], strict=True)):
        if _differs(argument, original):
            names = list(inspect.signature(function).parameters)
            return names[position] if position < len(names) else f"argument {position + 1}"
    return next((name for name in now[1] if _differs(now[1][name], before[1][name])), None)


def _differs(now: Any, before: Any) -> bool:
    if type(now) is not type(before):
        return True
    if isinstance(before, np.ndarray):
        if before.dtype.hasobject:
            return _differs(now.tolist(), before.tolist())
        return (now.shape, now.dtype, now.tobytes()) != (
            before.shape,
            before.dtype,
            before.tobytes(),
        )
    if hasattr(before, "equals"):
        return not before.equals(now)
    if isinstance(before, dict):
        return _differs(list(now.items()), list(before.items()))
    if isinstance(before, list | tuple):
        return len(now) != len(before) or any(map(_differs, now, before))
    if isinstance(before, set):
        return bool(now != before)
    # A random generator is meant to move on. NaN is unchanged, though unequal to itself.
    return isinstance(before, int | float | str | np.generic) and repr(now) != repr(before)
