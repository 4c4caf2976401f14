"""When a result counts as right, and which general diagnosis a wrong one gets."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from baserate.checks import same
from baserate.checks.call_log import Comparison
from baserate.feedback.patterns import general_diagnosis
from baserate.values import Handle, plain


def matches(got, expected):
    return same(plain(got, lambda _: Handle(1, "object")), expected)


@pytest.mark.parametrize("size", [3, 300])
@pytest.mark.parametrize("form", [list, tuple, iter, np.array, pd.Series, pd.Index])
def test_any_kind_of_sequence_passes(form, size):
    for values in ([n / 7 for n in range(size)], [f"c{n}" for n in range(size)]):
        assert matches(form(values), np.array(values))
        assert not matches(form(values[::-1]), np.array(values))


@pytest.mark.parametrize(
    ("got", "expected", "equal"),
    [
        (np.float32(0.1), 0.1, True),
        (np.array(2), 2, True),
        (0.083333, 1 / 12, True),
        (0.809983, 0.810042, False),
        (0.0, 1e-8, False),
        (1e-17, 0.0, True),
        (-np.inf, -np.inf, True),
        (-1e300, -np.inf, False),
        (np.nan, 0.5, False),
        ([0.5], 0.5, False),
        (0.5, [0.5, 0.5], False),
        ([[1], [2]], [1, 2], False),
        ("1", 1, False),
        ({np.int64(1): 2.0}, {1: 2}, True),
        ({0: 1}, {0: 1, 1: 1}, False),
        (pd.DataFrame([[1, 2], [3, 4]]), [[1, 2], [3, 4]], True),
        (pd.DataFrame({"a": [[1], [2, 3]], "b": [1, 2]}), [[1, 1], [2, 2]], False),
        # A count is right or wrong, however large.
        (2_000_001, 2_000_000, False),
        (2_000_001.0, 2_000_000, False),
        ([5, 2_000_001], [5.0, 2e6], False),
        ({"n": 10**17 + 1}, {"n": 10**17}, False),
        (2_000_000.0000001, 2_000_000, True),
        (1e30 * (1 + 1e-9), 1e30, True),
        ({3, 1, 2}, {1, 2, 3}, True),
        (frozenset(range(200)), set(range(200)), True),
        ({("a", 1), ("b", np.int64(2))}, {("b", 2), ("a", 1)}, True),
        ({"k": {0.1 + 0.2, "x"}}, {"k": {0.3, "x"}}, True),
        (set(), set(), True),
        ({1, 2}, {1, 2, 3}, False),
        ([1, 1, 2], {1, 2}, False),
        ({1, 2}, [1, 2], False),
        (np.nan, np.nan, True),
        ([1, np.nan], np.array([1, np.nan]), True),
        (("a", np.float32("nan")), ("a", np.nan), True),
        (0.0, np.nan, False),
        ([Fraction(n, 7) for n in range(300)], np.arange(300) / 7, True),
    ],
)
def test_tolerance_and_shape(got, expected, equal):
    assert matches(got, expected) == equal


@pytest.mark.parametrize(
    ("got", "expected", "name"),
    [
        ([0.4, 0.6], [0.2, 0.3], "constant_factor"),
        ([20, 30], [0.2, 0.3], "percent"),
        ([-0.2, -0.3], [0.2, 0.3], "wrong_sign"),
        ([0.8, 0.7], [0.2, 0.3], "complement"),
        ([0.33, 0.67], [1 / 3, 2 / 3], "rounded"),
        ([[3, 2, 1], [9, 4]], [[1, 2, 3], [4, 9]], "reversed"),
        ([(2, 1), (9, 4)], [(1, 2), (4, 9)], "swapped_outputs"),
        ([[[1], [2]]], [[1, 2]], "wrong_shape"),
        ([[1, 2]], [{"a": 1, "b": 2}], "wrong_type"),
        # One coincidence, or a pattern that some result breaks, is no diagnosis.
        ([0.4], [0.2], None),
        ([0.4, 0.6, 0.9], [0.2, 0.3, 0.9], None),
        ([(2, 1), (4, 9)], [(1, 2), (4, 9)], None),
        ([0, 0], [0.2, 0.3], None),
    ],
)
def test_general_diagnoses(got, expected, name):
    pairs = zip(got, expected, strict=True)
    found = general_diagnosis([Comparison(None, "", a, b, same(a, b)) for a, b in pairs])
    assert (found and found[0]) == name
