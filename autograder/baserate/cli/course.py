"""`baserate course ...`"""

import os
from pathlib import Path

from tqdm import tqdm

from baserate.course import outputs
from baserate.course.disputes import explanation
from baserate.course.folders import Course
from baserate.course.grader import grade_assignment
from baserate.course.handout import handout_entries
from baserate.course.intake import add_people, import_download
from baserate.course.records import Records
from baserate.course.settings import SETTINGS_FILE
from baserate.course.setup import set_up
from baserate.course.standings import read_standings
from baserate.errors import UserError
from baserate.lms.roster import read_roster
from baserate.lms.sheets import fill_sheet
from baserate.pages.html import class_report
from baserate.pages.terminal import printable, standings_table
from baserate.storage import write_whole, write_zip


def init(folder: Path, solutions: Path | None, names: list[str], unconfined: bool) -> None:
    course, notes = set_up(folder, solutions, names, unconfined)
    assignments = list(course.settings.assignments)
    print(f"The course in {folder} has these assignments: {', '.join(assignments) or 'none'}.")
    print(f"To change them, edit {folder / SETTINGS_FILE} and run this command again.")
    if assignments and not notes:
        name, place = assignments[0], "" if folder.samefile(".") else f", in {folder}"
        notes = [f"Next{place}: baserate course handout {name}"]
        notes += [f"  or, with nbgrader's exchange: nbgrader generate_assignment {name}"]
    print(*notes, sep="\n")


def roster(file: Path, course: Path) -> None:
    people = read_roster(file)
    new = add_people(Course.open(course), people)
    print(f"Read {len(people)} students: {new} new, {len(people) - new} already in the gradebook.")


def handout(assignment: str, course: Path, output: Path | None) -> None:
    opened = _open(course, assignment)
    output = output or course / "out" / f"{assignment}-handout.zip"
    write_zip(output, handout_entries(opened, assignment))
    print(f"Wrote {output}. Its README tells students how to start.")


def grade(
    assignment: str, download: Path | None, course: Path, jobs: int | None, force: bool
) -> int:
    opened = _open(course, assignment)
    if opened.other_notebooks(assignment):
        raise UserError(f"{assignment} has your own notebooks too: use `nbgrader autograde`.")
    opened.suite(assignment)
    with opened.lock():
        if download:
            import_download(opened, assignment, download)
        students = opened.submitters(assignment)
        if not students:
            raise UserError("Nothing is handed in: give a download, or run `nbgrader collect`.")
        results = grade_assignment(opened, assignment, students, force, jobs)
    _print_status(opened, assignment)
    faults = [result for result in results if result.state != "graded"]
    print(
        f"This run: {len(results) - len(faults)} graded, {len(students) - len(results)} unchanged"
    )
    for result in faults:
        print(printable(f"Could not grade {result.student}: {result.notes[0]}"))
    return int(bool(faults))


def status(assignment: str, course: Path) -> None:
    _print_status(_open(course, assignment), assignment)


def explain(assignment: str, student: str, task: str | None, course: Path) -> None:
    for line in explanation(_open(course, assignment), assignment, student, task):
        print(printable(line))


def export(
    assignment: str, course: Path, sheet: Path | None, column: str | None, output: Path | None
) -> None:
    opened = _open(course, assignment)
    standings = read_standings(opened, assignment)
    if sheet is None:
        output = output or course / "out" / f"{assignment}-grades.csv"
        write_whole(output, outputs.per_task_csv(standings))
        final = sum(each.points is not None for each in standings)
        print(f"Wrote {output}: {final} final scores, {len(standings) - final} left blank.")
    else:
        output = output or course / "out" / f"{sheet.stem}-filled.csv"
        marks = outputs.sheet_marks(standings, Records(opened, assignment).imports)
        filled = fill_sheet(sheet, marks, assignment, column)
        write_whole(output, filled.content)
        print(*map(printable, filled.notes), f"Wrote {output}: {filled.filled} grades.", sep="\n")
    if unmarked := sum(bool(each.unmarked) for each in standings):
        print(f"{unmarked} are blank until you mark their written answers in Formgrader.")


def feedback(assignment: str, course: Path, output: Path | None) -> None:
    opened = _open(course, assignment)
    graded = [each for each in read_standings(opened, assignment) if each.state == "graded"]
    if not graded:
        raise UserError(f"Nobody is graded yet. Run `baserate course grade {assignment}`.")
    output = output or course / "out" / f"{assignment}-feedback.zip"
    pages = outputs.feedback_entries(assignment, graded, Records(opened, assignment).imports)
    write_zip(output, tqdm(pages, "Feedback", len(graded), False, disable=None, delay=1))
    print(f"Wrote {output}: {len(graded)} pages.")


def report(assignment: str, course: Path, output: Path | None) -> None:
    opened = _open(course, assignment)
    standings, records = read_standings(opened, assignment), Records(opened, assignment)
    output = output or course / "out" / f"{assignment}-report.html"
    write_whole(output, class_report(assignment, standings, records.imports.unmatched))
    print(f"The class report: {os.path.relpath(output)}")


def _open(folder: Path, assignment: str) -> Course:
    course = Course.open(folder)
    course.exercises(assignment)
    return course


def _print_status(course: Course, assignment: str) -> None:
    standings = read_standings(course, assignment)
    print(standings_table(standings))
    for entry in Records(course, assignment).imports.unmatched:
        print(printable(f"Unmatched: {entry}"))
    known = {each.person.id for each in standings}
    for student in sorted(course.settings.assignment(assignment).extensions.keys() - known):
        print(f"{SETTINGS_FILE} gives an extension to {student!r}, who is not in this course.")
