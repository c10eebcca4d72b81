"""Worlds whose listed class has a VC dimension of at most d."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import comb

from pacproofs.errors import TooLarge
from pacproofs.models.finite.concepts import draw_hypothesis, lists_a_class, numbered
from pacproofs.models.scene import Listed, Pick, Sizes, World

MOST_DRAWN_HYPOTHESES = 24
MOST_LABELLINGS_TRIED = 10_000_000


def shatters_some(concepts: Sequence[Listed], count: int) -> bool:
    """Say whether they give every labelling to some set of so many points."""
    if count >= len(concepts).bit_length():  # there are fewer than 2**count of them
        return False
    points = sorted(frozenset().union(*(g.positives for g in concepts)))
    if comb(len(points), count) * len(concepts) > MOST_LABELLINGS_TRIED:
        raise TooLarge("the class has too many sets of points to tell its VC dimension")
    for chosen in combinations(points, count):
        if len({g.positives.intersection(chosen) for g in concepts}) == 2**count:
            return True
    return False


def has_its_dimension(sizes: Sizes, world: World) -> bool:
    return lists_a_class(sizes, world) and not shatters_some(world.extra, sizes["d"] + 1)


def draw_world(pick: Pick, sizes: Sizes, masses: Sequence[Fraction]) -> World:
    """Draw hypotheses one by one, and keep each if the dimension stays at most d."""
    kept: list[Listed] = []
    for _ in range(pick(1, MOST_DRAWN_HYPOTHESES)):
        g = draw_hypothesis(pick, len(masses))
        if g not in kept and not shatters_some([*kept, g], sizes["d"] + 1):
            kept.append(g)
    return World(kept[0], numbered(masses), tuple(kept))
