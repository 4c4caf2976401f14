"""The wall around files where there is no Landlock: root becomes another user, in a root folder
that holds only what an answer may read.

Permissions alone would leave open whatever is readable by all, and closing that would change the
user's files. Nothing is mounted, because a container's root may not mount.
"""

import ctypes
import os
import re
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from baserate.runner.sandbox.readable import TIME_ZONES, open_parts, python_and_libraries
from baserate.runner.sandbox.system import JAILED_USER

_PYTHONS_TESTS = str(Path(os.__file__).resolve().with_name("test"))
_NEVER_IMPORTED = (".a", ".opt-1.pyc", ".opt-2.pyc")


def furnish(scratch: Path, secrets: Sequence[Path]) -> None:
    """Fill the folder above `scratch`, so that each file keeps its path once that is the root."""
    jail, roots = scratch.parent, {*python_and_libraries(), *TIME_ZONES}
    umask = os.umask(0o022)
    jail.chmod(0o755)
    for file in {file for part in open_parts(roots, secrets) for file in _files_in(str(part))}:
        _bring(file, f"{jail}{file}")
        # Loaded now, an extension finds the system's libraries, and the jail needs none of them.
        if re.search(r"\.(cpython-[\w-]+|abi3)\.so$", file):
            with suppress(OSError):
                ctypes.CDLL(file)
    inside = Path("/", scratch.name)
    links = {root: root.resolve() for root in sorted(roots)} | {Path(os.environ["HOME"]): inside}
    for name, target in links.items():
        if name != target:
            _link(Path(f"{jail}{name}"), target, jail)
    _add_null_device(Path(f"{jail}{os.devnull}"), inside, jail)
    os.chown(scratch, JAILED_USER, JAILED_USER)
    os.umask(umask)


def enter(scratch: Path) -> None:
    os.chroot(scratch.parent)
    os.chdir(f"/{scratch.name}")
    os.setgroups([])
    os.setresgid(JAILED_USER, JAILED_USER, JAILED_USER)
    os.setresuid(JAILED_USER, JAILED_USER, JAILED_USER)


def _files_in(path: str) -> Iterator[str]:
    if os.path.islink(path) or not os.path.isdir(path):
        if not path.endswith(_NEVER_IMPORTED):
            yield path
    elif path != _PYTHONS_TESTS:
        for name in os.listdir(path):
            yield from _files_in(f"{path}/{name}")


def _bring(file: str, place: str) -> None:
    """A hard link shares the file's permissions, so it serves only if they are right already."""
    os.makedirs(os.path.dirname(place), exist_ok=True)
    status = os.lstat(file)
    is_read_only = status.st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH
    if is_read_only and JAILED_USER not in (status.st_uid, status.st_gid):
        with suppress(OSError):
            os.link(file, place, follow_symlinks=False)
            return
    shutil.copyfile(file, place, follow_symlinks=False)
    # Or Python would take the cached bytecode for stale.
    os.utime(place, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)


def _link(place: Path, target: Path, jail: Path) -> None:
    # Seen from out here, a link that is already in the jail leads out of it.
    if place.parent.resolve().is_relative_to(jail) and not os.path.lexists(place):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(target)


def _add_null_device(place: Path, scratch: Path, jail: Path) -> None:
    place.parent.mkdir(exist_ok=True)
    try:
        os.mknod(place, stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        place.chmod(0o666)
        place.read_bytes()
    except OSError:  # Devices are not allowed here. A plain file must not outlast its worker.
        place.unlink(missing_ok=True)
        _link(place, scratch / ".null", jail)
