"""What the commands do, as functions."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pacproofs.claims.files import inside
from pacproofs.claims.library import Target, select
from pacproofs.models import MODELS, Model
from pacproofs.report import Report

if TYPE_CHECKING:
    from pacproofs.checks.replay import Replay


def verify(
    *targets: Target,
    models: Iterable[Model] = (),
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check the claims that the ids and paths name, or all the built-in ones.

    A model in `models` is added, or replaces the built-in one of its name.
    """
    from pacproofs.checks.runner import check_claims  # loads Z3, which the other functions do without

    _, claims = select(targets, models)
    return check_claims(claims, jobs=jobs, progress=progress)


def replay(report: Report | Target, *, models: Iterable[Model] = ()) -> "Replay":
    """Re-evaluate every witness in a report, or in a file that holds one, with no search."""
    from pacproofs.checks.replay import read_report, replay_report

    known = {**MODELS, **{model.name: model for model in models}}
    if isinstance(report, Report):
        return replay_report(report, known)
    saved = read_report(Path(report))
    with inside(str(report)):
        return replay_report(saved, known)
