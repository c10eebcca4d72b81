"""The points at which a hypothesis is asked for a label, beyond its sample."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from random import Random

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Point
from pacproofs.grading.kinds.samples.space import Space
from pacproofs.models.scene import Sizes

STEP = Fraction(1, 4)
MOST_AROUND, MOST_BETWEEN = 64, 8
JITTER, JITTER_STEP = 31, Fraction(1, 256)


def queries(
    space: Space, sizes: Sizes, positives: Sequence[Point], others: Sequence[Point], random: Random
) -> list[Point]:
    """Ask all of a finite space. In an infinite one, ask round the positives, between them, and at the `others`."""
    if space.is_finite:
        return list(space.points(sizes))
    positives = sorted(set(positives))
    near = [*_around(positives, space.precision.hair, random), *_between(positives)]
    if space.precision.solves:
        # Rounding decides the label of a point right on a slanted edge, so these keep off the sample's lines.
        near = [tuple(value + JITTER_STEP * random.randint(-JITTER, JITTER) for value in x) for x in near]
    return [*near, *others]


def _around(positives: Sequence[Point], hair: Fraction, random: Random) -> Iterator[Point]:
    """List points on and off the corners and sides of the box round them, and a hair outside each side."""
    spans = [(min(axis), max(axis)) for axis in zip(*positives, strict=True)]
    middle = tuple(_halfway(low, high) for low, high in spans)
    axes = [list(dict.fromkeys([_halfway(low, high), low, high, low - STEP, high + STEP])) for low, high in spans]
    if len(axes) <= 2:
        yield from product(*axes)
    else:
        for _ in range(MOST_AROUND):
            yield tuple(random.choice(axis) for axis in axes)
    for i, (low, high) in enumerate(spans):
        for value in (low - hair, high + hair):
            yield (*middle[:i], value, *middle[i + 1 :])


def _between(positives: Sequence[Point]) -> Iterator[Point]:
    """A learner that only remembers the positives, or balls round them, leaves these out."""
    for first, second in pairwise(positives[: MOST_BETWEEN + 1]):
        yield tuple(map(_halfway, first, second))


def _halfway(a: Rational, b: Rational) -> Rational:
    return Fraction(a + b, 2)
