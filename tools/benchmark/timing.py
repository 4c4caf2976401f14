"""Running commands against the clock."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from baserate.storage import write_whole

REPEATS = 5


def command(words: str) -> list[str]:
    program, *arguments = shlex.split(words)
    return [str(Path(sys.executable).with_name(program)), *arguments]


def seconds(words: str, folder: Path, status: int = 0) -> float:
    started = time.perf_counter()
    done = subprocess.run(command(words), cwd=folder, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{words} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - started


def seconds_and_megabytes(words: str, folder: Path) -> tuple[float, float]:
    """The memory is the peak, over all the processes, of their proportional set size."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command(words), cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    if process.returncode:
        sys.exit(f"{words} failed")
    return time.perf_counter() - started, peak / 1e6


def empty_test(top: Path) -> Path:
    write_whole(top / "empty/test_empty.py", "def test_empty():\n    pass\n")
    return top / "empty"


def in_turns(*timers: Callable[[], float]) -> list[float]:
    """The median of each, from runs that take turns, so that a drift in speed hits them all."""
    runs = [[timer() for timer in timers] for _ in range(REPEATS + 1)][1:]
    return [median(column) for column in zip(*runs, strict=True)]
