"""Reading a student's module without running it."""

import ast
import warnings
from importlib.util import decode_source


class Excerpts:
    def __init__(self, code: bytes) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(code).body
            self.text = decode_source(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            body, self.text = [], code.decode("utf-8-sig", "replace")
        self._definitions = {
            node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)
        }

    def names_used_by(self, name: str) -> set[str]:
        """Every name that a definition uses, directly or through the module's other ones."""
        used: set[str] = set()
        waiting = [name]
        while waiting:
            if definition := self._definitions.get(waiting.pop()):
                nodes = ast.walk(definition)
                names = {getattr(n, "id", None) or getattr(n, "attr", "") for n in nodes} - used
                used |= names
                waiting += names
        return used - {name}

    def code_of(self, name: str, other_tasks: set[str]) -> str:
        """A task's definition and its private helpers, less docstrings; else the whole text."""
        if name not in self._definitions:
            return self.text
        helpers = self.names_used_by(name) - other_tasks
        lines, pieces = self.text.split("\n"), []
        for wanted in [name, *(each for each in self._definitions if each in helpers)]:
            node = self._definitions[wanted]
            numbers = set(range(node.lineno, (node.end_lineno or 0) + 1))
            for part in [node, *node.body]:
                if isinstance(part, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(part):
                    docstring = part.body[0]
                    if docstring.lineno > part.lineno:
                        numbers -= set(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
            pieces.append("\n".join(lines[number - 1] for number in sorted(numbers)))
        return "\n\n\n".join(pieces)
