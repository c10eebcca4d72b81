"""Checking many claims, each after those that it rests on, on all cores."""

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from graphlib import TopologicalSorter

from pacproofs.checks.verdicts import check_claim
from pacproofs.claims.claim import Claim
from pacproofs.claims.files import inside
from pacproofs.models.loading import blaming_models
from pacproofs.report import ClaimResult, Report

Progress = Callable[[int, int], None]  # claims done, and claims in all

# Models hold functions, which cannot be sent to a worker. A forked worker finds the claims here instead.
_inherited: list[Claim] = []


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    return "fork" in multiprocessing.get_all_start_methods() and not multiprocessing.current_process().daemon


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
    claims: Sequence[Claim],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    results: dict[Claim, ClaimResult] | None = None,
) -> Report:
    """`results` has what is known already, and gets the rest."""
    results = {} if results is None else results
    needed = [claim for claim in with_support(claims) if claim not in results]
    total = len(results) + len(needed)

    def record(claim: Claim, result: ClaimResult) -> None:
        results[claim] = result
        if progress:
            progress(len(results), total)

    workers = min(jobs or cores(), len(needed))
    if workers > 1 and can_fork():
        _in_parallel(needed, workers, results, record)
    else:
        for claim in needed:
            record(claim, _check(claim, results))
    return Report(
        claims=[results[claim] for claim in claims if not claim.is_definition],
        definitions=[results[claim] for claim in with_support(claims) if claim.is_definition],
    )


def _check(claim: Claim, known: dict[Claim, ClaimResult]) -> ClaimResult:
    with inside(f"{claim.place}: claim '{claim.id}'"), blaming_models():
        return check_claim(claim, known)


def _inherit(claims: list[Claim]) -> None:
    _inherited[:] = claims


def _in_worker(index: int, support: list[ClaimResult]) -> ClaimResult:
    claim = _inherited[index]
    return _check(claim, dict(zip(claim.support, support, strict=True)))


def _in_parallel(
    claims: list[Claim],
    workers: int,
    results: dict[Claim, ClaimResult],
    record: Callable[[Claim, ClaimResult], None],
) -> None:
    order = TopologicalSorter({claim: [cited for cited in claim.support if cited not in results] for claim in claims})
    order.prepare()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _inherit, (claims,))
    running: dict[Future[ClaimResult], Claim] = {}
    try:
        while order.is_active():
            for claim in order.get_ready():
                running[pool.submit(_in_worker, claims.index(claim), [results[c] for c in claim.support])] = claim
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                claim = running.pop(future)
                record(claim, future.result())
                order.done(claim)
    finally:
        pool.shutdown(cancel_futures=True)
