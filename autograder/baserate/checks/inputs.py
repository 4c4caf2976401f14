"""Fixtures of inputs that are drawn from a seed, each built once for the class."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
import pytest

from baserate.checks.stored_inputs import StoredInputs

Build = Callable[["np.random.Generator"], Any]
# Gives what a function builds from a seed.
Draw = Callable[[Build, str], Any]
SECRET_CASES = 2
STORE = pytest.StashKey[StoredInputs]()
# By the id of a fixture's value: that value, and how to draw it from another seed.
_DRAWN: dict[int, tuple[Any, Callable[[str, str], Any]]] = {}


def fixed(build: Build) -> Any:
    """Make a fixture of `build(rng)` that is the same under every secret."""
    name = build.__name__
    return _fixture(name, lambda draw, secret, base: draw(build, f"{base} {name}"))


def generated(build: Build) -> Any:
    """Make a fixture of `build(rng)`, drawn from the course secret."""
    name = build.__name__
    return _fixture(name, lambda draw, secret, base: draw(build, f"{secret} {name}"))


def ordinary(build: Build) -> Any:
    """Make a fixture for a core check: `fixed` cases, then the last two again from the secret.

    The fixed ones decide what an honest answer earns, the same in every course. The others only
    stop an answer that has learnt them by heart.
    """
    name = build.__name__

    def cases(draw: Draw, secret: str, base: str) -> Any:
        return draw(build, f"{base} {name}") + draw(build, f"{secret} {name}")[-SECRET_CASES:]

    return _fixture(name, cases)


def growing(*sizes: int) -> Callable[[Callable[["np.random.Generator", int], Any]], Any]:
    """Make a fixture that holds `build(rng, size)` for each size, the same under every secret."""

    def decorate(build: Callable[["np.random.Generator", int], Any]) -> Any:
        name = build.__name__

        def case(draw: Draw, base: str, size: int) -> Any:
            return draw(lambda rng: build(rng, size), f"{base}{name} {size}")

        return _fixture(name, lambda draw, secret, base: [case(draw, base, n) for n in sizes])

    return decorate


def redrawn(value: Any, seed: str) -> Any:
    """A fixture's value from a public seed. Any other value is left as it is."""
    kept, cases = _DRAWN.get(id(value), (None, None))
    return cases(seed, seed) if cases and kept is value else value


def _fixture(name: str, cases: Callable[[Draw, str, str], Any]) -> Any:
    """`cases` takes the course's secret, and the seed of what is the same in every course."""

    @pytest.fixture(scope="session", name=name)
    def fixture(secret: str, pytestconfig: pytest.Config) -> Any:
        drawn = cache(partial(cases, partial(_draw, pytestconfig.stash.get(STORE, None))))
        value = drawn(secret, "")
        _DRAWN[id(value)] = value, drawn
        return value

    return fixture


def _draw(store: StoredInputs | None, build: Build, seed: str) -> Any:
    def afresh() -> Any:
        cases = build(np.random.default_rng(list(hashlib.sha256(seed.encode()).digest())))
        return list(cases) if isinstance(cases, Iterator) else cases

    return store.get(seed, afresh) if store else afresh()
