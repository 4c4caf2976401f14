"""An exercise's stub in parts, for those who write in cells."""

import ast
from typing import NamedTuple

from baserate.exercise.built import read_built
from baserate.exercise.catalog import Exercise
from baserate.work.scopes import names_set


class StubParts(NamedTuple):
    # The module's docstring, which holds for every task.
    rules: str
    # Its imports, and any code that is given.
    shared: str
    tasks: dict[str, str]


def stub_parts(exercise: Exercise) -> StubParts:
    stub = read_built(exercise).stub
    tree = ast.parse(stub)
    rules, tasks, shared = ast.get_docstring(tree), dict[str, str](), []
    names = {task.name for task in exercise.tasks}
    for statement in tree.body[bool(rules) :]:
        first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", [])])
        text = "\n".join(stub.split("\n")[first - 1 : statement.end_lineno])
        own = names & names_set(statement)
        tasks |= dict.fromkeys(own, text)
        if not own:
            shared.append(text)
    in_order = {task.name: tasks.get(task.name, "") for task in exercise.tasks}
    return StubParts(rules or "", "\n".join(shared), in_order)
