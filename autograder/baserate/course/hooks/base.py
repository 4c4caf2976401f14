"""What a hook knows of its course."""

from functools import cached_property
from pathlib import Path

from traitlets.config import Config

from baserate.course.folders import Course
from baserate.course.settings import read_settings
from baserate.course.standings import read_standings
from baserate.standing.standing import Standing


class InCourse:
    config: Config

    @cached_property
    def course(self) -> Course:
        folder = Path(self.config.Baserate.course)
        return Course(folder, read_settings(folder), self.config)


class WithStandings(InCourse):
    @cached_property
    def _standings(self) -> dict[str, dict[str, Standing]]:
        return {}

    def standing(self, name: str, student: str) -> Standing:
        if name not in self._standings:
            self._standings[name] = {s.person.id: s for s in read_standings(self.course, name)}
        return self._standings[name][student]
