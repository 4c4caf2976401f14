"""Commands for learners. Each imports only what it needs, to start quickly."""

import sys
from pathlib import Path

from baserate.console import shown_path
from baserate.errors import UserError
from baserate.exercise.catalog import KIT, Exercise, distinct, read_exercises, select
from baserate.learner.hints import hints_text, named_task
from baserate.learner.starter import fill_workspace, reset_answer
from baserate.work.workspace import find_workspace


def init(folder: Path, more: list[Path]) -> None:
    added = fill_workspace(folder, _on_offer(more))
    print(f"Added {added} files to {folder}; none that was there was changed.")
    print(f"Next: cd {folder}, then run pytest.")
    print("Or work in the lessons' notebooks: run jupyter lab there, and look in exercises.")


def status() -> None:
    from baserate.learner.progress import Progress

    workspace = find_workspace(Path.cwd())
    with Progress() as progress:
        scoreboard = progress.scoreboard(workspace, workspace.exercises)
    print(scoreboard.text(sys.stdout.isatty(), failure=False))


def hint(exercise: str | None, task: str | None) -> None:
    workspace = find_workspace(Path.cwd())
    exercises, named = named_task(workspace, list(filter(None, [exercise, task])))
    if named:
        print(hints_text(workspace, exercises[0], named))
        return
    from baserate.learner.progress import Progress

    with Progress() as progress:
        scoreboard = progress.scoreboard(workspace, exercises)
    stuck = scoreboard.first_unsolved()
    print(hints_text(workspace, *scoreboard.task_of(stuck)) if stuck else "Every task passes.")


def watch(names: list[str]) -> None:
    from baserate.learner import watch as watching
    from baserate.learner.progress import Progress

    workspace = find_workspace(Path.cwd())
    with Progress() as progress:
        watching.watch(workspace, select(workspace.exercises, names), progress)


def reset(exercise: str) -> None:
    workspace = find_workspace(Path.cwd())
    (chosen,) = select(workspace.exercises, [exercise])
    copy = reset_answer(workspace, chosen)
    print(f"{shown_path(workspace.answer_file(chosen))} is the untouched stub again.")
    if copy:
        print(f"Your version is kept as {shown_path(copy)}")


def pack(names: list[str], output: Path | None) -> None:
    from baserate.learner.packing import pack_answers
    from baserate.learner.progress import Progress

    workspace = find_workspace(Path.cwd())
    with Progress() as progress:
        print(pack_answers(workspace, select(workspace.exercises, names), progress, output).text())


def colab(names: list[str], output: Path, url: str | None, more: list[Path]) -> None:
    from baserate.learner.colab import write_for_self_study

    notebook, kit = write_for_self_study(select(_on_offer(more), names), output, url)
    print(f"Wrote {notebook} and {kit}.")
    print("In Colab, choose File > Upload notebook. Its first cell sets the kit up from the zip.")


def _on_offer(more: list[Path]) -> list[Exercise]:
    """The kit's exercises and an author's own. A workspace's copies of the kit's are not new."""
    exercises = read_exercises(KIT / "exercises")
    kits = {exercise.folder.name for exercise in exercises}
    for folder in more or [Path()]:
        found = read_exercises(folder / "exercises") or (read_exercises(folder) if more else [])
        if more and not found:
            raise UserError(f"{folder} holds no exercise.")
        exercises += [each for each in found if each.folder.name not in kits]
    return distinct(exercises)
