"""The one rule for holding a score back: it is final only if nothing gives a reason to doubt it.

A course, `baserate grade` and Gradescope all ask here. The reasons are worked out afresh each time.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from msgspec.structs import replace

from baserate.exercise.catalog import Exercise
from baserate.lms.hand_ins import may_mean
from baserate.lms.imported import Imported, WorksheetFacts
from baserate.lms.roster import Person
from baserate.results import SubmissionResult
from baserate.standing.lateness import Lateness
from baserate.standing.standing import Item, Standing
from baserate.wording import duration
from baserate.work.handed_in import Work
from baserate.work.unread import listed, unread_code, unread_prose


class LatenessHere(NamedTuple):
    """In a course that takes points off for late work."""

    # None if the time of handing in is not known.
    account: Lateness | None


class CourseFacts(NamedTuple):
    """What only a course knows."""

    # The documents that students were given, which hold no answer of theirs.
    handed_out: Sequence[bytes] = ()
    # What an earlier submission had, and this one lacks.
    missing: Sequence[str] = ()
    # The reasons that a person has looked into already.
    settled: Collection[str] = ()
    # A complaint about each extension whose student is not in the course.
    stray_extensions: Sequence[str] = ()
    lateness: LatenessHere | None = None
    # A score for the whole, which was given before the work or its points changed.
    earlier_score: float | None = None


def reasons_to_hold(
    standing: Standing, work: Work, exercises: Sequence[Exercise], course: CourseFacts
) -> list[str]:
    reasons = [
        f"{item.name}, or its points, changed after you marked it."
        for item in standing.items
        if item.needs_another_look
    ]
    doubts = _doubts_about_the_work(standing, work, exercises, course)
    reasons += [doubt for doubt in doubts if doubt not in course.settled]
    # These must be mended, and cannot be settled.
    reasons += standing.over_maximum
    if standing.late_penalty:
        reasons += course.stray_extensions
    return reasons


def held_if_in_doubt(
    result: SubmissionResult, work: Work, exercises: Sequence[Exercise]
) -> SubmissionResult:
    """With no gradebook, a score that is held back is left out, and the notes say why."""
    if result.state != "graded":
        return result
    items = [Item(task.id, "", task.points, task.max_points, result=task) for task in result.tasks]
    standing = Standing(Person(result.student), "graded", result.max_points, items)
    if reasons := reasons_to_hold(standing, work, exercises, CourseFacts()):
        return replace(result, state="could_not_grade", points=None, notes=reasons + result.notes)
    return result


def _doubts_about_the_work(
    standing: Standing, work: Work, exercises: Sequence[Exercise], course: CourseFacts
) -> Iterator[str]:
    # Where a person has given the mark, they have looked.
    automatic = [item for item in standing.items if not item.marked_by_hand]
    tasks = [item.result for item in automatic if item.result]
    yield from unread_code(work.contents, work.submission, exercises, tasks)
    has_blank = any(item.is_blank_answer for item in automatic)
    if has_blank and (documents := unread_prose(work.contents, course.handed_out)):
        yield f"A written answer was not found in a notebook. Look in {listed(documents)}."
    if course.missing:
        yield f"An earlier submission had {listed(course.missing)}, and this one does not."
    if course.earlier_score:
        yield f"The work, or its points, changed after you gave it {course.earlier_score:g}."
    if work.imported:
        yield from _from_the_lms(work.imported, standing)
        if work.imported.lms == "moodle" and course.lateness:
            yield from _against_moodles_row(work.imported.worksheet, course.lateness.account)


def _from_the_lms(imported: Imported, standing: Standing) -> Iterator[str]:
    if imported.doubt:
        yield imported.doubt
    if facts := imported.worksheet:
        if facts.is_draft:
            yield "Moodle has this as a draft, which was not submitted."
        if facts.has_changed_since:
            yield (
                "Moodle's row has changed since these files were handed in: there is a later "
                "attempt, or it was reopened. Grade a new download, or let this attempt stand."
            )
        if facts.has_extension and standing.late_penalty:
            yield "Moodle has an extension for this late work. Give it in baserate.toml too."


def _against_moodles_row(facts: WorksheetFacts | None, here: Lateness | None) -> Iterator[str]:
    """A penalty, or none, stands only where the row agrees. It knows of overrides and zones."""
    if facts is None:
        if here is None:
            yield "Only Moodle's worksheet says whether this is late. Run `export` with --sheet."
        return
    if facts.late_by is None or facts.is_draft:
        return
    if here is None:
        if facts.late_by:
            yield "Moodle marks this late, and its worksheet gives no time that can be read."
        return
    if not facts.late_by:
        if not here.is_excused:
            yield (
                f"By your due date this is {duration(here.overdue)} late, but not in Moodle. If it "
                "has another due date there, or was reopened, give an extension here. "
                "Otherwise check the time zone of `due`."
            )
    elif not any(may_mean(facts.late_by, here.overdue + e) for e in (timedelta(), here.extension)):
        yield "Moodle has this as late by another time than your due date gives. Check both dates."
