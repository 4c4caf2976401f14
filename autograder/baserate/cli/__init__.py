"""The `baserate` command. A command's module is imported only when it runs, to start quickly."""

import importlib
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from baserate.cli.arguments import build_parser
from baserate.console import prepare_streams
from baserate.errors import GraderFault, UserError
from baserate.startup import prepare_process

_TEACH_EXTRA = ("dateparser", "latex2mathml", "nbgrader", "nh3", "openpyxl", "tzlocal")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 if all went well, 1 if something needs attention and 2 on bad input."""
    prepare_streams()
    arguments = vars(build_parser().parse_args(argv))
    module, function = arguments.pop("run").split(":")
    prepare_process()
    try:
        with ExitStack() as stack:
            if arguments.pop("needs_a_judge", False):
                from baserate.judge.spawning import judge_started_ahead

                stack.enter_context(judge_started_ahead())
            command = getattr(importlib.import_module(f"baserate.cli.{module}"), function)
            return command(**arguments) or 0
    except (UserError, GraderFault) as error:
        problem = str(error)
    except OSError as error:
        problem = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    except ModuleNotFoundError as error:
        if error.name not in _TEACH_EXTRA:
            raise
        problem = f"This command needs {error.name}. Install the kit with its [teach] extra."
    except KeyboardInterrupt:
        print("\nStopped. Whatever was finished is saved.", file=sys.stderr)
        return 130
    print(f"baserate: {problem}", file=sys.stderr)
    return 2
