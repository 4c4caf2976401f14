"""The value of an expression in a student's frame, found without running any of their code.

pure_eval looks up names and attributes, and works with Python's own types. This adds NumPy's.
"""

import ast
import builtins
import copy
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np
from pure_eval import CannotEval, Evaluator

from baserate.work.program import is_students

_OPERATIONS = (
    ast.Attribute, ast.BinOp, ast.BoolOp, ast.Call, ast.Compare, ast.List, ast.Subscript, ast.Tuple,
    ast.UnaryOp,
)  # fmt: skip
# Of NumPy, of its arrays and of Python. Each depends only on its arguments, and changes nothing.
_PURE_FUNCTIONS = frozenset(
    """abs all any append arange argmax argmin argsort array asarray astype bincount bool clip
    column_stack concatenate copy count_nonzero cumsum diff dot eye flatnonzero flatten float full
    hstack int isin len linspace list max mean median min nonzero ones ones_like prod range ravel
    repeat reshape round searchsorted set size sort sorted squeeze stack std sum tile tolist
    transpose tuple unique var vstack where zeros zeros_like""".split()  # noqa: SIM905
)
_DICT_METHODS = ("get", "items", "keys", "values")
_COLLECTIONS: tuple[type[Any], ...] = (
    list,
    tuple,
    set,
    frozenset,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
)
_SIMPLE_TYPES = (bool, int, float, complex, str, range, type(None), type(...))


class SafeEvaluator:
    def __init__(self, names: Mapping[str, Any]) -> None:
        self._evaluator = Evaluator(names)

    def value(self, node: ast.expr) -> Any:
        """Raises CannotEval. The value can be measured and shown: it has none of their methods."""
        return _without_their_objects(self._real_value(node))

    def _real_value(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Slice):
            bounds = (node.lower, node.upper, node.step)
            return slice(*(self._real_value(each) if each else None for each in bounds))
        try:
            return self._evaluator[node]
        except CannotEval:
            if not isinstance(node, _OPERATIONS):
                raise
        return self._last_step(node)

    def _last_step(self, node: ast.expr) -> Any:
        """Each operand is worked out first, and takes its place in the expression as a name."""
        operands: dict[str, Any] = {}

        def named(part: Any) -> Any:
            if isinstance(part, list):
                return list(map(named, part))
            if isinstance(part, ast.keyword):
                return ast.keyword(part.arg, named(part.value))
            if not isinstance(part, ast.expr):
                return part
            value = self._real_value(part)
            is_called = isinstance(node, ast.Call) and part is node.func
            if not (_is_pure(value) if is_called else _is_plain(value)):
                raise CannotEval
            operands[name := f"_{len(operands)}"] = _read_only(value)
            return ast.Name(name)

        step = copy.copy(node)
        for field, part in ast.iter_fields(node):
            setattr(step, field, named(part))
        if any(keyword.arg in (None, "out") for keyword in getattr(node, "keywords", [])):
            raise CannotEval
        try:
            return eval(ast.unparse(step), operands)
        except Exception as error:
            raise CannotEval from error


def _is_plain(value: Any) -> bool:
    """Whether all that can be done with it is Python's or NumPy's own doing."""
    kind = type(value)
    if kind is np.ndarray:
        return not value.dtype.hasobject
    if kind in _COLLECTIONS:
        return all(map(_is_plain, value))
    if kind is dict:
        return _is_plain(list(value.items()))
    if kind is slice:
        return _is_plain([value.start, value.stop, value.step])
    kind = value if kind is type else kind  # A type is given as a dtype.
    return kind in _SIMPLE_TYPES or (issubclass(kind, np.generic) and not _is_theirs(kind))


def _is_pure(function: Any) -> bool:
    if _is_theirs(type(function)):
        return False
    if isinstance(function, np.ufunc):
        return getattr(np, function.__name__, None) is function
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    if isinstance(owner, dict):
        return name in _DICT_METHODS and _is_plain(owner)
    if name not in _PURE_FUNCTIONS:
        return False
    if isinstance(owner, np.ndarray | np.generic):
        return _is_plain(owner)
    return any(getattr(module, name, None) is function for module in (np, builtins))


def _read_only(value: Any) -> Any:
    """So that no function can be made to put its result there. A method's array is held so too."""
    if isinstance(owner := getattr(value, "__self__", None), np.ndarray):
        return getattr(_read_only(owner), value.__name__)
    if not isinstance(value, np.ndarray):
        return value
    view = value.view()
    view.flags.writeable = False
    return view


def _is_theirs(kind: type) -> bool:
    return any(is_students(base.__module__) for base in kind.__mro__)


def _without_their_objects(value: Any) -> Any:
    """An object of a student's class becomes an empty one, with its class's and members' names."""
    kind = type(value)
    if _is_theirs(kind):
        members = [n for n in object.__dir__(value) if not n.startswith("__") or n == "__call__"]
        return type(kind.__name__, (), dict.fromkeys(members))()
    if _is_plain(value):
        return value
    if kind is np.ndarray:
        return np.frompyfunc(_without_their_objects, 1, 1)(value)
    if issubclass(kind, dict) and not _is_plain(list(value.items())):
        return dict(_without_their_objects(list(value.items())))
    if kind in (list, tuple, set, frozenset, deque):
        return kind(map(_without_their_objects, value))
    return value
