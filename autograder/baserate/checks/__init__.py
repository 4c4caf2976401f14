"""Checks are pytest tests. `docs/authors.md` shows how to write them with these names."""

from baserate.checks.api import as_array, as_indices, blame, expect, kept, outputs, raises, require
from baserate.checks.compare import same
from baserate.checks.growth import keeps_up
from baserate.checks.inputs import fixed, generated, growing, ordinary
from baserate.checks.rules import check
from baserate.values import Table

__all__ = [
    "Table",
    "as_array",
    "as_indices",
    "blame",
    "check",
    "expect",
    "fixed",
    "generated",
    "growing",
    "keeps_up",
    "kept",
    "ordinary",
    "outputs",
    "raises",
    "require",
    "same",
]
