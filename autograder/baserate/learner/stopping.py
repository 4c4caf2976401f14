"""Making an answer give up in the middle of a call."""

import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

from baserate.runner.restrictions import MODULE_PREFIX


class Stopped(BaseException):
    pass


def answers_frames(frame: FrameType | None) -> Iterator[FrameType]:
    """Those of a stack that run the learner's own code, innermost first."""
    while frame:
        if frame.f_globals.get("__name__", "").startswith(MODULE_PREFIX):
            yield frame
        frame = frame.f_back


def stop_at_every_line(frame: FrameType | None) -> None:
    """A bare `except:` swallows the first exception, so the next line run raises another."""
    for each in answers_frames(frame):
        each.f_trace = _stop
    sys.settrace(lambda *event: None)


def _stop(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise Stopped
    return _stop
