"""The bytes between the judge and a worker.

Requests go down as pickles. Replies come back as JSON followed by the bytes of any arrays, and
are treated as hostile: any bytes give a value or `Garbled`, in time and memory that fit their size.
"""

import copyreg
import json
import math
import pickle
import struct
from collections.abc import Collection, Iterable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from baserate.values import MAX_DEPTH, MAX_ITEMS, Handle, Members, Table, TooLarge

# Its parts in order, so that a large array is written without being copied.
Message = list[Any]
MAX_JSON_BYTES = 2**21
MAX_ARRAY_BYTES = 2**26
MAX_KEYS = 10_000  # Keys can be made to collide.
MAX_AXES = 8
MAX_TEXT_BYTES = 4096
_SIZES = struct.Struct("!II")
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Garbled(Exception):
    pass


def send_request(request: object, stream: IO[bytes]) -> None:
    pickler = pickle.Pickler(stream, protocol=5)
    pickler.dispatch_table = copyreg.dispatch_table | {np.ndarray: _as_bytes}
    pickler.dump(request)
    stream.flush()


def _as_bytes(array: NDArray[Any]) -> Any:
    """Quicker than NumPy's own way, and the answer's copy can always be written to."""
    if array.dtype.kind not in "biufU" or not array.flags.c_contiguous:
        return array.__reduce__()
    content = pickle.PickleBuffer(array.data) if array.flags.writeable else bytearray(array.data)
    return np.ndarray, (array.shape, array.dtype.str, content)


def encode(value: Any) -> Message:
    """Raises TooLarge for whatever `decode` would refuse."""
    arrays: list[NDArray[Any]] = []
    text = _JSON.encode(_tagged(value, arrays)).encode()
    size = sum(array.nbytes for array in arrays)
    items = sum(_cost(array.shape) for array in arrays)
    if len(text) > MAX_JSON_BYTES or size > MAX_ARRAY_BYTES or items > 4 * MAX_ITEMS:
        raise TooLarge
    return [_SIZES.pack(len(text), size), text, *(array for array in arrays if array.size)]


def _tagged(item: Any, arrays: list[NDArray[Any]]) -> Any:
    """As JSON, but for the contents of arrays, which are added to `arrays`."""
    if item is None or isinstance(item, (float, int, str)):
        return item
    if isinstance(item, np.ndarray):
        if item.ndim > MAX_AXES or item.itemsize > MAX_TEXT_BYTES:
            raise TooLarge
        arrays.append(item)
        return {"array": [item.dtype.kind, item.itemsize, list(item.shape)]}
    if isinstance(item, list):
        return [_tagged(each, arrays) for each in item]
    if isinstance(item, tuple):
        return {"tuple": _tagged(list(item), arrays)}
    if isinstance(item, Members):
        if not _can_be_hashed(item):
            raise TooLarge
        return {"set": _tagged(list(item), arrays)}
    if isinstance(item, dict):
        if len(item) > MAX_KEYS:
            raise TooLarge
        return {"dict": _tagged([list(pair) for pair in item.items()], arrays)}
    if isinstance(item, Table):
        return {"table": _tagged([item.index, item.columns, item.data], arrays)}
    return {"handle": [item.number, item.type_name]}


def decode(stream: IO[bytes]) -> Any:
    """Read one value."""
    text_size, array_size = _SIZES.unpack(_read(stream, _SIZES.size))
    if text_size > MAX_JSON_BYTES or array_size > MAX_ARRAY_BYTES:
        raise Garbled
    text, decoder = _read(stream, text_size), _Decoder(_read(stream, array_size))
    try:
        return decoder.value(json.loads(text.decode()), 0)
    except (ValueError, TypeError, RecursionError) as error:
        raise Garbled from error


def _can_be_hashed(members: Collection[Any]) -> bool:
    """Text and ordinary integers cannot be made to collide."""
    return len(members) <= MAX_KEYS or all(
        type(each) is str or (type(each) is int and abs(each) < 2**53) for each in members
    )


def _cost(shape: Iterable[int]) -> int:
    """An empty array takes no bytes, but looping over its rows would still take time."""
    return math.prod(max(length, 1) for length in shape)


def _read(stream: IO[bytes], size: int) -> bytes:
    content = stream.read(size)
    if len(content) < size:
        raise Garbled
    return content


class _Decoder:
    def __init__(self, array_bytes: bytes) -> None:
        self._bytes, self._offset = array_bytes, 0
        self._items_left = 4 * MAX_ITEMS

    def value(self, item: Any, depth: int) -> Any:
        if depth > MAX_DEPTH + 3:
            raise Garbled
        if type(item) is list:
            return [self.value(each, depth + 1) for each in item]
        if type(item) is int and item.bit_length() > 1000:
            raise Garbled
        return self._untagged(item, depth + 1) if type(item) is dict else item

    def _untagged(self, item: dict[str, Any], depth: int) -> Any:
        match item:
            case {"array": [str(kind), int(itemsize), list(shape)]}:
                return self._array(kind, itemsize, shape)
            case {"tuple": list(items)}:
                return tuple(self.value(each, depth) for each in items)
            case {"dict": list(pairs)} if len(pairs) <= MAX_KEYS:
                return {self.value(key, depth): self.value(each, depth) for key, each in pairs}
            case {"set": list(items)} if _can_be_hashed(items):
                return Members(self.value(each, depth) for each in items)
            case {"table": [_, _, _] as parts}:
                return Table(*(self.value(part, depth) for part in parts))
            case {"handle": [int(number), str(type_name)]}:
                return Handle(number, type_name[:100])
        raise Garbled

    def _array(self, kind: str, itemsize: int, shape: list[Any]) -> Any:
        is_text = kind == "U" and 0 < itemsize <= MAX_TEXT_BYTES and itemsize % 4 == 0
        if not is_text and (kind, itemsize) not in (("b", 1), ("i", 8), ("f", 8)):
            raise Garbled
        if not 0 < len(shape) <= MAX_AXES or not all(type(n) is int and n >= 0 for n in shape):
            raise Garbled
        self._items_left -= _cost(shape)
        if self._items_left < 0:
            raise Garbled
        dtype = f"U{itemsize // 4}" if is_text else {"b": "u1", "i": "i8", "f": "f8"}[kind]
        array = np.frombuffer(self._bytes, dtype, math.prod(shape), self._offset)
        self._offset += array.nbytes
        if is_text and array.size and array.view("u4").max() > 0x10FFFF:
            raise Garbled
        return (array != 0 if kind == "b" else array).reshape(shape)
