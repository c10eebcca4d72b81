"""The worst that a consistent learner can be, for any class whose hypotheses can be listed."""

from collections.abc import Iterable, Sequence

import numpy as np

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import set_probability, weigh
from pacproofs.models.atom_sets import atom_mask, every_set, failing_weight
from pacproofs.models.family import Threshold
from pacproofs.models.scene import Concept, Scene


def worst(scene: Scene, hypotheses: Iterable[Concept], target: Concept, sample: Sequence[Point]) -> Concept:
    """Return the first with the greatest error, of the hypotheses that fit the sample.

    The error is against the world's own target, whichever labels the sample. So in one world this is one learner,
    whose answer depends on the labelled sample alone.
    """
    fitting = [g for g in hypotheses if all(g(x) == target(x) for x in sample)]
    return max(fitting, key=scene.world.error)


def failure(scene: Scene, hypotheses: Iterable[Concept], fails: Threshold) -> PowerSum:
    """Give the chance that it fails, which is on just the sets that avoid the errors of some bad hypothesis."""
    target, distribution = scene.world.target, scene.world.distribution
    seen = every_set(scene, len(distribution.points))
    errors = np.array([atom_mask(g(x) != target(x) for x in distribution.points) for g in hypotheses], dtype=seen.dtype)
    bad = errors[weigh(errors, distribution.weights, distribution.total) >= failing_weight(scene, fails)]
    every_atom = seen[-1]
    event = np.zeros(len(seen), dtype=bool)
    event[every_atom ^ bad] = True
    for atom in range(len(distribution.points)):  # a set fails if it does with one more atom
        halves = event.reshape(-1, 2, 1 << atom)
        halves[:, 0] |= halves[:, 1]
    return set_probability(distribution.weights, distribution.total, event)
