"""The class of a bounded VC dimension on which a consistent learner does worst."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, islice
from math import floor
from typing import ClassVar, Self

from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.models import unseen
from pacproofs.models.family import Above, Family, Law, Threshold
from pacproofs.models.finite.concepts import MOST_LISTED_HYPOTHESES, check_listable, numbered
from pacproofs.models.scene import Listed, Sizes, World


@dataclass(frozen=True)
class SmallSets(Family):
    """H is every set of at most d light points, and the target is empty. The learner errs on d that it has missed.

    With about d/eps points it must see nearly all of them, which is where ln(1/eps) comes from.
    """

    name: ClassVar[str] = "small-sets"
    points: int
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        yield from (cls(points, p) for points, p in unseen.aimed(sizes["d"], threshold, above, sharp))
        for needed in dict.fromkeys([1, min(sizes["d"], unseen.MOST_LIGHT_POINTS)]):
            p = above(threshold / needed)
            yield from (cls(points, p) for points in dict.fromkeys([min(floor(1 / p), 30), floor(1 / p)]))

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterator[Self]:
        for needed in dict.fromkeys(min(sizes["d"], count) for count in (1, 2, 3, 5, 10, 20, 30, 50, 100)):
            p = above(threshold / needed)
            yield cls(min(floor(1 / p), unseen.MOST_SUMMED), p)

    def small_sets(self, sizes: Sizes) -> tuple[int, int]:
        return min(sizes["d"], self.points), self.points

    def fits(self, sizes: Sizes) -> bool:
        return self.points >= 1 and 0 < self.points * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.points + 1

    def world(self, sizes: Sizes) -> World:
        light = [(i + 1,) for i in range(self.points)]
        every = (part for count in range(min(sizes["d"], self.points) + 1) for part in combinations(light, count))
        listed = tuple(Listed(frozenset(part)) for part in islice(every, MOST_LISTED_HYPOTHESES + 1))
        check_listable(len(listed))
        return World(listed[0], numbered([1 - self.points * self.p, *[self.p] * self.points]), listed)

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        needed = fails.steps(self.p)
        return unseen.missed(self.points, self.p, needed) if needed <= sizes["d"] else PowerSum.of([])

    def describe(self, sizes: Sizes) -> str:
        return (
            f"mass {mass_text(self.p)} on each of {readable(self.points)} points, and the rest on one more; "
            "H is every set of at most d of the former, and the target is the empty one"
        )
