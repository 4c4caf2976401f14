"""The right result of a call that no check made: what all the right answers agree on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from baserate.checks.api import expect, raises
from baserate.checks.call_log import Body, Call, CallLog, Proxy, current, following
from baserate.checks.compare import same
from baserate.checks.rules import CHECK_SECONDS
from baserate.exercise.catalog import Exercise
from baserate.feedback.shrinking import nudged
from baserate.runner.answer import Answer
from baserate.runner.plotting import is_plotting
from baserate.runner.protocol import MODULE, Host, NoResult, Start
from baserate.runner.runner import Runner
from baserate.work.program import Program, Script, Source

# What a right answer raises where a docstring says so.
_REFUSAL = ValueError


def replay(call: Call) -> Any:
    """Make the call again, with those that made and fitted its object."""
    return _replay(call)[1]


def _replay(call: Call) -> tuple[Any, Any]:
    owner = _replay(call.after)[0] if call.after else Proxy(MODULE)
    result = current.get().ask(owner, call.name, call.args, call.kwargs)
    return owner if call.after else result, result


def judge_by(call: Call, expected: Any, atol: float | None) -> None:
    if expected is _REFUSAL:
        with raises(_REFUSAL):
            replay(call)
    else:
        expect(replay(call), expected, atol=atol)


class Oracle:
    """The reference and the alternatives take turns in a worker that no student's code is in."""

    def __init__(self, exercise: Exercise, runner: Runner) -> None:
        paths = [exercise.reference, *sorted(exercise.solution.glob("alternatives/*.py"))]
        sources = [Source(path.name, path.read_bytes()) for path in paths]
        allowed = exercise.manifest.allowed_imports
        self._reference, *self._alternatives = (
            Program(exercise.name, Script(source.filename, exercise.name, (source,)), allowed)
            for source in sources
        )
        self._answer = Answer(self._reference, [source.code for source in sources])
        self._answer.plots = any(map(is_plotting, allowed))
        self._runner = runner

    def expected(self, call: Call) -> Any:
        """The reference's result, or the class of its refusal. None if it has neither."""
        return self._outcome(self._reference, call)

    def passes(self, check: Body, kept: Callable[[str], bool]) -> bool:
        """Whether the reference does."""
        try:
            with following(CallLog(partial(self._host, self._reference), kept)):
                check()
        except Exception:
            return False
        return True

    def is_sure_of(self, call: Call, expected: Any) -> bool:
        """If not, the input may lie outside the docstring, or several results may be right."""

        def agrees(other: Any) -> bool:
            if expected is _REFUSAL or other is _REFUSAL:
                return other is expected
            return same(other, expected)

        if not all(agrees(self._outcome(program, call)) for program in self._alternatives):
            return False
        near = (self.expected(each) for each in nudged(call))
        return expected is _REFUSAL or all(each is None or agrees(each) for each in near)

    def _outcome(self, program: Program, call: Call) -> Any:
        log = CallLog(partial(self._host, program))
        try:
            with following(log):
                result = replay(call)
        except NoResult as failure:
            is_its_own = failure.advice and failure.advice[0].endswith("own_raise")
            return _REFUSAL if is_its_own and _REFUSAL.__name__ in failure.classes else None
        is_odd = isinstance(result, Proxy) or any(each.float_errors for each in log.calls)
        return None if is_odd else result

    def _host(self, program: Program) -> Host:
        start = Start("", {}, CHECK_SECONDS, is_public=True)
        self._runner.hold(self._answer, start, program)
        return self._runner
