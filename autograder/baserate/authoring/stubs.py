"""Making a stub from a reference solution."""

from pathlib import Path

from baserate.errors import UserError

_BODY = ["# Write your answer in place of the next line.", "raise NotImplementedError"]


def make_stub(reference: Path) -> str:
    """A block between markers becomes a body to write or, at the top level, disappears."""
    lines: list[str] = []
    opened_at = blocks = 0
    for number, line in enumerate(reference.read_text("utf-8-sig").splitlines(), 1):
        marker = " ".join(line.strip().lstrip("#").split()).upper() if "#" in line else ""
        if marker == "BEGIN SOLUTION":
            if opened_at:
                raise UserError(f"{reference}, line {opened_at}: no END SOLUTION follows.")
            opened_at, blocks = number, blocks + 1
            if indent := line[: len(line) - len(line.lstrip())]:
                lines += [indent + text for text in _BODY]
        elif marker == "END SOLUTION":
            if not opened_at:
                raise UserError(f"{reference}, line {number}: no BEGIN SOLUTION comes before.")
            opened_at = 0
        elif "BEGIN SOLUTION" in line.upper() or "END SOLUTION" in line.upper():
            raise UserError(f"{reference}, line {number}: put the marker on a line of its own.")
        elif not opened_at and (line or any(lines[-2:])):
            lines.append(line)
    if opened_at:
        raise UserError(f"{reference}, line {opened_at}: no END SOLUTION follows.")
    if not blocks:
        raise UserError(f"{reference}: no BEGIN SOLUTION marker, so its stub would be the answer.")
    return "\n".join(lines).rstrip() + "\n"
