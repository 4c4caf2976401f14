"""`baserate course workbooks`: sharing out the written answers, and writing each marker's."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from baserate.course.folders import Course
from baserate.course.team.importing import Importer
from baserate.course.team.layout import AnswerRow, QuestionSheet, workbook
from baserate.course.team.log import Issued, Log, save_log
from baserate.course.team.model_answers import read_model_answer
from baserate.course.team.reading import read_workbook
from baserate.errors import UserError
from baserate.exercise.questions import Question, questions_of
from baserate.standing.standing import Item
from baserate.storage import write_whole

# Excel allows 31 characters, and openpyxl adds a number to a title that comes twice.
_LONGEST_TITLE = 29


@dataclass
class Export:
    # By workbook. One whose marker has no answers is not written.
    answers: dict[Path, list[AnswerRow]]
    blank: int
    ungraded: int


def export_workbooks(course: Course, name: str, markers: Sequence[str], folder: Path) -> Export:
    """With no markers, one workbook holds it all. The caller holds the course's lock."""
    _refuse_unfit(markers)
    _refuse_public(course, folder)
    if not (questions := dict(_titled_questions(course, name))):
        raise UserError(f"{name} has no written question that is graded.")
    importer = Importer(course, name)
    log, standings = importer.log, importer.standings
    written = [(s, item) for s, each in standings.items() for item in each.items if item.is_written]
    if not written:
        raise UserError(f"Nobody is graded yet. Run `baserate course grade {name}`.")
    paths = {m: folder / f"{name}{m and '-'}{m}.xlsx" for m in markers or [""]}
    for path in filter(Path.exists, paths.values()):
        _refuse_to_lose(path, importer, name)

    rows = {Issued.of(student, item): item for student, item in written if _needs_reading(item)}
    allotted = _allot(log, list(rows), list(paths))
    answers: dict[str, list[AnswerRow]] = {marker: [] for marker in paths}
    for issued, item in rows.items():
        log.issued[key := issued.key(name)] = issued
        answers[allotted[issued.place]].append(AnswerRow(issued.student, key, item, issued.shown))
    models = {question: read_model_answer(question) for question in questions}
    save_log(course, name, log)  # First, so that no workbook has a key that the course lacks.
    for marker, path in paths.items():
        sheets = [
            QuestionSheet(title, models[question], its)
            for question, title in questions.items()
            if (its := [each for each in answers[marker] if each.item.name == question.cell])
        ]
        _set_aside(course, name, path)
        if sheets:
            write_whole(path, workbook(marker, sheets), mode=0o600)
    ungraded = sum(each.state in ("waiting", "could_not_grade") for each in standings.values())
    return Export({paths[m]: answers[m] for m in paths}, len(written) - len(rows), ungraded)


def _needs_reading(item: Item) -> bool:
    """A blank answer has its 0 already."""
    return bool(item.work) or item.is_unread or item.marked_by_hand


def _titled_questions(course: Course, name: str) -> Iterator[tuple[Question, str]]:
    for exercise in course.exercises(name):
        for number, question in enumerate(questions_of(exercise), 1):
            suffix = f" {number}" if question.asking_cell else ""
            yield question, exercise.name[: _LONGEST_TITLE - len(suffix)] + suffix


def _allot(log: Log, rows: Sequence[Issued], markers: Sequence[str]) -> dict[str, str]:
    """Each question evenly. The same team keeps its answers: their copies may be half done."""
    if len(markers) == 1:
        return {row.place: markers[0] for row in rows}
    if set(markers) != set(log.markers):
        log.markers, log.allotted = list(markers), {}
    named = {marker.casefold(): marker for marker in markers}
    for row in rows:
        for entry in log.history(row).standing[:1]:
            if marker := named.get(entry.marker.name.casefold()):
                log.allotted[row.place] = marker

    def kind(row: Issued) -> tuple[str, bool]:
        return row.cell, row.shown.mark is None

    kept = [(log.allotted[row.place], row) for row in rows if row.place in log.allotted]
    of_kind, in_all = Counter((m, kind(row)) for m, row in kept), Counter(m for m, _ in kept)
    for row in sorted(rows, key=kind):
        if row.place not in log.allotted:
            _, _, marker = min((of_kind[m, kind(row)], in_all[m], m) for m in markers)
            log.allotted[row.place] = marker
            of_kind[marker, kind(row)] += 1
            in_all[marker] += 1
    return log.allotted


def _refuse_unfit(markers: Sequence[str]) -> None:
    for position, marker in enumerate(markers):
        if not re.fullmatch(r"\w[\w .'@-]{0,59}", marker):
            raise UserError(f"{marker!r} cannot be part of a file's name. Use letters and digits.")
        if marker.casefold() in (other.casefold() for other in markers[:position]):
            raise UserError(f"The marker {marker} is named twice.")


def _refuse_public(course: Course, folder: Path) -> None:
    directories = course.directories
    steps = (directories.source_directory, directories.release_directory)
    public = [Path(directories.root, step) for step in (*steps, directories.feedback_directory)]
    public += [course.folder / "for_students", *filter(None, [course.config.Exchange.get("root")])]
    if any(folder.resolve().is_relative_to(Path(each).resolve()) for each in public):
        raise UserError(f"Students receive what is in {folder}, and workbooks hold model answers.")


def _refuse_to_lose(path: Path, importer: Importer, name: str) -> None:
    otherwise = "move it away, or give another --output. Nothing was written."
    try:
        returned = read_workbook(path)
    except UserError:
        raise UserError(f"{path} cannot be read, and may hold marks: {otherwise}") from None
    if importer.holds_new_marks(returned):
        raise UserError(
            f"{path} holds marks or comments that are not imported. "
            f"Import it with `baserate course marks {name}`, {otherwise}"
        )


def _set_aside(course: Course, name: str, path: Path) -> None:
    """It may have a marker's own notes and columns."""
    if path.exists():
        moment = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        kept = course.records_folder(name) / "replaced_workbooks" / f"{moment}-{path.name}"
        kept.parent.mkdir(exist_ok=True)
        shutil.move(path, kept)
