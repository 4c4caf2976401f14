"""Writing values and calls as a learner would type them."""

from typing import Any

import numpy as np

from baserate.values import Table

_SHOWN_ITEMS = 24
_DESCRIBED_ABOVE = 500
_EXACT_ITEMS = 2000


def show(value: Any, items: int = _SHOWN_ITEMS, digits: int | None = None) -> str:
    """Short, but with as many digits as it takes to tell an array's numbers apart."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        text = f"{value:.{digits or 7}g}" if digits != 17 else repr(value)
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if type(value).__name__ == "Generator":
        seed = value.bit_generator.seed_seq.entropy
        is_short = isinstance(seed, int | np.integer) and seed < 2**32
        return f"default_rng({seed})" if is_short else "rng"
    if isinstance(value, Table):
        return f"a DataFrame with rows {show(value.index)} and columns {show(value.columns)}"
    inner = items if items > _SHOWN_ITEMS else max(4, items * 2 // 3)
    if isinstance(value, dict):
        pairs = list(value.items())[:items]
        texts = [f"{show(key)}: {show(item, inner, digits)}" for key, item in pairs]
        return "{" + _joined(texts, len(value)) + "}"
    if isinstance(value, set | frozenset):
        return "{" + show(sorted(value, key=str), items, digits)[1:-1] + "}" if value else "set()"
    if isinstance(value, np.ndarray):
        if value.size > max(items, _DESCRIBED_ABOVE):
            return f"<array of shape {value.shape}>"
        if value.ndim == 0:
            return show(value.item(), items, digits)
        digits = digits or _telling_digits(value)
    if isinstance(value, list | tuple | np.ndarray):
        shown = value if len(value) <= items else value[: max(3, items // 4)]
        text = _joined([show(item, inner, digits) for item in shown], len(value))
        if not isinstance(value, tuple):
            return f"[{text}]"
        return f"({text},)" if len(value) == 1 else f"({text})"
    return " ".join(repr(value).split())[:200]


def show_exactly(value: Any) -> str:
    """With every digit, so that an instructor can paste it."""
    return show(value, _EXACT_ITEMS, 17)


def _telling_digits(array: Any) -> int:
    distinct = set(array.ravel().tolist()) if array.dtype.kind == "f" else set()
    return 7 if len({f"{number:.7g}" for number in distinct}) == len(distinct) else 13


def _joined(shown: list[str], length: int) -> str:
    more = [f"... {length - len(shown):,} more"] if length > len(shown) else []
    return ", ".join(shown + more)
