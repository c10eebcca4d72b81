"""Exact masses for a world whose points and target are chosen.

The first atom takes the rest of the mass. The others are light: they keep their proportions, and are scaled so that
a given `share` of them weighs just more than a threshold. Missing that many is then a failure, and as likely as can be.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import floor, gcd

from pacproofs.core.exact import decimals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.engine.search.space import Space, axes, block, rays
from pacproofs.models import World

DIGITS = 12
MOST_SHARES = 4
MOST_ARMS = 8


def weights(world: World) -> list[int]:
    """Of the light atoms, in lowest terms."""
    light = world.distribution.weights[1:]
    unit = gcd(*light)
    return [weight // unit for weight in light]


def shares(world: World, threshold: Fraction) -> list[int]:
    """The weights of the lightest few atoms, or as many more as it takes to leave the first some mass."""
    light = weights(world)
    least = floor(sum(light) * threshold) + 1
    return [*dict.fromkeys(max(share, least) for share in accumulate(sorted(light)))][:MOST_SHARES]


def tuned(world: World, threshold: Fraction, share: int, digits: int = DIGITS) -> World | None:
    light = weights(world)
    unit = decimals.above(threshold / max(share, floor(sum(light) * threshold) + 1), digits)
    if unit * sum(light) >= 1:
        return None
    masses = (1 - unit * sum(light), *(unit * weight for weight in light))
    return replace(world, distribution=Distribution(world.distribution.points, masses))


def masses_of(light: list[int]) -> list[Fraction]:
    """Any masses with these proportions, until they are tuned."""
    total = 2 * sum(light) + 1
    return [Fraction(total - sum(light), total), *(Fraction(weight, total) for weight in light)]


def has_room(world: World) -> bool:
    """Whether each light atom lies in a direction of its own from the first, so that it can become a row."""
    centre, *light = world.distribution.points
    steps = ([Fraction(b - a) for a, b in zip(centre, x, strict=True)] for x in light)
    return len({tuple(part / max(max(step), -min(step)) for part in step) for step in steps}) == len(light)


def finer(space: Space, world: World, parts: int) -> Iterator[World]:
    """Each light atom becomes a row of atoms with its label: leading away from the first atom, or else up to it."""
    centre, *light = world.distribution.points

    def along(x: Point, stretch: Rational) -> Point:
        exact = (a + (b - a) * stretch for a, b in zip(centre, x, strict=True))
        return tuple(value.numerator if value.denominator == 1 else value for value in exact)

    labels = [int(world.target(x)) for x in [centre, *(x for x in light for _ in range(parts))]]
    masses = masses_of([weight for weight in weights(world) for _ in range(parts)])
    for step in (1, Fraction(1, parts)):
        points = [centre, *(along(x, step * i) for x in light for i in range(1, parts + 1))]
        if len(set(points)) == len(points) and all(map(space.has, points)):
            if [*map(world.target, points)] == labels:
                yield World(world.target, Distribution(tuple(points), tuple(masses)))
            elif found := space.world(points, labels, masses):
                yield found


def known_worlds(space: Space, every_labelling: bool) -> Iterator[World | None]:
    """What is hard for most learners: one light atom, and light atoms all round a heavy one. None is a dead end."""
    every = axes(space.dimension)
    cross = rays(every)
    geometries = [rays(every[:1]), rays(every[1:2]), cross[1:], cross, block(space.dimension, 2, 3)]
    geometries += [rays([(1, 1), (-1, -1), (1, -1), (-1, 1)])] * (space.dimension == 2)
    for offsets in geometries:
        for first, rest in ((1, 1), (0, 1), (1, 0), (0, 0))[: 4 if space.targets and every_labelling else 1]:
            for frame in space.frames:
                points = space.placed(offsets, frame)[: MOST_ARMS + 1]
                labels, masses = [first, *[rest] * len(points[1:])], masses_of([1] * len(points[1:]))
                yield (world := space.world(points, labels, masses) if len(points) > 1 else None)
                if world and offsets is not cross:
                    break
