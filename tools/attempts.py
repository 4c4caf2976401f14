"""Grade a set of wrong attempts, and print what each is told beside what is really wrong with it.

python tools/attempts.py FOLDER

FOLDER has class/ID/MODULE.py, and key.json: a list of {id, exercise, task, kind, mistakes}.
Whether a diagnosis is true of its attempt takes a reader; this counts the rest.
"""

import json
import sys
import textwrap
from collections import Counter
from pathlib import Path

from baserate.exercise.catalog import exercises_for, find_solutions
from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.work.contents import read_contents
from baserate.work.submission import find_answers


def main() -> None:
    folder, solutions = Path(sys.argv[1]), find_solutions()
    suite, counts = Suite(exercises_for(solutions), solutions, "any", True), Counter[str]()
    with Pool(suite, None) as pool:
        runs = []
        for entry in json.loads((folder / "key.json").read_bytes()):
            contents = read_contents(folder / "class" / entry["id"])
            submission = find_answers(entry["id"], contents, suite.exercises)
            runs.append((entry, pool.submit(Job(submission, entry["exercise"], [entry["task"]]))))
        for entry, run in runs:
            (task,) = run.result().result.tasks
            said = task.explanation
            outcome = "named" if said.mistake else "located" if said.diagnosis else "unnamed"
            outcome = "full points" if task.status == "passed" else outcome
            has_example = any(line.startswith(f"{task.task}(") for line in said.message.split("\n"))
            counts[f"{entry['kind']}: {outcome}"] += 1
            counts["no example"] += not has_example and task.status != "passed"
            print(
                entry["id"], task.task, entry["kind"], outcome, "" if has_example else "NO EXAMPLE"
            )
            told = [f"REALLY: {' + '.join(entry['mistakes'])}", said.message]
            told.append(f"TOLD ({said.mistake}): {said.diagnosis}")
            print(textwrap.indent("\n".join(told), "  "))
    print(*(f"{count:4} {name}" for name, count in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
