"""A visible check of a promised size, which is quick whether the answer is quick or slow."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from baserate.checks.trail import TooSlow, current

_STEP, _FEWEST_ROWS = 4, 200
# Below this a time is mostly noise. Past this many times the limit, no noise explains a forecast.
_MEASURABLE_SECONDS, _BEYOND_DOUBT = 0.03, 2.5


def keeps_up(
    task: str, rows: int, build: Callable[["np.random.Generator", int], Sequence[Any]]
) -> None:
    """The task must finish in the check's time on the arguments `build(rng, rows)`.

    It is timed on ever more rows, until it is clear which way that goes.
    """
    trail, before = current.get(), math.inf
    steps = int(math.log(max(rows / _FEWEST_ROWS, 1), _STEP))
    for size in (rows // _STEP**step for step in range(steps, -1, -1)):
        arguments, further = build(np.random.default_rng(0), size), rows / size
        seconds = trail.time(task, arguments)
        if seconds * further**2 < trail.seconds:
            return  # It would be in time even if it were quadratic.
        if _is_hopeless(seconds, before, further, trail.seconds):
            seconds = min(seconds, trail.time(task, arguments))
        if _is_hopeless(seconds, before, further, trail.seconds):
            raise TooSlow(
                f"took {seconds:.2g} s on {size:,} rows, {seconds / before:.0f} times as long as "
                f"on {size // _STEP:,}. At that rate {rows:,} would take about "
                f"{_forecast(seconds, before, further):,.0f} s, and the limit is {trail.seconds:g} "
                "s.",
                trail.where_time_goes(
                    task, build(np.random.default_rng(0), _to_trace(size, seconds))
                ),
            )
        before = seconds


def _is_hopeless(seconds: float, before: float, further: float, limit: float) -> bool:
    is_quadratic = seconds > _MEASURABLE_SECONDS and seconds > 2.5 * _STEP * before
    return is_quadratic and _forecast(seconds, before, further) > _BEYOND_DOUBT * limit


def _forecast(seconds: float, before: float, further: float) -> float:
    return float(seconds * further ** min(math.log(seconds / before, _STEP), 2))


def _to_trace(size: int, seconds: float) -> int:
    """Following each line takes many times as long, so it is done on fewer rows."""
    return max(_FEWEST_ROWS, int(size * min(1, math.sqrt(_MEASURABLE_SECONDS / seconds))))
