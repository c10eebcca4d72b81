"""Points and targets, as a model draws them."""

from collections.abc import Iterator
from itertools import cycle, islice, pairwise, product
from random import Random

from pacproofs.core.probability.distribution import Point
from pacproofs.grading.kinds.samples.space import Space
from pacproofs.models.scene import Concept, Sizes

DRAWS, FEW, MANY = 40, 8, 12
BASE = 7  # a model draws coordinates from -3 to 3
PATTERNS = ("10", "110", "1110", "11011000", "101010101111", "111010110111")
FAR_BELOW, FAR_ABOVE = -59, 68  # 127 apart, a prime, so an even grid between them misses the whole numbers
ACROSS_THE_GAPS = ((0, 0, 1, 1, 1, 1), (0, 0, 1, 1, 0, 0), (0, 1, 1, 1, 0, 0))
LARGE_STAND_INS = (10, 100, 999, 1000, 9999, 10**6, 10**9)


def draw_target(space: Space, sizes: Sizes, random: Random) -> Concept:
    assert space.model.concepts.draw_target
    return space.model.concepts.draw_target(random.randint, sizes)


def draw_points(space: Space, sizes: Sizes, random: Random) -> list[Point]:
    assert space.model.domain.draw_point
    return [space.model.domain.draw_point(random.randint, sizes) for _ in range(DRAWS)]


def few_points(space: Space, sizes: Sizes, random: Random) -> tuple[Point, ...]:
    """Draw a few distinct points."""
    return tuple(dict.fromkeys(draw_points(space, sizes, random)))[:FEW]


def neighbours(space: Space, sizes: Sizes, random: Random) -> tuple[Point, ...]:
    """List a point of a finite space, and then those that differ from it in the fewest coordinates."""
    points = list(space.points(sizes))
    centre = random.choice(points)
    points.sort(key=lambda x: sum(a != b for a, b in zip(x, centre, strict=True)))
    return tuple(points[: max(FEW, len(centre) + 1)])


def singled_out(count: int) -> list[list[int]]:
    """Give labels that set the first point apart, which takes every literal if the others are its neighbours."""
    return [[label] + [1 - label] * (count - 1) for label in (1, 0)]


def wide_points(space: Space, sizes: Sizes, random: Random, most: int = FEW) -> tuple[Point, ...]:
    """A model draws only a few values. Where its space has room, two of those are the digits of each coordinate."""
    drawn = draw_points(space, sizes, random)
    wide = [tuple(BASE * high + low for high, low in zip(*pair, strict=True)) for pair in pairwise(drawn)]
    contains = space.points(sizes).contains
    has_room = contains is not None and all(map(contains, wide))
    return tuple(dict.fromkeys(wide if has_room else drawn))[:most]


def patterned(count: int) -> list[tuple[int, ...]]:
    """Give labels in short runs, where it can pay to join two runs or to drop one. Each also comes backwards."""
    rows = [tuple(map(int, islice(cycle(pattern), count))) for pattern in PATTERNS]
    return list(dict.fromkeys([*rows, *(row[::-1] for row in rows)]))


def tight_gaps(space: Space) -> Iterator[tuple[tuple[Point, ...], list[tuple[int, ...]]]]:
    """Along each axis, put two pairs a hair apart between two far points, with labels that change within a pair.

    A grid of cuts from the least coordinate to the largest has none in so narrow a gap.
    """
    if space.is_finite or space.precision.solves:  # the perceptron needs a margin
        return
    hair = space.precision.hair
    values = (FAR_BELOW, 1, 1 + hair, 3, 3 + hair, FAR_ABOVE)
    opposites = [tuple(1 - label for label in labels) for labels in ACROSS_THE_GAPS]
    start = draw_points(space, space.largest, Random(0))[0]
    for axis in range(len(start)):
        points = tuple((*start[:axis], value, *start[axis + 1 :]) for value in values)
        yield points, [*ACROSS_THE_GAPS, *opposites]


def stand_ins(space: Space) -> Iterator[tuple[Point, ...]]:
    """List points at which people put a concept that is meant to be empty, a few at a time."""
    if space.is_finite:
        return
    dimension = len(draw_points(space, space.largest, Random(0))[0])
    points: list[Point] = [(value,) * dimension for value in (0, -1, 1)]
    for axis, sign in product(range(dimension), (-1, 1)):
        points.append(tuple(sign if i == axis else 0 for i in range(dimension)))
        points.append(tuple(sign if i == axis else -sign for i in range(dimension)))
    if not space.precision.multiplies:  # which keeps large numbers exact
        points += [(sign * value,) * dimension for value in LARGE_STAND_INS for sign in (-1, 1)]
    allowed = space.allowed(space.largest, dict.fromkeys(points))
    for start in range(0, len(allowed), FEW):
        yield allowed[start : start + FEW]
