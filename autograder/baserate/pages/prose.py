"""Anyone's Markdown, TeX and pasted pictures as HTML that can run and fetch nothing."""

import html
import re
from collections.abc import Mapping
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

_TAGS = """a b blockquote br code div em h1 h2 h3 h4 h5 h6 hr img li ol p pre s span strong table
    tbody td th thead tr ul math menclose mfrac mi mn mo mover mpadded mroot mrow mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_ATTRIBUTES = {"a": {"href"}, "img": {"alt", "src"}, "math": {"display"}, "mi": {"mathvariant"}}


def prose_html(text: str) -> Markup:
    safe = nh3.clean(
        _MARKDOWN.render(text),
        tags=set(_TAGS.split()),
        attributes=_ATTRIBUTES | {"mo": {"stretchy"}, "ol": {"start"}},
        url_schemes={"data", "http", "https"},
        attribute_filter=_keep,
        set_tag_attribute_values={"img": {"style": "max-width:100%"}},
    )
    return Markup(safe)


def code_spans(text: str) -> Markup:
    """Plain text, but for what stands in backticks. A `*` or `_` in a diagnosis is no emphasis."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text)))


def _keep(tag: str, attribute: str, value: str) -> str | None:
    """A picture from elsewhere would tell its owner who is reading, and when."""
    starts = {"src": ("data:image/",), "href": ("http://", "https://")}.get(attribute, ("",))
    return value if value.startswith(starts) else None


def _formula(tex: str, options: Mapping[str, Any]) -> str:
    try:
        return str(convert(tex, display="block" if options["display_mode"] else "inline"))
    except Exception:  # The library has a dozen unrelated errors for bad TeX.
        return f"<code>{html.escape(tex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .use(
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_formula,
    )
)
