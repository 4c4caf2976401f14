"""Replaying one student's grade, to show an instructor what the student may not see."""

import difflib
import textwrap
from collections.abc import Iterator

from baserate.course.folders import Course
from baserate.course.records import Record, Records
from baserate.errors import GraderFault, UserError
from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import task_cell
from baserate.judge.job import FailedCheck, Job
from baserate.judge.pool import Pool
from baserate.results import OUTCOME_WORDS, STATUS_WORDS, TaskResult, task_names
from baserate.work.handed_in import Work


def explanation(course: Course, name: str, student: str, asked: str | None) -> Iterator[str]:
    """The lines to print. Nothing is saved."""
    submitters = course.submitters(name)
    if student not in submitters:
        similar = difflib.get_close_matches(student, submitters)
        advice = f"Did you mean {' or '.join(similar)}?" if similar else "`status` lists the ids."
        raise UserError(f"{student!r} has handed in nothing for {name}. {advice}")
    course.require_confinement()
    suite, records = course.suite(name), Records(course, name)
    chosen, work = _chosen(suite.exercises, asked), records.read_work(student)
    # All of it, as in grading, since one task can leave something behind for the next.
    with Pool(suite, 1) as pool:
        graded = pool.submit(Job(work.submission)).result()
    if graded.result.state != "graded":
        raise GraderFault(f"{student} cannot be graded: {graded.result.notes[0]}")

    record, result = records.get(student), graded.result
    yield f"{student}, {name}: {result.points:g} / {result.max_points:g} from the checks"
    yield "This shows hidden inputs. Do not pass it on to students."
    yield from _caveats(record, work)
    for warning in result.warnings:
        yield from ["", *warning.splitlines()]
    stored = {(t.exercise, t.task): t.points for t in record.result.tasks} if record else {}
    for task in result.tasks:
        if (task.exercise, task.task) in chosen:
            failures = graded.hidden.get(f"{task.exercise}.{task.task}", [])
            yield from _task_lines(task, failures, every_rule=bool(asked))
            if (before := stored.get((task.exercise, task.task), task.points)) != task.points:
                yield f"  When last graded it got {before:g}. Grade again to store this score."


def _chosen(exercises: list[Exercise], asked: str | None) -> set[tuple[str, str]]:
    tasks = [
        (exercise, task.name) for exercise in exercises for task in exercise.tasks if task.points
    ]
    # An exercise may be named after one of its tasks, and then the task is meant.
    chosen = {(e.name, task) for e, task in tasks if asked in (None, task, task_cell(e.name, task))}
    chosen = chosen or {(e.name, t) for e, t in tasks if asked in e.names}
    if not chosen:
        known = ", ".join(task for _, task in tasks)
        raise UserError(f"This assignment has no task {asked!r}. Choose from: {known}.")
    return chosen


def _caveats(record: Record | None, work: Work) -> Iterator[str]:
    if record is None:
        yield "This work has not been graded yet."
    elif record.work_digest != work.digest():
        yield "The work has changed since it was graded: this replays what is there now."


def _task_lines(task: TaskResult, failures: list[FailedCheck], every_rule: bool) -> Iterator[str]:
    points = f"{task.points:g} / {task.max_points:g}"
    yield from ["", f"{task.exercise}  {task.task}: {points}, {STATUS_WORDS[task.status]}"]
    if task.assumed_right:
        yield f"  Judged as if their {task_names(task.assumed_right)} were right."
    if task.status == "todo":
        yield f"  {task.explanation.message}"
        return
    for rule in task.rules:
        examples = [failure.text for failure in failures if failure.rule == rule.rule]
        if every_rule or examples or rule.outcome == "broken":
            points = f"{rule.points:g} / {rule.max_points:g}"
            yield f"  {rule.rule}: {points}, {OUTCOME_WORDS[rule.outcome]}. {rule.description}"
            yield from textwrap.indent("\n".join(examples), "      ").splitlines()
    if task.explanation.diagnosis:
        yield f"  The student was told: {task.explanation.diagnosis}"
