"""The command `certify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pacproofs import api
from pacproofs.cli.terminal import jobs_option, json_option, model_option, print_json, printable, progress_bar
from pacproofs.cli.verify import SOLVERS
from pacproofs.models import Model

if TYPE_CHECKING:
    from pacproofs.claims.certify import CertifiedFile

MOST_NAMES = 5


@click.command()
@click.argument("paths", nargs=-1, type=Path, metavar="[PATH]...")
@model_option
@json_option
@jobs_option
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a certificate is stale or missing.")
@click.option("--solver", type=SOLVERS, default="z3", help="Store only proofs that this solver confirms, as Z3 does.")
def certify(
    paths: tuple[Path, ...], models: list[Model], as_json: bool, jobs: int | None, check: bool, solver: str
) -> None:
    """Store the proofs and witnesses of each NAME.toml in NAME.proofs.json, for 'verify' to replay."""
    with progress_bar("Certifying claims") as progress:
        result = api.certify(*paths, models=models, solver=solver, write=not check, jobs=jobs, progress=progress)
    if as_json:
        print_json(result)
    else:
        for file in result.files:
            click.echo(printable(_summary(file, check)))
        if check and any(file.changed for file in result.files):
            click.echo("To bring them up to date, run this again without --check.")
    failed = any(file.uncertified or (check and file.changed) for file in result.files)
    raise SystemExit(1 if failed else 0)


def _summary(file: "CertifiedFile", check: bool) -> str:
    count = "1 certificate" if file.certificates == 1 else f"{file.certificates} certificates"
    if not file.changed:
        lines = [f"{file.path}: {count}, up to date." if file.certificates else f"{file.path}: nothing to store."]
    elif check:
        lines = [f"{file.path}: out of date for {_some(file.changed)}."]
    else:
        lines = [f"{file.path}: {count}, updated for {_some(file.changed)}."]
    if file.unproved:
        lines.append(f"  Neither proved nor refuted: {_some(file.unproved)}. 'pacproofs verify' says why.")
    if file.uncertified:
        lines.append(f"  No certificate was confirmed for {_some(file.uncertified)}; split it into smaller steps.")
    return "\n".join(lines)


def _some(names: list[str]) -> str:
    rest = len(names) - MOST_NAMES
    separator = "; " if any("," in name for name in names) else ", "
    return separator.join(names[:MOST_NAMES]) + (f" and {rest} more" if rest > 0 else "")
