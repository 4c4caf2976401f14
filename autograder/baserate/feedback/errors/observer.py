"""Watches one call of an answer whose input is public, so that all it finds may be shown."""

import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any

from baserate.feedback.errors.advice import advice_on
from baserate.feedback.errors.context import ErrorContext
from baserate.feedback.errors.floats import cause_of
from baserate.feedback.errors.hot_line import advice_for, hottest_line
from baserate.feedback.errors.values import Advice
from baserate.work.program import Program
from baserate.work.reading import parse

_MAX_FLOAT_ERRORS = 3


class Observer:
    def __init__(self, program: Program) -> None:
        self._program = program
        # NumPy's warnings in this call, in order, each with its line.
        self.float_errors: list[str] = []

    def listen_to_numpy(self) -> None:
        """Until the answer's restrictions end, which put the warnings back as they were."""
        warnings.simplefilter("always", RuntimeWarning)
        warnings.showwarning = self._note

    def explain(self, error: BaseException) -> tuple[list[str], Advice | None]:
        """The variables of the line that raised, and what the error means."""
        steps: list[tuple[FrameType, int, int]] = []
        step = error.__traceback__
        while step:
            steps, step = [(step.tb_frame, step.tb_lasti, step.tb_lineno), *steps], step.tb_next
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            if context := next(filter(None, (self._context(*each) for each in steps)), None):
                return context.variables(), advice_on(error, context)
        return [], None

    def where_time_goes(self, run: Callable[[], object]) -> str:
        (filename, line), share = hottest_line(run) or (("", 0), 0.0)
        if (source := self._program.source_named(filename)) is None:
            return ""
        most = "Most" if share > 0.5 else "The largest part"
        place = f"{Path(filename).name}, line {line}: `{source.line(line)}`"
        return f"{most} of the time goes to {place}. {advice_for(parse(source.python), line)}"

    def _context(self, frame: FrameType, instruction: int, line: int) -> ErrorContext | None:
        source = self._program.source_named(frame.f_code.co_filename)
        return ErrorContext(source, frame, instruction) if source else None

    def _note(self, message: Warning | str, *where: Any, **more: Any) -> None:
        if len(self.float_errors) == _MAX_FLOAT_ERRORS or not isinstance(message, RuntimeWarning):
            return
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            frames = traceback.walk_stack(sys._getframe())
            contexts = (self._context(frame, frame.f_lasti, line) for frame, line in frames)
            if context := next(filter(None, contexts), None):
                place = f"{Path(context.frame.f_code.co_filename).name}, line {context.line}"
                self.float_errors.append(f"In {place}, {cause_of(str(message), context)}")
