"""File names and paths that Windows and macOS can store as well as Linux."""

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path, PurePosixPath

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_DEVICE = re.compile(r"(aux|con|conin\$|conout\$|nul|prn|(com|lpt)[0-9¹²³]) *(?=\.|$)", re.I)
# File systems allow 255. The rest is room for a mark or a copy's number.
_NAME_BYTES = 220
_MARK = " (renamed)"
_MARKED = re.compile(rf"(\.*[^.]*?)(?:{re.escape(_MARK)})+(\..*)?")


def plain_name(name: str) -> str:
    """Without the characters, the ending or the length that some system refuses."""
    name = _FORBIDDEN.sub("_", name).rstrip(". ") or "_"
    if len(os.fsencode(name)) <= _NAME_BYTES:
        return name
    ending = os.path.splitext(name)[1][:10]
    start = os.fsencode(name)[: _NAME_BYTES - len(os.fsencode(ending))].decode(errors="ignore")
    return (start + ending).rstrip(". ") or "_"


def id_for_this_system(id: str) -> str:
    """An id names a folder. Only Windows changes any, so that a course elsewhere keeps its ids."""
    if sys.platform != "win32":
        return id
    name = plain_name(id)
    return name if not (device := _DEVICE.match(name)) else f"{device[1]}_{name[device.end() :]}"


class StoredPaths:
    """Where each path of one upload is kept. It is the same on every system.

    Code may import a file named aux.py, or both Tools.py and tools.py. Such a name gets a mark,
    which `original_name` takes off again.
    """

    def __init__(self) -> None:
        self._spellings: dict[tuple[PurePosixPath, str], str] = {}

    def of(self, path: PurePosixPath) -> PurePosixPath:
        stored = PurePosixPath()
        for name in map(plain_name, path.parts):
            while (
                _DEVICE.match(name)
                or self._spellings.setdefault((stored, _without_case(name)), name) != name
            ):
                name = re.sub(r"^\.*[^.]*", rf"\g<0>{_MARK}", name)
            stored /= name
        return stored


def original_name(name: str, neighbours: Collection[str]) -> str:
    """A name that merely looks marked is left as it is."""
    if not (marked := _MARKED.fullmatch(name)):
        return name
    original = marked.expand(r"\1\2")
    clashes = _without_case(original) in map(_without_case, neighbours)
    return original if original not in neighbours and (clashes or _DEVICE.match(original)) else name


def _without_case(name: str) -> str:
    return name.upper().casefold()  # Windows compares capitals, so there ı is i.


def long_path(path: Path) -> Path:
    """The same place, in a form below which Windows allows more than 260 characters."""
    whole = os.path.abspath(path)
    if sys.platform != "win32" or whole.startswith("\\\\?\\"):
        return path
    return Path(f"\\\\?\\UNC{whole[1:]}" if whole.startswith("\\\\") else f"\\\\?\\{whole}")
