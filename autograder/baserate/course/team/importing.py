"""`baserate course marks`: which of the markers' rows go into the gradebook, and why not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace
from openpyxl.utils.escape import unescape

from baserate.course.folders import Course
from baserate.course.gradebook import AssignmentGradebook, HandMark
from baserate.course.records import Records
from baserate.course.standings import read_standings
from baserate.course.team.layout import without_pictures
from baserate.course.team.log import Entry, History, Issued, Marker, read_log, save_log
from baserate.course.team.reading import Returned, Row
from baserate.lms.tables import read_id
from baserate.pages.spreadsheets import cell_text
from baserate.wording import series

_FORMGRADER = "its mark or comment was given or changed in Formgrader since the export"
_PART_SORTED = "Was only a part of each row sorted?"


class _Refused(Exception):
    """With the cause."""


@dataclass
class ImportSummary:
    imported: int = 0
    already_in: int = 0
    # A line for each mark that replaced another, and for each row or sheet that was left out.
    replaced: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)


@dataclass
class _Offer:
    where: str
    entry: Entry
    issued: Issued
    answer: str


class Importer:
    """The caller holds the course's lock. No workbook is ever changed."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name, self.log = course, name, read_log(course, name)
        self.standings = {each.person.id: each for each in read_standings(course, name)}
        self._now = {
            issued.place: issued
            for student, standing in self.standings.items()
            for issued in (Issued.of(student, item) for item in standing.items if item.is_written)
        }
        self._authors = defaultdict[tuple[str, str], set[str]](set)
        for student, standing in self.standings.items():
            for item in (each for each in standing.items if each.is_written and each.work):
                self._authors[item.name, _words(cell_text(without_pictures(item.work)))].add(
                    student
                )

    def holds_new_marks(self, workbook: Returned) -> bool:
        """Whether anything that a marker put in it has never been imported."""
        refused = [*workbook.problems]
        for offer in self._offers(workbook, refused):
            past, now = (
                self.log.histories.get(offer.issued.place),
                self._now.get(offer.issued.place),
            )
            known = [(entry.key, entry.marking) for entry in past.imported] if past else []
            is_stored = now is not None and _adds_nothing(offer.entry.marking, now.shown)
            if not is_stored and (offer.entry.key, offer.entry.marking) not in known:
                return True
        return bool(refused)

    def run(self, workbooks: Iterable[Returned]) -> ImportSummary:
        outcome, offers = ImportSummary(), defaultdict[str, list[_Offer]](list)
        for workbook in workbooks:
            outcome.refused += workbook.problems
            for offer in self._offers(workbook, outcome.refused):
                try:
                    self._require_current(offer)
                    offers[offer.issued.place].append(offer)
                except _Refused as cause:
                    outcome.refused.append(f"{offer.where}: {cause}")
        with self._course.gradebook() as gradebook:
            book = AssignmentGradebook(self._course, self._name, gradebook)
            for place, its in offers.items():
                try:
                    self._take(book, self._now[place], its, outcome)
                except _Refused as cause:
                    outcome.refused += [f"{offer.where}: {cause}" for offer in its]
            gradebook.db.commit()
            # After the commit: a kill in between leaves marks that a second import finds are in.
            save_log(self._course, self._name, self.log)
            # A late penalty is a share of the score.
            book.store_lateness(Records(self._course, self._name).handed_in_at)
        return outcome

    def _take(
        self, book: AssignmentGradebook, now: Issued, offers: list[_Offer], outcome: ImportSummary
    ) -> None:
        history = _merged(self.log.history(now), offers)
        before, after = now.stored, history.markings[-1]
        is_marked = any(offer.entry.marking.mark is not None for offer in offers)
        if after == before and not (is_marked and now.shown.mark is None):
            outcome.already_in += 1
        elif book.give(now.student, now.cell, before, after, is_marked):
            outcome.imported += 1
        else:
            raise _Refused(f"{_FORMGRADER}.")
        self.log.histories[now.place] = history
        if before.mark not in (None, after.mark):
            outcome.replaced.append(f"{offers[0].where}: {before.mark:g} -> {after.mark:g}")

    def _offers(self, workbook: Returned, refused: list[str]) -> list[_Offer]:
        offers, path, top = [], workbook.path.resolve(), self._course.folder
        file = (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()
        for row in workbook.rows:
            where = f"{workbook.path}, sheet {row.sheet}, row {row.number} ({row.student})"
            try:
                if found := self._entry(row, Marker(row.marker_name, file), workbook.digest):
                    offers.append(_Offer(where, found, self.log.issued[found.key], row.answer))
            except _Refused as cause:
                refused.append(f"{where}: {cause}")
        return offers

    def _entry(self, row: Row, marker: Marker, file_digest: str) -> Entry | None:
        """None for a row that the marker left alone, or added for a sum or a note."""
        if not row.problem and row.marking == (None, ""):
            return None
        if row.key is None:
            if row.student in self.standings:
                raise _Refused("its Key is gone, so there is no telling which answer was marked.")
            return None
        if (issued := self.log.issued.get(row.key)) is None:
            raise _Refused(f"it was not exported from {self._name} in this course.")
        if not _reads_as(row.student, read_id(issued.student)):
            raise _Refused(f"its Key is {issued.student}'s. {_PART_SORTED}")
        if row.problem:
            raise _Refused(row.problem)
        marking = row.marking
        if _reads_as(marking.comment, issued.shown.comment):
            marking = marking._replace(comment=issued.shown.comment)
        past = self.log.histories.get(issued.place)
        # To put back what the export showed is a correction too.
        if marking == issued.shown and not any(
            each.key == row.key and each.marker.is_also(marker)
            for each in (past.imported if past else [])
        ):
            return None
        if marking.mark is not None and not 0 <= marking.mark <= issued.max_points:
            raise _Refused(f"the mark {marking.mark:g} is not from 0 to {issued.max_points:g}.")
        return Entry(marker, row.key, marking, file_digest)

    def _require_current(self, offer: _Offer) -> None:
        issued, entry = offer.issued, offer.entry
        if (now := self._now.get(issued.place)) is None:
            standing = self.standings.get(issued.student)
            if standing and standing.state == "graded":
                raise _Refused("this question is no longer graded.")
            if standing is None:
                raise _Refused("this id has gone. If it was joined to another, export again.")
            raise _Refused(f"their status is now {standing.status!r}. Grade, and import again.")
        if now.answer_digest != issued.answer_digest:
            raise _Refused("the answer has changed since the export. Export again to mark it.")
        if now.max_points != issued.max_points:
            raise _Refused(f"the question is now out of {now.max_points:g}. Export again.")
        authors = self._authors.get((issued.cell, _words(offer.answer)))
        if authors and issued.student not in authors:
            raise _Refused(f"its Answer is {min(authors)}'s. {_PART_SORTED}")
        history = self.log.history(now)
        # The export leaves out a mark that needs a second look.
        needed_a_look = issued.shown != issued.stored
        is_shown_again = now.shown == issued.stored
        # If no workbook did that, somebody looked in Formgrader, and let the mark stand.
        is_confirmed = needed_a_look and is_shown_again and not history.standing
        is_overtaken = is_confirmed or issued.stored not in history.markings
        if is_overtaken and not _adds_nothing(entry.marking, now.shown):
            raise _Refused(f"{_FORMGRADER}. That stands: {_described(now.stored)}.")
        if last := next((e for e in history.standing if e.marker.is_also(entry.marker)), None):
            # An earlier copy of the workbook, or an earlier export, must not undo a correction.
            is_outdated = entry.marking != last.marking and any(
                (each.key, each.marking) == (entry.key, entry.marking)
                and (each.file_digest == entry.file_digest or each.key != last.key)
                for each in history.imported
            )
            if is_outdated and not _adds_nothing(entry.marking, now.shown):
                raise _Refused(f"it was imported before, and corrected since by {last.marker}.")


def _merged(history: History, offers: Sequence[_Offer]) -> History:
    """Each marker's entry replaces their own last one. All must then agree on the mark."""
    stored, entries = history.markings[-1], [offer.entry for offer in offers]
    # Where Formgrader already has what a row says, the row earns no right to change it later.
    offers = [offer for offer in offers if offer.issued.stored in history.markings]
    standing = list(history.standing)
    fresh: list[Entry] = []
    for offer in offers:
        entry = offer.entry
        own = [each for each in standing if each.marker.is_also(entry.marker)]
        standing = [each for each in standing if each not in own]
        if own and entry.marking.mark is None:  # A blank takes no mark away.
            entry = replace(entry, marking=entry.marking._replace(mark=own[0].marking.mark))
        fresh.append(entry)
    standing += fresh
    marked = [each for each in standing if each.marking.mark is not None]
    if len({each.marking.mark for each in marked}) > 1:
        said = series(f"{each.marker} gave {each.marking.mark:g}" for each in marked)
        raise _Refused(
            f"markers disagree: {said}. Have them agree, or mark it in Formgrader. "
            "A marker's own correction needs the file name that they used before."
        )
    marking = stored
    if fresh:
        marking = HandMark(marked[0].marking.mark if marked else stored.mark, _joined(standing))
    markings = list(history.markings)
    if marking != stored:
        markings.append(marking)
    return replace(
        history,
        markings=markings,
        standing=standing,
        imported=list(dict.fromkeys([*history.imported, *entries])),
    )


def _joined(entries: Sequence[Entry]) -> str:
    """Every marker's comment, but for one that is quoted whole in another."""
    comments = {each.marking.comment for each in entries} - {""}

    def is_quoted(one: str) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(one)}(?!\w)", c) for c in comments - {one})

    return "\n\n".join(sorted(one for one in comments if not is_quoted(one)))


def _adds_nothing(marking: HandMark, stored: HandMark) -> bool:
    return marking.mark in (None, stored.mark) and marking.comment in ("", stored.comment)


def _reads_as(cell: str, original: str) -> bool:
    return _words(cell) == _words(cell_text(original))


def _words(text: str) -> str:
    """Spreadsheets differ in the line ends, spaces and escapes that they save."""
    return " ".join(unescape(unescape(text)).split())


def _described(marking: HandMark) -> str:
    mark = "no mark" if marking.mark is None else f"a mark of {marking.mark:g}"
    return f"{mark}, with {'a' if marking.comment else 'no'} comment"
