"""A failing example for an answer that passes every visible check.

The hidden check is run again on inputs from a public seed, and the failing call is made smaller.
Only that one call goes to the worker whose reply is shown, so it can give nothing hidden away.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pytest

from baserate.checks.api import require
from baserate.checks.call_log import Call
from baserate.checks.compare import same
from baserate.checks.fixtures import CHECK
from baserate.checks.inputs import redrawn
from baserate.checks.rules import CHECK_SECONDS, VISIBLE, Check
from baserate.display import show_exactly
from baserate.feedback.oracle import judge_by, replay
from baserate.feedback.shrinking import neighbours, rarest_label, shrunk, size_of
from baserate.judge.collecting import run_check
from baserate.judge.judge import Judge
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.runner.host import Host

_PUBLIC_SEEDS = ("example 1", "example 2", "example 3", "example 4")
# A docstring may promise some, though its reference does without.
_ROWS_OF_A_CLASS = 5
_ITEMS_OF_A_HIDDEN_INPUT = 12


@dataclass
class Search:
    """`find_host` gives a worker with the answer, as it was judged for a check."""

    judge: Judge
    item: pytest.Function
    score: Score
    find_host: Callable[[Check], Host]

    @property
    def check(self) -> Check:
        return self.item.stash[CHECK]

    def example(self) -> Verdict | None:
        self.judge.sandbox.dismiss()
        for seed in _PUBLIC_SEEDS[: None if self.check.seconds <= CHECK_SECONDS else 1]:
            given = self.judge.arguments[self.item]
            inputs = {name: redrawn(value, seed) for name, value in given.items()}
            found = self._on(inputs)
            if found.status == "timeout":
                return None
            if found.call and (
                body := self._by_value(found, found.call)
                or self._by_property(self._on_less(inputs, found))
            ):
                self.judge.sandbox.dismiss()
                verdict = self._run(body, replace(self.check, part=VISIBLE))
                self.judge.sandbox.dismiss()
                if verdict.status != "passed":
                    return verdict
        return None

    def _by_value(self, found: Verdict, call: Call) -> Callable[[], None] | None:
        """Where one result is right, the right answers can judge a smaller call."""
        oracle, comparison = self.judge.oracle(self.check.exercise), found.comparison
        due, atol = oracle.due(call), comparison.atol if comparison else None
        is_whole = not comparison or (
            comparison.got is call.result and same(due, comparison.expected)
        )
        is_a_property = found.complaint and not found.due
        if due is None or not is_whole or is_a_property:
            return None

        def still_fails(candidate: Call) -> bool:
            its = oracle.due(candidate)
            if its is None or isinstance(its, type) != isinstance(due, type):
                return False
            verdict = self._run(partial(judge_by, candidate, its, atol), self.check)
            is_alike = (verdict.change or verdict).summary == found.summary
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
        elif not comparison and call is found.call and not oracle.is_sure_of(call, due):
            return None
        return partial(judge_by, call, oracle.due(call), atol)

    def _on(self, inputs: dict[str, Any]) -> Verdict:
        found = self._run(partial(self.item.obj, **inputs), self.check)
        return found.change or found if found.status == "passed" else found

    def _on_less(self, inputs: dict[str, Any], found: Verdict) -> Verdict:
        """The check itself judges one smaller case, which is fair if the reference passes it."""
        oracle, smallest = self.judge.oracle(self.check.exercise), [found]

        def still_fails(name: str, case: Call) -> bool:
            less = inputs | {name: [case.args]}
            if not oracle.passes(partial(self.item.obj, **less), self.score):
                return False
            verdict = self._on(less)
            is_alike = _gist(verdict) == _gist(found)
            smallest.extend([verdict] * is_alike)
            return is_alike

        for name, cases in inputs.items():
            if isinstance(cases, list) and all(type(case) is tuple for case in cases):
                fails = partial(still_fails, name)
                if first := next(filter(fails, (Call(None, "", c, {}) for c in cases)), None):
                    fewest = min(rarest_label(first), _ROWS_OF_A_CLASS)
                    shrunk(first, lambda c: rarest_label(c) >= fewest and fails(c))  # noqa: B023
                    break
        return smallest[-1]

    def _by_property(self, found: Verdict) -> Callable[[], None] | None:
        """The check's own complaint stands, if the call alone gives the same result again."""
        call = found.call
        if call is None or self._is_hidden(call):
            return None

        def again() -> None:
            is_the_same = show_exactly(replay(call)) == show_exactly(call.result)
            require(not is_the_same, found.complaint or found.due or self.check.behaviour)

        return again

    def _is_hidden(self, call: Call) -> bool:
        """A check's literal inputs are the same under every seed."""
        return call.text(show_exactly) in self.judge.hidden_calls(self.check)

    def _run(self, body: Callable[[], None], check: Check) -> Verdict:
        verdict, _ = run_check(check, body, partial(self.find_host, check), self.score)
        if verdict.status in ("timeout", "crashed"):
            self.judge.sandbox.dismiss()
        return verdict


def _gist(verdict: Verdict) -> tuple[str, list[str]]:
    return verdict.summary, re.findall(r"[A-Za-z]{3,}", verdict.complaint)
