"""The distributions on which the tightest fit does worst."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, comb, floor
from typing import ClassVar

from pacproofs.core.exact.decimals import mass_text
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution
from pacproofs.errors import TooLarge
from pacproofs.models.boxes.concepts import Box, dimension, on_axis
from pacproofs.models.family import Above, Family, Law, Threshold, ladder
from pacproofs.models.scene import Sizes, World
from pacproofs.models.unseen import LaidOut, Unseen

LONGEST = 10**12  # atoms in an arm or a line
FEW_ARMS = 20
MOST_ARMS = 200


@dataclass(frozen=True)
class Cross(Family):
    """Arms of k atoms of mass p along the axes. Each atom beyond the last one seen on its arm is an error."""

    name: ClassVar[str] = "cross"
    arms: int
    k: int
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator["Cross"]:
        arms = min(2 * dimension(sizes), ceil(1 / threshold) - 1, MOST_ARMS)
        longest = LONGEST if arms <= FEW_ARMS else 10 * arms  # the sum has about arms * log(k / arms) digits
        lengths = [longest] if sharp else ladder(LONGEST)
        return (cls(arms, k, above(threshold / k)) for k in lengths)

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterator["Cross"]:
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
        arms = [on_axis(d, arm // 2, (-1) ** arm * i) for arm in range(self.arms) for i in range(1, self.k + 1)]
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
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator["Line"]:
        if 2 * threshold >= 1:
            yield from map(cls, [LONGEST] if sharp else ladder(LONGEST))

    def fits(self, sizes: Sizes) -> bool:
        return self.k >= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.k

    def world(self, sizes: Sizes) -> World:
        d = dimension(sizes)
        points = [on_axis(d, 0, i) for i in range(self.k)]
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


class UnseenSides(Unseen):
    place: ClassVar[str] = "inside the target, each alone on one side of the origin"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return 2 * dimension(sizes)

    def laid_out(self, sizes: Sizes) -> LaidOut:
        d = dimension(sizes)
        light = [on_axis(d, side // 2, (-1) ** side) for side in range(self.points)]
        return Box((-1,) * d, (1,) * d), (0,) * d, light
