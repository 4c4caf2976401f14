"""Grading one submission in Gradescope's container: first the preview, then the points."""

import time
from dataclasses import replace
from pathlib import Path

from msgspec.structs import replace as changed

from baserate.gradescope.report import Json, report, without_a_score
from baserate.gradescope.terms import read_terms
from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.judge.spawning import judge_started_ahead
from baserate.judge.suite import Suite
from baserate.results import SubmissionResult
from baserate.runner.sandbox.system import why_not_confinable
from baserate.standing.holding import held_if_in_doubt
from baserate.work.handed_in import read_work

# Of Gradescope's timeout. The rest is for starting, and for saying that time ran out.
_SHARE_OF_TIME = 0.9
_OUT_OF_TIME = "The autograder ran out of time. An answer that never ends can cause this."


def grade(top: Path, step_seconds: float) -> Json:
    with judge_started_ahead(), judge_started_ahead():  # For the preview, and for the points.
        return _grade(top, step_seconds)


def _grade(top: Path, step_seconds: float) -> Json:
    terms = read_terms(top / "source")
    deadline = time.monotonic() + 60 * terms.minutes * _SHARE_OF_TIME
    if reason := why_not_confinable():
        return without_a_score([f"Submitted code cannot be confined here: {reason}."])
    suite = terms.suite(top / "source")
    work = read_work("student", top / "submission", suite.exercises)
    if work.submission.obstacle:
        return without_a_score([work.submission.obstacle])

    # It is over before any hidden check runs, and its judge is never told the secret.
    public = replace(suite, secret="", inputs_folder=None, has_references=False)
    preview = _result(public, Job(work.submission, mode="visible"), deadline)
    if preview.state != "graded":
        return without_a_score(preview.notes)
    # Said whether or not it matters, because only the hidden checks can tell that it does.
    at_worst = held_if_in_doubt(_as_if_all_were_lost(preview), work, suite.exercises)

    started = time.monotonic()
    result = _result(suite, Job(work.submission), deadline)
    _wait_for_a_step(started, step_seconds, deadline)
    result = held_if_in_doubt(result, work, suite.exercises)
    return report(preview, at_worst, result, terms.reveal)


def _result(suite: Suite, job: Job, deadline: float) -> SubmissionResult:
    with Pool(suite, 1) as pool:
        try:
            graded = pool.submit(job).result(deadline - time.monotonic())
        except TimeoutError:
            graded = job.could_not_grade(suite, _OUT_OF_TIME)
    if graded.result.state != "graded":
        print(*graded.result.notes, graded.fault_detail, sep="\n")  # Only the staff see this.
    return graded.result


def _as_if_all_were_lost(result: SubmissionResult) -> SubmissionResult:
    return changed(result, tasks=[changed(task, points=0.0) for task in result.tasks])


def _wait_for_a_step(started: float, step: float, deadline: float) -> None:
    """A student can time the run, so the hidden checks take one step, or two, or four..."""
    while step and started + step < time.monotonic():
        step *= 2
    time.sleep(max(0, min(started + step, deadline) - time.monotonic()))
