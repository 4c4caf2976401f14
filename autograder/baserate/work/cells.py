"""The statements in a cell. One that is not Python spoils only itself."""

import ast
import dis
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

from baserate.work.statements import (
    POSTPONED_ANNOTATIONS,
    UNREADABLE,
    Definition,
    defined_names,
    names_bound,
    names_filled,
    parse,
    separate_statements,
)

_MAX_SYNTAX_ERRORS = 50
_BEGINS_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")


@dataclass(frozen=True, eq=False)
class Statement:
    line: int
    text: str
    # None if it has a syntax error.
    node: ast.stmt | None

    @cached_property
    def definitions(self) -> dict[str, ast.stmt | None]:
        """The functions and classes that it makes."""
        if self.node is None:
            names = re.findall(r"^(?:def|class) +(\w+)", self.text, re.MULTILINE)
            return dict.fromkeys(names or defined_names(self.text.encode()))
        return dict(_definitions(self.node))

    @cached_property
    def binds(self) -> set[str]:
        """The names that it is there to set, which a loop's or a demo's are not."""
        if isinstance(self.node, ast.For | ast.While | ast.Expr | ast.AugAssign | None):
            return set(self.definitions)
        return set(names_bound(self.node))

    @cached_property
    def fills(self) -> set[str]:
        if isinstance(self.node, ast.While | None):
            return set()
        return set(names_filled(self.node)) - self.binds

    @property
    def library(self) -> str | None:
        """What it imports from."""
        if isinstance(self.node, ast.Import):
            return self.node.names[0].name.partition(".")[0]
        if isinstance(self.node, ast.ImportFrom):
            return (self.node.module or "").partition(".")[0]
        return None

    @cached_property
    def reads(self) -> dict[str, bool]:
        """The global names that it uses, and whether it needs each as soon as it runs."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.Module([self.node] if self.node else [], [])
                code = compile(tree, "", "exec", POSTPONED_ANNOTATIONS, True)
        except UNREADABLE:
            return {}
        reads: dict[str, bool] = {}
        for name, in_a_function in _global_names(code):
            reads[name] = reads.get(name) or not (in_a_function and self.definitions)
        return reads


@lru_cache(maxsize=256)  # Every student's notebook has the lesson's cells.
def statements_in(code: str) -> tuple[Statement, ...]:
    lines, broken = code.split("\n"), []
    for _ in range(_MAX_SYNTAX_ERRORS):
        try:
            tree = parse("\n".join(lines).encode(), "")
        except UNREADABLE as error:
            start, end = _block_at_fault(lines, error)
            broken.append(Statement(start + 1, "\n".join(lines[start:end]), None))
            lines[start:end] = [""] * (end - start)
        else:
            whole = [_statement(node, lines) for node in separate_statements(tree)]
            return tuple(sorted(whole + broken, key=lambda statement: statement.line))
    return (Statement(1, code, None),)


def _statement(node: ast.stmt, lines: list[str]) -> Statement:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return Statement(node.lineno, ast.unparse(node), node)
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    own = [line.encode() for line in lines[first - 1 : node.end_lineno]]
    if not isinstance(node, Definition):  # It may share its line, after or before a semicolon.
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
    return Statement(first, b"\n".join(own).decode(errors="replace"), node)


def _block_at_fault(lines: list[str], error: BaseException) -> tuple[int, int]:
    """From the unindented line at or above the error, down to the next one."""
    # A missing body is noticed only at the statement after it, which is not at fault.
    opener = re.search(r"indented block after .* on line (\d+)", str(error))
    if not (number := int(opener[1]) if opener else getattr(error, "lineno", None)):
        return 0, len(lines)
    starts = [
        at
        for at, line in enumerate(lines)
        if _BEGINS_A_STATEMENT.match(line) and not (at and lines[at - 1].startswith("@"))
    ]
    start = max((at for at in starts if at < number), default=0)
    return start, min((at for at in starts if at >= number), default=len(lines))


def _definitions(node: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            yield node.name, node
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda()):
            yield name, node
        case ast.If() | ast.Try() | ast.With() | ast.ExceptHandler():
            for child in ast.iter_child_nodes(node):
                yield from _definitions(child)


def _global_names(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Read from the bytecode, where Python has already told them from the local ones."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            yield step.argval, step.opname == "LOAD_GLOBAL"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
