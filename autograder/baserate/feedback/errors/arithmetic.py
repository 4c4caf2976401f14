"""Errors at an operator: shapes that do not fit, zero divisors and the wrong kinds of value."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from baserate.feedback.errors.context import ErrorContext, quoted
from baserate.feedback.errors.values import Advice

_DIVISIONS = (ast.Div, ast.FloorDiv, ast.Mod)


def explain(error: BaseException, context: ErrorContext, node: Any) -> Iterator[Advice]:
    sides = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    values, operator = [context.value(side) for side in sides], getattr(node, "op", None)
    if isinstance(error, ZeroDivisionError) and isinstance(operator, _DIVISIONS):
        yield (
            "division_by_zero",
            f"{quoted(sides[-1])} is 0 on this input, and the line divides by it. If it can "
            "rightly be 0, deal with that case first; if not, look at how it is worked out.",
        )
    both = " and ".join(context.tell(side) for side in sorted(sides, key=_is_constant))
    if isinstance(error, OverflowError):
        yield "overflow", f"The result is too large for its type: {both}."
    elif isinstance(error, ValueError) and len(sides) == 2:
        is_product = isinstance(operator, ast.MatMult)
        yield from (product if is_product else shapes)(context, *sides)
    elif "Cannot cast" in str(error):
        yield (
            "floats_into_integers",
            f"{context.tell(sides[0])}, so it cannot hold the fractions that this line gives. "
            "Make it an array of floats, or assign the result instead of changing it in place.",
        )
    elif "boolean subtract" in str(error) or "boolean negative" in str(error):
        yield (
            "minus_on_booleans",
            f"NumPy has no minus for booleans: {both}. Use .astype(int) first.",
        )
    elif isinstance(operator, ast.BitXor):
        yield "caret_as_power", "In Python `^` is not a power. That is written `**`."
    elif isinstance(operator, ast.BitAnd | ast.BitOr | ast.Invert):
        is_compared = isinstance(context.path[-2], ast.Compare)
        advice = "It is worked out before the comparisons, so put each of those in brackets."
        yield (
            "brackets_around_comparisons" if is_compared else "not_booleans",
            f"{quoted(node)} needs booleans, but {both}. {advice if is_compared else ''}".strip(),
        )
    elif any(isinstance(value, list | tuple | range) for value in values):
        yield (
            "list_as_array",
            f"Here {both}. Only arrays do arithmetic and comparisons item by item: use "
            "np.array, or take the one item that you mean.",
        )
    elif isinstance(error, TypeError):
        yield "wrong_kinds", f"These cannot be combined in that way: {both}."


def shapes(context: ErrorContext, left: ast.AST, right: ast.AST) -> Iterator[Advice]:
    """For two arrays that are combined item by item."""
    a, b = np.shape(context.known(left)), np.shape(context.known(right))
    facts = f"{quoted(left)} has shape {a} and {quoted(right)} has shape {b}"
    if _fit(a, b):
        if isinstance(context.node, ast.AugAssign):
            yield "shapes_differ", f"{facts}, so the result does not fit in the first."
        return
    advice = "NumPy matches them from the last axis, where the lengths must be equal or 1."
    low, high = sorted([left, right], key=lambda side: np.ndim(context.value(side)))
    if len(a) == len(b) == 1:
        advice = "Item by item, they must be equally long."
    elif len(a) != len(b) and _fit((*min(a, b, key=len), 1), max(a, b, key=len)):
        advice = (
            f"{quoted(low)} has a value for each row of {quoted(high)}, but NumPy lines it up with "
            "the columns. Make it a column, with `[:, None]` or `keepdims=True`."
        )
    elif a == b[::-1]:
        advice = "The rows of one are the columns of the other: one of them needs `.T`."
    yield "shapes_differ", f"{facts}. {advice}"


def product(context: ErrorContext, left: ast.AST, right: ast.AST) -> Iterator[Advice]:
    a, b = np.shape(context.known(left)), np.shape(context.known(right))
    if not a or not b or a[-1] == b[0]:
        return
    advice = ""
    if a[-1] == b[-1]:
        advice = f" They would with `.T` on {quoted(right)}."
    elif a[0] == b[0]:
        advice = f" They would with `.T` on {quoted(left)}."
    yield (
        "product_shapes",
        f"{quoted(left)} has shape {a} and {quoted(right)} has shape {b}. In a matrix product "
        f"the inner lengths, here {a[-1]} and {b[0]}, must agree.{advice}",
    )


def _fit(a: tuple[int, ...], b: tuple[int, ...]) -> bool:
    return all(m == n or 1 in (m, n) for m, n in zip(a[::-1], b[::-1], strict=False))


def _is_constant(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant)
