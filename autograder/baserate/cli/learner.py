"""Commands for learners. Each imports pytest and NumPy only if it runs checks."""

import os
import sys
from pathlib import Path

from baserate.catalog import KIT, read_exercises, select
from baserate.errors import UserError
from baserate.learner.hints import next_hint
from baserate.learner.starter import fill_workspace, reset_answer
from baserate.learner.startup import prepare_for_checks
from baserate.learner.workspace import find_workspace
from baserate.storage import write_zip


def init(folder: Path) -> None:
    added = fill_workspace(folder, read_exercises(KIT / "exercises"))
    print(f"Added {added} files to {folder}; none that was there was changed.")
    print(f"Next: cd {folder}, then run pytest.")


def status() -> None:
    prepare_for_checks()
    from baserate.learner.progress import check_progress

    workspace = find_workspace(Path.cwd())
    scoreboard = check_progress(workspace, workspace.exercises).scoreboard()
    print(scoreboard.text(sys.stdout.isatty(), failure=False))


def hint(exercise: str | None, task: str | None) -> None:
    workspace = find_workspace(Path.cwd())
    exercises = select(workspace.exercises, [exercise] if exercise else [])
    if task:
        tasks = {each.name: each for each in exercises[0].tasks}
        if task not in tasks:
            raise UserError(f"{exercise} has no task {task!r}. Choose from: {', '.join(tasks)}.")
        print(next_hint(workspace, exercises[0], tasks[task]))
        return
    prepare_for_checks()
    from baserate.learner.progress import check_progress

    stuck = check_progress(workspace, exercises).scoreboard().first_unsolved()
    print(next_hint(workspace, stuck.exercise, stuck.task) if stuck else "Every task passes.")


def watch(names: list[str]) -> None:
    prepare_for_checks()
    from baserate.learner.watch import Watcher

    workspace = find_workspace(Path.cwd())
    files = [exercise.visible_checks for exercise in select(workspace.exercises, names)]
    Watcher(workspace).run_alone(files, capture=True)


def reset(exercise: str) -> None:
    workspace = find_workspace(Path.cwd())
    (chosen,) = select(workspace.exercises, [exercise])
    copy = reset_answer(workspace, chosen)
    print(f"{os.path.relpath(workspace.answer_file(chosen))} is the untouched stub again.")
    if copy:
        print(f"Your version is kept as {os.path.relpath(copy)}")


def pack(output: Path | None) -> None:
    workspace = find_workspace(Path.cwd())
    root = workspace.root
    folders = dict.fromkeys(workspace.answer_file(e).parent for e in workspace.exercises)
    files = [*workspace.python_files(), *(p for f in folders for p in sorted(f.glob("*.ipynb")))]
    output = output or root / f"{root.name}-answers.zip"
    write_zip(output, ((path.relative_to(root).as_posix(), path.read_bytes()) for path in files))
    print(f"Packed {', '.join(path.name for path in files)}.\nUpload {os.path.relpath(output)}")
