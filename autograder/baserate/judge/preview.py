"""What a student may be told as often as they like: the verdicts of the visible checks.

No hidden check runs, and no worker is given any part of a reference. Whether a task passes with a
right earlier one in its worker would tell an answer's author about that reference, bit by bit.
"""

from functools import partial

from baserate.checks.fixtures import CHECK
from baserate.exercise.catalog import Exercise, Task
from baserate.feedback.explaining import NOT_WRITTEN
from baserate.judge.marking import Marking
from baserate.judge.verdict import Verdict
from baserate.results import TaskResult, task_names


class Preview(Marking):
    """A task has all its points or none, which says only whether it passed."""

    def _mark(self, exercise: Exercise, task: Task) -> TaskResult:
        failure = self._first_failure(exercise, task)
        if failure is None:
            return TaskResult(exercise.name, task.name, "passed", task.points, task.points)
        result = TaskResult(exercise.name, task.name, failure.status, 0.0, task.points)
        result.message = NOT_WRITTEN if failure.status == "todo" else failure.counterexample
        result.diagnosis, result.mistake = failure.diagnosis, failure.mistake
        failed = [f"{r.exercise}.{r.task}" for r in self._results.values() if not r.points]
        if earlier := [name for name in failed if name in failure.called]:
            result.message += f"\nIt calls your {task_names(earlier)}. Mend that first."
        return result

    def _first_failure(self, exercise: Exercise, task: Task) -> Verdict | None:
        judge = self._judge
        items, score = judge.checks_of(exercise, task, True), judge.new_score(exercise, task)
        judge.sandbox.dismiss_if_busy()
        for item in items:
            check = item.stash[CHECK]
            verdict = judge.run(item, partial(judge.host, self._answer(exercise), check, {}), score)
            score.add(check, verdict)
            if verdict.status != "passed":
                judge.sandbox.dismiss()
                return verdict
        return None
