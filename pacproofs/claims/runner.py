"""Checking many claims, each after those that it rests on, on all cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter
from pathlib import Path

from pacproofs.claims.cache import NO_CACHE, Cache, users_cache
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.models.loading import running
from pacproofs.report import ClaimResult, Report
from pacproofs.support.files import inside
from pacproofs.support.pool import Pool, count_workers

Progress = Callable[[int, int], None]  # claims done, and claims in all
# A file and an id. For a definition: its model too, and whether it is trusted.
Address = tuple[Path | str, str, str | None, bool]

FEW_CLAIMS = 3  # not worth the start of other processes


def with_support(claims: Sequence[Claim]) -> list[Claim]:
    """The claims and all that they rest on, each after its support."""
    found: dict[Claim, None] = {}

    def visit(claim: Claim) -> None:
        if claim not in found:
            for cited in claim.support:
                visit(cited)
            found[claim] = None

    for claim in claims:
        visit(claim)
    return list(found)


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
    saved = cache if isinstance(cache, Cache) else users_cache() if cache else NO_CACHE
    results.update((c, found) for c in with_support(claims) if c not in results and (found := saved.read(c)))
    needed = [claim for claim in with_support(claims) if claim not in results]
    total = len(results) + len(needed)

    def record(claim: Claim, result: ClaimResult) -> None:
        results[claim] = result
        if progress:
            progress(len(results), total)

    # A worker reads the spec files again. A user's Python stays in the process that was given it.
    can_share = sum(not claim.is_definition for claim in needed) > FEW_CLAIMS and not library.python_models
    if can_share and (workers := count_workers(jobs, len(needed))) > 1:
        _in_parallel(library, needed, workers, results, record, saved)
    else:
        for claim in needed:
            record(claim, _check(claim, results, saved))
    return Report(
        claims=[results[claim] for claim in claims if not claim.is_definition],
        definitions=[results[claim] for claim in with_support(claims) if claim.is_definition],
    )


def _check(claim: Claim, known: dict[Claim, ClaimResult], cache: Cache) -> ClaimResult:
    from pacproofs.claims.check import check_claim  # which loads Z3

    with inside(f"{claim.place}: claim '{claim.id}'"), running(claim.statement.model):
        return cache.through(claim, partial(check_claim, claim, known, cache))


def _in_worker(library: Library, address: Address, known: list[ClaimResult], cache: Cache) -> ClaimResult:
    place, name, model, is_trusted = address
    claim = library.definition(name, library.sources(place).models[model]) if model else library.find(name, place)
    claim = claim if claim.is_trusted == is_trusted else replace(claim, is_trusted=is_trusted)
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
                address = (claim.place, claim.id, claim.table.model if claim.is_definition else None, claim.is_trusted)
                started[pool.submit(_in_worker, address, [results[c] for c in claim.support], cache)] = claim
            for future in wait(started, return_when=FIRST_COMPLETED).done:
                claim = started.pop(future)
                record(claim, future.result())
                order.done(claim)
