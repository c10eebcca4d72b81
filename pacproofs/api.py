"""What the commands do, as functions. Each imports only what it needs, so that the quick ones start quickly."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pacproofs.calculator.values import Number, read_values
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Target, select, select_model
from pacproofs.claims.readings import with_readings
from pacproofs.errors import InputError
from pacproofs.models import Model, with_built_in
from pacproofs.models.loading import running
from pacproofs.report import Report, Result
from pacproofs.support.files import inside

if TYPE_CHECKING:
    from pacproofs.calculator.bound import Bound
    from pacproofs.calculator.dimension import Dimension
    from pacproofs.calculator.failure import Failure, MeanError
    from pacproofs.claims.certify import Certified
    from pacproofs.engine.search.replay import Replay
    from pacproofs.grading.marks import Grades


def verify(
    *targets: Target,
    models: Iterable[Model] = (),
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    cache: bool = True,
    certificates: bool = True,
    solver: str = "z3",
) -> Report:
    """Check the claims that the ids and paths name, or all the built-in ones.

    A model in `models` is added, or replaces the built-in one of its name. With `cache=False`, no saved verdict
    is read or written. With `certificates=False`, every proof and witness is searched for afresh.
    """
    from pacproofs.claims.runner import check_claims
    from pacproofs.engine.decide.policy import Policy, solver_called

    policy = Policy(replays=certificates, solvers=(solver_called(solver),))
    library, claims = select(targets, models)
    report = check_claims(library, claims, jobs=jobs, progress=progress, cache=cache, policy=policy)
    return with_readings(report, claims)


def certify(
    *paths: Target,
    models: Iterable[Model] = (),
    solver: str = "z3",
    write: bool = True,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> "Certified":
    """Store the proofs and witnesses of these spec files beside them, or with `write=False` say what would change.

    Each proof is confirmed by Z3, and by `solver` too.
    """
    from pacproofs.claims.certify import certify_files
    from pacproofs.engine.decide.policy import solver_called

    return certify_files(paths, models, solver=solver_called(solver), write=write, jobs=jobs, progress=progress)


def replay(report: Report | Target, *, models: Iterable[Model] = ()) -> "Replay":
    """Re-evaluate every witness in a report, or in a file that holds one, with no search."""
    from pacproofs.engine.search.replay import read_report, replay_report

    if isinstance(report, Report):
        return replay_report(report, with_built_in(models))
    saved = read_report(Path(report))
    with inside(str(report)):
        return replay_report(saved, with_built_in(models))


def bound(*targets: Target, models: Iterable[Model] = (), **values: Number) -> "Bound":
    """Solve one theorem for whichever of m, eps and delta is left out."""
    return solve_bound(targets, values, models)


def solve_bound(targets: Sequence[Target], values: Mapping[str, Number], models: Iterable[Model]) -> "Bound":
    from pacproofs.calculator.bound import solve

    if not targets:
        cure = "put its id first, as in: pacproofs bound rectangles eps=0.1 delta=0.05"
        raise InputError("no theorem is named", cure, code="not-one-claim")
    library, claims = select(targets, models)
    claims = [claim for claim in claims if not claim.is_definition]
    if len(claims) != 1:
        cure = f"add the id of one: {', '.join(claim.id for claim in claims)}"
        raise InputError("there is not just one claim", cure, code="not-one-claim")

    @cache
    def check(claim: Claim) -> Result:
        from pacproofs.claims.runner import check_claims

        return check_claims(library, [claim], jobs=1).claims[0]

    with claims[0].in_its_file(), running(claims[0].statement.model):
        return solve(claims[0], read_values(values), library, check)


def vc(*targets: Target, models: Iterable[Model] = (), **values: Number) -> "Dimension":
    """The VC dimension of the model that the last target names. The others are spec files.

    The values are its sizes and, for a number of examples that is enough, eps and delta.
    """
    return solve_vc(targets, values, models)


def solve_vc(targets: Sequence[Target], values: Mapping[str, Number], models: Iterable[Model]) -> "Dimension":
    from pacproofs.calculator.dimension import measure

    library, model = select_model(targets, models)
    with inside(f"model '{model.name}'"), running(model):
        return measure(library, model, read_values(values))


def failure_probability(
    path: Target, *specs: Target, models: Iterable[Model] = (), **values: Number
) -> "Failure | MeanError":
    """Pr(error(h) > eps) on the distribution in a file, given two of m, eps and delta. With m alone, the mean error.

    Its model may be a [[class]] in that file, or in one of the spec files.
    """
    return solve_probability([path, *specs], values, models)


def solve_probability(
    paths: Sequence[Target], values: Mapping[str, Number], models: Iterable[Model]
) -> "Failure | MeanError":
    from pacproofs.calculator.failure import from_files

    return from_files([*map(Path, paths)], read_values(values), with_built_in(models))


def grade(
    assignment: Target,
    *submissions: Target,
    output: Target | None = None,
    worksheet: Target | None = None,
    trust: bool = False,
    jobs: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> "Grades":
    """Grade files, folders, zips or bulk downloads. With `output`, or for a bulk download, grades are saved.

    `worksheet` is a sheet exported from Canvas or Moodle, of which a copy is filled in. Later runs remember it.
    """
    from pacproofs.grading.batch import grade_all

    return grade_all(
        Path(assignment),
        [*map(Path, submissions)],
        output=Path(output) if output else None,
        worksheet=Path(worksheet) if worksheet else None,
        trust=trust,
        jobs=jobs,
        progress=progress,
    )
