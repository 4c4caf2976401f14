"""Where one student stands on one assignment: the result, with the instructor's marks applied."""

from dataclasses import dataclass, field

from baserate.lms.roster import Person
from baserate.results import STATE_WORDS, State, TaskResult, total
from baserate.standing.lateness import Lateness
from baserate.wording import counted, number


@dataclass
class Item:
    """One graded cell: a task with the student's code, or a question with their answer."""

    name: str
    title: str
    points: float | None
    max_points: float
    work: str = ""
    result: TaskResult | None = None
    comment: str = ""
    # Without any extra credit.
    mark: float | None = None
    extra_credit: float = 0.0
    # For one of the kit's questions. A cell that the instructor added is neither that nor a task.
    question_label: str = ""
    # The answer may be in a damaged notebook.
    is_unread: bool = False
    # The notebooks were read, and hold no answer to it.
    is_blank_answer: bool = False
    # The work or its points changed after a person marked it.
    needs_another_look: bool = False

    @property
    def is_written(self) -> bool:
        return bool(self.question_label)

    @property
    def marked_by_hand(self) -> bool:
        return self.mark is not None

    @property
    def is_overridden(self) -> bool:
        return self.result is not None and self.mark not in (None, self.result.points)

    @property
    def lacks_a_reason(self) -> bool:
        return self.is_overridden and not self.comment.strip()

    @property
    def heading(self) -> str:
        if self.result:
            return self.result.task
        return self.question_label.capitalize() or self.name

    @property
    def adjustments(self) -> list[str]:
        """For the student: how the points come to differ from what the checks gave."""
        lines = []
        if self.result and self.is_overridden:
            checks, mark = counted(self.result.points, "point"), number(self.mark or 0)
            lines.append(f"The checks gave {checks}. Your instructor changed that to {mark}.")
        if self.extra_credit:
            extra = counted(self.extra_credit, "point")
            before = number((self.points or 0) - self.extra_credit)
            lines.append(f"This includes {extra} of extra credit, on top of {before}.")
        return lines


@dataclass
class Standing:
    person: Person
    state: State
    max_points: float
    items: list[Item] = field(default_factory=list)
    late_penalty: float = 0.0
    lateness: Lateness | None = None
    # For the instructor, and those of them that the student is told too.
    notes: list[str] = field(default_factory=list)
    notes_for_student: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why a person must look before the score is final. They are not for the student.
    doubts: list[str] = field(default_factory=list)
    # The latest roster no longer has them.
    has_left: bool = False

    @property
    def may_have_feedback(self) -> bool:
        """A page with a score in doubt might show a mark that was given for other work."""
        return self.state == "graded" and not self.doubts

    @property
    def over_maximum(self) -> list[str]:
        return [
            f"{item.name} has a mark of {item.mark:g}, above its maximum of {item.max_points:g}."
            for item in self.items
            if item.mark is not None and item.mark > item.max_points
        ]

    @property
    def unmarked(self) -> int:
        return sum(item.points is None for item in self.items)

    @property
    def earned(self) -> float:
        return total(item.points or 0 for item in self.items)

    @property
    def summands(self) -> list[tuple[str, float]]:
        extra = total(item.extra_credit for item in self.items)
        others = [("Extra credit", extra), ("Late penalty", -self.penalty_as_shown)]
        work = round(self.earned, 2) - round(extra, 2)
        return [("Points for your work", work), *(o for o in others if o[1])]

    @property
    def penalty_as_shown(self) -> float:
        """Only the total is rounded, so that the figures on a page add up."""
        return round(round(self.earned, 2) - round(self.points_so_far, 2), 2)

    @property
    def points_so_far(self) -> float:
        return max(0.0, total([self.earned, -self.late_penalty]))

    @property
    def points(self) -> float | None:
        """The grade, or None while any of it is missing: a partial total would be a wrong grade."""
        return self.points_so_far if self.status == STATE_WORDS["graded"] else None

    @property
    def status(self) -> str:
        if self.doubts:
            return "needs a person"
        return "needs marking" if self.unmarked else STATE_WORDS[self.state]
