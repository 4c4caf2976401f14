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
from baserate.work.contents import read_contents
from baserate.work.submission import find_answers
from baserate.work.unread import unread_code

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
    suite, contents = terms.suite(top / "source"), read_contents(top / "submission")
    submission = find_answers("student", contents, suite.exercises)
    if submission.obstacle:
        return without_a_score([submission.obstacle])

    def unread(result: SubmissionResult) -> list[str]:
        return unread_code(contents, submission, suite.exercises, result.tasks)

    # It is over before any hidden check runs, and its judge is never told the secret.
    preview = _result(replace(suite, secret=""), Job(submission, mode="preview"), deadline)
    if preview.state != "graded":
        return without_a_score(preview.notes)
    if reasons := unread(preview):
        return without_a_score(reasons)
    # Said whether or not it matters, because only the hidden checks can tell that it does.
    preview.notes += unread(_as_if_all_were_lost(preview))

    started = time.monotonic()
    result = _result(suite, Job(submission), deadline)
    _wait_for_a_step(started, step_seconds, deadline)
    return report(preview, result, unread(result), terms.reveal)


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
