"""Reading and writing files so that an interruption leaves the old file or the new one."""

import os
import re
import sys
import tempfile
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from baserate.errors import UserError
from baserate.portable import long_path

T = TypeVar("T")


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace `path` in one step, making its folder if need be."""
    with _replacing(path, mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def write_zip(
    path: Path, entries: Iterable[tuple[str | ZipInfo, str | bytes]], mode: int = 0o666
) -> None:
    if path.suffix.lower() != ".zip":
        raise UserError(f"{path}: the name must end in .zip")
    with _replacing(path, mode) as file, ZipFile(file, "w") as archive:
        for name, content in entries:
            archive.writestr(name, content, ZIP_DEFLATED)


@contextmanager
def _replacing(path: Path, mode: int) -> Iterator[IO[bytes]]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
        partial.replace(path)
    except OSError as error:
        cause = error.strerror
        if sys.platform == "win32" and isinstance(error, PermissionError) and path.is_file():
            cause = f"{cause}. If it is open in another program, such as Excel, close it there"
        raise OSError(error.errno, cause, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def temporary_folder(prefix: str) -> Iterator[Path]:
    """For students' files, whose paths may be of any length."""
    parent = long_path(Path(tempfile.gettempdir()))
    with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder:
        yield Path(folder)


def files_in(folder: Path) -> dict[str, Path]:
    """By their paths from it, at any depth, without the hidden ones and Python's caches."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)", name)
    }


def holds(path: Path, text: str) -> bool:
    """Whether the file is just this text, even if Git or an editor gave it Windows's line ends."""
    return path.exists() and path.read_bytes().splitlines() == text.encode().splitlines()


def read_stored(path: Path, shape: type[T]) -> T | None:
    """A JSON file that the kit wrote, if it has written one."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape) if path.exists() else None
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged, or from a later version: {error}") from None


def read_toml(path: Path, shape: type[T]) -> T:
    """Read a TOML file into `shape`. A mistake is reported with its file and field."""
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), shape)
    except UnicodeDecodeError:
        raise UserError(f"{path}: save this file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {str(error).replace('`$.', '`')}") from None
