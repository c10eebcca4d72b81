"""Checking many claims, each after those that it rests on, on all cores."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from pacproofs.claims.cache import NO_CACHE, Cache, users_cache
from pacproofs.claims.certificates import certificates_for, name_of
from pacproofs.claims.claim import Claim
from pacproofs.claims.library import Library
from pacproofs.claims.prose import displays_in
from pacproofs.claims.schedule import Schedule
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.models.loading import running
from pacproofs.report import ClaimResult, Report
from pacproofs.support.pool import Pool, count_workers

Progress = Callable[[int, int], None]  # claims done, and claims in all

# Other processes take a second to start, so they are not worth it for a few claims, or for little work.
FEW_CLAIMS = 3
LITTLE_WORK = 300  # counted in statements that are replayed
WORK_OF_A_STEP = 5  # if it is searched for
WORK_OF_A_CLAIM = 25
CLAIMS_SENT_AHEAD = 2  # to each worker, so that it need not wait for this process between them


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
    cache: bool = True,
    policy: Policy = VERIFY,
) -> Report:
    """`results` has what is known already, and gets the rest."""
    results = {} if results is None else results
    # A search that is asked for is not to be answered from an earlier one.
    verdicts = users_cache() if cache and policy.replays else NO_CACHE
    every, unchecked = with_support(claims), []
    for claim in every:
        if claim in results:
            continue
        if saved := verdicts.read(claim, policy):
            results[claim] = saved
        else:
            unchecked.append(claim)
    total = len(results) + len(unchecked)

    def record(claim: Claim, result: ClaimResult) -> None:
        results[claim] = result
        if progress:
            progress(len(results), total)

    processes = _processes(library, unchecked, jobs, policy)
    if processes > 1:
        schedule = Schedule(unchecked, results, partial(_likely_work, policy=policy))
        _in_parallel(library, schedule, processes, record, verdicts, policy)
    else:
        for claim in unchecked:
            record(claim, _check(claim, results, verdicts, policy))
    used = [definition for claim in every for definition in _definitions_used(claim, results[claim])]
    for definition in used:
        if definition not in results:
            results[definition] = _check(definition, results, verdicts, policy)
    return Report(
        claims=[results[claim] for claim in claims if not claim.is_definition],
        definitions=[results[claim] for claim in dict.fromkeys([*every, *used]) if claim.is_definition],
        solver=policy.solvers[-1].value,
    )


def _definitions_used(claim: Claim, result: ClaimResult) -> list[Claim]:
    """A proof may draw on definitions that it does not name."""
    used = {name for part in (result, *result.steps) for name in part.definitions}
    return [definition for definition in claim.definitions() if definition.id in used] if used else []


def _processes(library: Library, claims: Sequence[Claim], jobs: int | None, policy: Policy) -> int:
    """A worker reads the spec files again, but a user's Python stays in the process that was given it."""
    theorems = [claim for claim in claims if not claim.is_definition]
    if library.python_models or len(theorems) <= FEW_CLAIMS:
        return 1
    if sum(_likely_work(claim, policy) for claim in theorems) <= LITTLE_WORK:
        return 1
    return count_workers(jobs, len(claims))


def _likely_work(claim: Claim, policy: Policy) -> int:
    if claim.is_trusted:
        return 1
    stored = certificates_for(claim).entries if policy.replays else {}
    work = 1 if name_of(claim) in stored else WORK_OF_A_CLAIM
    steps = len(claim.table.step) or displays_in(claim.table.proof or "")
    replayed = sum(name.startswith(f"{claim.id}/") for name in stored)
    return work + replayed + WORK_OF_A_STEP * max(steps - replayed, 0)


def _check(claim: Claim, known: dict[Claim, ClaimResult], cache: Cache, policy: Policy) -> ClaimResult:
    from pacproofs.claims.check import check_claim  # a run with every verdict saved does without it

    with claim.in_its_file(), running(claim.statement.model):
        return cache.through(claim, policy, partial(check_claim, claim, known, cache, policy))


def _in_worker(
    library: Library, address: Address, known: list[ClaimResult], cache: Cache, policy: Policy
) -> ClaimResult:
    claim = address.find(library)
    return _check(claim, dict(zip(claim.support, known, strict=True)), cache, policy)


def _in_parallel(
    library: Library,
    schedule: Schedule,
    processes: int,
    record: Callable[[Claim, ClaimResult], None],
    cache: Cache,
    policy: Policy,
) -> None:
    """This process is one of them. It takes the long searches first, while the others are still starting."""

    def feed(pool: "Pool[Library]") -> None:
        try:
            while claim := schedule.take(heaviest=False):
                known = [schedule.results[part] for part in claim.support]
                schedule.finish(claim, pool.submit(_in_worker, Address.of(claim), known, cache, policy).result())
        except BaseException as error:
            schedule.fail(error)

    def record_the_finished() -> None:
        for claim in schedule.newly_finished():
            record(claim, schedule.results[claim])

    files = {Path(place): library.files[place] for place in library.own}
    with Pool(processes - 1, partial(Library, read=files)) as pool:
        try:
            for _ in range(CLAIMS_SENT_AHEAD * (processes - 1)):
                Thread(target=feed, args=[pool], daemon=True).start()
            while claim := schedule.take(heaviest=True):
                known = {part: schedule.results[part] for part in claim.support}
                schedule.finish(claim, _check(claim, known, cache, policy))
                record_the_finished()
        except BaseException as error:
            schedule.fail(error)  # so that the threads end
            raise
    if schedule.failure:
        raise schedule.failure
    record_the_finished()
