"""What the fast methods share. They work on all sets of atoms at once, each as a bit mask."""

from collections.abc import Iterable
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

MOST_ATOMS_IN_A_MASK = 22


def atom_mask(is_in: Iterable[object]) -> int:
    """Make the bit mask of a set, from whether each atom is in it."""
    return sum(1 << atom for atom, truth in enumerate(is_in) if truth)


def positive_atoms(scene: Scene) -> tuple[list[Point], tuple[int, ...]]:
    """Return the points and the weights of the atoms that the target labels 1."""
    target, distribution = scene.world.target, scene.world.distribution
    atoms = [(x, weight) for x, weight in zip(distribution.points, distribution.weights, strict=True) if target(x)]
    return [x for x, _ in atoms], tuple(weight for _, weight in atoms)


def failing_weight(scene: Scene, fails: Threshold) -> int:
    """Return the least weight of mistakes that is a failure. It is more than the total if none is."""
    total = scene.world.distribution.total
    return min(fails.steps(Fraction(1, total)), total + 1)


def every_set(scene: Scene, atoms: int, called: str = "atoms") -> NDArray[Any]:
    """List the masks of all the sets of so many atoms, and charge the scene for a pass over them."""
    if atoms > MOST_ATOMS_IN_A_MASK:
        raise TooLarge(f"there are {atoms} {called}, and the limit for this model is {MOST_ATOMS_IN_A_MASK}")
    scene.spend(atoms * 2**atoms // 1024)
    return np.arange(1 << atoms, dtype=np.uint16 if atoms <= 16 else np.uint32)


def failure_by_groups(scene: Scene, weights: tuple[int, ...], groups: set[int], failing: int) -> PowerSum:
    """Give the chance of failure of a learner that gets a group of positive atoms wrong if it has seen none of them."""
    seen = every_set(scene, len(weights), "positive atoms")
    wrong = np.zeros_like(seen)
    for group in groups:
        is_unseen = seen & group == 0
        wrong |= is_unseen * seen.dtype.type(group)
    total = scene.world.distribution.total
    return set_probability(weights, total, weigh(wrong, weights, total) >= failing)
