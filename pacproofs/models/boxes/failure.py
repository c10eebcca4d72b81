"""The exact chance that the tightest fit fails."""

from itertools import accumulate
from math import prod
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.samples import grouped, whole_numbers
from pacproofs.errors import TooLarge
from pacproofs.models.atom_sets import (
    MOST_ATOMS_IN_A_MASK,
    atom_mask,
    failing_weight,
    failure_by_groups,
    positive_atoms,
)
from pacproofs.models.family import Threshold
from pacproofs.models.scene import Scene

MOST_BOXES = 40_000_000


def failure(scene: Scene, fails: Threshold) -> PowerSum:
    """Use inclusion and exclusion over the sides, in time polynomial in the number of atoms.

    A box is given by how many levels of atoms each side has moved in past. The tightest fit lies inside
    it with probability (1 - mass lost)**m, and differences along every side turn "inside" into "equal".
    """
    points, weights = positive_atoms(scene)
    failing = failing_weight(scene, fails)
    total, positive = scene.world.distribution.total, sum(weights)
    if not 0 < failing <= positive:
        return PowerSum({1: int(failing == 0)}, 1)
    depths = [[sign * x for x in axis] for axis in zip(*points, strict=True) for sign in (1, -1)]
    sides = [_levels(side, weights, failing) for side in depths]
    levels = [side for side, _ in sides]
    shape = [last + 1 for _, last in sides]
    cells = prod(shape)
    if whole_numbers(total) is object:  # Python's own whole numbers, which are slower
        cells *= 16
    if cells > min(MOST_BOXES, 8 << len(points)) and len(points) <= MOST_ATOMS_IN_A_MASK:
        strips = {atom_mask(depth <= cut for depth in side) for side in depths for cut in side}
        return failure_by_groups(scene, weights, strips, failing)
    if cells > MOST_BOXES:
        raise TooLarge(f"more than {MOST_BOXES:,} boxes come within this error of the target, which is the limit")
    scene.spend(cells >> 8)
    # What two opposite sides keep is what one keeps, less what the other cuts off. It is negative if they cross.
    near, far = (_kept([levels[i], *levels[2:]], [shape[i], *shape[2:]], weights, total) for i in (0, 1))
    cut = far[0] - far
    succeeds = near[:, None] > cut + (positive - failing)
    coefficients = succeeds.ravel().astype(np.int8 if len(shape) <= 6 else np.int32)
    # The last level of every side is a failure, so a difference that runs over the end of a row takes off 0.
    for stride in accumulate(shape[:0:-1], mul, initial=1):
        coefficients[stride:] = coefficients[stride:] - coefficients[:-stride]
    chosen = np.flatnonzero(coefficients != 0)
    row, place = np.divmod(chosen, cut.size)
    kept = np.maximum(near[row, place % cut.shape[1]] - cut.take(place), 0)
    return grouped(kept + (total - positive), coefficients[chosen], total).complement()


def _kept(levels: list[list[int]], shape: list[int], weights: tuple[int, ...], total: int) -> NDArray[Any]:
    """Tabulate the weight that is left inside these sides, with a row for each level of the first."""
    kept: NDArray[Any] = np.zeros(shape, dtype=whole_numbers(total))
    np.add.at(kept, tuple(map(np.array, levels)), np.array(weights, dtype=kept.dtype))
    for axis in range(kept.ndim):
        backwards = np.flip(kept, axis)
        np.cumsum(backwards, axis, out=backwards)
    return kept.reshape(shape[0], -1)


def _levels(depths: list[Any], weights: tuple[int, ...], failing: int) -> tuple[list[int], int]:
    """Count, for each atom, the distinct depths that lie outside it.

    The count stops at the level at which their weight is a failure, and that level is returned too.
    """
    at_depth = dict.fromkeys(sorted(depths), 0)
    for depth, weight in zip(depths, weights, strict=True):
        at_depth[depth] += weight
    rank, level, outside = {}, 0, 0
    for depth, weight in at_depth.items():
        rank[depth] = level
        if outside < failing:
            level += 1
        outside += weight
    return [rank[depth] for depth in depths], level
