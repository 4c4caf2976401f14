"""Writing values and calls as a learner would type them."""

from typing import Any

import numpy as np

from baserate.answers.values import Table

_SHOWN_ITEMS = 24
_DESCRIBED_ABOVE = 500


def show(value: Any, items: int = _SHOWN_ITEMS) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        text = f"{value:.7g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if type(value).__name__ == "Generator":
        seed = value.bit_generator.seed_seq.entropy
        return f"default_rng({seed})" if isinstance(seed, int) and seed < 10**6 else "rng"
    if isinstance(value, Table):
        return f"a DataFrame with rows {show(value.index)} and columns {show(value.columns)}"
    if isinstance(value, dict):
        pairs = [f"{show(key)}: {show(item, 8)}" for key, item in list(value.items())[:items]]
        return "{" + _joined(pairs, len(value)) + "}"
    if isinstance(value, np.ndarray) and value.size > _DESCRIBED_ABOVE:
        return f"<array of shape {value.shape}>"
    if isinstance(value, list | tuple | np.ndarray):
        shown = value if len(value) <= items else value[: max(3, items // 4)]
        text = _joined([show(item, max(4, items * 2 // 3)) for item in shown], len(value))
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return " ".join(repr(value).split())[:200]


def _joined(shown: list[str], length: int) -> str:
    more = [f"... {length - len(shown):,} more"] if length > len(shown) else []
    return ", ".join(shown + more)


def show_call(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    named = [f"{key}={show(value)}" for key, value in kwargs.items()]
    return f"{name}({', '.join([*map(show, args), *named])})"
