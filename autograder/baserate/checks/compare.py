"""When a result counts as equal to the expected one. Shapes must match: nothing broadcasts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.answers.values import Table


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple | np.ndarray | Table)


def numbers_in(value: Any) -> NDArray[np.float64] | None:
    """`value` as an array of floats, if it is a number or a rectangular block of numbers."""
    if not isinstance(value, int | float | np.number | np.bool_) and not is_sequence(value):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, TypeError):
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def same(got: Any, expected: Any, atol: float | None = None) -> bool:
    """Equal to within `atol` if given; else about 1e-6, and relatively so for tiny values."""
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key], atol) for key in expected)
        )
    scalars = type(got) is float and isinstance(expected, float) and atol is None
    if scalars and abs(got - expected) <= 1e-9 * abs(expected) < np.inf:
        return True  # The usual case, settled without NumPy's overhead.
    # A tuple is several outputs; converting them into one block would only copy them.
    wanted = None if isinstance(expected, tuple) else numbers_in(expected)
    if wanted is not None:
        found = numbers_in(got)
        return found is not None and found.shape == wanted.shape and _close(found, wanted, atol)
    if is_sequence(expected):
        if not is_sequence(got):
            return False
        got = np.asarray(got) if isinstance(got, Table) else got
        if isinstance(expected, np.ndarray) and isinstance(got, np.ndarray):
            return bool(got.tolist() == expected.tolist())
        pairs = zip(got, expected, strict=True)
        return len(got) == len(expected) and all(same(a, b, atol) for a, b in pairs)
    return not is_sequence(got) and bool(got == expected)


def _close(found: NDArray[np.float64], wanted: NDArray[np.float64], atol: float | None) -> bool:
    if (found == wanted).all():
        return True
    size = np.abs(wanted)
    allowed: Any = atol
    if atol is None:
        allowed = np.where(size == 0, 1e-9, np.maximum(1e-6 * size, np.minimum(1e-6, 1e-4 * size)))
    with np.errstate(invalid="ignore", over="ignore"):
        near = (np.abs(found - wanted) <= allowed) & np.isfinite(wanted)
    return bool((near | (found == wanted)).all())
