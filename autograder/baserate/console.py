"""Printing that works wherever the output goes."""

import io
import os
import sys
from pathlib import Path


def prepare_streams() -> None:
    """Windows gives a pipe or a file an old code page, which lacks most of the world's letters."""
    is_chosen = bool(os.environ.get("PYTHONIOENCODING", "").partition(":")[0])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if is_chosen or stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # Or cmd prints colours as their codes.


def shown_path(path: Path) -> str:
    """From the current folder, unless it is on another of Windows's drives."""
    try:
        return os.path.relpath(path)
    except ValueError:
        return str(path)
