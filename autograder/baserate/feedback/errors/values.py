"""Values that are not what their author took them for, wherever they then cause an error."""

import ast
import inspect
from collections.abc import Iterator, MappingView
from typing import Any

import numpy as np

from baserate.feedback.errors.context import ErrorContext, called_name, kind_of, quoted

# A mistake's id, and what to say.
Advice = tuple[str, str]
_IN_PLACE = ("append", "extend", "fill", "insert", "reverse", "shuffle", "sort", "update")


def misused(node: ast.AST, context: ErrorContext, error: BaseException) -> Iterator[Advice]:
    value, origin, name, said = context.value(node), context.origin(node), quoted(node), str(error)
    made_by = called_name(origin)
    is_given_away = isinstance(context.node, ast.Call)
    if made_by in _IN_PLACE and (value is None or (origin is node and "None" in said)):
        yield (
            "none_from_in_place",
            f"{name} is None: `{made_by}` changes its object in place, and returns nothing. "
            "Call it on a line of its own, or use a function that returns a new object.",
        )
    elif (
        value is None
        and not isinstance(node, ast.Constant)
        and ("None" in said or not is_given_away)
    ):
        cause = f" `{made_by}` returned nothing: does it end in `return`?" if made_by else ""
        yield "none_value", f"{name} is None here, so there is nothing to work with.{cause}"
    elif _is_tuple_of_arrays(value) and made_by in ("where", "nonzero"):
        is_subscript = isinstance(context.node, ast.Subscript) and node is context.node.slice
        if not is_subscript:
            yield "where_gives_a_tuple", _from_where(name, value)
    elif _is_tuple_of_arrays(value) and made_by == "unique":
        yield (
            "unique_gives_a_tuple",
            f"{name} is {kind_of(value)}: asked for counts or positions, np.unique returns "
            "several arrays. Unpack them into a name each.",
        )
    elif inspect.isroutine(value) and ("method" in said or "function" in said):
        yield "not_called", f"{name} is the function itself, not its result. Call it, with `()`."
    elif isinstance(value, MappingView | Iterator | set) and _is_blamed(value, said):
        yield (
            "not_a_sequence",
            f"{name} is {kind_of(value)}, which has no positions and is no array. "
            "Put list(...) around it first.",
        )
    elif isinstance(node, ast.Call) and made_by == "len" and node.args:
        yield from misused(node.args[0], context, error)
    elif isinstance(origin, ast.Call) and origin is not node and made_by == "len":
        yield from misused(origin, context, error)


def any_tuple_from_where(context: ErrorContext) -> Iterator[Advice]:
    """Its length is 1, so it may do its harm at a distance."""
    code = ast.unparse(context.enclosing(ast.FunctionDef) or context.statement)
    for name, value in context.frame.f_locals.items():
        is_from_where = called_name(context.origin(ast.Name(name))) in ("where", "nonzero")
        if is_from_where and _is_tuple_of_arrays(value) and f"len({name})" in code:
            yield "where_gives_a_tuple", _from_where(f"`{name}`", value)


def _from_where(name: str, value: Any) -> str:
    return (
        f"{name} is {kind_of(value)}, with the row numbers inside it: np.where gives one array for "
        "each dimension. Take `[0]` of it, or use np.flatnonzero."
    )


def _is_tuple_of_arrays(value: Any) -> bool:
    return (
        isinstance(value, tuple) and bool(value) and all(isinstance(v, np.ndarray) for v in value)
    )


def _is_blamed(value: Any, said: str) -> bool:
    return type(value).__name__ in said or "generator" in said or "sequence" in said
