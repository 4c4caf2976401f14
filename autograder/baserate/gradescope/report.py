"""Gradescope's `results.json`. What it shows at once is made from the preview alone."""

from collections.abc import Sequence
from typing import Any

from baserate.gradescope.terms import Reveal
from baserate.results import OUTCOME_WORDS, STATUS_WORDS, SubmissionResult, TaskResult
from baserate.wording import number

Json = dict[str, Any]
NO_SCORE = "This submission could not be graded. It has no score, which is not a zero."
_WHEN = {"after_due_date": "after the due date", "after_published": "when grades are published"}


def without_a_score(reasons: Sequence[str]) -> Json:
    advice = (
        "If the cause is in your files, mend it and submit again. If not, tell your instructor."
    )
    return _document([NO_SCORE, *reasons, advice], [])


def report(
    preview: SubmissionResult, result: SubmissionResult, doubts: Sequence[str], reveal: Reveal
) -> Json:
    """`doubts` are about code that was not graded, and might have earned what `result` lost."""
    opening = (
        "These are the visible checks, which you can also run yourself. Your points come from "
        f"hidden checks, and are shown {_WHEN[reveal]}."
    )
    tests = [_test(task, "visible checks", task.explanation, "visible") for task in preview.tasks]
    document = _document([opening, *preview.notes, *preview.warnings], tests)
    # A score left out here and from one test is how Gradescope learns that there is none.
    if result.points is None:
        tests.append(_notice("Not graded", [NO_SCORE, *result.notes], reveal))
        return document
    for task in result.tasks:
        points = {"score": task.points, "max_score": task.max_points}
        tests.append(_test(task, "points", _account(task), reveal) | points)
    if doubts:
        tests.append(_notice("Needs a person", doubts, reveal))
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
    return "\n\n".join(filter(None, [task.explanation, "\n".join(rules)]))


def _text(output: str) -> Json:
    """Never HTML or Markdown, since an answer chooses some of it."""
    return {
        "output": output.encode(errors="replace").decode().replace("\0", ""),
        "output_format": "text",
    }
