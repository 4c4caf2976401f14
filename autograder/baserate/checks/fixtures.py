"""The fixtures that a check can ask for."""

import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
from numpy.typing import NDArray

from baserate.checks.call_log import Proxy
from baserate.checks.rules import Check
from baserate.datasets import load_arrays
from baserate.runner.protocol import MODULE

CHECK = pytest.StashKey[Check]()
SECRET = pytest.StashKey[str]()


@pytest.fixture(scope="session")
def answer() -> Proxy:
    """The module under test. Lists among a call's arguments become NumPy arrays."""
    return Proxy(MODULE)


@pytest.fixture(scope="session")
def secret(pytestconfig: pytest.Config) -> str:
    """What generated inputs are drawn from."""
    return pytestconfig.stash[SECRET]


@pytest.fixture(scope="session")
def mnist() -> dict[str, NDArray[Any]]:
    """A detector's scores for the MNIST fives, with the labels of the set that has 1% of them."""
    data = load_arrays("mnist_five_scores")
    return data | {"rare_is_five": data["train_is_five"][data["rare_index"]]}


@pytest.fixture
def visible(request: pytest.FixtureRequest) -> SimpleNamespace:
    """The names in the exercise's visible checks, for a hidden suite to reuse."""
    return _names_in(request.node.stash[CHECK].exercise.visible_checks)


@cache
def _names_in(path: Path) -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(path)))
