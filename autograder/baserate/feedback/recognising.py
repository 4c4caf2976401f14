"""Telling from an answer's results which known mistake it makes, alone or beside another."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from baserate.checks.call_log import Comparison
from baserate.checks.compare import same
from baserate.checks.rules import Check
from baserate.exercise.built import KnownMistake, read_built
from baserate.feedback.patterns import general_diagnosis
from baserate.values import Table

# Many mistakes give these. Several other numbers are seldom all reached in two ways.
_PLAIN_NUMBERS, _TELLING_NUMBERS = {0.0, 0.5, 1.0, -1.0}, 2
# Slips in the form of a result, through which a mistake in its values can still be seen.
_OF_FORM = ("percent", "reversed", "rounded", "swapped_outputs")


def fingerprint(comparisons: Sequence[Comparison]) -> list[Any]:
    return [_storable(comparison.got) for comparison in comparisons]


def alone(check: Check, comparisons: Sequence[Comparison]) -> KnownMistake | None:
    """The mistake that gives every one of these results."""
    got = fingerprint(comparisons)
    return next((known for known, its in _recorded(check) if same(got, its)), None)


def beside_another(check: Check, comparisons: Sequence[Comparison]) -> KnownMistake | None:
    """One of two mistakes: by the recorded results of the two together, else by its own part."""
    # Where a result is picked from the input, two mistakes often add up to a simple third.
    given = [_storable(each.call.args) for each in comparisons if each.call]
    if not _is_telling(fingerprint(comparisons), given):
        return None
    own = [each for each in read_built(check.exercise).mistakes if each.task == check.task]
    digest = telling_digest(check.name, fingerprint(comparisons))
    if listed := next((each for each in own if digest in each.beside_another), None):
        return listed
    fitting = {known.name: known for known, its in _recorded(check) if _fits(comparisons, its)}
    return fitting.popitem()[1] if len(fitting) == 1 else None


def telling_digest(check: str, results: list[Any]) -> str | None:
    """None for results so plain that quite another mistake might give them too."""
    if len(set(_numbers(results)) - _PLAIN_NUMBERS) < _TELLING_NUMBERS:
        return None
    return hashlib.sha256(repr((check, _to_five_digits(results))).encode()).hexdigest()[:10]


def _fits(comparisons: Sequence[Comparison], results: Sequence[Any]) -> bool:
    """In every example, one output is as the mistake makes it, or all are but for their form."""
    if len(results) != len(comparisons):
        return False
    examples = [
        (
            _parts(each.got, each.expected),
            _parts(result, each.expected, True),
            _parts(*[each.expected] * 2),
        )
        for each, result in zip(comparisons, results, strict=True)
    ]
    if len({len(parts) for example in examples for parts in example}) > 1:
        return False
    outputs = [
        [[parts[n] for parts in side] for side in zip(*examples, strict=True)]
        for n in range(len(examples[0][0]))
    ]
    spoilt = [(got, its, right) for got, its, right in outputs if not same(its, right)]
    if spoilt and all(same(got, its) for got, its, _ in spoilt):
        return _is_telling([its for _, its, _ in spoilt], [right for _, _, right in spoilt])
    as_if_expected = [
        replace(
            each,
            expected=tuple(result) if isinstance(each.expected, tuple) else result,
            equal=same(each.got, result),
        )
        for each, result in zip(comparisons, results, strict=True)
        if not isinstance(each.expected, dict)
    ]
    pattern = not all(each.equal for each in as_if_expected) and general_diagnosis(as_if_expected)
    right = [_storable(each.expected) for each in comparisons]
    return bool(pattern and pattern[0] in _OF_FORM) and _is_telling(list(results), right)


def _is_telling(wrong: Any, right: Any) -> bool:
    return len(set(_numbers(wrong)) - set(_numbers(right)) - _PLAIN_NUMBERS) >= _TELLING_NUMBERS


def _to_five_digits(value: Any) -> Any:
    """The last digits depend on the order of the arithmetic."""
    if isinstance(value, list):
        return list(map(_to_five_digits, value))
    # The nudge keeps a number such as 0.015625 from rounding one way or the other by chance.
    return (
        float(f"{round(value, 12) * (1 + 3e-8):.5g}") + 0.0
        if isinstance(value, int | float)
        else value
    )


def _numbers(value: Any) -> Iterator[float]:
    if isinstance(value, list):
        for item in value:
            yield from _numbers(item)
    elif isinstance(value, int | float):
        yield _to_five_digits(value)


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
    for known in read_built(check.exercise).mistakes:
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
