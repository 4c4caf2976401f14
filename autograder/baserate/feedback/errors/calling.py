"""Errors inside a call: what was given to the function, against what it takes."""

import ast
import inspect
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from baserate.feedback.errors import arithmetic
from baserate.feedback.errors.context import UNKNOWN, ErrorContext, called_name, kind_of, quoted
from baserate.feedback.errors.values import Advice, any_tuple_from_where


@dataclass
class Given:
    """A call's arguments, after the object whose method it is."""

    context: ErrorContext
    call: ast.Call
    nodes: list[ast.AST]

    def tell(self, fits: Callable[[Any], object]) -> str:
        """Of the first that fits; empty if none does."""
        values = ((node, self.context.value(node)) for node in self.nodes)
        found = next((node for node, value in values if value is not UNKNOWN and fits(value)), None)
        if isinstance(found, ast.Constant):
            return f"it is given {kind_of(found.value)}"
        return self.context.tell(found) if found else ""


def _is_many(value: Any) -> bool:
    return isinstance(value, np.ndarray | list | tuple) and np.size(np.array(value, object)) != 1


def _has_kind(kinds: str) -> Callable[[Any], bool]:
    return lambda value: (
        np.asarray(value, object if isinstance(value, tuple) else None).dtype.kind in kinds
    )


# The library's words, the argument at fault, the mistake's id, and what to say of `it`.
_KNOWN: list[tuple[str, Callable[[Any], object], str, str]] = [
    (
        r"math domain error|expected a (positive|nonnegative) input",
        lambda value: value <= 0,
        "outside_domain",
        "{f} has no result there: {it}. NumPy's log gives -inf for 0; a negative number points to "
        "an earlier step.",
    ),
    (
        r"only (length-1|size-1|0-dimensional) arrays|must be (a )?real number, not",
        _is_many,
        "array_for_number",
        "{f} takes one number, but {it}. Use NumPy's function, which works on every item, or "
        "reduce it to one number first.",
    ),
    (
        r"empty|zero-size|at least one array|a must be (a positive|greater than 0)",
        lambda value: hasattr(value, "__len__") and not np.size(np.array(value, object)),
        "empty",
        "{f} has nothing to work on: on this input {it}. Deal with that case first, or look at why "
        "it is empty.",
    ),
    (
        r"[Aa]xis .*out of bounds",
        lambda value: isinstance(value, np.ndarray | list),
        "no_such_axis",
        "There is no such axis: {it}, and axes are counted from 0.",
    ),
    (
        r"Cannot interpret .* as a data type",
        np.isscalar,
        "shape_needs_brackets",
        "{f} takes a shape as one argument, so it needs brackets of its own: ((rows, columns)).",
    ),
    (
        r"interpreted as an integer|sequence of integers|must be (an )?int|Cannot cast .* to .*int|"
        r"as indices must be",
        _has_kind("f"),
        "float_for_integer",
        "{f} needs whole numbers, but {it}. Division, np.zeros and an empty list all give floats.",
    ),
    (
        r"interpreted as an integer|only integer scalar arrays",
        _is_many,
        "array_for_integer",
        "{f} needs one whole number, but {it}. Did you mean its length?",
    ),
    (
        r"cannot convert float (infinity|NaN) to integer",
        _has_kind("iu"),
        "infinity_into_integers",
        "An array of integers cannot hold infinity or NaN, and {it}. Make it floats first.",
    ),
    (
        r"does not result in an equal division",
        _is_many,
        "uneven_split",
        "{f} cuts only into equal parts, and {it}, which does not divide evenly.",
    ),
    (
        r"unhashable type",
        lambda value: isinstance(value, np.ndarray | list),
        "unhashable",
        "A dict's keys and a set's members must be single values, but {it}.",
    ),
    (
        r"has no len\(\)|unsized object|not iterable|zero-dimensional|iteration over a 0-d",
        np.isscalar,
        "number_for_sequence",
        "{f} needs a sequence, but {it}.",
    ),
    (
        r"no negative elements|Cannot cast .*<U|could not convert string|invalid literal|"
        r"loop with signature|flexible type|unsupported operand .*str",
        lambda value: _has_kind("U")(value) or (_has_kind("i")(value) and np.min(value) < 0),
        "labels_as_numbers",
        "{f} cannot treat these as numbers to count or add: {it}. Labels are names, and may be "
        "text or negative.",
    ),
    (
        r"larger sample than population|Sample larger than",
        lambda value: isinstance(value, np.ndarray | list | int),
        "sample_too_large",
        "{f} is asked for more different items than there are: {it}. Look at the size asked for, "
        "and at whether an item may be drawn twice.",
    ),
    (
        r"cannot reshape",
        lambda value: isinstance(value, np.ndarray),
        "does_not_reshape",
        "The new shape must hold exactly as many items as the old, and {it}.",
    ),
    (
        r"inhomogeneous shape",
        lambda value: isinstance(value, list | tuple),
        "ragged",
        "An array's rows must be equally long, but {it} whose lengths differ. Keep it as a list, "
        "or join the pieces with np.concatenate.",
    ),
    (
        r"mix of .*continuous|continuous(-multioutput)? (format )?is not supported",
        _has_kind("f"),
        "scores_for_labels",
        "{f} is given scores where it takes labels: {it}. Check the order of its arguments, and "
        "whether it needs the rows that a threshold flags.",
    ),
    (
        r"y should be a 1d array|bad input shape|Expected 2D array",
        lambda value: isinstance(value, np.ndarray),
        "wrong_dimensions",
        "{f} is given an array with the wrong number of dimensions: {all}.",
    ),
    (
        r"inconsistent numbers of samples|same length|shorter than|longer than|Length of",
        _is_many,
        "lengths_differ",
        "{f} needs one entry of each for every row, but {all}.",
    ),
]


def explain(error: BaseException, context: ErrorContext, call: ast.Call) -> Iterator[Advice]:
    said, function, name = str(error), context.value(call.func), quoted(call.func)
    owner = [call.func.value] if isinstance(call.func, ast.Attribute) else []
    owner = [each for each in owner if isinstance(context.value(each), np.ndarray | list)]
    given = Given(context, call, [*owner, *call.args, *(each.value for each in call.keywords)])
    if function is not UNKNOWN and not callable(function):
        yield _not_callable(context, call)
    if re.search(r"positional argument|keyword argument|takes .* argument|multiple values", said):
        yield _wrong_arguments(said, name, function)
    if "larger sample" in said or "empty" in said:
        yield from any_tuple_from_where(context)
    if called_name(call) in ("concatenate", "vstack", "hstack", "stack", "column_stack", "append"):
        yield from _joining(context, call, name)
    if len(given.nodes) >= 2 and isinstance(error, ValueError):
        if called_name(call) in ("dot", "matmul"):
            yield from arithmetic.product(context, *given.nodes[:2])
        elif "broadcast" in said:
            yield from arithmetic.shapes(context, *given.nodes[:2])
    for keyword in call.keywords:
        if f"'{keyword.arg}' parameter" in said:
            yield (
                "bad_setting",
                f"{name} cannot take {quoted(keyword.value)} for `{keyword.arg}`. "
                "The error lists the kinds of value that it takes.",
            )
    if type(error).__name__ == "NotFittedError":
        yield (
            "not_fitted",
            f"{name} belongs to a model that has not been fitted. Cross-validation fits only "
            "copies of it: call its own fit too, and keep that object.",
        )
    arrays = [node for node in given.nodes if isinstance(context.value(node), np.ndarray)]
    for words, fits, mistake, text in _KNOWN:
        if re.search(words, said) and (it := given.tell(fits)):
            yield mistake, text.format(f=name, it=it, all=" and ".join(map(context.tell, arrays)))


def _not_callable(context: ErrorContext, call: ast.Call) -> Advice:
    name, advice = getattr(call.func, "id", ""), "Leave out the `()`, or use `[...]` for an item."
    builtins = context.frame.f_builtins
    if callable(context.frame.f_globals.get(name, builtins.get(name, getattr(math, name, None)))):
        advice = "Your variable hides the function of that name, so rename the variable."
    elif np.isscalar(context.value(call.func)) and len(call.args) == 1:
        advice = "Is a `*` missing before the bracket?"
    return "not_callable", f"{context.tell(call.func)}, which cannot be called. {advice}"


def _wrong_arguments(said: str, name: str, function: Any) -> Advice:
    try:
        parameters = list(inspect.signature(getattr(function, "__func__", function)).parameters)
    except (TypeError, ValueError):
        parameters = []
    if inspect.ismethod(function) and parameters[:1] != ["self"]:
        return "self_missing", f"{name} is a method, so its first parameter must be `self`."
    takes = ", ".join(parameters[inspect.ismethod(function) :][:8])
    advice = f" It takes ({takes})." if takes else ""
    return "wrong_arguments", f"The arguments of this call do not fit {name}.{advice}"


def _joining(context: ErrorContext, call: ast.Call, name: str) -> Iterator[Advice]:
    values = [context.known(each) for each in call.args]
    if called_name(call) != "append" and len(values) > 1 and not isinstance(values[1], int):
        yield "pieces_need_brackets", f"{name} takes its pieces in one list: ([first, second])."
    pieces = values[:2] if called_name(call) == "append" else values[0]
    if isinstance(pieces, list | tuple) and pieces:
        shapes = ", ".join(dict.fromkeys(str(np.shape(each)) for each in pieces[:20]))
        rule = "Each needs at least one dimension" if "()" in shapes else "They must agree"
        if "()" in shapes or len({np.shape(each)[1:] for each in pieces}) > 1 or "), (" in shapes:
            yield (
                "pieces_differ",
                f"{name} is given pieces with the shapes {shapes}. {rule}, and differ only "
                "along the axis on which they are joined.",
            )
