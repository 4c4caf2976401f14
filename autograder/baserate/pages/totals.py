"""The term's totals as a sheet. A number is final; anything else is words."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from openpyxl import Workbook
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter

from baserate.lms.roster import Person
from baserate.pages.spreadsheets import ATTENTION_FILL, HEADING_FILL, HEADING_FONT, put, saved
from baserate.results import STATE_WORDS, total
from baserate.standing.standing import Standing

NOT_HANDED_OUT, NOT_FINAL = "not handed out", "not final"
_EXCUSED = STATE_WORDS["excused"]
_WHO = ["student_id", "last_name", "first_name", "email", "roster"]
Cells = list[str | float | None]
# By assignment. None for one that is not handed out, which does not count towards the total.
Term = Mapping[str, Sequence[Standing] | None]


def totals_rows(term: Term, people: Mapping[str, Person], left: Collection[str]) -> list[Cells]:
    """With the headings first."""
    begun = {name: {s.person.id: s for s in its} for name, its in term.items() if its}
    maxima = {name: next(iter(its.values())).max_points for name, its in begun.items()}
    headings = [f"{name} (out of {maxima[name]:g})" if name in begun else name for name in term]
    rows: list[Cells] = [
        [*_WHO, *headings, f"total (out of {total(maxima.values()):g})", "remarks", "percent"]
    ]
    for student, person in sorted(people.items()):
        scores = {name: _score(its.get(student)) for name, its in begun.items()}
        final = total(score for score in scores.values() if not isinstance(score, str))
        words = Counter(score for score in scores.values() if isinstance(score, str))
        is_excused, unfinished = bool(words.pop(_EXCUSED, 0)), words
        possible = total(maxima[name] for name in scores if scores[name] != _EXCUSED)
        remarks = []
        if unfinished:
            waiting = ", ".join(f"{status} ({count})" for status, count in unfinished.items())
            remarks.append(f"Final so far: {final:g}. Left out: {waiting}.")
        if is_excused:
            remarks.append(f"Out of {possible:g}, without what was excused.")
        rows.append(
            [
                *(student, person.last_name, person.first_name, person.email),
                "left" if student in left else "",
                *(scores.get(name, NOT_HANDED_OUT) for name in term),
                NOT_FINAL if unfinished or not scores else final,
                " ".join(remarks),
                round(100 * final / possible, 2) if possible and not unfinished else None,
            ]
        )
    return rows


def _score(standing: Standing | None) -> float | str:
    if standing is None:
        return STATE_WORDS["not_submitted"]
    return standing.status if standing.points is None else standing.points


def totals_workbook(rows: Sequence[Cells]) -> bytes:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Totals", "B2"
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            cell, is_score = put(sheet, row, column, value), len(_WHO) < column < len(values) - 1
            if is_score:
                cell.alignment = Alignment(horizontal="right")
            if row == 1:
                cell.font, cell.fill = HEADING_FONT, HEADING_FILL
            elif is_score and isinstance(value, str) and value not in (NOT_HANDED_OUT, _EXCUSED):
                cell.fill = ATTENTION_FILL
    for column, cells in enumerate(zip(*rows, strict=True), 1):
        widest = max(len(str(value)) for value in cells)
        sheet.column_dimensions[get_column_letter(column)].width = min(widest + 3, 60)
    return saved(book)
