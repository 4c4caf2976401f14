"""Getting an answer into a host, though its top level may hang or crash."""

from collections.abc import Iterable
from dataclasses import replace

from baserate.runner import plotting
from baserate.runner.protocol import Host, NoResult
from baserate.work.program import Program, imported_names


class Answer:
    """A program, and what running it has shown, so that a hang at its top level is paid for once.

    `references` are the modules whose tasks may stand in for its own.
    """

    def __init__(self, program: Program, references: Iterable[bytes] = ()) -> None:
        self.program = program
        # They come from a load that followed no input, so they are safe to show.
        self.warnings: list[str] = []
        # Whether it has tried to use a plotting library.
        self.plots = False
        code = [*(part.code for part in program.parts()), *references]
        self._imported = set[str]().union(*map(imported_names, code))
        self._is_new = True
        self._hopeless: NoResult | None = None

    @property
    def libraries(self) -> frozenset[str]:
        """Those to load for it. Each makes every fork slower, so only those that it imports."""
        wanted = set(self.program.allowed_imports) - plotting.LIBRARIES
        always = {"numpy"}
        if self.plots:
            wanted |= plotting.LIBRARIES - {"matplotlib"}
            always.add(plotting.PYPLOT)
        return frozenset(always | (wanted & self._imported))

    def load_into(self, host: Host) -> None:
        if self._hopeless:
            raise self._hopeless
        try:
            errors = host.load(self.program)
        except NoResult as failure:
            if failure.kind == "unloadable" or self.program.definitions_only:
                self._hopeless = failure
                raise
            happened = "did not finish" if failure.kind == "timeout" else "crashed"
            self.warnings.append(
                f"The code outside the functions of {self.program.module}.py {happened}, "
                "so only its definitions were loaded."
            )
            self.program = replace(self.program, definitions_only=True)
            self.load_into(host)
            return
        if self._is_new:
            self._is_new = False
            self.warnings += [
                f"A line outside your functions failed and was skipped:\n{error}"
                for error in errors
            ]
