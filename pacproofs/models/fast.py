"""The exact probability that a built-in learner fails, without running it on each sample in turn.

The tests hold each method here to the learner itself.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from operator import and_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacproofs.errors import TooLarge, Undefined
from pacproofs.exact.powers import PowerSum
from pacproofs.models.boolean import count_terms, literals, terms
from pacproofs.models.model import Scene, Threshold
from pacproofs.probability.distribution import Point
from pacproofs.probability.samples import grouped, set_probability, weigh, whole_numbers

MOST_ATOMS = 22
MOST_BOXES = 40_000_000
MOST_TESTS = 100_000


def _positives(scene: Scene) -> tuple[list[Point], tuple[int, ...]]:
    world = scene.world
    atoms = [
        atom
        for atom in zip(world.distribution.points, world.distribution.weights, strict=True)
        if world.target(atom[0])
    ]
    return [x for x, _ in atoms], tuple(weight for _, weight in atoms)


def _failing_weight(scene: Scene, fails: Threshold) -> int:
    total = scene.world.distribution.total
    return min(fails.steps(Fraction(1, total)), total + 1)


def _every_set(scene: Scene, atoms: int, kind: str = "") -> NDArray[Any]:
    if atoms > MOST_ATOMS:
        raise TooLarge(f"there are {atoms} {kind}atoms, and the limit for this model is {MOST_ATOMS}")
    scene.spend(atoms << atoms >> 10)
    return np.arange(1 << atoms, dtype=np.uint16 if atoms <= 16 else np.uint32)


def _mask(points: Sequence[Point], test: Callable[[Point], object]) -> int:
    return sum(1 << i for i, x in enumerate(points) if test(x))


def _by_witnesses(scene: Scene, weights: tuple[int, ...], groups: set[int], failing: int) -> PowerSum:
    """For a learner that gets a whole group of positive atoms wrong whenever it has seen none of them."""
    seen = _every_set(scene, len(weights), "positive ")
    lost = np.zeros_like(seen)
    for group in groups:
        lost |= (seen & group == 0) * seen.dtype.type(group)
    total = scene.world.distribution.total
    return set_probability(weights, total, weigh(lost, weights, total) >= failing)


def conjunctions(scene: Scene, fails: Threshold) -> PowerSum:
    """A literal survives if no atom that makes it false is seen, and then all those atoms are errors."""
    points, weights = _positives(scene)
    groups = {sum(1 << i for i, x in enumerate(points) if x[j] != value) for j in range(scene["n"]) for value in (0, 1)}
    return _by_witnesses(scene, weights, groups, _failing_weight(scene, fails))


def boxes(scene: Scene, fails: Threshold) -> PowerSum:
    """Inclusion and exclusion over the sides, in time polynomial in the number of atoms.

    A box is given by how many levels of atoms each side has moved in past. The tightest fit lies inside
    it with probability (1 - mass lost)**m, and differences along every side turn "inside" into "equal".
    """
    (points, weights), failing = _positives(scene), _failing_weight(scene, fails)
    total, positive = scene.world.distribution.total, sum(weights)
    if not 0 < failing <= positive:
        return PowerSum({1: int(failing == 0)}, 1)
    depths = [[sign * x for x in axis] for axis in zip(*points, strict=True) for sign in (1, -1)]
    sides = [_levels(side, weights, failing) for side in depths]
    levels = [side for side, _ in sides]
    shape = [last + 1 for _, last in sides]
    cells = prod(shape) * (1 if whole_numbers(total) is not object else 16)
    if cells > min(MOST_BOXES, 8 << len(points)) and len(points) <= MOST_ATOMS:
        strips = {sum(1 << i for i, at in enumerate(side) if at <= cut) for side in depths for cut in side}
        return _by_witnesses(scene, weights, strips, failing)
    if cells > MOST_BOXES:
        raise TooLarge(f"more than {MOST_BOXES:,} boxes come within this error of the target, which is the limit")
    scene.spend(cells >> 8)
    kept: NDArray[Any] = np.zeros(shape, dtype=whole_numbers(total))
    np.add.at(kept, tuple(map(np.array, levels)), np.array(weights, dtype=kept.dtype))
    for axis in range(kept.ndim):
        backwards = np.flip(kept, axis)
        np.cumsum(backwards, axis, out=backwards)
    coefficients: NDArray[Any] = (kept > positive - failing).astype(np.int8 if kept.ndim <= 6 else np.int32)
    for axis in range(kept.ndim):
        along = np.moveaxis(coefficients, axis, 0)
        along[1:] -= along[:-1]
    chosen = coefficients != 0
    success = grouped(kept[chosen] + (total - positive), coefficients[chosen], total)
    return success.complement()


def _levels(depths: list[Any], weights: tuple[int, ...], failing: int) -> tuple[list[int], int]:
    """For each atom, how many distinct depths lie outside it. The count stops at the level,
    also returned, at which their weight is a failure.
    """
    at_depth = dict.fromkeys(sorted(depths), 0)
    for depth, weight in zip(depths, weights, strict=True):
        at_depth[depth] += weight
    rank, level, outside = {}, 0, 0
    for depth, weight in at_depth.items():
        rank[depth] = level
        level += outside < failing
        outside += weight
    return [rank[depth] for depth in depths], level


def decision_lists(scene: Scene, fails: Threshold) -> PowerSum:
    """Find the first rule for every set of examples at once, and then follow the chain of rules from each."""
    distribution, n, k = scene.world.distribution, scene["n"], scene["k"]
    seen = _every_set(scene, len(distribution.points))
    positive = _mask(distribution.points, scene.world.target)
    everything = int(seen[-1])
    negative, true_on = everything ^ positive, {z: _mask(distribution.points, z) for z in literals(n)}
    matched = np.zeros_like(seen)  # by the first rule
    waiting, tried = seen != 0, set()
    for number, term in enumerate(terms(n, k)):
        if not waiting.any():
            break
        if number > MOST_TESTS:
            raise TooLarge(f"there are {count_terms(n, k):,} tests, and the limit is {MOST_TESTS:,}")
        if (test := reduce(and_, map(true_on.__getitem__, term.literals), everything)) not in tried:
            tried.add(test)
            yes, no = seen & (test & positive) != 0, seen & (test & negative) != 0
            pure = waiting & (yes != no)
            matched |= pure * seen.dtype.type(test)
            waiting ^= pure
    if waiting.any():
        raise Undefined("no decision list fits the sample")
    says_yes = matched * (seen & matched & positive != 0)
    # Each round doubles the number of rules that `matched` and `says_yes` stand for.
    while (rest := seen & ~matched).any():
        places = rest.astype(np.intp)
        says_yes |= says_yes.take(places) & ~matched
        matched |= matched.take(places)
    wrong = weigh(says_yes ^ positive, distribution.weights, distribution.total)
    return set_probability(distribution.weights, distribution.total, wrong >= _failing_weight(scene, fails))


def finite(scene: Scene, fails: Threshold) -> PowerSum:
    """The worst consistent learner fails on just the sets that avoid the errors of some bad hypothesis."""
    world, distribution = scene.world, scene.world.distribution
    seen = _every_set(scene, len(distribution.points))
    errors = [[g(x) != world.target(x) for x in distribution.points] for g in world.extra]
    masks = np.array([sum(wrong << i for i, wrong in enumerate(row)) for row in errors], dtype=seen.dtype)
    bad = masks[weigh(masks, distribution.weights, distribution.total) >= _failing_weight(scene, fails)]
    event = np.zeros(len(seen), dtype=bool)
    event[seen[-1] ^ bad] = True
    for atom in range(len(distribution.points)):
        halves = event.reshape(-1, 2, 1 << atom)
        halves[:, 0] |= halves[:, 1]
    return set_probability(distribution.weights, distribution.total, event)
