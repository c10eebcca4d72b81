"""What the hard families on the Boolean cube share: light points one bit away from a heavy one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from pacproofs.core.exact import reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.probability.distribution import Distribution
from pacproofs.models import unseen
from pacproofs.models.family import Above, Family, Law, Threshold
from pacproofs.models.scene import Sizes
from pacproofs.models.unseen import at_least


@dataclass(frozen=True)
class Neighbours(Family):
    """Mass p on each of `arms` neighbours of one point, which has the rest."""

    arms: int
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        return (cls(arms, p) for arms, p in unseen.aimed(sizes["n"], threshold, above, sharp))

    @classmethod
    def more(cls, sizes: Sizes, threshold: Fraction, above: Above) -> Iterator[Self]:
        return (cls(arms, p) for arms, p in unseen.summable(sizes["n"], threshold, above))

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.arms <= sizes["n"] and 0 < self.arms * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        return self.arms + 1

    def around(self, centre: int, n: int) -> Distribution:
        """Lay the atoms round the point whose bits are all `centre`."""
        neighbours = [tuple(centre ^ (i == arm) for i in range(n)) for arm in range(self.arms)]
        return Distribution.of([((centre,) * n, 1 - self.arms * self.p), *((x, self.p) for x in neighbours)])

    def enclosed(self, fails: Threshold, odd: PowerSum) -> Law:
        """Bound the chance of failure, give or take that of the `odd` samples, whose error is not the missed mass."""
        missed = unseen.missed(self.arms, self.p, fails.steps(self.p))

        def law(bits: int, m: int) -> Real:
            chance, slack = missed(bits, m), odd(bits, m)
            return reals.clamped(
                bits, reals.hull(bits, reals.subtract(bits, chance, slack), reals.add(bits, chance, slack))
            )

        return law

    def missing(self, fails: Threshold, within: Rational) -> list[tuple[int, Rational]]:
        """Give the terms of the chance of missing enough neighbours, while staying `within` a set of this mass."""
        return [(count, within - s * self.p) for count, s in at_least(fails.steps(self.p), self.arms)]
