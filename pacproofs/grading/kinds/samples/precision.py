"""How fine and how large the numbers of a sample may be, so that rounding does not trouble a right learner.

Every coordinate is a short whole number times a power of two. Floating point is then exact on sums and squares
at any scale, and what is left to fear depends on the arithmetic that the class needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from pacproofs.core.exact.reals import Rational
from pacproofs.core.probability.distribution import Point
from pacproofs.models.concept_class import Arithmetic


@dataclass(frozen=True)
class Precision:
    bits: int  # that the coordinates of one sample may need, on a common grid
    hair: Fraction = Fraction(1, 2**12)  # how far outside an edge "just outside" is, before scaling
    multiplies: bool = True  # whether a learner multiplies coordinates
    solves: bool = False  # whether it solves for its parameters, with a tolerance or step by step
    is_known: bool = True


PRECISIONS = {
    Arithmetic.ORDER: Precision(bits=49, multiplies=False),
    Arithmetic.POWERS: Precision(bits=25),  # a square has twice the bits
    Arithmetic.SOLVER: Precision(bits=25, hair=Fraction(1, 16), solves=True),  # the perceptron needs a margin
    Arithmetic.UNKNOWN: Precision(bits=25, is_known=False),
}


def bits_needed(points: Iterable[Point]) -> int:
    """Return the length of the largest coordinate, in steps of the coarsest grid that holds them all."""
    values = [value for x in points for value in x if value]
    denominator = lcm(*(value.denominator for value in values))
    steps = [abs(value.numerator) * (denominator // value.denominator) for value in values]
    shared_zeros = min(((step & -step).bit_length() - 1 for step in steps), default=0)
    return max(steps, default=0).bit_length() - shared_zeros


def magnitude(points: Iterable[Point]) -> Rational:
    """Return the size of the coordinate that is furthest from 0."""
    values = [value for x in points for value in x]
    return max(max(values), -min(values))


def power_of_two(at_most: Rational) -> Fraction:
    """Return the largest power of two that is at most this positive number."""
    power = Fraction(2) ** (at_most.numerator.bit_length() - at_most.denominator.bit_length())
    return power if power <= at_most else power / 2
