"""Finite classes whose mistakes are tosses of coins: the hard cases for claims about empirical error."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import ClassVar, Self

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.models.family import Above, Family, Law, Threshold, drawn_count, ladder
from pacproofs.models.finite.concepts import completed, numbered
from pacproofs.models.scene import CLASS_SIZE, Listed, Pick, Sizes, World

HALF = Fraction(1, 2)
LARGEST_DIMENSION = 1000  # stands for any larger one, and for a class with no bound


def room(sizes: Sizes) -> int:
    """Return how many hypotheses there can be besides the best."""
    if CLASS_SIZE in sizes:
        return sizes[CLASS_SIZE] - 1
    d = min(sizes.get("d", LARGEST_DIMENSION), LARGEST_DIMENSION)
    return (1 << (d + 1)) - 2  # fewer than 2**(d + 1) hypotheses shatter at most d points


@dataclass(frozen=True)
class Independent(Family):
    """`others` hypotheses that each err with chance p, independently of each other and of the best."""

    has_outline: ClassVar[bool] = True
    has_independent_errors: ClassVar[bool] = True
    is_general: ClassVar[bool] = True
    others: int
    p: Fraction

    def class_size(self, sizes: Sizes) -> int:
        return sizes.get(CLASS_SIZE, self.others + 1)

    def chance_of_some(self, bits: int, of_best: Real, of_other: Real) -> Real:
        of_any_other = binomial.any_of(bits, of_other, self.others)
        of_others_alone = reals.multiply(bits, of_any_other, reals.subtract(bits, 1, of_best))
        return reals.clamped(bits, reals.add(bits, of_best, of_others_alone))

    @staticmethod
    def counts(sizes: Sizes, sharp: bool) -> list[int]:
        """List the values of `others` that are worth trying."""
        counts = [1, room(sizes)] if sharp else ladder(room(sizes))
        return list(dict.fromkeys(counts))

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.others <= room(sizes) and 0 < self.p <= 1

    def tossed(self, chances: list[Fraction], size: int) -> World:
        """Make a world with an atom for each way in which hypotheses with these chances of error may err."""
        sides = [[side for side, mass in enumerate((1 - chance, chance)) if mass] for chance in chances]
        tosses = list(product(*sides))
        masses = [prod(p if errs else 1 - p for errs, p in zip(toss, chances, strict=True)) for toss in tosses]
        atoms = [(i,) for i in range(len(tosses))]
        chosen = [Listed.labelled(atoms, errors) for errors in zip(*tosses, strict=True)]
        return completed(chosen, size, numbered(masses))

    def others_text(self) -> str:
        if self.others == 1:
            return f"one hypothesis is wrong on mass {mass_text(self.p)}"
        return f"{readable(self.others)} hypotheses are each wrong on mass {mass_text(self.p)}, independently"


class Coins(Independent):
    """The best hypothesis is the target."""

    name: ClassVar[str] = "coins"

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator[Self]:
        """A fair coin strays furthest in the long run. One just above the threshold may never show at all."""
        return (cls(others, p) for others in cls.counts(sizes, sharp) for p in (HALF, above(threshold)))

    @classmethod
    def drawn(cls, pick: Pick, sizes: Sizes, threshold: Fraction, above: Above) -> Self:
        return cls(
            drawn_count(pick, room(sizes)), (above(threshold), above(threshold), 2 * threshold, HALF)[pick(0, 3)]
        )

    def atoms(self, sizes: Sizes) -> int:
        return 1 << min(self.others, 64)

    def world(self, sizes: Sizes) -> World:
        return self.tossed([Fraction(0), *[self.p] * self.others], self.class_size(sizes))

    def outline(self) -> World:
        return self.tossed([Fraction(0), self.p], 2)

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(0) or not fails(self.p):
            return PowerSum.of([(fails(0), 1)])
        return lambda bits, m: binomial.any_of(bits, reals.power(bits, 1 - self.p, m), self.others)

    def describe(self, sizes: Sizes) -> str:
        return f"{self.others_text()}; the target is 'false', and any other hypothesis is wrong on no mass"
