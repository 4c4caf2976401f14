"""Finding the written answers in submitted notebooks, whatever was done to them."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import quote

MAX_ANSWER_CHARACTERS = 20_000
MAX_PICTURE_CHARACTERS = 10_000_000
_PICTURE_DATA = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]*")
Cell = dict[str, Any]


def text_of(cell: Cell) -> str:
    source = cell.get("source", "")
    text = "".join(source) if isinstance(source, list) else source
    return str(text.encode(errors="replace").decode().strip())


def grade_id(cell: Cell) -> str | None:
    found = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
    return found if isinstance(found, str) else None


def is_answer_cell(cell: Cell) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


class AnswerFinder:
    def __init__(self, released: list[Cell]) -> None:
        self._ids = [str(grade_id(cell)) for cell in released if is_answer_cell(cell)]
        self._given = {text_of(cell) for cell in released} | {"", "*Write your answer here.*"}
        self._lesson_ids = {cell.get("id") for cell in released} - {None}
        # The text of each question, which is the cell before its answer.
        self._questions = {
            text_of(before): str(grade_id(cell))
            for before, cell in pairwise(released)
            if is_answer_cell(cell) and text_of(before)
        }

    def find(self, notebooks: Mapping[str, bytes], notes: list[str]) -> dict[str, str | None]:
        """Each answer by its grade id: "" if left blank, None if it may be in a damaged file."""
        parts: dict[str, list[str]] = defaultdict(list)
        damaged = False
        for name, content in notebooks.items():
            try:
                self._read(json.loads(content)["cells"], parts)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                damaged = True
                notes.append(f"{name} is damaged, so no written answer could be read from it.")
        if self._ids and not notebooks:
            notes.append("There is no notebook, so there are no written answers.")
        answers: dict[str, str | None] = {}
        for answer in self._ids:
            text = _within_limits("\n\n".join(dict.fromkeys(parts[answer])))
            answers[answer] = None if damaged and not text else text
        return answers

    def _read(self, cells: list[Cell], parts: dict[str, list[str]]) -> None:
        """An answer is all that was added from its question down to the lesson's next cell."""
        under, questions = None, tuple(self._questions)
        for cell in cells:
            text, own = text_of(cell), grade_id(cell) or cell.get("id")
            asks = text.startswith(questions)
            if own in self._ids:
                under = own
                parts[own] += [_with_pictures(text, cell)] if text not in self._given else []
            elif asks:
                question = next(filter(text.startswith, questions))
                under = self._questions[question]
                added = text.removeprefix(question).strip()
                parts[under] += [_with_pictures(added, cell)] if added else []
            elif text in self._given or cell.get("id") in self._lesson_ids:
                under = None if text else under
            elif under:
                is_code = cell.get("cell_type") == "code"
                parts[under].append(
                    f"````\n{text}\n````" if is_code else _with_pictures(text, cell)
                )


def _with_pictures(text: str, cell: Cell) -> str:
    """JupyterLab keeps a pasted picture beside the text. Put it in, as Colab does."""
    for name, versions in (cell.get("attachments") or {}).items():
        for kind, data in versions.items():
            link = f"data:{kind};base64,{''.join(''.join(data).split())}"
            for spelling in dict.fromkeys([name, quote(name)]):
                if len(text) < MAX_PICTURE_CHARACTERS:
                    text = text.replace(f"(attachment:{spelling}", f"({link}", 1)
    return re.sub(r"""<img\s[^>]*?src=["'](data:[^"']*)["'][^>]*>""", r"![](\1)", text)


def _within_limits(text: str) -> str:
    words = _PICTURE_DATA.sub("", text)
    if len(words) <= MAX_ANSWER_CHARACTERS and len(text) <= MAX_PICTURE_CHARACTERS:
        return text
    return f"{words[:MAX_ANSWER_CHARACTERS]}\n\n[Cut here: the notebook has the rest.]"
