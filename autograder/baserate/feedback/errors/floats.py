"""Where a NaN or an infinity came from, in NumPy's own words."""

import ast
import re
from typing import Any

import numpy as np

from baserate.display import show
from baserate.feedback.errors.context import UNKNOWN, ErrorContext, quoted


def cause_of(warning: str, context: ErrorContext) -> str:
    """What NumPy warned of, with the value that it met if that can be told."""
    node, detail = context.node, ""
    operands = getattr(node, "args", None) or list(ast.iter_child_nodes(node))
    operands = [each for each in operands if isinstance(each, ast.expr)]
    operation = re.sub(r".* in (scalar )?", "", warning)
    if "empty slice" in warning or "Degrees of freedom" in warning:
        detail = f" {quoted(node)} has too few values to work on."
    elif operation.startswith(("log", "sqrt")) and operands:
        detail = _holding(context, operands[0], np.min)
    elif "divide" in operation and len(operands) == 2:
        detail = _holding(
            context, operands[1], lambda values: np.abs(values).min(), " It is a divisor."
        )
    elif operation == "exp" and operands:
        detail = _holding(context, operands[0], np.max)
    return f'NumPy reports "{warning.rstrip(".")}" at {quoted(node)}.{detail}'


def _holding(context: ErrorContext, node: ast.AST, extreme: Any, remark: str = "") -> str:
    if (value := context.value(node)) is UNKNOWN:
        return ""
    return f" {quoted(node)} {'holds' if np.ndim(value) else 'is'} {show(extreme(value))}.{remark}"
