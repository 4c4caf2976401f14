"""Everything in a student's folder, sorted by kind, with zips opened."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from baserate.lms.archives import BadArchive, Extraction, file_entry
from baserate.portable import long_path, original_name
from baserate.storage import temporary_folder

MAX_FILE_BYTES = 2**20
MAX_TOTAL_BYTES = 2**24
MAX_NOTEBOOK_BYTES = 100 * 2**20
MAX_ENTRIES = 5000
MAX_DEPTH = 20
# nbgrader's exchange writes these beside a submission, and needs them to return feedback.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
# A browser's "save as" adds the second ending.
MODULE_ENDING = re.compile(r"\.py(\.txt)?$", re.IGNORECASE)
_NOTEBOOK_ENDING = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_NOT_THEIRS = frozenset({"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv"})
# Settings, data and leftovers, in which nobody writes an answer.
_NO_ANSWERS = (".cfg", ".csv", ".db", ".ini", ".lock", ".log", ".npy", ".npz", ".pyc", ".toml")
_DOCUMENT_BYTES = 2**18


@dataclass
class Contents:
    """Each dict is by a file's path within the submission."""

    modules: dict[str, bytes] = field(default_factory=dict)
    notebooks: dict[str, bytes] = field(default_factory=dict)
    exchange_files: dict[str, bytes] = field(default_factory=dict)
    # The beginning of each file that the kit does not read, though a person might.
    documents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Why it could not all be read.
    obstacle: str | None = None


def read_contents(folder: Path) -> Contents:
    reader = _Reader()
    try:
        reader.read(long_path(folder), "")
    except (OSError, BadArchive) as error:
        return Contents(obstacle=f"The submission cannot be read: {str(error).rstrip('.')}.")
    return reader.contents


def readable_name(name: str) -> str:
    """A file name may hold bytes that are not text, which JSON cannot."""
    return os.fsencode(name).decode(errors="replace")


class _Reader:
    def __init__(self) -> None:
        self.contents = Contents()
        self._entries = self._module_bytes = self._notebook_bytes = 0

    def read(self, folder: Path, prefix: str) -> None:
        for name, path in self._files(folder, prefix):
            if path.suffix.lower() != ".zip":
                self._sort(name, path)
                continue
            with temporary_folder("baserate-zip-") as scratch:
                extraction = Extraction(scratch / "opened", name)
                extraction.folder.mkdir()
                extraction.run([file_entry(path)])
                self.contents.notes += extraction.notes
                self.read(extraction.folder, f"{name}/")

    def _sort(self, name: str, path: Path) -> None:
        size = path.stat().st_size
        if MODULE_ENDING.search(name) and not path.name.startswith("test_"):
            self._module_bytes += size
            if size > MAX_FILE_BYTES or self._module_bytes > MAX_TOTAL_BYTES:
                raise OSError(f"{name} passes the limit of 1 MB a Python file and 16 MB in all")
            self.contents.modules[name] = path.read_bytes()
        elif _NOTEBOOK_ENDING.search(name) or name in EXCHANGE_FILES:
            self._notebook_bytes += size
            if self._notebook_bytes > MAX_NOTEBOOK_BYTES:
                raise OSError("its notebooks pass the limit of 100 MB")
            is_ours = name in EXCHANGE_FILES
            kind = self.contents.exchange_files if is_ours else self.contents.notebooks
            kind[name] = path.read_bytes()
        elif size and path.suffix.lower() not in _NO_ANSWERS:
            with path.open("rb") as file:
                self.contents.documents[name] = file.read(_DOCUMENT_BYTES)

    def _files(self, folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
        """Shallowest first. Links are noted and never followed."""
        folders = [(prefix, str(folder))]
        for above, parent in folders:
            entries = {entry.name: entry for entry in os.scandir(parent)}
            own_names = sorted((original_name(stored, entries), stored) for stored in entries)
            for own_name, stored in own_names:
                entry = entries[stored]
                name, self._entries = above + readable_name(own_name), self._entries + 1
                if self._entries > MAX_ENTRIES or above.count("/") > MAX_DEPTH:
                    raise OSError(f"over {MAX_ENTRIES} files, or folders over {MAX_DEPTH} deep")
                if entry.name.startswith(".") or entry.name in _NOT_THEIRS:
                    continue
                if entry.is_symlink():
                    self.contents.notes.append(f"{name} is a link, so it was not read.")
                elif entry.is_dir() and not os.path.exists(f"{entry.path}/pyvenv.cfg"):
                    folders.append((f"{name}/", entry.path))
                elif entry.is_file():
                    yield name, Path(entry.path)
