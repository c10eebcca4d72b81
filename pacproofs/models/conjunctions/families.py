"""The distributions on which elimination does worst."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution
from pacproofs.models import unseen
from pacproofs.models.boolean import Conjunction, Literal, cube
from pacproofs.models.family import Above, Family, Law, Threshold
from pacproofs.models.neighbours import Neighbours
from pacproofs.models.scene import Sizes, World
from pacproofs.models.unseen import at_least

LARGEST_SUBCUBE = 16


class Star(Neighbours):
    """Everything is positive. A neighbour that is never seen leaves its literal in the hypothesis."""

    name: ClassVar[str] = "star"

    def world(self, sizes: Sizes) -> World:
        return World(Conjunction(()), self.around(1, sizes["n"]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        arms, p = self.arms, self.p
        if arms > unseen.MOST_SUMMED:
            return self.enclosed(fails, PowerSum.of([(arms, p)]))
        # A sample of one neighbour alone, or of nothing, loses the centre as well.
        alone = arms * (fails(1 - p) - fails((arms - 1) * p))
        return PowerSum.of([*self.missing(fails, 1), (alone, p), (fails(1) - fails(arms * p) - alone, 0)])

    def describe(self, sizes: Sizes) -> str:
        return (
            f"a star with the target 'true': mass {mass_text(self.p)} on each of {readable(self.arms)} points with a "
            "single 0, and the rest on the point of all 1s"
        )


@dataclass(frozen=True)
class Subcube(Family):
    """The target x1, with mass q spread over `free` more variables. Each that never varies halves the hypothesis."""

    name: ClassVar[str] = "subcube"
    free: int
    q: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator["Subcube"]:
        yield cls(0, above(threshold))
        free = min(sizes["n"] - 1, LARGEST_SUBCUBE)
        for stuck in range(1, min(free, 3) + 1):
            yield cls(free, above(threshold / (1 - Fraction(1, 2**stuck))))

    def fits(self, sizes: Sizes) -> bool:
        return 0 <= self.free <= min(sizes["n"] - 1, LARGEST_SUBCUBE) and 0 < self.q <= 1

    def atoms(self, sizes: Sizes) -> int:
        return (1 << self.free) + 1

    def world(self, sizes: Sizes) -> World:
        fixed = (0,) * (sizes["n"] - 1 - self.free)
        positives = [((1, *x, *fixed), self.q / 2**self.free) for x in cube(self.free)]
        return World(Conjunction((Literal(0, 1),)), Distribution.of([*positives, ((0,) * sizes["n"], 1 - self.q)]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        q = self.q
        stuck = next((s for s in range(self.free + 1) if fails(q - q / 2**s)), None)
        if stuck is None:
            return PowerSum.of([(fails(q), 1 - q)])
        terms = []
        for coefficient, s in at_least(stuck, self.free):
            # Given s variables can stay the same in 2**s ways, and each way counts the samples with no positive.
            ways = 1 << s
            terms += [(coefficient * ways, 1 - q + q / ways), (coefficient * (1 - ways), 1 - q)]
        return PowerSum.of(terms)

    def describe(self, sizes: Sizes) -> str:
        return (
            f"a subcube with the target x1: mass {mass_text(self.q)} spread evenly over the positive points on "
            f"which only the next {self.free} variables may be 1, and the rest on the point of all 0s"
        )
