"""The one folder that a worker may write to. What it leaves there may be hostile."""

import os
from pathlib import Path

from baserate.runner.limits import SCRATCH_BYTES, SCRATCH_FILES


def is_overfull(scratch: Path) -> bool:
    files, size, folders = 0, 0, [str(scratch)]
    try:
        while folders:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if files > SCRATCH_FILES or size > SCRATCH_BYTES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
    except (FileNotFoundError, NotADirectoryError):  # The worker has just removed it.
        return False
    except OSError:  # Too deep or unreadable, so it could hold anything.
        return True
    return False


def wipe(scratch: Path) -> None:
    """Empty the folder. Subfolders are moved up, so no depth is too great."""
    while entries := list(scratch.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for child in list(entry.iterdir()):
                if child.is_dir() and not child.is_symlink():
                    child.chmod(0o700)
                child.rename(scratch / os.urandom(8).hex())
            entry.rmdir()
