"""Arithmetic that stays rational while it can, and encloses when it cannot.

Every function takes the precision first. A rational result longer than `exact_bits(bits)` is
enclosed instead, so a higher precision also settles more ties.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from pacproofs.core.exact import enclosure, logarithms
from pacproofs.core.exact.enclosure import Interval, Logarithm, enclose
from pacproofs.errors import TooClose, TooLarge, Undefined

Rational = int | Fraction
Real = int | Fraction | Interval
T = TypeVar("T")

PRECISIONS = (64, 256, 1024, 4096)
ONE, HALF = Fraction(1), Fraction(1, 2)

length = enclosure.length


def exact_bits(bits: int) -> int:
    """The length of the longest rational that is kept exact at this precision."""
    return 64 * bits


def refine(attempt: Callable[[int], T]) -> T:
    """Run `attempt` at ever higher precision, until its comparisons are decided."""
    for bits in PRECISIONS[:-1]:
        try:
            return attempt(bits)
        except TooClose:
            continue
    return attempt(PRECISIONS[-1])


def is_short_power(bits: int, base_length: int, exponent: int) -> bool:
    """Whether to compute such a power exactly. The first precision is run most, so it builds only short integers."""
    most = 256 if bits < PRECISIONS[1] else exact_bits(bits)
    return base_length * exponent <= most


def tidy(bits: int, a: Rational) -> Real:
    """Return a whole number as an int, and enclose a rational that is too long to keep exact."""
    top, bottom = a.numerator, a.denominator
    most = exact_bits(bits)
    if top.bit_length() > most or bottom.bit_length() > most:
        return enclose(a, bits)
    return top if bottom == 1 else a


def compare(bits: int, a: Real, b: Real) -> int:
    """The sign of a - b. Raises TooClose rather than guess."""
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        left, right = a.numerator * b.denominator, b.numerator * a.denominator
        if left == right:
            return 0
        return -1 if left < right else 1
    sign = enclosure.order(enclose(a, bits), enclose(b, bits))
    if sign is not None:
        return sign
    if isinstance(a, Interval) and isinstance(b, Interval) and logarithms.quotient(a.form, b.form) == 1:
        return 0
    raise TooClose(f"two values agree to {bits} bits, but were not shown to be equal")


def add(bits: int, a: Real, b: Real) -> Real:
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        return tidy(bits, a + b)
    if a == 0:
        return b
    if b == 0:
        return a
    form = logarithms.add(a.form, b.form) if isinstance(a, Interval) and isinstance(b, Interval) else None
    if form and form.of == 1:
        return 0
    return enclosure.add(enclose(a, bits), enclose(b, bits), bits, form)


def total(bits: int, values: Iterable[Real]) -> Real:
    """Their sum. The rationals are added over one denominator, which is reduced only when it grows long."""
    enclosed: Real = 0
    top, bottom = 0, 1
    for value in values:
        if isinstance(value, Interval):
            enclosed = add(bits, enclosed, value)
            continue
        denominator = value.denominator
        common = math.gcd(bottom, denominator)
        top = top * (denominator // common) + value.numerator * (bottom // common)
        bottom *= denominator // common
        if bottom.bit_length() > exact_bits(bits):
            so_far = tidy(bits, Fraction(top, bottom))
            if isinstance(so_far, Interval):
                enclosed, so_far = add(bits, enclosed, so_far), 0
            top, bottom = so_far.numerator, so_far.denominator
    exact = tidy(bits, top if bottom == 1 else Fraction(top, bottom))
    return add(bits, enclosed, exact) if enclosed else exact


def negate(bits: int, a: Real) -> Real:
    if isinstance(a, Interval):
        return enclosure.negate(a, logarithms.scale(a.form, -1))
    return -a


def subtract(bits: int, a: Real, b: Real) -> Real:
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        return tidy(bits, a - b)
    return add(bits, a, negate(bits, b))


def multiply(bits: int, a: Real, b: Real) -> Real:
    if not isinstance(a, Interval):
        return multiply(bits, b, a) if isinstance(b, Interval) else tidy(bits, a * b)
    if b == 0:
        return 0
    if not isinstance(b, Interval):
        return enclosure.multiply(a, enclose(b, bits), bits, logarithms.scale(a.form, b))
    exact = logarithms.quotient(a.form, logarithms.invert(b.form)) if a.form else None
    return enclosure.multiply(a, enclose(b, bits), bits) if exact is None else tidy(bits, exact)


def divide(bits: int, a: Real, b: Real) -> Real:
    if compare(bits, b, 0) == 0:
        raise Undefined("it divides by zero")
    if isinstance(b, Interval):
        low, high, _ = enclosure.divide(enclose(1, bits), b, bits)
        return multiply(bits, a, Interval(low, high, logarithms.invert(b.form)))
    if isinstance(a, Interval):
        return multiply(bits, a, Fraction(b.denominator, b.numerator))
    if not isinstance(a, int):
        return tidy(bits, a / b)
    return tidy(bits, Fraction(a * b.denominator, b.numerator))


def power(bits: int, a: Real, b: Real) -> Real:
    """a ** b, where 0 ** 0 is 1 and a negative base needs a whole exponent."""
    if not isinstance(b, Interval) and b.denominator == 1:
        return _whole_power(bits, a, b.numerator)
    sign = compare(bits, a, 0)
    if sign < 0:
        return _whole_power(bits, a, whole(bits, b, "the exponent of a negative number"))
    if sign == 0:
        return _whole_power(bits, 0, compare(bits, b, 0))
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        root = logarithms.root(Fraction(a), b.denominator)
        if root is not None:
            return _whole_power(bits, root, b.numerator)
    if b == HALF:
        return enclosure.sqrt(enclose(a, bits), bits)
    return exp(bits, multiply(bits, b, ln(bits, a)))


def _whole_power(bits: int, a: Real, exponent: int) -> Real:
    if exponent < 0:
        return divide(bits, 1, _whole_power(bits, a, -exponent))
    if exponent == 0:
        return 1
    if not isinstance(a, Interval):
        base_length = length(a)
        if base_length == 1:  # it is 0, 1 or -1
            return a if exponent % 2 else multiply(bits, a, a)
        if (base_length - 1) * exponent <= exact_bits(bits):
            return tidy(bits, a**exponent)
    # The relative error of the base grows with the exponent.
    wide = bits + min(exponent.bit_length(), enclosure.MAX_EXPONENT_BITS)
    if exponent.bit_length() > 32 and compare(bits, a, 0) > 0:  # cheaper than so many squarings
        wide += -wide % 64  # so that exponents of about one length share the logarithm
        logarithm = enclosure.multiply(enclosure.ln(enclose(a, wide), wide), enclose(exponent, wide), wide)
        return enclosure.exp(logarithm, min(wide, bits + enclosure.GUARD_BITS + enclosure.whole_bits(logarithm)))
    return enclosure.power(enclose(a, wide), exponent, bits)


def exp(bits: int, a: Real) -> Real:
    if a == 0:
        return 1
    if isinstance(a, Interval) and a.form and a.form.power == 1 and a.form.factor.denominator == 1:
        return _whole_power(bits, a.form.of, a.form.factor.numerator)
    return enclosure.exp(enclose(a, bits), bits)


def ln(bits: int, a: Real) -> Real:
    if compare(bits, a, 0) <= 0:
        raise Undefined("it takes the logarithm of a number that is not positive")
    if a == 1:
        return 0
    low, high, _ = enclosure.ln(enclose(a, bits), bits)
    return Interval(low, high, None if isinstance(a, Interval) else Logarithm(ONE, Fraction(a), 1))


def log(bits: int, a: Real, base: int) -> Real:
    return divide(bits, ln(bits, a), ln(bits, base))


def sqrt(bits: int, a: Real) -> Real:
    if compare(bits, a, 0) < 0:
        raise Undefined("it takes the square root of a negative number")
    return power(bits, a, HALF)


def floor(bits: int, a: Real) -> int:
    if not isinstance(a, Interval):
        return math.floor(a)
    low, high = enclosure.floors(a)
    if low != high:
        raise TooClose(f"a value is too near a whole number to round at {bits} bits")
    return low


def ceil(bits: int, a: Real) -> int:
    return -floor(bits, negate(bits, a))


def absolute(bits: int, a: Real) -> Real:
    try:
        return negate(bits, a) if compare(bits, a, 0) < 0 else a
    except TooClose:
        return hull(bits, 0, greatest(bits, a, negate(bits, a)))


def least(bits: int, a: Real, b: Real) -> Real:
    try:
        return a if compare(bits, a, b) <= 0 else b
    except TooClose:
        return enclosure.least(enclose(a, bits), enclose(b, bits))


def greatest(bits: int, a: Real, b: Real) -> Real:
    return negate(bits, least(bits, negate(bits, a), negate(bits, b)))


def hull(bits: int, low: Real, high: Real) -> Real:
    """Some number that is known to be at least `low` and at most `high`."""
    if not isinstance(low, Interval) and low == high:
        return low
    return enclosure.span(enclose(low, bits), enclose(high, bits))


def clamped(bits: int, chance: Real) -> Real:
    """An enclosure of a probability, without its parts below 0 and above 1."""
    return greatest(bits, least(bits, chance, 1), 0)


def is_whole(bits: int, a: Real) -> bool:
    return compare(bits, floor(bits, a), a) == 0


def whole(bits: int, a: Real, what: str) -> int:
    if isinstance(a, int):
        return a
    if not is_whole(bits, a):
        raise Undefined(f"{what} is not a whole number")
    return floor(bits, a)


def factorial(bits: int, a: Real) -> Real:
    n = whole(bits, a, "the argument of factorial")
    if n < 0:
        raise Undefined("it takes the factorial of a negative number")
    if n <= exact_bits(bits) // 8:
        return tidy(bits, math.factorial(n))
    # Stirling's formula, whose remainder lies between 1/(12n + 1) and 1/(12n) (Robbins).
    remainder = enclosure.span(enclose(Fraction(1, 12 * n + 1), bits), enclose(Fraction(1, 12 * n), bits))
    main = exp(bits, add(bits, multiply(bits, n, subtract(bits, ln(bits, n), 1)), remainder))
    return multiply(bits, sqrt(bits, multiply(bits, 2 * n, enclosure.pi(bits))), main)


@lru_cache(maxsize=1 << 10)
def binomial(bits: int, a: Real, b: Real) -> Real:
    n, k = whole(bits, a, "an argument of binomial"), whole(bits, b, "an argument of binomial")
    if n < 0 or k < 0:
        raise Undefined("it takes binomial of a negative number")
    if min(k, n - k) * n.bit_length() > exact_bits(PRECISIONS[-1]):
        raise TooLarge("a binomial coefficient is too large to compute")
    if k > n:
        return 0
    k = min(k, n - k)
    if k * (n.bit_length() - 1 - k.bit_length()) > exact_bits(bits):  # it is at least (n/k)**k, so too long to keep
        return enclose(_long_binomial(n, k, bits + enclosure.GUARD_BITS), bits)
    return tidy(bits, math.comb(n, k))


@lru_cache(maxsize=64)
def _long_binomial(n: int, k: int, bits: int) -> Interval:
    """Enclose it by way of an earlier one in its row, which the terms of a sum along that row then share."""
    if k == 0:
        return enclose(1, bits)
    earlier = k & (k - 1)  # k without its lowest binary 1
    growth = enclosure.ratio(math.perm(n - earlier, k - earlier), math.perm(k, k - earlier), bits)
    return enclosure.multiply(_long_binomial(n, earlier, bits), growth, bits)
