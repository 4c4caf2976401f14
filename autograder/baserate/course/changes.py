"""What a new grade changes from the last one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from baserate.course.records import Record
from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import task_cell
from baserate.results import total
from baserate.work.candidates import COPY_MARKS
from baserate.work.handed_in import Work
from baserate.work.unread import listed, unread_prose

NOTEBOOK = "the notebook"
Scores = Mapping[str, Mapping[str, float | None]]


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
