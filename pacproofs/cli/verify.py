"""The commands `verify` and `replay`."""

import os
import shlex
from collections import Counter
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pacproofs import api
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import select
from pacproofs.cli.terminal import console, jobs_option, json_option, model_option, print_json, printable, progress_bar
from pacproofs.cli.watch import watch
from pacproofs.errors import InputError
from pacproofs.models import Model
from pacproofs.report import ClaimResult, Report, Result, Verdict
from pacproofs.support.files import SPEC

COLOURS = {
    Verdict.PROVED: "bold green",
    Verdict.CONDITIONAL: "green",
    Verdict.CHECKED: "green",
    Verdict.TESTED: "cyan",
    Verdict.ASSUMED: "blue",
    Verdict.UNDECIDED: "yellow",
    Verdict.FLAWED: "magenta",
    Verdict.REFUTED: "bold red",
}


@click.command()
@click.argument("targets", nargs=-1, metavar="[ID or PATH]...")
@model_option
@json_option
@jobs_option
@click.option("--no-cache", is_flag=True, help="Check everything afresh, and save nothing.")
@click.option("--watch", "watching", is_flag=True, help="Check again whenever a named file is saved.")
def verify(
    targets: tuple[str, ...], models: list[Model], as_json: bool, jobs: int | None, no_cache: bool, watching: bool
) -> None:
    """Check the built-in claims, or those named, step by step."""
    from pacproofs.claims.runner import check_claims, with_support

    if watching:
        options = [
            *_model_options(),
            *["--json"] * as_json,
            *["--no-cache"] * no_cache,
            *[f"--jobs={jobs}"] * bool(jobs),
        ]
        files = [Path(name) for name in (*targets, *_model_files()) if os.path.exists(name)]
        if targets and not files:
            raise InputError("--watch has no file to watch; name a spec file or a folder that exists")
        watch(["verify", *options, "--", *targets], files or [SPEC])
    library, claims = select(targets, models)
    found: dict[Claim, ClaimResult] = {}
    with progress_bar("Checking claims") as progress:
        report = check_claims(library, claims, jobs=jobs, progress=progress, results=found, cache=not no_cache)
    results = {claim: found[claim] for claim in dict.fromkeys([*claims, *with_support(claims)])}
    if as_json:
        print_json(report)
    else:
        out = console()
        for claim, result in results.items():
            if (targets and claim in claims and not claim.is_definition) or (
                not result.as_expected and (claim in claims or claim.is_definition)
            ):
                _detail(out, claim, result)
        _summary(out, report, hint=not targets)
    raise SystemExit(0 if report.ok else 1)


@click.command()
@click.argument("report", type=Path)
@model_option
@json_option
def replay(report: Path, models: list[Model], as_json: bool) -> None:
    """Re-evaluate every witness in a report saved by 'verify --json', with no search."""
    result = api.replay(report, models=models)
    if as_json:
        print_json(result)
    else:
        for witness in result.witnesses:
            place = witness.claim + (f", step {witness.step}" if witness.step else "")
            click.echo(printable(f"{place}: {'confirmed' if witness.confirmed else 'NOT confirmed'}: {witness.reason}"))
        click.echo(f"{sum(w.confirmed for w in result.witnesses)} of {len(result.witnesses)} witnesses confirmed.")
    raise SystemExit(0 if result.ok else 1)


def _model_files() -> tuple[str, ...]:
    return tuple(click.get_current_context().meta["model files"])


def _model_options() -> list[str]:
    return [word for path in _model_files() for word in ("--model", path)]


def _verdict(result: Result) -> Text:
    shown = Text(result.verdict, COLOURS[result.verdict])
    if isinstance(result, ClaimResult) and result.expect and not (result.as_expected and result.expect.passes):
        shown.append(", as expected" if result.as_expected else f", but expected {result.expect}", "not bold default")
    return shown


def _tally(results: list[Result] | list[ClaimResult]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def _summary(out: Console, report: Report, hint: bool) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Claim", "Verdict", "Steps"):
        table.add_column(heading, overflow="fold", no_wrap=heading == "Claim")
    for claim in report.claims:
        table.add_row(claim.id, _verdict(claim), _tally(claim.steps))
    out.print(table)
    surprises = sum(not claim.as_expected for claim in (*report.claims, *report.definitions))
    count = f"{len(report.claims)} claim{'s' * (len(report.claims) != 1)}"
    out.print(
        f"\n{count}: {_tally(report.claims)}. " + (f"{surprises} not as expected." if surprises else "All as expected.")
    )
    if report.definitions:
        out.print(f"Definitions, evaluated against the models: {_tally(report.definitions)}.")
    if hint:
        out.print(f"For the steps of one claim, run: {shlex.join(['pacproofs', 'verify', *_model_options(), 'ID'])}")
    unproved = sum(claim.verdict != Verdict.PROVED for claim in report.claims)
    out.print(f"{unproved} of {count} not proved.")


def _detail(out: Console, claim: Claim, result: ClaimResult) -> None:
    def say(indent: int, line: str | Text) -> None:
        for part in (Text(line) if isinstance(line, str) else line).wrap(out, max(20, out.width - indent)):
            part.rstrip()
            out.print(Text(" " * indent) + part)

    def evidence(indent: int, found: Result) -> None:
        if found.verdict == Verdict.REFUTED and found.witness:
            say(indent, Text.assemble(shown := _verdict(found), "," * ("," in shown), " by this witness:"))
            for line in found.witness.explanation:
                say(indent + 2, line)
            return
        say(indent, Text.assemble(_verdict(found), f": {found.reason}"))
        lists = {
            "cites": found.cites,
            "rules": found.rules,
            "definitions": found.definitions,
            "facts": found.facts,
        }
        for label, names in lists.items():
            if names and (found is result or label == "cites"):
                say(indent, f"{label}: {'; '.join(names)}")
        if found.closest and (found is result or found.verdict != Verdict.PROVED):
            say(indent, f"closest call: {found.closest}")

    table = claim.table
    say(0, Text(table.id + (f": {table.title}" if table.title else ""), "bold"))
    if table.assume:
        say(2, f"if   {_one_line(', '.join(table.assume))}")
    say(2, f"{'then' if table.assume else 'show'} {_one_line(table.show or table.in_words or '')}")
    evidence(2, result)
    if table.corrected_by:
        say(2, f"corrected by: {table.corrected_by}")
    for number, (step, found) in enumerate(zip(claim.steps, result.steps, strict=True), 1):
        condition = f"when {step.table.when}, " if step.table.when else ""
        out.print()
        say(2, Text.assemble((f"{number}. {step.id}", "bold"), _one_line(f": {condition}{step.table.show}")))
        evidence(5, found)
    out.print()


def _one_line(text: str) -> str:
    return " ".join(text.split())
