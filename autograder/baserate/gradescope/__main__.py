"""`python -m baserate.gradescope /autograder`, which is all that `run_autograder` does."""

import json
import sys
from pathlib import Path

from baserate.gradescope.autograder import grade
from baserate.gradescope.report import Json, without_a_score
from baserate.storage import write_whole

_STEP_SECONDS = 15


def main(top: Path) -> int:
    def save(document: Json) -> None:
        write_whole(top / "results" / "results.json", json.dumps(document, indent=1))

    # This stands if the grader crashes or is killed.
    save(without_a_score(["The autograder stopped before it had finished."]))
    save(document := grade(top, _STEP_SECONDS))
    if "score" not in document:
        print(*(part["output"] for part in [document, *document["tests"][-1:]]), sep="\n\n")
    return 0 if "score" in document else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
