"""A visible check of a promised size, which is quick whether the answer is quick or slow."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from baserate.checks.call_log import TooSlow, current
from baserate.runner.protocol import NoResult

_STEP, _FEWEST_ROWS = 4, 200
# Below this a time is mostly noise. Past this many times the limit, no noise explains a forecast.
_MEASURABLE_SECONDS, _BEYOND_DOUBT = 0.03, 2.5


def keeps_up(
    task: str, rows: int, build: Callable[["np.random.Generator", int], Sequence[Any]]
) -> None:
    """The task must finish in the check's time on the arguments `build(rng, rows)`.

    It is timed on ever more rows, until it is clear which way that goes.
    """
    log, before, where = current.get(), math.inf, ""
    steps = int(math.log(max(rows / _FEWEST_ROWS, 1), _STEP))
    for size in (rows // _STEP**step for step in range(steps, -1, -1)):
        arguments, further = build(np.random.default_rng(0), size), rows / size
        try:
            seconds = log.time(task, arguments)
        except NoResult as failure:
            if failure.kind != "timeout" or not where:
                raise
            raise TooSlow(f"did not finish within {log.seconds:g} s.", where) from None
        if seconds * further**2 < log.seconds:
            return  # It would be in time even if it were quadratic.
        if _forecast(seconds, before, further) > _BEYOND_DOUBT * log.seconds:
            seconds = min(seconds, log.time(task, arguments))
        if (forecast := _forecast(seconds, before, further)) > _BEYOND_DOUBT * log.seconds:
            raise TooSlow(
                f"took {seconds:.2g} s on {size:,} rows, {seconds / before:.0f} times as long as "
                f"on {size // _STEP:,}. At that rate {rows:,} would take about {forecast:,.0f} s, "
                f"and the limit is {log.seconds:g} s.",
                log.where_time_goes(task, arguments),
            )
        # Once it has been stopped, it is too late to look.
        if size < rows and seconds * _STEP**2 > log.seconds / 2:
            where = where or log.where_time_goes(task, arguments)
        before = seconds


def _forecast(seconds: float, before: float, further: float) -> float:
    """For `further` times the rows, as a part that grows with them and one with their square."""
    if seconds < _MEASURABLE_SECONDS or seconds < 0.75 * _STEP * before:
        return 0.0
    # Sorting and the processor's caches also grow a little faster than the rows do.
    is_quadratic = seconds > 1.75 * _STEP * before
    squared = min(seconds, (seconds - _STEP * before) * _STEP / (_STEP - 1)) if is_quadratic else 0
    return (seconds - squared) * further + squared * further**2
