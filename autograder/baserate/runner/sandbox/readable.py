"""The files that an answer may read: Python, and the libraries that this process has imported."""

import os
import re
import site
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

TIME_ZONES = (Path("/etc/localtime"), Path("/usr/share/zoneinfo"))


def python_and_libraries() -> set[Path]:
    found = {Path(os.__file__).parent, *(Path(p) for p in sys.path if p.endswith("lib-dynload"))}
    for name, module in list(sys.modules.items()):
        is_library = name not in sys.stdlib_module_names and name not in ("baserate", "__main__")
        if is_library and "." not in name:
            if folders := vars(module).get("__path__"):
                found.update(map(Path, folders))
            elif file := vars(module).get("__file__"):
                found.add(Path(file))
    return found


def shared_library_folders() -> set[Path]:
    return {
        Path(line.split(maxsplit=5)[-1]).parent
        for line in Path("/proc/self/maps").read_text().splitlines()
        if re.search(r"\.so[.\d]*$", line)
    }


def open_parts(roots: Iterable[Path], secrets: Sequence[Path]) -> Iterator[Path]:
    """Whole trees that cover `roots`, but for the secrets and the other installed libraries."""
    installs = site.getsitepackages([sys.base_prefix])
    installs += [entry for entry in sys.path if entry.endswith("-packages")]
    closed = {path.resolve() for path in (*map(Path, installs), *secrets)}
    above = {folder for path in closed for folder in path.parents}
    for root in roots:
        yield from _without(root.resolve(), closed, above)


def _without(path: Path, closed: set[Path], above: set[Path]) -> Iterator[Path]:
    if path in closed or not os.path.exists(path):
        return
    if path not in above:
        yield path
        return
    for child in path.iterdir():
        if child.is_file() or not child.is_symlink():
            yield from _without(child, closed, above)
