"""Getting an answer into a host, though its top level may hang or crash."""

from dataclasses import replace

from baserate.runner.host import Host, NoResult
from baserate.work.program import Program


class Answer:
    """A program, and what loading it has shown, so that a hang there is paid for once."""

    def __init__(self, program: Program) -> None:
        self.program = program
        # They come from a load that followed no input, so they are safe to show.
        self.warnings: list[str] = []
        self._is_new = True
        self._hopeless: NoResult | None = None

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
