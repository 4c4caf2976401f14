"""The parts of a lesson that are marked: its written questions, and the ids of its cells."""

from pathlib import Path
from typing import NamedTuple

from baserate.exercise.catalog import Exercise

SCORE_COMMENT = "# Your score, and the next step."


class Question(NamedTuple):
    # What people call it, within its lesson.
    label: str
    # The id of its answer's cell, which marks are stored under.
    cell: str
    # The id of the cell that asks it. A lesson's only question needs none.
    asking_cell: str | None
    model_answer: Path


def task_cell(exercise: str, task: str) -> str:
    """The id that a task's points are stored under."""
    return f"{exercise}-{task}"


def questions_of(exercise: Exercise) -> list[Question]:
    """The first has no number in its id or file, so its marks stay when more are added."""
    manifest, questions = exercise.manifest, []
    has_several = manifest.written_questions > 1
    for number in range(1, manifest.written_questions + 1 if manifest.written_points else 0):
        suffix = f"-{number}" if number > 1 else ""
        questions.append(
            Question(
                f"written question {number}" if has_several else "written question",
                f"{exercise.name}-written-answer{suffix}",
                f"{exercise.name}-question-{number}" if has_several else None,
                exercise.solution / f"written{suffix}.md",
            )
        )
    return questions
