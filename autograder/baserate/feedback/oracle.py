"""What is due for a call that no check made: what all the right answers agree on."""

from collections.abc import Callable
from typing import Any

from baserate.checks.api import expect, raises
from baserate.checks.call_log import Call, CallLog, Proxy, current, following
from baserate.checks.compare import same
from baserate.exercise.catalog import Exercise
from baserate.feedback.shrinking import nudged
from baserate.judge.scoring import Score
from baserate.runner.host import MODULE, LocalHost, NoResult, Start
from baserate.work.program import Program, Source

# What a right answer raises where a docstring says so.
_REFUSAL = ValueError


def replay(call: Call) -> Any:
    """Make the call again, with those that made and fitted its object."""
    return _replay(call)[1]


def _replay(call: Call) -> tuple[Any, Any]:
    owner = _replay(call.after)[0] if call.after else Proxy(MODULE)
    result = current.get().ask(owner, call.name, call.args, call.kwargs)
    return owner if call.after else result, result


def judge_by(call: Call, due: Any, atol: float | None) -> None:
    if due is _REFUSAL:
        with raises(_REFUSAL):
            replay(call)
    else:
        expect(replay(call), due, atol=atol)


class Oracle:
    """The reference and the alternatives are trusted, so they run in the judge's own process."""

    def __init__(self, exercise: Exercise) -> None:
        reference = exercise.reference
        self._hosts = []
        for path in [reference, *sorted(reference.parent.glob("alternatives/*.py"))]:
            sources = {exercise.name: Source(path.name, path.read_bytes())}
            self._hosts.append(host := LocalHost(confined=False))
            host.load(Program(exercise.name, sources, exercise.manifest.allowed_imports))

    def due(self, call: Call) -> Any:
        """The reference's result, or the class of its refusal. None if it has neither."""
        return _outcome(self._hosts[0], call)

    def passes(self, check: Callable[[], object], score: Score) -> bool:
        """Whether the reference does."""
        self._hosts[0].begin(Start("", {}))
        try:
            with following(CallLog(lambda: self._hosts[0], score.kept)):
                check()
        except Exception:
            return False
        return True

    def is_sure_of(self, call: Call, due: Any) -> bool:
        """If not, the input may lie outside the docstring, or several results may be right."""

        def agrees(other: Any) -> bool:
            return other is due if _REFUSAL is due or _REFUSAL is other else same(other, due)

        if not all(agrees(_outcome(host, call)) for host in self._hosts[1:]):
            return False
        near = (self.due(each) for each in nudged(call))
        return due is _REFUSAL or all(each is None or agrees(each) for each in near)


def _outcome(host: LocalHost, call: Call) -> Any:
    host.begin(Start("", {}, explains=True))
    log = CallLog(lambda: host)
    try:
        with following(log):
            result = replay(call)
    except NoResult as failure:
        is_its_own = failure.advice and failure.advice[0].endswith("own_raise")
        return _REFUSAL if is_its_own and _REFUSAL.__name__ in failure.errors else None
    is_odd = isinstance(result, Proxy) or any(each.float_errors for each in log.calls)
    return None if is_odd else result
