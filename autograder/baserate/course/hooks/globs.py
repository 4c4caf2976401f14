"""nbgrader searches with a course's path as a pattern, so it finds nothing under "ML [2027]"."""

import glob
import importlib
from pathlib import Path
from types import SimpleNamespace

_SEARCHERS = (
    "apps.api", "converters.base", "utils", "exchange.default.collect", "exchange.default.list",
    "exchange.default.release_feedback",
)  # fmt: skip
_folders: set[str] = set()


def take_literally(folder: Path) -> None:
    if glob.escape(str(folder)) != str(folder):
        _folders.add(str(folder))
        for name in _SEARCHERS:
            vars(importlib.import_module(f"nbgrader.{name}"))["glob"] = SimpleNamespace(glob=_glob)


def _glob(pattern: str) -> list[str]:
    folder = max(filter(pattern.startswith, _folders), key=len, default="")
    return glob.glob(glob.escape(folder) + pattern.removeprefix(folder))
