"""`install.sh` and all that it reads: the kit, and the versions that it runs with here."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, requires
from pathlib import Path

from baserate.exercise.catalog import KIT
from baserate.exercise.kit import KIT_FOLDER, needs_of, with_the_kit

Entries = dict[str, str | bytes]
PYTHON = "/opt/baserate/bin/python"


def installation(kit_files: Iterable[Path], teaching: bool) -> Entries:
    """`kit_files` are those of the kit's own exercises and data sets that go with it."""
    needs = (line.partition(";") for line in requires("baserate") or [])
    extras = [need for need, _, marker in needs if teaching and "teach" in marker]
    bundled = f"{KIT_FOLDER}/baserate/bundled"
    return {
        "install.sh": script(Path(__file__).with_name("install.sh")),
        "python-version.txt": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "pins.txt": "".join(f"{pin}\n" for pin in _pins([*needs_of("baserate"), *extras])),
        "extras.txt": "".join(f"{need}\n" for need in extras),
        **dict(with_the_kit("", {})),
        **{f"{bundled}/{p.relative_to(KIT).as_posix()}": p.read_bytes() for p in kit_files},
    }


def script(path: Path) -> bytes:
    """Git on Windows may have given it line endings that no shell reads."""
    return path.read_text("utf-8").encode()


def _pins(needs: list[str]) -> list[str]:
    """As constraints, so that what only this system needs is not installed there."""
    versions: dict[str, str] = {}
    while needs:
        with suppress(PackageNotFoundError):
            found = distribution(re.split(r"[^\w.-]", needs.pop())[0])
            if found.name not in versions:
                versions[found.name] = found.version.partition("+")[0]
                needs += needs_of(found.name)
    return sorted(f"{name}=={version}" for name, version in versions.items())
