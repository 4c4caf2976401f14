"""An exercise's stub in parts, for those who write in cells."""

import ast
from typing import NamedTuple

from baserate.exercise.built import read_built
from baserate.exercise.catalog import Exercise
from baserate.work.cells import statements_in


class StubParts(NamedTuple):
    # The module's docstring, which holds for every task.
    rules: str
    # Its imports, and any code that is given.
    shared: str
    tasks: dict[str, str]


def stub_parts(exercise: Exercise) -> StubParts:
    stub = read_built(exercise).stub
    rules, tasks, shared = ast.get_docstring(ast.parse(stub)), dict[str, str](), []
    names = {task.name for task in exercise.tasks}
    for statement in statements_in(stub)[bool(rules) :]:
        own = names & statement.binds
        tasks |= dict.fromkeys(own, statement.text)
        if not own:
            shared.append(statement.text)
    in_order = {task.name: tasks.get(task.name, "") for task in exercise.tasks}
    return StubParts(rules or "", "\n".join(shared), in_order)
