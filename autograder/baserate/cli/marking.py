"""`baserate course workbooks`, `marks` and `totals`."""

from pathlib import Path

from baserate.course.enrolment import read_enrolment
from baserate.course.folders import Course
from baserate.course.standings import read_standings, read_term
from baserate.course.team.exporting import export_workbooks
from baserate.course.team.importing import Importer
from baserate.course.team.reading import read_workbook
from baserate.errors import UserError
from baserate.lms.tables import csv_text
from baserate.pages.terminal import printable
from baserate.pages.totals import NOT_FINAL, totals_rows, totals_workbook
from baserate.storage import write_whole
from baserate.wording import counted


def workbooks(assignment: str, course: Path, markers: list[str], output: Path | None) -> None:
    opened = Course.open(course)
    folder = output or course / "out" / f"{assignment}-workbooks"
    with opened.lock():
        export = export_workbooks(opened, assignment, markers, folder)
    for path, answers in export.answers.items():
        to_mark = sum(answer.shown.mark is None for answer in answers)
        wrote = f"Wrote {path}: {counted(len(answers), 'answer')}, {to_mark} to mark."
        print(wrote if answers else f"No answer is left for {path.name}, so it was not written.")
    if export.blank:
        print(f"Left out, since they are blank and get 0: {counted(export.blank, 'answer')}.")
    if export.ungraded:
        print(f"Left out until they are graded: {counted(export.ungraded, 'student')}.")
    if any(export.answers.values()):
        print("Workbooks hold the model answers: keep them from students.")
        print(f"When they are marked: baserate course marks {assignment} WORKBOOK...")


def marks(assignment: str, course: Path, files: list[Path]) -> int:
    opened = Course.open(course)
    opened.exercises(assignment)
    returned, unreadable = [], []
    for file in {file.resolve(): file for file in files}.values():
        try:
            returned.append(read_workbook(file))
        except UserError as error:
            unreadable.append(str(error))
    if not returned:
        raise UserError("\n".join(unreadable))
    with opened.lock():
        outcome = Importer(opened, assignment).run(returned)
    refused = unreadable + outcome.refused
    for heading, lines in ("Marks that changed:", outcome.replaced), ("Refused:", refused):
        if lines:
            print(heading, *map(printable, lines), sep="\n  ")
    print(f"{outcome.imported} imported, {outcome.already_in} already in, {len(refused)} refused.")
    items = [item for each in read_standings(opened, assignment) for item in each.items]
    left = sum(i.is_written and (i.points is None or i.needs_another_look) for i in items)
    print(f"Still to mark: {counted(left, 'answer')}.")
    return int(bool(refused))


def totals(course: Path, output: Path | None) -> None:
    opened, output = Course.open(course), output or course / "out" / "totals.csv"
    if (kind := output.suffix.lower()) not in (".csv", ".xlsx"):
        raise UserError(f"{output}: the name must end in .csv or .xlsx")
    people, term = read_term(opened)
    if not people:
        raise UserError("This course has no students yet. Run `baserate course roster`.")
    enrolment = read_enrolment(opened)
    rows = totals_rows(term, people, enrolment.left if enrolment else ())
    # With the mark of UTF-8, without which Excel garbles names.
    write_whole(output, totals_workbook(rows) if kind == ".xlsx" else "\ufeff" + csv_text(rows))
    unfinished = sum(row[-3] == NOT_FINAL for row in rows[1:])
    print(f"Wrote {output}: {len(people) - unfinished} final totals, {unfinished} {NOT_FINAL}.")
