"""Grading many submissions with a progress bar, and what `baserate grade` remembers of them."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
from tqdm import tqdm

from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.results import SubmissionResult
from baserate.storage import write_whole
from baserate.work.submission import Submission


def grade_each(
    suite: Suite, submissions: Iterable[Submission], count: int, jobs: int | None
) -> Iterator[tuple[Submission, SubmissionResult]]:
    with Pool(suite, jobs) as pool:
        finished = pool.grade_all(Job(submission) for submission in submissions)
        for job, graded in tqdm(finished, "Grading", count, False, unit=" students", disable=None):
            yield job.submission, graded.result


@dataclass(frozen=True)
class ResultCache:
    """Finished results, named by all that they depend on, so a stale one is never found."""

    folder: Path
    suite: Suite

    def get(self, submission: Submission) -> SubmissionResult | None:
        try:
            return msgspec.json.decode(self._path(submission).read_bytes(), type=SubmissionResult)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def put(self, submission: Submission, result: SubmissionResult) -> None:
        if result.state == "graded":
            write_whole(self._path(submission), msgspec.json.encode(result), mode=0o600)

    def _path(self, submission: Submission) -> Path:
        key = repr((self.suite.digest, submission.student, submission.digest()))
        return self.folder / hashlib.sha256(key.encode()).hexdigest()
