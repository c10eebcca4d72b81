"""The models that do not say how large the class is: any class at all, and any of a bounded VC dimension.

A concrete world still lists a finite class, in `World.extra`.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from pacproofs.core.probability.distribution import Distribution
from pacproofs.errors import TooLarge
from pacproofs.models import agnostic, finite
from pacproofs.models.boolean import Listed
from pacproofs.models.scene import Collection, Pick, Scene, Sizes, World

MOST_DRAWN = 24


def hypotheses(scene: Scene) -> Collection:
    def size() -> int:
        if scene.outlined:
            raise TooLarge("the class is too large to list")
        return len(scene.world.extra)

    return Collection(lambda: scene.world.extra, size)


def shatters_some(concepts: Sequence[Listed], count: int) -> bool:
    """Whether they give every labelling to some set of so many points."""
    if count >= len(concepts).bit_length():
        return False
    points = sorted(frozenset().union(*(g.positives for g in concepts)))
    cuts = ({g.positives.intersection(chosen) for g in concepts} for chosen in combinations(points, count))
    return any(len(found) == 2**count for found in cuts)


def draw_bounded(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    """Hypotheses are drawn one by one, and each is kept if the dimension stays at most d."""
    atoms = [(i,) for i in range(len(masses))]
    kept: list[Listed] = []
    for _ in range(pick(1, MOST_DRAWN)):
        bits = pick(0, (1 << len(atoms)) - 1)
        g = Listed(frozenset(x for i, x in enumerate(atoms) if bits >> i & 1))
        if g not in kept and not shatters_some([*kept, g], sizes["d"] + 1):
            kept.append(g)
    return World(kept[0], Distribution.of(zip(atoms, masses, strict=True)), tuple(kept))


def _is_a_set(sizes: Sizes, world: World) -> bool:
    return len(set(world.extra)) == len(world.extra) > 0


ANY_CLASS = replace(
    agnostic.SETTING,
    draw=lambda pick, sizes, masses: agnostic.draw_world(pick, {finite.SIZE: pick(1, 3)}, masses),
    fits=_is_a_set,
)
BOUNDED_DIMENSION = replace(
    finite.SETTING,
    draw=draw_bounded,
    fits=lambda sizes, world: _is_a_set(sizes, world) and not shatters_some(world.extra, sizes["d"] + 1),
    premises=("d >= 1", "vc(H) <= d"),
)
