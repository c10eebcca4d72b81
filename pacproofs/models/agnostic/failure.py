"""The exact chance that the worst minimiser of the empirical error fails."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise, permutations

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.totals import Counts, Totals
from pacproofs.models.family import Law, Threshold
from pacproofs.models.scene import Scene


def failure(scene: Scene, fails: Threshold) -> Law:
    """The learner fails unless some good hypothesis makes fewer mistakes than every bad one."""
    world, distribution = scene.world, scene.world.distribution
    by_mistakes = {tuple(int(g(x) != world.target(x)) for x in distribution.points): g for g in world.extra}
    scene.spend(len(world.extra) * len(distribution.points))
    is_bad = [fails(world.error(g)) for g in by_mistakes.values()]
    if len(set(is_bad)) == 1:
        return lambda bits, m: int(is_bad[0])
    # Only the differences between the counts of mistakes matter, so each atom's step is taken from the first's.
    steps = [tuple(errs - column[0] for errs in column) for column in zip(*by_mistakes, strict=True)]
    kinds = sorted(set(steps))
    if len(kinds) == 2:
        share = sum(mass for step, mass in zip(steps, distribution.masses, strict=True) if step == kinds[1])
        return partial(_by_one_count, scene, kinds, Fraction(share), is_bad)
    totals = Totals(steps, distribution.weights, scene.spend)
    return lambda bits, m: totals.chance(m, partial(_bad_wins, is_bad))


def _bad_wins(is_bad: list[bool], mistakes: Sequence[int]) -> bool:
    """Say whether a bad hypothesis is among those with the fewest mistakes."""
    fewest = min(mistakes)
    return (fewest, True) in zip(mistakes, is_bad, strict=True)


def _by_one_count(scene: Scene, kinds: list[Counts], p: Fraction, is_bad: list[bool], bits: int, m: int) -> Real:
    """With two kinds of atom, each count of mistakes is a line in the number of draws of the second kind.

    That number is binomial, and the winner changes only where two lines cross.
    """
    lines = [(m * first, second - first) for first, second in zip(*kinds, strict=True)]
    crossings = {(a - c) // (d - b) for (a, b), (c, d) in permutations(set(lines), 2) if d > b}
    cuts = sorted({0, m + 1, *(j for cross in crossings for j in (cross, cross + 1) if 0 < j <= m)})
    scene.spend(binomial.COST * len(cuts))
    result: Real = 0
    for low, after in pairwise(cuts):
        if _bad_wins(is_bad, [start + slope * low for start, slope in lines]):
            result = reals.add(bits, result, binomial.between(bits, m, p, low, after - 1))
    return result
