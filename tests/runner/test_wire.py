"""The decoder of a worker's replies must turn any bytes into a value or a clean fault."""

import gc
import io
import json
import pickle
import random
import struct
import tracemalloc
import weakref

import numpy as np
import pandas as pd
import pytest

from baserate.display import show
from baserate.runner import wire
from baserate.values import Handle, plain

VALUES = [
    None,
    [1, 2.5, True, "é", float("inf")],
    (np.arange(6).reshape(2, 3), np.array([True, False]), np.array(["a", "bcd"]), np.empty((0, 2))),
    {1: {"a": (0.5,)}, (2, 3): []},
    pd.DataFrame({"x": [1.0, 2.0], "y": ["a", "b"]}),
    list(range(100)),
    object(),
    [{1, 2}, set(range(100))],
]


def encoded(value):
    return b"".join(wire.encode(value))


MESSAGES = [encoded(plain(value, lambda _: Handle(1, "object"))) for value in VALUES]


def framed(text, arrays=b""):
    return struct.pack("!II", len(text), len(arrays)) + text + arrays


def outcome(message):
    try:
        show(wire.decode(io.BytesIO(message)))
    except wire.Garbled:
        return "fault"
    return "value"


def random_json(chance, depth=0):
    leaves = [None, True, -1, 0, 1, 4, 8, 2**40, 10**400, 0.5, "", "U", "f", "b", "i", "O"]
    if depth > 3 or chance.random() < 0.3:
        return chance.choice(leaves)
    if chance.random() < 0.3:
        shape = chance.choices([0, 1, 2, -1, 2**40, 0.5, True], k=chance.randrange(4))
        return {"array": [chance.choice("UfbiO"), chance.choice([0, 1, 4, 8]), shape]}
    items = [random_json(chance, depth + 1) for _ in range(chance.randrange(4))]
    return chance.choice(
        [items, {chance.choice(["tuple", "dict", "table", "handle", "set"]): items}]
    )


@pytest.mark.parametrize("message", MESSAGES)
def test_values_cross_unchanged(message):
    assert encoded(wire.decode(io.BytesIO(message))) == message


@pytest.mark.parametrize(
    "array",
    [
        np.arange(6.0).reshape(2, 3),
        np.arange(6).reshape(2, 3).T,
        np.arange(9000)[::3],
        np.frombuffer(bytes(80_000)),
        np.array(["a", "bcd"]),
        np.array([True, False]),
        np.array([1, "a"], dtype=object),
        np.array(["2020-01-01"], dtype="datetime64[D]"),
        np.arange(3, dtype=">i2"),
        np.empty((0, 2)),
        np.array(2.5),
    ],
)
def test_an_answer_gets_an_equal_array_that_it_can_change(array):
    wire.send_request([array, array], sent := io.BytesIO())
    copy, again = pickle.loads(sent.getvalue())
    np.testing.assert_array_equal(copy, array, strict=True)
    assert copy.flags.writeable and copy.flags.aligned and copy is again
    assert not np.shares_memory(copy, array)


def test_a_result_is_freed_as_soon_as_it_is_sent():
    """Or a worker would need new memory for each large call, until Python's next collection."""
    gc.collect()
    result = weakref.ref(array := np.zeros(3))
    wire.encode([array])
    del array
    assert result() is None


def test_any_bytes_give_a_value_or_a_fault():
    chance, outcomes = random.Random(20), set()
    for _ in range(4000):
        damaged = bytearray(chance.choice(MESSAGES))
        for _ in range(chance.randint(1, 3)):
            position = chance.randrange(len(damaged))
            damaged[position : position + chance.choice([1, 1, 1, 5])] = chance.randbytes(1)
        outcomes.add(outcome(bytes(damaged)))
        outcomes.add(outcome(chance.randbytes(chance.randrange(40))))
        text = json.dumps(random_json(chance)).encode()
        outcomes.add(outcome(framed(text, chance.randbytes(chance.choice([0, 8, 64])))))
    assert outcomes == {"value", "fault"}


@pytest.mark.parametrize(
    "message",
    [
        struct.pack("!II", 2**32 - 1, 0),
        struct.pack("!II", 4, 2**32 - 1) + b"null",
        framed(b"[" * 10**6),
        framed(b"[" * 50 + b"]" * 50),
        framed(b"9" * 10**6),
        framed(b'{"array":["f",8,[1000000000000]]}'),
        framed(b'{"array":["f",8,[1000000000,0]]}'),
        framed(b'{"array":["O",8,[1]]}', bytes(8)),
        framed(b"[" + b'{"array":["f",8,[1]]},' * 9 + b"0]", bytes(8)),
    ],
    ids=range(9),
)
def test_bombs_are_refused_in_little_memory(message):
    tracemalloc.start()
    try:
        assert outcome(message) == "fault"
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()
