"""Sums of m-th powers, the form that the probability of an event about m draws takes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.errors import TooLarge

MOST_SQUARINGS = 200


@dataclass(frozen=True)
class PowerSum:
    """The function of m that adds up `coefficient * (weight / total) ** m`, with 0 ** 0 = 1."""

    coefficients: Mapping[int, int]  # by weight
    total: int

    @classmethod
    def of(cls, terms: Iterable[tuple[int, Rational]]) -> "PowerSum":
        """From pairs of a coefficient and a base."""
        pairs = list(terms)
        total = lcm(*(base.denominator for _, base in pairs))
        grouped: dict[int, int] = defaultdict(int)
        for coefficient, base in pairs:
            grouped[base.numerator * (total // base.denominator)] += coefficient
        return cls({weight: count for weight, count in grouped.items() if count}, total)

    def complement(self) -> "PowerSum":
        """One minus this."""
        negated = {weight: -count for weight, count in self.coefficients.items()}
        return PowerSum({**negated, self.total: 1 + negated.get(self.total, 0)}, self.total)

    def __call__(self, bits: int, m: int) -> Real:
        """An exact value where that is short, and otherwise an enclosure in about log(m) steps."""
        terms = {weight: count for weight, count in self.coefficients.items() if count and (weight or not m)}
        if not terms or not m:
            return sum(terms.values())
        # The first precision is the one that is run most, so it builds only very short integers.
        if m * (self.total - 1).bit_length() <= (256 if bits < reals.PRECISIONS[1] else reals.exact_bits(bits)):
            exact = sum(count * weight**m for weight, count in terms.items())
            return reals.tidy(bits, Fraction(exact, self.total**m))
        if m.bit_length() > enclosure.MAX_EXPONENT_BITS:
            raise TooLarge("a power is too large to compute")
        top = max(terms)
        if len(terms) == 1:
            return reals.multiply(bits, terms[top], reals.power(bits, Fraction(top, self.total), m))
        scaled = _scaled_sum(terms, top, m, bits) if m.bit_length() <= MOST_SQUARINGS else _far_sum(terms, top, m, bits)
        return reals.multiply(bits, scaled, reals.power(bits, Fraction(top, self.total), m))


def _far_sum(terms: Mapping[int, int], top: int, m: int, bits: int) -> Real:
    """The same sum as `_scaled_sum`, by logarithms."""
    bits += sum(map(abs, terms.values())).bit_length()
    result: Real = 0
    for weight, count in terms.items():
        result = reals.add(bits, result, reals.multiply(bits, count, reals.power(bits, Fraction(weight, top), m)))
    return result


def _scaled_sum(terms: Mapping[int, int], top: int, m: int, bits: int) -> Real:
    """Enclose the sum of `count * (weight / top) ** m` in fixed point.

    Each product is rounded down by less than one unit, and a square at most doubles an earlier
    error, so a power falls short by less than 4m units.
    """
    slack = 4 * m * sum(map(abs, terms.values()))
    places = bits + slack.bit_length()
    steps = bin(m)[3:]
    result = 0
    for weight, count in terms.items():
        base = value = (weight << places) // top
        for step in steps if weight < top else ():
            value = value * value >> places
            if step == "1":
                value = value * base >> places
            if not value:
                break
        result += count * value
    return enclosure.dyadic(result - slack, result + slack, -places)
