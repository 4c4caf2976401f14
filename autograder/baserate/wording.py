"""Numbers, spans of time and lists, as they are written in a sentence."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

_UNITS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def counted(value: float, unit: str) -> str:
    return f"{number(value)} {unit}{'' if number(value) == '1' else 's'}"


def duration(span: timedelta) -> str:
    """To the second, since one second can begin another day of penalty."""
    left, parts = math.ceil(span.total_seconds()), []
    for unit, seconds in _UNITS.items():
        count, left = divmod(left, seconds)
        if count:
            parts.append(counted(count, unit))
    return series(parts)


def series(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def moment(time: datetime) -> str:
    clock = f"{time:%H:%M:%S}".removesuffix(":00")
    return f"{time:%a} {time.day} {time:%b %Y}, {clock} {time:%Z}"
