"""A mistake as a function, which does not depend on the reference's text."""

import pytest

from baserate.authoring.mistakes import Mistake
from baserate.errors import UserError

REFERENCE = '''\
def half(x):
    """Half of it."""
    # BEGIN SOLUTION
    result = x / 2
    return result
    # END SOLUTION


class Model:
    def predict(self, x):
        return half(x)
'''


def by_counting(x):
    total = 0
    for _ in range(x):
        total += 1
    return total


def results(edits, reference=REFERENCE):
    exec(Mistake("half", "wrong", edits).apply(reference), names := {})
    return names["half"](6), names["Model"]().predict(6)


@pytest.mark.parametrize("reference", [REFERENCE, REFERENCE.replace("result", "renamed")])
def test_a_function_replaces_the_task_a_method_or_both(reference):
    assert results(by_counting, reference) == (6, 6)
    assert results(lambda x: max([x, 1], key=lambda n: -n), reference) == (1, 1)
    method = {"Model.predict": lambda self, x: -half(x)}  # noqa: F821
    assert results(method, reference) == (3, -3)
    assert results(method | {"x / 2": "x / 3"}, reference) == (2, -2)


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        (lambda number: 0, r"wrong: its function must take \(x\), as half does"),
        ({"Model": by_counting}, "no function Model. For a method"),
        ({"Model.fit": by_counting}, "no function Model.fit"),
        ([lambda x: 0, lambda x: 1][0], "a line of its own"),
        ({"result": "x"}, "2 times, not once"),
    ],
)
def test_what_cannot_be_put_in_is_refused_with_the_cause(edits, cause):
    with pytest.raises(UserError, match=cause):
        results(edits)
