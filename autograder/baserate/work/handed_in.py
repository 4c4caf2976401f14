"""A student's folder, as every way of grading reads it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from baserate.exercise.catalog import Exercise
from baserate.lms.imported import Imported
from baserate.work.contents import Contents, read_contents
from baserate.work.submission import Submission, find_answers


@dataclass
class Work:
    """All that a student handed in."""

    contents: Contents
    submission: Submission
    imported: Imported | None

    def digest(self) -> str:
        """Of what was handed in and nothing else, so that it stays the same in later releases."""
        files = self.contents.modules | self.contents.notebooks | self.contents.exchange_files
        said = [*self.imported.notes, self.imported.refused] if self.imported else []
        state = hashlib.sha256("\0".join(filter(None, said)).encode())
        for name, content in sorted(files.items()):
            state.update(f"{name}\0{len(content)}\0".encode() + content)
        return state.hexdigest()

    def digest_with_documents(self) -> str:
        """Of all that a person could have looked at, so that their word covers no later change."""
        seen = (self.digest(), sorted(self.contents.documents.items()))
        return hashlib.sha256(repr(seen).encode()).hexdigest()


def read_work(
    student: str, folder: Path, exercises: Sequence[Exercise], imported: Imported | None = None
) -> Work:
    contents = read_contents(folder)
    submission = find_answers(student, contents, exercises)
    if imported:
        submission.notes += imported.notes
        # A refused upload leaves an empty folder, so anything in it is the instructor's repair.
        if imported.refused and not any(folder.glob("*")):
            submission.obstacle = imported.refused
    return Work(contents, submission, imported)
