"""Diagnoses that serve every task: a pattern that all of a check's results follow."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baserate.checks.call_log import Comparison
from baserate.checks.compare import is_sequence, numbers_in, same
from baserate.display import show

GENERAL = {
    "returns_none": "The function returns None. Does every path end in `return`? "
    "Printing a value shows it, but does not hand it back.",
    "fit_returns_none": "End fit with `return self`, so that Model().fit(X, y).predict(X) works.",
    "left_over_raise": "The stub's `raise NotImplementedError` is still there, and ends the "
    "function when it is reached. Delete that line, and `return` your result.",
    "error_returned": "The error is returned, not raised. Write `raise`, not `return`.",
    "array_as_condition": "An array is used as one true or false, as in `if values:` or `a and b`. "
    "Lists reach your code as arrays: use len(values), .any(), .all(), & or |.",
    "changed_arguments": "The caller still needs that argument as it was. "
    "Find the step that changes it in place, and give that step a copy.",
    "wrong_type": "The result is {got}, but should be {expected}.{advice}",
    "wrong_shape": "The numbers are right but their shape is not: {got} instead of {expected}.",
    "nan": "The result holds NaN, which is no number. Find the first step where it appears.",
    "swapped_outputs": "The values are right but come back in the wrong order. "
    "The docstring gives the order.",
    "reversed": "The values are right but run backwards.",
    "wrong_keys": "The values are right, but they are under the wrong keys. "
    "Keep each value with its label when you sort or pair them.",
    "constant_result": "It returns {result} in every example, so the input plays no part in it.",
    "slightly_off": "Every result is within a thousandth of the right one, but not close enough. "
    "Look for a tiny number that is added, a constant with few digits, or rounding on the way.",
    "wrong_sign": "Each result has the right size and the wrong sign.",
    "complement": "Each result is 1 minus the right one: it measures the opposite event.",
    "percent": "Each result is 100 times too large. Return a fraction, not a percentage.",
    "constant_factor": "Each result is {factor} times the right one. "
    "Look for a constant that is missing or should not be there.",
    "rounded": "The results are rounded. Return them in full, and round only to print.",
    "too_slow": "It is right on small inputs but too slow on large ones, which usually means "
    "a pass over all the rows for every row. Sort or count once, then reuse that.",
}


def general_diagnosis(comparisons: Sequence[Comparison]) -> tuple[str, str] | None:
    """The name and message of the first pattern that fits, given at least one mismatch."""
    for name, details in _patterns(comparisons):
        return name, GENERAL[name].format(**details)
    return None


def _patterns(comparisons: Sequence[Comparison]) -> Iterator[tuple[str, dict[str, str]]]:
    first = next(c for c in comparisons if not c.equal)
    if first.got is None:
        if first.call and first.call.args is not None and first.call.result is None:
            yield "returns_none", {}
        return
    got, expected = numbers_in(first.got), numbers_in(first.expected)
    if got is not None and expected is not None and got.shape != expected.shape:
        shapes = {"got": _shape(got), "expected": _shape(expected)}
        if same(got.ravel(), expected.ravel()) or same(got.T, expected):
            yield "wrong_shape", shapes
    if _kind(first.got) != _kind(first.expected):
        # By now a Series is an array, so it cannot be told from one.
        maybe_series = isinstance(first.got, np.ndarray) and isinstance(first.expected, dict)
        advice = " If it is a pandas Series, add .to_dict()." if maybe_series else ""
        kinds = {"got": _kind(first.got), "expected": _kind(first.expected)}
        yield "wrong_type", kinds | {"advice": advice}

    # A pattern is named only if it explains every result, and two different ones at that.
    outputs = {len(c.expected) if isinstance(c.expected, tuple) else 0 for c in comparisons}
    several = len({repr(c.expected) for c in comparisons if not c.equal}) > 1
    if several and len(outputs) == 1 and 2 <= (count := outputs.pop()) <= 4:
        for order in permutations(range(count)):
            if all(same(c.got, tuple(c.expected[n] for n in order)) for c in comparisons):
                yield "swapped_outputs", {}
    if several and all(same(c.got, _backwards(c.expected)) for c in comparisons):
        yield "reversed", {}
    if all(_has_the_values(c.got, c.expected) for c in comparisons):
        yield "wrong_keys", {}
    results, rights = (
        {repr(getattr(c, side)) for c in comparisons} for side in ("got", "expected")
    )
    if len(results) == 1 and len(rights) > 2 and got is not None and not got.ndim:
        yield "constant_result", {"result": show(first.got)}
    if all(every_number([c.got]).shape == every_number([c.expected]).shape for c in comparisons):
        yield from _numeric_patterns(
            every_number([c.got for c in comparisons]),
            every_number([c.expected for c in comparisons]),
        )


def _numeric_patterns(
    got: NDArray[np.float64], expected: NDArray[np.float64]
) -> Iterator[tuple[str, dict[str, str]]]:
    if not np.isfinite([got, expected]).all():
        return
    off = ~np.isclose(got, expected, rtol=1e-6, atol=0)
    several = len(np.unique(expected[off & (expected != 0)])) > 1
    digits = range(1 if several else 2, 9) if off.any() else []
    if (
        any(np.abs(got - expected.round(count)).max() < 1e-12 for count in digits)
        and got[off].all()
    ):
        yield "rounded", {}
    if not several:
        return
    largest = np.abs(expected).argmax()
    factor = float(got[largest] / expected[largest])
    if same(got, -expected):
        yield "wrong_sign", {}
    if same(got, 1 - expected):
        yield "complement", {}
    if same(got, 100 * expected):
        yield "percent", {}
    if factor != 0 and same(got, factor * expected):
        yield "constant_factor", {"factor": f"{factor:.6g}"}
    if np.allclose(got, expected, rtol=1e-3, atol=0):
        yield "slightly_off", {}


def every_number(value: Any) -> NDArray[np.float64]:
    """In order, at any depth."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=str)]
    if (numbers := numbers_in(value)) is not None:
        return numbers.ravel()
    parts = [every_number(item) for item in value] if isinstance(value, list | tuple) else []
    return np.concatenate([np.empty(0), *parts])


def _has_the_values(got: Any, expected: Any) -> bool:
    are_alike = (
        isinstance(got, dict) and isinstance(expected, dict) and got.keys() == expected.keys()
    )
    return are_alike and same(np.sort(every_number(got)), np.sort(every_number(expected)))


def _backwards(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_backwards, value))
    return value[::-1] if isinstance(value, list | np.ndarray) else value


def _shape(array: NDArray[np.float64]) -> str:
    return f"shape {array.shape}" if array.ndim else "a single number"


def _kind(value: Any) -> str:
    if isinstance(value, dict):
        return "a dict"
    if isinstance(value, str):
        return "text"
    if isinstance(value, set | frozenset):
        return "a set"
    if is_sequence(value):
        return "a sequence"
    return "a single number" if numbers_in(value) is not None else "another kind of object"
