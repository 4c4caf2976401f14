"""Finding exercises and reading their `exercise.toml`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from baserate.errors import UserError
from baserate.storage import read_toml

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries exercises/ and data/ inside the package; a checkout has them at its top.
KIT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]

# An environment variable, for a kernel whose workspace is not its current folder.
WORKSPACE_SETTING = "BASERATE_WORKSPACE"
MANIFEST = "exercise.toml"
Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class Task(Struct, frozen=True, forbid_unknown_fields=True):
    """One graded function or class."""

    name: Identifier
    points: Annotated[float, Meta(gt=0, le=1000)]
    hints: tuple[str, ...] = ()


class Manifest(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    tasks: Annotated[tuple[Task, ...], Meta(min_length=1)]
    allowed_imports: tuple[Identifier, ...] = ("numpy", "pandas")
    prerequisites: tuple[Identifier, ...] = ()
    # For each written question.
    written_points: Annotated[float, Meta(ge=0, le=1000)] = 2.0
    written_questions: Annotated[int, Meta(ge=1, le=99)] = 1


@dataclass(frozen=True)
class Exercise:
    """A folder such as `03_pr_auc`, whose module is `pr_auc`."""

    folder: Path
    number: str
    name: str
    manifest: Manifest
    # Its folder among the solutions, which a learner does not have.
    solution: Path

    @property
    def tasks(self) -> tuple[Task, ...]:
        return self.manifest.tasks

    @property
    def names(self) -> set[str]:
        """Each way that a person may name it."""
        return {self.name, self.folder.name, self.number}

    @property
    def project(self) -> Path:
        """The folder that holds its author's `exercises` and `data`."""
        return self.folder.resolve().parents[1]

    @property
    def module_file(self) -> str:
        return f"{self.name}.py"

    @property
    def lesson(self) -> Path:
        return self.folder / "README.md"

    @property
    def visible_checks(self) -> Path:
        return self.folder / f"test_{self.name}.py"

    @property
    def hidden_checks(self) -> Path:
        return self.solution / "test_hidden.py"

    @property
    def reference(self) -> Path:
        return self.solution / self.module_file


def engine_files() -> list[Path]:
    files = (path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".html", ".sh", ".txt"))
    return sorted(path for path in files if not path.is_relative_to(PACKAGE / "bundled"))


def read_exercise(folder: Path, solutions: Path | None = None) -> Exercise:
    named = re.fullmatch(r"(\d+)_([a-z][a-z0-9_]{0,39})", folder.name)
    if named is None:
        raise UserError(f"{folder}: name an exercise's folder like 03_pr_auc.")
    manifest = read_toml(folder / MANIFEST, Manifest)
    names = [task.name for task in manifest.tasks]
    for position, name in enumerate(names):
        if name in names[:position]:
            raise UserError(
                f"{folder / MANIFEST}: {name} comes twice - at `tasks[{position}].name`"
            )
    solutions = solutions or folder.parent.parent / "solutions"
    return Exercise(folder, named[1], named[2], manifest, solutions / folder.name)


def exercise_folders(parent: Path) -> list[Path]:
    return sorted(manifest.parent for manifest in parent.glob(f"*/{MANIFEST}"))


def read_exercises(parent: Path) -> list[Exercise]:
    return [read_exercise(folder) for folder in exercise_folders(parent)]


def exercises_for(solutions: Sequence[Path]) -> list[Exercise]:
    """The exercises that these folders can grade."""
    return distinct(exercise for folder in solutions for exercise in _graded_by(folder))


def _graded_by(solutions: Path) -> list[Exercise]:
    """The author's own beside it, else the kit's."""
    if not solutions.is_dir():
        raise UserError(f"There is no solutions folder at {solutions}. Give it with --solutions.")
    folders = {
        folder.name: folder
        for parent in (KIT, solutions.parent)
        for folder in exercise_folders(parent / "exercises")
        if (solutions / folder.name).is_dir()
    }
    if not folders:
        raise UserError(f"{solutions} holds no solution to a known exercise.")
    return [read_exercise(folder, solutions) for folder in folders.values()]


def distinct(exercises: Iterable[Exercise]) -> list[Exercise]:
    """In the order of their numbers. Two cannot have one name, which is their module's."""
    found: dict[str, Exercise] = {}
    for exercise in exercises:
        if (other := found.setdefault(exercise.name, exercise)) != exercise:
            raise UserError(
                f"Two exercises are named {exercise.name}: {other.solution} and "
                f"{exercise.solution}. Remove or rename one."
            )
    return sorted(found.values(), key=lambda exercise: exercise.folder.name)


def find_solutions(given: Sequence[Path] = ()) -> list[Path]:
    """The folders given, else ./solutions, else that of the checkout the kit runs from."""
    usual = (folder / "solutions" for folder in (Path.cwd(), KIT))
    return [
        each.resolve() for each in given or [next(filter(Path.is_dir, usual), Path("solutions"))]
    ]


def select(exercises: Sequence[Exercise], names: Iterable[str]) -> list[Exercise]:
    """Pick by module name, folder name or number. No names means all."""
    wanted = set()
    for name in names:
        found = [e.name for e in exercises if name in e.names]
        if not found:
            known = ", ".join(exercise.name for exercise in exercises)
            raise UserError(f"There is no exercise named {name!r}. Choose from: {known}.")
        if len(found) > 1:
            raise UserError(f"{name} is the number of {' and '.join(found)}. Give the name.")
        wanted.update(found)
    return [exercise for exercise in exercises if not wanted or exercise.name in wanted]
