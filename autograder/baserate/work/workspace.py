"""A folder that a learner works in: a checkout, one from `baserate init`, or an assignment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, read_exercises
from baserate.work.choice import StudentCode
from baserate.work.notebooks import Notebook, read_notebook
from baserate.work.program import Script, imported_names
from baserate.work.submission import Submission

# An assignment keeps the answers beside its notebook, and the rest of each exercise in here.
ASSIGNMENT_CHECKS = "checks"
NOTEBOOK_ALONE = ".notebook-alone"
_NO_PACKAGES = {ASSIGNMENT_CHECKS, "exercises", "solutions"}
PYTEST_INI = """\
[pytest]
addopts = -p baserate.learner.plugin --import-mode=importlib
testpaths = {checks}
norecursedirs = .* feedback solutions venv
"""


@dataclass(frozen=True)
class Workspace:
    root: Path
    exercises: list[Exercise]
    # For a kernel: the tasks that it holds, which take the place of its folder's notebooks.
    held: Mapping[str, Script] = field(default_factory=dict)
    running_in: Path | None = None
    run_in_the_kernel: bytes = b""

    @property
    def is_notebook_alone(self) -> bool:
        """As in Colab, where the folder has the checks and nothing of the learner's."""
        return (self.root / NOTEBOOK_ALONE).exists()

    @property
    def state_folder(self) -> Path:
        return self.root / ".baserate"

    def answer_file(self, exercise: Exercise) -> Path:
        in_assignment = exercise.folder.parent.name == ASSIGNMENT_CHECKS
        return (self.root if in_assignment else exercise.folder) / exercise.module_file

    def lesson(self, exercise: Exercise) -> Path:
        """An assignment has its lessons only as a notebook."""
        notebooks = sorted(self.root.glob("*.ipynb"), key=lambda path: len(path.name))
        return exercise.lesson if exercise.lesson.exists() or not notebooks else notebooks[0]

    def python_files(self) -> list[Path]:
        """The answers and the learner's own helper modules."""
        folders = self.folders()
        files = _modules_among(path for folder in folders for path in folder.glob("*.py"))
        # A subfolder counts only if it is imported: the others may be anything, of any size.
        cells = (cell.code for notebook in self.notebooks() for cell in notebook.readable)
        code = [*(path.read_bytes() for path in files), *cells, self.run_in_the_kernel]
        words = set().union(*map(imported_names, code))
        packages = [p for f in folders for p in f.iterdir() if p.name in words - _NO_PACKAGES]
        return files + _modules_among(path for each in packages for path in each.rglob("*.py"))

    def notebook_files(self) -> list[Path]:
        paths = (path for folder in self.folders() for path in sorted(folder.glob("*.ipynb")))
        return [path for path in paths if path.is_file() and not path.name.startswith(".")]

    def notebooks(self) -> list[Notebook]:
        files = ((p, p.stat()) for p in self.notebook_files() if p.parent != self.running_in)
        saved = (_notebook(self.root, path, stat.st_mtime_ns, stat.st_size) for path, stat in files)
        return list(filter(None, saved))

    @cached_property
    def submission(self) -> Submission:
        """What would be handed in. The files are read once, when it is first asked for."""
        files = {self._relative(path): path.read_bytes() for path in self.python_files()}
        usual = {each.name: self._relative(self.answer_file(each)) for each in self.exercises}
        answers = {name: path for name, path in usual.items() if path in files}
        submission = Submission("", files, answers, set(usual), notebooks=self.notebooks())
        submission.held, submission.folder = self.held, self.root
        return submission

    def student_code(self, exercise: Exercise) -> StudentCode:
        return self.submission.student_code(exercise, self.exercises)

    def _relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def folders(self) -> list[Path]:
        answers = (self.answer_file(exercise).parent for exercise in self.exercises)
        return list(dict.fromkeys([self.root, *answers]))


@lru_cache(maxsize=64)
def _notebook(root: Path, path: Path, *version: int) -> Notebook | None:
    return read_notebook(path.relative_to(root).as_posix(), path.read_bytes())


def _modules_among(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if not path.name.startswith(("test_", ".")))


def workspace_at(root: Path) -> Workspace:
    exercises = read_exercises(root / ASSIGNMENT_CHECKS) or read_exercises(root / "exercises")
    return Workspace(root, exercises)


def find_workspace(start: Path) -> Workspace:
    for folder in [start.resolve(), *start.resolve().parents]:
        if (workspace := workspace_at(folder)).exercises:
            return workspace
    raise UserError(f"{start} is not inside a workspace. `baserate init DIR` makes one.")
