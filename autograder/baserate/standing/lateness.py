"""Work that came after its due date, and the account of it that the student is given."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from baserate.wording import counted, duration, moment, number


def days_and_percent(overdue: timedelta, percent_per_day: float) -> tuple[int, float]:
    """Each day that has begun counts in full."""
    days = math.ceil(overdue / timedelta(days=1))
    return days, min(100, days * percent_per_day)


@dataclass
class Lateness:
    # Both in the zone that the due date was set in.
    due: datetime
    handed_in: datetime
    extension: timedelta
    grace: timedelta
    # None if a plug-in of the course's own sets the penalty.
    percent_per_day: float | None

    @property
    def overdue(self) -> timedelta:
        return self.handed_in - self.due - self.extension

    @property
    def is_excused(self) -> bool:
        return self.overdue <= self.grace

    def account(self, earned: float, penalty: float) -> Iterator[str]:
        yield f"Due: {moment(self.due)}."
        if self.extension:
            until = moment(self.due + self.extension)
            yield f"Your extension: {duration(self.extension)}, until {until}."
        handed_in = f"Handed in: {moment(self.handed_in)}"
        if self.overdue <= timedelta():
            yield f"{handed_in}, within your extension. There is no penalty."
        elif self.is_excused:
            yield f"{handed_in}, within the grace of {duration(self.grace)}. There is no penalty."
        else:
            yield f"{handed_in}, which is {duration(self.overdue)} late."
            yield self._sum(earned, penalty)

    def _sum(self, earned: float, penalty: float) -> str:
        lost, whole = counted(penalty, "point"), counted(earned, "point")
        if self.percent_per_day is None:
            return f"The course's late policy takes {lost} for that."
        days, percent = days_and_percent(self.overdue, self.percent_per_day)
        return (
            f"Each day begun costs {number(self.percent_per_day)}% of your score. For "
            f"{counted(days, 'day')} that is {number(percent)}% of {whole}, or {lost}."
        )
