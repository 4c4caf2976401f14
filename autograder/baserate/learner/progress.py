"""A learner's results without pytest's own output, for commands and notebooks."""

import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from baserate.exercise.catalog import Exercise, select
from baserate.learner.practice import Practice
from baserate.work.workspace import Workspace, find_workspace


def check_progress(
    workspace: Workspace, exercises: Sequence[Exercise], hidden: bool = False
) -> Practice:
    practice = Practice(workspace, hidden=hidden)
    files = [exercise.hidden_checks for exercise in exercises] if hidden else []
    practice.run_alone([*files, *(e.visible_checks for e in exercises)], capture=True)
    return practice


def main() -> None:
    """The other end of `report_from_new_process`."""
    name, output, *hidden = sys.argv[1:]
    workspace = find_workspace(Path.cwd())
    exercises = select(workspace.exercises, [name])
    practice = check_progress(workspace, exercises, bool(hidden))
    report = {score.task.name: score.result() for score in practice.scores.values()}
    Path(output).write_bytes(msgspec.json.encode(report))


if __name__ == "__main__":
    main()
