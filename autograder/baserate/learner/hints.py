"""A task's hints, one more each time the learner asks."""

import textwrap
from collections.abc import Sequence

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, Task, select
from baserate.storage import write_whole
from baserate.work.workspace import Workspace


def named_task(workspace: Workspace, names: Sequence[str]) -> tuple[list[Exercise], Task | None]:
    """What `[EXERCISE] [TASK]` stands for. A name that both have is the exercise's."""
    exercises, names = workspace.exercises, list(names)
    is_task = any(task.name in names[:1] for exercise in exercises for task in exercise.tasks)
    if names and (len(names) > 1 or not is_task or any(e.name == names[0] for e in exercises)):
        exercises = select(exercises, [names.pop(0)])
    if not names:
        return exercises, None
    for exercise in exercises:
        for task in exercise.tasks:
            if [task.name] == names:
                return [exercise], task
    known = ", ".join(task.name for task in exercises[0].tasks)
    raise UserError(f"{exercises[0].name} has no task {' '.join(names)!r}. Choose from: {known}.")


def next_hints(workspace: Workspace, exercise: Exercise, task: Task) -> list[tuple[str, str]]:
    """The title and text of each hint so far, with one more than the last time."""
    if not task.hints:
        return [("No hints", "This task has none. Its docstring and the lesson say what it needs.")]
    record = workspace.state_folder / "hints" / f"{exercise.name}.{task.name}"
    seen = record.read_text("utf-8").strip() if record.exists() else ""
    shown = min(int(seen) + 1 if seen.isdecimal() else 1, len(task.hints))
    write_whole(record, str(shown))
    hints = enumerate(task.hints[:shown], 1)
    return [(f"Hint {number} of {len(task.hints)}", hint.strip()) for number, hint in hints]


def hints_text(workspace: Workspace, exercise: Exercise, task: Task) -> str:
    hints = next_hints(workspace, exercise, task)
    lines = [f"{exercise.number} {exercise.name}   {task.name}"]
    for title, hint in hints:
        wrapped = "\n".join(textwrap.fill(line, 76) for line in hint.splitlines())
        lines += ["", title, textwrap.indent(wrapped, "    ")]
    if len(hints) < len(task.hints):
        lines += ["", "Still stuck after trying it? The same command gives the next hint."]
    return "\n".join(lines)
