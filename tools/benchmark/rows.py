"""A row of the benchmark's table, from what each round measured."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

HEADING = "| What | Measured | Against | Ratio | Range | Target |\n|---|---|---|---|---|---|"


class Measure(NamedTuple):
    what: str
    measured: float
    against: float
    # A target is one of these two.
    at_most: float | None = None
    times_faster: float | None = None
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.against / self.measured if self.times_faster else self.measured / self.against


def row(rounds: Sequence[Measure]) -> str:
    first, ratios = rounds[0], sorted(each.ratio for each in rounds)
    ratio, target, is_met = median(ratios), "", True
    if first.times_faster:
        target, is_met = f"{first.times_faster}x", ratio >= first.times_faster
    elif first.at_most:
        target, is_met = f"at most {first.at_most}x", ratio <= first.at_most
    cells = [
        first.what,
        f"{median(each.measured for each in rounds):.3g} {first.unit}",
        f"{median(each.against for each in rounds):.3g} {first.unit}",
        f"{ratio:.3g}x{' faster' if first.times_faster else ''}",
        f"{ratios[0]:.3g} to {ratios[-1]:.3g}",
        target + ("" if is_met else " **missed**"),
    ]
    return f"| {' | '.join(cells)} |"
