"""The end of `setup.sh`: a bundle that fails its own references must not reach a student."""

import sys
from dataclasses import replace
from pathlib import Path

from baserate.gradescope.terms import read_terms
from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.work.submission import reference_submission


def main(source: Path) -> str | None:
    # They are trusted, and an image may be built under other rules than it runs.
    suite = replace(read_terms(source).suite(source), confined=False)
    with Pool(suite, 1) as pool:
        result = pool.submit(Job(reference_submission(suite.known))).result().result
    if result.points != suite.max_points:
        return " ".join(["This bundle cannot grade its own references.", *result.notes])
    print(f"The references earn all {suite.max_points:g} points.")
    return None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
