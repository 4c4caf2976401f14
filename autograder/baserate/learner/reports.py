"""One exercise's results from another process, which a crash or a hang of the answer ends alone."""

import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise
from baserate.results import TaskResult
from baserate.work.workspace import Workspace

Report = dict[str, TaskResult]


def report_from_new_process(
    workspace: Workspace, exercise: Exercise, hidden: bool = False
) -> Report:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "report.json")
        command = [sys.executable, "-P", "-m", "baserate.learner.progress", exercise.name]
        command += [str(output), *["hidden"] * hidden]
        subprocess.run(command, cwd=workspace.root, input=b"", capture_output=True, check=False)
        if not output.exists():
            raise UserError(
                f"The checks of {exercise.name} ended early. Run `pytest` in a terminal to see why."
            )
        return msgspec.json.decode(output.read_bytes(), type=Report)
