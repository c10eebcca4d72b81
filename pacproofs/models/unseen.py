"""Light points that the sample misses: the lower bounds that serve every class.

With one light point, they expose a weak delta. With many, they expose a weak size.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import comb, floor, isqrt
from typing import ClassVar, Self

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.errors import TooLarge
from pacproofs.models.family import Above, Family, Law, Threshold, drawn_count, ladder
from pacproofs.models.scene import Concept, Pick, Sizes, World

MOST_SUMMED = 300  # past this many points, the chance of missing them is only bounded
MOST_LIGHT_POINTS = 2**4200  # more than any m that is tried

Member = tuple[int, Fraction]  # how many light points there are, and the mass of each
LaidOut = tuple[Concept, Point, list[Point]]  # the target, the heavy point and the light ones


def light_points(n: int, k: int) -> int:
    """Count the points of the cube that have at most k 1s, up to MOST_LIGHT_POINTS."""
    if k >= n or min(n, k) > MOST_LIGHT_POINTS.bit_length():
        return min(1 << min(n, MOST_LIGHT_POINTS.bit_length()), MOST_LIGHT_POINTS)
    total, of_weight = 0, 1
    for weight in range(k + 1):
        total += of_weight
        if total > MOST_LIGHT_POINTS:
            return MOST_LIGHT_POINTS
        of_weight = of_weight * (n - weight) // (weight + 1)
    return total


def at_least(count: int, events: int) -> Iterator[tuple[int, int]]:
    """List pairs (coefficient, s) for inclusion and exclusion over symmetric events.

    The chance that at least `count` happen is the sum of each coefficient times the chance that s given ones do.
    """
    if count == 0:
        yield 1, 0
        return
    for s in range(count, events + 1):
        yield (-1) ** (s - count) * comb(s - 1, count - 1) * comb(events, s), s


def missed(points: int, p: Fraction, needed: int, odds: int = 1) -> Law:
    """Give the chance of missing `needed` of the points, where a missed one counts only once in `odds` times."""
    if not 0 < needed <= points:
        return PowerSum.of([(needed == 0, 1)])
    if points <= MOST_SUMMED:
        scaled = PowerSum.of((count * odds ** (points - s), 1 - s * p) for count, s in at_least(needed, points))
        if odds == 1:
            return scaled
        return lambda bits, m: reals.divide(bits, scaled(bits, m), odds**points)

    def law(bits: int, m: int) -> Real:
        """Missing one point makes missing another less likely, so the variance is at most the mean. Cantelli's
        inequality then bounds one side, and Chernoff's the other.
        """
        mean = reals.multiply(bits, Fraction(points, odds), reals.power(bits, 1 - p, m))
        excess = reals.subtract(bits, mean, needed - 1)
        if mean == 0:
            return 0
        if reals.compare(bits, excess, 0) > 0:
            square = reals.multiply(bits, excess, excess)
            return reals.hull(bits, reals.divide(bits, square, reals.add(bits, square, mean)), 1)
        share = reals.divide(bits, mean, needed)
        if enclosure.rough(share) > 0.999:
            return reals.hull(bits, 0, 1)
        rate = reals.add(bits, reals.subtract(bits, 1, share), reals.ln(bits, share))
        exponent = reals.greatest(bits, reals.multiply(bits, rate, needed), -(10**9))
        return reals.hull(bits, 0, reals.exp(bits, exponent))

    return law


def aimed(room: int, threshold: Fraction, above: Above, sharp: bool, odds: int = 1) -> Iterator[Member]:
    """Aim at failing by missing t points. The hardest t is near the number that are missed when m * p is 1."""
    room = min(room, MOST_LIGHT_POINTS)
    if room <= 0:
        return
    for points in dict.fromkeys([1, room] if sharp else ladder(room)):
        middle = points * 1000 // (2718 * odds)  # a share of 1/e
        stride = max(1, isqrt(points) // 2)
        counts = [middle, middle - stride, middle + stride] if points <= MOST_SUMMED else [middle]
        yield from _members(points, counts, threshold, above)


def summable(room: int, threshold: Fraction, above: Above, odds: int = 1) -> Iterator[Member]:
    """Try every t that may be the hardest, for as many points as have an exact sum. A small delta wants a small t."""
    points = min(room, MOST_SUMMED)
    if points < room:
        yield from aimed(points, threshold, above, True, odds)
    if points > 0:
        yield from _members(points, ladder(points // 2 + 1), threshold, above)


def _members(points: int, counts: Iterable[int], threshold: Fraction, above: Above) -> Iterator[Member]:
    """For each count, give the points the least mass at which missing so many is a failure."""
    fewest = floor(points * threshold) + 1  # with fewer, the masses would add up to more than 1
    for count in dict.fromkeys(min(max(count, fewest), points) for count in counts):
        yield points, min(above(threshold / count), Fraction(1, points))


@dataclass(frozen=True)
class _Light(Family):
    """Mass p on each of so many points, and the rest on one more."""

    points: int
    p: Fraction
    odds: ClassVar[int] = 1

    @staticmethod
    def room(sizes: Sizes) -> int:
        """Return how many light points there can be."""
        raise NotImplementedError

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        return (cls(points, p) for points, p in aimed(cls.room(sizes), threshold, above, sharp, cls.odds))

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterator[Self]:
        return (cls(points, p) for points, p in summable(cls.room(sizes), threshold, above, cls.odds))

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.points <= self.room(sizes) and 0 < self.points * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.points + 1

    def least_mean_error(self) -> Law | None:
        """It is the mean of the mass that the sample misses, and that h then gets wrong."""
        return lambda bits, m: reals.multiply(bits, self.points * self.p / self.odds, reals.power(bits, 1 - self.p, m))

    def masses_text(self) -> str:
        where = "one point" if self.points == 1 else f"each of {readable(self.points)} points"
        return f"mass {mass_text(self.p)} on {where}"


class Unseen(_Light):
    """For a learner that fits its sample, and gets each light point wrong unless it has seen it."""

    name: ClassVar[str] = "unseen"
    place: ClassVar[str]  # where the points are, and what the target is

    @abstractmethod
    def laid_out(self, sizes: Sizes) -> LaidOut:
        """Choose the target and the points."""

    def world(self, sizes: Sizes) -> World:
        target, heavy, light = self.laid_out(sizes)
        return World(target, Distribution.of([(heavy, 1 - self.points * self.p), *((x, self.p) for x in light)]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        rim = self.points * self.p  # the mass of all the light points
        light = missed(self.points, self.p, fails.steps(self.p))
        if rim == 1:
            return light

        def law(bits: int, m: int) -> Real:
            """A sample without the heavy point may fail too."""
            chance = light(bits, m)
            no_heavy = reals.power(bits, rim, m)
            return reals.clamped(bits, reals.hull(bits, chance, reals.add(bits, chance, no_heavy)))

        return law

    def describe(self, sizes: Sizes) -> str:
        rest = ", and the rest on one more point" if self.points * self.p < 1 else ""
        return f"{self.masses_text()} {self.place}{rest}; h is wrong on each of them that the sample misses"


class Shattered(_Light):
    """For any learner at all. Label a shattered set by tossing coins, and a missed point is wrong half of the time.

    That gives the mean over the targets, so some target is at least as bad. Which one is not known.
    """

    name: ClassVar[str] = "shattered"
    gives_only_a_bound: ClassVar[bool] = True
    is_for_any_learner: ClassVar[bool] = True
    is_general: ClassVar[bool] = True
    odds: ClassVar[int] = 2

    @classmethod
    def drawn(cls, pick: Pick, sizes: Sizes, threshold: Fraction, above: Above) -> Self | None:
        """So many points, of which to get some twentieths wrong is a failure."""
        points = drawn_count(pick, min(cls.room(sizes), MOST_LIGHT_POINTS))
        [member] = _members(points, [points * pick(1, 8) // 20], threshold, above)
        return cls(*member)

    def world(self, sizes: Sizes) -> World:
        raise TooLarge("the worst target on a shattered set is not known")

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        mean = missed(self.points, self.p, fails.steps(self.p), self.odds)
        return lambda bits, m: reals.hull(bits, mean(bits, m), 1)

    def describe(self, sizes: Sizes) -> str:
        return (
            f"a set that the targets shatter, with {self.masses_text()}, and the rest on one more. Over all its "
            "labellings, any learner is wrong on a missed point half of the time; the target is the worst of them"
        )


@cache
def shattered(size: Callable[[Sizes], int]) -> type[Shattered]:
    """Make the family of a class that shatters a set of this size."""
    return type("Shattered", (Shattered,), {"room": staticmethod(lambda sizes: size(sizes) - 1)})
