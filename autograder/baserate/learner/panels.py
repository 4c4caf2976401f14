"""What the magics show: one panel, as rich output and as plain text."""

import re
from dataclasses import dataclass, field
from html import escape
from typing import Literal

Tone = Literal["good", "bad", "plain"]
# Text keeps the notebook's own colours, so it reads in any theme. These suit white and black.
_COLOURS: dict[Tone, str] = {"good": "46,160,67", "bad": "229,83,75", "plain": "140,140,140"}
_PROSE = "margin:.4em 0;white-space:pre-wrap"
_CODE = (
    "margin:.4em 0;padding:.4em .6em;background:rgba(140,140,140,.14);color:inherit;"
    "white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
)


@dataclass
class Panel:
    title: str
    tone: Tone = "plain"
    # Each as plain text and as HTML.
    _parts: list[tuple[str, str]] = field(default_factory=list)

    def say(self, *paragraphs: str) -> "Panel":
        for text in filter(None, paragraphs):
            marked = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))
            self._parts.append((text, f'<div style="{_PROSE}">{marked}</div>'))
        return self

    def show(self, code: str, folded_under: str = "") -> "Panel":
        """Code and results, as they are."""
        page = f'<pre style="{_CODE}">{escape(code)}</pre>'
        if folded_under:
            summary = f'<summary style="cursor:pointer">{escape(folded_under)}</summary>'
            page = f"<details>{summary}{page}</details>"
        if code:
            self._parts.append(("" if folded_under else code, page))
        return self

    def text(self) -> str:
        return "\n".join(filter(None, [self.title, *(text for text, _ in self._parts)]))

    def html(self) -> str:
        colour, body = _COLOURS[self.tone], "".join(page for _, page in self._parts)
        style = (
            f"border-left:4px solid rgb({colour});background:rgba({colour},.08);"
            "padding:.5em .8em;overflow-wrap:anywhere"
        )
        # A learner's dollar signs are not TeX.
        opening = f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        return f"{opening}<b>{escape(self.title)}</b>{body}</div>"
