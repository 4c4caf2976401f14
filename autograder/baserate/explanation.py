"""What a student is told of a task, as data. Every screen draws it from these parts."""

from dataclasses import dataclass, field
from typing import NamedTuple

_SHORT_LINE = 76


class Place(NamedTuple):
    """A line of the student's own code."""

    file: str
    line: int
    code: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.code}"


@dataclass
class Example:
    """One call that goes wrong. Any part may be missing."""

    call: str = ""
    # What the answer did, such as "returned 0.75" or "raised".
    outcome: str = ""
    error: str = ""
    places: list[Place] = field(default_factory=list)
    # The values on the line that raised.
    variables: list[str] = field(default_factory=list)
    # Such as "expected 1.0".
    expected: str = ""
    # What the check says of a result that breaks a property, or where two results first differ.
    complaint: str = ""

    def lines(self) -> list[str]:
        happened = f"{self.outcome} {self.error}".strip()
        details = [*map(str, self.places), *self.variables]
        side_by_side = f"{happened}, {self.expected}"
        if self.expected and not self.error and not details and len(side_by_side) <= _SHORT_LINE:
            middle = [side_by_side]
        else:
            middle = [happened, *details, self.expected]
        return [line for line in [self.call, *middle, self.complaint] if line]


@dataclass
class Explanation:
    # Sentences that come before the example, such as one for each hidden check that failed.
    findings: list[str] = field(default_factory=list)
    example: Example | None = None
    # What the check asks for, where nothing else says it.
    rule: str = ""
    # Sentences that come last.
    remarks: list[str] = field(default_factory=list)
    diagnosis: str | None = None
    # The diagnosis's id, unless it only says where to look.
    mistake: str | None = None
    # The same for two answers that fail the same example with the same results, or the same error.
    symptom: str | None = None
    # Only at home: the first lines that the answer printed.
    printed: list[str] = field(default_factory=list)

    @property
    def message(self) -> str:
        """What happened, as plain text."""
        example = self.example.lines() if self.example else []
        rule = [f"The rule: {self.rule}"] if self.rule else []
        return "\n".join([*self.findings, *example, *rule, *self.remarks])

    @property
    def text(self) -> str:
        """What happened and why, as plain text."""
        return "\n".join(filter(None, [self.message, self.diagnosis]))
