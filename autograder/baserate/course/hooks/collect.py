"""`nbgrader collect`."""

import shutil
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import ignore_patterns

from baserate.course.hooks.base import InCourse
from baserate.course.intake import set_aside


class LinkSafeCollect(InCourse, ExchangeCollect):
    """nbgrader follows links as the instructor, so a link to a solution would collect it."""

    def copy_files(self) -> None:
        """nbgrader deletes a submission that it updates, with any repair. Keep it instead."""
        name = self.coursedir.assignment_id
        self.course.directories = self.coursedir
        if self.update and name in self.course.settings.assignments:
            self._set_aside_outdated(name)
        super().copy_files()
        self.course.share()

    def _set_aside_outdated(self, name: str) -> None:
        for newest in self.src_records:
            folder = self.course.path("submitted", name, newest["username"])
            if folder.is_dir():
                collected = self.coursedir.get_existing_timestamp(str(folder))
                if collected is None or newest["timestamp"] > collected:
                    set_aside(self.course, name, newest["username"])

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if self.coursedir.assignment_id not in self.course.settings.assignments:
            super().do_copy(src, dest, log)
        elif Path(src).is_symlink():
            self.log.warning("Not collected, because it is a link: %s", src)
        else:
            shutil.copytree(src, dest, symlinks=True, ignore=self._left_out)

    def _left_out(self, folder: str, names: list[str]) -> list[str]:
        """What nbgrader's settings leave out, and anything that is not a file, folder or link."""
        rules = self.coursedir
        ignored = ignore_patterns(rules.ignore, rules.include, rules.max_file_size, self.log)
        paths = [path for name in names if not (path := Path(folder, name)).is_symlink()]
        ordinary = [path.name for path in paths if path.is_file() or path.is_dir()]
        return [*ignored(folder, ordinary), *{path.name for path in paths} - set(ordinary)]
