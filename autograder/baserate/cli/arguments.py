"""Every command and its options. `run` names the function, in this package, that takes them."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from baserate import __version__


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="baserate",
        description="Auto-graded exercises on imbalanced classification and Naive Bayes. "
        "To check your answers, run pytest.",
    )
    parser.add_argument("--version", action="version", version=f"baserate {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    _learner_commands(commands)
    _instructor_commands(commands)
    _author_commands(commands)
    return parser


def _learner_commands(commands: Any) -> None:
    init = _command(commands, "init", "learner:init", "make a workspace, keeping any work in it")
    init.add_argument("folder", type=Path, metavar="DIR")
    _from_option(init)
    status = _command(commands, "status", "learner:status", "show the scoreboard and the next step")
    status.set_defaults(needs_a_judge=True)
    hint = _command(commands, "hint", "learner:hint", "show a task's next hint")
    hint.add_argument("exercise", nargs="?", help="or just a task; default: the first unsolved")
    hint.add_argument("task", nargs="?", help="default: the first that is not solved")
    watch = _command(commands, "watch", "learner:watch", "check again each time you save")
    watch.add_argument("names", nargs="*", metavar="EXERCISE")
    reset = _command(commands, "reset", "learner:reset", "restore a stub, keeping a copy of yours")
    reset.add_argument("exercise")
    pack = _command(commands, "pack", "learner:pack", "zip your answers for upload")
    pack.add_argument("names", nargs="*", metavar="EXERCISE", help="default: all")
    pack.add_argument("--output", type=Path, metavar="ZIP")
    colab = _command(commands, "colab", "learner:colab", "write a notebook that runs in Colab")
    colab.add_argument("names", nargs="*", metavar="EXERCISE", help="default: all")
    colab.add_argument("--output", type=Path, default=Path(), metavar="DIR", help="default: .")
    _url_option(colab)
    _from_option(colab)


def _instructor_commands(commands: Any) -> None:
    grade = _command(commands, "grade", "grade:grade", "grade submissions, without a course")
    grade.add_argument("path", type=Path, help="one subfolder per student, or an LMS zip")
    _solutions_option(grade)
    _exercise_option(grade, "default: each exercise that anyone handed in")
    grade.add_argument("--json", type=Path, metavar="FILE", help="write the results here too")
    _grading_options(grade)
    _unconfined_option(grade)

    demo = _command(commands, "demo", "demo:demo", "take a simulated class through nbgrader")
    demo.add_argument("folder", type=Path, nargs="?", metavar="DIR", help="default: ./demo")
    _solutions_option(demo)

    summary = "run an nbgrader course"
    course = commands.add_parser("course", help=summary, description=summary)
    steps = course.add_subparsers(metavar="STEP", required=True)
    init = _command(steps, "init", "course:init", "make a course, or apply its baserate.toml")
    init.add_argument("folder", type=Path, metavar="DIR")
    _solutions_option(init)
    _exercise_option(init, "for a new course; default: all, each as one assignment")
    _unconfined_option(init)
    summary = "start from this earlier course, without its students, dates or secret"
    init.add_argument("--from", dest="earlier", type=Path, metavar="COURSE", help=summary)

    def step(
        name: str, summary: str, assignment: bool = True, run: str = "course"
    ) -> ArgumentParser:
        parser = _command(steps, name, f"{run}:{name}", summary)
        if assignment:
            parser.add_argument("assignment")
        parser.add_argument("--course", type=Path, default=Path(), metavar="DIR", help="default: .")
        return parser

    step("roster", "import students from a CSV file", False).add_argument("file", type=Path)
    handout = step("handout", "zip an assignment for students' own computers and for Colab")
    _url_option(handout)
    grade = step("grade", "grade into the gradebook, on all cores")
    grade.add_argument("download", type=Path, nargs="?", help="a Canvas or Moodle zip to add first")
    _grading_options(grade)
    step("status", "list who is graded, who is not, and why")
    settle = step("settle", "make scores final as they stand, after you have looked")
    settle.add_argument("students", nargs="+", metavar="STUDENT")
    mark = step("mark", "give a score by hand, for one part or for the whole", run="closing")
    mark.add_argument("student")
    mark.add_argument("points", type=_points)
    mark.add_argument("--part", help="a task or a written question; default: the whole assignment")
    mark.add_argument("--reason", required=True, metavar="TEXT", help="the student sees it")
    excuse = step("excuse", "leave an assignment out of these students' totals", run="closing")
    excuse.add_argument("students", nargs="+", metavar="STUDENT")
    step("close", "give 0 to everyone whose work is overdue and missing", run="closing")
    summary = "take back an excuse, a zero or a score for the whole"
    step("reopen", summary, run="closing").add_argument("students", nargs="+", metavar="STUDENT")
    join = step("join", "move one id's work and marks to another", False, run="closing")
    join.add_argument("spare", metavar="SPARE_ID", help="the id that goes")
    join.add_argument("student", metavar="STUDENT", help="the id that stays")
    explain = step("explain", "replay one student's grade, and show each hidden input that failed")
    explain.add_argument("student", help="their id, as `status` lists it")
    explain.add_argument("task", nargs="?", help="a task or an exercise; default: all")
    export = step("export", "write grades as CSV, or into your LMS's sheet")
    export.add_argument("--sheet", type=Path, help="a Canvas export or Moodle worksheet to fill")
    export.add_argument("--column", metavar="TITLE", help="the sheet's column for the grades")
    feedback = step("feedback", "zip one feedback page per student")
    report = step("report", "write the class report")
    gradescope = step("gradescope", "write an autograder bundle for Gradescope", run="gradescope")
    summary = "show the points only once you publish grades; default: after the due date"
    gradescope.add_argument("--until-published", action="store_true", help=summary)
    summary = "the autograder's timeout, as set in Gradescope; default: 10"
    gradescope.add_argument("--minutes", type=_timeout, default=10, metavar="N", help=summary)
    step("container", "write a recipe for running this course in Docker", False, run="container")
    workbooks = step("workbooks", "export written answers for markers", run="marking")
    workbooks.add_argument("markers", nargs="*", metavar="MARKER", help="split the work among them")
    workbooks.add_argument("--output", type=Path, metavar="DIR", help="default: under out/")
    marks = step("marks", "import marks and comments from markers' workbooks", run="marking")
    marks.add_argument("files", type=Path, nargs="+", metavar="WORKBOOK")
    totals = step("totals", "write one sheet of every assignment's totals", False, run="marking")
    for parser in (handout, export, feedback, report, gradescope, totals):
        parser.add_argument("--output", type=Path, metavar="FILE", help="default: under out/")


def _author_commands(commands: Any) -> None:
    new = _command(commands, "new", "author:new", "start an exercise in this folder")
    new.add_argument("name")
    build = _command(commands, "build", "author:build", "derive stubs and diagnoses")
    verify = _command(commands, "verify", "author:verify", "prove that exercises grade rightly")
    for parser in (build, verify):
        parser.add_argument("names", nargs="*", metavar="EXERCISE", help="default: all")
        _solutions_option(parser)
    verify.add_argument("--course", type=Path, metavar="DIR", help="check its releases for secrets")


def _command(commands: Any, name: str, run: str, summary: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    return parser


def _solutions_option(parser: ArgumentParser) -> None:
    summary = "default: the course's, else ./solutions, else the checkout's; may be repeated"
    parser.add_argument(
        "--solutions", type=Path, action="append", default=[], metavar="DIR", help=summary
    )


def _exercise_option(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--exercise", dest="names", action="append", default=[], metavar="NAME", help=default
    )


def _from_option(parser: ArgumentParser) -> None:
    summary = "more exercises, beside the kit's; default: ./exercises, if there is one"
    parser.add_argument(
        "--from", dest="more", type=Path, action="append", default=[], metavar="DIR", help=summary
    )


def _url_option(parser: ArgumentParser) -> None:
    summary = "where you will post the zip, so that Colab fetches it; default: it is uploaded"
    parser.add_argument("--url", type=_address, help=summary)


def _grading_options(parser: ArgumentParser) -> None:
    parser.set_defaults(needs_a_judge=True)
    parser.add_argument("--jobs", type=_positive, metavar="N", help="default: one per core")
    parser.add_argument("--force", action="store_true", help="regrade even what has not changed")


def _unconfined_option(parser: ArgumentParser) -> None:
    summary = "let submitted code read and change your files, where it cannot be confined"
    parser.add_argument("--unconfined", action="store_true", help=summary)


def _address(text: str) -> str:
    if not text.startswith(("https://", "http://")):
        raise ArgumentTypeError("give an address that begins with https://")
    return text


def _timeout(text: str) -> int:
    if (minutes := _positive(text)) > 40:
        raise ArgumentTypeError("Gradescope's longest timeout is 40 minutes")
    return minutes


def _points(text: str) -> float:
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", text):
        raise ArgumentTypeError("give a number of points, such as 7.5")
    return float(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
