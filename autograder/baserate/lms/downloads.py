"""Turning a bulk download from Canvas or Moodle into one folder per student."""

import hashlib
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from baserate.errors import UserError
from baserate.lms.archives import BadArchive, Entry, Extraction, folder_entries, zip_entries
from baserate.lms.feedback import CANVAS_KINDS
from baserate.lms.filenames import Lms, Origin, read_origins
from baserate.lms.names import student_id
from baserate.portable import long_path, plain_name

DOWNLOAD_BYTES = 50 * 10**9
DOWNLOAD_ENTRIES = 1_000_000

OwnFiles = list[tuple[Origin, Entry]]


@dataclass(frozen=True)
class Upload:
    student: str
    name: str
    lms: Lms
    lms_id: str
    late: bool
    folder: Path
    notes: tuple[str, ...]
    refused: str | None
    # The name under which the LMS takes back a feedback page in a bulk upload.
    feedback_name: str = ""
    # Canvas's number and name of the file that feedback can best be returned as.
    attachment: tuple[int, str] | None = None
    # The names and sizes of what was uploaded, even if it was refused.
    listing: str = ""
    # Those of `notes` that are about the student's own files, and not about the LMS.
    file_notes: tuple[str, ...] = ()

    @property
    def remarks(self) -> list[str]:
        late = "The LMS marks this late but gives no time, so no penalty was applied here."
        return [*self.notes, *([late] if self.late else [])]


@dataclass(frozen=True)
class Download:
    uploads: list[Upload]
    unmatched: list[str]


def unpack(source: Path, into: Path) -> Download:
    """Write each student's files to `into/<student>/`. `into` must be new or empty."""
    if into.exists() and any(into.iterdir()):
        raise UserError(f"{into} is not empty. Unpack into a new folder.")
    if source.is_dir():
        return _unpack(folder_entries(source), source, into)
    if not source.exists():
        raise UserError(f"{source} does not exist.")
    try:
        with zip_entries(source, str(source)) as entries:
            return _unpack(entries, source, into)
    except BadArchive as error:
        raise UserError(str(error)) from None


def is_download(folder: Path) -> bool:
    """Whether `folder` is an extracted Canvas or Moodle download."""
    return _from_lms(_origins(_unwrap(folder_entries(folder))))


def _unpack(entries: list[Entry], source: Path, into: Path) -> Download:
    if len(entries) > DOWNLOAD_ENTRIES or sum(entry.size for entry in entries) > DOWNLOAD_BYTES:
        raise UserError(
            f"{source} unpacks to more than {DOWNLOAD_BYTES / 1e9:g} GB or "
            f"{DOWNLOAD_ENTRIES:,} files. Download the class in parts."
        )
    entries = _unwrap(sorted(entries, key=lambda entry: entry.path.parts))
    origins = _origins(entries)
    reason = (
        "not named as Canvas or Moodle names a submission"
        if _from_lms(origins)
        else "not inside a student's folder"
    )
    unmatched: dict[str, str] = {}
    students: dict[tuple[str, str], OwnFiles] = defaultdict(list)
    for entry in entries:
        top, *rest = entry.path.parts
        if origin := origins.get(top):
            own = replace(entry, path=PurePosixPath(_own_name(origin), *rest))
            who = origin.lms_id if origin.lms == "canvas" else f"{origin.name}/{origin.lms_id}"
            students[origin.lms, who].append((origin, own))
        else:
            unmatched[top] = f"{top}: {'a symbolic link' if entry.kind == 'link' else reason}."
    works = list(students.values())
    ids = _unique_ids([work[0][0] for work in works])
    uploads = [_extract(work, into / id, source.name) for id, work in zip(ids, works, strict=True)]
    return Download(sorted(uploads, key=lambda upload: upload.student), list(unmatched.values()))


def _own_name(origin: Origin) -> str:
    # Without its prefix, a harmless name such as ada_1_2_.. would lead out of the folder.
    return origin.filename and plain_name(origin.filename)


def _origins(entries: Sequence[Entry]) -> dict[str, Origin]:
    folders = {e.path.parts[0] for e in entries if e.kind == "folder" or len(e.path.parts) > 1}
    return read_origins({entry.path.parts[0] for entry in entries} - folders, folders)


def _from_lms(origins: dict[str, Origin]) -> bool:
    return any(origin.lms != "folders" for origin in origins.values())


def _unwrap(entries: list[Entry]) -> list[Entry]:
    """Remove a single top folder, unless it is the folder of the only student."""
    origins = _origins(entries)
    if len({entry.path.parts[0] for entry in entries}) != 1 or _from_lms(origins):
        return entries
    inner = [
        replace(entry, path=PurePosixPath(*entry.path.parts[1:]))
        for entry in entries
        if len(entry.path.parts) > 1
    ]
    inner_origins = _origins(inner)
    holds_code = any(len(e.path.parts) == 1 and e.path.suffix in (".py", ".ipynb") for e in inner)
    return inner if _from_lms(inner_origins) or (inner_origins and not holds_code) else entries


def _unique_ids(origins: Sequence[Origin]) -> list[str]:
    """Ids that differ by more than letter case, which macOS and Windows ignore."""
    ids = [student_id(origin.name, origin.lms_id) for origin in origins]
    reserved = {id.casefold() for id in ids}
    copies: dict[str, int] = defaultdict(int)
    # A folder whose name is already a valid id keeps it.
    for position in sorted(range(len(ids)), key=lambda at: ids[at] != origins[at].name):
        key = ids[position].casefold()
        copies[key] += 1
        if copies[key] > 1:
            while f"{key}-{copies[key]}" in reserved:
                copies[key] += 1
            ids[position] += f"-{copies[key]}"
    return ids


def _extract(work: OwnFiles, folder: Path, download: str) -> Upload:
    first = work[0][0]
    notes = list(dict.fromkeys(origin.note for origin, _ in work if origin.note))
    entries = [entry for _, entry in work]
    if first.lms == "canvas":
        entries, replaced = _latest_versions(work)
        notes += replaced
    folder = long_path(folder)
    folder.mkdir(parents=True)
    extraction = Extraction(folder, f"The work of {folder.name} in {download}")
    refused = None
    try:
        extraction.run(entries)
        notes += extraction.notes
    except BadArchive as error:
        refused = str(error)
        shutil.rmtree(folder)  # Half a submission must not be graded.
        folder.mkdir()
    late = any(origin.late for origin, _ in work)
    upload = Upload(
        folder.name, first.name, first.lms, first.lms_id, late, folder, tuple(notes), refused
    )
    listing = repr([(origin.attachment, str(entry.path), entry.size) for origin, entry in work])
    return replace(
        upload,
        feedback_name=_feedback_name(upload, work),
        attachment=_best_attachment(work),
        listing=hashlib.sha256(listing.encode()).hexdigest(),
        file_notes=tuple(extraction.notes),
    )


def _best_attachment(work: OwnFiles) -> tuple[int, str] | None:
    files = [(origin.attachment, _own_name(origin)) for origin, _ in work if origin.attachment]
    usable = (each for kind in CANVAS_KINDS for each in files if each[1].lower().endswith(kind))
    return next(usable, None)


def _feedback_name(upload: Upload, work: OwnFiles) -> str:
    if upload.lms == "moodle":
        return f"{upload.name}_{upload.lms_id}_assignsubmission_file_feedback.html"
    if attachment := max(origin.attachment for origin, _ in work):
        return f"{upload.student}_{attachment}_feedback.html"
    return ""


def _latest_versions(work: OwnFiles) -> tuple[list[Entry], list[str]]:
    """Canvas renames a resubmitted pr_auc.py to pr_auc-1.py. The last one uploaded gets the name.

    The others are kept, since exercise-1.py and exercise-2.py may well be different files.
    """
    versions: dict[str, list[Entry]] = defaultdict(list)
    for _, entry in sorted(work, key=lambda item: -item[0].attachment):
        versions[re.sub(r"(?<=.)-\d{1,2}(?=\.\w+$)", "", entry.path.name)].append(entry)
    entries, notes = [], []
    for name, (latest, *older) in versions.items():
        entries.append(replace(latest, path=PurePosixPath(name)) if older else latest)
        entries += [replace(entry, path="earlier" / entry.path) for entry in older]
        if older:
            others = ", ".join(entry.path.name for entry in older)
            notes.append(f"{latest.path} was uploaded last. Moved to earlier/: {others}.")
    return entries, notes
