"""A failing example for an answer that passes every visible check.

The hidden check is run again on inputs from a public seed, and the failing call is made smaller.
Only that one call goes to the worker whose reply is shown, so it can give nothing hidden away.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from baserate.checks.api import require
from baserate.checks.call_log import Body, Call, DidNotRaise
from baserate.checks.compare import same
from baserate.checks.inputs import redrawn
from baserate.checks.rules import CHECK_SECONDS, VISIBLE, Check
from baserate.display import show_exactly
from baserate.feedback.examples import expectation
from baserate.feedback.failure import Failure
from baserate.feedback.oracle import Oracle, judge_by, replay
from baserate.feedback.shrinking import neighbours, rarest_label, shrunk, size_of

_PUBLIC_SEEDS = ("example 1", "example 2", "example 3", "example 4")
# A docstring may promise some, though its reference does without.
_ROWS_OF_A_CLASS = 5
_ITEMS_OF_A_HIDDEN_INPUT = 12


@dataclass
class Search:
    check: Check
    # The check's function, and the fixtures that it failed with.
    function: Callable[..., object]
    inputs: Mapping[str, Any]
    # Each call that it made with those, written exactly.
    hidden_calls: Collection[str]
    kept: Callable[[str], bool]
    oracle: Oracle
    # Runs a check on the answer, which has seen no hidden input. Gives None if it passes.
    run: Callable[[Check, Body], Failure | None]

    def public_failure(self) -> Failure | None:
        is_slow = self.check.seconds > CHECK_SECONDS
        seeds = _PUBLIC_SEEDS[:1] if is_slow else _PUBLIC_SEEDS
        for seed in seeds:
            inputs = {name: redrawn(value, seed) for name, value in self.inputs.items()}
            found = self._on(inputs)
            if found and found.status == "timeout":
                return None
            if found is None or found.call is None:
                continue
            body = self._by_value(found, found.call)
            body = body or self._by_property(self._on_less(inputs, found))
            if body and (failure := self.run(replace(self.check, part=VISIBLE), body)):
                return failure
        return None

    def _by_value(self, found: Failure, call: Call) -> Body | None:
        """Where one result is right, the right answers can judge a smaller call."""
        oracle, mismatch = self.oracle, found.mismatch
        expected, atol = oracle.expected(call), mismatch.atol if mismatch else None
        is_a_property = found.complaint and not isinstance(found.error, DidNotRaise)
        if expected is None or is_a_property:
            return None
        if mismatch and not (mismatch.got is call.result and same(expected, mismatch.expected)):
            return None  # The check compares only a part of the result.

        def still_fails(candidate: Call) -> bool:
            its = oracle.expected(candidate)
            if its is None or isinstance(its, type) != isinstance(expected, type):
                return False
            failure = self.run(self.check, partial(judge_by, candidate, its, atol))
            is_alike = failure is not None and failure.summary == found.summary
            return is_alike and oracle.is_sure_of(candidate, its)

        began_hidden = self._is_hidden(call)
        # Two labels can tie on fewer rows, and then either is right.
        if call.name != "predict":
            call = shrunk(call, still_fails)
        # An answer could steer the shrinking, to be shown most of a hidden input.
        if began_hidden and size_of(call) > _ITEMS_OF_A_HIDDEN_INPUT:
            return None
        if self._is_hidden(call):
            others = (each for each in neighbours(call) if not self._is_hidden(each))
            if (other := next(filter(still_fails, others), None)) is None:
                return None
            call = other
        elif not mismatch and call is found.call and not oracle.is_sure_of(call, expected):
            return None
        return partial(judge_by, call, oracle.expected(call), atol)

    def _on(self, inputs: dict[str, Any]) -> Failure | None:
        return self.run(self.check, partial(self.function, **inputs))

    def _on_less(self, inputs: dict[str, Any], found: Failure) -> Failure:
        """The check itself judges one smaller case, which is fair if the reference passes it."""
        smallest = found

        def still_fails(name: str, fewest_rows: int, case: Call) -> bool:
            nonlocal smallest
            if fewest_rows and rarest_label(case) < fewest_rows:
                return False
            less = inputs | {name: [case.args]}
            if not self.oracle.passes(partial(self.function, **less), self.kept):
                return False
            failure = self._on(less)
            if failure is None or _gist(failure) != _gist(found):
                return False
            smallest = failure
            return True

        for name, cases in inputs.items():
            if isinstance(cases, list) and all(type(case) is tuple for case in cases):
                calls = (Call(None, "", case, {}) for case in cases)
                if first := next(filter(partial(still_fails, name, 0), calls), None):
                    fewest = min(rarest_label(first), _ROWS_OF_A_CLASS)
                    shrunk(first, partial(still_fails, name, fewest))
                    break
        return smallest

    def _by_property(self, found: Failure) -> Body | None:
        """The check's own complaint stands, if the call alone gives the same result again."""
        call = found.call
        if call is None or self._is_hidden(call):
            return None
        complaint = found.complaint or expectation(found) or self.check.behaviour

        def again() -> None:
            require(show_exactly(replay(call)) != show_exactly(call.result), complaint)

        return again

    def _is_hidden(self, call: Call) -> bool:
        """A check's literal inputs are the same under every seed."""
        return call.text(show_exactly) in self.hidden_calls


def _gist(failure: Failure) -> tuple[str, list[str]]:
    return failure.summary, re.findall(r"[A-Za-z]{3,}", failure.complaint)
