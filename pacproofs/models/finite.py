"""Any finite class on any domain. The learner is the worst that a consistent learner can be.

A concrete world numbers its points from 0, and lists its class in `World.extra`.
"""

from collections.abc import Sequence
from fractions import Fraction

from pacproofs.errors import TooLarge
from pacproofs.models.boolean import Listed
from pacproofs.models.model import Adversary, Collection, Concept, Pick, Scene, Sizes, World
from pacproofs.probability.distribution import Distribution, Point

SIZE = "size(H)"
LARGEST_LISTED = 2000


def worst_consistent(scene: Scene, target: Concept, sample: Sequence[Point]) -> Concept:
    """Of the hypotheses that fit the sample, the first with the greatest error."""
    world = scene.world
    fitting: list[Concept] = [g for g in world.extra if all(g(x) == target(x) for x in sample)]
    return max(fitting, key=lambda g: world.distribution.mass(lambda x: g(x) != target(x)))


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


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    atoms = [(i,) for i in range(len(masses))]
    tables = [pick(0, (1 << len(atoms)) - 1) for _ in range(min(sizes[SIZE], 12))]
    chosen = [Listed(frozenset(x for i, x in enumerate(atoms) if bits >> i & 1)) for bits in tables]
    return completed(chosen, sizes[SIZE], Distribution.of(zip(atoms, masses, strict=True)))


ADVERSARY = Adversary(
    extra=tuple[Listed, ...],
    draw=draw_world,
    fits=lambda sizes, world: len(set(world.extra)) == len(world.extra) == sizes[SIZE],
    describe=lambda world: [f"H holds: {g}" for g in world.extra],
    learn=worst_consistent,
)
