"""What an exception means, going by the kind of expression that raised it and by its values.

Each explanation states only what was seen. Where none fits, there is none.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress

from baserate.answers.explaining import arithmetic, calling, indexing, naming
from baserate.answers.explaining.scene import Scene
from baserate.answers.explaining.values import Advice, any_tuple_from_where, misused

# Their ids begin so. They are read off the values, so they are true of any code.
PREFIX = "error:"


def advice_on(error: BaseException, scene: Scene) -> Advice | None:
    with suppress(Exception):  # A value may be anything, with any behaviour.
        for name, text in _explanations(error, scene):
            return PREFIX + name, text[:600]
    return None


def _explanations(error: BaseException, scene: Scene) -> Iterator[Advice]:
    node = scene.node
    if isinstance(node, ast.Raise | ast.Assert) or isinstance(error, AssertionError):
        yield from any_tuple_from_where(scene)
        yield from naming.own_raise(scene)
        return
    yield from naming.explain(error, scene)
    for operand in _operands(node):
        yield from misused(operand, scene, error)
    if isinstance(node, ast.Subscript):
        yield from indexing.explain(error, scene, node)
    elif isinstance(node, ast.Call):
        yield from calling.explain(error, scene, node)
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare | ast.UnaryOp):
        yield from arithmetic.explain(error, scene, node)
    yield from indexing.looping(error, scene)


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
