"""The versions of each task that a student has written, and the program that runs each one.

This only finds where a task may be. What a name really means is left to Python, in the worker.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple

from baserate.exercise.built import stub_of
from baserate.exercise.catalog import Exercise
from baserate.results import Origin
from baserate.work.notebooks import Notebook, words_in
from baserate.work.program import Program, Script, Source, importable_names, is_just
from baserate.work.reading import defined_names
from baserate.work.scopes import names_set
from baserate.work.statements import Definition, essence, is_written, statements_behind

MAX_VERSIONS = 3
_MISSPELLING_LIKENESS = 0.8


class Version(NamedTuple):
    script: Script
    # The file, or the last cell, that has the task.
    source: Source | None

    @property
    def place(self) -> str:
        return self.source.place if self.source else self.script.path


class StudentCode:
    """`modules` are by the names that they are imported by. An exercise's name gives its answer.

    `held` has the tasks that a kernel holds, by their ids. Each takes the place of all others.
    """

    def __init__(
        self,
        modules: Mapping[str, Source],
        files: Iterable[Source],
        notebooks: Sequence[Notebook],
        known: Iterable[Exercise],
        held: Mapping[str, Script],
    ) -> None:
        self._notebooks, self._known, self._held = notebooks, {e.name: e for e in known}, held
        self._modules, self._files = dict[str, Source](), list(files)
        for notebook in notebooks:
            for path, source in notebook.saved_files():
                self._modules |= dict.fromkeys(importable_names(path.with_suffix("").parts), source)
                self._files.append(source)
        self._modules |= modules
        self._versions_in = cache(self._find_versions)
        self._others_for = cache(self._other_scripts)

    def versions(self, exercise: Exercise, task: str) -> list[Version]:
        """The module's comes first. Those that look like an earlier one come last."""
        distinct = self.distinct_versions(exercise, task)
        every = self._versions_in(exercise.name)[task]
        return distinct + [each for each in every if each not in distinct]

    def distinct_versions(self, exercise: Exercise, task: str) -> list[Version]:
        """Without those that differ only in layout, comments or code that the task does not use."""
        versions = self._versions_in(exercise.name)[task]
        if len(versions) < 2:
            return versions
        by_essence: dict[tuple[str, ...], Version] = {}
        for version in versions:
            by_essence.setdefault(_essence(version.script, task), version)
        return list(by_essence.values())

    def program(self, exercise: Exercise, main: Script | None = None) -> Program:
        """With the other modules that it may import, directly or not."""
        main = main or self.usual_script(exercise)
        modules, providers = dict[str, Script](), dict[str, list[Script]]()
        unread, read = [main], set[tuple[str, str]]()
        while unread:
            script = unread.pop()
            if (script.path, script.module) in read:
                continue
            read.add((script.path, script.module))
            for name in self._imported_by(script):
                modules[name] = self.module(name)
                unread.append(modules[name])
            for task_id, scripts in self._providers_for(script, exercise):
                its = providers.setdefault(task_id, [])
                its += [each for each in scripts if each not in its]
                unread += scripts
        program = Program(
            exercise.name, main, exercise.manifest.allowed_imports, modules, providers
        )
        answered = {exercise.name, *(task.partition(".")[0] for task in program.task_ids)}
        stubs = {name: stub_of(self._known[name]) for name in sorted(answered)}
        return replace(program, stubs=stubs, misnamed=self.misnamed(exercise))

    def programs(self, exercise: Exercise) -> list[Program]:
        """All that its results can depend on."""
        usual = self.usual_script(exercise)
        scripts = {usual.path: usual}
        if not self.only_version(exercise):
            for versions in self._versions_in(exercise.name).values():
                scripts |= {version.script.path: version.script for version in versions}
        return [self.program(exercise, script) for script in scripts.values()]

    def misnamed(self, exercise: Exercise) -> dict[str, str]:
        """For each task that is not written, what to say of a definition with nearly its name."""
        sources = list(self.module(exercise.name).sources)
        for notebook in self._notebooks:
            if exercise.name in notebook.lessons or not notebook.lessons:
                sources += notebook.own_sources(self._task_names)
        spare = {
            name.lower(): (name, source.place)
            for source in sources
            for name in sorted(defined_names(source.code))
            if not name.startswith("_") and name not in self._task_names
        }
        found = {}
        for task in (task.name for task in exercise.tasks):
            near = _nearest(task.lower(), frozenset(spare))
            if near and not self.versions(exercise, task):
                name, place = spare[near]
                advice = "If that is your answer, give it exactly the task's name."
                found[task] = f"There is no {task} yet, but there is {name}, in {place}. {advice}"
        return found

    def only_version(self, exercise: Exercise) -> Script | None:
        """The module, if nothing else can hold a task of this exercise. This parses nothing."""
        module = self.module(exercise.name)
        is_held = not self._held.keys().isdisjoint(module.tasks.values())
        return None if is_held or self._others_for(exercise.name) else module

    def place_of(self, exercise: Exercise, task: str, script: Script) -> str:
        versions = [] if self.only_version(exercise) else self.versions(exercise, task)
        places = (version.place for version in versions if version.script.path == script.path)
        return next(places, PurePath(script.path).name)

    def script_of(self, exercise: Exercise, task: str, origin: Origin) -> Script:
        """The version that was judged the best, as far as it was run."""
        if not self.only_version(exercise):
            for version in self.versions(exercise, task):
                if [version.script.path] == origin.graded[:1]:
                    return version.script.up_to(origin.last_cell)
        return self.usual_script(exercise)

    def usual_script(self, exercise: Exercise) -> Script:
        """Where a task is looked for that seems to be written nowhere."""
        module = self.module(exercise.name)
        is_begun = module.sources and not is_just(module, stub_of(exercise))
        if is_begun or self.only_version(exercise):
            return module
        written = (each for its in self._versions_in(exercise.name).values() for each in its)
        return next((version.script for version in written), module)

    def module(self, name: str) -> Script:
        """It has no source if there is no such file."""
        tasks = _task_ids([self._known[name]]) if name in self._known else {}
        if source := self._modules.get(name):
            return Script(source.filename, name, (source,), tasks)
        return Script(f"{name}.py", name, (), tasks)

    def _find_versions(self, name: str) -> dict[str, list[Version]]:
        exercise, module = self._known[name], self.module(name)
        found = {task: [version] for task, version in self._written_in(module, exercise).items()}
        imported = {self.module(each).path for each in self._imported_by(module)}
        in_module = set(found)
        for script in self._others_for(name):
            for task, version in self._written_in(script, exercise).items():
                if task not in in_module or script.path not in imported:
                    found.setdefault(task, []).append(version)
        for task, task_id in module.tasks.items():
            if held := self._held.get(task_id):
                cells = (cell for cell in held.all_sources if task in defined_names(cell.code))
                found[task] = [Version(held, next(cells, None))]
        return {task: found.get(task, []) for task in module.tasks}

    def _other_scripts(self, name: str) -> list[Script]:
        """Other modules, and then notebooks, that may answer it. Copies are left out."""
        exercise, module, scripts = self._known[name], self.module(name), []
        elsewhere = [self.module(other).path for other in self._known if other != name]
        for source in self._files:
            defined = defined_names(source.code) & module.tasks.keys()
            # In another exercise's module, a function with a task's name is likely just a helper.
            if defined and (source.filename not in elsewhere or defined == module.tasks.keys()):
                scripts.append(replace(module, path=source.filename, sources=(source,)))
        notebooks = [each for each in self._notebooks if self._may_answer(each, exercise)]
        notebooks.sort(key=lambda n: (exercise.name not in n.lessons, len(n.path), n.path))
        scripts += [self._notebooks_script(each, name) for each in notebooks]
        by_code: dict[tuple[object, ...], Script] = {}
        for script in [module, *scripts]:
            code = (script.is_notebook, *(source.code for source in script.sources))
            by_code.setdefault(code, script)
        return list(by_code.values())[1:]

    def _may_answer(self, notebook: Notebook, exercise: Exercise) -> bool:
        tasks = {task.name for task in exercise.tasks}
        own = b"\n".join(source.code for source in notebook.own_sources(self._task_names))
        # In another lesson's notebook too, a function with a task's name is likely just a helper.
        if notebook.lessons and exercise.name not in notebook.lessons:
            return tasks <= defined_names(own)
        return any(task.encode() in own for task in tasks)

    def _notebooks_script(self, notebook: Notebook, name: str) -> Script:
        """Its tasks are those of this exercise, and of the earlier ones that it may answer."""
        earlier = list(self._known.values())[: list(self._known).index(name)]
        answered = [each for each in earlier if self._may_answer(notebook, each)]
        return notebook.script(_task_ids([*answered, self._known[name]]))

    def _written_in(self, script: Script, exercise: Exercise) -> dict[str, Version]:
        found = {}
        for source in filter(lambda each: each.is_own, script.sources):
            for task in (task.name for task in exercise.tasks):
                if any(task in fault.defines for fault in source.faults) or (
                    task in source.python
                    and any(self._sets(each, task, exercise, script) for each in source.statements)
                ):
                    found[task] = Version(script, source)
        return found

    def _sets(self, statement: ast.stmt, task: str, exercise: Exercise, script: Script) -> bool:
        if isinstance(statement, Definition) and statement.name == task:
            return is_written(statement, stub_of(exercise))
        if isinstance(statement, ast.ImportFrom) and script.is_notebook:
            # Under its own name it is a library's namesake, or a module's, which counts by itself.
            return any(each.asname == task != each.name for each in statement.names)
        return task in names_set(statement)

    def _imported_by(self, script: Script) -> list[str]:
        words = script.imported_names()
        names = [name for name in {*self._modules, *self._known} if name.partition(".")[0] in words]
        return sorted(name for name in names if name in self._modules or self._is_begun(name))

    def _is_begun(self, exercise: str) -> bool:
        """Without a module, it can still be imported if it is answered elsewhere."""
        has_lesson = any(exercise in notebook.lessons for notebook in self._notebooks)
        return has_lesson or not self.only_version(self._known[exercise])

    def _providers_for(
        self, script: Script, judged: Exercise
    ) -> Iterator[tuple[str, list[Script]]]:
        words = set[str]()
        if script.is_notebook:
            words.update(*(words_in(source.code) for source in script.all_sources))
        for task, task_id in script.tasks.items():
            exercise = self._known[task_id.partition(".")[0]]
            if not script.is_notebook and self.only_version(exercise):
                return
            if script.is_notebook and task not in words and exercise.name != judged.name:
                continue
            scripts = [each.script for each in self.versions(exercise, task)[:MAX_VERSIONS]]
            if any(each.path == script.path for each in scripts):
                # A cell may build on the module's version, which `%check` puts into the kernel.
                module = self.module(exercise.name)
                scripts = [module] if script.is_notebook and module in scripts else []
            if scripts:
                yield task_id, scripts

    @cached_property
    def _task_names(self) -> set[str]:
        return set(_task_ids(self._known.values()))


def _task_ids(exercises: Iterable[Exercise]) -> dict[str, str]:
    return {task.name: f"{each.name}.{task.name}" for each in exercises for task in each.tasks}


def _essence(script: Script, task: str) -> tuple[str, ...]:
    statements = [each for source in script.sources for each in source.statements]
    behind = statements_behind(task, statements, without=script.tasks.keys() - {task})
    faults = (f.text for source in script.sources for f in source.faults if task in f.defines)
    own = (each for each in behind if not isinstance(each, ast.Import | ast.ImportFrom))
    return (*map(essence, own), *faults)


@lru_cache(maxsize=4096)
def _nearest(task: str, names: frozenset[str]) -> str | None:
    return next(iter(get_close_matches(task, names, 1, _MISSPELLING_LIKENESS)), None)
