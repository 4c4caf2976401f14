"""Everything besides the submission that a grade depends on."""

import hashlib
import secrets
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from baserate.errors import UserError
from baserate.exercise.assets import loose_tables
from baserate.exercise.catalog import KIT, Exercise, engine_files, exercises_for
from baserate.results import total
from baserate.runner.sandbox.system import why_not_confinable
from baserate.storage import write_whole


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

    def __post_init__(self) -> None:
        for exercise in self.exercises:
            for path in self._secret_files(exercise):
                if not path.is_file():
                    raise UserError(f"{path} is missing, so {exercise.name} cannot be graded.")

    @cached_property
    def known(self) -> list[Exercise]:
        """Its exercises, and the earlier ones that an answer to them may call."""
        own = {exercise.folder.name: exercise for exercise in self.exercises}
        earlier = {
            exercise.folder.name: exercise
            for exercise in exercises_for(self.solutions)
            if exercise.folder.name < max(own) and self._can_grade(exercise)
        }
        return [exercise for _, exercise in sorted((earlier | own).items())]

    def check_files(self, exercises: list[Exercise]) -> list[Path]:
        hidden = [exercise.hidden_checks for exercise in exercises]
        return [*hidden, *(exercise.visible_checks for exercise in exercises)]

    def _can_grade(self, exercise: Exercise) -> bool:
        return all(map(Path.is_file, self._secret_files(exercise)))

    def _secret_files(self, exercise: Exercise) -> list[Path]:
        return [exercise.hidden_checks, exercise.reference]

    @property
    def max_points(self) -> float:
        return total(task.points for exercise in self.exercises for task in exercise.tasks)

    @cached_property
    def checks_digest(self) -> str:
        """Changes with what the instructor decides: the hidden checks, points and secret."""
        points = [(e.name, task.name, task.points) for e in self.exercises for task in e.tasks]
        return _digest((self.secret, points), chain(*map(self._secret_files, self.exercises)))

    @cached_property
    def sources_digest(self) -> str:
        """Changes with all that the checks are made from: their files, data, kit and libraries."""
        libraries = [version(name) for name in ("numpy", "pandas", "scikit-learn")]
        folders, files = {KIT / "data"}, set(engine_files())
        for exercise in self.known:
            folders |= {exercise.folder, exercise.solution, exercise.project / "data"}
            files |= {*loose_tables(exercise), *exercise.solution.parent.glob("*.py")}
        files |= {path for folder in folders for path in folder.rglob("*")}
        return _digest((libraries, sys.version), (f for f in files if "__pycache__" not in f.parts))

    @cached_property
    def digest(self) -> str:
        """Changes with anything at all that a result depends on."""
        manifests = [exercise.manifest for exercise in self.exercises]
        return _digest((self.secret, self.confined, manifests, self.sources_digest), [])


def _digest(facts: object, files: Iterable[Path]) -> str:
    state = hashlib.sha256(repr(facts).encode())
    for path in sorted(files):
        if path.is_file():
            state.update(path.name.encode() + path.read_bytes())
    return state.hexdigest()


def usual_inputs_folder() -> Path:
    """The user's own, since what is stored there is trusted."""
    return user_cache_path("baserate") / "inputs"


def read_secret(folder: Path) -> str:
    """The secret kept in `folder`, made on first use. It seeds the inputs that stop hard-coding."""
    path = folder / "secret"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "secret.lock"):
            if not path.exists():
                write_whole(path, secrets.token_hex(32), mode=0o600)
    return path.read_text().strip()


def require_confinement(how_to_override: str) -> None:
    if reason := why_not_confinable():
        raise UserError(
            f"Submitted code cannot be confined here: {reason}. It could read the solutions or "
            "change your files. Grade in a container, whose recipe `baserate course container` "
            f"writes into your course, or accept that risk with {how_to_override}."
        )
