"""Tables for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from baserate.pages.standing import Standing
from baserate.results import STATE_WORDS, SubmissionResult, total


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


def _report(rows: list[list[str]], notes: list[tuple[str, str]], states: list[str]) -> str:
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]])
        for row in rows
    ]
    summary = ", ".join(f"{count} {state}" for state, count in Counter(states).most_common())
    students_by_note = defaultdict(list)
    for student, note in notes:
        students_by_note[note].append(student)
    remarks = [f"{', '.join(students)}: {note}" for note, students in students_by_note.items()]
    blocks = [map(str.rstrip, lines), map(printable, remarks), [summary or "No students yet"]]
    return "\n\n".join(filter(None, map("\n".join, blocks)))
