"""When a result counts as equal to the expected one. Shapes must match: nothing broadcasts."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.values import Table

Numbers = NDArray[Any]
# Says, for each number found, whether it is near enough to the one wanted.
Nearness = Callable[[Numbers, Numbers], Numbers]


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray | Table)


def numbers_in(value: Any) -> NDArray[np.float64] | None:
    """`value` as an array of floats, if it is a number or a rectangular block of numbers."""
    array = _block(value)
    return None if array is None else array.astype(float, copy=False)


def same(got: Any, expected: Any, atol: float | None = None) -> bool:
    """Equal to within `atol` if given; else about 1e-6, and relatively so for tiny values."""
    scalars = type(got) is float and isinstance(expected, float) and atol is None
    if scalars and abs(got - expected) <= 1e-12 * abs(expected) < np.inf:
        return True  # The usual case, settled without NumPy's overhead.
    return _difference(got, expected, partial(_near, atol=atol)) is None


def same_but_rounded(got: Any, expected: Any) -> bool:
    """Whether `got` is `expected` rounded to two decimals or more."""
    return _difference(got, expected, _rounded) is None


def first_difference(got: Any, expected: Any, atol: float | None = None) -> tuple[str, Any, Any]:
    """Where two values that are not `same` first differ, such as "[2][17]", and what is there."""
    return _difference(got, expected, partial(_near, atol=atol)) or ("", got, expected)


def _difference(got: Any, expected: Any, near: Nearness) -> tuple[str, Any, Any] | None:
    whole = ("", got, expected)
    if isinstance(expected, set | frozenset):
        is_collection = is_sequence(got) or isinstance(got, set | frozenset)
        if not is_collection or isinstance(got, Table):
            return whole
        in_order = (sorted(members, key=_order) for members in (got, expected))
        return _difference(next(in_order), next(in_order), near) and whole
    # A tuple is several outputs; converting them into one block would only copy them.
    if not isinstance(expected, tuple) and (wanted := _block(expected)) is not None:
        found = _block(got)
        if found is None or found.shape != wanted.shape:
            return whole
        if (equal := found == wanted).all() or (equal := equal | near(found, wanted)).all():
            return None
        place = np.unravel_index(np.argmin(equal), equal.shape)
        return "".join(f"[{n}]" for n in place), found[place], wanted[place]

    if isinstance(expected, dict):
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return whole
        keys: Any = expected
    elif is_sequence(expected):
        got = np.asarray(got) if isinstance(got, Table) else got
        if not is_sequence(got) or len(got) != len(expected):
            return whole
        is_text = isinstance(expected, np.ndarray) and expected.dtype.kind == "U"
        if is_text and isinstance(got, np.ndarray) and got.tolist() == expected.tolist():
            return None
        keys = range(len(expected))
    else:
        return None if not is_sequence(got) and got == expected else whole
    for key in keys:
        if inner := _difference(got[key], expected[key], near):
            return f"[{key!r}]{inner[0]}", inner[1], inner[2]
    return None


def _block(value: Any) -> Numbers | None:
    if not isinstance(value, int | float | np.number | np.bool_) and not is_sequence(value):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array if array.dtype.kind in "biuf" else None


def _order(member: Any) -> tuple[str, Any]:
    """Sorts the members of a set, whatever their types."""
    if is_sequence(member):
        return "sequence", [_order(part) for part in np.asarray(member, dtype=object)]
    if isinstance(member, int | float | np.number | np.bool_):
        return "number", member
    return "other", str(member)


def _near(found: Numbers, wanted: Numbers, atol: float | None) -> Numbers:
    if atol is None and "f" not in (found.dtype.kind, wanted.dtype.kind):
        return np.asarray(found == wanted)
    found, wanted = found.astype(float, copy=False), wanted.astype(float, copy=False)
    size = np.abs(wanted)
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.abs(found - wanted)
    if atol is None and (all_but_equal := (gap < 1e-13 * size) | (gap == 0)).all():
        return np.asarray(all_but_equal)  # The usual case, which needs none of the rest.
    allowed: Any = atol
    if atol is None:
        allowed = np.where(size == 0, 1e-9, np.maximum(1e-6 * size, np.minimum(1e-6, 1e-4 * size)))
        # However large a count is, one more or less is wrong.
        for_counts = np.minimum(allowed, np.maximum(0.25, 1e-13 * size))
        allowed = np.where((wanted == np.floor(wanted)) & (size < 2**53), for_counts, allowed)
    near = (gap <= allowed) & np.isfinite(wanted)
    return np.asarray(near | (np.isnan(found) & np.isnan(wanted)))


def _rounded(found: Numbers, wanted: Numbers) -> Numbers:
    found, wanted = found.astype(float), wanted.astype(float)
    with np.errstate(invalid="ignore", over="ignore"):
        for decimals in range(2, 13):
            if np.allclose(found, found.round(decimals), rtol=1e-14, atol=0):
                near = np.abs(found - wanted) <= 0.5000001 * 10.0**-decimals
                return np.asarray(near | _near(found, wanted, None))
    return _near(found, wanted, None)
