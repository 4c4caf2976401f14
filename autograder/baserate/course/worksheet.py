"""What only Moodle's grading worksheet knows: when work came in, drafts, and who is in a group."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from baserate.course.closing import reopen
from baserate.course.enrolment import join_if_possible, read_enrolment
from baserate.course.folders import Course
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.outputs import sheet_marks
from baserate.course.records import Records
from baserate.lms.imported import WorksheetFacts
from baserate.lms.names import exact_keys
from baserate.lms.sheets import worksheet_rows
from baserate.standing.standing import Standing


def join_by_worksheet(
    course: Course, name: str, standings: Sequence[Standing], sheet: Path, column: str | None
) -> list[str]:
    """An upload's number leads to its row, whose login says which of the roster's people it is."""
    if (enrolment := read_enrolment(course)) is None:
        return []
    listed = [each.person for each in standings if each.person.id in enrolment.listed]
    marks = sheet_marks(standings, Records(course, name).imports)
    numbers = {m.person.id: m.lms_id for m in marks if m.person.id not in enrolment.listed}
    same = {}
    for spare, (row, *others) in worksheet_rows(sheet, marks, column).items():
        if numbers.get(spare) == row.lms_id and not others:
            found = [p.id for p in listed if exact_keys(p.id, p.email) & exact_keys(*row.logins)]
            if len(found) == 1:
                same[spare] = found[0]
    if not same:
        return []
    with course.lock():
        return [join_if_possible(course, spare, student) for spare, student in same.items()]


def note_worksheet(
    course: Course, name: str, standings: Sequence[Standing], sheet: Path, column: str | None
) -> bool:
    """Whether it stored anything, which outdates `standings`. Any other sheet has nothing."""
    marks = sheet_marks(standings, Records(course, name).imports)
    due = course.settings.assignment(name).due
    zone = due.tzinfo if isinstance(due, datetime) else None
    facts = {}
    for student, rows in worksheet_rows(sheet, marks, column).items():
        # The worksheet names no zone, so its times are in that of `due`, else this computer's.
        times = [time.replace(tzinfo=zone).astimezone(UTC) for r in rows if (time := r.handed_in)]
        facts[student] = WorksheetFacts(
            max(times).replace(tzinfo=None) if times else None,
            {row.lms_id: row.name for row in rows},
            is_draft=any(row.is_draft for row in rows),
            is_late=any(row.late_by for row in rows),
            late_by=next((row.late_by for row in rows if row.late_by), []),
            has_extension=any(row.has_extension for row in rows),
            time_shown=max((row.handed_in for row in rows if row.handed_in), default=None),
        )
    if facts:
        with course.lock(), course.gradebook() as gradebook:
            records = Records(course, name)
            for student in facts.keys() & records.imports.students.keys():
                imported = records.imports.students[student]
                imported.worksheet = _for_the_same_upload(imported.worksheet, facts[student])
            records.save_imports()
            AssignmentGradebook(course, name, gradebook).store_lateness(records.handed_in_at)
    return bool(facts)


def _for_the_same_upload(before: WorksheetFacts | None, now: WorksheetFacts) -> WorksheetFacts:
    """The files that were graded keep the time that was first read for them."""
    if before and before.time_shown and not before.is_draft and before.time_shown != now.time_shown:
        return replace(before, has_changed_since=True)
    return now


def lapse_zeros(
    course: Course, name: str, standings: Sequence[Standing], sheet: Path, column: str | None
) -> list[str]:
    """Take back each zero for missing work whose row shows that Moodle has some."""
    records = Records(course, name)
    zeros = {who for who, d in records.decisions.items() if d.points == 0 and not d.work_digest}
    rows = worksheet_rows(sheet, sheet_marks(standings, records.imports), column) if zeros else {}
    lapsed = [
        who
        for who in sorted(zeros)
        if any(r.handed_in and not r.is_draft for r in rows.get(who, []))
    ]
    if lapsed:
        with course.lock():
            reopen(course, name, lapsed)
    return [
        f"{who}'s zero is taken back: Moodle has work of theirs. Download it." for who in lapsed
    ]
