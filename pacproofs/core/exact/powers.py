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
        if m == 0:
            return sum(self.coefficients.values())
        terms = {weight: count for weight, count in self.coefficients.items() if count and weight}
        if not terms:
            return 0
        if reals.is_short_power(bits, (self.total - 1).bit_length(), m):
            exact = sum(count * weight**m for weight, count in terms.items())
            return reals.tidy(bits, Fraction(exact, self.total**m))
        if m.bit_length() > enclosure.MAX_EXPONENT_BITS:
            raise TooLarge("a power is too large to compute")
        top = max(terms)
        scaled: Real  # the sum, divided by its largest power
        if len(terms) == 1:
            scaled = terms[top]
        elif m.bit_length() <= MOST_SQUARINGS:
            scaled = _scaled_sum(terms, top, m, bits)
        else:
            scaled = _far_sum(terms, top, m, bits)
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
    digits = f"{m:b}"[1:]  # square for each binary digit after the first, and multiply for each 1
    result = 0
    for weight, count in terms.items():
        if weight == top:  # the base is exactly 1
            result += count << places
            continue
        base = value = (weight << places) // top
        for digit in digits:
            value = value * value >> places
            if digit == "1":
                value = value * base >> places
            if not value:
                break
        result += count * value
    return enclosure.dyadic(result - slack, result + slack, -places)
