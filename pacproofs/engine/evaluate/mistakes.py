"""The chance that a learner fails, from the atoms that it gets wrong after each value of its statistic.

The search keeps the points of a world and moves its masses and m, so the slow part is remembered for one statement.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.joins import Kinds, law_of_joins
from pacproofs.engine.evaluate.case import Run
from pacproofs.errors import TooLarge
from pacproofs.models.model import Threshold
from pacproofs.models.scene import Scene

# What each atom adds to the statistic, and the sets of atoms that the learner may get wrong at each value of that.
# It takes the worst of them. All are bit masks.
Statistic = tuple[Sequence[int], Callable[[int], Sequence[int]]]


def failure(run: Scene, fails: Threshold, statistic: Callable[[Run], Statistic]) -> PowerSum:
    assert isinstance(run, Run)
    world, kinds = run.world, Kinds(run.world.distribution)
    key = ("mistakes", world.target, world.distribution.points, kinds.of, *run.sizes.values())
    if key not in run.memory:
        adds, wrong = statistic(run)
        run.memory[key] = law_of_joins(kinds, adds, lambda state: frozenset(map(kinds.tally, wrong(state))), run.spend)
    law, failing = run.memory[key], fails.steps(Fraction(1, kinds.total))
    run.spend(10 + len(kinds.of) + sum(map(len, law.values())) // 8)
    return kinds.chance(terms for tallies, terms in law.items() if max(map(kinds.weight, tallies)) >= failing)


def set_seen(run: Run) -> Statistic:
    """For a learner of which nothing is known but that it ignores order and repeats."""
    target, points = run.world.target, run.world.distribution.points
    labels = [bool(target(x)) for x in points]
    if len(points) << len(points) > run.fuel:
        raise TooLarge("the learner would have to be run on too many sets of atoms")

    def wrong(seen: int) -> list[int]:
        h = run.learned(target, tuple(x for i, x in enumerate(points) if seen >> i & 1))
        run.spend(len(points) // 2)
        return [sum(1 << i for i, x in enumerate(points) if bool(h(x)) != labels[i])]

    return [1 << i for i in range(len(points))], wrong
