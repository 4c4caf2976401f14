"""What `%check` and `%score` say."""

import time
from collections.abc import Sequence

from baserate.exercise.catalog import Exercise
from baserate.learner.hand_in import table, written_answers
from baserate.learner.panels import Panel, Tone
from baserate.learner.stubs import stub_parts
from baserate.results import STATUS_WORDS, Status, TaskResult
from baserate.work.workspace import Workspace

IN_COLAB = "choose File > Download > Download .ipynb, and upload that one file"
_TONES: dict[Status, Tone] = {"passed": "good", "todo": "plain", "waiting": "plain"}
_HIDDEN = "Grading also runs hidden checks, on more inputs: reread the docstrings."


def task_panel(
    workspace: Workspace,
    exercise: Exercise,
    result: TaskResult,
    warnings: Sequence[str],
    remarks: Sequence[str],
) -> Panel:
    """`remarks` are on what the kernel holds."""
    explanation = result.explanation
    panel = Panel(f"{result.task}: {STATUS_WORDS[result.status]}", _TONES.get(result.status, "bad"))
    if result.status == "todo":
        _say_how_to_begin(panel, workspace, exercise, result.task, remarks)
    elif result.status == "waiting":
        panel.say(explanation.message)
    elif result.status != "passed":
        panel.show(explanation.message).say(explanation.diagnosis or "")
    if explanation.printed:
        panel.say("Your code printed:").show("\n".join(explanation.printed))
    panel.say(*warnings, *remarks, result.origin.note)
    if result.status not in ("passed", "todo"):
        panel.say(_what_was_read(workspace, exercise, result))
    if result.status == "failed":
        panel.say(f"More help: run `%hint {exercise.name} {result.task}` in a new cell.")
    return panel


def score_panel(workspace: Workspace, exercise: Exercise, results: Sequence[TaskResult]) -> Panel:
    passed = sum(result.status == "passed" for result in results)
    title = f"{exercise.name}: {passed} of {len(results)} tasks pass the visible checks"
    rows = [(result.task, STATUS_WORDS[result.status]) for result in results]
    written = written_answers(workspace, exercise)
    rows += [(each.name, each.text) for each in written]
    blank = [each.name for each in written if not each.is_written]
    panel = Panel(title, "good" if passed == len(results) and not blank else "plain")
    panel.show(table(rows))
    unsolved = [result for result in results if result.status != "passed"]
    if first := min(unsolved, key=lambda result: result.status == "waiting", default=None):
        verb = "write" if first.status == "todo" else "fix"
        return panel.say(f"Next: {verb} `{first.task}`. For a hint, run `%hint {first.task}`.")
    if blank:
        which = blank[0] if written[1:] else f"the {blank[0]}"
        return panel.say(_HIDDEN, f"Next: answer {which} above, and save the notebook.")
    return panel.say(_HIDDEN, f"Next: {_after(workspace, exercise)}.")


def _after(workspace: Workspace, exercise: Exercise) -> str:
    steps = []
    if workspace.is_notebook_alone and exercise.manifest.written_points:
        plural = "s" if exercise.manifest.written_questions > 1 else ""
        steps.append(f"make sure that you have answered the written question{plural}")
    if later := workspace.exercises[workspace.exercises.index(exercise) + 1 :]:
        steps.append(f"go on to lesson {later[0].number}, {later[0].manifest.title}")
    elif workspace.is_notebook_alone:
        steps.append(f"run `%pack` for a last check. Then {IN_COLAB}")
    else:
        steps.append("save, and hand in: press Submit in Assignment List, or run `%pack` for a zip")
    return ". Then ".join(steps)


def _say_how_to_begin(
    panel: Panel, workspace: Workspace, exercise: Exercise, task: str, remarks: Sequence[str]
) -> None:
    if remarks:
        return
    if workspace.student_code(exercise).versions(exercise, task):
        panel.say(
            "A part of it, or something that it calls, still has `raise NotImplementedError`."
        )
    elif workspace.is_notebook_alone:
        panel.say("Write it in the cell above, run that cell, and run this one again.")
    else:
        parts = stub_parts(exercise)
        panel.say(
            f"Write it in {exercise.module_file} and save that file, or write it in a new cell and "
            "run that. Then run this cell again."
        )
        panel.show(parts.rules, "What holds for every task")
        panel.show(parts.tasks[task], "Its stub, to copy into a cell")


def _what_was_read(workspace: Workspace, exercise: Exercise, result: TaskResult) -> str:
    place, file = result.origin.place, workspace.answer_file(exercise)
    if result.id in workspace.held:
        where = f"the one from {place}" if place.startswith("cell") else "what the kernel holds"
        return f"This is {where}. After an edit, run its cell again."
    if place == file.name and file.exists():
        saved = time.strftime("%X", time.localtime(file.stat().st_mtime))
        return f"This is {place} as saved at {saved}. After an edit, save it."
    return f"This is the one in {place}, as it is saved." if place else ""
