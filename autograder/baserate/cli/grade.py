"""`baserate grade`: a folder or an LMS download, graded without a gradebook."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace
from platformdirs import user_cache_path, user_state_path

from baserate.course.settings import SETTINGS_FILE, STATE_FOLDER, read_settings
from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, select
from baserate.judge.batch import ResultCache, grade_each
from baserate.judge.preparing import read_secret, require_confinement, usual_inputs_folder
from baserate.judge.suite import Suite
from baserate.lms.downloads import Download, Upload, is_download, unpack
from baserate.lms.imported import Imported
from baserate.pages.terminal import printable, results_table
from baserate.results import SubmissionResult, results_json
from baserate.standing.holding import held_if_in_doubt
from baserate.storage import temporary_folder, write_whole
from baserate.work.contents import readable_name
from baserate.work.handed_in import Work, read_work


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
    available = exercises_for(solutions)
    exercises = select(available, names)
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
            exercises,
            solutions,
            secret,
            not unconfined,
            (path.resolve(),),
            usual_inputs_folder(),
            redraws=force,
            graded_elsewhere=settings.graded_tasks(available) if course else frozenset(),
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


def _read(upload: Upload, exercises: Sequence[Exercise]) -> Work:
    return read_work(upload.student, upload.folder, exercises, Imported.of(upload))


def _handed_in(exercises: list[Exercise], download: Download, path: Path) -> list[Exercise]:
    attempted, found = set[str](), set[str]()
    for submission in (_read(upload, exercises).submission for upload in download.uploads):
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
    results: dict[str, SubmissionResult] = {}
    for upload in uploads:
        if not force and (stored := cache.get(_read(upload, suite.exercises).submission)):
            results[upload.student] = stored
    ungraded = [upload for upload in uploads if upload.student not in results]
    submissions = (_read(upload, suite.exercises).submission for upload in ungraded)
    for submission, result in grade_each(suite, submissions, len(ungraded), jobs):
        cache.put(submission, result)
        results[submission.student] = result
    return [_final(results[upload.student], upload, suite.exercises) for upload in uploads]


def _final(
    result: SubmissionResult, upload: Upload, exercises: Sequence[Exercise]
) -> SubmissionResult:
    if result.state == "graded" and not any(upload.folder.iterdir()):
        return replace(result, state="not_submitted", notes=upload.remarks)
    return held_if_in_doubt(result, _read(upload, exercises), exercises)
