"""What the fast methods share. Each gives the exact chance that one learner fails, and is tested against it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import set_probability, weigh
from pacproofs.errors import TooLarge
from pacproofs.models.family import Threshold
from pacproofs.models.scene import Scene

MOST_ATOMS = 22


def positive_atoms(scene: Scene) -> tuple[list[Point], tuple[int, ...]]:
    world = scene.world
    atoms = [
        atom
        for atom in zip(world.distribution.points, world.distribution.weights, strict=True)
        if world.target(atom[0])
    ]
    return [x for x, _ in atoms], tuple(weight for _, weight in atoms)


def failing_weight(scene: Scene, fails: Threshold) -> int:
    total = scene.world.distribution.total
    return min(fails.steps(Fraction(1, total)), total + 1)


def every_set(scene: Scene, atoms: int, kind: str = "") -> NDArray[Any]:
    if atoms > MOST_ATOMS:
        raise TooLarge(f"there are {atoms} {kind}atoms, and the limit for this model is {MOST_ATOMS}")
    scene.spend(atoms << atoms >> 10)
    return np.arange(1 << atoms, dtype=np.uint16 if atoms <= 16 else np.uint32)


def atom_mask(points: Sequence[Point], test: Callable[[Point], object]) -> int:
    return sum(1 << i for i, x in enumerate(points) if test(x))


def by_witnesses(scene: Scene, weights: tuple[int, ...], groups: set[int], failing: int) -> PowerSum:
    """For a learner that gets a whole group of positive atoms wrong whenever it has seen none of them."""
    seen = every_set(scene, len(weights), "positive ")
    lost = np.zeros_like(seen)
    for group in groups:
        lost |= (seen & group == 0) * seen.dtype.type(group)
    total = scene.world.distribution.total
    return set_probability(weights, total, weigh(lost, weights, total) >= failing)
