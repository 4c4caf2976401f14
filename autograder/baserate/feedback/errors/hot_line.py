"""The line of a learner's code at which the time goes."""

import ast
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any

from baserate.feedback.errors.context import called_name, quoted
from baserate.work.program import is_students

Line = tuple[str, int]
_SEARCHES, _SHIFTS = ("count", "index", "remove"), ("insert", "pop")
_COPIES = ("concatenate", "delete", "hstack", "vstack", "concat")
_TRACED_NANOSECONDS = 4 * 10**8


class _SeenEnough(BaseException):
    pass


def hottest_line(run: Callable[[], object]) -> tuple[Line, float] | None:
    """With its share of the time. What a library does for a line counts as that line's."""
    spent: Counter[Line] = Counter()
    stack: list[Line] = [("", 0)]
    since = started = time.perf_counter_ns()

    def note(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal since
        if event == "call" and not is_students(frame.f_globals.get("__name__")):
            return None
        spent[stack[-1]] += time.perf_counter_ns() - since
        if since - started > _TRACED_NANOSECONDS:
            raise _SeenEnough
        here = frame.f_code.co_filename, frame.f_lineno
        if event == "call":
            stack.append(here)
        elif event == "return":
            stack.pop()
        else:
            stack[-1] = here
        since = time.perf_counter_ns()
        return note

    tracer = sys.gettrace()
    sys.settrace(note)
    try:
        with suppress(_SeenEnough):
            run()
    finally:
        sys.settrace(tracer)
    del spent["", 0]
    return next(((line, took / spent.total()) for line, took in spent.most_common(1)), None)


def advice_for(tree: ast.Module, line: int) -> str:
    for node in (each for each in ast.walk(tree) if getattr(each, "lineno", 0) == line):
        name, owner = called_name(node), getattr(getattr(node, "func", None), "value", None)
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            return (
                f"{quoted(node)} searches {quoted(node.comparators[0])} from end to end each time, "
                "unless that is a set. Use a set, a boolean mask or slices."
            )
        is_numpy = owner is not None and ast.unparse(owner) in ("np", "numpy", "pd")
        if name in _COPIES or (is_numpy and name in ("append", "insert")):
            return (
                f"`{name}` copies all that it is given. Collect the pieces in a list, and join "
                "once."
            )
        if name in _SEARCHES + _SHIFTS and owner:
            return (
                f"`.{name}` goes through all of {quoted(owner)} each time. Count once, and keep "
                "that."
            )
    return (
        "If it goes through all the rows for each row, sort or count once and reuse that. "
        "Otherwise, let NumPy do it for all the rows in one call."
    )
