"""Which definition of a task counts: the module's if it is written there, else the notebook's last.

Learners' commands and the grader all get their program from here.
"""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from pathlib import PurePath

from baserate.exercise.built import stub_of
from baserate.exercise.catalog import Exercise
from baserate.work.cells import Statement, statements_in
from baserate.work.gathering import Entry, Gathering, Outline
from baserate.work.notebooks import Notebook
from baserate.work.program import Excerpt, Program, Source, importable_names
from baserate.work.statements import defined_names, essence, is_written

_MISSPELLING_LIKENESS = 0.8
# The notebooks that define a task, the likeliest first, each with its definitions in order.
Versions = list[tuple[Notebook, list[Entry]]]


@dataclass(frozen=True)
class Choice:
    # Where the definition that counts is: "pr_auc.py" or "hw.ipynb, cell 7".
    place: str
    excerpt: Excerpt | None
    # That another one differs, and which was taken.
    note: str = ""
    # A second notebook whose definition differs, where the rule cannot say which is meant.
    rival: str | None = None


class StudentCode:
    """A learner's modules, by the names that they are imported by, and their notebooks."""

    def __init__(
        self,
        modules: Mapping[str, Source],
        notebooks: Iterable[Notebook],
        known: Iterable[Exercise],
    ) -> None:
        self._notebooks, self._known = list(notebooks), {e.name: e for e in known}
        self._modules = dict(self._saved_by_cells()) | dict(modules)
        self._outlines: dict[tuple[str, str], Outline] = {}

    def program(self, exercise: Exercise) -> Program:
        """The answer to `exercise`, with the other modules that it may import, directly or not."""
        names, unread = {*self._modules, *self._known}, [exercise.name]
        needed: dict[str, Source] = {}
        while unread:
            if (name := unread.pop()) not in needed and (
                source := self._source(name, bool(needed))
            ):
                needed[name], words = source, source.imported_names()
                unread += sorted(each for each in names if each.partition(".")[0] in words)
        answered = [each for each in self._known.values() if each.name in needed]
        tasks = {each.name: tuple(task.name for task in each.tasks) for each in answered}
        stubs = {each.name: stub_of(each) for each in answered}
        return Program(exercise.name, needed, exercise.manifest.allowed_imports, tasks, stubs)

    def choices(self, exercise: Exercise) -> dict[str, Choice]:
        """For each task that is written."""
        place = PurePath(self._module(exercise).filename).name
        in_module = {task: Choice(place, None) for task in self._in_module(exercise)}
        return in_module | self.choices_with_cells(exercise)

    def choices_with_cells(self, exercise: Exercise) -> dict[str, Choice]:
        """For each task that is written in a cell, whichever counts. Without any, this is quick."""
        versions = self._versions(exercise)
        return {task: self._choose(exercise, task, its) for task, its in versions.items()}

    def _versions(self, exercise: Exercise) -> dict[str, Versions]:
        found = {notebook: self._in_cells(exercise, notebook) for notebook in self._notebooks}
        ranked = sorted(
            found,
            key=lambda n: (exercise.name not in n.lessons, -len(found[n]), len(n.path), n.path),
        )
        return {
            task.name: versions
            for task in exercise.tasks
            if (versions := [(n, found[n][task.name]) for n in ranked if task.name in found[n]])
        }

    def _choose(self, exercise: Exercise, task: str, versions: Versions) -> Choice:
        (notebook, (*earlier, last)), *others = versions
        place, excerpt = last.cell.place, self._excerpt(exercise, task, notebook, last)
        if task in self._in_module(exercise):
            module = self._module(exercise)
            name, taken = PurePath(module.filename).name, _essences([module])
            same = all(taken.get(n, e) == e for n, e in _essences(excerpt.statements).items())
            note = f"{task} is taken from {name}. The one in {place} differs, and does not count."
            return Choice(name, None, "" if same else note)
        for other, entries in others:
            theirs = self._excerpt(exercise, task, other, entries[-1])
            if _essences(theirs.statements) != _essences(excerpt.statements):
                note = f"{task} is taken from {place}. The one in {other.path} differs."
                return Choice(place, excerpt, note, other.path)
        for entry in reversed(earlier):
            if entry.cell is not last.cell and _essence(entry, task) != _essence(last, task):
                note = f"{task} is taken from its last definition ({place})."
                return Choice(place, excerpt, f"{note} The one in {entry.cell.place} differs.")
        return Choice(place, excerpt)

    def _source(self, name: str, is_imported: bool) -> Source | None:
        if (exercise := self._known.get(name)) is None:
            return self._modules[name]
        choices = self.choices_with_cells(exercise)
        excerpts = {task: choice.excerpt for task, choice in choices.items() if choice.excerpt}
        misnamed = dict(self._misnamed(exercise, choices))
        has_lesson = any(name in notebook.lessons for notebook in self._notebooks)
        if name in self._modules or excerpts or misnamed or (has_lesson and is_imported):
            return replace(self._module(exercise), excerpts=excerpts, misnamed=misnamed)
        return None

    def _module(self, exercise: Exercise) -> Source:
        return self._modules.get(exercise.name) or Source(exercise.module_file, b"")

    def _in_module(self, exercise: Exercise) -> list[str]:
        """The tasks that the module gives a value, other than the stub's."""
        statements, written = _statements_of(self._module(exercise)), []
        for task in (task.name for task in exercise.tasks):
            setters = [each for each in statements if task in each.binds]
            if setters and _is_written(setters[-1], task, exercise):
                written.append(task)
        return written

    def _in_cells(self, exercise: Exercise, notebook: Notebook) -> dict[str, list[Entry]]:
        """Each task's definitions, in order. One with a syntax error counts only if it is alone."""
        tasks, found = [task.name for task in exercise.tasks], {}
        if notebook.definitions.keys().isdisjoint(tasks):
            return {}
        for task in tasks:
            entries = self._outline(notebook, exercise).definitions_of(task)
            if written := [each for each in entries if _is_written(each.statement, task, exercise)]:
                found[task] = [each for each in written if each.statement.node] or written
        # In another lesson's notebook, a function with a task's name is likely just a helper.
        is_elsewhere = notebook.lessons and exercise.name not in notebook.lessons
        return {} if is_elsewhere and len(found) < len(tasks) else found

    def _excerpt(self, exercise: Exercise, task: str, notebook: Notebook, entry: Entry) -> Excerpt:
        own = {name.partition(".")[0] for name in [*self._modules, *self._known]}
        importable = {*exercise.manifest.allowed_imports, *own}
        outline = self._outline(notebook, exercise)
        means_the_task = partial(self._means_the_task, notebook)
        return Gathering(outline, exercise.name, importable, means_the_task).excerpt(task, entry)

    def _means_the_task(self, notebook: Notebook, name: str, setter: Entry | None) -> bool:
        """If so it is called as that task, and a fault in it is charged once."""
        exercise = self._known[self._exercise_of[name]]
        in_module, versions = name in self._in_module(exercise), self._versions(exercise).get(name)
        if setter and _is_written(setter.statement, name, exercise):
            counts = versions[0][1][-1] if versions and not in_module else None
            return counts is not None and counts.as_source() == setter.as_source()
        return exercise.name in notebook.lessons and bool(setter or in_module or versions)

    def _outline(self, notebook: Notebook, exercise: Exercise) -> Outline:
        if (key := (notebook.path, exercise.name)) not in self._outlines:
            exercise_of = self._exercise_of | {task.name: exercise.name for task in exercise.tasks}
            self._outlines[key] = Outline(notebook, exercise_of)
        return self._outlines[key]

    @cached_property
    def _exercise_of(self) -> dict[str, str]:
        return {task.name: e.name for e in self._known.values() for task in e.tasks}

    def _misnamed(self, exercise: Exercise, in_cells: Iterable[str]) -> Iterator[tuple[str, str]]:
        module = self._module(exercise)
        places = dict.fromkeys(sorted(defined_names(module.code)), PurePath(module.filename).name)
        for notebook in self._notebooks:
            if exercise.name in notebook.lessons or not notebook.lessons:
                places |= notebook.definitions
        spare = {
            name.lower(): (name, place)
            for name, place in places.items()
            if not name.startswith("_") and name not in self._exercise_of
        }
        for task in {task.name for task in exercise.tasks}.difference(in_cells):
            near = _nearest(task.lower(), frozenset(spare))
            if near and task not in self._in_module(exercise):
                name, place = spare[near]
                advice = "If that is your answer, give it exactly the task's name."
                yield task, f"There is no {task} yet, but there is {name}, in {place}. {advice}"

    def _saved_by_cells(self) -> Iterator[tuple[str, Source]]:
        """An exercise's own module is not among them: its tasks are read as any cell's are."""
        for notebook in self._notebooks:
            for path, place, code in notebook.saved_files():
                for name in set(importable_names(path.with_suffix("").parts)) - self._known.keys():
                    yield name, Source(place, code.encode())


@lru_cache(maxsize=4096)
def _nearest(task: str, names: frozenset[str]) -> str | None:
    return next(iter(get_close_matches(task, names, 1, _MISSPELLING_LIKENESS)), None)


def _statements_of(source: Source) -> Sequence[Statement]:
    text = source.code.replace(b"\0", b"").decode("utf-8-sig", "replace")
    return statements_in(re.sub(r"\r\n?", "\n", text))


def _is_written(statement: Statement, task: str, exercise: Exercise) -> bool:
    node = statement.definitions.get(task)
    return not isinstance(node, ast.FunctionDef | ast.ClassDef) or is_written(
        node, stub_of(exercise)
    )


def _essences(sources: Iterable[Source]) -> dict[str, str]:
    """What each name is set to, but for layout, comments and docstrings."""
    statements = (each for source in sources for each in _statements_of(source))
    return {name: essence(s.node) if s.node else s.text for s in statements for name in s.binds}


def _essence(entry: Entry, name: str) -> str | None:
    return _essences([entry.as_source()]).get(name)
