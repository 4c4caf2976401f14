"""Known answers to an exercise: wrong ones in `mistakes.py`, right ones in `alternatives/`."""

import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from baserate.authoring.replacing import with_body_of
from baserate.errors import UserError
from baserate.exercise.catalog import Exercise
from baserate.feedback.patterns import GENERAL
from baserate.judge.suite import Suite
from baserate.work.submission import Submission, reference_submission

Function = Callable[..., Any]


@dataclass(frozen=True)
class Mistake:
    """The reference with `edits` made to it, and what a learner who wrote that is told.

    `edits` is a function to put in the task's place. Or it maps text to other text, or the name of
    a helper or method to a function. Without a diagnosis, a mistake takes that of another entry
    with its name, or the general one.
    """

    task: str
    name: str
    edits: Function | Mapping[str, str | Function]
    diagnosis: str | None = None

    def apply(self, reference: str) -> str:
        edits = self.edits if isinstance(self.edits, Mapping) else {self.task: self.edits}
        try:
            for old, new in edits.items():
                reference = _edited(reference, old, new)
        except UserError as error:
            raise UserError(f"{self.name}: {error}") from None
        return reference


def _edited(reference: str, old: str, new: str | Function) -> str:
    if not isinstance(new, str):
        return with_body_of(new, old, reference)
    if (count := reference.count(old)) != 1:
        raise UserError(f"{old!r} is in the reference {count} times, not once")
    return reference.replace(old, new)


def read_mistakes(exercise: Exercise) -> list[Mistake]:
    path = exercise.solution / "mistakes.py"
    reference = exercise.reference.read_text("utf-8-sig")
    try:
        mistakes: list[Mistake] = runpy.run_path(str(path))["MISTAKES"]
        diagnoses = {(m.task, m.name): m.diagnosis for m in mistakes if m.diagnosis}
        for mistake in mistakes:
            compile(mistake.apply(reference), f"{mistake.name}'s edits", "exec")
            if all(mistake.task != task.name for task in exercise.tasks):
                raise UserError(f"{mistake.name}: exercise.toml has no task {mistake.task!r}")
            if (mistake.task, mistake.name) not in diagnoses and mistake.name not in GENERAL:
                raise UserError(f"{mistake.name}: it needs a diagnosis")
    except Exception as error:
        cause = error if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{path}: {cause}") from None
    return [replace(m, diagnosis=diagnoses.get((m.task, m.name))) for m in mistakes]


def read_alternatives(exercise: Exercise) -> dict[str, str]:
    paths = sorted((exercise.solution / "alternatives").glob("*.py"))
    return {path.name: path.read_text("utf-8-sig") for path in paths}


def submission_with(suite: Suite, exercise: Exercise, code: str, label: str) -> Submission:
    """The references, with `code` in place of that of `exercise`."""
    submission = reference_submission(suite.exercises)
    submission.student = label
    submission.files[exercise.module_file] = code.encode()
    return submission
