"""Gradescope's `results.json`. What it shows at once is made from the preview alone."""

from collections.abc import Sequence
from typing import Any

from baserate.gradescope.terms import Reveal
from baserate.results import OUTCOME_WORDS, STATUS_WORDS, SubmissionResult, TaskResult
from baserate.wording import number

Json = dict[str, Any]
NO_SCORE = "This submission could not be graded. It has no score, which is not a zero."
_MAY_BE_HELD = "Some of your work could not be graded. To be safe, mend that and submit again."
_WHEN = {"after_due_date": "after the due date", "after_published": "when grades are published"}


def without_a_score(reasons: Sequence[str]) -> Json:
    """It is printed for the staff, and Gradescope gets no results."""
    return _document([NO_SCORE, *reasons], [])


def report(
    preview: SubmissionResult, at_worst: SubmissionResult, result: SubmissionResult, reveal: Reveal
) -> Json:
    """`at_worst` is how the preview would stand if every task lost its points."""
    opening = (
        "These are the visible checks, which you can also run yourself. Your points come from "
        f"hidden checks, and are shown {_WHEN[reveal]}."
    )
    tests = [
        _test(task, "visible checks", task.explanation.text, "visible") for task in preview.tasks
    ]
    notes = [*at_worst.notes, _MAY_BE_HELD] if at_worst.points is None else preview.notes
    document = _document([opening, *notes, *preview.warnings], tests)
    if result.points is None:
        tests.append(_notice("Not graded", [NO_SCORE, *result.notes], reveal))
        return document
    for task in result.tasks:
        points = {"score": task.points, "max_score": task.max_points}
        tests.append(_test(task, "points", _account(task), reveal) | points)
    return document | {"score": result.points}


def _document(paragraphs: Sequence[str], tests: list[Json]) -> Json:
    return _text("\n\n".join(paragraphs)) | {"stdout_visibility": "hidden", "tests": tests}


def _test(task: TaskResult, kind: str, output: str, visibility: str) -> Json:
    return _text(output or STATUS_WORDS[task.status]) | {
        "name": f"{task.exercise}.{task.task}: {kind}",
        "status": "passed" if task.status == "passed" else "failed",
        "visibility": visibility,
    }


def _notice(name: str, lines: Sequence[str], reveal: Reveal) -> Json:
    return _text("\n".join(lines)) | {"name": name, "status": "failed", "visibility": reveal}


def _account(task: TaskResult) -> str:
    rules = (
        f"{number(rule.points)} / {number(rule.max_points)}, {OUTCOME_WORDS[rule.outcome]}: "
        f"{rule.description}"
        for rule in (task.rules if task.status != "todo" else [])
    )
    return "\n\n".join(filter(None, [task.explanation.text, "\n".join(rules)]))


def _text(output: str) -> Json:
    """Never HTML or Markdown, since an answer chooses some of it."""
    return {
        "output": output.encode(errors="replace").decode().replace("\0", ""),
        "output_format": "text",
    }
