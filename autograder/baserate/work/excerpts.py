"""A task's code as a marker is shown it."""

import ast
import re
from collections.abc import Collection

from baserate.work.program import Script
from baserate.work.scopes import names_set
from baserate.work.statements import Definition, Import, is_written


def code_of(task: str, script: Script) -> str:
    """Its definition and its helpers. For a module that has no such task, the whole text."""
    pieces = _pieces(script)
    if task not in pieces:
        return "" if script.is_notebook else "".join(each.text for each in script.sources)
    helpers = _names_used_by(task, pieces, stop_at=script.tasks)
    return "\n\n\n".join([pieces[task], *(pieces[name] for name in pieces if name in helpers)])


def _pieces(script: Script) -> dict[str, str]:
    """The last definition of each name. For a task, also what sets or completes it otherwise."""
    pieces: dict[str, str] = {}
    for source in script.all_sources:
        lines = source.text.split("\n")
        for fault in source.faults:
            for name in fault.defines:
                pieces.setdefault(name, fault.text.strip())
        for node in source.statements:
            if isinstance(node, Definition):
                if node.name not in pieces or is_written(node, ""):
                    pieces[node.name] = _less_docstrings(node, lines)
            elif not isinstance(node, Import):
                text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                for task in script.tasks:
                    if task in text and task in names_set(node):
                        pieces[task] = f"{pieces.get(task, '')}\n{text}".strip()
    return pieces


def _names_used_by(name: str, pieces: dict[str, str], stop_at: Collection[str]) -> set[str]:
    """Every name that a definition uses, directly or through the other ones."""
    used: set[str] = set()
    waiting = [name]
    while waiting:
        code = re.sub("#.*", "", pieces.get(waiting.pop(), ""))
        names = set(re.findall(r"\w+", code)).difference(used, stop_at)
        used |= names
        waiting += names & pieces.keys() - {name}
    return used - {name}


def _less_docstrings(node: Definition, lines: list[str]) -> str:
    left_out: set[int] = set()
    for part in [node, *node.body]:
        if isinstance(part, Definition) and ast.get_docstring(part, clean=False):
            docstring = part.body[0]
            if docstring.lineno > part.lineno:
                left_out.update(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    numbers = range(node.lineno, (node.end_lineno or 0) + 1)
    return "\n".join(lines[number - 1] for number in numbers if number not in left_out)
