"""Bringing a roster or an LMS download into the course."""

import filecmp
import shutil
import tempfile
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from nbgrader import api

from baserate.course.folders import Course
from baserate.course.records import EXCHANGE_FILES, Imported, Records
from baserate.course.standings import read_people
from baserate.errors import UserError
from baserate.lms.downloads import Upload, unpack
from baserate.lms.roster import Person, match_uploads


def add_people(course: Course, people: list[Person]) -> int:
    """Add or update students, and return how many are new. A blank erases nothing."""
    with course.gradebook() as gradebook:
        known = {student.id: student for student in gradebook.db.query(api.Student)}
        for person in people:
            student = known.get(person.id) or api.Student()
            for field, value in asdict(person).items():
                setattr(student, field, value or getattr(student, field))
            gradebook.db.add(student)
        gradebook.db.commit()
    return sum(person.id not in known for person in people)


def import_download(course: Course, name: str, source: Path) -> None:
    """File each upload under submitted/. The caller holds the course's lock."""
    records = Records(course, name)
    with course.gradebook() as gradebook:
        roster = read_people(gradebook)
    with tempfile.TemporaryDirectory(dir=course.state_folder) as unpacked:
        download = unpack(source, Path(unpacked))
        if not download.uploads:
            raise UserError(f"{source} holds no student's work. {' '.join(download.unmatched[:3])}")
        matched = match_uploads(download.uploads, list(roster.values()))
        # An earlier import settles who is who, even if the roster has changed since.
        earlier = {(i.lms, i.lms_id): s for s, i in records.imports.students.items() if i.lms_id}
        students: dict[str, Upload] = {}
        strangers = []
        for upload in download.uploads:
            person = matched.get(upload.student)
            student = earlier.get((upload.lms, upload.lms_id)) or (person and person.id)
            if not student:
                student = upload.student
                user_id = upload.lms_id if upload.lms == "canvas" else ""
                strangers.append(Person(student, last_name=upload.name, lms_user_id=user_id))
            if student in students:
                raise UserError(
                    f"{students[student].student} and {upload.student} are both {student}."
                )
            students[student] = upload
        add_people(course, strangers)
        for student, upload in students.items():
            records.imports.students[student] = _facts(upload)
        records.imports.unmatched = download.unmatched
        if roster:
            records.imports.unmatched += [
                f"{person.last_name} is not clearly on the roster, and was added as {person.id}."
                for person in strangers
            ]
        records.save_imports()
        for student, upload in students.items():
            _file_away(course, name, student, upload.folder)


def _facts(upload: Upload) -> Imported:
    return Imported(upload.lms, upload.lms_id, upload.remarks, upload.refused, upload.feedback_name)


def _file_away(course: Course, name: str, student: str, folder: Path) -> None:
    # In an upload these are the student's own words, and must not set the time of handing in.
    for file in EXCHANGE_FILES:
        if (folder / file).is_file():
            (folder / file).unlink()
    destination = course.path("submitted", name, student)
    if destination.exists():
        if _same_tree(folder, destination):
            return
        moment = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        replaced = course.state_folder / "replaced" / name / student
        replaced.mkdir(parents=True, exist_ok=True)
        shutil.move(destination, replaced / moment)
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, destination)


def _same_tree(one: Path, other: Path) -> bool:
    names = [{p.relative_to(top) for p in top.rglob("*") if p.is_file()} for top in (one, other)]
    return names[0] == names[1] and all(filecmp.cmp(one / n, other / n, False) for n in names[0])
