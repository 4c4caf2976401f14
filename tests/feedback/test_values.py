"""An error is described from the values that are there. None of the student's code runs again."""

import pytest

from baserate.feedback.errors.observer import Observer
from baserate.work.program import MODULE_PREFIX, Program, Script, Source

SETTING = """
from collections import defaultdict, deque
import numpy as np

ran = []

def noted(value):
    ran.append(value)
    return value

class Box:
    size = property(lambda self: noted(9))
    __repr__ = lambda self: noted("box")
    __len__ = lambda self: noted(1)
    __getitem__ = lambda self, at: noted([9][at])
    def __getattr__(self, name):
        raise AttributeError(noted(name))

y, todo, box, seen = np.zeros(3), deque([3, 5]), Box(), defaultdict(lambda: noted(9))
rng, numbers, total = np.random.default_rng(0), iter([7, 8]), np.zeros(3)

def state():
    return repr([ran, todo, len(seen), rng.bit_generator.state, numbers.__length_hint__(), total])

def task():
    """


def explained(line):
    """What is said of the line's error, and whether saying it changed anything."""
    code, names = SETTING + line, {"__name__": f"{MODULE_PREFIX}mine"}
    exec(compile(code, "mine.py", "exec"), names)
    with pytest.raises(Exception) as raised:  # noqa: B017
        names["task"]()
    before = names["state"]()
    program = Program("mine", Script("mine.py", "mine", (Source("mine.py", code.encode()),)), ())
    variables, advice = Observer(program).explain(raised.value)
    return variables, advice and advice[1], names["state"]() != before


@pytest.mark.parametrize(
    "line",
    [
        "y[todo.popleft()]",
        "y[next(numbers)]",
        "y[rng.integers(5, 99)]",
        "y[noted(4)]",
        "y[box.size]",
        "y[box[0]]",
        "y[len(box) + 5]",
        "y[seen[len(seen)]]",
        "y[max(list(numbers))]",
        "y[np.add(total, 4, total).astype(int)]",
        "y[np.cumsum(total + 4, out=total).astype(int)]",
        "{1: 2}[todo.popleft()]",
        "np.dot(noted(y), np.ones(2))",
    ],
)
def test_a_value_that_would_have_to_be_made_again_is_not_spoken_of(line):
    _, advice, has_changed = explained(line)
    assert advice is None and not has_changed


@pytest.mark.parametrize("line", ["1 + [box, box]", "y.shape[box]", "box + 1", "int(box)"])
def test_an_object_of_the_students_is_described_without_its_methods(line):
    variables, _, has_changed = explained(line)
    assert "  box: Box object" in variables and not has_changed


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("y[len(y) + 1]", "asks for 4"),
        ("y[np.argmax(y) + y.shape[0]]", "asks for 3"),
        ("y[1:] + np.ones((2, 3)).sum(axis=0)", "`y[1:]` has shape (2,)"),
        ("todo.popleft() / len([])", "`len([])` is 0"),
    ],
)
def test_what_is_only_arithmetic_is_still_worked_out(line, said):
    _, advice, has_changed = explained(line)
    assert said in advice and not has_changed
