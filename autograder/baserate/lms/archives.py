"""Listing and extracting zips and folders whose contents nobody has vetted."""

import errno
import filecmp
import io
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from baserate.errors import UserError
from baserate.portable import StoredPaths, long_path

STUDENT_BYTES = 2 * 10**9
STUDENT_FILES = 50_000
ZIP_DEPTH = 3
FOLDER_DEPTH = 100
SKIPPED = {"__MACOSX", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints", "__pycache__"}
SKIPPED |= {".git", ".venv", "venv", "site-packages", "node_modules"}
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError)
# What a bad name or offset in an archive causes. A full disk, say, is not the student's doing.
ENTRY_ERRNOS = {errno.ENAMETOOLONG, errno.EEXIST, errno.ENOTDIR, errno.EINVAL, errno.EILSEQ}


class BadArchive(Exception):
    """The message is a sentence that names the archive."""


@dataclass(frozen=True)
class Entry:
    path: PurePosixPath
    kind: Literal["file", "folder", "link"]
    size: int
    open: Callable[[], IO[bytes]]


def is_skipped(name: str) -> bool:
    return name in SKIPPED or name.startswith("._")


def folder_entries(root: Path) -> list[Entry]:
    entries, root = [], long_path(root)
    for parent, folders, files in os.walk(root, onerror=_refuse_unreadable):
        folders[:] = [name for name in folders if not is_skipped(name)]
        for name in folders + [name for name in files if not is_skipped(name)]:
            path = Path(parent, name)
            status = path.lstat()
            inside = PurePosixPath(unicodedata.normalize("NFC", path.relative_to(root).as_posix()))
            entry = Entry(inside, "link", status.st_size, partial(io.FileIO, path))
            if stat.S_ISREG(status.st_mode):
                entry = replace(entry, kind="file")
            elif stat.S_ISDIR(status.st_mode):
                entry = replace(entry, kind="folder")
            entries.append(entry)
    return entries


def file_entry(path: Path) -> Entry:
    return Entry(PurePosixPath(path.name), "file", path.stat().st_size, partial(io.FileIO, path))


def _refuse_unreadable(error: OSError) -> None:
    raise UserError(f"{error.filename}: {error.strerror}.")


@contextmanager
def zip_entries(file: Path, label: str) -> Iterator[list[Entry]]:
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS:
        raise BadArchive(f"{label} is damaged or is not a zip file.") from None
    with archive:
        entries = (_zip_entry(archive, info, label) for info in archive.infolist())
        yield [entry for entry in entries if entry]


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo, label: str) -> Entry | None:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS writes UTF-8 names without setting this flag.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    path = PurePosixPath(name)
    if not path.name or any(map(is_skipped, path.parts)):
        return None
    if path.is_absolute() or ".." in path.parts or re.search(r"^[A-Za-z]:/", name):
        raise BadArchive(f"{label} holds a path that leads outside its folder: {name!r}.")
    if info.flag_bits & 0x1:
        raise BadArchive(f"{label} is encrypted. Zip it again without a password.")
    # Only with these two methods does zipfile keep its memory use bounded.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadArchive(f"{label} uses an unusual compression. Zip it again with Deflate.")
    entry = Entry(path, "file", info.file_size, partial(archive.open, info))
    if stat.S_ISLNK(info.external_attr >> 16):
        return replace(entry, kind="link")
    return replace(entry, kind="folder") if name.endswith("/") else entry


class Extraction:
    """Writes one student's files, expanding their zips, within one allowance."""

    def __init__(self, folder: Path, label: str) -> None:
        self.folder = long_path(folder)
        self.label = label
        self.notes: list[str] = []
        self._written: list[str] = []
        self._copies: dict[Path, int] = {}
        self._stored = StoredPaths()
        self._bytes = self._files = 0

    def run(self, entries: Sequence[Entry]) -> None:
        self._extract(entries, PurePosixPath(), self.label, depth=0)
        unopened = [name for name in self._written if name.lower().endswith(OTHER_ARCHIVES)]
        if unopened and len(unopened) == len(self._written):
            raise BadArchive(f"{', '.join(unopened)} cannot be opened. Ask for a .zip file.")
        self.notes += [f"{name} was not opened: only .zip archives are." for name in unopened]
        if not self._written:
            self.notes.append("No files were submitted.")

    def _extract(
        self, entries: Sequence[Entry], folder: PurePosixPath, label: str, depth: int
    ) -> None:
        if links := [str(entry.path) for entry in entries if entry.kind == "link"]:
            more = f" and {len(links) - 3} more" if len(links) > 3 else ""
            self.notes.append(f"Left out symbolic links: {', '.join(links[:3])}{more}.")
        files = [entry for entry in entries if entry.kind == "file"]
        # zipfile never yields more than an entry's stated size, so this bounds the real bytes.
        self._bytes += sum(entry.size for entry in files)
        self._files += len(files)
        if self._bytes > STUDENT_BYTES or self._files > STUDENT_FILES:
            raise BadArchive(
                f"{label} unpacks to more than the {STUDENT_BYTES / 1e9:g} GB "
                f"or {STUDENT_FILES:,} files allowed for one student."
            )
        if any(len(entry.path.parts) > FOLDER_DEPTH for entry in files):
            raise BadArchive(f"{label} has folders nested more than {FOLDER_DEPTH} deep.")
        # Zips go last, so that a file sent on its own keeps its name.
        for entry in sorted(files, key=_is_zip):
            try:
                self._place(entry, folder / entry.path, depth)
            except (*ZIP_ERRORS, OSError) as error:
                if isinstance(error, OSError) and error.errno not in ENTRY_ERRNOS:
                    raise
                raise BadArchive(f"{label} is damaged: {entry.path} cannot be unpacked.") from None

    def _place(self, entry: Entry, target: PurePosixPath, depth: int) -> None:
        if not _is_zip(entry):
            self._write(entry, self.folder / self._stored.of(target))
            return
        if depth == ZIP_DEPTH:
            raise BadArchive(f"{entry.path} is nested more than {ZIP_DEPTH} zips deep.")
        # A zip is read out of order, and seeking inside another zip starts over each time.
        with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
            copy = Path(scratch, "nested.zip")
            _copy(entry, copy)
            with zip_entries(copy, str(entry.path)) as inner:
                self._extract(inner, target.parent, str(entry.path), depth + 1)

    def _write(self, entry: Entry, wanted: Path) -> None:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        target = wanted
        while target.exists():
            self._copies[wanted] = self._copies.get(wanted, 1) + 1
            target = wanted.with_stem(f"{wanted.stem} ({self._copies[wanted]})")
        _copy(entry, target)
        if target != wanted:
            if filecmp.cmp(target, wanted, shallow=False):
                target.unlink()
                return
            self.notes.append(f"A second, different {entry.path} was saved as {target.name}.")
        self._written.append(target.name)


def _is_zip(entry: Entry) -> bool:
    return entry.path.suffix.lower() == ".zip"


def _copy(entry: Entry, target: Path) -> None:
    with entry.open() as source, target.open("xb") as copy:
        shutil.copyfileobj(source, copy)
