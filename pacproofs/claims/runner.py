"""Checking many claims, each after those that it rests on, on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from pacproofs.claims.cache import NO_CACHE, Cache, users_cache
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.models.loading import running
from pacproofs.report import ClaimResult, Report
from pacproofs.support.pool import Pool, count_workers

Progress = Callable[[int, int], None]  # claims done, and claims in all

FEW_CLAIMS = 3  # not worth the start of other processes


class Address(NamedTuple):
    """How a worker finds a claim in its own copy of the library."""

    place: Path | str
    id: str
    model_of_definition: str | None
    is_trusted: bool

    @classmethod
    def of(cls, claim: Claim) -> "Address":
        return cls(claim.place, claim.id, claim.table.model if claim.is_definition else None, claim.is_trusted)

    def find(self, library: Library) -> Claim:
        if self.model_of_definition:
            claim = library.definition(self.id, library.sources(self.place).models[self.model_of_definition])
        else:
            claim = library.find(self.id, self.place)
        return claim if claim.is_trusted == self.is_trusted else replace(claim, is_trusted=self.is_trusted)


def with_support(claims: Sequence[Claim]) -> list[Claim]:
    """The claims and all that they rest on, each after its support."""
    ordered: dict[Claim, None] = {}

    def visit(claim: Claim) -> None:
        if claim not in ordered:
            for cited in claim.support:
                visit(cited)
            ordered[claim] = None

    for claim in claims:
        visit(claim)
    return list(ordered)


def check_claims(
    library: Library,
    claims: Sequence[Claim],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    results: dict[Claim, ClaimResult] | None = None,
    cache: bool | Cache = True,
) -> Report:
    """`results` has what is known already, and gets the rest."""
    results = {} if results is None else results
    if isinstance(cache, bool):
        cache = users_cache() if cache else NO_CACHE
    every, unchecked = with_support(claims), []
    for claim in every:
        if claim in results:
            continue
        if saved := cache.read(claim):
            results[claim] = saved
        else:
            unchecked.append(claim)
    total = len(results) + len(unchecked)

    def record(claim: Claim, result: ClaimResult) -> None:
        results[claim] = result
        if progress:
            progress(len(results), total)

    workers = _workers(library, unchecked, jobs)
    if workers > 1:
        _in_parallel(library, unchecked, workers, results, record, cache)
    else:
        for claim in unchecked:
            record(claim, _check(claim, results, cache))
    return Report(
        claims=[results[claim] for claim in claims if not claim.is_definition],
        definitions=[results[claim] for claim in every if claim.is_definition],
    )


def _workers(library: Library, claims: Sequence[Claim], jobs: int | None) -> int:
    """A worker reads the spec files again, but a user's Python stays in the process that was given it."""
    if library.python_models or sum(not claim.is_definition for claim in claims) <= FEW_CLAIMS:
        return 1
    return count_workers(jobs, len(claims))


def _check(claim: Claim, known: dict[Claim, ClaimResult], cache: Cache) -> ClaimResult:
    from pacproofs.claims.check import check_claim  # which loads Z3

    with claim.in_its_file(), running(claim.statement.model):
        return cache.through(claim, partial(check_claim, claim, known, cache))


def _in_worker(library: Library, address: Address, known: list[ClaimResult], cache: Cache) -> ClaimResult:
    claim = address.find(library)
    return _check(claim, dict(zip(claim.support, known, strict=True)), cache)


def _in_parallel(
    library: Library,
    claims: list[Claim],
    workers: int,
    results: dict[Claim, ClaimResult],
    record: Callable[[Claim, ClaimResult], None],
    cache: Cache,
) -> None:
    order = TopologicalSorter({claim: [cited for cited in claim.support if cited not in results] for claim in claims})
    order.prepare()
    started: dict[Future[ClaimResult], Claim] = {}
    files = {Path(place): library.files[place] for place in library.own}
    with Pool(workers, partial(Library, read=files)) as pool:
        while order.is_active():
            for claim in order.get_ready():
                known = [results[part] for part in claim.support]
                started[pool.submit(_in_worker, Address.of(claim), known, cache)] = claim
            for future in wait(started, return_when=FIRST_COMPLETED).done:
                claim = started.pop(future)
                record(claim, future.result())
                order.done(claim)
