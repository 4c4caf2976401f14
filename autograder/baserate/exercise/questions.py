"""The parts of a lesson that are marked: its written questions, and the ids of its cells."""

import zlib
from pathlib import Path
from typing import NamedTuple

from baserate.exercise.catalog import Exercise

SCORE_COMMENT = "# Your score, and the next step."
HAND_IN_COMMENT = "# To hand in, run %pack in a new cell. It says what to upload."
# The key in a code cell's metadata that has the digest of its text, as the lesson gave it.
LESSONS_MARK = "baserate"


class Question(NamedTuple):
    # What people call it, within its lesson.
    label: str
    # The id of its answer's cell, which marks are stored under.
    cell: str
    # The id of the cell that asks it. A lesson's only question needs none.
    asking_cell: str | None
    model_answer: Path


def digest_of_cell(text: str) -> str:
    """Editors change the blank space at the ends of lines, and that is no edit."""
    lines = "\n".join(line.rstrip() for line in text.strip().splitlines())
    return f"{zlib.crc32(lines.encode(errors='replace')):08x}"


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
