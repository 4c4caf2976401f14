"""Smaller and rounder versions of a call, of the same kind as it is."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from baserate.checks.call_log import Call

_MAX_TRIES, _MAX_ITEMS_TRIED = 200, 1_000_000


def shrunk(call: Call, still_fails: Callable[[Call], bool]) -> Call:
    """Takes the first simpler call that still fails, again and again, within a fixed effort."""
    tries = items = 0
    while True:
        for candidate in _simpler(call):
            tries, items = tries + 1, items + size_of(candidate)
            if tries > _MAX_TRIES or items > _MAX_ITEMS_TRIED:
                return call
            if still_fails(candidate):
                call = candidate
                break
        else:
            return call


def neighbours(call: Call) -> Iterator[Call]:
    """Other calls near one that cannot be made simpler."""
    for rows in dict.fromkeys(len(each) for each in _own_arrays(call) if len(each)):
        yield from _with_rows(call, rows, np.append(np.arange(rows), 0))
    yield from _with_each_changed(call, lambda v: [v * 2, v + 1] if _is_numeric(v) else [])


def nudged(call: Call) -> Iterator[Call]:
    """With each plain number a little larger, and a little smaller."""
    return _with_each_changed(
        call, lambda v: [v * (1 + 1e-9), v * (1 - 1e-9)] if type(v) in (int, float) else []
    )


def size_of(call: Call) -> int:
    return sum(each.size for each in _arrays(call))


def rarest_label(call: Call) -> int:
    """The number of its rows."""
    labels = (each for each in _own_arrays(call) if each.ndim == 1 and each.dtype.kind != "f")
    counts = (np.unique(each, return_counts=True)[1] for each in labels if each.size)
    return min((int(each.min()) for each in counts), default=0)


def _simpler(call: Call) -> Iterator[Call]:
    for rows in sorted({len(each) for each in _own_arrays(call)}, reverse=True):
        piece = rows // 2
        while piece:
            for start in range(0, rows, piece):
                yield from _with_rows(
                    call, rows, np.delete(np.arange(rows), np.s_[start : start + piece])
                )
            piece //= 2
    widths = {each.shape[1] for each in _arrays(call) if each.ndim == 2}
    if len(widths) == 1 and (width := widths.pop()) > 1:
        yield from (
            _with_columns(call, part) for part in (np.s_[: width // 2], np.s_[width // 2 :])
        )
    if call.after:
        yield from (replace(call, after=earlier) for earlier in _simpler(call.after))
    yield from _with_each_changed(call, _rounder)


def _with_rows(call: Call, rows: int, kept: Any) -> Iterator[Call]:
    def cut(value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.shape[:1] != (rows,):
            return value
        return value[kept] / (value[kept].sum() or 1) if _are_shares(value) else value[kept]

    before, after = call.args or (), tuple(map(cut, call.args or ()))
    # Both classes stay, since many a docstring promises that.
    pairs = ((a, b) for a, b in zip(before, after, strict=True) if isinstance(a, np.ndarray))
    if all(_is_varied(b) or not _is_varied(a) or a.ndim > 1 for a, b in pairs):
        yield replace(call, args=after)


def _with_columns(call: Call, kept: slice) -> Call:
    args = call.args and tuple(a[:, kept] if np.ndim(a) == 2 else a for a in call.args)
    return replace(call, args=args, after=call.after and _with_columns(call.after, kept))


def _with_each_changed(call: Call, changes: Callable[[Any], list[Any]]) -> Iterator[Call]:
    args = call.args or ()
    for at, value in enumerate(args):
        yield from (
            replace(call, args=(*args[:at], new, *args[at + 1 :])) for new in changes(value)
        )


def _rounder(value: Any) -> list[Any]:
    """No number becomes 0 or 1, which a docstring may rule out."""
    if not _is_numeric(value) or np.asarray(value).dtype.kind != "f" or _are_shares(value):
        return []
    versions = []
    for digits in (1, 2, 3):
        rounded = np.vectorize(lambda x, n=digits: float(f"{x:.{n}g}"), [float])(value)
        if np.array_equal(rounded, value):
            break
        if np.array_equal(np.isin(rounded, (0, 1)), np.isin(value, (0, 1))):
            versions.append(rounded if isinstance(value, np.ndarray) else float(rounded))
    return versions


def _is_numeric(value: Any) -> bool:
    is_array = isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size < 500
    return is_array or isinstance(value, float)


def _are_shares(value: Any) -> bool:
    return np.ndim(value) == 1 and value.dtype.kind == "f" and abs(value.sum() - 1) < 1e-9


def _is_varied(array: Any) -> bool:
    return bool(array.size and (array != array.flat[0]).any())


def _own_arrays(call: Call) -> list[Any]:
    return [each for each in call.args or () if isinstance(each, np.ndarray) and each.ndim]


def _arrays(call: Call) -> list[Any]:
    return [*_own_arrays(call), *(_arrays(call.after) if call.after else [])]
