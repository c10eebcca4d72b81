"""Feedback for Canvas, which shows it under the name of the student's own file. So it must be a file of that type."""

import json
from collections.abc import Callable
from pathlib import PurePosixPath
from textwrap import indent

from pacproofs.grading.writing import zipped
from pacproofs.support.markup import tag


def _comments(text: str) -> bytes:
    return indent(text, "# ").encode()


def _indented(text: str) -> bytes:
    """Indent the text, so that Markdown shows it as it is."""
    return indent(text, "    ").encode()


def _page(text: str) -> bytes:
    return f'<!doctype html><meta charset="utf-8"><title>Feedback</title>{tag("pre", text)}'.encode()


def _notebook(text: str) -> bytes:
    cell = {"cell_type": "markdown", "metadata": {}, "source": _indented(text).decode()}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _archive(text: str) -> bytes:
    return zipped({"feedback.txt": text.encode()})


# For each type of attachment, the name and the content of the feedback. The easiest to open come last.
FORMATS: dict[str, tuple[str, Callable[[str], bytes]]] = {
    ".zip": ("feedback.zip", _archive),
    ".ipynb": ("feedback.ipynb", _notebook),
    ".html": ("feedback.html", _page),
    ".tex": ("feedback.txt", str.encode),
    ".md": ("feedback.txt", _indented),
    "": ("feedback.txt", str.encode),
    ".toml": ("feedback.txt", _comments),
    ".py": ("feedback.txt", _comments),
    ".txt": ("feedback.txt", str.encode),
}


def _suffix(attachment: str) -> str:
    return PurePosixPath(attachment.partition("/")[0]).suffix.lower()


def suitability(attachment: str) -> int:
    """Rank a student's file by how easily feedback of its type opens. It is -1 if the type can hold none."""
    suffix = _suffix(attachment)
    return list(FORMATS).index(suffix) if suffix in FORMATS else -1


def feedback_file(attachment: str, text: str) -> tuple[str, bytes] | None:
    """Return the name and content of the feedback, or None if text cannot be given that attachment's type."""
    if _suffix(attachment) not in FORMATS:
        return None
    name, write = FORMATS[_suffix(attachment)]
    return name, write(text)
