"""Time the kit against stock nbgrader and an empty pytest run. Each figure is a ratio from one run.

python tools/benchmark [learner] [class] [scale] [chores]
"""

import importlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from baserate.grading.pool import default_jobs

# Imported on demand, so that the first also runs in a learner's install, which has no nbgrader.
PARTS = {
    "learner": ("learners", "feedback"),
    "class": ("classes", "against_stock"),
    "scale": ("classes", "growth"),
    "chores": ("classes", "chores"),
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Stock nbgrader runs `alembic` and its kernel from the path.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    print(f"{default_jobs()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| What | Measured | Against | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = folder
            module, function = PARTS[name]
            for row in getattr(importlib.import_module(module), function)(Path(folder)):
                print(row, flush=True)


main()
