"""Fixtures of generated inputs, each built once for the class."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pytest

Build = Callable[["np.random.Generator"], Any]
SECRET_CASES = 2
# By the id of a fixture's value: that value, and how to draw it from another seed.
_DRAWN: dict[int, tuple[Any, Callable[[str, str], Any]]] = {}


def fixed(build: Build) -> Any:
    """Make a fixture of `build(rng)` that is the same under every secret."""
    return _fixture(build, lambda secret, base: _draw(build, base))


def generated(build: Build) -> Any:
    """Make a fixture of `build(rng)`, drawn from the course secret."""
    return _fixture(build, lambda secret, base: _draw(build, secret))


def ordinary(build: Build) -> Any:
    """Make a fixture for a core check: `fixed` cases, then the last two again from the secret.

    The fixed ones decide what an honest answer earns, the same in every course. The others only
    stop an answer that has learnt them by heart.
    """
    return _fixture(
        build, lambda secret, base: _draw(build, base) + _draw(build, secret)[-SECRET_CASES:]
    )


def growing(*sizes: int) -> Callable[[Callable[["np.random.Generator", int], Any]], Any]:
    """Make a fixture that holds `build(rng, size)` for each size, the same under every secret."""

    def decorate(build: Callable[["np.random.Generator", int], Any]) -> Any:
        def cases(secret: str, base: str) -> list[Any]:
            return [build(_generator(f"{base}{build.__name__} {size}"), size) for size in sizes]

        return _fixture(build, cases)

    return decorate


def redrawn(value: Any, seed: str) -> Any:
    """A fixture's value from a public seed. Any other value is left as it is."""
    kept, cases = _DRAWN.get(id(value), (None, None))
    return cases(seed, seed) if cases and kept is value else value


def _fixture(build: Callable[..., Any], cases: Callable[[str, str], Any]) -> Any:
    """`cases` takes the course's secret, and the seed of what is the same in every course."""

    @pytest.fixture(scope="session", name=build.__name__)
    def fixture(secret: str) -> Any:
        value = cases(secret, "")
        _DRAWN[id(value)] = value, cache(cases)
        return value

    return fixture


def _draw(build: Build, secret: str) -> Any:
    cases = build(_generator(f"{secret} {build.__name__}"))
    return list(cases) if isinstance(cases, Iterator) else cases


def _generator(seed: str) -> "np.random.Generator":
    return np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))
