"""What a new grade changes from the last one."""

import re
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from baserate.course.folders import Course
from baserate.course.records import Record
from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import task_cell
from baserate.results import total
from baserate.storage import read_stored, write_whole
from baserate.work.candidates import COPY_MARKS
from baserate.work.handed_in import Work
from baserate.work.unread import listed, unread_prose

NOTEBOOK = "the notebook"
Scores = Mapping[str, Mapping[str, float | None]]
_StoredScores = dict[str, dict[str, float | None]]
_SCORES_FILE = "scores_before.json"


def changed_cells(before: Record, now: Record) -> set[str]:
    """Those whose work is no longer what a marker saw."""
    changed = {name for name, text in now.work.items() if before.work.get(name, text) != text}
    if before.work_digest == now.work_digest:
        return changed
    # A task also changes with the code that it calls, which may be in any module.
    earlier = {(task.exercise, task.task): task for task in before.result.tasks}
    for task in now.result.tasks:
        was = earlier.get((task.exercise, task.task), task)
        called = {task_cell(*each.split(".")) for each in task.calls}
        if called & changed or (was.status, was.points) != (task.status, task.points):
            changed.add(task_cell(task.exercise, task.task))
    return changed


def missing_parts(before: Record, now: Record, exercises: Sequence[Exercise]) -> list[str]:
    """What an earlier submission had, that this one lacks and the assignment still asks for."""
    had = set(before.missing)
    if before.work_digest != now.work_digest:
        had.update(before.parts)
    asked = {exercise.name for exercise in exercises}
    removed = {f"{task.exercise}.py" for task in before.result.tasks if task.exercise not in asked}
    return sorted(had - removed - set(now.parts))


def parts_of(work: Work, exercises: Sequence[Exercise]) -> list[str]:
    """What a submission has, under names that stay the same when a file is renamed."""
    submission = work.submission
    programs = (submission.program(exercise, exercises) for exercise in exercises)
    loaded = {script.path for program in programs for script in program.modules.values()}
    helpers = loaded.intersection(submission.files) - set(submission.answers.values())
    others = [*helpers, *unread_prose(work.contents, [])]
    names = {re.sub(rf"(?<=\w){COPY_MARKS}(?=\.\w+$)", "", n.rpartition("/")[2]) for n in others}
    answers = {f"{name}.py" for name in submission.attempted}
    return sorted(
        names - {"README.md"} | answers | ({NOTEBOOK} if work.contents.notebooks else set())
    )


def moved_scores(before: Scores, now: Scores) -> Iterator[str]:
    for student in sorted(before):
        was, has = before[student], now.get(student, {})
        if cells := [cell for cell in {**was, **has} if was.get(cell) != has.get(cell)]:
            totals = (f"{total(filter(None, each.values())):g}" for each in (was, has))
            moves = [
                f"{cell} {_number(was.get(cell))} -> {_number(has.get(cell))}" for cell in cells
            ]
            yield f"{student}: {' -> '.join(totals)} ({listed(moves)})"


def _number(points: float | None) -> str:
    return "none" if points is None else f"{round(points, 4):g}"


def set_scores_aside(course: Course, name: str, scores: Scores) -> None:
    """Before the gradebook loses a part, so that the next grading can say what has moved."""
    path = course.records_folder(name) / _SCORES_FILE
    write_whole(path, msgspec.json.encode({**scores, **(read_stored(path, _StoredScores) or {})}))


def take_scores_set_aside(course: Course, name: str, students: Sequence[str]) -> _StoredScores:
    path = course.records_folder(name) / _SCORES_FILE
    stored = read_stored(path, _StoredScores) or {}
    taken = {student: stored.pop(student) for student in students if student in stored}
    if taken:
        write_whole(path, msgspec.json.encode(stored))
    return taken
