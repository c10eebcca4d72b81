"""Writing the certificates of spec files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pacproofs.claims.built_in import BUILT_IN
from pacproofs.claims.cache import NO_CACHE
from pacproofs.claims.certificates import FORMAT, beside, file_text, name_of, read_certificates
from pacproofs.claims.check import CertifiedResult, check_claim
from pacproofs.claims.claim import Claim, path_of
from pacproofs.claims.library import File, Library, Target
from pacproofs.claims.runner import Progress, check_claims
from pacproofs.claims.unsolved import unsolved
from pacproofs.core.kernel.solver import Solver
from pacproofs.engine.decide.policy import Policy
from pacproofs.errors import CutShort, InputError
from pacproofs.models import Model
from pacproofs.models.loading import running
from pacproofs.report import ClaimResult, Record, Verdict
from pacproofs.support.files import write_atomically


class CertifiedFile(Record):
    path: str
    certificates: int
    changed: list[str]  # the names of those that were stale, missing or left over
    unproved: list[str]  # the claims that are neither proved nor refuted, nor expected to be
    uncertified: list[str]  # the statements that are proved or refuted, but of which no certificate could be made


class Certified(Record):
    format: Literal[1] = 1
    files: list[CertifiedFile]


def certify_files(
    paths: Sequence[Target],
    models: Iterable[Model] = (),
    *,
    solver: Solver = Solver.Z3,
    write: bool = True,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Certified:
    """A certificate that still replays stays as it is. With no paths, it is the built-in files that are certified."""
    library = Library(paths, models)
    if library.python_models and not paths:
        raise InputError("no spec file is named", "name the one that is about your model", code="no-claim")
    places: list[File] = [*library.own] if paths else [*BUILT_IN]
    _check_destinations([*map(path_of, places)])
    policy = Policy(certifies=True, solvers=tuple(dict.fromkeys([Solver.Z3, solver])))
    results: dict[Claim, ClaimResult] = {}
    claims = library.claims(places)
    report = check_claims(library, claims, jobs=jobs, progress=progress, results=results, cache=False, policy=policy)
    for result in report.claims:
        if result.cut_short:
            raise CutShort(f"the check of '{result.id}' was stopped, so nothing was written")
    by_file: dict[File, dict[Claim, ClaimResult]] = {place: {} for place in places}
    for claim in claims:
        by_file[claim.place] |= {claim: results[claim], **_before_it_is_solved(claim, results, policy)}
    return Certified(files=[_update(beside(path_of(place)), by_file[place], write) for place in places])


def _before_it_is_solved(claim: Claim, known: Mapping[Claim, ClaimResult], policy: Policy) -> dict[Claim, ClaimResult]:
    """The claim that is cut short, with its result. There is none if that is not derived."""
    shorter = unsolved(claim) if known[claim].verdict.is_derived and not claim.statement.members else None
    if shorter is None:
        return {}
    with claim.in_its_file(), running(claim.statement.model):
        result = check_claim(shorter, known, NO_CACHE, policy)
    if result.cut_short:
        raise CutShort(f"the check of '{claim.id}' was stopped, so nothing was written")
    return {shorter: result} if result.verdict.is_derived else {}


def _update(path: Path, results: Mapping[Claim, ClaimResult], write: bool) -> CertifiedFile:
    entries: dict[str, Any] = {}
    uncertified: list[str] = []
    for claim, result in results.items():
        assert isinstance(result, CertifiedResult)
        for step, outcome in [*zip(claim.steps, result.steps, strict=True), (None, result)]:
            name = name_of(claim, step)
            if name in entries:
                continue  # a step that the whole proof shares with one that is cut short
            if name in result.certificates:
                entries[name] = result.certificates[name].model_dump(mode="json", exclude_defaults=True)
            elif outcome.verdict in (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.REFUTED):
                uncertified.append(name)

    unproved = [
        result.id
        for result in results.values()
        if not result.verdict.is_derived and result.witness is None and not (result.expect and result.as_expected)
    ]
    old = read_certificates(path).entries
    changed = [name for name in {**entries, **old} if entries.get(name) != old.get(name)]
    if not changed and not old and os.path.lexists(path):
        changed = ["the damaged file"]
    if write and changed:
        _write(path, entries)
    return CertifiedFile(
        path=str(path), certificates=len(entries), changed=changed, unproved=unproved, uncertified=uncertified
    )


def _write(path: Path, entries: Mapping[str, Any]) -> None:
    try:
        if entries:
            write_atomically(path.resolve(), file_text(entries))
        else:
            path.unlink()
    except OSError as error:
        cure = "check that its folder can be written to, and that nothing else has its name"
        raise InputError(f"cannot be written ({error.strerror})", cure, code="unwritable").at(file=str(path)) from None


def _check_destinations(spec_files: Sequence[Path]) -> None:
    """Nothing may be overwritten but the earlier certificates of the same spec file."""
    owners: dict[Path, Path] = {}
    for spec_file in spec_files:
        path = beside(spec_file)
        if owners.setdefault(path.resolve(), spec_file) != spec_file:
            cause = f"both {owners[path.resolve()]} and {spec_file} would have their certificates here"
            raise InputError(cause, "rename one of them", code="name-taken").at(file=str(path))
        if read_certificates(path).format > FORMAT:
            cause = "a later release of pacproofs wrote it"
            raise InputError(cause, "upgrade, or delete it", code="later-format").at(file=str(path))
