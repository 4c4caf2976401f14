"""Tables for the terminal."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from baserate.results import STATE_WORDS, SubmissionResult, total
from baserate.standing.standing import Standing

_WIDEST_ID = 32


def results_table(results: Sequence[SubmissionResult], exercises: Sequence[str]) -> str:
    rows = [["student", *exercises, "total", "remarks"]]
    for result in results:
        cells = [""] * (len(exercises) + 1)
        if result.state == "graded":
            earned = (total(t.points for t in result.tasks if t.exercise == e) for e in exercises)
            cells = [*(f"{p:g}" for p in earned), f"{result.points:g} / {result.max_points:g}"]
        troubles = Counter(t.status for t in result.tasks if t.status not in ("passed", "failed"))
        remark = ", ".join(f"{count} {status}" for status, count in troubles.items())
        rows.append([result.student, *cells, remark if cells[-1] else STATE_WORDS[result.state]])
    notes = [(result.student, note) for result in results for note in result.notes]
    return _report(rows, notes, [STATE_WORDS[result.state] for result in results])


def standings_table(standings: Sequence[Standing]) -> str:
    rows = [["student", "points", "late", "status"]]
    for each in standings:
        points = f"{each.points_so_far:g} / {each.max_points:g}" if each.items else ""
        late = f"-{each.late_penalty:g}" if each.late_penalty else ""
        rows.append([each.person.id, points, late, each.status])
    notes = [(each.person.id, note) for each in standings for note in each.doubts + each.notes]
    return _report(rows, notes, [each.status for each in standings])


def printable(text: str) -> str:
    """A file name may hold escape codes, which must not reach the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def _width(text: str) -> int:
    spacing = (each for each in text if unicodedata.category(each) not in ("Mn", "Me"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)


def _id_cell(student: str, width: int) -> str:
    """A long id gets a line of its own, whole, since commands take it."""
    if _width(student) > width:
        return f"{student}\n{' ' * width}"
    # Without a left-to-right mark, the numbers after a Hebrew or Arabic id would change places.
    runs_leftwards = any(unicodedata.bidirectional(each) in ("R", "AL") for each in student)
    padded = student + " " * (width - _width(student))
    return f"{padded}\u200e" if runs_leftwards else padded


def _report(rows: list[list[str]], notes: list[tuple[str, str]], states: list[str]) -> str:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    id_width = max(width for row in rows if (width := _width(row[0])) <= _WIDEST_ID)
    lines = [
        "  ".join([_id_cell(row[0], id_width), *map(str.rjust, row[1:-1], widths[1:]), row[-1]])
        for row in rows
    ]
    summary = ", ".join(f"{count} {state}" for state, count in Counter(states).most_common())
    students_by_note = defaultdict(list)
    for student, note in notes:
        students_by_note[note].append(student)
    remarks = [f"{', '.join(students)}: {note}" for note, students in students_by_note.items()]
    blocks = [map(str.rstrip, lines), map(printable, remarks), [summary or "No students yet"]]
    return "\n\n".join(filter(None, map("\n".join, blocks)))
