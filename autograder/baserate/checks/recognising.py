"""Telling from an answer's results which known mistake it makes, alone or beside another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from baserate.answers.values import Table
from baserate.checks.compare import same
from baserate.checks.patterns import general_diagnosis
from baserate.checks.rules import Check
from baserate.checks.trail import Comparison
from baserate.generated import KnownMistake, read_generated

# How many telling values must agree before a mistake is named on a part of the results.
ENOUGH_EVIDENCE = 2.0
# Slips in the form of a result, through which a mistake in its values can still be seen.
_OF_FORM = ("percent", "reversed", "rounded", "swapped_outputs")


class Recognised(NamedTuple):
    mistake: KnownMistake
    # The comparison that shows it, if there is another mistake as well.
    shown_by: Comparison | None = None


def fingerprint(comparisons: Sequence[Comparison]) -> list[Any]:
    return [_storable(comparison.got) for comparison in comparisons]


def alone(check: Check, comparisons: Sequence[Comparison]) -> Recognised | None:
    """The mistake that gives every one of these results."""
    got = fingerprint(comparisons)
    return next((Recognised(known) for known, its in _recorded(check) if same(got, its)), None)


def beside_another(check: Check, comparisons: Sequence[Comparison]) -> Recognised | None:
    """The mistake whose wrong values turn up among these, wherever the other leaves them alone."""
    found = [_parts(each.got, each.expected) for each in comparisons]
    right = [_parts(each.expected, each.expected) for each in comparisons]
    best: dict[str, tuple[float, Recognised]] = {}
    for known, results in _recorded(check):
        evidence, shown_by = _evidence(comparisons, found, right, results)
        if evidence > best.get(known.name, (0, None))[0]:
            best[known.name] = evidence, Recognised(known, shown_by)
    ranked = sorted(best.values(), key=lambda each: -each[0])
    if not ranked or ranked[0][0] < ENOUGH_EVIDENCE:
        return None
    # Two mistakes that give the same values here cannot be told apart.
    is_tied = len(ranked) > 1 and ranked[1][0] == ranked[0][0]
    return None if is_tied and ranked[1][1].shown_by is ranked[0][1].shown_by else ranked[0][1]


def _evidence(
    comparisons: Sequence[Comparison],
    found: Sequence[list[Any]],
    right: Sequence[list[Any]],
    results: Sequence[Any],
) -> tuple[float, Comparison | None]:
    agreeing: dict[str, float] = {}
    shown_by, as_if_due = None, []
    for comparison, got, due, result in zip(comparisons, found, right, results, strict=False):
        mistaken = _parts(result, comparison.expected, is_stored=True)
        if not len(got) == len(due) == len(mistaken):
            continue
        if not isinstance(comparison.expected, dict):
            result = tuple(result) if isinstance(comparison.expected, tuple) else result
            equal = same(comparison.got, result)
            as_if_due.append(replace(comparison, expected=result, equal=equal))
        for own, wanted, its in zip(got, due, mistaken, strict=True):
            if same(its, wanted):
                continue
            if same(own, wanted):  # The answer is right where this mistake would not be.
                return 0, None
            if same(own, its):
                shown_by = shown_by or comparison
                agreeing[repr(its)] = _weight(its, wanted)
    evidence = sum(agreeing.values())
    if len(as_if_due) == len(comparisons) and not all(each.equal for each in as_if_due):
        pattern = general_diagnosis(as_if_due)
        if pattern and pattern[0] in _OF_FORM:
            stored = [_storable(each.expected) for each in comparisons]
            evidence += _weight(list(results), stored)
            shown_by = shown_by or next(each for each in comparisons if not each.equal)
    return evidence, shown_by


def _weight(wrong: Any, right: Any) -> float:
    """Many mistakes give 0, 1 or a half. An odd fraction is seldom reached in two ways."""
    numbers = set(_numbers(wrong))
    odd = {number for number in numbers - set(_numbers(right)) if abs(number) not in (0, 0.5, 1)}
    return min(len(odd), 3) or (0.7 if isinstance(wrong, list) and len(wrong) > 1 else 0.3)


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield float(f"{value:.5g}")


def _parts(value: Any, expected: Any, is_stored: bool = False) -> list[Any]:
    """What can go wrong separately: each of several outputs, or a dict's keys and its values."""
    is_dict = isinstance(expected, dict) and (is_stored or isinstance(value, dict))
    stored = value if is_stored else _storable(value)
    if not isinstance(stored, list):
        return [stored]
    if is_dict and all(isinstance(pair, list) and len(pair) == 2 for pair in stored):
        return [[key for key, _ in stored], [item for _, item in stored]]
    return stored if isinstance(expected, tuple) else [stored]


def _recorded(check: Check) -> Iterator[tuple[KnownMistake, list[Any]]]:
    for known in read_generated(check.exercise).mistakes:
        for name, results in known.fingerprints:
            if (known.task, name) == (check.task, check.name):
                yield known, results


def true_of(diagnosis: str, code: str) -> str:
    """Without any later sentence that quotes an operator or a NumPy function which `code` lacks."""
    code = re.sub(r"#.*|'[^'\n]*'|\"[^\"\n]*\"", "", code)
    has = set(re.findall(r"//|\*\*|->|[<>=!]=|[-+*/~@&|^<>%]|\w+", code))
    first, *later = re.split(r"(?<=[.?]) (?=[A-Z`])", diagnosis)
    quotes = r"`(?:np\.(\w+)|([-+*/~@&|^<>%=!]+|is|int))`"
    kept = [each for each in later if has.issuperset(map("".join, re.findall(quotes, each)))]
    return " ".join([first, *kept])


def _storable(value: Any) -> Any:
    """`value` as JSON can hold it, the same for a list as for an array."""
    if isinstance(value, np.ndarray | np.generic | Table):
        value = np.asarray(value).tolist()
    if isinstance(value, frozenset):
        return sorted(map(_storable, value), key=str)
    if isinstance(value, dict):
        pairs = ([_storable(key), _storable(item)] for key, item in value.items())
        return sorted(pairs, key=lambda pair: str(pair[0]))
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.9g}") if np.isfinite(value) else str(value)
    return value if isinstance(value, int | str | None) else "object"
