"""Errors in square brackets, in loops and in unpacking."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from baserate.display import show
from baserate.feedback.errors.context import UNKNOWN, ErrorContext, kind_of, quoted
from baserate.feedback.errors.values import Advice, any_tuple_from_where, misused


def explain(error: BaseException, context: ErrorContext, node: ast.Subscript) -> Iterator[Advice]:
    whole, name = context.value(node.value), quoted(node.value)
    if whole is UNKNOWN:
        return
    if isinstance(whole, Mapping):
        yield from _in_a_dict(context, node, whole)
    elif hasattr(whole, "iloc"):
        yield (
            "label_or_position",
            f"{context.tell(node.value)}. Its square brackets take labels, and it has no "
            f"{show(context.known(node.slice))[:40]}. For positions, use .iloc or .to_numpy().",
        )
    elif isinstance(whole, np.ndarray | list | tuple | range) and getattr(whole, "ndim", True):
        yield from _in_a_sequence(error, context, node, whole)
    elif not hasattr(whole, "__getitem__") or np.ndim(whole) == 0:
        yield "no_items", f"{name} is {kind_of(whole)}, which has no items to pick with `[...]`."


def looping(error: BaseException, context: ErrorContext) -> Iterator[Advice]:
    said, statement = str(error), context.statement
    if "unpack" not in said and "not iterable" not in said and "iteration over" not in said:
        return
    loops = [each for node in reversed(context.path) for each in getattr(node, "generators", [])]
    if isinstance(statement, ast.For):
        loops.append(statement)
    for loop in loops:
        yield from misused(loop.iter, context, error)
        items, names = context.value(loop.iter), len(getattr(loop.target, "elts", []))
        if isinstance(items, Mapping) and names:
            yield (
                "loop_over_dict",
                f"A loop over the dict {quoted(loop.iter)} gives only its keys. "
                "For pairs, loop over its .items().",
            )
        elif np.isscalar(items):
            yield (
                "loop_over_number",
                f"{context.tell(loop.iter)}. To count up to it, use range(...).",
            )
        elif names and "unpack" in said:
            yield (
                "unpacking",
                f"{quoted(loop.target)} needs {names} values from each item of "
                f"{quoted(loop.iter)}, which has another number. To go through several side by "
                "side, use zip or enumerate.",
            )
    if isinstance(statement, ast.Assign) and (
        names := len(getattr(statement.targets[0], "elts", []))
    ):
        value = context.value(statement.value)
        if value is not UNKNOWN:
            yield (
                "unpacking",
                f"There are {names} names on the left, but {quoted(statement.value)} gives "
                f"{kind_of(value)}.",
            )


def _in_a_dict(
    context: ErrorContext, node: ast.Subscript, whole: Mapping[Any, Any]
) -> Iterator[Advice]:
    key, name = context.known(node.slice), quoted(node.value)
    if isinstance(key, np.ndarray | list):
        yield (
            "many_keys",
            f"{name} is a dict, which looks up one key at a time, and "
            f"{context.tell(node.slice)}. Look each one up, in a loop or a comprehension.",
        )
    elif isinstance(context.statement, ast.AugAssign) and context.statement.target is node:
        yield (
            "missing_key",
            f"{name} has no key {show(key)} yet, so there is nothing to add to. "
            "Start each key at 0, or use .get(key, 0).",
        )
    else:
        keys = f"its keys are {show(list(whole), 8)}" if whole else "it is empty"
        yield "missing_key", f"The dict {name} has no key {show(key)}: {keys}."


def _in_a_sequence(
    error: BaseException, context: ErrorContext, node: ast.Subscript, whole: Any
) -> Iterator[Advice]:
    name, is_array = quoted(node.value), isinstance(whole, np.ndarray)
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    parts = [part for part in parts if ast.unparse(part) not in ("None", "np.newaxis")]
    if not is_array and (isinstance(node.slice, ast.Tuple) or np.ndim(context.value(node.slice))):
        yield (
            "list_as_array",
            f"{context.tell(node.value)}, which takes one position at a time. Only an array "
            f"takes `[{ast.unparse(node.slice).strip('()')}]`: make it one with np.array.",
        )
    shape = whole.shape if is_array else (len(whole),)
    if len(parts) > len(shape):
        yield (
            "too_many_indices",
            f"{context.tell(node.value)}, so it takes {len(shape)} index, not {len(parts)}.",
        )
    for axis, (part, length) in enumerate(zip(parts, shape, strict=False)):
        things = f"{length} {('rows', 'columns', 'items')[min(axis, 2) if len(shape) > 1 else 2]}"
        bounds = filter(None, [part.lower, part.upper]) if isinstance(part, ast.Slice) else [part]
        for each in bounds:
            yield from _bad_index(context, each, f"{name} has {things}", length, each is part)
    if isinstance(node.ctx, ast.Store) and isinstance(context.statement, ast.Assign):
        if isinstance(whole, tuple):
            yield "tuple_changed", f"{name} is a tuple, which cannot be changed. Use a list."
        elif (room := context.value(node)) is not UNKNOWN:
            yield (
                "does_not_fit",
                f"{quoted(node)} has room for {kind_of(room)}, but "
                f"{context.tell(context.statement.value)}.",
            )


def _bad_index(
    context: ErrorContext, part: ast.expr, size: str, length: int, must_exist: bool
) -> Iterator[Advice]:
    index = np.asarray(value := context.value(part))
    if value is UNKNOWN:
        return
    if index.dtype.kind == "U":
        yield (
            "label_as_position",
            f"{context.tell(part)}, and is used as a position. A label is a name: "
            "look it up in a dict, or find its position first.",
        )
    elif index.dtype.kind == "f":
        cause = (
            "An empty list, np.zeros and `/` all give floats."
            if index.ndim
            else "Use `//` or int()."
        )
        yield "float_as_position", f"Positions are whole numbers, but {context.tell(part)}. {cause}"
    elif index.dtype.kind == "b" and index.ndim and len(index) != length:
        yield (
            "mask_of_other_length",
            f"{size}, but the mask {quoted(part)} has {len(index)} entries. "
            "A mask fits only an array with the rows that it was made from.",
        )
    elif index.dtype.kind in "iu" and must_exist and index.size:
        worst = int(index.max() if index.max() >= length else index.min())
        if not -length <= worst < length:
            yield from any_tuple_from_where(context)
            asks = "" if isinstance(part, ast.Constant) else f" {quoted(part)} asks for {worst}."
            if isinstance(getattr(context.node, "ctx", None), ast.Store):
                yield (
                    "does_not_grow",
                    f"{size}, and assigning to position {worst} does not add one. "
                    "Append to a list, or make it long enough first.",
                )
            if not length:
                yield (
                    "empty",
                    f"{size} on this input, so there is none to take. Deal with that case first.",
                )
            yield (
                "out_of_range",
                f"{size}, at positions 0 to {length - 1}.{asks or f' There is no {worst}.'}",
            )
