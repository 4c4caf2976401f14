"""A written question's model answer, and the rubric that is kept below it."""

import re
from typing import NamedTuple

from baserate.errors import UserError
from baserate.exercise.questions import Question

_RUBRIC_HEADING = re.compile(r"^#+ *Rubric:? *$", re.MULTILINE | re.IGNORECASE)


class ModelAnswer(NamedTuple):
    text: str
    rubric: str


def read_model_answer(question: Question) -> ModelAnswer:
    """Either part may be blank: marking does not wait for them."""
    try:
        whole = question.model_answer.read_text("utf-8-sig")
    except FileNotFoundError:
        whole = ""
    except UnicodeDecodeError:
        raise UserError(f"{question.model_answer}: save this file as UTF-8.") from None
    text, *rubric = _RUBRIC_HEADING.split(whole, maxsplit=1)
    return ModelAnswer(text.strip(), "".join(rubric).strip())
