"""Where a comparison changes its answer as one variable moves: the edge of a premise."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

from pacproofs.core.exact import decimals, enclosure, reals
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.errors import NoValue, TooClose

Gap = Callable[[Rational, int], Real]  # one side minus the other, at a value and a precision
Bracket = tuple[Rational, Rational]

# The sign of the gap is looked at in these places, and a root is looked for between neighbours that differ.
WHOLE = (0, 1, 2, 4, 10, 30, 100, 1000, 10**4, 10**6, 10**9, 10**18, 10**60, 10**300)
SMALL = tuple(Fraction(1, 10**k) for k in (1, 2, 3, 6, 12, 40, 300))
NEAR_ONE = (Fraction(1, 2), Fraction(9, 10), 1 - Fraction(1, 10**3), 1 - Fraction(1, 10**12))
WHOLE_PROBES = sorted({*WHOLE, *(-value for value in WHOLE[:-3])})
REAL_PROBES: list[Rational] = sorted({*WHOLE_PROBES, *SMALL, *NEAR_ONE, *(-value for value in SMALL[:3])})

NARROWNESS = 10**14  # a bracket is this many times thinner than its ends are large
LARGEST_EXACT_ROOT = 10**18  # past this, a whole root too is found only so narrowly
HALF = Fraction(1, 2)


def roots(gap: Gap, whole: bool, least: int | None = None) -> list[Bracket]:
    """Return narrow brackets round the places where the gap changes sign. Some may be missed."""
    linear = _linear_root(gap, whole)
    if linear:
        return [linear]
    probes = WHOLE_PROBES if whole else REAL_PROBES
    signs = [(value, _sign(gap, value)) for value in probes if least is None or value >= least]
    brackets = [(value, value) for value, sign in signs if sign == 0]
    for (low, low_sign), (high, high_sign) in pairwise(signs):
        if low_sign == high_sign or 0 in (low_sign, high_sign):
            continue
        # For a whole number, the place where the gap begins to have a value is an edge too.
        if whole or None not in (low_sign, high_sign):
            brackets.append(_bisect(gap, low, high, low_sign, whole))
    return brackets


def near(bracket: Bracket, whole: bool) -> Iterator[Rational]:
    """Yield values at a root and on both sides of it, the more readable first."""
    low, high = bracket
    if not whole:
        yield decimals.simplest(Fraction(low), Fraction(high))
        for digits in (3, 12):
            yield decimals.above(high, digits)
            yield decimals.below(low, digits)
    elif low == high:
        yield from (int(low) - 1, int(low), int(low) + 1)
    else:
        yield from (int(low), int(high))


def _sign(gap: Gap, value: Rational) -> int | None:
    """Return -1, 0 or 1, or None where the gap has no known value."""
    exact = value.numerator if value.denominator == 1 else value
    try:
        return reals.refine(lambda bits: reals.compare(bits, gap(exact, bits), 0))
    except NoValue:
        return None


def _linear_root(gap: Gap, whole: bool) -> Bracket | None:
    """Most premises are linear in the variable, and then two values give the root. A third tests the line."""

    def at_precision(bits: int) -> Bracket | None:
        at_1, at_2, at_7 = gap(1, bits), gap(2, bits), gap(7, bits)
        slope = reals.subtract(bits, at_2, at_1)
        if not enclosure.is_narrow(slope, 40):
            raise TooClose("the slope is lost in a far larger value")
        if not math.isclose(enclosure.rough(reals.subtract(bits, at_7, at_1)), 6 * enclosure.rough(slope)):
            return None
        root = reals.subtract(bits, 1, reals.divide(bits, at_1, slope))
        if not whole:
            return decimals.ends(root)
        low = reals.floor(bits, root)
        high = low if root == low else low + 1
        return low, high

    try:
        bracket = reals.refine(at_precision)
    except NoValue:
        return None
    if bracket is None:
        return None
    low, high = bracket
    step = 1 if whole else decimals.last_place(high, 12)
    changes_sign = {_sign(gap, low - step), _sign(gap, high + step)} == {-1, 1}
    return bracket if changes_sign else None


def _bisect(gap: Gap, low: Rational, high: Rational, low_sign: int | None, whole: bool) -> Bracket:
    for _ in range(1100 if whole else 64):
        is_exact = whole and high <= LARGEST_EXACT_ROOT
        is_narrow = high - low <= 1 if is_exact else (high - low) * NARROWNESS <= max(-low, high)
        if is_narrow:
            break
        if low > 0 and high > low * 8:  # about the geometric mean
            middle = low * (1 << (high // low).bit_length() // 2)
        else:
            middle = (low + high) // 2 if whole else (low + high) * HALF
        sign = _sign(gap, middle)
        if sign == 0:
            return middle, middle
        if sign is None and low_sign is not None and high > 10**6:
            return (low, low) if whole else (low, high)  # the edge of what can be computed is not worth finding
        if sign == low_sign:
            low = middle
        else:
            high = middle
    return low, high
