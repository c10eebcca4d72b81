"""The distributions over labelled examples on which a minimiser of the empirical error does worst."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import floor, isqrt, log
from typing import ClassVar, Self

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.decimals import mass_text
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Distribution
from pacproofs.models.agnostic.concepts import world_of
from pacproofs.models.family import Above, Family, Law, Threshold, drawn_count
from pacproofs.models.finite.coins import HALF, Independent, room
from pacproofs.models.finite.concepts import completed
from pacproofs.models.scene import CLASS_SIZE, Listed, Pick, Sizes, World


@dataclass(frozen=True)
class NoisyCoins(Independent):
    """Even the best hypothesis errs. Among so many others, one may well look as good."""

    name: ClassVar[str] = "coins"
    best: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        gap = above(threshold)
        for others in [room(sizes)] if sharp else cls.counts(sizes, sharp):
            if gap < HALF:
                yield cls(others, HALF, HALF - gap)
            yield from (cls(others, gap, Fraction(0)), cls(others, HALF, threshold), cls(others, HALF, HALF))
            if 3 * threshold < HALF:  # for a bound that allows a multiple of the least error
                yield cls(others, above(3 * threshold), threshold)

    @classmethod
    def drawn(cls, pick: Pick, sizes: Sizes, threshold: Fraction, above: Above) -> Self:
        """The others are worse than the best by a gap near the threshold, or by none."""
        gap = (above(threshold), above(threshold), 2 * threshold, Fraction(0))[pick(0, 3)]
        p = (HALF, HALF, HALF / 5 + gap, gap)[pick(0, 3)]
        return cls(drawn_count(pick, room(sizes)), p, p - gap)

    def fits(self, sizes: Sizes) -> bool:
        is_alone = self.others == room(sizes) == 0 and 0 < self.best == self.p <= 1
        return is_alone or (super().fits(sizes) and 0 <= self.best <= self.p)

    def atoms(self, sizes: Sizes) -> int:
        return 2 << min(self.others, 64)

    def world(self, sizes: Sizes) -> World:
        return _all_labelled_0(self.tossed([self.best, *[self.p] * self.others], self.class_size(sizes)))

    def outline(self) -> World:
        return _all_labelled_0(self.tossed([self.best, self.p], 2))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(self.best) or not fails(self.p):
            return PowerSum.of([(fails(self.best), 1)])
        return self._rivalled

    def _rivalled(self, bits: int, m: int) -> Real:
        """Bound the chance that another hypothesis makes no more mistakes than the best.

        It grows with the count of the best's, so it lies between its values at the ends of each range of that count.
        """

        def rival(mistakes: int) -> Real:
            return binomial.any_of(bits, binomial.between(bits, m, self.p, 0, mistakes), self.others)

        cuts = self._cuts(bits, m)
        result: Real = 0
        for low, after in pairwise(cuts):
            share = binomial.between(bits, m, self.best, low, after - 1)
            if share != 0:
                bounds = reals.hull(bits, rival(low), rival(after - 1))
                result = reals.add(bits, result, reals.multiply(bits, share, bounds))
        return reals.clamped(bits, result)

    def _cuts(self, bits: int, m: int) -> list[int]:
        """Cut round the count at which a rival is likeliest, by the normal law. Any cuts give true bounds."""
        if self.best == 0:
            return [0, 1]
        if m <= bits // 16:
            return list(range(m + 2))
        spread, gap = isqrt(floor(m * self.best * (1 - self.best))) + 1, m * (self.p - self.best)
        luck = isqrt(floor(2 * m * self.p * (1 - self.p) * Fraction(log(self.others))))
        middle = floor(m * self.best + max(Fraction(0), min(gap / 2, gap - luck)))
        quarters = (-4, 0, 4) if bits == reals.PRECISIONS[0] else range(-10, 11)
        return sorted({0, m + 1, *(min(max(middle + spread * i // 4, 0), m) for i in quarters)})

    def describe(self, sizes: Sizes) -> str:
        if not self.others:
            return f"the one hypothesis is wrong on mass {mass_text(self.best)}"
        return f"{self.others_text()}; any other is wrong on mass {mass_text(self.best)}, independently of those"


@dataclass(frozen=True)
class TwoLabels(Family):
    """One point, whose label is 1 with chance p, and a hypothesis for each label."""

    name: ClassVar[str] = "two-labels"
    has_outline: ClassVar[bool] = True
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        yield from (cls((1 - above(threshold)) / 2), cls(HALF), cls(min(threshold, 1 - threshold)))

    def fits(self, sizes: Sizes) -> bool:
        return sizes.get(CLASS_SIZE, 2) >= 2 and 0 < self.p <= HALF

    def atoms(self, sizes: Sizes) -> int:
        return 2

    def world(self, sizes: Sizes) -> World:
        both = [Listed(frozenset()), Listed(frozenset([(0,)]))]
        listed = completed(both, sizes.get(CLASS_SIZE, 2), Distribution.uniform([(0,)]))
        return world_of(listed.extra, Distribution.of([((0, 0), 1 - self.p), ((0, 1), self.p)]))

    def outline(self) -> World:
        return self.world({CLASS_SIZE: 2})

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(self.p) or not fails(1 - self.p):
            return PowerSum.of([(fails(self.p), 1)])
        return lambda bits, m: binomial.between(bits, m, self.p, (m + 1) // 2, m)

    def describe(self, sizes: Sizes) -> str:
        return f"one point, whose label is 1 with chance {mass_text(self.p)}; one hypothesis says 1, and the rest say 0"


def _all_labelled_0(world: World) -> World:
    atoms = world.distribution
    return world_of(world.extra, Distribution(tuple((*x, 0) for x in atoms.points), atoms.masses))
