"""How fine and how large the numbers of a sample may be, so that rounding does not trouble a right learner.

Every coordinate is a short whole number times a power of two. Floating point is then exact on sums and squares
at any scale, and what is left to fear depends on the arithmetic that the class needs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.numbers import ADD, NEGATE, NUMBERS, SUBTRACT
from pacproofs.core.logic.operators import COORDINATE, IF
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.formulas import POINT_X, read_formulas
from pacproofs.models import Model

EXACT_OPERATIONS = (COORDINATE, ADD, SUBTRACT, NEGATE, IF, NUMBERS["abs"], NUMBERS["min"], NUMBERS["max"])


@dataclass(frozen=True)
class Precision:
    bits: int  # that the coordinates of one sample may need, on a common grid
    hair: Fraction = Fraction(1, 2**12)  # how far outside an edge "just outside" is, before scaling
    multiplies: bool = True  # whether a learner multiplies coordinates
    solves: bool = False  # whether it solves for its parameters, with a tolerance or step by step
    is_known: bool = True


ORDER = Precision(bits=49, multiplies=False)  # boxes, intervals and rays: a learner only adds and compares
POWERS = Precision(bits=25)  # discs round the origin: a square has twice the bits
SOLVER = Precision(bits=25, hair=Fraction(1, 16), solves=True)  # half-planes: the perceptron needs a margin
UNKNOWN = Precision(bits=25, is_known=False)  # a model in Python


def precision_of(model: Model) -> Precision:
    wording = model.concepts.wording
    if wording is None:
        return UNKNOWN if model.concepts.python else ORDER
    formulas = read_formulas(wording)
    of_the_point = [term for term in walk(formulas.holds) if term.sort in NUMERIC and POINT_X in term.free]
    inexact = [term for term in of_the_point if term.op not in EXACT_OPERATIONS]
    has_parameter_inside = any(not term.free.isdisjoint(formulas.parameters) for term in inexact)
    if has_parameter_inside and wording.dimension > 1:
        return SOLVER
    return POWERS if inexact else ORDER


def bits_needed(points: Iterable[Point]) -> int:
    """The length of the largest coordinate, in steps of the coarsest grid that holds them all."""
    values = [value for x in points for value in x if value]
    denominator = lcm(*(value.denominator for value in values))
    steps = [abs(value.numerator) * (denominator // value.denominator) for value in values]
    shared_zeros = min(((step & -step).bit_length() - 1 for step in steps), default=0)
    return max(steps, default=0).bit_length() - shared_zeros


def magnitude(points: Iterable[Point]) -> Rational:
    """Of the coordinate that is furthest from 0."""
    values = [value for x in points for value in x]
    return max(max(values), -min(values))


def power_of_two(at_most: Rational) -> Fraction:
    """The largest that is at most this positive number."""
    power = Fraction(2) ** (at_most.numerator.bit_length() - at_most.denominator.bit_length())
    return power if power <= at_most else power / 2
