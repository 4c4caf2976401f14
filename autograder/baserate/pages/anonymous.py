"""One student's failure with nothing in it that says whose it is."""

import ast
import builtins
import keyword
import re
from dataclasses import dataclass, replace

import numpy as np

from baserate.explanation import Explanation
from baserate.lms.roster import Person
from baserate.results import TaskResult
from baserate.work.reading import UNREADABLE
from baserate.work.statements import Definition

# A student called Max does not give themselves away by calling max().
_PYTHON_WORDS = {*keyword.kwlist, *dir(builtins), *dir(np)}
_FILE = re.compile(r"[^\s`'\"(]*\w\)?\.(?:py|ipynb)\b(?:\.\w+)?(?:, (?:cell|line) \d+)*", re.I)
_STRING_OR_COMMENT = re.compile(r"""(?<!\w)("[^"\n]*"|'[^'\n]*')|\s*#[^`\n]*""")
_WORDS_OF_A_PERSON = re.compile(r"[^\W\d_]{2} [^\W\d_]|[A-Z][a-z]{2}|\w@\w")
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|\d+")


@dataclass
class AnonymousExample:
    diagnosis: str
    # The call, its result and what was expected.
    message: str
    code: str
    held_a_name: bool


def anonymous_example(person: Person, result: TaskResult, code: str) -> AnonymousExample:
    explanation = _less_file_names(result.explanation)
    texts = [*map(_less_files_and_comments, (explanation.diagnosis or "", explanation.message))]
    texts.append(_bare_code(code, result.task))
    diagnosis, message, code = masked = [_less_names(text, person) for text in texts]
    return AnonymousExample(diagnosis, message, code, masked != texts)


def _less_file_names(explanation: Explanation) -> Explanation:
    """A file's name may have spaces, so no pattern could find all of it in the text."""
    if (example := explanation.example) is None:
        return explanation
    places = [place._replace(file="the file") for place in example.places]
    return replace(explanation, example=replace(example, places=places))


def _less_files_and_comments(text: str) -> str:
    return _FILE.sub("the file", _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text))


def _less_names(text: str, person: Person) -> str:
    whole = [each for each in (person.id, person.email.partition("@")[0]) if len(each) > 4]
    parts = re.findall(r"[^\W\d_]{2,}", f"{person.name} {person.id}".casefold())
    names = {*parts, *(f"{part}s" for part in parts), "".join(person.name.casefold().split())}

    def mask(found: re.Match[str]) -> str:
        return "student" if found[0] not in _PYTHON_WORDS else found[0]

    for each in whole:
        text = re.sub(re.escape(each), mask, text, flags=re.IGNORECASE)
    return _WORD.sub(lambda word: mask(word) if word[0].casefold() in names else word[0], text)


def _bare_code(code: str, task: str) -> str:
    """Written afresh from its syntax, so with no comment or personal layout. Else nothing."""
    try:
        definitions = [node for node in ast.parse(code).body if isinstance(node, Definition)]
        if task not in (definition.name for definition in definitions):
            return ""
        return "\n\n".join(ast.unparse(_LessProse().visit(each)) for each in definitions)
    except UNREADABLE:
        return ""


class _LessProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_remark = isinstance(node.value, ast.Constant)
        return ast.Expr(ast.Constant(...)) if is_remark else self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        is_prose = isinstance(node.value, str) and _WORDS_OF_A_PERSON.search(node.value)
        return ast.Constant("...") if is_prose else node
