"""Imported by a student's nbgrader_config.py. No setting changes Validate's words of success."""

from pathlib import Path
from typing import Any

from nbgrader.validator import Validator

from baserate.work.notebooks import read_notebook

_SUCCESS = """\
Every task passes the visible checks, and no written answer is blank.
Grading also runs hidden checks, on many more inputs. They ask only
for what the docstrings say, so read those again before you hand in."""
_validate, _print_num_failed = Validator.validate, Validator._print_num_failed


def validate(self: Any, filename: str) -> dict[str, Any]:
    results: dict[str, Any] = _validate(self, filename)
    notebook = read_notebook(filename, Path(filename).read_bytes())
    self.passes_the_kit = not results and not self.invert and notebook and notebook.lessons
    return results


def print_num_failed(self: Any, count: int) -> None:
    if self.passes_the_kit:
        self.stream.write(f"Success! {_SUCCESS}\n")
    else:
        _print_num_failed(self, count)


Validator.validate, Validator._print_num_failed = validate, print_num_failed
