"""Why a score is not final until a person has looked.

The reasons are worked out afresh from the work and its record. Only the settling is stored.
"""

import hashlib
from collections.abc import Iterator, Sequence

from baserate.course.records import Imported, Record, Work
from baserate.exercise.catalog import Exercise
from baserate.standing.standing import Standing
from baserate.work.unread import listed, unread_code, unread_prose


def doubts_about(
    standing: Standing,
    work: Work,
    record: Record,
    exercises: Sequence[Exercise],
    handed_out: Sequence[bytes],
) -> Iterator[str]:
    # Where a person has given the mark, they have looked.
    automatic = [item for item in standing.items if not item.marked_by_hand]
    tasks = [item.result for item in automatic if item.result]
    yield from unread_code(work.contents, work.submission, exercises, tasks)
    has_blank = any(record.work.get(item.name) == "" for item in automatic if not item.result)
    if has_blank and (documents := unread_prose(work.contents, handed_out)):
        yield f"A written answer was not found in a notebook. Look in {listed(documents)}."
    if record.missing:
        yield f"An earlier submission had {listed(record.missing)}, and this one does not."
    if work.imported:
        yield from _from_the_lms(work.imported, standing)


def seen_digest(work: Work) -> str:
    """Of all that a person could have looked at, so that their word covers no later change."""
    seen = (work.digest(), sorted(work.contents.documents.items()))
    return hashlib.sha256(repr(seen).encode()).hexdigest()


def _from_the_lms(imported: Imported, standing: Standing) -> Iterator[str]:
    if imported.doubt:
        yield imported.doubt
    if facts := imported.worksheet:
        if facts.is_draft:
            yield "Moodle has this as a draft, which was not submitted."
        if facts.has_extension and standing.late_penalty:
            yield "Moodle has an extension for this late work. Give it in baserate.toml too."
