"""Two known mistakes in one answer: the code that has both, and which to name for its results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from baserate.authoring.mistakes import Mistake

# The tokens from one position up to another, and those that replace them.
Edit = tuple[int, int, list[str]]
Pair = tuple[Mistake, Mistake]


def paired(mistakes: Sequence[Mistake], reference: str) -> Iterator[tuple[Pair, str]]:
    """Each two of a task's mistakes whose edits do not touch, the one further up first."""
    tokens = _tokens(reference)
    edited = [(each, _edits(tokens, _tokens(each.apply(reference)))) for each in mistakes]
    for (first, these), (second, those) in combinations(sorted(edited, key=lambda e: e[1]), 2):
        touch = any(a[0] <= b[1] and b[0] <= a[1] for a in these for b in those)
        if first.task != second.task or first.name == second.name or touch:
            continue
        both = list(tokens)
        for start, end, new in sorted(these + those, reverse=True):
            both[start:end] = new
        try:
            compile(code := "".join(both), "", "exec")
        except SyntaxError:
            continue
        yield (first, second), code


def to_name(found: Iterable[tuple[Pair, str]]) -> Iterator[tuple[Mistake, str]]:
    """For each digest of results, a mistake that is in every pair which gives them."""
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair, digest in found:
        pairs[digest].append(pair)
    for digest, its in pairs.items():
        in_all = (m for m in its[0] if all(m.name in (a.name, b.name) for a, b in its))
        if mistake := next(in_all, None):
            yield mistake, digest


def _tokens(code: str) -> list[str]:
    return re.findall(r"\w+|\s+|.", code)


def _edits(before: list[str], after: list[str]) -> list[Edit]:
    """No larger than they must be, so that two in one line can both be made."""
    shortest = min(len(before), len(after))
    head = next((n for n in range(shortest) if before[n] != after[n]), shortest)
    tail = next((n for n in range(shortest - head) if before[~n] != after[~n]), shortest - head)
    old, new = before[head : len(before) - tail], after[head : len(after) - tail]
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(head + i, head + j, new[k:end]) for kind, i, j, k, end in steps if kind != "equal"]
