"""Intervals that really enclose. This is the only module that touches mpmath.

An endpoint is a raw mpmath number: a dyadic rational with an unbounded exponent. mpmath rounds
+, -, * and / in the direction asked. Its exp and ln can be off in the last place, so they get
32 guard bits and are then widened. Precision is always passed, never global.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from mpmath import libmp

from pacproofs.errors import TooLarge

GUARD_BITS = 32
MAX_EXPONENT_BITS = 4096  # exp(x) is refused past |x| = 2**4096
MAX_RATIONAL_BITS = 1 << 20
_WIDTH = 3  # an endpoint is a sign, a mantissa, an exponent, and the number of bits in the mantissa


class Logarithm(NamedTuple):
    """Exactly `factor * ln(of) ** power`, where `power` is 1 or -1."""

    factor: Fraction
    of: Fraction
    power: int


class Interval(NamedTuple):
    """Some real number between `low` and `high`. `form`, if known, says which."""

    low: Any
    high: Any
    form: Logarithm | None = None


def length(a: int | Fraction) -> int:
    """The number of bits in its numerator or its denominator, whichever is longer."""
    return (abs(a.numerator) | a.denominator).bit_length()


def enclose(value: int | Fraction | Interval, bits: int) -> Interval:
    """Round outwards to `bits` significant bits."""
    if not isinstance(value, Interval):
        return ratio(value.numerator, value.denominator, bits)
    low, high, form = value
    if low[_WIDTH] > bits or high[_WIDTH] > bits:
        return Interval(libmp.mpf_pos(low, bits, "f"), libmp.mpf_pos(high, bits, "c"))
    return Interval(low, high) if form else value


@lru_cache(maxsize=256)
def ratio(top: int, bottom: int, bits: int) -> Interval:
    """Enclose `top / bottom`, for a positive `bottom`. They need not be in lowest terms."""
    exponent = top.bit_length() - bottom.bit_length() - bits - 2  # which leaves the quotient more than `bits` bits
    low, remainder = divmod(top, bottom << exponent) if exponent >= 0 else divmod(top << -exponent, bottom)
    high = low + 1 if remainder else low
    return Interval(libmp.from_man_exp(low, exponent, bits, "f"), libmp.from_man_exp(high, exponent, bits, "c"))


def dyadic(low: int, high: int, exponent: int) -> Interval:
    """The interval from `low * 2**exponent` to `high * 2**exponent`."""
    return Interval(libmp.from_man_exp(low, exponent), libmp.from_man_exp(high, exponent))


def span(first: Interval, last: Interval) -> Interval:
    """From the low end of `first` to the high end of `last`."""
    return Interval(first.low, last.high)


def least(a: Interval, b: Interval) -> Interval:
    low = a.low if libmp.mpf_lt(a.low, b.low) else b.low
    high = a.high if libmp.mpf_lt(a.high, b.high) else b.high
    return Interval(low, high)


def add(a: Interval, b: Interval, bits: int, form: Logarithm | None = None) -> Interval:
    """`form` is that of the result, here and below."""
    return Interval(libmp.mpf_add(a.low, b.low, bits, "f"), libmp.mpf_add(a.high, b.high, bits, "c"), form)


def negate(a: Interval, form: Logarithm | None = None) -> Interval:
    return Interval(libmp.mpf_neg(a.high), libmp.mpf_neg(a.low), form)


def multiply(a: Interval, b: Interval, bits: int, form: Logarithm | None = None) -> Interval:
    low, high = libmp.mpi_mul(a[:2], b[:2], bits)
    return Interval(low, high, form)


def divide(a: Interval, b: Interval, bits: int) -> Interval:
    """The caller has shown that `b` excludes zero."""
    return Interval(*libmp.mpi_div(a[:2], b[:2], bits))


def power(a: Interval, exponent: int, bits: int) -> Interval:
    """`a ** exponent`, for a positive exponent."""
    if exponent.bit_length() > MAX_EXPONENT_BITS:
        raise TooLarge("a power is too large to compute")
    return Interval(*libmp.mpi_pow_int(a[:2], exponent, bits))


def exp(a: Interval, bits: int) -> Interval:
    if whole_bits(a) > MAX_EXPONENT_BITS:
        raise TooLarge("a power is too large to compute")
    return _increasing(libmp.mpf_exp, a, bits)


def ln(a: Interval, bits: int) -> Interval:
    """The caller has shown that `a` is positive."""
    return _increasing(libmp.mpf_log, a, bits)


def sqrt(a: Interval, bits: int) -> Interval:
    """The caller has shown that `a` is positive."""
    return _increasing(libmp.mpf_sqrt, a, bits)


@lru_cache(maxsize=16)
def pi(bits: int) -> Interval:
    return _increasing(lambda _, precision, rounding: libmp.mpf_pi(precision, rounding), enclose(0, bits), bits)


@lru_cache(maxsize=1024)
def _increasing(function: Callable[..., Any], a: Interval, bits: int) -> Interval:
    """Enclose an increasing function of mpmath's: apply it to each end, and widen the result by its possible error."""
    # mpmath's ln can be grossly wrong on an operand wider than the working precision.
    a = enclose(a, bits)
    low, high = function(a.low, bits + GUARD_BITS, "f"), function(a.high, bits + GUARD_BITS, "c")
    return Interval(
        libmp.mpf_sub(low, libmp.mpf_shift(libmp.mpf_abs(low), -bits), bits, "f"),
        libmp.mpf_add(high, libmp.mpf_shift(libmp.mpf_abs(high), -bits), bits, "c"),
    )


def order(a: Interval, b: Interval) -> int | None:
    """-1, 0 or 1 as `a` is below, equal to or above `b`; None if the intervals cannot tell."""
    if libmp.mpf_lt(a.high, b.low):
        return -1
    if libmp.mpf_lt(b.high, a.low):
        return 1
    return 0 if a.low == a.high == b.low == b.high else None


def endpoints(a: Interval) -> tuple[Fraction, Fraction]:
    if max(abs(_magnitude(a.low)), abs(_magnitude(a.high))) > MAX_RATIONAL_BITS:
        raise TooLarge("a number has too many digits")
    low, high = (Fraction(*map(int, libmp.to_rational(end))) for end in a[:2])
    return low, high


def floors(a: Interval) -> tuple[int, int]:
    """The floor of each end."""
    if whole_bits(a) > MAX_RATIONAL_BITS:
        raise TooLarge("a number has too many digits")
    return int(libmp.to_int(a.low, "f")), int(libmp.to_int(a.high, "f"))


def digits(a: Interval, count: int) -> str:
    """A decimal approximation, for people to read."""
    return str(libmp.to_str(libmp.mpi_mid(a[:2], 8 * count), count, min_fixed=-5, max_fixed=count + 1))


def rough(value: int | Fraction | Interval) -> float:
    """A float near the value, for steering a search or drawing a curve. It never decides a verdict."""
    return float(libmp.to_float(libmp.mpi_mid(enclose(value, 64)[:2], 64)))


def rough_log(value: int | Fraction | Interval) -> float:
    """Likewise its logarithm, for a positive value that may be far too small for a float."""
    _, mantissa, exponent, _ = libmp.mpi_mid(enclose(value, 64)[:2], 64)
    return math.log(mantissa) + math.log(2) * max(-(10**300), min(int(exponent), 10**300))


def doubles(value: int | Fraction | Interval) -> tuple[float, float]:
    """The nearest double to each end."""
    if not isinstance(value, Interval):
        return float(value), float(value)
    return _nearest_double(value.low), _nearest_double(value.high)


def _nearest_double(end: Any) -> float:
    if _magnitude(end) < -1100:  # it is below every double, and may be too long to write as a fraction
        return 0.0
    exact, _ = endpoints(Interval(end, end))
    return float(exact)


def is_narrow(value: int | Fraction | Interval, bits: int = 50) -> bool:
    """Whether its ends agree to about so many bits."""
    if not isinstance(value, Interval) or value.low == value.high:
        return True
    return _magnitude(libmp.mpf_sub(value.high, value.low, 8, "c")) < _magnitude(value.high) - bits


def whole_bits(a: Interval) -> int:
    """The most bits that a number in it has before the point."""
    return max(0, _magnitude(a.low), _magnitude(a.high))


def _magnitude(end: Any) -> int:
    """The least n for which the endpoint is below 2**n in absolute value, or 0 for zero."""
    _, _, exponent, length = end
    return int(exponent + length)
