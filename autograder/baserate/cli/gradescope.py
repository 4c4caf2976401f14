"""`baserate course gradescope`"""

from pathlib import Path

from baserate.course.folders import Course
from baserate.exercise.questions import questions_of
from baserate.gradescope.bundle import write_bundle
from baserate.wording import counted


def gradescope(
    assignment: str, course: Path, output: Path | None, until_published: bool, minutes: int
) -> None:
    opened = Course.open(course)
    suite = opened.suite(assignment)
    output = output or course / "out" / f"{assignment}-gradescope.zip"
    write_bundle(output, suite, "after_published" if until_published else "after_due_date", minutes)
    opened.share()
    print(f"Wrote {output}. It holds the solutions and the course's secret: keep it from students.")
    print(f"In Gradescope, make the autograder worth {counted(suite.max_points, 'point')}.")
    if written := [e.manifest.written_points for e in suite.exercises for _ in questions_of(e)]:
        questions, points = (
            counted(len(written), "written question"),
            counted(sum(written), "point"),
        )
        print(f"Enable manual grading for {questions}: {points}.")
    print("Set the due date and extensions there too. The bundle takes nothing off for lateness.")
