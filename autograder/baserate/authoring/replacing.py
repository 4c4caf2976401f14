"""Putting an author's function in the place of one of the reference's, as text."""

import ast
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from baserate.errors import UserError


def with_body_of(function: Callable[..., Any], name: str, reference: str) -> str:
    """Only the body of `name` changes, so that a second mistake in it can still be made."""
    old, (parameters, body) = _definition(name, reference), _parts(function)
    if parameters != (expected := [each.arg for each in old.args.args]):
        raise UserError(f"its function must take ({', '.join(expected)}), as {name} does")
    first = old.body[bool(ast.get_docstring(old))]
    lines = reference.splitlines(keepends=True)
    start, end = first.lineno - 1, old.end_lineno or 0
    lines[start:end] = [textwrap.indent(body, " " * first.col_offset) + "\n"]
    return "".join(lines)


def _definition(name: str, reference: str) -> ast.FunctionDef:
    node: Any = ast.parse(reference)
    for part in name.split("."):
        node = next((n for n in getattr(node, "body", []) if getattr(n, "name", "") == part), None)
    if not isinstance(node, ast.FunctionDef):
        advice = 'For a method, give {"Class.method": function}'
        raise UserError(f"the reference has no function {name}. {advice}")
    return node


def _parts(function: Callable[..., Any]) -> tuple[list[str], str]:
    """The names of its parameters, and its body as it is written."""
    code = function.__code__
    text = Path(code.co_filename).read_text("utf-8-sig")
    found = _functions_by_line(text).get(code.co_firstlineno, [])
    if len(found) != 1 or code.co_freevars:
        raise UserError("its function needs a line of its own, and no variable from around it")
    (node,) = found
    parameters = [each.arg for each in node.args.args]
    if isinstance(node, ast.Lambda):
        value = ast.get_source_segment(text, node.body) or ""
        return parameters, f"return ({value})" if "\n" in value else f"return {value}"
    lines = text.splitlines()[node.body[0].lineno - 1 : node.end_lineno]
    is_on_one_line = node.body[0].lineno == node.lineno
    lines[0] = lines[0][node.body[0].col_offset * is_on_one_line :]
    return parameters, textwrap.dedent("\n".join(lines))


@cache
def _functions_by_line(text: str) -> dict[int, list[ast.FunctionDef | ast.Lambda]]:
    found: dict[int, list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            # What a lambda holds is part of it.
            outer = found.setdefault(node.lineno, [])
            if not any(node in ast.walk(each) for each in outer):
                outer.append(node)
    return found
