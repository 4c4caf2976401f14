"""Reading what earlier releases stored in a course. No other code knows of an older form."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import msgspec

from baserate.exercise.catalog import Exercise
from baserate.lms.imported import Imported
from baserate.work.submission import Submission

Json = dict[str, Any]


class Today(NamedTuple):
    """What an old record is held against, where it does not itself say whether it still stands."""

    exercises: Sequence[Exercise]
    submission: Callable[[], Submission]


def upgraded_record(record: Json, today: Today) -> Json:
    """One of version 1, as version 2 has it. The file stays as it is until the next grading."""
    tasks = record["result"].get("tasks", [])
    for task in tasks:
        task["explanation"] = _explanation(task)
        if task["points"] < task["max_points"]:
            task["origin"] = {"graded": _versions_considered(task, today)}
    return record | {
        "version": 2,
        "checks_digest": _checks_digest(record, today),
        "parts": record.get("parts") or _parts(record, tasks),
    }


def upgraded_import(before: Imported, now: Imported) -> Imported:
    """The facts of an earlier import, as they would be kept today.

    0.1 kept no digest of an upload, only Canvas's number for it, in its name for feedback.
    If that is the same, so is the upload, though 0.1 may have unpacked it differently.
    """
    has_a_number = now.lms == "canvas" and bool(now.feedback_name)
    is_the_same = has_a_number and now.feedback_name == before.feedback_name
    if before.digest or not is_the_same:
        return before
    return msgspec.structs.replace(
        now, notes=before.notes, doubt=before.doubt, worksheet=before.worksheet
    )


def _explanation(task: Json) -> Json:
    """Version 1 has what happened as one text."""
    parts = {name: task.get(name) for name in ("diagnosis", "mistake", "symptom")}
    return parts | {"findings": task.get("message", "").splitlines()}


def _versions_considered(task: Json, today: Today) -> list[str]:
    """Before 0.5 a score was final with a version in one module, and one in one notebook."""
    first_of_its_kind: dict[bool, str] = {}
    for exercise in today.exercises:
        if exercise.name == task["exercise"] and any(
            t.name == task["task"] for t in exercise.tasks
        ):
            code = today.submission().student_code(exercise, today.exercises)
            for version in code.versions(exercise, task["task"]):
                first_of_its_kind.setdefault(version.script.is_notebook, version.script.path)
    return list(first_of_its_kind.values())


def _checks_digest(record: Json, today: Today) -> str:
    """Empty for a grade that does not stand: none before 0.3 read the code in cells."""
    if "in_cells" not in record and today.submission().has_tasks_only_in_cells(today.exercises):
        return ""
    return str(record.get("checks_digest") or "not kept by 0.1")


def _parts(record: Json, tasks: list[Json]) -> list[str]:
    """0.1 kept no list of them, and its results tell only this much."""
    begun = {task["exercise"] for task in tasks if task["status"] != "todo"}
    parts = [f"{exercise}.py" for exercise in sorted(begun)]
    if any(text for name, text in record["work"].items() if name.endswith("-written-answer")):
        parts.append("the notebook")
    return parts
