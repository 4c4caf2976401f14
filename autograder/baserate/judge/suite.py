"""Everything besides the submission that a grade depends on."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, exercises_for
from baserate.judge.digests import digest_of, files_behind
from baserate.results import total
from baserate.work.program import Program


@dataclass(frozen=True)
class Suite:
    exercises: list[Exercise]
    solutions: Sequence[Path]
    secret: str = field(repr=False)
    confined: bool
    # Folders that a worker must not read even if they lie among Python's own.
    private: tuple[Path, ...] = ()
    # Where drawn inputs are kept for the next run. None for a secret that is used only once.
    inputs_folder: Path | None = None
    # Whether to draw them afresh even so.
    redraws: bool = False
    # The ids of the tasks that the course's other assignments give points for.
    graded_elsewhere: frozenset[str] = frozenset()
    # Whether a reference may stand in for a faulty task. What an answer does then tells a little
    # about that reference, so never where a student can try as often as they like.
    has_references: bool = True
    # The work is the user's own: what it prints is passed on.
    at_home: bool = False

    def __post_init__(self) -> None:
        if not self.solutions:
            return
        for exercise in self.exercises:
            for path in _secret_files(exercise):
                if not path.is_file():
                    raise UserError(f"{path} is missing, so {exercise.name} cannot be graded.")

    @classmethod
    def for_a_learner(cls, exercises: list[Exercise], hidden: bool = False) -> "Suite":
        return cls(exercises, (), "practice", False, has_references=hidden, at_home=True)

    @cached_property
    def known(self) -> list[Exercise]:
        """Its exercises, and the earlier ones that an answer to them may call."""
        own = {exercise.folder.name: exercise for exercise in self.exercises}
        earlier = {
            exercise.folder.name: exercise
            for exercise in exercises_for(self.solutions)
            if exercise.folder.name < max(own) and all(map(Path.is_file, _secret_files(exercise)))
        }
        return [exercise for _, exercise in sorted((earlier | own).items())]

    @cached_property
    def graded_tasks(self) -> frozenset[str]:
        """The ids of the known tasks that a mistake in is charged for, here or elsewhere."""
        known = {f"{e.name}.{task.name}" for e in self.known for task in e.tasks}
        own = {f"{e.name}.{task.name}" for e in self.exercises for task in e.tasks if task.points}
        return frozenset(own) | (self.graded_elsewhere & known)

    @property
    def max_points(self) -> float:
        return total(task.points for exercise in self.exercises for task in exercise.tasks)

    def references_for(self, program: Program) -> list[bytes]:
        """Those whose tasks may stand in for the program's."""
        if not self.has_references:
            return []
        return [_reference(each.reference) for each in self.known if each.name in program.stubs]

    @cached_property
    def checks_digest(self) -> str:
        """Changes with what the instructor decides: the hidden checks, points and secret."""
        points = [(e.name, task.name, task.points) for e in self.exercises for task in e.tasks]
        files = [path for exercise in self.exercises for path in _secret_files(exercise)]
        return digest_of((self.secret, points), files)

    @cached_property
    def sources_digest(self) -> str:
        """Changes with all that the checks are made from: their files, data, kit and libraries."""
        from importlib.metadata import version  # Slow to import, and a learner never needs it.

        libraries = [version(name) for name in ("numpy", "pandas", "scikit-learn")]
        return digest_of((libraries, sys.version), files_behind(self.known))

    @cached_property
    def digest(self) -> str:
        """Changes with anything at all that a result depends on."""
        manifests = [exercise.manifest for exercise in self.exercises]
        facts = (self.secret, self.confined, manifests, sorted(self.graded_tasks))
        return digest_of((facts, self.sources_digest), [])


def _secret_files(exercise: Exercise) -> list[Path]:
    return [exercise.hidden_checks, exercise.reference]


@cache
def _reference(path: Path) -> bytes:
    """An author's own folder may lack the solutions to the kit's exercises."""
    return path.read_bytes() if path.is_file() else b""
