"""A task's three hints, one more each time the learner asks."""

import textwrap

from baserate.catalog import Exercise, Task
from baserate.learner.workspace import Workspace
from baserate.storage import write_whole


def next_hint(workspace: Workspace, exercise: Exercise, task: Task) -> str:
    record = workspace.state_folder / "hints" / f"{exercise.name}.{task.name}"
    seen = record.read_text().strip() if record.exists() else ""
    shown = min(int(seen) + 1 if seen.isdecimal() else 1, len(task.hints))
    write_whole(record, str(shown))
    lines = [f"{exercise.number} {exercise.name}   {task.name}"]
    for number, hint in enumerate(task.hints[:shown], 1):
        lines += ["", f"Hint {number} of {len(task.hints)}", textwrap.indent(_wrap(hint), "    ")]
    if shown < len(task.hints):
        lines += ["", "Still stuck after trying it? The same command gives the next hint."]
    return "\n".join(lines)


def _wrap(hint: str) -> str:
    return "\n".join(textwrap.fill(line, 76) for line in hint.strip().splitlines())
