"""The rules for any task of `(y_true, scores, ...)`, for hidden suites to share.

Each rule's inputs are ordinary in every other way, so that breaking one rule fails no other.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baserate.checks.api import expect, kept
from baserate.checks.inputs import fixed, ordinary
from baserate.checks.rules import UNROUNDED, check

Ranking = tuple[NDArray[Any], NDArray[Any]]


class Case(NamedTuple):
    y: NDArray[Any]
    scores: NDArray[Any]
    # For each task: its further arguments, then its right result. Authors' suites use this name.
    due: Mapping[str, Sequence[Any]]


def expect_results(answer: Any, task: str, cases: Iterable[Case], kind: Any = None) -> None:
    for y, scores, by_task in cases:
        *arguments, right = by_task[task]
        expect(getattr(answer, task)(as_understood(y, kind), scores, *arguments), right)


def as_understood(y: Any, kind: Any = None) -> NDArray[Any]:
    """The labels as `kind`, or else in a form that the answer is known to handle."""
    return np.asarray(y, kind or (int if kept("integers") else bool))


def spaced(rng: np.random.Generator, count: int) -> NDArray[np.float64]:
    """Up to 400 scores between 0 and 1, highest first, no two within 0.001 of each other."""
    slots = np.sort(rng.choice(np.arange(20, 480), count, replace=False))[::-1]
    return np.asarray(slots / 500 + rng.uniform(0.0001, 0.0009, count))


def shaped(rng: np.random.Generator, pattern: str) -> Ranking:
    """Shuffled rows that rank as `pattern` does: labels from the top down, a word for each tie."""
    ties = pattern.split()
    y = np.array([int(label) for label in "".join(ties)])
    order = rng.permutation(len(y))
    return y[order], np.repeat(spaced(rng, len(ties)), [len(tie) for tie in ties])[order]


def long_ranking(rng: np.random.Generator, rows: int) -> Ranking:
    """Even classes make the most pairs, and two sorted runs are quick for any library sort."""
    ranks = np.sort(rng.permutation(rows).reshape(2, -1)).ravel()
    return rng.random(rows) < 0.1 + 0.8 * ranks / rows, np.geomspace(1, 1e5, rows)[ranks]


def ranking_rules(
    tasks: Sequence[str], case: Callable[..., Case], seed: int, seconds: float | None = None
) -> dict[str, Any]:
    """The fixtures and checks, by name, for a suite to add to its `globals()`.

    `case(rng, y, scores)` works out the right results. `seed` keeps the inputs
    out of this public file.
    """

    def cases(rng: np.random.Generator, rankings: Callable[..., Iterator[Ranking]]) -> list[Case]:
        rng = np.random.default_rng([seed, int(rng.integers(2**62))])
        return [case(rng, y, scores) for y, scores in rankings(rng)]

    @ordinary
    def plain_rankings(rng: np.random.Generator) -> list[Case]:
        return cases(rng, _plain)

    @fixed
    def tied_rankings(rng: np.random.Generator) -> list[Case]:
        return cases(rng, _tied)

    @fixed
    def unbounded_rankings(rng: np.random.Generator) -> list[Case]:
        return cases(rng, _unbounded)

    @fixed
    def close_rankings(rng: np.random.Generator) -> list[Case]:
        return cases(rng, _close)

    @check(tasks, "integers", core=True, seconds=seconds)
    def test_integer_labels(answer: Any, task: str, plain_rankings: list[Case]) -> None:
        """It is right for labels 0 and 1, with distinct scores between 0 and 1 in any order."""
        expect_results(answer, task, plain_rankings, int)

    @check(tasks, "booleans", core=True, seconds=seconds)
    def test_boolean_labels(answer: Any, task: str, plain_rankings: list[Case]) -> None:
        """It is right for boolean labels, with distinct scores between 0 and 1 in any order."""
        expect_results(answer, task, plain_rankings, bool)

    @check(tasks, UNROUNDED, seconds=seconds)
    def test_unrounded(answer: Any, task: str, plain_rankings: list[Case]) -> None:
        """The result is not rounded."""
        expect_results(answer, task, plain_rankings[2:5])

    @check(tasks, "ties", weight=3, seconds=seconds)
    def test_ties(answer: Any, task: str, tied_rankings: list[Case]) -> None:
        """Rows with equal scores are flagged together."""
        expect_results(answer, task, tied_rankings)

    @check(tasks, "any scores", seconds=seconds)
    def test_any_scores(answer: Any, task: str, unbounded_rankings: list[Case]) -> None:
        """Scores may be integers or floats, of any size and sign."""
        expect_results(answer, task, unbounded_rankings)

    @check(tasks, "close scores", seconds=seconds)
    def test_close_scores(answer: Any, task: str, close_rankings: list[Case]) -> None:
        """Scores that differ, however slightly, are not tied."""
        expect_results(answer, task, close_rankings)

    return {n: each for n, each in locals().items() if n.startswith("test_") or "_rankings" in n}


def _ranking(rng: np.random.Generator, rows: int, ends: int = 0) -> Ranking:
    """Better than chance, with each pair of labels at the top and the bottom in turn."""
    y = np.zeros(rows, dtype=int)
    while not 1 < y.sum() < rows - 1 or np.flatnonzero(y).mean() > 0.45 * (rows - 1):
        y = (rng.random(rows) < np.linspace(1, 0.1, rows) * rng.uniform(0.4, 0.9)).astype(int)
        y[[0, -1]] = [(1, 0), (0, 0), (1, 1), (0, 1)][ends % 4]
    order = rng.permutation(rows)
    return y[order], spaced(rng, rows)[order]


def _plain(rng: np.random.Generator) -> Iterator[Ranking]:
    for number, rows in enumerate([5, 7, 10, 14, 21, 50, 130, 300]):
        yield _ranking(rng, rows, number)


def _tied(rng: np.random.Generator) -> Iterator[Ranking]:
    for pattern in ["1 01 0", "110 1 0 100", "1 1100 0 1 0", "111 100000001 0", "0110100"]:
        y, scores = shaped(rng, pattern)
        yield from [(y, scores), (y[::-1], scores[::-1])]
    for rows in (30, 90):
        y, scores = _ranking(rng, rows)
        yield y, spaced(rng, 8)[::-1][(scores * 8).astype(int)]


def _unbounded(rng: np.random.Generator) -> Iterator[Ranking]:
    for factor, shift in [(1000, -400), (3, -9), (1e30, 0), (50, 2)]:
        y, scores = _ranking(rng, 15)
        yield y, scores * factor + shift
    for shift in (-7, -14, 0):  # Whole numbers, of which one is 0.
        y, scores = _ranking(rng, 15)
        yield y, scores.argsort().argsort() + shift


def _close(rng: np.random.Generator) -> Iterator[Ranking]:
    for factor, shift in [(1e-13, 0), (1e-11, 0.5), (1e-6, 0.25)]:
        y, scores = _ranking(rng, 25, 1)
        yield y, scores * factor + shift
