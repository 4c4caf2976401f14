"""Finding the written answers in submitted notebooks, whatever was done to them."""

import json
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

MAX_ANSWER_CHARACTERS = 20_000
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
        # The text of each question, which is the cell before its answer.
        self._questions = {
            text_of(before): str(grade_id(cell))
            for before, cell in pairwise(released)
            if is_answer_cell(cell) and text_of(before)
        }

    def find(self, notebooks: Mapping[str, bytes], notes: list[str]) -> dict[str, str | None]:
        """Each answer by its grade id: "" if left blank, None if it may be in a damaged file."""
        in_place: dict[str, list[str]] = defaultdict(list)
        nearby: dict[str, list[str]] = defaultdict(list)
        damaged = False
        for name, content in notebooks.items():
            try:
                self._read(json.loads(content)["cells"], in_place, nearby)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                damaged = True
                notes.append(f"{name} is damaged, so no written answer could be read from it.")
        if self._ids and not notebooks:
            notes.append("There is no notebook, so there are no written answers.")
        answers: dict[str, str | None] = {}
        for answer in self._ids:
            text = "\n\n".join(dict.fromkeys(in_place[answer] or nearby[answer]))
            if len(text) > MAX_ANSWER_CHARACTERS:
                text = f"{text[:MAX_ANSWER_CHARACTERS]}\n[Cut here: the notebook has the rest.]"
            answers[answer] = None if damaged and not text else text
        return answers

    def _read(
        self, cells: list[Cell], in_place: dict[str, list[str]], nearby: dict[str, list[str]]
    ) -> None:
        """An answer typed into a new cell under its question, or into the question, counts too."""
        under, questions = None, tuple(self._questions)
        for cell in cells:
            text, own = text_of(cell), grade_id(cell) or cell.get("id")
            asks = text.startswith(questions)
            if own in self._ids:
                under = own
                in_place[own] += [text] if text not in self._given else []
            elif asks:
                question = next(filter(text.startswith, questions))
                under = self._questions[question]
                nearby[under] += filter(None, [text.removeprefix(question).strip()])
            elif text in self._given:
                under = None if text else under
            elif under:
                nearby[under].append(text)
