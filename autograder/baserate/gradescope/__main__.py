"""`python -m baserate.gradescope /autograder`, which is all that `run_autograder` does."""

import json
import sys
from pathlib import Path

from baserate.gradescope.autograder import grade
from baserate.storage import write_whole

_STEP_SECONDS = 15


def main(top: Path) -> int:
    """Gradescope may record results without a score as 0. A missing file is its one failure."""
    path = top / "results" / "results.json"
    path.unlink(missing_ok=True)
    document = grade(top, _STEP_SECONDS)
    if "score" not in document:
        print(*(part["output"] for part in [document, *document["tests"][-1:]]), sep="\n\n")
        return 1
    write_whole(path, json.dumps(document, indent=1))
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
