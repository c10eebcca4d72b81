"""The commands `assignment` and `grade`. They import the grader only when they run."""

from collections.abc import Iterable
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from pacproofs import api
from pacproofs.cli.terminal import jobs_option, json_option, print_json, printable, progress_bar

if TYPE_CHECKING:
    from pacproofs.grading.authoring import Finding

trust_option = click.option("--trust", is_flag=True, help="Run code even where it cannot be confined.")
folder_argument = click.argument("folder", metavar="DIR", type=Path)


@click.group()
def assignment() -> None:
    """Make, check and export an assignment."""


@assignment.command()
@folder_argument
def new(folder: Path) -> None:
    """Write the shipped homework in a new folder."""
    from pacproofs.grading.authoring import new_assignment

    new_assignment(folder)
    click.echo(f"Edit {folder / 'assignment.toml'}, and then run: pacproofs assignment check {folder}")


@assignment.command()
@folder_argument
@trust_option
def check(folder: Path, trust: bool) -> None:
    """Check that the solution gets full marks, the starter none, and wrong answers lose some."""
    from pacproofs.grading.assignment import read_assignment
    from pacproofs.grading.authoring import check_assignment
    from pacproofs.grading.batch import make_grader

    _report(check_assignment(make_grader(read_assignment(folder), [], trust=trust)))


@assignment.command()
@click.argument("submission", type=Path)
def preview(submission: Path) -> None:
    """For students: show what the grader would find in your folder or zip. No code is run."""
    from pacproofs.grading.preview import preview
    from pacproofs.grading.submissions import find_submissions
    from pacproofs.grading.work import Work

    [found] = find_submissions([submission], bulk=False)
    _report(preview(Work(found.read(), found.unread)))


def _report(findings: Iterable["Finding"]) -> None:
    failed = 0
    for ok, subject, detail in findings:
        click.echo(
            printable(f"{'ok    ' if ok else 'FAILED'} {subject}" + ("" if ok else "\n" + indent(detail, " " * 9)))
        )
        failed += not ok
    click.echo(f"\n{failed} failed." if failed else "\nAll is well.")
    raise SystemExit(bool(failed))


@assignment.command()
@folder_argument
@click.option("--to", "platform", required=True, type=click.Choice(["gradescope", "prairielearn"]))
@click.option("--output", "-o", type=Path, help="The folder to write in. Default: DIR/export.")
@click.option("--image", default="pacproofs-grader", help="For PrairieLearn: the name that you push its image under.")
def export(folder: Path, platform: str, output: Path | None, image: str) -> None:
    """Write the upload for a platform, and starter.zip for the students."""
    from pacproofs.grading.assignment import read_assignment
    from pacproofs.grading.export import export

    found = read_assignment(folder)
    for path in export(found, platform, output or found.folder / "export", image):
        click.echo(f"Wrote {path}")


@click.command()
@folder_argument
@click.argument("submissions", nargs=-1, required=True, type=Path, metavar="SUBMISSION...")
@click.option("--output", "-o", type=Path, help="Save grades in this folder. Default for a bulk download: DIR/grades.")
@trust_option
@json_option
@jobs_option
def grade(
    folder: Path, submissions: tuple[Path, ...], output: Path | None, trust: bool, as_json: bool, jobs: int | None
) -> None:
    """Grade files, folders, zips, or a bulk download from Canvas or Moodle."""
    from pacproofs.grading.gradebook import commonest_mistakes

    with progress_bar("Grading") as progress:
        grades = api.grade(folder, *submissions, output=output, trust=trust, jobs=jobs, progress=progress)
    if as_json:
        print_json(grades)
        return
    if grades.saved_in is None:
        click.echo(printable("\n".join(graded.text() for graded in grades.submissions)), nl=False)
        return
    every = grades.submissions
    mean = sum(graded.score for graded in every) / len(every)
    click.echo(f"{len(every)} graded, with a mean of {mean:.1f}; {sum(g.needs_review for g in every)} to review.")
    for count, question, mistake in commonest_mistakes(every)[:5]:
        click.echo(printable(f"{count:>5} × {question}: {mistake}"))
    click.echo(f"See grades.csv, review.csv, mistakes.csv and feedback/ in {grades.saved_in}")
