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
MOST_LIGHT_ATOMS = 8  # in a general world


def _light_weights(world: World) -> list[int]:
    """Return the proportions of the light atoms, in lowest terms."""
    light = world.distribution.weights[1:]
    unit = gcd(*light)
    return [weight // unit for weight in light]


def _least_share(light: list[int], threshold: Fraction) -> int:
    """With a smaller share, the light atoms would leave no mass for the first."""
    return floor(sum(light) * threshold) + 1


def shares(world: World, threshold: Fraction) -> list[int]:
    """Return the shares that are worth trying: the weights of the lightest one, two, three... atoms together."""
    light = _light_weights(world)
    least = _least_share(light, threshold)
    distinct = dict.fromkeys(max(share, least) for share in accumulate(sorted(light)))
    return list(distinct)[:MOST_SHARES]


def tuned(world: World, threshold: Fraction, share: int, digits: int = DIGITS) -> World | None:
    """Scale the light atoms so that this share of them just passes the threshold, unless that leaves no mass over."""
    light = _light_weights(world)
    unit = decimals.above(threshold / max(share, _least_share(light, threshold)), digits)
    if unit * sum(light) >= 1:
        return None
    masses = (1 - unit * sum(light), *(unit * weight for weight in light))
    return replace(world, distribution=Distribution(world.distribution.points, masses))


def untuned_masses(light: list[int]) -> list[Fraction]:
    """Return masses in which the light atoms have these proportions, and the first has just over half."""
    total = 2 * sum(light) + 1
    return [Fraction(total - sum(light), total), *(Fraction(weight, total) for weight in light)]


def has_room(world: World) -> bool:
    """Whether each light atom lies in a direction of its own from the first, so that it can become a row."""
    centre, *light = world.distribution.points
    directions = set()
    for x in light:
        step = [Fraction(end - start) for start, end in zip(centre, x, strict=True)]
        longest = max(map(abs, step))
        directions.add(tuple(part / longest for part in step))
    return len(directions) == len(light)


def finer(space: Space, world: World, length: int) -> World | None:
    """Make each light atom a row of atoms with its label: leading away from the first atom, or else up to it."""
    centre, *light = world.distribution.points

    def along(x: Point, stretch: Rational) -> Point:
        exact = (start + (end - start) * stretch for start, end in zip(centre, x, strict=True))
        return tuple(value.numerator if value.denominator == 1 else value for value in exact)

    labels = [int(world.target(centre))]
    weights = []
    for x, weight in zip(light, _light_weights(world), strict=True):
        labels += [int(world.target(x))] * length
        weights += [weight] * length
    masses = untuned_masses(weights)

    for step in (1, Fraction(1, length)):
        points = [centre, *(along(x, step * i) for x in light for i in range(1, length + 1))]
        if len(set(points)) < len(points) or not all(map(space.has, points)):
            continue
        if [world.target(x) for x in points] == labels:
            return World(world.target, Distribution(tuple(points), tuple(masses)))
        with_other_target = space.world(points, labels, masses)
        if with_other_target:
            return with_other_target
    return None


def general_worlds(space: Space, every_labelling: bool) -> Iterator[World | None]:
    """Yield what is hard for most learners: one light atom, and light atoms all round a heavy one.

    None stands for a dead end, where the points do not fit in X or no target gives the labels.
    """
    directions = axes(space.dimension)
    cross = rays(directions)
    geometries = [rays(directions[:1]), rays(directions[1:2]), cross[1:], cross, block(space.dimension, 2, 3)]
    if space.dimension == 2:
        geometries.append(rays([(1, 1), (-1, -1), (1, -1), (-1, 1)]))
    labellings = [(1, 1)]  # of the heavy atom, and of the light ones
    if space.targets and every_labelling:
        labellings += [(0, 1), (1, 0), (0, 0)]

    for offsets in geometries:
        for heavy_label, light_label in labellings:
            for frame in space.frames:
                points = space.placed(offsets, frame)[: MOST_LIGHT_ATOMS + 1]
                light = len(points) - 1
                world = None
                if light > 0:
                    world = space.world(points, [heavy_label] + [light_label] * light, untuned_masses([1] * light))
                yield world
                if world and offsets is not cross:  # only the cross is tried in every frame
                    break
