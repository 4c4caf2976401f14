"""People's names: as ids, and as a way to pair the entries of two lists."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from baserate.portable import id_for_this_system


def student_id(name: str, lms_id: str = "") -> str:
    """An id that is safe as a folder name and in nbgrader."""
    safe = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", name))[:50].strip("_.-")
    return id_for_this_system("_".join(filter(None, [safe, lms_id])) or "student")


def name_words(name: str) -> list[str]:
    """The words of a name without case, accents and punctuation, which an LMS may drop."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    words = (
        "".join(letter for letter in word if unicodedata.category(letter)[0] in "LMN")
        for word in re.split(r"[\s,_]+", plain)
    )
    return [word for word in words if word]


def name_keys(name: str) -> set[str]:
    """A name run together from each of its words on, so that the surname may come first."""
    words = name_words(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def exact_keys(*values: str) -> set[str]:
    """Ids, logins or addresses, which are compared whole but for letter case."""
    return {unicodedata.normalize("NFC", value).casefold() for value in values if value}


def pair_up(left: Sequence[set[str]], right: Sequence[set[str]]) -> dict[int, int | None]:
    """Pair the positions that share a key. Unless unique on both sides, the partner is None."""
    holders: dict[str, set[int]] = defaultdict(set)
    for position, keys in enumerate(right):
        for key in keys:
            holders[key].add(position)
    options = [{position for key in keys for position in holders[key]} for keys in left]
    claims = Counter(position for found in options for position in found)
    return {
        position: min(found) if len(found) == 1 and claims[min(found)] == 1 else None
        for position, found in enumerate(options)
        if found
    }
