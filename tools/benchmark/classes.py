"""Grading simulated classes on the six core exercises."""

import json
import os
import random
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from stock import make_stock_course
from timing import at_most, faster, seconds, seconds_and_megabytes

from baserate.authoring.simulation import simulated_class
from baserate.catalog import exercises_for, find_solutions, select
from baserate.course.folders import Course
from baserate.storage import write_whole, write_zip

CORE = ["03", "05", "06", "08", "09", "10"]
(SOLUTIONS,) = find_solutions()
EXERCISES = select(exercises_for([SOLUTIONS]), CORE)
# A new class on each run, so that nothing can be tuned to one.
SEED = int(os.environ.get("SEED") or random.randrange(10**6))
GRADE = "baserate course grade hw"


def _course(folder: Path) -> Path:
    settings = f"version = 1\nsolutions = '{SOLUTIONS}'\n[assignments.hw]\nexercises = {CORE}\n"
    write_whole(folder / "baserate.toml", settings)
    seconds("baserate course init .", folder)
    seconds("nbgrader generate_assignment hw", folder)
    return folder


def _hand_in(course: Path, size: int) -> Path:
    for student, files in simulated_class(EXERCISES, size, SEED):
        folder = shutil.copytree(course / "release/hw", course / "submitted" / student / "hw")
        for name, code in files.items():
            write_whole(folder / name, code)
    return course


def _scores(course: Path) -> dict[tuple[str, str], float]:
    with Gradebook(f"sqlite:///{course}/gradebook.db") as book:
        return {
            (submission.student_id, grade.name): grade.auto_score
            for submission in book.assignment_submissions("hw")
            for grade in submission.notebooks[0].grades
            if not grade.name.endswith("written-answer")
        }


def against_stock(top: Path) -> Iterator[str]:
    ungraded = _hand_in(_course(top / "ungraded"), 100)
    secret = (ungraded / ".baserate/secret").read_text()
    make_stock_course(top / "stock", EXERCISES, SOLUTIONS, secret)
    stock = _hand_in(top / "stock", 100)
    seconds("nbgrader autograde hw --student simulated001", shutil.copytree(stock, top / "warm-up"))

    # The kit's runs are short, so they go between the thirds of the baseline and are averaged.
    # The baseline's two extra starts are taken off again.
    commands = {
        "direct": "baserate grade submitted --force --json out.json",
        "ours": GRADE,
        "hooked": "nbgrader autograde hw",
    }
    times, baseline = dict.fromkeys(commands, 0.0), 0.0
    for students in ("simulated0[0-2]*", "simulated0[3-6]*", "*"):
        baseline += seconds(f"nbgrader autograde hw --student {students}", stock)
        for name, words in commands.items():
            shutil.rmtree(top / name, ignore_errors=True)
            times[name] += seconds(words, shutil.copytree(ungraded, top / name)) / 3
    baseline -= 2 * seconds("nbgrader autograde hw", stock)
    yield faster(f"`baserate grade`, 100 students (SEED={SEED})", times["direct"], baseline, 20)
    yield faster("`baserate course grade`", times["ours"], baseline, 20)
    yield faster("`nbgrader autograde` with the kit", times["hooked"], baseline, 8)
    ours, hooked, alone = top / "ours", top / "hooked", ungraded
    reported = {
        (entry["student"], f"{task['exercise']}-{task['task']}"): task["points"]
        for entry in json.loads((top / "direct/out.json").read_text())["submissions"]
        for task in entry["tasks"]
    }
    if not reported == _scores(stock) == _scores(ours) == _scores(hooked):
        sys.exit(f"The scores differ: {sorted(reported.items() ^ _scores(stock).items())[:10]}")
    yield f"| All four agree on {len(reported):,} task scores | | | | |"

    answer = Path("submitted/simulated001/hw", EXERCISES[0].module_file)
    write_whole(ours / answer, (ours / answer).read_text() + "\n")
    for other in sorted((alone / "submitted").iterdir())[1:]:
        shutil.rmtree(other)
    yield at_most(
        "Regrade after one resubmits, against grading one",
        seconds(GRADE, ours),
        seconds(GRADE, alone),
        2,
    )
    loop = f"\ndef {EXERCISES[0].tasks[0].name}(*args):\n    while True: pass\n"
    write_whole(ours / answer, (ours / answer).read_text() + loop)
    yield at_most(
        "The class with one endless loop, against without",
        seconds(f"{GRADE} --force", ours),
        times["ours"],
        None,
    )


def growth(top: Path) -> Iterator[str]:
    courses = [_hand_in(_course(top / str(size)), size) for size in (1000, 100)]
    large, small = (seconds_and_megabytes(GRADE, course) for course in courses)
    yield at_most("1,000 students against 100: time", large[0], small[0], 11)
    yield at_most("1,000 students against 100: peak memory", large[1], small[1], 1.5, "MB")


def chores(top: Path) -> Iterator[str]:
    large, small = (_time_chores(top / str(size), size) for size in (1000, 10))
    for chore in large:
        yield at_most(f"{chore}: 1,000 students against 10", large[chore], small[chore], None)


def _time_chores(folder: Path, size: int) -> dict[str, float]:
    course = _course(folder)
    students = list(enumerate(simulated_class(EXERCISES, size, SEED), 1000))
    uploads = (
        (f"{student}_{number}_{number}{position}_{name}", code)
        for number, (student, files) in students
        for position, (name, code) in enumerate(files.items())
    )
    write_zip(course / "canvas.zip", uploads)
    sheet = [f"{student},{number},,{student},A," for number, (student, _) in students]
    header = "Student,ID,SIS User ID,SIS Login ID,Section,hw (1)"
    write_whole(course / "sheet.csv", "\n".join([header, *sheet]))
    times = {"Roster import": seconds("baserate course roster sheet.csv", course)}
    seconds(f"{GRADE} canvas.zip", course)
    times |= {
        chore: seconds(words, course)
        for chore, words in {
            "Course set-up": "baserate course init .",
            "Importing a Canvas zip, already graded": f"{GRADE} canvas.zip",
            "Filling a Canvas sheet": "baserate course export hw --sheet sheet.csv",
            "`nbgrader export`": "nbgrader export",
            "Feedback zip": "baserate course feedback hw",
            "`nbgrader generate_feedback`": "nbgrader generate_feedback hw",
            "Class report": "baserate course report hw",
        }.items()
    }
    api = NbGraderAPI(config=Course.open(course).config, log_level="ERROR")
    started = time.perf_counter()
    if not api.autograde("hw", students[0][1][0])["success"]:
        sys.exit("Formgrader's autograde failed")
    return times | {"Formgrader's autograde button": time.perf_counter() - started}
