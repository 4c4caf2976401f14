"""What an exception means, going by the kind of expression that raised it and by its values.

Each explanation states only what was seen. Where none fits, there is none.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress

from baserate.feedback.errors import arithmetic, calling, indexing, naming
from baserate.feedback.errors.context import ErrorContext
from baserate.feedback.errors.values import Advice, any_tuple_from_where, misused

# Their ids begin so. They are read off the values, so they are true of any code.
PREFIX = "error:"


def advice_on(error: BaseException, context: ErrorContext) -> Advice | None:
    for source in _sources_of_advice(error, context):
        with suppress(Exception):  # A value may be unknown, or of a kind that nothing here expects.
            for name, text in source:
                return PREFIX + name, text[:600]
    return None


def _sources_of_advice(error: BaseException, context: ErrorContext) -> Iterator[Iterator[Advice]]:
    node = context.node
    if isinstance(node, ast.Raise | ast.Assert) or isinstance(error, AssertionError):
        yield any_tuple_from_where(context)
        yield naming.own_raise(context)
        return
    yield naming.explain(error, context)
    for operand in _operands(node):
        yield misused(operand, context, error)
    if isinstance(node, ast.Subscript):
        yield indexing.explain(error, context, node)
    elif isinstance(node, ast.Call):
        yield calling.explain(error, context, node)
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp):
        yield arithmetic.explain(error, context, node)
    yield indexing.looping(error, context)


def _operands(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Call():
            return [*node.args, *(keyword.value for keyword in node.keywords)]
        case ast.For():
            return [node.iter]
        case ast.ListComp() | ast.DictComp() | ast.GeneratorExp() | ast.SetComp():
            return [each.iter for each in node.generators]
        case ast.Name():
            return [node]
    return [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
