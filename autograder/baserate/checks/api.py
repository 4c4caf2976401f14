"""What an author writes checks with."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from baserate.answers.host import Trouble
from baserate.checks.compare import is_sequence, same
from baserate.checks.display import show
from baserate.checks.trail import Comparison, DidNotRaise, Wrong, current

# Only a check's first, smaller input is needed when the answer handles it this quickly.
_PLAINLY_FAST_SECONDS = 0.08


def check(
    task: str, part: str = "visible", *, large: bool = False, seconds: float | None = None
) -> pytest.MarkDecorator:
    """Mark a test as a check of `task`. Its docstring names the behaviour that it checks.

    `part` is "core", "edges", "figures" or "scale" in a hidden suite. Running out of time on a
    `large` input costs the scale part, not this one. `seconds` replaces the CPU limit.
    """
    return pytest.mark.check(task=task, part=part, large=large, seconds=seconds)


def expect(
    got: Any, expected: Any, what: str = "", *, digits: int | None = None, atol: float | None = None
) -> None:
    """Compare a result, or the part of it called `what`, with the right one.

    `digits` compares with a figure printed to that many decimals.
    """
    trail = current.get()
    equal = same(got, expected, atol if digits is None else 0.5000001 * 10.0**-digits)
    trail.comparisons.append(Comparison(trail.last_call, what, got, expected, equal))
    if not equal and not trail.thorough:
        raise Wrong("")


def require(holds: object, complaint: str, *, mistake: str | None = None) -> None:
    """State a property. Give `mistake` only if breaking the property proves that mistake."""
    if not holds:
        raise Wrong(complaint, mistake)


@contextmanager
def raises(error: type[Exception], *, mistake: str | None = None) -> Iterator[None]:
    """The answer must raise `error`. `mistake` is named if it returns instead."""
    try:
        yield
    except Trouble as trouble:
        if trouble.kind != "raised" or error.__name__ not in trouble.errors:
            raise
    else:
        raise DidNotRaise(f"expected it to raise {error.__name__}", mistake)


@contextmanager
def blame(error: type[Exception], mistake: str) -> Iterator[None]:
    """If the answer raises `error` on this input, that proves `mistake`."""
    try:
        yield
    except Trouble as trouble:
        if trouble.kind == "raised" and error.__name__ in trouble.errors:
            trouble.mistake = mistake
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


def generated(build: Callable[["np.random.Generator"], Any]) -> Any:
    """Make a fixture of `build(rng)`, drawn from the course secret once for the whole class."""

    @pytest.fixture(scope="session", name=build.__name__)
    def fixture(secret: str) -> Any:
        cases = build(_generator(secret, build.__name__))
        return list(cases) if isinstance(cases, Iterator) else cases

    return fixture


def growing(small: int, huge: int) -> Callable[[Callable[["np.random.Generator", int], Any]], Any]:
    """Make a fixture of `build(rng, size)` to loop over in a scale check.

    At `small`, quadratic code must need over 0.2 s; at `huge`, well over the time limit. So an
    answer that is quick on the first has passed, and only the others are given the second.
    """

    def decorate(build: Callable[["np.random.Generator", int], Any]) -> Any:
        @pytest.fixture(scope="session", name=build.__name__)
        def fixture(secret: str) -> _Growing:
            def case(size: int) -> Any:
                return build(_generator(secret, f"{build.__name__} {size}"), size)

            return _Growing(cache(case), small, huge)

        return fixture

    return decorate


@dataclass
class _Growing:
    case: Callable[[int], Any]
    small: int
    huge: int

    def __iter__(self) -> Iterator[Any]:
        first, _ = self.case(self.small), current.get().host  # Neither of these is to be timed.
        started = time.perf_counter()
        yield first
        if time.perf_counter() - started > _PLAINLY_FAST_SECONDS:
            yield self.case(self.huge)


def _generator(secret: str, purpose: str) -> "np.random.Generator":
    return np.random.default_rng(list(hashlib.sha256(f"{secret} {purpose}".encode()).digest()))
