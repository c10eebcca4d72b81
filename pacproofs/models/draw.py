"""Small adversarial worlds, made from a stream of choices. The least choices give the simplest world."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from pacproofs.core.exact import decimals
from pacproofs.core.probability.distribution import Distribution
from pacproofs.errors import TooLarge
from pacproofs.models.family import Family
from pacproofs.models.model import Model
from pacproofs.models.scene import Pick, Sizes, World
from pacproofs.models.unseen import Shattered

MOST_ATOMS = 6
LARGEST_SIZE = 2000
SHARP_DIGITS = 40


def draw_masses(pick: Pick, thresholds: Sequence[Fraction]) -> list[Fraction]:
    """Masses at, just above or just below a share of a threshold, or anywhere. The first has the rest."""
    masses, left = [], Fraction(1)
    for _ in range(pick(0, MOST_ATOMS - 1)):
        mass = left * Fraction(pick(1, 9), 10) / pick(1, 2)
        if thresholds and pick(0, 3) < 3:
            share = thresholds[pick(0, len(thresholds) - 1)] / (1, 1, 2, 3)[pick(0, 3)]
            near = (decimals.above(share, 3), share, decimals.below(share, 3))[pick(0, 2)]
            mass = near if near < left else mass
        masses.append(mass)
        left -= mass
    return [left, *masses]


def draw_world(model: Model, pick: Pick, sizes: Sizes, thresholds: Sequence[Fraction]) -> World:
    masses = draw_masses(pick, thresholds)
    if model.setting.draw:
        return model.setting.draw(pick, sizes, masses)
    if max(sizes.values(), default=0) > LARGEST_SIZE:
        raise TooLarge("the points have too many coordinates to write out")
    draw_point, draw_target = model.concepts.draw_point, model.concepts.draw_target
    assert draw_point and draw_target
    target, points = draw_target(pick, sizes), []
    for _ in masses:
        # Most points are negative, and most learners learn from the positives.
        point = draw_point(pick, sizes)
        for _ in range(pick(0, 3) if max(sizes.values(), default=0) < 20 else 0):
            point = point if target(point) else draw_point(pick, sizes)
        points.append(point)
    return World(target, Distribution.of(zip(points, masses, strict=True)))


def members(
    family: type[Family], sizes: Sizes, threshold: Fraction, *, sharp: bool, digits: int = SHARP_DIGITS
) -> Iterator[Family]:
    """The members whose masses are the least decimals of so many digits that are heavy enough."""
    found = family.members(sizes, threshold, partial(decimals.above, digits=digits), sharp)
    return (member for member in found if member.fits(sizes))


def more_members(family: type[Family], sizes: Sizes, threshold: Fraction) -> Iterator[Family]:
    """Those that take too long to try at every place."""
    more = getattr(family, "more", lambda *_: ())
    return (
        member for member in more(sizes, threshold, partial(decimals.above, digits=SHARP_DIGITS)) if member.fits(sizes)
    )


def small_members(model: Model, sizes: Sizes, threshold: Fraction) -> Iterator[Family]:
    for family in (family for family in model.concepts.families if not issubclass(family, Shattered)):
        simplest = islice(members(family, sizes, threshold, sharp=False, digits=3), 4)
        yield from (member for member in simplest if member.atoms(sizes) <= MOST_ATOMS)
