"""The global names that a top-level statement sets and uses, by Python's own scopes."""

import ast
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache

from baserate.work.reading import UNREADABLE


@lru_cache(maxsize=4096)
def names_set(statement: ast.stmt) -> frozenset[str]:
    """With those that it may complete, and those that its functions set as `global`."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return frozenset(each.asname or each.name.partition(".")[0] for each in statement.names)
    symbols = _global_symbols(statement)
    bound = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return frozenset(bound.union(_names_completed(statement)))


def names_used(statement: ast.stmt) -> frozenset[str]:
    symbols = _global_symbols(statement)
    return frozenset(each.get_name() for each in symbols if each.is_referenced())


@lru_cache(maxsize=4096)
def _global_symbols(statement: ast.stmt) -> list[symtable.Symbol]:
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(ast.unparse(statement), "", "exec")
    except UNREADABLE:  # It will not compile either.
        return []
    symbols, inner = top.get_symbols(), top.get_children()
    while inner:
        table = inner.pop()
        symbols += [each for each in table.get_symbols() if each.is_global()]
        inner += table.get_children()
    return symbols


def _names_completed(statement: ast.stmt) -> Iterator[str]:
    """As `TABLE[key] = value`, `TABLE.update()` and `Model.fit = fit` do."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):  # As `@add_to(Model)` does.
        calls = (each for each in statement.decorator_list if isinstance(each, ast.Call))
        yield from (each.id for call in calls for each in call.args if isinstance(each, ast.Name))
        return
    for node in ast.walk(statement):
        match node:
            case (
                ast.Call(func=ast.Name(id="setattr"), args=[ast.Name(id=name), *_])
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                yield name
