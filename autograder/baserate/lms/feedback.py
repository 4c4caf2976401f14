"""Feedback in a form that the LMS takes back, and that the student can then open."""

import io
import json
import textwrap
import zipfile
from pathlib import PurePosixPath

from baserate.portable import plain_name

# Canvas shows a returned file under the name of the student's own. The best kinds come first.
CANVAS_KINDS = (".html", ".htm", ".zip", ".ipynb", ".txt", ".md", ".py")


def as_their_kind(their_file: str, page: str, text: str) -> str | bytes | None:
    """The page, or its text, as a file of `their_file`'s kind. None if there is no way."""
    match PurePosixPath(their_file).suffix.lower():
        case ".html" | ".htm":
            return page
        case ".zip":
            content = io.BytesIO()
            with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("feedback.html", page)
            return content.getvalue()
        case ".ipynb":
            cell = {"cell_type": "markdown", "metadata": {}, "source": _indented(text, "    ")}
            return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
        case ".txt":
            return text
        case ".md":
            return _indented(text, "    ")
        case ".py":
            return _indented(text, "# ")
    return None


def moodle_name(name: str, participant: str) -> str:
    """Moodle splits this at underscores, and takes the second part as a participant's ID."""
    plain = name and plain_name(name).replace("_", " ")
    return f"{plain}_{participant}_assignsubmission_file_feedback.html"


def _indented(text: str, prefix: str) -> str:
    return textwrap.indent("\n".join(text.splitlines()) + "\n", prefix)
