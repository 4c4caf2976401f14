"""Names and attributes that are not there, conditions, and the learner's own `raise`."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

import numpy as np

from baserate.feedback.errors.context import ErrorContext, kind_of, quoted
from baserate.feedback.errors.values import Advice, misused

_USUAL_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd", "math": "import math"}


def explain(error: BaseException, context: ErrorContext) -> Iterator[Advice]:
    if isinstance(error, RecursionError):
        name = context.frame.f_code.co_name
        yield "calls_itself", f"`{name}` calls itself without end. Did you mean another function?"
    elif isinstance(error, UnboundLocalError) and isinstance(context.node, ast.Name):
        yield (
            "not_set_yet",
            f"{quoted(context.node)} has no value yet. Your function sets it, which makes it a "
            "local name that hides any function of that name, but on this input no such line "
            "has run.",
        )
    elif isinstance(error, NameError) and error.name:
        yield (
            "unknown_name",
            f"Nothing is called `{error.name}` here.{_for_name(error.name, context)}",
        )
    elif isinstance(error, AttributeError) and isinstance(context.node, ast.Attribute):
        yield from misused(context.node.value, context, error)
        yield from _for_attribute(context, context.node)
    elif str(error).startswith("The truth value of"):
        yield from _for_condition(context)


def own_raise(context: ErrorContext) -> Iterator[Advice]:
    if asserted := context.enclosing(ast.Assert):
        yield "own_raise", f"Your own `assert` fails here: {quoted(asserted.test)} is false."
    elif (branch := context.enclosing(ast.If)) and context.statement in branch.body:
        yield (
            "own_raise",
            f"This error is your own `raise`, reached because {quoted(branch.test)} is true "
            "here. The docstring says when to raise, and which error.",
        )
    else:
        yield (
            "own_raise",
            "This error is your own `raise`. The docstring says when to raise, and what.",
        )


def _for_name(name: str, context: ErrorContext) -> str:
    if hasattr(context.value(ast.Name("self")), name):
        return f" It belongs to the object: write `self.{name}`."
    if name in _USUAL_IMPORTS:
        return f" Add `{_USUAL_IMPORTS[name]}` at the top."
    if name == "self":
        return " A method needs `self` as its first parameter."
    if near := _nearest(name, context.names):
        return near
    if function := _function_that_sets(name, context):
        advice = f", unless it is kept as `self.{name}`" if "self" in context.names else ""
        return f" The one in `{function}` exists only inside that function{advice}."
    if callable(getattr(np, name, None)):
        return f" NumPy's is `np.{name}`."
    return " Define it, or import it, before this line."


def _for_attribute(context: ErrorContext, node: ast.Attribute) -> Iterator[Advice]:
    owner, name = context.known(node.value), node.attr
    missing = f"{quoted(node.value)} has no `{name}`."
    if inspect.ismodule(owner):
        builtin = f" Use plain `{name}`." if name in ("float", "int", "bool", "object") else ""
        yield "unknown_attribute", missing + (builtin or _nearest(name, dir(owner)))
    elif ast.unparse(node.value) == "self":
        function = _function_that_sets(name, context)
        dropped = f" `{function}` sets a plain `{name}`, which is gone when it returns."
        advice = dropped if function else _nearest(name, dir(owner))
        yield (
            "not_kept_on_self",
            f"The model has no `{name}`.{advice} What a method needs later must be stored on "
            "`self`.",
        )
    elif isinstance(owner, list | tuple) and hasattr(np.ndarray, name):
        yield (
            "list_as_array",
            f"{context.tell(node.value)}, and only arrays have `.{name}`. "
            "Make it one with np.array.",
        )
    elif isinstance(owner, np.ndarray) and hasattr(list, name):
        yield (
            "array_as_list",
            f"{context.tell(node.value)}, and only lists have `.{name}`. "
            "Use NumPy's own way, or make it a list with list(...).",
        )
    elif isinstance(owner, np.ndarray) and name in ("values", "iloc", "unique", "value_counts"):
        yield "array_as_table", f"{context.tell(node.value)}; `.{name}` belongs to pandas."
    else:
        advice = _nearest(name, dir(owner))
        yield "unknown_attribute", f"{context.tell(node.value)}, which has no `{name}`.{advice}"


def _for_condition(context: ErrorContext) -> Iterator[Advice]:
    parts = list(ast.walk(getattr(context.node, "test", context.node)))
    for part in parts:
        joined = [each for each in ast.iter_child_nodes(part) if _is_and_or(each)]
        if isinstance(part, ast.Compare) and len(part.ops) > 1 and joined:
            yield (
                "array_as_condition",
                f"Python works out {quoted(joined[0])} before it compares. "
                "Put each comparison in brackets of its own.",
            )
    for part in parts:
        if isinstance(part, ast.BoolOp):
            word, sign = ("and", "&") if isinstance(part.op, ast.And) else ("or", "|")
            if array := next((v for v in part.values if np.size(context.value(v)) != 1), None):
                yield (
                    "array_as_condition",
                    f"`{word}` needs one true or false, but {context.tell(array)}. To combine "
                    f"arrays row by row, write (...) {sign} (...); for one answer, use .any() "
                    "or .all().",
                )
    if isinstance(context.node, ast.Call):
        yield (
            "array_as_condition",
            f"{quoted(context.node.func)} compares whole rows or arrays with each other here. "
            "Use NumPy's own function, with an axis if need be.",
        )
    for part in parts:
        if isinstance(part, ast.expr) and np.size(value := context.value(part)) != 1:
            yield (
                "array_as_condition",
                f"A condition needs one true or false, but {quoted(part)} is {kind_of(value)}. "
                "Say which you mean: .any(), .all(), len(...), or one row at a time.",
            )


def _is_and_or(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr)


def _nearest(name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name, [each for each in known if not each.startswith("__")], 1, 0.75)
    return f" Did you mean `{near[0]}`?" if near else ""


def _function_that_sets(name: str, context: ErrorContext) -> str | None:
    for function in ast.walk(context.tree):
        if isinstance(function, ast.FunctionDef) and function not in context.path:
            names = (each for each in ast.walk(function) if isinstance(each, ast.Name))
            if any(each.id == name and isinstance(each.ctx, ast.Store) for each in names):
                return function.name
    return None
