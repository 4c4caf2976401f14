"""Time the kit against stock nbgrader and an empty pytest run.

    python tools/benchmark [learner] [one] [class] [scale]

Each part runs three times, on new simulated work. A row gives the median of its three ratios, each
from one run, and their range. SEED repeats a run's work.
"""

import importlib
import os
import platform
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from rows import HEADING, Measure, row

from baserate.judge.pool import default_jobs

ROUNDS = 3
# Imported on demand, so that the first also runs in a learner's install, which has no nbgrader.
PARTS = {
    "learner": ("learners", "feedback"),
    "one": ("classes", "one_submission"),
    "class": ("classes", "against_stock"),
    "scale": ("classes", "growth"),
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - PARTS.keys():
        sys.exit(f"No such part: {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Stock nbgrader runs `alembic` and its kernel from the path.
    os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    seed = int(os.environ.get("SEED") or random.randrange(10**6))
    machine = f"{default_jobs()} cores, {platform.machine()}, Python {platform.python_version()}"
    print(f"{machine}, SEED={seed}\n\n{HEADING}", flush=True)
    for name in sys.argv[1:] or PARTS:
        module, function = PARTS[name]
        measures: dict[str, list[Measure]] = defaultdict(list)
        for its_seed in range(seed, seed + ROUNDS):
            with tempfile.TemporaryDirectory() as folder:
                os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = folder
                for each in getattr(importlib.import_module(module), function)(
                    Path(folder), its_seed
                ):
                    measures[each.what].append(each)
        print(*map(row, measures.values()), sep="\n", flush=True)


main()
