"""Any finite class on any domain. The learner is the worst that a consistent learner can be.

A concrete world numbers its points from 0, and lists its class in `World.extra`.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.core.probability.samples import set_probability, weigh
from pacproofs.errors import TooLarge
from pacproofs.models.boolean import Listed
from pacproofs.models.family import Threshold
from pacproofs.models.fast import every_set, failing_weight
from pacproofs.models.scene import Collection, Concept, Pick, Scene, Sizes, World
from pacproofs.models.setting import Setting

SIZE = "size(H)"
LARGEST_LISTED = 2000


def worst_consistent(
    scene: Scene, target: Concept, sample: Sequence[Point], listed: Iterable[Concept] | None = None
) -> Concept:
    """Of the hypotheses that fit the sample, the first with the greatest error.

    The error is against the world's own target, whichever labels the sample. So in one world this is one learner,
    whose answer depends on the labelled sample alone.
    """
    world = scene.world
    fitting: list[Concept] = [g for g in listed or world.extra if all(g(x) == target(x) for x in sample)]
    return max(fitting, key=lambda g: world.distribution.mass(lambda x: g(x) != world.target(x)))


def points(scene: Scene) -> Collection:
    world = scene.world
    listed = sorted({*world.distribution.points}.union(*(g.positives for g in world.extra)))
    return Collection(lambda: listed, lambda: len(listed), listed.__contains__)


def hypotheses(scene: Scene) -> Collection:
    return Collection(lambda: scene.world.extra, lambda: scene[SIZE])


def completed(chosen: Sequence[Listed], size: int, distribution: Distribution) -> World:
    """A world whose target is the first hypothesis. Copies of it fill the class, and any hypothesis that
    would be a repeat is made distinct on a point of no mass.
    """
    if size > LARGEST_LISTED:
        raise TooLarge(f"a class of more than {LARGEST_LISTED} hypotheses is never listed")
    unused = 1 + max(x[0] for x in {*distribution.points}.union(*(g.positives for g in chosen)))
    found: dict[Listed, None] = {}
    for i, g in enumerate([*chosen, *[chosen[0]] * (size - len(chosen))]):
        found[Listed(g.positives | {(unused + i,)}) if g in found else g] = None
    return World(chosen[0], distribution, tuple(found))


def with_class(hypotheses: Sequence[Listed], distribution: Distribution, size: int) -> World:
    if len(set(hypotheses)) == len(hypotheses) == size:
        return World(hypotheses[0], distribution, tuple(hypotheses))
    return completed(hypotheses, size, distribution)


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    atoms = [(i,) for i in range(len(masses))]
    tables = [pick(0, (1 << len(atoms)) - 1) for _ in range(min(sizes[SIZE], 12))]
    chosen = [Listed(frozenset(x for i, x in enumerate(atoms) if bits >> i & 1)) for bits in tables]
    return completed(chosen, sizes[SIZE], Distribution.of(zip(atoms, masses, strict=True)))


def failure(scene: Scene, fails: Threshold, listed: Iterable[Concept] | None = None) -> PowerSum:
    """The worst consistent learner fails on just the sets that avoid the errors of some bad hypothesis."""
    world, distribution = scene.world, scene.world.distribution
    seen = every_set(scene, len(distribution.points))
    errors = [[g(x) != world.target(x) for x in distribution.points] for g in listed or world.extra]
    masks = np.array([sum(wrong << i for i, wrong in enumerate(row)) for row in errors], dtype=seen.dtype)
    bad = masks[weigh(masks, distribution.weights, distribution.total) >= failing_weight(scene, fails)]
    event = np.zeros(len(seen), dtype=bool)
    event[seen[-1] ^ bad] = True
    for atom in range(len(distribution.points)):
        halves = event.reshape(-1, 2, 1 << atom)
        halves[:, 0] |= halves[:, 1]
    return set_probability(distribution.weights, distribution.total, event)


SETTING = Setting(
    extra=tuple[Listed, ...],
    draw=draw_world,
    fits=lambda sizes, world: len(set(world.extra)) == len(world.extra) == sizes[SIZE],
    describe=lambda world: [f"H holds: {g}" for g in world.extra],
    with_class=with_class,
)
