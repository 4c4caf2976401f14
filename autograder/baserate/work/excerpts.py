"""Reading a student's module without running it."""

import ast
import re
from importlib.util import decode_source

from baserate.exercise.catalog import Exercise
from baserate.work.program import Program, Source
from baserate.work.statements import UNREADABLE, Definition, parse


def code_by_task(program: Program, exercise: Exercise) -> dict[str, str]:
    """What a marker is shown."""
    source = program.sources.get(exercise.name, Source("", b""))
    tasks, module = frozenset(task.name for task in exercise.tasks), Excerpts(source.code)
    code = {task: module.code_of(task, tasks) for task in tasks}
    for task, excerpt in source.excerpts.items():
        statements = b"\n".join(each.code.strip() for each in excerpt.statements)
        code[task] = Excerpts(statements).code_of(task, tasks)
    return code


class Excerpts:
    def __init__(self, code: bytes) -> None:
        try:
            body = parse(code, "").body
            self._text = decode_source(code)
        except UNREADABLE:
            body, self._text = [], code.decode("utf-8-sig", "replace")
        lines = self._text.split("\n")
        self._code = {n.name: _less_docstrings(n, lines) for n in body if isinstance(n, Definition)}

    def _names_used_by(self, name: str, stop_at: frozenset[str]) -> set[str]:
        """Every name that a definition uses, directly or through the module's other ones."""
        used: set[str] = set()
        waiting = [name]
        while waiting:
            code = re.sub("#.*", "", self._code.get(waiting.pop(), ""))
            names = set(re.findall(r"\w+", code)) - used - stop_at
            used |= names
            waiting += names & self._code.keys() - {name}
        return used - {name}

    def code_of(self, name: str, tasks: frozenset[str]) -> str:
        """A task's definition and its helpers; or the whole text, if that cannot be told."""
        if name not in self._code:
            return self._text
        helpers = self._names_used_by(name, stop_at=tasks)
        others = (code for helper, code in self._code.items() if helper in helpers)
        return "\n\n\n".join([self._code[name], *others])


def _less_docstrings(node: Definition, lines: list[str]) -> str:
    left_out: set[int] = set()
    for part in [node, *node.body]:
        if isinstance(part, Definition) and ast.get_docstring(part, clean=False):
            docstring = part.body[0]
            if docstring.lineno > part.lineno:
                left_out.update(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    numbers = range(node.lineno, (node.end_lineno or 0) + 1)
    return "\n".join(lines[number - 1] for number in numbers if number not in left_out)
