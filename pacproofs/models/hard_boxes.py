"""The distributions on which the tightest fit does worst."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb, floor
from typing import ClassVar

from pacproofs.core.exact.decimals import mass_text
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution, Point
from pacproofs.errors import TooLarge
from pacproofs.models.boxes import Box, dimension
from pacproofs.models.family import Family, Law, Threshold, ladder
from pacproofs.models.scene import Sizes, World

LONGEST = 10**12
FEW_ARMS = 20
MOST_ARMS = 200


def _on_axis(d: int, axis: int, value: int) -> Point:
    return tuple(value if i == axis else 0 for i in range(d))


@dataclass(frozen=True)
class Cross(Family):
    """Arms of k atoms of mass p along the axes. Each atom beyond the last one seen on its arm is an error."""

    name: ClassVar[str] = "cross"
    arms: int
    k: int
    p: Fraction

    @classmethod
    def members(
        cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction], sharp: bool
    ) -> Iterator["Cross"]:
        arms = min(2 * dimension(sizes), ceil(1 / threshold) - 1, MOST_ARMS)
        longest = LONGEST if arms <= FEW_ARMS else 10 * arms  # the sum has about arms * log(k / arms) digits
        return (cls(arms, k, above(threshold / k)) for k in ([longest] if sharp else ladder(LONGEST)))

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction]) -> Iterator["Cross"]:
        return (
            cls(cross.arms, LONGEST, above(threshold / LONGEST)) for cross in cls.members(sizes, threshold, above, True)
        )

    def fits(self, sizes: Sizes) -> bool:
        arms = min(2 * dimension(sizes), MOST_ARMS)
        return 2 <= self.arms <= arms and self.k >= 1 and 0 < self.arms * self.k * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.arms * self.k + 1

    def world(self, sizes: Sizes) -> World:
        d = dimension(sizes)
        arms = [_on_axis(d, arm // 2, (-1) ** arm * i) for arm in range(self.arms) for i in range(1, self.k + 1)]
        atoms = [((0,) * d, 1 - len(arms) * self.p), *((x, self.p) for x in arms)]
        return World(Box((-self.k,) * d, (self.k,) * d), Distribution.of(atoms))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        """Walk in along each arm in turn. The learner fails if enough atoms are missed before each arm is hit."""
        missed, arms = fails.steps(self.p), self.arms
        if missed > self.k:
            raise TooLarge("the arms are too short for the closed form")
        if missed == 0:
            return PowerSum.of([(1, 1)])
        terms, coefficient = [], comb(missed + arms - 1, arms - 1)
        for i in range(arms):  # (-1)**i C(missed - 1 + i, i) C(missed + arms - 1, arms - 1 - i)
            terms.append((coefficient, 1 - (missed + i) * self.p))
            coefficient = -coefficient * (missed + i) * (arms - 1 - i) // ((i + 1) * (missed + i + 1))
        return PowerSum.of(terms)

    def describe(self, sizes: Sizes) -> str:
        return (
            f"a cross inside the target: {self.arms} arms along the axes, each with {self.k} atoms of mass "
            f"{mass_text(self.p)}, and the rest of the mass at the centre"
        )


@dataclass(frozen=True)
class Line(Family):
    """k equally heavy atoms in a row. It serves where eps is too large for a cross."""

    name: ClassVar[str] = "line"
    k: int

    @classmethod
    def members(
        cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction], sharp: bool
    ) -> Iterator["Line"]:
        if 2 * threshold >= 1:
            yield from map(cls, [LONGEST] if sharp else ladder(LONGEST))

    def fits(self, sizes: Sizes) -> bool:
        return self.k >= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.k

    def world(self, sizes: Sizes) -> World:
        d = dimension(sizes)
        points = [_on_axis(d, 0, i) for i in range(self.k)]
        return World(Box(points[0], points[-1]), Distribution.uniform(points))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        """The learner fails if the sample fits in a window of `width` atoms."""
        k = self.k
        width = floor(k - fails.steps(Fraction(1, k)))
        if width <= 0:
            return PowerSum.of([(width == 0, 0)])
        return PowerSum.of([(k - width + 1, Fraction(width, k)), (width - k, Fraction(width - 1, k))])

    def describe(self, sizes: Sizes) -> str:
        return f"a line inside the target: {self.k} equally heavy atoms along the first axis"
