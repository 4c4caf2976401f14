"""`baserate course ...`"""

from pathlib import Path

from tqdm import tqdm

from baserate.console import shown_path
from baserate.course import outputs, settling
from baserate.course.applying import apply_settings
from baserate.course.disputes import explanation
from baserate.course.enrolment import enrol
from baserate.course.folders import Course
from baserate.course.grader import grade_assignment
from baserate.course.handout import write_handout
from baserate.course.intake import import_download
from baserate.course.next_year import copy_course
from baserate.course.records import Records
from baserate.course.remarks import remarks_on_settings
from baserate.course.settings import SETTINGS_FILE
from baserate.course.setup import set_up
from baserate.course.standings import read_standings
from baserate.course.worksheet import join_by_worksheet, lapse_zeros, note_worksheet
from baserate.errors import UserError
from baserate.lms.roster import read_roster
from baserate.pages.html import class_report
from baserate.pages.terminal import printable, standings_table
from baserate.storage import write_whole, write_zip


def init(
    folder: Path, solutions: list[Path], names: list[str], unconfined: bool, earlier: Path | None
) -> None:
    if earlier:
        if solutions or names or unconfined or (folder.exists() and any(folder.iterdir())):
            raise UserError("With --from, give a new or empty folder, and no other option.")
        copy_course(Course.open(earlier), folder)
        print("Due dates and extensions were left out, as was anything in nbgrader_config.py.")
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
    with (opened := Course.open(course)).lock():
        turnover = enrol(opened, people)
    print(f"Read {len(people)} students: {len(turnover.added)} added, {len(turnover.left)} left.")
    added = [] if turnover.is_first else turnover.added
    for heading, group in ("Added:", added), ("Left, with work and marks kept:", turnover.left):
        if group:
            print(heading, *(printable(f"{p.id}  {p.name}".strip()) for p in group), sep="\n  ")
    for line in turnover.joined:
        print(printable(line))


def handout(assignment: str, course: Path, output: Path | None, url: str | None) -> None:
    opened = _open(course, assignment)
    output = output or course / "out" / f"{assignment}-handout.zip"
    with opened.lock():
        apply_settings(opened, assignment, generate=True)
        notebook = write_handout(opened, assignment, output, url)
    print(f"Wrote {output}. Its README tells students how to start.")
    source = f"fetches that zip from {url}" if url else "asks students to upload that zip"
    print(f"Wrote {notebook}, for Colab. Its first cell {source}.")


def grade(
    assignment: str, download: Path | None, course: Path, jobs: int | None, force: bool
) -> int:
    opened = _open(course, assignment)
    if opened.other_notebooks(assignment):
        raise UserError(f"{assignment} has your own notebooks too: use `nbgrader autograde`.")
    opened.require_confinement()
    opened.suite(assignment)
    with opened.lock():
        if download:
            import_download(opened, assignment, download)
        students = opened.submitters(assignment)
        if not students:
            raise UserError("Nothing is handed in: give a download, or run `nbgrader collect`.")
        grading = grade_assignment(opened, assignment, students, force, redraws=force, jobs=jobs)
    _print_status(opened, assignment)
    if grading.moved:
        print("Scores that moved:", *map(printable, grading.moved), sep="\n  ")
    results = grading.results
    faults = [result for result in results if result.state != "graded"]
    print(
        f"This run: {len(results) - len(faults)} graded, {len(students) - len(results)} unchanged"
    )
    for result in faults:
        print(printable(f"Could not grade {result.student}: {result.notes[0]}"))
    return int(bool(faults))


def status(assignment: str, course: Path) -> None:
    _print_status(_open(course, assignment), assignment)


def settle(assignment: str, students: list[str], course: Path) -> None:
    opened = _open(course, assignment)
    with opened.lock():
        print(*map(printable, settling.settle(opened, assignment, students)), sep="\n")


def explain(assignment: str, student: str, task: str | None, course: Path) -> None:
    for line in explanation(_open(course, assignment), assignment, student, task):
        print(printable(line))


def export(
    assignment: str, course: Path, sheet: Path | None, column: str | None, output: Path | None
) -> None:
    opened = _open(course, assignment)
    standings = read_standings(opened, assignment)
    for learn_from in (join_by_worksheet, lapse_zeros):
        if sheet and (changes := learn_from(opened, assignment, standings, sheet, column)):
            print(*map(printable, changes), sep="\n")
            standings = read_standings(opened, assignment)
    if sheet and note_worksheet(opened, assignment, standings, sheet, column):
        standings = read_standings(opened, assignment)
    if sheet is None:
        output = output or course / "out" / f"{assignment}-grades.csv"
        write_whole(output, outputs.per_task_csv(standings))
        final = sum(each.points is not None for each in standings)
        print(f"Wrote {output}: {final} final scores, {len(standings) - final} left blank.")
    else:
        output = output or course / "out" / f"{sheet.stem}-filled.csv"
        filled = outputs.filled_sheet(opened, assignment, standings, sheet, column)
        write_whole(output, filled.content)
        print(*map(printable, filled.notes), f"Wrote {output}: {filled.filled} grades.", sep="\n")
    if unmarked := sum(bool(each.unmarked) for each in standings):
        print(f"Blank until you mark the written answers, in Formgrader or workbooks: {unmarked}.")
    if doubted := sum(bool(each.doubts) for each in standings):
        print(f"Blank until you have looked: {doubted}. `baserate course status` says why.")


def feedback(assignment: str, course: Path, output: Path | None) -> None:
    opened = _open(course, assignment)
    standings = read_standings(opened, assignment)
    graded = [each for each in standings if each.may_have_feedback]
    if held := [each.person.id for each in standings if each.doubts]:
        print(printable(f"No page until you have looked: {', '.join(held)}. `status` says why."))
    elif not graded:
        raise UserError(f"Nobody is graded yet. Run `baserate course grade {assignment}`.")
    output = output or course / "out" / f"{assignment}-feedback.zip"
    by_hand: list[str] = []
    progress = tqdm(graded, "Feedback", leave=False, disable=None, delay=1)
    imports = Records(opened, assignment).imports
    write_zip(output, outputs.feedback_entries(assignment, progress, imports, by_hand))
    print(f"Wrote {output}: {len(graded)} pages.")
    if by_hand:
        print(
            printable(
                f"The bulk upload will skip these, so attach them by hand: {', '.join(by_hand)}."
            )
        )
        print("For Moodle, export with --sheet first: its worksheet says who is in each group.")


def report(assignment: str, course: Path, output: Path | None) -> None:
    opened = _open(course, assignment)
    standings, records = read_standings(opened, assignment), Records(opened, assignment)
    output = output or course / "out" / f"{assignment}-report.html"
    write_whole(output, class_report(assignment, standings, records.imports.unmatched))
    print(f"The class report: {shown_path(output)}")


def _open(folder: Path, assignment: str) -> Course:
    course = Course.open(folder)
    course.exercises(assignment)
    return course


def _print_status(course: Course, assignment: str) -> None:
    standings = read_standings(course, assignment)
    print(standings_table(standings))
    if any(each.doubts for each in standings):
        print("Where it needs a person: mend the files and grade again, or give a mark.")
        print(f"To let a score stand as it is: baserate course settle {assignment} STUDENT")
    for entry in Records(course, assignment).imports.unmatched:
        print(printable(f"Unmatched: {entry}"))
    for remark in remarks_on_settings(course, assignment, standings):
        print(printable(remark))
