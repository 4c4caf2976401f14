"""`baserate grade`: a folder or an LMS download, graded without a gradebook."""

from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_cache_path, user_state_path

from baserate.course.settings import SETTINGS_FILE, STATE_FOLDER, read_settings
from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, select
from baserate.judge.batch import ResultCache, grade_each
from baserate.judge.suite import Suite, read_secret, require_confinement, usual_inputs_folder
from baserate.lms.downloads import Download, Upload, is_download, unpack
from baserate.pages.terminal import printable, results_table
from baserate.results import SubmissionResult, results_json
from baserate.storage import temporary_folder, write_whole
from baserate.work.contents import Contents, read_contents, readable_name
from baserate.work.submission import Submission, find_answers
from baserate.work.unread import unread_code


def grade(
    path: Path,
    solutions: list[Path],
    names: list[str],
    json: Path | None,
    jobs: int | None,
    force: bool,
    unconfined: bool,
) -> int:
    if not path.exists():
        raise UserError(f"There is no folder or zip at {path}.")
    course = next((p for p in path.resolve().parents if (p / SETTINGS_FILE).is_file()), None)
    if course:
        settings = read_settings(course)
        solutions = solutions or settings.solution_folders(course)
        unconfined |= settings.unconfined
    solutions = find_solutions(solutions)
    exercises = select(exercises_for(solutions), names)
    if not unconfined:
        require_confinement("--unconfined")

    with temporary_folder("baserate-download-") as unpacked:
        is_plain = path.is_dir() and not is_download(path)
        download = _subfolders(path) if is_plain else unpack(path, unpacked)
        if not download.uploads:
            raise UserError(f"{path} holds no student's work. It needs a subfolder for each.")
        exercises = exercises if names else _handed_in(exercises, download, path)
        secret = read_secret(course / STATE_FOLDER if course else user_state_path("baserate"))
        suite = Suite(
            exercises, solutions, secret, not unconfined, (path.resolve(),), usual_inputs_folder()
        )
        results = _grade(suite, download.uploads, jobs, force)

    print(results_table(results, [exercise.name for exercise in exercises]))
    for entry in download.unmatched:
        print(printable(f"Unmatched: {entry}"))
    if json:
        write_whole(json, results_json(results, download.unmatched))
    return int(any(result.state == "could_not_grade" for result in results))


def _subfolders(path: Path) -> Download:
    uploads, unmatched = [], []
    for entry in sorted(path.iterdir()):
        name = readable_name(entry.name)
        if name.startswith(".") or name in ("__MACOSX", "__pycache__"):
            continue
        if entry.is_dir():
            uploads.append(Upload(name, name, "folders", "", False, entry, (), None))
        else:
            unmatched.append(f"{name}: not inside a student's folder.")
    return Download(uploads, unmatched)


def _read(
    upload: Upload, exercises: Sequence[Exercise], contents: Contents | None = None
) -> Submission:
    submission = find_answers(upload.student, contents or read_contents(upload.folder), exercises)
    submission.notes += upload.remarks
    submission.obstacle = upload.refused or submission.obstacle
    return submission


def _handed_in(exercises: list[Exercise], download: Download, path: Path) -> list[Exercise]:
    attempted, found = set[str](), set[str]()
    for submission in (_read(upload, exercises) for upload in download.uploads):
        attempted |= submission.attempted
        found |= submission.found
    if not found:
        example = exercises[0].module_file
        raise UserError(f"No answer, such as {example}, is in {path}. Name one with --exercise.")
    return select(exercises, attempted or found)


def _grade(
    suite: Suite, uploads: list[Upload], jobs: int | None, force: bool
) -> list[SubmissionResult]:
    cache = ResultCache(user_cache_path("baserate") / "results", suite)
    results = {u.student: None if force else cache.get(_read(u, suite.exercises)) for u in uploads}
    due = [upload for upload in uploads if results[upload.student] is None]
    submissions = (_read(upload, suite.exercises) for upload in due)
    for submission, result in grade_each(suite, submissions, len(due), jobs):
        cache.put(submission, result)
        results[submission.student] = result
    for upload in uploads:
        found = results[upload.student]
        if found and found.state == "graded":
            _question(found, upload, suite.exercises)
    return [result for result in results.values() if result]


def _question(result: SubmissionResult, upload: Upload, exercises: Sequence[Exercise]) -> None:
    """A score stands only if nothing that was left unread might raise it."""
    if not any(upload.folder.iterdir()):
        result.state, result.notes = "not_submitted", upload.remarks
    elif result.points != result.max_points:
        contents = read_contents(upload.folder)
        submission = _read(upload, exercises, contents)
        if reasons := unread_code(contents, submission, exercises, result.tasks):
            result.state, result.points = "could_not_grade", None
            result.notes[:0] = reasons
