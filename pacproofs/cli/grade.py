"""The command `grade`. It imports the grader only when it runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pacproofs import api
from pacproofs.cli.assignment import folder_argument, trust_option
from pacproofs.cli.terminal import jobs_option, json_option, print_json, printable, progress_bar

if TYPE_CHECKING:
    from pacproofs.grading.marks import Grades

MOST_CHANGES_SHOWN = 20


@click.command()
@folder_argument
@click.argument("submissions", nargs=-1, required=True, type=Path, metavar="SUBMISSION...")
@click.option("--output", "-o", type=Path, help="Save grades in this folder. Default for a bulk download: DIR/grades.")
@click.option("--worksheet", type=Path, metavar="FILE", help="Fill in a copy of this sheet from Canvas or Moodle.")
@trust_option
@json_option
@jobs_option
def grade(folder: Path, submissions: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Grade files, folders, zips, or a bulk download from Canvas, Moodle or PrairieLearn."""
    with progress_bar("Grading") as progress:
        grades = api.grade(folder, *submissions, **options, progress=progress)
    if as_json:
        print_json(grades)
        return
    lines = list(_summary(grades)) if grades.saved_in else [graded.text() for graded in grades.submissions]
    lines += [f"Note: {notice}" for notice in grades.notices]
    click.echo(printable("\n".join(lines).rstrip()))


def _summary(grades: "Grades") -> Iterator[str]:
    """Yield the lines that sum up a run whose grades were saved, and say what to do next."""
    from pacproofs.grading.gradebook.tables import commonest_mistakes

    submissions = grades.submissions
    folder = Path(grades.saved_in or "")
    mean = sum(graded.score for graded in submissions) / len(submissions)
    to_review = sum(graded.needs_review for graded in submissions)
    yield f"{len(submissions)} graded, with a mean of {mean:.1f}; {to_review} to review."
    for count, question, mistake in commonest_mistakes(submissions)[:5]:
        yield f"{count:>5} × {question}: {mistake}"
    if grades.changes:
        yield f"Marks that changed, all listed in changes.csv: {len(grades.changes)}"
    for change in grades.changes[:MOST_CHANGES_SHOWN]:
        before, after = ("none" if score is None else f"{score:g}" for score in (change.before, change.after))
        yield f"        {change.name} ({change.id}), {change.question}: {before} → {after}"
    yield f"See grades.csv, review.csv, mistakes.csv and feedback/ in {folder}"
    if to_review:
        yield "To settle a review, add id,question,score,comment to the assignment's overrides.csv, and run this again."
    for step in grades.to_import:
        yield f"To import {step}"
