"""What an author writes checks with."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.checks.call_log import Comparison, DidNotRaise, Wrong, current
from baserate.checks.compare import is_sequence, same, same_but_rounded
from baserate.display import show
from baserate.runner.protocol import NoResult


def expect(
    got: Any, expected: Any, what: str = "", *, digits: int | None = None, atol: float | None = None
) -> None:
    """Compare a result, or the part of it called `what`, with the right one.

    `digits` compares with a figure printed to that many decimals.
    """
    log, atol = current.get(), atol if digits is None else 0.5000001 * 10.0**-digits
    equal = same(got, expected, atol) or (log.may_round and same_but_rounded(got, expected))
    log.comparisons.append(Comparison(log.last_call, what, got, expected, equal, atol))
    if not equal and not log.is_visible:
        raise Wrong("")


def kept(part: str) -> bool:
    """Whether the answer kept an earlier rule, so that this check need not charge for it again."""
    return current.get().kept(part)


def require(holds: object, complaint: str, *, mistake: str | None = None) -> None:
    """State a property. Give `mistake` only if breaking the property proves that mistake."""
    if not holds:
        raise Wrong(complaint, mistake)


@contextmanager
def raises(error: type[Exception], *, mistake: str | None = None) -> Iterator[None]:
    """The answer must raise `error`. `mistake` is named if it returns instead."""
    try:
        yield
    except NoResult as failure:
        if failure.kind != "raised" or error.__name__ not in failure.classes:
            raise
    else:
        raise DidNotRaise(f"expected it to raise {error.__name__}", mistake)


@contextmanager
def blame(error: type[Exception], mistake: str) -> Iterator[None]:
    """If the answer raises `error` on this input, that proves `mistake`."""
    try:
        yield
    except NoResult as failure:
        if failure.kind == "raised" and error.__name__ in failure.classes:
            failure.mistake = mistake
        raise


def outputs(result: Any, *names: str) -> list[Any]:
    """Unpack a result that should hold one value for each of `names`."""
    fits = is_sequence(result) and hasattr(result, "__len__") and len(result) == len(names)
    require(fits, f"expected {len(names)} values: ({', '.join(names)})")
    return list(result)


def as_array(value: Any, what: str, ndim: int = 1) -> NDArray[Any]:
    """A result as an array of numbers or strings, for checking a property."""
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    fits = array.ndim == ndim and array.dtype.kind in "biufU"
    require(fits, f"expected {what} to be {f'a {ndim}-D array' if ndim else 'a number'}")
    return array


def as_indices(value: Any, what: str, rows: int) -> NDArray[np.int64]:
    """A result as row numbers below `rows`, safe to index with."""
    array = as_array(value, what)
    if array.size and array.dtype.kind != "i":
        raise Wrong(f"expected {what} to be row numbers (integers), not {show(value)}")
    if array.size and not 0 <= array.min() <= array.max() < rows:
        raise Wrong(f"expected {what} to lie in 0..{rows - 1}")
    return array.astype(np.int64, copy=False)
