"""The chance that a learner fails, from the atoms that it gets wrong after each sample. Sets of atoms are bit masks.

The search keeps the points of a world and moves its masses and m, so the slow part is remembered for one statement.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.joins import Kinds, law_of_joins
from pacproofs.core.probability.samples import Sample, on_every_set, set_probability, weigh
from pacproofs.engine.evaluate.case import Run
from pacproofs.errors import TooLarge, Unlisted
from pacproofs.models.family import Threshold
from pacproofs.models.scene import Scene

# The bits that each atom adds to a statistic of the sample, and the sets of atoms that the learner may get wrong at
# each value of it. The learner takes the worst of those.
Statistic = tuple[Sequence[int], Callable[[int], Sequence[int]]]
T = TypeVar("T")
_UNKNOWN = object()


class _Refusal(NamedTuple):
    fuel: int  # that was too little
    work: int
    why: str


def failure(run: Scene, fails: Threshold, statistic: Callable[[Run], Statistic | None]) -> PowerSum:
    """Give the law of failure from a sufficient statistic. Where there is none, the learner is run on every set."""
    assert isinstance(run, Run)
    world, kinds = run.world, Kinds(run.world.distribution)
    key = ("law of mistakes", world.target, world.distribution.points, kinds.of_atoms, *run.sizes.values())
    law = _remembered(run, key, lambda: _law_of_mistakes(run, kinds, statistic(run)))
    if law is None:
        return failure_on_every_set(run, fails)
    failing = fails.steps(Fraction(1, kinds.total))
    run.spend(10 + len(kinds.of_atoms) + sum(map(len, law.values())) // 8)
    return kinds.chance(terms for tallies, terms in law.items() if max(map(kinds.weight, tallies)) >= failing)


def _remembered(run: Run, key: object, find: Callable[[], T]) -> T:
    """Find it once. If that took too much work, it is not tried again until there is more fuel, but is paid for."""
    known = run.memory.get(key, _UNKNOWN)
    if isinstance(known, _Refusal) and run.fuel <= known.fuel:
        run.spend(min(known.work, run.fuel))
        raise TooLarge(known.why)
    if known is _UNKNOWN or isinstance(known, _Refusal):
        fuel = run.fuel
        try:
            run.memory[key] = find()
        except TooLarge as error:
            if not isinstance(error, Unlisted):  # which depends on whether the run may guess
                run.memory[key] = _Refusal(fuel, fuel - run.fuel, str(error))
            raise
    result: T = run.memory[key]
    return result


def _law_of_mistakes(run: Run, kinds: Kinds, statistic: Statistic | None) -> dict[frozenset[int], Any] | None:
    if statistic is None:
        return None
    adds, mistakes_at = statistic
    return law_of_joins(kinds, adds, lambda value: frozenset(map(kinds.tally, mistakes_at(value))), run.spend)


def failure_on_every_set(run: Run, fails: Threshold) -> PowerSum:
    """Give the law of failure of a learner of which nothing is known but that it ignores order and repeats."""
    distribution = run.world.distribution
    weights, total = distribution.weights, distribution.total
    key = ("table of mistakes", run.world.target, distribution.points, *run.sizes.values())
    distinct, places = _remembered(run, key, lambda: _table_of_mistakes(run))
    run.spend(10 + len(weights) + len(places) // 16)
    failing = min(fails.steps(Fraction(1, total)), total + 1)
    is_failure = weigh(distinct, weights, total) >= failing
    return set_probability(weights, total, is_failure.take(places))


def _table_of_mistakes(run: Run) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the distinct sets of atoms that the learner gets wrong, and for each set seen, a place in that list."""
    target, points = run.world.target, run.world.distribution.points
    if len(points) << len(points) > run.fuel:
        raise TooLarge("the learner would have to be run on too many sets of atoms")
    labels = [bool(target(x)) for x in points]
    scratch = replace(run, cache={})  # so that no hypothesis is kept

    def mistakes_after(sample: Sample) -> int:
        scratch.cache.clear()
        h = scratch.learned(target, sample)
        scratch.spend(len(points) // 2)
        return sum(1 << i for i, x in enumerate(points) if bool(h(x)) != labels[i])

    try:
        groups = on_every_set(points, range(len(points) + 1), mistakes_after)
    finally:
        run.fuel = scratch.fuel
    places = [0] * (1 << len(points))
    for place, sets_seen in enumerate(groups.values()):
        for seen in sets_seen:
            places[seen] = place
    return np.array(list(groups), dtype=np.int64), np.array(places, dtype=np.int64)
