"""The commands under `assignment`. They import the grader only when they run."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from pacproofs.cli.terminal import printable
from pacproofs.errors import InputError

if TYPE_CHECKING:
    from pacproofs.grading.assignment import Assignment
    from pacproofs.grading.marks import Finding

trust_option = click.option(
    "--trust", is_flag=True, help="Where Linux cannot confine code, run it unconfined, not in WebAssembly."
)
output_option = click.option("--output", "-o", type=Path, help="The folder to write in. Default: DIR/export.")
folder_argument = click.argument("folder", metavar="DIR", type=Path)


@click.group()
def assignment() -> None:
    """Make, check and export an assignment."""


@assignment.command()
@folder_argument
@click.option("--example", type=click.Choice(["pac", "vc"]), default="pac", help="vc: Hoeffding and VC dimension.")
def new(folder: Path, example: str) -> None:
    """Write an example assignment in a new folder. Its solution is public."""
    from pacproofs.grading.publish.authoring import new_assignment

    new_assignment(folder, example)
    click.echo("This is a public example: anyone who installs pacproofs has its solution. Change the questions.")
    click.echo(f"Edit {folder / 'assignment.toml'}, and then run: pacproofs assignment check {folder}")


@assignment.command()
def setup() -> None:
    """Download, once, what confines students' code where the system itself cannot."""
    from pacproofs.grading.sandbox.choice import choose_runtime
    from pacproofs.grading.sandbox.wasm import set_up

    click.echo(printable(f"The download is in {set_up().folder}"))
    click.echo(f"On this machine, students' code is confined {choose_runtime()}.")


@assignment.command()
@folder_argument
@trust_option
def check(folder: Path, trust: bool) -> None:
    """Write the starter, and check that the solution gets full marks, and that wrong answers lose some."""
    from pacproofs.grading.grader import make_grader
    from pacproofs.grading.publish.authoring import check_assignment, check_title

    homework = _read_and_update(folder)
    _report(chain(check_title(homework), check_assignment(make_grader(homework, trust=trust))))


def _read_and_update(folder: Path) -> "Assignment":
    """Read the assignment, and write its starter anew if the questions have changed."""
    from pacproofs.grading.assignment import read_assignment
    from pacproofs.grading.publish.authoring import write_starter

    homework = read_assignment(folder)
    for name in write_starter(homework):
        click.echo(printable(f"Updated {homework.folder / name}"))
    return homework


def _refuse_failures(findings: Iterable["Finding"]) -> None:
    """Print the notes and the failures, and exit with 1 if there is a failure."""
    shown = [finding for finding in findings if finding.is_note or not finding.ok]
    for finding in shown:
        click.echo(_line(finding))
    if not all(finding.ok for finding in shown):
        click.echo("\nNothing was exported, since the assignment fails its check.")
        raise SystemExit(1)


@assignment.command()
@folder_argument
@output_option
@click.option("--live", is_flag=True, help="Also write the folder 'site': the handout, with 'preview' in the page.")
@trust_option
def handout(folder: Path, output: Path | None, live: bool, trust: bool) -> None:
    """Write what students get: handout.html and starter.zip."""
    from pacproofs.grading.grader import make_grader
    from pacproofs.grading.publish.authoring import check_handouts
    from pacproofs.grading.publish.export import for_students
    from pacproofs.grading.publish.leaks.search import LeakSearch
    from pacproofs.grading.publish.outputs import SITE, check_folder, default_output, withdraw_leaks
    from pacproofs.grading.writing import write_file

    homework = _read_and_update(folder)
    output = output or default_output(homework)
    check_folder(homework, output, for_autograder=False)
    search = LeakSearch(homework, lambda: make_grader(homework, trust=trust))
    _refuse_failures(chain(check_handouts(homework), search.in_starter(), withdraw_leaks(search, output)))
    site: Mapping[str, bytes] = {}
    if live:
        if not find_spec("docutils"):
            cause = "--live needs the package docutils"
            raise InputError(cause, "install it with pip", code="missing-package", name="docutils")
        from pacproofs.render.live.handout import live_handout

        site = live_handout(homework)
    for name, content in for_students(homework).items():
        write_file(output / name, content)
        click.echo(printable(f"Wrote {output / name}"))
    for name, content in site.items():
        write_file(output / SITE / name, content)
    if site:
        click.echo(printable(f"Wrote {output / SITE}. Put that folder, and no other, on a web server."))


@assignment.command()
@click.argument("submission", type=Path)
@click.option("--search", is_flag=True, help="Also test a bound or a counterexample against its claim.")
def preview(submission: Path, search: bool) -> None:
    """For students: show what the grader would find in your folder or zip. No code is run."""
    from pacproofs.grading.intake.submissions import one_submission
    from pacproofs.grading.intake.work import FORM, Work
    from pacproofs.grading.preview import preview
    from pacproofs.grading.publish.form import find_form

    contents = one_submission(submission).read()
    questions = find_form(contents.files, submission)
    caveat = "No code was run, and no answer was compared with a key."
    if not questions:
        caveat += f" The starter's {FORM} is not here, so only the form of each answer was read."
    _report(preview(Work(contents.files, contents.left_out), questions, search), caveat)


def _report(findings: Iterable["Finding"], caveat: str = "") -> None:
    """Print each finding as it comes and then a summary, and exit with 1 if any is a failure."""
    failed = 0
    for finding in findings:
        click.echo(_line(finding))
        if not finding.ok:
            failed += 1
    click.echo()
    if caveat:
        click.echo(caveat)
    click.echo(f"{failed} failed." if failed else "All is well.")
    raise SystemExit(1 if failed else 0)


def _line(finding: "Finding") -> str:
    if finding.is_note:
        return printable(f"NOTE   {finding.subject}")
    if finding.ok:
        return printable(f"ok     {finding.subject}")
    return printable(f"FAILED {finding.subject}\n{indent(finding.detail, ' ' * 9)}".rstrip())


@assignment.command()
@folder_argument
@click.option("--to", "platform", required=True, type=click.Choice(["gradescope", "prairielearn"]))
@output_option
@click.option("--image", default="pacproofs-grader", help="For PrairieLearn: the name that you push its image under.")
@trust_option
def export(folder: Path, platform: str, output: Path | None, image: str, trust: bool) -> None:
    """Check the assignment, and then write the upload for a platform, and what students get."""
    from pacproofs.grading.grader import make_grader
    from pacproofs.grading.publish.authoring import check_assignment
    from pacproofs.grading.publish.export import export
    from pacproofs.grading.publish.leaks.search import LeakSearch
    from pacproofs.grading.publish.outputs import check_folder, default_output, withdraw_leaks

    homework = _read_and_update(folder)
    output = output or default_output(homework)
    check_folder(homework, output, for_autograder=True)
    grader = make_grader(homework, trust=trust)
    _refuse_failures(chain(check_assignment(grader), withdraw_leaks(LeakSearch(homework, lambda: grader), output)))
    click.echo(printable("\n".join(export(grader, platform, output, image))))
