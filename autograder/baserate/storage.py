"""Reading and writing files so that an interruption leaves the old file or the new one."""

import os
import tomllib
from pathlib import Path
from typing import TypeVar

import msgspec

from baserate.errors import UserError

T = TypeVar("T")


def write_whole(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Replace `path` in one step, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_toml(path: Path, shape: type[T]) -> T:
    """Read a TOML file into `shape`. A mistake is reported with its file and field."""
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), shape)
    except UnicodeDecodeError:
        raise UserError(f"{path}: save this file as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {str(error).replace('`$.', '`')}") from None
