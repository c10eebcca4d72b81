"""What every command shares: the common options, the quoting of a line, and the progress bar.

rich is slow to import, so it is imported only where something is drawn.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from pydantic import BaseModel

from pacproofs.errors import Place
from pacproofs.models import Model, load_model

EXCERPT_WIDTH = 110


def _load_models(context: click.Context, option: click.Parameter, paths: tuple[str, ...]) -> list[Model]:
    context.meta["model files"] = paths  # for hints to repeat
    return [load_model(path) for path in paths]


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead.")
model_option = click.option(
    "--model",
    "models",
    multiple=True,
    metavar="FILE.py",
    callback=_load_models,
    help="Run this Python file, and add the concept class that it defines.",
)
jobs_option = click.option("--jobs", type=click.IntRange(min=1), help="Processes to use. Default: one for each core.")


def printable(text: str) -> str:
    """The text without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def excerpt(place: Place) -> list[str]:
    """The line that an error is on, and under it a caret at the column. A long line is cut round that column."""
    if place.line_text is None or place.column is None:
        return []
    from rich.cells import cell_len

    start = max(0, place.column - EXCERPT_WIDTH * 3 // 4)
    shown = place.line_text[start : start + EXCERPT_WIDTH].replace("\t", " ")
    margin = f"  {place.line} | " + ("..." if start else "")
    return [margin + shown, " " * cell_len(margin + shown[: place.column - 1 - start]) + "^"]


def print_json(record: BaseModel) -> None:
    click.echo(json.dumps(record.model_dump(mode="json"), indent=2))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Drawn on standard error, and only on a terminal. It has no thread, so the process may fork."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn(label), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
