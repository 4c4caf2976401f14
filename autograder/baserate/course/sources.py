"""Writing an assignment's source/ folder. A file that the instructor edited is kept."""

import hashlib
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import nbformat

from baserate.course.folders import Course
from baserate.course.release import source_files
from baserate.course.settings import SETTINGS_FILE
from baserate.errors import UserError
from baserate.exercise.lesson import checked_task, is_written_answer
from baserate.exercise.questions import task_cell
from baserate.storage import write_whole

WRITTEN_FILE = "written.json"


class Sources:
    def __init__(self, course: Course) -> None:
        self._course, self._path = course, course.state_folder / WRITTEN_FILE
        # By assignment and file, the checksum of what the kit last wrote.
        self._written: dict[str, dict[str, str]] = {}
        if self._path.exists():
            self._written = json.loads(self._path.read_bytes())

    @property
    def withdrawn(self) -> list[str]:
        """Assignments that the settings no longer have."""
        return sorted(self._written.keys() - self._course.settings.assignments.keys())

    def refuse_to_replace(self, name: str) -> None:
        source = self._course.path("source", name)
        if name not in self._written and any(path.is_file() for path in source.rglob("*")):
            raise UserError(
                f"This course already has an assignment named {name}. "
                f"Give the kit's another name in {SETTINGS_FILE}."
            )

    def write(self, name: str) -> Iterator[str]:
        """Replace or remove only files that still are as the kit wrote them."""
        self.refuse_to_replace(name)
        source, digests = self._course.path("source", name), self._written.setdefault(name, {})
        files = {} if name in self.withdrawn else source_files(self._course, name)
        self._save()
        for file in sorted(files.keys() | digests.keys()):
            path, content = source / file, files.get(file)
            present = _digest(path.read_bytes()) if path.exists() else None
            if present not in (None, digests.get(file), content and _digest(content)):
                if content and file == f"{name}.ipynb":
                    _follow_the_settings(path, content)
                elif not content or _digest(content) != digests.get(file):
                    yield f"Kept {path}, which was edited. Delete it to get the kit's version."
            elif content is None:
                path.unlink(missing_ok=True)
                del digests[file]
            else:
                if present != _digest(content):
                    write_whole(path, content)
                digests[file] = _digest(content)
        for folder in [*sorted(source.rglob("*"), reverse=True), source]:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        self._save()

    def _save(self) -> None:
        write_whole(self._path, json.dumps(self._written))


def _follow_the_settings(edited: Path, kits_own: bytes) -> None:
    """Give an edited notebook the points and lessons of the settings. None of its text is lost."""
    try:
        notebook = nbformat.reads(edited.read_text("utf-8-sig"), 4)
    except (ValueError, nbformat.ValidationError):
        raise UserError(f"{edited} is damaged. Mend it, or delete it to get the kit's.") from None
    before = nbformat.writes(notebook)
    wanted = {_role(cell): cell for cell in nbformat.reads(kits_own.decode(), 4).cells}
    present = {_role(cell) for cell in notebook.cells}
    lessons = {name.partition("-")[0] for name in present}
    for cell in notebook.cells:
        marks, role = cell.metadata.get("nbgrader", {}), _role(cell)
        if role in wanted and "nbgrader" in wanted[role].metadata:
            cell.metadata["nbgrader"] = wanted[role].metadata["nbgrader"]
        elif _is_the_kits(cell.get("id", ""), marks.get("grade_id", "")):
            cell.metadata.pop("nbgrader")
    new_questions = {
        asking
        for asking, answer in pairwise(wanted)
        if is_written_answer(wanted[answer]) and answer not in present
    }
    for role, cell in wanted.items():
        is_graded = "nbgrader" in cell.metadata
        is_needed = is_graded or role in new_questions or role.partition("-")[0] not in lessons
        if role not in present and is_needed:
            cell.id = role if is_graded else cell.id  # Its number may be another cell's here.
            notebook.cells.append(cell)
    if (after := nbformat.writes(notebook)) != before:
        write_whole(edited, after + "\n")


def _role(cell: nbformat.NotebookNode) -> str:
    """A task's cell goes by its task, since its number changes when a lesson is revised."""
    task = checked_task(cell)
    graded_as = cell.metadata.get("nbgrader", {}).get("grade_id")
    return str(task_cell(*task) if task else graded_as or cell.get("id", ""))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_the_kits(cell_id: str, grade_id: str) -> bool:
    """Both begin with the exercise's name."""
    return "-" in grade_id and grade_id.partition("-")[0] == cell_id.partition("-")[0]
