"""Where one student stands on one assignment: the result, with the instructor's marks applied."""

from dataclasses import dataclass, field

from baserate.lms.roster import Person
from baserate.results import STATE_WORDS, State, TaskResult, total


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

    @property
    def marked_by_hand(self) -> bool:
        return self.mark is not None


@dataclass
class Standing:
    person: Person
    state: State
    max_points: float
    items: list[Item] = field(default_factory=list)
    late_penalty: float = 0.0
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Why a person must look before the score is final. They are not for the student.
    doubts: list[str] = field(default_factory=list)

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
    def points_so_far(self) -> float:
        return max(0.0, total([*(item.points or 0 for item in self.items), -self.late_penalty]))

    @property
    def points(self) -> float | None:
        """The grade, or None while any of it is missing: a partial total would be a wrong grade."""
        return self.points_so_far if self.status == STATE_WORDS["graded"] else None

    @property
    def status(self) -> str:
        if self.doubts:
            return "needs a person"
        return "needs marking" if self.unmarked else STATE_WORDS[self.state]
