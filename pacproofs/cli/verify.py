"""The commands `verify` and `replay`."""

import os
import shlex
from pathlib import Path

import click

from pacproofs import api
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import select
from pacproofs.claims.readings import with_readings
from pacproofs.cli.terminal import jobs_option, json_option, model_option, print_json, printable, progress_bar
from pacproofs.cli.watch import watch
from pacproofs.errors import InputError
from pacproofs.models import Model
from pacproofs.report import ClaimResult
from pacproofs.support.files import SPEC

SOLVERS = click.Choice(["z3", "cvc5"], case_sensitive=False)


@click.command()
@click.argument("targets", nargs=-1, metavar="[ID or PATH]...")
@model_option
@json_option
@jobs_option
@click.option("--no-cache", is_flag=True, help="Use no saved verdict, and save none. Certificates are still replayed.")
@click.option("--no-certificates", is_flag=True, help="Search afresh for every proof and witness.")
@click.option("--solver", type=SOLVERS, default="z3", help="The solver that must confirm each proof. Default: z3.")
@click.option("--watch", "watching", is_flag=True, help="Check again whenever a named file is saved.")
def verify(
    targets: tuple[str, ...],
    models: list[Model],
    as_json: bool,
    jobs: int | None,
    no_cache: bool,
    no_certificates: bool,
    solver: str,
    watching: bool,
) -> None:
    """Check the built-in claims, or those named, step by step."""
    from pacproofs.claims.runner import check_claims
    from pacproofs.engine.decide.policy import Policy, solver_called

    if watching:
        flags = {"--json": as_json, "--no-cache": no_cache, "--no-certificates": no_certificates}
        options = [flag for flag, is_set in flags.items() if is_set]
        if jobs:
            options.append(f"--jobs={jobs}")
        _watch(targets, [*options, f"--solver={solver}"])
    policy = Policy(replays=not no_certificates, solvers=(solver_called(solver),))
    library, claims = select(targets, models)
    results: dict[Claim, ClaimResult] = {}
    with progress_bar("Checking claims") as progress:
        report = check_claims(
            library, claims, jobs=jobs, progress=progress, results=results, cache=not no_cache, policy=policy
        )
    if as_json:
        print_json(with_readings(report, claims))
    else:
        from pacproofs.cli.printing import print_report  # which loads rich

        command_for_steps = None if targets else shlex.join(["pacproofs", "verify", *_model_options(), "ID"])
        print_report(report, claims, results, command_for_steps)
    raise SystemExit(0 if report.ok else 1)


def _watch(targets: tuple[str, ...], options: list[str]) -> None:
    """Run the same command, less --watch, after every save."""
    files = [Path(name) for name in (*targets, *_model_files()) if os.path.exists(name)]
    if targets and not files:
        raise InputError("--watch has no file to watch", "name a spec file or a folder that exists", code="bad-option")
    watch(["verify", *_model_options(), *options, "--", *targets], files or [SPEC])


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
            place = f"{witness.claim}, step {witness.step}" if witness.step else witness.claim
            outcome = "confirmed" if witness.confirmed else "NOT confirmed"
            click.echo(printable(f"{place}: {outcome}: {witness.reason}"))
        confirmed = sum(witness.confirmed for witness in result.witnesses)
        click.echo(f"{confirmed} of {len(result.witnesses)} witnesses confirmed.")
    raise SystemExit(0 if result.ok else 1)


def _model_files() -> tuple[str, ...]:
    return tuple(click.get_current_context().meta["model files"])


def _model_options() -> list[str]:
    return [word for path in _model_files() for word in ("--model", path)]
