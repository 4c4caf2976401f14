"""A module's top-level statements: what each defines, and which ones a definition needs."""

import __future__

import ast
import copy
import re
import warnings
from collections.abc import Collection, Iterator
from functools import lru_cache
from importlib.util import decode_source

Definition = ast.FunctionDef | ast.ClassDef
# What reading a file as Python can raise.
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag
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
    statements = {
        each: {*names_bound(each), *names_filled(each)}
        for each in separate_statements(ast.parse(code))
    }
    wanted, taken = {name, "*", "annotations"}, set[ast.stmt]()
    while more := [s for s, names in statements.items() if s not in taken and wanted & names]:
        taken.update(more)
        used = (node.id for s in more for node in ast.walk(s) if isinstance(node, ast.Name))
        wanted.update(set(used).difference(without))
    return "\n".join(ast.unparse(each) for each in statements if each in taken)


def names_filled(statement: ast.stmt) -> Iterator[str]:
    """Those that it may complete, as `TABLE[key] = value` and `TABLE.update()` do."""
    if isinstance(statement, Definition):  # As `@add_to(Model)` does.
        calls = (each for each in statement.decorator_list if isinstance(each, ast.Call))
        yield from (each.id for call in calls for each in call.args if isinstance(each, ast.Name))
        return
    for node in ast.walk(statement):
        match node:
            case (
                ast.Call(func=ast.Name(id="setattr"), args=[ast.Name(id=name), *_])
                | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.AugAssign(target=ast.Name(id=name))
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                yield name


@lru_cache(maxsize=256)
def defined_names(code: bytes) -> frozenset[str]:
    """Read from the text, so that it works whatever is wrong with the file, even its encoding."""
    text = code.replace(b"\0", b"")
    return frozenset(map(bytes.decode, re.findall(rb"(?<!\w)(?:def|class) +(\w+) *[(:]", text)))


def is_written(node: Definition, stub: str) -> bool:
    """Whether a function or class is more than the stub's, or than an empty one."""
    alike = _definitions_in(stub).get(_outline(node), [])
    return not _is_blank(node) and not (alike and essence(node) in map(essence, alike))


def function_at(code: bytes, line: int) -> ast.FunctionDef | None:
    """The innermost one around a line."""
    functions = (node for node in ast.walk(parse(code, "")) if isinstance(node, ast.FunctionDef))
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
