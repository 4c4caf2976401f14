"""Starting a judge's process. This imports little, so that a command can do it first of all."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from baserate.startup import PROCESS_SETTINGS

_spare: "list[subprocess.Popen[bytes]]" = []


def new_judge() -> "subprocess.Popen[bytes]":
    """It knows nothing until it is sent a suite."""
    try:
        return _spare.pop()
    except IndexError:
        return _spawn()


@contextmanager
def judge_started_ahead() -> Iterator[None]:
    """The next judge imports its libraries on another core, while this process imports its own."""
    _spare.append(process := _spawn())
    try:
        yield
    finally:
        if process in _spare:
            _spare.remove(process)
            with process:
                process.kill()


def _spawn() -> "subprocess.Popen[bytes]":
    environment = os.environ | PROCESS_SETTINGS
    kit = Path(__file__).parents[2]
    if kit.name not in ("site-packages", "dist-packages"):  # In Colab it is only unpacked.
        paths = filter(None, [str(kit), os.environ.get("PYTHONPATH")])
        environment["PYTHONPATH"] = os.pathsep.join(paths)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "baserate.judge.serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,  # Ctrl-C reaches only the process that saves results.
    )
