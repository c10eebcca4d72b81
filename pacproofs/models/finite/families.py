"""The finite classes on which a consistent learner does worst."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import ceil, comb, factorial, log2, prod
from typing import ClassVar

from pacproofs.core.exact import binomial, enclosure, reals
from pacproofs.core.exact.decimals import mass_text, readable
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.models.family import Above, Family, Law, Threshold, ladder
from pacproofs.models.finite.concepts import completed, numbered
from pacproofs.models.scene import CLASS_SIZE, Listed, Sizes, World


def _is_negligible(expected: float, j: int, bits: int) -> bool:
    """Whether term j of inclusion and exclusion, which is at most expected**j / j!, is lost beside the first."""
    return expected == 0 or (j - 1) * log2(expected) - log2(factorial(j)) < -bits


@dataclass(frozen=True)
class Blocks(Family):
    """`bad` hypotheses, each wrong on mass p, in blocks of `width`.

    Inside a block their errors are disjoint, and the blocks are independent of each other.
    """

    name: ClassVar[str] = "blocks"
    bad: int
    width: int
    p: Fraction

    @classmethod
    def members(cls, sizes: Sizes, threshold: Fraction, above: Above, sharp: bool) -> Iterator["Blocks"]:
        most = sizes[CLASS_SIZE] - 1
        for bad in [most] if sharp else ladder(most):
            yield cls(bad, min(bad, ceil(1 / threshold) - 1), above(threshold))

    def small_sets(self, sizes: Sizes) -> tuple[int, int] | None:
        return (1, self.bad) if self.width == self.bad == sizes[CLASS_SIZE] - 1 else None

    def fits(self, sizes: Sizes) -> bool:
        return 1 <= self.width <= self.bad < sizes[CLASS_SIZE] and 0 < self.width * self.p <= 1

    def atoms(self, sizes: Sizes) -> int:
        full, rest = divmod(self.bad, self.width)
        return int((self.width + 1) ** min(full, 64) * (rest + 1))

    def world(self, sizes: Sizes) -> World:
        """An atom says, for each block, which of its hypotheses errs there: 0 for none."""
        widths = [min(self.width, self.bad - start) for start in range(0, self.bad, self.width)]
        atoms = list(product(*(range(width + 1) for width in widths)))
        masses = [prod(self.p if j else 1 - w * self.p for j, w in zip(atom, widths, strict=True)) for atom in atoms]
        bad = [
            Listed(frozenset((i,) for i, atom in enumerate(atoms) if atom[block] == j))
            for block, width in enumerate(widths)
            for j in range(1, width + 1)
        ]
        return completed([Listed(frozenset()), *bad], sizes[CLASS_SIZE], numbered(masses))

    def failure(self, sizes: Sizes, fails: Threshold) -> Law:
        if fails(0) or not fails(self.p):
            return PowerSum.of([(fails(0), 1)])
        full, rest = divmod(self.bad, self.width)

        def law(bits: int, m: int) -> Real:
            some = binomial.any_of(bits, self._survivor(bits, m, self.width), full)
            last = self._survivor(bits, m, rest)
            return reals.add(bits, some, reals.multiply(bits, last, reals.subtract(bits, 1, some)))

        return law

    def _survivor(self, bits: int, m: int, width: int) -> Real:
        """Give the chance that some hypothesis of one block fits the sample, by inclusion and exclusion."""
        terms = min(width, bits // 2 + 1, 257)

        def first_terms(count: int) -> Real:
            pairs = (((-1) ** (j + 1) * comb(width, j), 1 - j * self.p) for j in range(1, count + 1))
            return PowerSum.of(pairs)(bits, m)

        if terms == width:
            return first_terms(width)
        one_fits = reals.power(bits, 1 - self.p, m)
        expected = enclosure.rough(reals.multiply(bits, one_fits, width))  # only picks among bounds that all hold
        if 8 * expected > terms:
            # Many survivors are expected. Disjoint errors make one likelier than independent errors would.
            return reals.hull(bits, binomial.any_of(bits, one_fits, width), 1)
        terms = next((odd for odd in range(3, terms, 2) if _is_negligible(expected, odd, bits)), terms)
        return reals.hull(bits, first_terms(terms - 1), first_terms(terms))  # Bonferroni: `terms` is odd

    def describe(self, sizes: Sizes) -> str:
        rest = "the target is 'false', and any other hypothesis is wrong on no mass"
        if self.bad == self.width:
            atoms, each = ("one atom", "which is") if self.bad == 1 else (f"{self.bad} atoms", "each")
            return f"{atoms} of mass {mass_text(self.p)}, {each} the whole error of one hypothesis; {rest}"
        return (
            f"{readable(self.bad)} hypotheses, each wrong on mass {mass_text(self.p)}, in independent blocks of "
            f"{self.width} with disjoint errors; {rest}"
        )
