"""Getting an answer into a host, though a statement at its top level may hang or crash."""

from collections.abc import Iterable
from dataclasses import replace

from baserate.runner import plotting
from baserate.runner.protocol import Host, Loaded, NoResult
from baserate.work.program import Position, Program, imported_names

# After this many statements were stopped, all that seem to be demos are left out.
_MAX_STOPS = 3
_MAX_LOADS = 12


class Stops:
    """The top-level statements of one student that ended a worker. Each is paid for once."""

    def __init__(self) -> None:
        # Those that took more than a demo's time, and those that no time was enough for.
        self._slow: set[Position] = set()
        self._fatal: set[Position] = set()
        # What to say of each that was skipped in a module.
        self.warnings: list[str] = []

    @property
    def statements(self) -> frozenset[Position]:
        return frozenset(self._slow | self._fatal)

    def applied_to(self, program: Program) -> Program:
        """In a notebook with several lessons, one exercise's demo may be another's answer."""
        if not self.statements:
            return program
        demos = program.demos()
        skipped = demos & self._slow
        if len(self.statements) >= _MAX_STOPS:
            # Those that may matter go too, once the sure ones have proved not to be enough.
            skipped = program.demos(only_if_sure=len(self.statements) == _MAX_STOPS)
        given_more_time = frozenset(self._slow - demos)
        return replace(program, left_out=skipped | self._fatal, given_more_time=given_more_time)

    def note(self, statement: Position, failure: NoResult, program: Program) -> None:
        is_slow = failure.kind == "timeout"
        if is_slow and statement not in self._slow:
            self._slow.add(statement)
        else:
            self._fatal.add(statement)
        modules = {script.path for script in program.scripts() if not script.is_notebook}
        if statement.filename in modules and statement in self.applied_to(program).left_out:
            happened = "did not finish" if is_slow else "crashed"
            lines = [f"A line outside your functions {happened}, and was skipped:"]
            lines += map(str, program.places([statement[:2]]))
            self.warnings.append("\n".join(lines))


class Answer:
    """A program, and what running it has shown.

    `references` are the modules whose tasks may stand in for its own.
    """

    def __init__(
        self, program: Program, references: Iterable[bytes] = (), stops: Stops | None = None
    ) -> None:
        self.program, self.stops = program, stops or Stops()
        # It comes from a load that followed no input, so it is safe to show.
        self.loaded: Loaded | None = None
        # Whether it has tried to use a plotting library.
        self.plots = False
        self._imported = set[str]().union(
            *(script.imported_names() for script in program.scripts()),
            *map(imported_names, references),
        )
        self._hopeless: NoResult | None = None

    @property
    def libraries(self) -> frozenset[str]:
        """Those to load for it. Each makes every fork slower, so only those that it imports."""
        wanted = set(self.program.allowed_imports) - plotting.LIBRARIES
        always = {"numpy"}
        if self.plots:
            wanted |= plotting.LIBRARIES - {"matplotlib"}
            always.add(plotting.PYPLOT)
        if self.program.has_held_tasks:
            always.add("cloudpickle")
        return frozenset(always | (wanted & self._imported))

    def load_into(self, host: Host) -> None:
        stops = 0
        while not self._hopeless:
            self.program = self.stops.applied_to(self.program)
            try:
                loaded = host.load(self.program)
            except NoResult as failure:
                stops += 1
                if failure.statement is None or stops == _MAX_LOADS:
                    self._hopeless = failure
                else:
                    self.stops.note(failure.statement, failure, self.program)
            else:
                self.loaded = self.loaded or loaded
                return
        raise self._hopeless
