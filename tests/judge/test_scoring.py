"""From verdicts to points, with no answer run."""

import pytest

from baserate.checks.rules import Check
from baserate.exercise.catalog import Task
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from support import EXERCISES

EXERCISE = EXERCISES["pr_auc"]
PASSED, FAILED = Verdict("passed"), Verdict("failed")


def rule(part, core=False, weight=1, needs=(), large=False):
    return Check(EXERCISE, "task", part, part, f"It keeps {part}.", large, 5, core, weight, needs)


CHECKS = [
    rule("integers", core=True),
    rule("booleans", core=True),
    rule("ties", weight=3),
    rule("split ties", needs=("ties",)),
    rule("scale", large=True),
    rule("figures", large=True),
]


def scored(checks=CHECKS, points=12, **verdicts):
    """The result, and the parts that were run. Every part that is not named passes."""
    score, run = Score(EXERCISE, Task("task", points), checks), []
    for check in checks:
        if score.needs(check):
            run.append(check.part)
            score.add(check, verdicts.get(check.part, PASSED))
    return score.result(), run


def outcomes(result):
    return {each.rule: each.outcome for each in result.rules if each.outcome != "kept"}


def test_a_right_answer_runs_every_check_for_full_points():
    result, run = scored()
    assert (result.status, result.points, len(run)) == ("passed", 12, len(CHECKS))
    assert [each.max_points for each in result.rules] == [3, 3, 3, 1, 1, 1]


def test_a_wrong_core_earns_nothing_and_ends_the_checks():
    result, run = scored(integers=FAILED, booleans=FAILED)
    assert (result.points, run) == (0, ["integers", "booleans"])
    assert outcomes(result)["ties"] == "not_reached"


def test_either_part_of_the_core_lets_the_rules_earn():
    result, _ = scored(integers=FAILED)
    assert (result.points, outcomes(result)) == (9, {"integers": "broken", "figures": "excused"})


def test_a_broken_rule_excuses_those_that_would_charge_for_it_again():
    result, run = scored(ties=FAILED)
    assert (result.points, run[-1]) == (9, "scale")
    assert outcomes(result) == {"ties": "broken", "split ties": "excused", "figures": "excused"}


def test_a_hang_in_the_core_is_paid_for_once():
    result, run = scored(integers=Verdict("timeout"))
    assert (result.status, result.points, run) == ("timeout", 0, ["integers"])


def test_running_out_of_time_on_the_figures_costs_the_scale_rule():
    result, _ = scored(figures=Verdict("timeout", is_out_of_resources=True))
    assert (result.points, result.status) == (11, "timeout")
    assert outcomes(result) == {"scale": "broken"}


def test_changing_an_argument_costs_once_however_many_checks_see_it():
    changing = Verdict("passed", could_change=True, change=FAILED)
    result, _ = scored(integers=changing, ties=changing)
    assert outcomes(result) == {"unchanged": "broken"} and 11 < result.points < 12


def test_a_task_with_some_points_is_not_left_to_do():
    assert scored(booleans=Verdict("todo"))[0].status == "failed"
    assert scored(integers=Verdict("todo"), booleans=Verdict("todo"))[0].status == "todo"


@pytest.mark.parametrize("points", [0.05, 0.33, 1, 4.67, 1000])
@pytest.mark.parametrize("weights", [[], [1], [3, 1], [1] * 7, [6, 3, 3, 2, 2] + [1] * 9])
def test_each_rule_is_worth_something_and_all_together_at_most_half(points, weights):
    further = [rule(str(number), weight=weight) for number, weight in enumerate(weights)]
    shares = [each.max_points for each in scored(CHECKS[:2] + further, points)[0].rules]
    assert sum(shares) == pytest.approx(points) and min(shares) > 0
    assert sum(shares[:2]) >= points / 2 - 1e-9
