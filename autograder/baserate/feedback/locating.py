"""For a wrong result that nothing names: the first place at which it goes wrong."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from baserate.checks.call_log import Comparison
from baserate.checks.compare import first_difference, is_sequence, same
from baserate.checks.rules import Check
from baserate.display import show
from baserate.exercise.built import read_built
from baserate.values import Table
from baserate.wording import series


def located(check: Check, comparisons: Sequence[Comparison]) -> str | None:
    first = next(each for each in comparisons if not each.equal)
    got, expected = first.got, first.expected
    if isinstance(expected, dict) and isinstance(got, dict) and got.keys() != expected.keys():
        return f"The keys are {show(list(got))}, but should be {show(list(expected))}."
    got = np.asarray(got) if isinstance(got, Table) else got
    if not is_sequence(got) or not is_sequence(expected):
        return None
    if isinstance(expected, tuple):
        names = _output_names(check, len(expected))
        if len(got) != len(expected):
            wanted = f"{len(expected)}: {', '.join(names)}"
            return f"It returns {len(got)} values, but should return {wanted}."
        return _among_outputs(dict(zip(names, zip(got, expected, strict=True), strict=True)))
    if len(got) != len(expected):
        return f"It has {len(got)} entries, but should have {len(expected)}."
    place, found, wanted = first_difference(got, expected, first.atol)
    return f"It first goes wrong at {place}, which is {show(found)} but should be {show(wanted)}."


def _among_outputs(outputs: dict[str, tuple[Any, Any]]) -> str:
    right = [name for name, pair in outputs.items() if same(*pair)]
    wrong = [name for name in outputs if name not in right]
    rest = f" On this input {_listed(right)} right." if right else ""
    if not all(is_sequence(each) for pair in outputs.values() for each in pair):
        got, expected = outputs[wrong[0]]
        return f"`{wrong[0]}` is {show(got)}, but should be {show(expected)}.{rest}"
    lengths = {name: len(got) for name, (got, _) in outputs.items()}
    if len(set(lengths.values())) > 1:
        each = ", ".join(f"`{name}` has {length}" for name, length in lengths.items())
        return f"The outputs must have one entry for each point, but {each}.{rest}"
    yours, rights = (list(zip(*side, strict=False)) for side in zip(*outputs.values(), strict=True))
    at = next(n for n in range(len(yours) + 1) if not same(yours[n : n + 1], rights[n : n + 1]))
    count = ""
    if len(yours) != len(rights):
        count = f" It has {len(yours)} points, but should have {len(rights)}."
    point, wanted = (show(side[at]) if at < len(side) else "no point" for side in (yours, rights))
    return (
        f"The curve first goes wrong at point {at + 1}: as ({', '.join(outputs)}) it has {point}, "
        f"but should have {wanted}.{count}{rest}"
    )


def _output_names(check: Check, count: int) -> list[str]:
    """As the task's docstring gives them: "Return `(precision, recall, thresholds)`"."""
    for node in ast.parse(read_built(check.exercise).stub).body:
        if isinstance(node, ast.FunctionDef) and node.name == check.task:
            for names in re.findall(r"`\((\w+(?:, \w+)+)\)`", ast.get_docstring(node) or ""):
                if names.count(",") == count - 1:
                    return list(names.split(", "))
    return [f"output {number + 1}" for number in range(count)]


def _listed(names: Sequence[str]) -> str:
    return series(f"`{name}`" for name in names) + (" are" if names[1:] else " is")
