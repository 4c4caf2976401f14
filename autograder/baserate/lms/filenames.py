"""Whose work a file or folder at the top of a download is, going by its name."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from statistics import median
from typing import Literal

Lms = Literal["canvas", "moodle", "folders"]

MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?"
)
_CANVAS_WORK = r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_|late_)?(?P<name>)(?P<id>anon_[A-Za-z0-9]+)" + _CANVAS_WORK
)
CANVAS = re.compile(r"(?P<name>[^\sA-Z.]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)" + _CANVAS_WORK)
CANVAS_NUMBERED_NAME = re.compile(
    r"(?P<name>[^\sA-Z.]*?_\d+)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)" + _CANVAS_WORK
)
TEXT_ENTRY = "Submitted text or a link, saved as a web page."


@dataclass(frozen=True)
class Origin:
    lms: Lms
    name: str
    lms_id: str = ""
    filename: str = ""  # Blank for a folder, whose files have their own names.
    late: bool = False
    attachment: int = 0
    note: str = ""


def read_origins(files: Collection[str], folders: Collection[str]) -> dict[str, Origin]:
    """The origin of each name that has one."""
    origins = _canvas_origins([name for name in files if not MOODLE.fullmatch(name)])
    for name in [*files, *folders]:
        found = MOODLE.fullmatch(name)
        if found and (found["file"] or name in folders):
            note = TEXT_ENTRY if found["plugin"] == "onlinetext" else ""
            filename = found["file"] or ""
            origins[name] = Origin("moodle", found["name"], found["id"] or "", filename, note=note)
    # One stray notes_2026_10_draft.txt does not turn students' folders into a Canvas download.
    if len(origins) < sum(name not in origins for name in folders):
        origins = {name: origin for name, origin in origins.items() if origin.lms == "moodle"}
    return origins or {name: Origin("folders", name) for name in folders}


def _canvas_origins(files: Collection[str]) -> dict[str, Origin]:
    readings = {name: options for name in files if (options := _canvas_readings(name))}
    certain = [options[0] for options in readings.values() if len(options) == 1]
    attachments = [int(found["attachment"]) for found in certain if found["attachment"]]
    typical = median(attachments) if attachments else None
    origins = {}
    for name, options in readings.items():
        found, note = options[0], ""
        if len(options) > 1:
            found = options[1] if _name_ends_in_number(options[0], options[1], typical) else found
            note = f"{name} can be read in two ways: {found['id']} was taken as the user ID."
        origins[name] = Origin(
            "canvas",
            found["name"],
            found["id"],
            filename=found["file"] or found["page"],
            late=bool(found["late"]),
            attachment=int(found["attachment"] or 0),
            note=TEXT_ENTRY if found["page"] else note,
        )
    return origins


def _canvas_readings(name: str) -> list[re.Match[str]]:
    """In team_1_1234_5678_a.py, either the name ends in a number or the file starts with one."""
    if anonymous := CANVAS_ANONYMOUS.fullmatch(name):
        return [anonymous]
    plain, numbered = CANVAS.fullmatch(name), CANVAS_NUMBERED_NAME.fullmatch(name)
    if plain and numbered and numbered["name"] == f"{plain['name']}_{plain['id']}":
        return [plain, numbered]
    return [plain] if plain else []


def _name_ends_in_number(
    plain: re.Match[str], numbered: re.Match[str], typical_attachment: float | None
) -> bool:
    if typical_attachment is None:
        return len(plain["id"]) <= 2 < len(numbered["id"])  # Too short for a user ID.
    # Canvas numbers attachments in order, so those of one assignment lie close together.
    plain_gap = abs(int(plain["attachment"]) - typical_attachment)
    if numbered["page"]:
        return plain_gap > typical_attachment / 2
    numbered_gap = abs(int(numbered["attachment"]) - typical_attachment)
    return numbered_gap < min(plain_gap, typical_attachment / 2)
