"""Bringing an LMS download into the course."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from baserate.course.folders import Course
from baserate.course.people import add_people, read_people
from baserate.course.records import Records
from baserate.course.upgrade import upgraded_import
from baserate.errors import UserError
from baserate.lms.downloads import Download, Upload, unpack
from baserate.lms.imported import Imported
from baserate.lms.roster import Person, match_uploads
from baserate.portable import long_path
from baserate.work.contents import EXCHANGE_FILES, read_contents
from baserate.work.submission import find_answers


def import_download(course: Course, name: str, source: Path) -> None:
    """File each new upload under submitted/. The caller holds the course's lock."""
    # Always the same folder, so that what a killed import left is cleared by the next.
    unpacked = long_path(course.state_folder / "importing")
    shutil.rmtree(unpacked, ignore_errors=True)
    try:
        download = unpack(source, unpacked)
        if not download.uploads:
            raise UserError(f"{source} holds no student's work. {' '.join(download.unmatched[:3])}")
        _refuse_other_work(course, name, source, download.uploads)
        _file_all(course, name, source, download)
    finally:
        shutil.rmtree(unpacked, ignore_errors=True)


def set_aside(course: Course, name: str, student: str) -> Path:
    """Move a submission out of the way of a newer one."""
    moment = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
    kept = course.state_folder / "replaced" / name / student / moment
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(course.path("submitted", name, student), kept)
    return kept


def _refuse_other_work(course: Course, name: str, source: Path, uploads: Sequence[Upload]) -> None:
    """Stop if the download fits another assignment or exercise better than this one."""
    students: Counter[str] = Counter()
    for upload in uploads:
        contents = read_contents(upload.folder)
        students.update(find_answers(upload.student, contents, course.available).attempted)
    fits = {each.name: float(students[each.name]) for each in course.available}
    own = {exercise.name for exercise in course.exercises(name)}
    # Students may well hand in earlier modules beside the new ones, but not in place of them.
    other = max(fits.keys() - own, key=lambda each: (fits[each], each), default="")
    if other and fits[other] > 2 * max(fits[each] for each in own):
        settings = course.settings.assignments
        homes = [each for each in settings if other in (e.name for e in course.exercises(each))]
        advice = f" Is it the download for {homes[0]}?" if homes else ""
        raise UserError(
            f"{source} does not look like {name}: {students[other]} of its {len(uploads)} "
            f"submissions answer {other}, which {name} does not have. Nothing was changed.{advice}"
        )


def _file_all(course: Course, name: str, source: Path, download: Download) -> None:
    records = Records(course, name)
    with course.gradebook() as gradebook:
        roster = list(read_people(gradebook).values())
    students, strangers = _owners(download.uploads, roster, records)
    imports = records.imports
    # No score is final while this is set, since a kill would leave some uploads unfiled.
    imports.unfinished = source.name
    records.save_imports()
    add_people(course, strangers)
    for student, upload in students.items():
        imports.students[student] = _file(
            course, name, student, upload, imports.students.get(student)
        )
    imports.unmatched, imports.unfinished = download.unmatched, None
    if roster:
        imports.unmatched += [
            f"{person.last_name} is not clearly on the roster, and was added as {person.id}."
            for person in strangers
        ]
    records.save_imports()


def _owners(
    uploads: Sequence[Upload], roster: list[Person], records: Records
) -> tuple[dict[str, Upload], list[Person]]:
    """Each upload by its student's id, and the people who are new to the course."""
    matched = match_uploads(uploads, roster)
    # An earlier import settles who is who, even if the roster has changed since.
    earlier = {(i.lms, i.lms_id): s for s, i in records.imports.students.items() if i.lms_id}
    students: dict[str, Upload] = {}
    strangers = []
    for upload in uploads:
        person = matched.get(upload.student)
        student = earlier.get((upload.lms, upload.lms_id)) or (person and person.id)
        if not student:
            student = upload.student
            user_id = upload.lms_id if upload.lms == "canvas" else ""
            strangers.append(Person(student, last_name=upload.name, lms_user_id=user_id))
        if student in students:
            raise UserError(f"{students[student].student} and {upload.student} are both {student}.")
        students[student] = upload
    return students, strangers


def _file(
    course: Course, name: str, student: str, upload: Upload, before: Imported | None
) -> Imported:
    """An upload that was filed before stays as it now is, with any repair."""
    # In an upload these are the student's own words, and must not set the time of handing in.
    for file in EXCHANGE_FILES:
        if (upload.folder / file).is_file():
            (upload.folder / file).unlink()
    facts = Imported.of(upload)
    facts.digest = _tree_digest(upload.folder)
    destination = course.path("submitted", name, student)
    present = _tree_digest(long_path(destination)) if destination.exists() else None
    if before:
        before = upgraded_import(before, facts)
        facts.earlier = before.earlier
    if present and before and _is_the_same_upload(before, facts):
        # Its notes are part of the work that was graded, so they stay as they were.
        facts.notes, facts.doubt, facts.worksheet = before.notes, before.doubt, before.worksheet
        return facts
    if present == facts.digest:
        return facts
    if present:
        kept = set_aside(course, name, student).relative_to(course.folder).as_posix()
        if not before or present != before.digest:
            facts.doubt = f"A new upload replaced files that may hold your repair: see {kept}."
        elif facts.digest in before.earlier:
            facts.doubt = f"This upload was replaced once before. The later one is in {kept}."
    if before:
        facts.earlier = [*before.earlier, before.digest]
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(upload.folder, destination)
    return facts


def _is_the_same_upload(before: Imported, now: Imported) -> bool:
    # A refused upload is an empty folder, whatever it held.
    return before.digest == now.digest and (not now.refused or before.listing == now.listing)


def _tree_digest(top: Path) -> str:
    state = hashlib.sha256()
    for path in sorted(top.rglob("*")):
        if path.is_file() and not path.is_symlink() and "__pycache__" not in path.parts:
            with path.open("rb") as file:
                content = hashlib.file_digest(file, "sha256").digest()
            state.update(repr((path.relative_to(top).as_posix(), content)).encode())
    return state.hexdigest()
