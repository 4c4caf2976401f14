"""A learner's results without pytest's own output, for commands and notebooks."""

import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from baserate.catalog import Exercise, select
from baserate.learner.practice import Practice
from baserate.learner.scoreboard import Scoreboard, explain
from baserate.learner.workspace import Workspace, find_workspace


def check_progress(workspace: Workspace, exercises: Sequence[Exercise]) -> Scoreboard:
    practice = Practice(workspace)
    practice.run_alone([exercise.visible_checks for exercise in exercises], capture=True)
    return practice.scoreboard()


def main() -> None:
    """Write one exercise's results to a file. A notebook asks this way, to keep its kernel safe."""
    name, output = sys.argv[1:]
    workspace = find_workspace(Path.cwd())
    results = []
    for score in check_progress(workspace, select(workspace.exercises, [name])).scores:
        results.append(result := score.result())
        if score.failures:
            result.message = explain(*score.failures[0])
    Path(output).write_bytes(msgspec.json.encode(results))


if __name__ == "__main__":
    main()
