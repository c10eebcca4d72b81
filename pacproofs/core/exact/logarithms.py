"""Exact identities between logarithms of rationals.

No enclosure can show that ln(0.64) / ln(0.8) is 2, and sample sizes land on such ties.
"""

import math
from fractions import Fraction

from pacproofs.core.exact.enclosure import Logarithm, length

MAX_FORM_BITS = 1 << 15  # past this length of its rationals, the exact form of a logarithm is dropped


def scale(a: Logarithm | None, factor: int | Fraction) -> Logarithm | None:
    return Logarithm(a.factor * factor, a.of, a.power) if a and length(a.factor) < MAX_FORM_BITS else None


def invert(a: Logarithm | None) -> Logarithm | None:
    return Logarithm(1 / a.factor, a.of, -a.power) if a else None


def add(a: Logarithm | None, b: Logarithm | None) -> Logarithm | None:
    """p ln(x) + q ln(y) as one logarithm, unless that takes a huge power."""
    if not a or not b or a.power != 1 or b.power != 1:
        return None
    p, q = (a.factor / b.factor).as_integer_ratio()
    if abs(p) * length(a.of) + q * length(b.of) > MAX_FORM_BITS:
        return None
    return Logarithm(b.factor / q, a.of**p * b.of**q, 1)


def quotient(a: Logarithm | None, b: Logarithm | None) -> Fraction | None:
    """a / b, if that is shown to be rational."""
    if not a or not b or a.power != b.power:
        return None
    ratio = _log_ratio(a.of, b.of)
    return None if ratio is None else a.factor / b.factor * ratio**a.power


def _log_ratio(x: Fraction, y: Fraction) -> Fraction | None:
    """ln(x) / ln(y) is p/q just when x = r**p and y = r**q. A float proposes p/q; integers confirm it."""
    x_top, y_top = max(x.as_integer_ratio()), max(y.as_integer_ratio())
    if math.gcd(x_top, y_top) == 1:  # so they are not powers of one number
        return None
    sign = 1 if (x > 1) == (y > 1) else -1
    x, y = max(x, 1 / x), max(y, 1 / y)
    guess = Fraction(math.log(x_top) / math.log(y_top)).limit_denominator(length(y))
    base = root(y, guess.denominator)
    if base is None or guess.numerator * (length(base) - 1) > length(x):
        return None
    return sign * guess if base**guess.numerator == x else None


def root(x: Fraction, degree: int) -> Fraction | None:
    """The positive root of a positive x, if it is rational."""
    if x == 1 or degree == 1:
        return x
    if degree > length(x):
        return None
    guess = Fraction(_whole_root(x.numerator, degree), _whole_root(x.denominator, degree))
    return guess if guess**degree == x else None


def _whole_root(n: int, degree: int) -> int:
    """The floor of the root, by Newton's method from above."""
    root_bits = (n.bit_length() + degree - 1) // degree
    guess = 1 << root_bits
    while True:
        better = ((degree - 1) * guess + n // guess ** (degree - 1)) // degree
        if better >= guess:
            return guess
        guess = better
