"""Points and targets, as a model draws them."""

from itertools import pairwise
from random import Random

from pacproofs.grading.kinds.samples.space import Space
from pacproofs.models.scene import Concept, Sizes
from pacproofs.probability.distribution import Point

DRAWS, FEW = 40, 8
BASE = 7  # a model draws coordinates from -3 to 3


def draw_target(space: Space, sizes: Sizes, random: Random) -> Concept:
    assert space.model.concepts.draw_target
    return space.model.concepts.draw_target(random.randint, sizes)


def draw_points(space: Space, sizes: Sizes, random: Random) -> list[Point]:
    assert space.model.concepts.draw_point
    return [space.model.concepts.draw_point(random.randint, sizes) for _ in range(DRAWS)]


def few_points(space: Space, sizes: Sizes, random: Random) -> tuple[Point, ...]:
    """They are distinct."""
    return tuple(dict.fromkeys(draw_points(space, sizes, random)))[:FEW]


def neighbours(space: Space, sizes: Sizes, random: Random) -> tuple[Point, ...]:
    """A point of a finite space, and then those that differ from it in the fewest coordinates."""
    points = list(space.points(sizes))
    centre = random.choice(points)
    points.sort(key=lambda x: sum(a != b for a, b in zip(x, centre, strict=True)))
    return tuple(points[: max(FEW, len(centre) + 1)])


def singled_out(count: int) -> list[list[int]]:
    """Labels that set the first point apart, which takes every literal if the others are its neighbours."""
    return [[label] + [1 - label] * (count - 1) for label in (1, 0)]


def wide_points(space: Space, sizes: Sizes, random: Random) -> tuple[Point, ...]:
    """A model draws only a few values. Where its space has room, two of those are the digits of each coordinate."""
    drawn = draw_points(space, sizes, random)
    wide = [tuple(BASE * high + low for high, low in zip(*pair, strict=True)) for pair in pairwise(drawn)]
    contains = space.points(sizes).contains
    has_room = contains is not None and all(map(contains, wide))
    return tuple(dict.fromkeys(wide if has_room else drawn))[:FEW]
