"""Grading simulated classes on the six core exercises."""

import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from floor import floor_seconds
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from rows import Measure
from stock import make_stock_course
from timing import empty_test, in_turns, seconds, seconds_and_megabytes

from baserate.authoring.simulation import simulated_class
from baserate.course.folders import Course
from baserate.exercise.catalog import exercises_for, find_solutions, select
from baserate.judge.suite import Suite
from baserate.storage import write_whole, write_zip
from baserate.work.contents import read_contents
from baserate.work.submission import find_answers

CORE = ["03", "05", "06", "08", "09", "10"]
(SOLUTIONS,) = find_solutions()
EXERCISES = select(exercises_for([SOLUTIONS]), CORE)
GRADE = "baserate course grade hw"


def _course(folder: Path) -> Path:
    settings = f"version = 1\nsolutions = '{SOLUTIONS}'\n[assignments.hw]\nexercises = {CORE}\n"
    write_whole(folder / "baserate.toml", settings)
    seconds("baserate course init .", folder)
    seconds("nbgrader generate_assignment hw", folder)
    return folder


def _hand_in(course: Path, size: int, seed: int) -> Path:
    for student, files in simulated_class(EXERCISES, size, seed):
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


def _forget_inputs(top: Path) -> None:
    """A class is timed as an assignment's first grading is, with no input stored yet."""
    os.environ["XDG_CACHE_HOME"] = tempfile.mkdtemp(dir=top)


def against_stock(top: Path, seed: int) -> Iterator[Measure]:
    ungraded = _hand_in(_course(top / "ungraded"), 100, seed)
    secret = (ungraded / ".baserate/secret").read_text()
    make_stock_course(top / "stock", EXERCISES, SOLUTIONS, secret)
    stock = _hand_in(top / "stock", 100, seed)
    seconds("nbgrader autograde hw --student simulated001", shutil.copytree(stock, top / "warm-up"))

    # The kit's runs are short, so they go between the halves of the baseline, against a drift in
    # speed. The baseline's extra start is taken off again.
    baseline = seconds("nbgrader autograde hw --student simulated0[0-4]*", stock)
    times = {}
    for name, words in [
        ("direct", "baserate grade submitted --json out.json"),
        ("ours", GRADE),
        ("hooked", "nbgrader autograde hw"),
    ]:
        _forget_inputs(top)
        times[name] = seconds(words, shutil.copytree(ungraded, top / name))
    folders = sorted(ungraded.glob("submitted/*"))
    submissions = [find_answers(each.name, read_contents(each), EXERCISES) for each in folders]
    floor = floor_seconds(Suite(EXERCISES, [SOLUTIONS], secret, True), submissions)
    baseline += seconds("nbgrader autograde hw", stock)
    baseline -= seconds("nbgrader autograde hw", stock)
    ours = top / "ours"
    reported = {
        (entry["student"], f"{task['exercise']}-{task['task']}"): task["points"]
        for entry in json.loads((top / "direct/out.json").read_text())["submissions"]
        for task in entry["tasks"]
    }
    if not reported == _scores(stock) == _scores(ours) == _scores(top / "hooked"):
        sys.exit(f"The scores differ: {sorted(reported.items() ^ _scores(stock).items())[:10]}")
    yield Measure("`baserate course grade`, 100 students", times["ours"], baseline, times_faster=30)
    yield Measure("`baserate grade`", times["direct"], baseline, times_faster=30)
    yield Measure("`nbgrader autograde` with the kit", times["hooked"], baseline, times_faster=20)
    yield Measure("`baserate course grade`, against the floor", times["ours"], floor, 1.5)

    answer = Path("submitted/simulated001/hw", EXERCISES[0].module_file)
    write_whole(ours / answer, (ours / answer).read_text() + "\n")
    for other in folders[1:]:
        shutil.rmtree(other)
    regrade, alone = seconds(GRADE, ours), seconds(GRADE, ungraded)
    yield Measure("Regrade after one resubmits, against grading one", regrade, alone, 2)
    loop = f"\ndef {EXERCISES[0].tasks[0].name}(*args):\n    while True: pass\n"
    write_whole(ours / answer, (ours / answer).read_text() + loop)
    _forget_inputs(top)
    looping = seconds(f"{GRADE} --force", ours)
    yield Measure("The class with one endless loop, against without", looping, times["ours"])


def one_submission(top: Path, seed: int) -> Iterator[Measure]:
    """Each timed run grades it afresh, with a secret that has graded before."""
    course, empty = _hand_in(_course(top / "course"), 1, seed), empty_test(top)
    seconds("baserate course gradescope hw --output bundle.zip", course)
    shutil.unpack_archive(course / "bundle.zip", top / "source")
    shutil.copytree(course / "submitted/simulated1/hw", top / "submission")
    # Without the wait that hides from a student how long the hidden checks took.
    gradescope = (
        "from baserate.gradescope.autograder import Path, grade; grade(Path.cwd(), 0)['score']"
    )
    # Under the command's own settings, with which it is quicker.
    nbgrader = "import baserate.startup as s; s.prepare_process(); import nbgrader.api"
    answer = course / "submitted/simulated1/hw" / EXERCISES[0].module_file

    def resubmitted(command: str) -> float:
        """--force would draw the inputs again too."""
        write_whole(answer, answer.read_text() + "\n")
        return seconds(command, course)

    direct, bundled, in_a_course, importing, nothing = in_turns(
        lambda: resubmitted("baserate grade submitted"),
        lambda: seconds(f'python -c "{gradescope}"', top),
        lambda: resubmitted(GRADE),
        lambda: seconds(f"python -c '{nbgrader}'", course),
        lambda: seconds("pytest", empty),
    )
    yield Measure("One submission, `baserate grade`", direct, nothing, 3)
    yield Measure("One submission on Gradescope, before its padding", bundled, nothing, 3)
    yield Measure("One in a course, less importing nbgrader", in_a_course - importing, nothing, 3)


def growth(top: Path, seed: int) -> Iterator[Measure]:
    large, middle, small = (_download(top / str(size), size, seed) for size in (1000, 100, 10))
    graded = []
    for course in (large, middle, small):
        _forget_inputs(top)
        graded.append(seconds_and_megabytes(f"{GRADE} canvas.zip", course))
    (long, much), (short, little), _ = graded
    yield Measure("Grading 1,000 students against 100: time", long, short, 11)
    yield Measure("Grading 1,000 students against 100: peak memory", much, little, 1.5, unit="MB")
    many, few = _time_chores(large), _time_chores(small)
    for chore in many:
        yield Measure(f"{chore}: 1,000 students against 10", many[chore], few[chore])


def _download(folder: Path, size: int, seed: int) -> Path:
    """A course with its roster, and a class's work as Canvas gives it."""
    course = _course(folder)
    students = list(enumerate(simulated_class(EXERCISES, size, seed), 1000))
    uploads = (
        (f"{student}_{number}_{number}{position}_{name}", code)
        for number, (student, files) in students
        for position, (name, code) in enumerate(files.items())
    )
    write_zip(course / "canvas.zip", uploads)
    sheet = [f"{student},{number},,{student},A," for number, (student, _) in students]
    header = "Student,ID,SIS User ID,SIS Login ID,Section,hw (1)"
    write_whole(course / "sheet.csv", "\n".join([header, *sheet]))
    seconds("baserate course roster sheet.csv", course)
    return course


def _time_chores(course: Path) -> dict[str, float]:
    times = {
        chore: seconds(words, course)
        for chore, words in {
            "Roster import": "baserate course roster sheet.csv",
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
    if not api.autograde("hw", min(course.glob("submitted/*")).name)["success"]:
        sys.exit("Formgrader's autograde failed")
    return times | {"Formgrader's autograde button": time.perf_counter() - started}
