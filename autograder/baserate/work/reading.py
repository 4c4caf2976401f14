"""Turning a file or a cell into valid Python, with every line still under its own number.

IPython rewrites its own syntax. A syntax error costs only the function or statement that has it.
"""

import ast
import re
import warnings
from functools import lru_cache
from importlib.util import decode_source
from itertools import pairwise
from typing import NamedTuple

# What reading a text as Python can raise.
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# After this many in one file or cell, the rest of it is not read.
_MAX_UNREADABLE_BLOCKS = 200
_BEGINS_A_BLOCK = re.compile(r"(?!(else|elif|except|finally)\b|\.\.\.)[^\s#)\]}]| (def|class) ")
_BEGINS_A_METHOD = re.compile(r"([ \t]+)(def |@)")
# Saving a notebook as a module, Colab comments out the whole of a cell that is timed.
_COMMENTED_BY_COLAB = re.compile(
    r"^(# Commented out IPython magic.*\n# %%(?:time|capture)\b.*\n)((?:#.*\n?)+)", re.MULTILINE
)
# IPython is slow to import, so it is asked only about a block that has one of its signs.
_SIGN_OF_IPYTHON = re.compile(r"\A[ \t]|^[ \t]*([%!?]|>>>|In \[)|= *[%!]|\?[ \t]*$", re.MULTILINE)


class Fault(NamedTuple):
    """Lines that are not Python, and were left out."""

    # As the last line of a traceback gives it.
    error: str
    line: int
    text: str
    # The functions and classes that they were meant to define.
    defines: frozenset[str]


class Reading(NamedTuple):
    text: str
    python: str
    faults: tuple[Fault, ...]


@lru_cache(maxsize=512)
def read_as_python(code: bytes, filename: str) -> Reading:
    if problem := encoding_problem(code, filename):
        text = code.decode("utf-8-sig", "replace")
        return Reading(text, "", (Fault(problem, 0, text, defined_names(code)),))
    text = decode_source(code)
    lines, faults = _COMMENTED_BY_COLAB.sub(_uncommented, text).split("\n"), list[Fault]()
    starts, start, end_of_fault = _block_starts(lines), 0, None
    for count in range(1, _MAX_UNREADABLE_BLOCKS + 1):
        if (start := _first_unreadable(lines, start, starts)) == len(lines):
            break
        end = next((at for at in starts if at > start), len(lines))
        if count == _MAX_UNREADABLE_BLOCKS:
            end = len(lines)
        block = lines[start:end]
        mended = _as_ipython_reads(block) or _with_the_methods_that_work(block, start)
        if not mended:
            fault = _fault_in(block, start)
            # Unindented lines of a docstring or a list are the rest of the same statement.
            if start != end_of_fault or fault.defines:
                faults.append(fault)
            end_of_fault = end
        lines[start:end] = mended + [""] * (len(block) - len(mended))
        start = end
    return Reading(text, "\n".join(lines), tuple(faults))


def encoding_problem(code: bytes, filename: str) -> str | None:
    try:
        if "\0" not in decode_source(code):
            return None
    except (SyntaxError, UnicodeError, LookupError):
        pass
    saved_as = "UTF-16" if b"\0" in code else "another encoding, such as Windows-1252"
    name = filename.replace("\\", "/").rpartition("/")[2]
    return f"{name} is saved in {saved_as}. Python needs UTF-8: save it again with that encoding."


@lru_cache(maxsize=256)
def defined_names(code: bytes) -> frozenset[str]:
    """Read from the text, so that it works whatever is wrong with the file, even its encoding."""
    text = code.replace(b"\0", b"")
    return frozenset(map(bytes.decode, re.findall(rb"(?<!\w)(?:def|class) +(\w+) *[(:]", text)))


@lru_cache(maxsize=512)
def parse(python: str) -> ast.Module:
    """The tree is shared, so nothing may change it."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(python)


def _uncommented(cell: re.Match[str]) -> str:
    return cell[1] + re.sub(r"(?m)^# ?", "", cell[2])


def _error_in(lines: list[str]) -> Exception | None:
    try:
        parse("\n".join(lines))
    except UNREADABLE as error:
        return error
    return None


def _block_starts(lines: list[str]) -> list[int]:
    """The first line of code, and each line that looks like the start of a top-level statement."""
    code = [at for at, line in enumerate(lines) if line.strip()[:1] not in ("", "#")]
    later = [
        at
        for above, at in pairwise(code)
        if _BEGINS_A_BLOCK.match(lines[at]) and not lines[above].startswith("@")
    ]
    return code[:1] + later


def _first_unreadable(lines: list[str], start: int, starts: list[int]) -> int:
    """Where the longest run of blocks from `start` ends that Python takes.

    Python may notice a fault only some blocks further down, so what is left is tried again.
    """
    end = len(lines)
    while end > start and (error := _error_in(lines[start:end])):
        noticed = min(start + (getattr(error, "lineno", None) or len(lines)), end)
        end = max((at for at in starts if start < at < noticed), default=start)
    return end


def _as_ipython_reads(block: list[str]) -> list[str]:
    """Empty if that is no Python either."""
    if not _SIGN_OF_IPYTHON.search(text := "\n".join(block)):
        return []
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        lines: list[str] = TransformerManager().transform_cell(text).rstrip().split("\n")
    except Exception:  # Its tokenizer has errors of its own for text that is not Python.
        return []
    return [] if _error_in(lines) else lines


def _with_the_methods_that_work(block: list[str], offset: int) -> list[str]:
    """A class in which each unreadable method raises its own error. Empty for anything else."""
    methods = [(at, m) for at, line in enumerate(block) if (m := _BEGINS_A_METHOD.match(line))]
    if not methods or not block[0].startswith("class "):
        return []
    indent, lines = methods[0][1][1], list(block)
    starts = [
        at
        for at, found in methods
        if found[1] == indent and not block[at - 1].startswith(f"{indent}@")
    ]
    for start, end in pairwise([*starts, len(block)]):
        fault = _fault_in(["class Alone:", *block[start:end]], offset + start - 1)
        if fault.error and (name := re.search(r"\bdef +(\w+)", fault.text)):
            at = min(max(fault.line - offset - 1, start), end - 1)
            message = fault.error.partition(": ")[2]
            lines[start:end] = [""] * (end - start)
            lines[at] = f"{indent}def {name[1]}(*args, **kwargs): raise SyntaxError({message!r})"
    return [] if _error_in(lines) else lines


def _fault_in(block: list[str], offset: int) -> Fault:
    """Its error is empty if there is none. `offset` is the number of lines above the block."""
    text, error = "\n".join(block), _error_in([""] * offset + block)
    said = f"{type(error).__name__}: {getattr(error, 'msg', error)}" if error else ""
    line = min(
        getattr(error, "lineno", None) or offset + 1, offset + len(text.rstrip().split("\n"))
    )
    defines = re.findall(r"^ ?(?:def|class) +(\w+)", text, re.MULTILINE)
    return Fault(said, line, text, frozenset(defines))
