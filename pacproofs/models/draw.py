"""Small adversarial worlds, made from a stream of choices. The least choices give the simplest world."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import TypeVar

from pacproofs.core.exact import decimals
from pacproofs.core.probability.distribution import Distribution
from pacproofs.errors import TooLarge
from pacproofs.models.family import Family
from pacproofs.models.model import Model
from pacproofs.models.scene import Pick, Sizes, World

T = TypeVar("T")

MOST_DRAWN_ATOMS = 6
LARGEST_SIZE = 2000  # at which a world is drawn
SHARP_DIGITS = 40


def draw_masses(pick: Pick, thresholds: Sequence[Fraction]) -> list[Fraction]:
    """Draw masses at, just above or just below a share of a threshold, or anywhere. The first has the rest."""
    masses, left = [], Fraction(1)
    for _ in range(pick(0, MOST_DRAWN_ATOMS - 1)):
        mass = left * Fraction(pick(1, 9), 10 * pick(1, 2))
        if thresholds and pick(0, 3) < 3:
            share = _one_of(pick, thresholds) / _one_of(pick, (1, 1, 2, 3))
            near = _one_of(pick, (decimals.above(share, 3), share, decimals.below(share, 3)))
            if near < left:
                mass = near
        masses.append(mass)
        left -= mass
    return [left, *masses]


def _one_of(pick: Pick, options: Sequence[T]) -> T:
    return options[pick(0, len(options) - 1)]


def draw_world(model: Model, pick: Pick, sizes: Sizes, thresholds: Sequence[Fraction]) -> World:
    masses = draw_masses(pick, thresholds)
    if model.setting.draw:
        return model.setting.draw(pick, sizes, masses)
    largest = max(sizes.values(), default=0)
    if largest > LARGEST_SIZE:
        raise TooLarge("the points have too many coordinates to write out")
    draw_point, draw_target = model.domain.draw_point, model.concepts.draw_target
    assert draw_point and draw_target
    target = draw_target(pick, sizes)
    points = []
    for _ in masses:
        point = draw_point(pick, sizes)
        # Most points are negative, and most learners learn from the positives.
        retries = pick(0, 3) if largest < 20 else 0
        for _ in range(retries):
            if not target(point):
                point = draw_point(pick, sizes)
        points.append(point)
    return World(target, Distribution.of(zip(points, masses, strict=True)))


def members(
    family: type[Family], sizes: Sizes, threshold: Fraction, *, sharp: bool, digits: int = SHARP_DIGITS
) -> Iterator[Family]:
    """List the members whose masses are the least decimals of so many digits that are heavy enough."""
    aimed = family.members(sizes, threshold, partial(decimals.above, digits=digits), sharp)
    return (member for member in aimed if member.fits(sizes))


def more_members(family: type[Family], sizes: Sizes, threshold: Fraction) -> Iterator[Family]:
    """List those that are too slow to try at every value of the numbers."""
    aimed = family.more(sizes, threshold, partial(decimals.above, digits=SHARP_DIGITS))
    return (member for member in aimed if member.fits(sizes))


def small_members(model: Model, sizes: Sizes, threshold: Fraction) -> Iterator[Family]:
    """List the simplest members of each family, if they can be written out with as few atoms as a drawn world."""
    for family in model.concepts.families:
        if not family.gives_only_a_bound:
            simplest = islice(members(family, sizes, threshold, sharp=False, digits=3), 4)
            yield from (member for member in simplest if member.atoms(sizes) <= MOST_DRAWN_ATOMS)


def nearby_members(member: Family, sizes: Sizes, threshold: Fraction) -> Iterator[Family]:
    """List the members that differ from this one a little, in one parameter."""
    for name, value in vars(member).items():
        for other in _nearby(value, threshold):
            changed = type(member)(**{**vars(member), name: other})
            if other != value and changed.fits(sizes):
                yield changed


def _nearby(value: object, threshold: Fraction) -> list[int] | list[Fraction]:
    """A mass is taken for a share of the threshold, and the number of shares is changed."""
    if type(value) is int:
        return [other for other in dict.fromkeys([value + 1, value - 1, 2 * value, value // 2]) if other > 0]
    if not isinstance(value, Fraction) or value <= 0:
        return []
    shares = max(1, round(threshold / value))
    counts = dict.fromkeys([shares + 1, shares - 1, shares * 9 // 8, shares * 7 // 8])
    return [*(decimals.above(threshold / count, SHARP_DIGITS) for count in counts if count), 2 * value, value / 2]
