"""Running commands against the clock, and writing the rows."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil


def command(words: str) -> list[str]:
    program, *arguments = words.split()
    return [str(Path(sys.executable).with_name(program)), *arguments]


def seconds(words: str, folder: Path) -> float:
    started = time.perf_counter()
    done = subprocess.run(command(words), cwd=folder, capture_output=True, text=True)
    if done.returncode:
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


def faster(what: str, measured: float, against: float, target: float) -> str:
    ratio = against / measured
    return _row(what, measured, against, "s", f"{ratio:.1f}x faster", f"{target}x", ratio >= target)


def at_most(
    what: str, measured: float, against: float, target: float | None, unit: str = "s"
) -> str:
    ratio = measured / against
    goal = f"at most {target}x" if target else ""
    return _row(what, measured, against, unit, f"{ratio:.2f}x", goal, not target or ratio <= target)


def _row(
    what: str, measured: float, against: float, unit: str, ratio: str, goal: str, met: bool
) -> str:
    amounts = f"{measured:.3g} {unit} | {against:.3g} {unit}"
    return f"| {what} | {amounts} | {ratio} | {goal}{'' if met else ' **missed**'} |"
