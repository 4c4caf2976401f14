"""A module's top-level statements: what each defines, and which ones a definition needs."""

import ast
import copy
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from baserate.work.reading import parse
from baserate.work.scopes import names_set, names_used

Definition = ast.FunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom


def separate_statements(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """`import a, b` becomes two statements, so that one can fail without the other."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            yield node


def needed_by(name: str, code: str | bytes, without: Collection[str] = ()) -> str:
    """The part of a module that defines `name`, leaving out the definitions named in `without`."""
    return "\n".join(map(ast.unparse, statements_behind(name, ast.parse(code).body, without)))


def statements_behind(
    name: str, among: Iterable[ast.stmt], without: Collection[str] = ()
) -> list[ast.stmt]:
    """Those that set `name`, and those that set what they use."""
    statements = {each: names_set(each) for each in separate_statements(among)}
    wanted, taken = {name, "*", "annotations"}, set[ast.stmt]()
    while more := [s for s, names in statements.items() if s not in taken and wanted & names]:
        taken.update(more)
        for each in more:
            wanted.update(names_used(each).difference(without))
    return [each for each in statements if each in taken]


def demos_among(
    statements: list[ast.stmt], tasks: Collection[str], only_if_sure: bool
) -> list[ast.stmt]:
    """Those that set nothing that a task uses.

    One that calls a helper, or passes a table on, may still change something. So `only_if_sure`
    leaves out all that touch what a task uses, other than the tasks and libraries themselves.
    """
    imported = {name for each in statements if isinstance(each, Import) for name in names_set(each)}
    own = set[str]().union(*map(names_set, statements)).difference(imported, tasks)
    wanted, demos = {*tasks}, [each for each in statements if not isinstance(each, Import)]

    def matters(statement: ast.stmt) -> bool:
        is_set = (names_set(statement) & wanted) - imported
        is_touched = only_if_sure and names_used(statement) & wanted & own
        return bool(is_set or is_touched)

    while needed := set(filter(matters, demos)):
        demos = [each for each in demos if each not in needed]
        for each in needed:
            wanted |= names_set(each) | names_used(each)
    return demos


def is_written(node: Definition, stub: str) -> bool:
    """Whether a function or class is more than the stub's, or than an empty one."""
    alike = _definitions_in(stub).get(_outline(node), [])
    return not _is_blank(node) and not (alike and essence(node) in map(essence, alike))


def function_at(python: str, line: int) -> ast.FunctionDef | None:
    """The innermost one around a line."""
    functions = (node for node in ast.walk(parse(python)) if isinstance(node, ast.FunctionDef))
    around = [node for node in functions if node.lineno <= line <= (node.end_lineno or 0)]
    return around[-1] if around else None


def essence(node: ast.stmt) -> str:
    """The same for two statements that differ only in layout, comments and docstrings."""
    if not isinstance(node, Definition):
        return ast.dump(node)
    head = copy.copy(node)
    head.body = []
    return repr([ast.dump(head), *map(essence, _body(node))])


@lru_cache(maxsize=64)
def _definitions_in(stub: str) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for node in ast.walk(ast.parse(stub)):
        if isinstance(node, Definition):
            found.setdefault(_outline(node), []).append(node)
    return found


def _outline(node: ast.stmt) -> str:
    """The kinds of its statements, which tell most answers from a stub at a glance."""
    return (
        repr(list(map(_outline, _body(node))))
        if isinstance(node, Definition)
        else type(node).__name__
    )


def _body(node: Definition) -> list[ast.stmt]:
    return node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body


def _is_blank(node: ast.stmt) -> bool:
    match node:
        case ast.ClassDef():
            methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
            methods = [each for each in methods if each.name != "__init__"]
            # With no method of its own, it may have them all from the class that it extends.
            return all(map(_is_blank, methods)) and bool(methods or not node.bases)
        case ast.FunctionDef():
            return all(map(_is_blank, _body(node)))
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == "NotImplementedError"
        case ast.Expr(value=ast.Constant()) | ast.Pass():
            return True
    return False
