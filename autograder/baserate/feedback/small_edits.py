"""The small edits that can be made to a task's code: one operator, name or number changed."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from baserate.checks.rules import Check
from baserate.work.excerpts import code_of
from baserate.work.program import Program, Source
from baserate.work.statements import Definition, is_written

# The likeliest kinds come first. An edit may work by undoing a fault near it, so the words claim
# no more than was tried.
KINDS = {
    "brackets": "one more pair of brackets in {}",
    "comparison": "another comparison in {}",
    "function": "a different function in {}",
    "operator": "another operator, or the two sides swapped, in {}",
    "arguments": "the arguments of {} in another order",
    "off_by_one": "another number in place of its {}",
    "variable": "another variable in place of its {}",
}
_OPERATORS: dict[type, list[type]] = {
    ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE], ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE], ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq],
    ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add, ast.Pow],
    ast.Div: [ast.Mult], ast.FloorDiv: [ast.Div], ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd],
}  # fmt: skip
_LOOKALIKES = [
    ("max", "min"), ("argmax", "argmin"), ("len", "sum"), ("sum", "mean"), ("any", "all"),
    ("sum", "cumsum"), ("sum", "prod"), ("sort", "argsort"), ("var", "std"), ("ceil", "floor"),
]  # fmt: skip


class Edit(NamedTuple):
    kind: str
    part: Source
    node: Any
    text: str


def small_edits(check: Check, program: Program) -> list[Edit]:
    """The likeliest first."""
    edits = []
    for part, function in _functions_of(check, program):
        nodes = [node for statement in function.body for node in ast.walk(statement)]
        if any(isinstance(node, ast.While) for node in nodes):
            continue  # Too many of its edits would have to be waited for and stopped.
        variables = [each.arg for each in function.args.args if each.arg != "self"]
        variables += [
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        ]
        for node in nodes:
            for kind, text in _versions(node, list(dict.fromkeys(variables))):
                edits.append(Edit(kind, part, node, text))
    return sorted(edits, key=lambda edit: list(KINDS).index(edit.kind))


def _functions_of(check: Check, program: Program) -> Iterator[tuple[Source, ast.FunctionDef]]:
    """The task's own, with its methods and helpers."""
    names = set(
        re.findall(r"^(?:def|class) (\w+)", code_of(check.task, program.main), re.MULTILINE)
    )
    last = {
        top.name: (source, top)
        for source in program.main.all_sources
        for top in source.statements
        if isinstance(top, Definition) and top.name in names and is_written(top, "")
    }
    for source, top in last.values():
        yield from ((source, node) for node in ast.walk(top) if isinstance(node, ast.FunctionDef))


def _versions(node: ast.AST, variables: list[str]) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Compare(ops=[operator]):
            for other in _OPERATORS.get(type(operator), []):
                yield "comparison", f"({_changed(node, ops=[other()])})"
        case ast.Compare():
            yield "brackets", "((" + re.sub(r" ([&|]) ", r") \1 (", ast.unparse(node)) + "))"
        case ast.BinOp():
            yield from (("brackets", f"({text})") for text in _bracketed(node))
            for other in _OPERATORS.get(type(node.op), []):
                yield "operator", f"({_changed(node, op=other())})"
            if isinstance(node.op, ast.Sub | ast.Div):
                yield "operator", f"({_changed(node, left=node.right, right=node.left)})"
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            for lookalike in (
                b for pair in _LOOKALIKES for a, b in (pair, pair[::-1]) if a == name
            ):
                function = copy.copy(node.func)
                vars(function)["id" if isinstance(function, ast.Name) else "attr"] = lookalike
                yield "function", _changed(node, func=function)
            if len(node.args) > 1:
                yield "arguments", _changed(node, args=[*node.args[1::-1], *node.args[2:]])
        case ast.Constant(value=int(number)) if not isinstance(number, bool):
            yield from (("off_by_one", f"({number + step})") for step in (1, -1))
        case ast.Name(id=name, ctx=ast.Load()) if name in variables:
            yield from (("variable", each) for each in variables if each != name)


def _bracketed(node: ast.BinOp) -> Iterator[str]:
    """With one more pair of brackets, in each place where that changes the meaning."""
    words, plain = _terms(node), ast.unparse(node)
    if len(words) >= 16:
        return
    for start, end in combinations(range(0, len(words), 2), 2):
        text = " ".join([*words[:start], "(", *words[start : end + 1], ")", *words[end + 1 :]])
        if ast.unparse(ast.parse(text)) != plain:
            yield text


def _terms(node: ast.expr) -> list[str]:
    """Its operands and operators in turn. What has brackets already is one operand."""
    if not isinstance(node, ast.BinOp):
        return [f"({ast.unparse(node)})"]
    name = ast.Name("x")
    operator, sides = _changed(node, left=name, right=name)[2:-2], []
    for side, alone in (
        (node.left, _changed(node, right=name)),
        (node.right, _changed(node, left=name)),
    ):
        is_open = alone in (
            f"{ast.unparse(side)} {operator} x",
            f"x {operator} {ast.unparse(side)}",
        )
        sides.append(_terms(side) if is_open else [f"({ast.unparse(side)})"])
    return [*sides[0], operator, *sides[1]]


def _changed(node: ast.AST, **fields: Any) -> str:
    other = copy.copy(node)
    vars(other).update(fields)
    return ast.unparse(other)


def edited(program: Program, edit: Edit) -> Program:
    lines, node = edit.part.python.encode().splitlines(keepends=True), edit.node
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    after = lines[node.end_lineno - 1][node.end_col_offset :] + b"".join(lines[node.end_lineno :])
    changed = replace(edit.part, code=before + edit.text.encode() + after)
    main = program.main
    if main.held:  # Its cell runs again, on top of what the kernel holds.
        return replace(program, main=replace(main, sources=(changed,)))
    sources = tuple(changed if each is edit.part else each for each in main.sources)
    return replace(program, main=replace(main, sources=sources))


def without_demos(program: Program) -> Program:
    """An edit might keep one from ending."""
    if program.main.held:
        cells = replace(program.main, sources=program.main.held.cells)
        return replace(program, left_out=frozenset(cells.demos()))
    return replace(program, left_out=program.left_out | program.demos())
