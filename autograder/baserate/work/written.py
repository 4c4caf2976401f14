"""Finding the written answers in submitted notebooks, whatever was done to them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import pairwise
from urllib.parse import quote

from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import HAND_IN_COMMENT, SCORE_COMMENT, Question, questions_of
from baserate.work.contents import Contents
from baserate.work.notebooks import DAMAGED, RawCell, id_of, raw_cells
from baserate.work.program import Source
from baserate.work.prose import OwnProse

PLACEHOLDERS = ("*Write your answer here.*", "YOUR ANSWER HERE")
_ELSEWHERE = "*Nothing is under this question. The student also wrote this.*"
MAX_ANSWER_CHARACTERS = 20_000
MAX_PICTURE_CHARACTERS = 10_000_000
PICTURE_DATA = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]*")
_LESSON_ID = re.compile(r"[a-z]\w*-(\d+|written-answer(-\d+)?|question-\d+)")
_COLAB_STUB_ID = re.compile(r"[a-z]\w*-(rules|stub-\d+)")
_SCORE_CELL = re.compile(r"^%score\b", re.MULTILINE)
# A cell that defines something, or has only the kit's magics, belongs to the tasks.
_NO_PROSE = re.compile(r"^(?:def |class |%%?(?:check|hint|pack|writefile)\b)", re.MULTILINE)
# What a calculation lacks: two words in a row, a word in a comment or a string, a letter beyond
# ASCII, or letters with no sign of arithmetic or of a call.
_WORDS = re.compile(
    r"""[a-z] +[a-z]|[#"'].{0,200}?[a-z]{2}|[^\W\x00-\x7f]|\A[a-z][^()=+*/\[]*\Z""", re.IGNORECASE
)


def text_of(cell: RawCell) -> str:
    source = cell.get("source", "")
    text = "".join(source) if isinstance(source, list) else source
    return str(text.encode(errors="replace").decode().strip())


def grade_id(cell: RawCell) -> str | None:
    found = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
    return found if isinstance(found, str) else None


def is_answer_cell(cell: RawCell) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


class AnswerFinder:
    """`handed_out` has all other text that students were given, such as the stubs."""

    def __init__(self, released: list[RawCell], handed_out: Iterable[str] = ()) -> None:
        self._prose = OwnProse([*map(text_of, released), *PLACEHOLDERS, *handed_out])
        self._ids = [str(grade_id(cell)) for cell in released if is_answer_cell(cell)]
        self._given = {text_of(cell) for cell in released} | {"", *PLACEHOLDERS}
        self._lesson_ids = {id_of(cell) for cell in released} - {None}
        # The text of each question, which is the cell before its answer.
        self._questions = {
            str(grade_id(cell)): text_of(before)
            for before, cell in pairwise(released)
            if is_answer_cell(cell) and text_of(before)
        }

    def find(self, notebooks: Mapping[str, bytes], notes: list[str]) -> dict[str, str | None]:
        """Each answer by its grade id: "" if left blank, None if it may be in a damaged file."""
        parts: dict[str, list[str]] = defaultdict(list)
        damaged = False
        for name, content in notebooks.items():
            try:
                self._read(raw_cells(content), parts)
            except DAMAGED:
                damaged = True
                notes.append(f"{name} is damaged, so no written answer could be read from it.")
        if self._ids and not notebooks:
            notes.append("There is no notebook, which is where the written answers belong.")
        answers: dict[str, str | None] = {}
        for answer in self._ids:
            text = _within_limits("\n\n".join(dict.fromkeys(parts[answer])))
            answers[answer] = None if damaged and not text else text
        return answers

    def with_prose_from_elsewhere(
        self, answers: Mapping[str, str | None], contents: Contents
    ) -> dict[str, str | None]:
        """A blank is final, so in its place a marker is shown any other prose of the student's."""
        if "" not in answers.values():
            return dict(answers)
        passages = []
        for name, content in contents.notebooks.items():
            with suppress(*DAMAGED):
                for cell in raw_cells(content):
                    if cell.get("cell_type") == "code":
                        passages += [(name, each) for each in self._prose.in_code(text_of(cell))]
                    elif id_of(cell) != "colab-introduction":
                        passages.append((name, self._prose.in_text(text_of(cell))))
        for name, code in contents.modules.items():
            passages += [(name, each) for each in self._prose.in_code(Source(name, code).text)]
        answered = OwnProse(filter(None, answers.values()))
        shown = [f"In {name}:\n\n{text}" for name, text in passages if answered.in_text(text)]
        elsewhere = _within_limits("\n\n".join([_ELSEWHERE, *shown])) if shown else ""
        return {name: elsewhere if text == "" else text for name, text in answers.items()}

    def _read(self, cells: list[RawCell], parts: dict[str, list[str]]) -> None:
        """An answer is all that was added from its question down to the lesson's next cell."""
        under, questions, is_past_the_end = None, tuple(self._questions.values()), False
        passed: set[str] = set()
        calculations: set[str] = set()
        for cell in cells:
            text, own = text_of(cell), grade_id(cell) or id_of(cell)
            asks, is_code = text.startswith(questions), cell.get("cell_type") == "code"
            if own in self._ids:
                under, is_past_the_end = own, False
                if text not in self._given:
                    parts[own].append(_with_pictures(text, cell))
            elif asks:
                under, is_past_the_end = self._asked_in(text, passed), False
                passed.add(under)
                if added := text.removeprefix(self._questions[under]).strip():
                    parts[under].append(_with_pictures(added, cell))
            elif is_code and _SCORE_CELL.search(text):
                is_past_the_end = True  # Text that is added at the very bottom still counts.
                added = text.replace(SCORE_COMMENT, "").replace(HAND_IN_COMMENT, "")
                added = re.sub(r"(?m)^%.*", "", added).strip()
                if under and _WORDS.search(added):
                    parts[under].append(f"````\n{added}\n````")
            elif text in self._given or self._is_the_lessons(id_of(cell)):
                under = None if text else under
            elif under and not is_code:
                parts[under].append(_with_pictures(text, cell))
            elif under and not is_past_the_end and not _NO_PROSE.search(text):
                parts[under].append(f"````\n{text}\n````")
                if not _WORDS.search(text):
                    calculations.add(parts[under][-1])
        for its in parts.values():
            if calculations.issuperset(its):  # They may support an answer, but are not one.
                its.clear()

    def _asked_in(self, text: str, passed: set[str]) -> str:
        """One question may begin with the words of another, or repeat them."""
        fitting = [name for name, words in self._questions.items() if text.startswith(words)]
        return max(fitting, key=lambda name: (len(self._questions[name]), name not in passed))

    def _is_the_lessons(self, cell_id: str | None) -> bool:
        return cell_id in self._lesson_ids or bool(_COLAB_STUB_ID.fullmatch(cell_id or ""))


def answers_to(exercise: Exercise, notebooks: Mapping[str, bytes]) -> dict[str, str | None]:
    """As the grader will find them. A learner has no untouched notebook, so theirs stands in."""
    questions, lesson = questions_of(exercise), []
    for content in notebooks.values():
        with suppress(*DAMAGED):
            cells = [cell for cell in raw_cells(content) if _LESSON_ID.fullmatch(id_of(cell) or "")]
            lesson += [cell for cell in cells if "metadata" in cell]
            lesson += _openings(raw_cells(content))
    own = [cell for cell in lesson if str(id_of(cell)).startswith(f"{exercise.name}-")]
    answers = {question.cell for question in questions}
    released = [c | {"metadata": {"id": id_of(c)}} for c in lesson if id_of(c) not in answers]
    for cell in released:
        if "-written-answer" in str(id_of(cell)):  # Another lesson's, which the learner wrote.
            cell["source"] = PLACEHOLDERS[0]
    for question in questions:
        blank = {"metadata": {"nbgrader": {"solution": True, "grade_id": question.cell}}}
        released += [_asking(question, own), blank]
    return AnswerFinder(released).find(notebooks, [])


def _asking(question: Question, lesson: list[RawCell]) -> RawCell:
    if question.asking_cell:
        found = [cell for cell in lesson if id_of(cell) == question.asking_cell]
    else:
        found = [before for before, cell in pairwise(lesson) if id_of(cell) == question.cell]
        found += [cell for cell in lesson if cell["cell_type"] == "markdown"][-1:]
    return found[0] if found else {"metadata": {}}


def _openings(cells: list[RawCell]) -> list[RawCell]:
    """The first cell of each later lesson, which ends an answer even if no id has survived."""
    ends = [at for at, cell in enumerate(cells) if _SCORE_CELL.search(text_of(cell))]
    later = (cells[end:next_end] for end, next_end in pairwise(ends))
    titles = ([cell for cell in each[1:] if text_of(cell).startswith("# ")] for each in later)
    return [each[0] for each in titles if each]


def _with_pictures(text: str, cell: RawCell) -> str:
    """JupyterLab keeps a pasted picture beside the text. Put it in, as Colab does."""
    for name, versions in (cell.get("attachments") or {}).items():
        for kind, data in versions.items():
            link = f"data:{kind};base64,{''.join(''.join(data).split())}"
            for spelling in dict.fromkeys([name, quote(name)]):
                if len(text) < MAX_PICTURE_CHARACTERS:
                    text = text.replace(f"(attachment:{spelling}", f"({link}", 1)
    return re.sub(r"""<img\s[^>]*?src=["'](data:[^"']*)["'][^>]*>""", r"![](\1)", text)


def _within_limits(text: str) -> str:
    words = PICTURE_DATA.sub("", text)
    if len(words) <= MAX_ANSWER_CHARACTERS and len(text) <= MAX_PICTURE_CHARACTERS:
        return text
    return f"{words[:MAX_ANSWER_CHARACTERS]}\n\n[Cut here: the notebook has the rest.]"
