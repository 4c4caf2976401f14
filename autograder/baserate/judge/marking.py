"""Marking one submission.

Each hidden check runs once, and decides its points. An exercise's tasks share a worker while they
pass. For a task that lost points, the visible checks then run in a new worker, which has seen no
hidden input: they give the example and the diagnosis, and never change the points. If they all
pass, an example is searched for.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.rules import Check
from baserate.exercise.catalog import Exercise, Task
from baserate.feedback.explaining import NOT_WRITTEN, Example, explained
from baserate.feedback.searching import Search
from baserate.judge.follow_through import FollowThrough
from baserate.judge.job import Failure, Graded, Job
from baserate.judge.judge import Judge
from baserate.judge.memoriser import memorised_result
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.results import SubmissionResult, TaskResult, total
from baserate.runner.answer import Answer
from baserate.runner.calls import StandIn

_MOMENT, _RULES_SEARCHED = 0.1, 3


class Marking:
    def __init__(self, judge: Judge, job: Job) -> None:
        self._judge, self._job, self._known = judge, job, judge.suite.known
        submission = job.submission
        result = SubmissionResult(submission.student, "graded", None, 0, [], [*submission.notes])
        self._graded = Graded(result)
        self._follow_through = FollowThrough(self._known, self._result_of)
        asked = [each for each in judge.suite.exercises if job.exercise in (None, each.name)]
        programs = (submission.program(exercise, self._known) for exercise in asked)
        self._answers = {each.module: Answer(each) for each in programs if each.sources}
        self._results: dict[tuple[str, str], TaskResult] = {}

    def finish(self) -> Graded:
        job, result = self._job, self._graded.result
        try:
            self._judge.prepare_for(self._answers.values())
            for exercise in self._judge.suite.exercises:
                if job.exercise in (None, exercise.name):
                    tasks = [task for task in exercise.tasks if job.task in (None, task.name)]
                    # A task that the assignment drops is worth nothing.
                    result.tasks += [self._asked_for(exercise, t) for t in tasks if t.points]
        finally:
            self._judge.sandbox.dismiss()
        warnings = (warning for answer in self._answers.values() for warning in answer.warnings)
        result.warnings = list(dict.fromkeys(warnings))
        result.max_points = total(task.max_points for task in result.tasks)
        if job.submission.obstacle:
            result.state = "could_not_grade"
            result.notes.insert(0, job.submission.obstacle)
        else:
            result.points = total(task.points for task in result.tasks)
        return self._graded

    def _asked_for(self, exercise: Exercise, task: Task) -> TaskResult:
        nothing = TaskResult(exercise.name, task.name, "todo", 0.0, task.points)
        if exercise.name not in self._answers:
            nothing.message = f"{exercise.module_file} was not found in the submission."
            is_blank = exercise.name in self._job.submission.found - {*self._job.submission.answers}
            nothing.message = NOT_WRITTEN if is_blank else nothing.message
            return nothing
        if self._job.mode == "memorise":
            return memorised_result(self._judge, self._answers[exercise.name], exercise, task)
        if self._job.mode == "visible":
            self._first_visible_failure(exercise, task)
            return nothing
        return self._result_of(exercise, task)

    def _result_of(self, exercise: Exercise, task: Task) -> TaskResult:
        if (exercise.name, task.name) not in self._results:
            self._results[exercise.name, task.name] = self._mark(exercise, task)
        return self._results[exercise.name, task.name]

    def _mark(self, exercise: Exercise, task: Task) -> TaskResult:
        judge, items = self._judge, self._judge.checks_of(exercise, task, visible=False)
        score, failed = judge.new_score(exercise, task), []
        judge.sandbox.dismiss_if_busy()
        for item in items:
            if score.needs(check := item.stash[CHECK]):
                verdict, _ = self._run(item, score)
                score.add(check, verdict)
                failed += [] if verdict.is_flawless or verdict.status == "todo" else [item]
        if failed or score.assumed_right:
            judge.sandbox.dismiss()
        for item in failed:
            judge.prove_fair(item, score)
        if score.failures:
            hidden = self._graded.hidden
            hidden[f"{exercise.name}.{task.name}"] = [_in_full(*each) for each in score.failures]
        if all(verdict.status == "todo" for _, verdict in score.failures):
            return explained(score, None)
        example = self._first_visible_failure(exercise, task, score)
        for item in failed[:_RULES_SEARCHED]:
            example = example or self._search(item, score)
        return explained(score, example)

    def _first_visible_failure(
        self, exercise: Exercise, task: Task, marked: Score | None = None
    ) -> Example | None:
        items = self._judge.checks_of(exercise, task, visible=True)
        score, failures = self._judge.new_score(exercise, task), marked.failures if marked else []
        if marked:
            score.held_up_by, score.called = {*marked.held_up_by}, {**marked.called}
        # A hang has been paid for once, and gets only a moment to show itself again.
        hung = any(v.status == "timeout" and not check.large for check, v in failures)
        was_slow = any(verdict.out_of_resources for _, verdict in failures)
        self._judge.sandbox.dismiss()
        for item in (each for each in items if was_slow or not each.stash[CHECK].large):
            verdict, unaided = self._run(item, score, _MOMENT if hung else 1)
            # Nothing may be shown from a worker that has held part of a reference.
            if verdict is not unaided or verdict.status != "passed":
                self._judge.sandbox.dismiss()
            if verdict.status != "passed":
                check = item.stash[CHECK]
                self._graded.visible[check.task_id] = _in_full(check, verdict)
                return Example(check, verdict, unaided)
        self._judge.sandbox.dismiss()
        return None

    def _search(self, item: pytest.Function, score: Score) -> Example | None:
        check, stand_ins = item.stash[CHECK], self._follow_through.stand_ins(score)
        if any(each is check and verdict.out_of_resources for each, verdict in score.failures):
            return None
        find_host = partial(self._judge.host, self._answer(check.exercise), stand_ins=stand_ins)
        try:
            verdict = Search(self._judge, item, score, find_host).example()
        except Exception:  # The points are settled. An author's check may not suit other inputs.
            self._judge.sandbox.dismiss()
            return None
        return Example(check, verdict, None if stand_ins else verdict) if verdict else None

    def _run(
        self, item: pytest.Function, score: Score, share_of_time: float = 1
    ) -> tuple[Verdict, Verdict | None]:
        """The verdict, and the one reached with no part of a reference, if it was run so."""
        check, unaided = item.stash[CHECK], []
        check = replace(check, seconds=check.seconds * share_of_time)

        def attempt(stand_ins: Mapping[str, StandIn]) -> Verdict:
            find_host = partial(self._judge.host, self._answer(check.exercise), check, stand_ins)
            verdict = self._judge.run(item, find_host, score)
            unaided.extend([] if stand_ins else [verdict])
            return verdict

        verdict = self._follow_through.judge(score, attempt)
        return verdict, next(iter(unaided), None)

    def _answer(self, exercise: Exercise) -> Answer:
        """That of an exercise outside the job is the module that another answer imported."""
        if exercise.name not in self._answers:
            programs = (answer.program for answer in self._answers.values())
            program = next(each for each in programs if exercise.name in each.sources)
            allowed = exercise.manifest.allowed_imports
            program = replace(program, module=exercise.name, allowed_imports=allowed)
            self._answers[exercise.name] = Answer(replace(program, definitions_only=False))
        return self._answers[exercise.name]


def _in_full(check: Check, verdict: Verdict) -> Failure:
    return Failure(
        check.name, check.part, verdict.counterexample, verdict.mistake, verdict.fingerprint
    )
