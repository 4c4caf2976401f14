"""A module's top-level statements: what each defines, and which ones a definition needs."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from importlib.util import decode_source

Definition = ast.FunctionDef | ast.ClassDef
# What reading a file as Python can raise.
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_MAX_NOTEBOOK_LINES = 50


class NotUtf8(ValueError):
    pass


def parse(code: bytes, filename: str) -> ast.Module:
    """A notebook saved as a module keeps its `!pip install` and `%magic` lines. They do nothing."""
    lines = code.removeprefix(b"\xef\xbb\xbf").splitlines(keepends=True)
    for _ in range(_MAX_NOTEBOOK_LINES):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(b"".join(lines), filename)
        except (SyntaxError, ValueError) as error:
            if problem := encoding_problem(code, filename):
                raise NotUtf8(problem) from None
            number = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
            if not (magic := re.match(rb"([ \t]*)[!%]", lines[number])):
                raise
            lines[number] = magic[1] + b"pass\n"
    return ast.parse(b"".join(lines), filename)


def encoding_problem(code: bytes, filename: str) -> str | None:
    try:
        if "\0" not in decode_source(code):
            return None
    except (SyntaxError, UnicodeError, LookupError):
        pass
    saved_as = "UTF-16" if b"\0" in code else "another encoding, such as Windows-1252"
    name = filename.replace("\\", "/").rpartition("/")[2]
    return f"{name} is saved in {saved_as}. Python needs UTF-8: save it again with that encoding."


def separate_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """`import a, b` becomes two statements, so that one can fail without the other."""
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            yield node


def names_bound(node: ast.AST) -> Iterator[str]:
    if isinstance(node, Definition):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from names_bound(child)


def is_demo(statement: ast.stmt, tree: ast.Module) -> bool:
    """Anything but an import, a definition or an assignment that calls none of the module's own.

    An `if` or a `try` is what the statements inside it are.
    """
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        own = {node.name for node in tree.body if isinstance(node, Definition)}
        calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        return any(isinstance(called, ast.Name) and called.id in own for called in calls)
    if isinstance(statement, ast.If | ast.Try):
        handlers = getattr(statement, "handlers", [])
        inside = [s for block in (statement, *handlers) for s in ast.iter_child_nodes(block)]
        return any(is_demo(each, tree) for each in inside if isinstance(each, ast.stmt))
    return not isinstance(statement, ast.Import | ast.ImportFrom | ast.Pass | Definition)


def needed_by(name: str, code: str | bytes, without: Collection[str] = ()) -> str:
    """The part of a module that defines `name`, leaving out the definitions named in `without`."""
    statements = {each: set(_names_changed(each)) for each in separate_statements(ast.parse(code))}
    wanted, taken = {name, "*", "annotations"}, set[ast.stmt]()
    while more := [s for s, names in statements.items() if s not in taken and wanted & names]:
        taken.update(more)
        used = (node.id for s in more for node in ast.walk(s) if isinstance(node, ast.Name))
        wanted.update(set(used).difference(without))
    return "\n".join(ast.unparse(each) for each in statements if each in taken)


def _names_changed(statement: ast.stmt) -> Iterator[str]:
    """Those that it binds, or may fill in, as `TABLE[key] = value` and `TABLE.update()` do."""
    yield from names_bound(statement)
    if not isinstance(statement, Definition):
        for node in ast.walk(statement):
            filled = node.value if isinstance(node, ast.Subscript) else None
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                filled = getattr(node.value.func, "value", None)
            if isinstance(filled, ast.Name):
                yield filled.id
