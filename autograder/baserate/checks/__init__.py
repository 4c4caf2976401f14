"""Checks are pytest tests. `docs/authors.md` shows how to write them with these names."""

from baserate.answers.values import Table
from baserate.checks.api import (
    as_array,
    as_indices,
    blame,
    check,
    expect,
    generated,
    growing,
    outputs,
    raises,
    require,
)
from baserate.checks.compare import same

__all__ = [
    "Table",
    "as_array",
    "as_indices",
    "blame",
    "check",
    "expect",
    "generated",
    "growing",
    "outputs",
    "raises",
    "require",
    "same",
]
