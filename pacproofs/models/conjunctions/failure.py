"""The exact chance that elimination fails."""

from pacproofs.core.exact.powers import PowerSum
from pacproofs.models.atom_sets import atom_mask, failing_weight, failure_by_groups, positive_atoms
from pacproofs.models.family import Threshold
from pacproofs.models.scene import Scene


def failure(scene: Scene, fails: Threshold) -> PowerSum:
    """A literal survives if no atom that makes it false is seen, and then all those atoms are errors."""
    points, weights = positive_atoms(scene)
    groups = {atom_mask(x[index] != value for x in points) for index in range(scene["n"]) for value in (0, 1)}
    return failure_by_groups(scene, weights, groups, failing_weight(scene, fails))
