"""Finite classes whose mistakes are tosses of coins: the hard cases for claims about empirical error."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
from math import floor, isqrt, log, prod
from typing import ClassVar, Self

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Distribution
from pacproofs.models import agnostic
from pacproofs.models.boolean import Listed
from pacproofs.models.family import Family, Law, Threshold, ladder
from pacproofs.models.finite import SIZE, completed
from pacproofs.models.scene import Sizes, World

HALF = Fraction(1, 2)
Above = Callable[[Fraction], Fraction]


def _room(sizes: Sizes) -> int:
    """How many hypotheses there can be besides the best. Fewer than 2**(d + 1) shatter at most d points."""
    return sizes[SIZE] - 1 if SIZE in sizes else (2 << min(sizes.get("d", 1000), 1000)) - 2


class TwoKinds(Family):
    """Each hypothesis has one of two errors, so a world of two tells all that a formula can ask about errors."""

    has_outline: ClassVar[bool] = True


@dataclass(frozen=True)
class Independent(TwoKinds):
    """`others` hypotheses that each err with chance p, independently of each other and of the best."""

    has_independent_errors: ClassVar[bool] = True
    others: int
    p: Fraction

    def chance_of_some(self, bits: int, of_best: Real, of_other: Real) -> Real:
        of_any_other = binomial.any_of(bits, of_other, self.others)
        of_others_alone = reals.multiply(bits, of_any_other, reals.subtract(bits, 1, of_best))
        return reals.clamped(bits, reals.add(bits, of_best, of_others_alone))

    @staticmethod
    def counts(sizes: Sizes, sharp: bool) -> list[int]:
        return [*dict.fromkeys([1, _room(sizes)] if sharp else ladder(_room(sizes)))]

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.others <= _room(sizes) and 0 < self.p <= 1

    def tossed(self, chances: list[Fraction], size: int) -> World:
        """An atom says which hypotheses err. None is true anywhere else."""
        tosses = list(product(*([side for side in (0, 1) if chance != 1 - side] for chance in chances)))
        masses = [prod(p if side else 1 - p for side, p in zip(toss, chances, strict=True)) for toss in tosses]
        chosen = [Listed(frozenset((i,) for i, toss in enumerate(tosses) if toss[g])) for g in range(len(chances))]
        return completed(chosen, size, Distribution.of(((i,), mass) for i, mass in enumerate(masses)))

    def others_text(self) -> str:
        if self.others == 1:
            return f"one hypothesis is wrong on mass {mass_text(self.p)}"
        return f"{readable(self.others)} hypotheses are each wrong on mass {mass_text(self.p)}, independently"


class Coins(Independent):
    name: ClassVar[str] = "coins"

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        """A fair coin strays furthest in the long run. One just above the threshold may never show at all."""
        return (cls(others, p) for others in cls.counts(sizes, sharp) for p in (HALF, above(threshold)))

    def atoms(self, sizes: Sizes) -> int:
        return 1 << min(self.others, 64)

    def world(self, sizes: Sizes) -> World:
        return self.tossed([Fraction(0), *[self.p] * self.others], sizes.get(SIZE, self.others + 1))

    def outline(self) -> World:
        return self.tossed([Fraction(0), self.p], 2)

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(0) or not fails(self.p):
            return PowerSum.of([(fails(0), 1)])
        return lambda bits, m: binomial.any_of(bits, reals.power(bits, 1 - self.p, m), self.others)

    def describe(self, sizes: Sizes) -> str:
        return f"{self.others_text()}; the target is 'false', and any other hypothesis is wrong on no mass"


@dataclass(frozen=True)
class NoisyCoins(Independent):
    """Even the best hypothesis errs. Among so many others, one may well look as good."""

    name: ClassVar[str] = "coins"
    best: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        gap = above(threshold)
        for others in [_room(sizes)] if sharp else cls.counts(sizes, sharp):
            yield from [cls(others, HALF, HALF - gap)] * (gap < HALF)
            yield from (cls(others, gap, Fraction(0)), cls(others, HALF, threshold), cls(others, HALF, HALF))

    def fits(self, sizes: Sizes) -> bool:
        is_alone = self.others == _room(sizes) == 0 and 0 < self.best == self.p <= 1
        return is_alone or (super().fits(sizes) and 0 <= self.best <= self.p)

    def atoms(self, sizes: Sizes) -> int:
        return 2 << min(self.others, 64)

    def world(self, sizes: Sizes) -> World:
        return _labelled(self.tossed([self.best, *[self.p] * self.others], sizes.get(SIZE, self.others + 1)))

    def outline(self) -> World:
        return _labelled(self.tossed([self.best, self.p], 2))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(self.best) or not fails(self.p):
            return PowerSum.of([(fails(self.best), 1)])
        return self._rivalled

    def _rivalled(self, bits: int, m: int) -> Real:
        """The chance that another makes no more mistakes than the best. It grows with the count of the best's, so
        it is bounded by its values at the ends of each range of that count.
        """

        def rival(mistakes: int) -> Real:
            return binomial.any_of(bits, binomial.between(bits, m, self.p, 0, mistakes), self.others)

        cuts = self._cuts(bits, m)
        result: Real = 0
        for low, after in pairwise(cuts):
            if (share := binomial.between(bits, m, self.best, low, after - 1)) != 0:
                bounds = reals.hull(bits, rival(low), rival(after - 1))
                result = reals.add(bits, result, reals.multiply(bits, share, bounds))
        return reals.clamped(bits, result)

    def _cuts(self, bits: int, m: int) -> list[int]:
        """Round the count at which a rival is likeliest, by the normal law. Any cuts give true bounds."""
        if m <= bits // 16 or not self.best:
            return [*range(m + 2 if self.best else 2)]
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
class TwoLabels(TwoKinds):
    """One point, whose label is 1 with chance p, and a hypothesis for each label."""

    name: ClassVar[str] = "two-labels"
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        yield from (cls((1 - above(threshold)) / 2), cls(HALF), cls(min(threshold, 1 - threshold)))

    def fits(self, sizes: Sizes) -> bool:
        return sizes.get(SIZE, 2) >= 2 and 0 < self.p <= HALF

    def atoms(self, sizes: Sizes) -> int:
        return 2

    def world(self, sizes: Sizes) -> World:
        both = [Listed(frozenset()), Listed(frozenset([(0,)]))]
        listed = completed(both, sizes.get(SIZE, 2), Distribution.uniform([(0,)]))
        return agnostic.world_of(listed.extra, Distribution.of([((0, 0), 1 - self.p), ((0, 1), self.p)]))

    def outline(self) -> World:
        return self.world({SIZE: 2})

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(self.p) or not fails(1 - self.p):
            return PowerSum.of([(fails(self.p), 1)])
        return lambda bits, m: binomial.between(bits, m, self.p, (m + 1) // 2, m)

    def describe(self, sizes: Sizes) -> str:
        return f"one point, whose label is 1 with chance {mass_text(self.p)}; one hypothesis says 1, and the rest say 0"


def _labelled(world: World) -> World:
    """Every label is 0."""
    atoms = world.distribution
    return agnostic.world_of(world.extra, Distribution(tuple((*x, 0) for x in atoms.points), atoms.masses))
