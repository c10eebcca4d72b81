"""The distributions on the Boolean cube on which elimination and the greedy learner do worst."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar, Self

from pacproofs.core.exact import reals
from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.probability.distribution import Distribution
from pacproofs.models import unseen
from pacproofs.models.boolean import Conjunction, Literal, cube
from pacproofs.models.decision_lists import DecisionList
from pacproofs.models.family import Family, Law, Threshold
from pacproofs.models.scene import Sizes, World
from pacproofs.models.unseen import at_least

LARGEST_SUBCUBE = 16


@dataclass(frozen=True)
class _Neighbours(Family):
    """Mass p on each of `arms` neighbours of one point, which has the rest."""

    arms: int
    p: Fraction

    @classmethod
    def members(
        cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction], sharp: bool
    ) -> Iterator[Self]:
        return (cls(*found) for found in unseen.aimed(sizes["n"], threshold, above, sharp))

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction]) -> Iterator[Self]:
        return (cls(*found) for found in unseen.summable(sizes["n"], threshold, above))

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.arms <= sizes["n"] and 0 < self.arms * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.arms + 1

    def around(self, centre: int, n: int) -> Distribution:
        neighbours = [tuple(centre ^ (i == arm) for i in range(n)) for arm in range(self.arms)]
        return Distribution.of([((centre,) * n, 1 - self.arms * self.p), *((x, self.p) for x in neighbours)])

    def enclosed(self, fails: Threshold, odd: PowerSum) -> Law:
        """Give or take the chance of the `odd` samples, on which the error is not that of the missed neighbours."""
        missed = unseen.missed(self.arms, self.p, fails.steps(self.p))

        def law(bits: int, m: int) -> Real:
            chance, slack = missed(bits, m), odd(bits, m)
            return reals.clamped(
                bits, reals.hull(bits, reals.subtract(bits, chance, slack), reals.add(bits, chance, slack))
            )

        return law

    def missing(self, fails: Threshold, within: Rational) -> list[tuple[int, Rational]]:
        """The chance of missing enough neighbours, while staying `within` a set of this mass."""
        return [(count, within - s * self.p) for count, s in at_least(fails.steps(self.p), self.arms)]


class Star(_Neighbours):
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


class Exceptions(_Neighbours):
    """Each neighbour is positive and the centre is not, so the greedy list needs a rule for each."""

    name: ClassVar[str] = "exceptions"

    def world(self, sizes: Sizes) -> World:
        rules = tuple((Conjunction((Literal(arm, 1),)), True) for arm in range(self.arms))
        return World(DecisionList(rules), self.around(0, sizes["n"]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        rim = self.arms * self.p
        if self.arms > unseen.MOST_SUMMED:
            return self.enclosed(fails, PowerSum.of([(1, rim)]))
        # Without the centre the list is 'true', and with no examples at all it is 'false'.
        no_centre = [(-count, base) for count, base in self.missing(fails, rim)]
        return PowerSum.of(
            [*self.missing(fails, 1), *no_centre, (fails(1 - rim), rim), (fails(rim) - fails(1 - rim), 0)]
        )

    def describe(self, sizes: Sizes) -> str:
        return (
            f"the target 'some of the first {readable(self.arms)} variables is 1': mass {mass_text(self.p)} on each of "
            "their points with a single 1, and the rest on the point of all 0s"
        )


@dataclass(frozen=True)
class Subcube(Family):
    """The target x1, with mass q spread over `free` more variables. Each that never varies halves the hypothesis."""

    name: ClassVar[str] = "subcube"
    free: int
    q: Fraction

    @classmethod
    def members(
        cls, sizes: Sizes, threshold: Fraction, above: Callable[[Fraction], Fraction], sharp: bool
    ) -> Iterator["Subcube"]:
        yield cls(0, above(threshold))
        free = min(sizes["n"] - 1, LARGEST_SUBCUBE)
        for stuck in range(1, min(free, 3) + 1):
            yield cls(free, above(threshold / (1 - Fraction(1, 2**stuck))))

    def fits(self, sizes: Sizes) -> bool:
        return 0 <= self.free <= min(sizes["n"] - 1, LARGEST_SUBCUBE) and 0 < self.q <= 1

    def atoms(self, sizes: Sizes) -> int:
        return (1 << self.free) + 1

    def world(self, sizes: Sizes) -> World:
        zeros = (0,) * (sizes["n"] - 1 - self.free)
        positives = [((1, *x, *zeros), self.q / 2**self.free) for x in cube(self.free)]
        return World(Conjunction((Literal(0, 1),)), Distribution.of([*positives, ((0,) * sizes["n"], 1 - self.q)]))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        q = self.q
        stuck = next((s for s in range(self.free + 1) if fails(q - q / 2**s)), None)
        if stuck is None:
            return PowerSum.of([(fails(q), 1 - q)])
        return PowerSum.of(
            term
            for count, s in at_least(stuck, self.free)
            for term in ((count << s, 1 - q + q / 2**s), (count - (count << s), 1 - q))
        )

    def describe(self, sizes: Sizes) -> str:
        return (
            f"a subcube with the target x1: mass {mass_text(self.q)} spread evenly over the positive points on "
            f"which only the next {self.free} variables may be 1, and the rest on the point of all 0s"
        )
