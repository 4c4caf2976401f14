"""The expression at which a learner's code stands, with the values around it."""

import ast
import inspect
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np
from pure_eval import CannotEval

from baserate.display import show
from baserate.feedback.errors.evaluating import SafeEvaluator
from baserate.work.program import Source
from baserate.work.reading import parse

UNKNOWN = object()
_MAX_VARIABLES = 6
_ITEMS = {"b": "booleans", "i": "integers", "u": "integers", "f": "floats", "U": "text"}


class ErrorContext:
    def __init__(self, source: Source, frame: FrameType, instruction: int) -> None:
        self.frame, self.tree = frame, parse(source.python)
        line, last, start, end = next(islice(frame.f_code.co_positions(), instruction // 2, None))
        self.line = line or frame.f_lineno
        begins, ends = (self.line, start or 0), (last or self.line, end or 0)
        # From the module down to the expression itself.
        self.path: list[Any] = [self.tree]
        while inner := next((n for n in _placed(self.path[-1]) if _spans(n, begins, ends)), None):
            self.path.append(inner)
        self.node = self.path[-1]
        self._evaluator = SafeEvaluator(frame.f_builtins | self.names)

    @cached_property
    def names(self) -> dict[str, Any]:
        """A comprehension has a frame of its own, which sees little of its function's."""
        frame, outer = self.frame, dict[str, Any]()
        while frame.f_code.co_name.startswith("<") and frame.f_back:
            frame = frame.f_back
            outer = dict(frame.f_locals) if frame.f_globals is self.frame.f_globals else outer
        return {**self.frame.f_globals, **outer, **self.frame.f_locals}

    @property
    def statement(self) -> Any:
        return self.enclosing(ast.stmt)

    def enclosing(self, kind: Any) -> Any:
        return next((node for node in reversed(self.path) if isinstance(node, kind)), None)

    def value(self, node: Any) -> Any:
        """UNKNOWN if finding it would mean running the student's code again."""
        try:
            return self.known(node)
        except CannotEval:
            return UNKNOWN

    def known(self, node: Any) -> Any:
        """Raises CannotEval for an unknown value, which ends the advice that needed it."""
        return self._evaluator.value(node)

    def origin(self, node: ast.AST) -> ast.expr | None:
        """The expression that a name or `self.name` was last set to; for any other, itself."""
        if not isinstance(node, ast.Name | ast.Attribute):
            return node if isinstance(node, ast.expr) else None
        is_local = isinstance(node, ast.Name) and node.id not in self.frame.f_globals
        scope = (is_local and self.enclosing(ast.FunctionDef)) or self.tree
        settings = [
            each
            for each in ast.walk(scope)
            if isinstance(each, ast.Assign)
            and ast.unparse(node) in map(ast.unparse, each.targets)
            and (not is_local or each.lineno < self.statement.lineno)
        ]
        return max(settings, key=lambda each: each.lineno).value if settings else None

    def tell(self, node: ast.AST) -> str:
        """Such as "`scores` is a list of 3 items"."""
        value = self.known(node)
        if isinstance(node, ast.Constant):
            return f"the other is {kind_of(value)}"
        return f"{quoted(node)} is {kind_of(value)}"

    def variables(self) -> list[str]:
        statement, lines = self.statement, {}
        head = getattr(statement, "test", None) or getattr(statement, "iter", None) or statement
        for node in [
            *_variables(self.node if isinstance(self.node, ast.expr) else head),
            *_variables(head),
        ]:
            value = self.value(node)
            if value is not UNKNOWN and not callable(value) and not inspect.ismodule(value):
                lines[ast.unparse(node)] = _summary(value)
        return [f"  {name}: {text}" for name, text in islice(lines.items(), _MAX_VARIABLES)]


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node)
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def called_name(node: ast.AST | None) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return str(getattr(function, "attr", getattr(function, "id", "")))


def kind_of(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of {_ITEMS.get(value.dtype.kind, 'objects')} with shape {value.shape}"
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, bool | int | float | str):
        word = {bool: "boolean", int: "integer", float: "float", str: "text"}.get(type(value))
        return f"the {word or 'value'} {show(value)[:40]}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of {len(value)} {'item' if len(value) == 1 else 'items'}"
    if inspect.isroutine(value):
        return "a function"
    name = type(value).__name__
    return f"a {name} with shape {value.shape}" if hasattr(value, "iloc") else f"a {name} object"


def _summary(value: Any) -> str:
    kind = kind_of(value).removeprefix("the ").removeprefix("an ").removeprefix("a ")
    if (
        isinstance(value, np.ndarray | list | tuple | set | dict)
        and np.size(value if isinstance(value, np.ndarray) else 0) <= 500
    ):
        text = show(value, 8, 4)
        return f"{kind}, {text if len(text) <= 70 else text[:67] + '...'}"
    return kind


def _variables(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Attribute(value=ast.Name(id="self")) | ast.Name():
            if ast.unparse(node) != "self":
                yield node
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _variables(child)


def _placed(node: ast.AST) -> Iterator[Any]:
    """Its children, looking through those that have no place of their own in the text."""
    for child in ast.iter_child_nodes(node):
        if hasattr(child, "lineno"):
            yield child
        else:
            yield from _placed(child)


def _spans(node: Any, begins: tuple[int, int], ends: tuple[int, int]) -> bool:
    return (node.lineno, node.col_offset) <= begins and ends <= (
        node.end_lineno,
        node.end_col_offset,
    )
