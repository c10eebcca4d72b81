"""Where a comparison changes its answer as one variable moves: the edge of a premise."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

from pacproofs.core.exact import decimals, enclosure, reals
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.errors import NoValue, TooClose

Gap = Callable[[Rational, int], Real]  # one side minus the other, at a value and a precision
Bracket = tuple[Fraction, Fraction]

WHOLE = (0, 1, 2, 4, 10, 30, 100, 1000, 10**4, 10**6, 10**9, 10**18, 10**60, 10**300)
SMALL = tuple(Fraction(1, 10**k) for k in (1, 2, 3, 6, 12, 40, 300))
NEAR_ONE = (Fraction(1, 2), Fraction(9, 10), 1 - Fraction(1, 10**3), 1 - Fraction(1, 10**12))
WHOLE_PROBES = sorted({*WHOLE, *(-value for value in WHOLE[:-3])})
REAL_PROBES = sorted({*map(Fraction, WHOLE_PROBES), *SMALL, *NEAR_ONE, *(-value for value in SMALL[:3])})
WIDTH = Fraction(1, 10**14)
MOST_EXACT = 10**18  # past this, a whole root too is found only to that share of its size


def roots(gap: Gap, whole: bool, least: int | None = None) -> list[Bracket]:
    """Narrow brackets round the places where the gap changes sign. Some may be missed."""
    if line := _linear_root(gap, whole):
        return [line]
    probes = [*map(Fraction, WHOLE_PROBES)] if whole else REAL_PROBES
    signs = [(value, _sign(gap, value)) for value in probes if least is None or value >= least]
    found = [(value, value) for value, sign in signs if sign == 0]
    for (low, before), (high, after) in pairwise(signs):
        if before != after and 0 not in (before, after) and (whole or None not in (before, after)):
            found.append(_bisect(gap, low, high, before, whole))
    return found


def near(bracket: Bracket, whole: bool) -> Iterator[Rational]:
    """Values at a root and on both sides of it, the more readable first."""
    low, high = bracket
    if whole:
        yield from range(int(low) - 1, int(low) + 2) if low == high else (int(low), int(high))
        return
    yield decimals.simplest(low, high)
    for digits in (3, 12):
        yield decimals.above(high, digits)
        yield decimals.below(low, digits)


def _sign(gap: Gap, value: Rational) -> int | None:
    try:
        exact = value.numerator if value.denominator == 1 else value
        return reals.refine(lambda bits: reals.compare(bits, gap(exact, bits), 0))
    except NoValue:
        return None


def _linear_root(gap: Gap, whole: bool) -> Bracket | None:
    """Most premises are linear in the variable, and then two values give the root."""

    def attempt(bits: int) -> Bracket | None:
        one, two, far = gap(1, bits), gap(2, bits), gap(7, bits)
        slope = reals.subtract(bits, two, one)
        if not enclosure.is_narrow(slope, 40):
            raise TooClose("the slope is lost in a far larger value")
        if not math.isclose(enclosure.rough(reals.subtract(bits, far, one)), 6 * enclosure.rough(slope)):
            return None
        root = reals.subtract(bits, 1, reals.divide(bits, one, slope))
        if not whole:
            return decimals.ends(root)
        low = reals.floor(bits, root)
        return Fraction(low), Fraction(low + (root != low))

    try:
        bracket = reals.refine(attempt)
    except NoValue:
        return None
    if bracket is None:
        return None
    step = 1 if whole else decimals.last_place(bracket[1], 12)
    return bracket if {_sign(gap, bracket[0] - step), _sign(gap, bracket[1] + step)} == {-1, 1} else None


def _bisect(gap: Gap, low: Fraction, high: Fraction, before: int | None, whole: bool) -> Bracket:
    for _ in range(1100 if whole else 64):
        if high - low <= (1 if whole and high <= MOST_EXACT else WIDTH * max(-low, high)):
            break
        middle = (low + high) / 2
        if low > 0 and high > 8 * low:
            middle = low * 2 ** (math.floor(high / low).bit_length() // 2)
        middle = Fraction(math.floor(middle)) if whole else middle
        sign = _sign(gap, middle)
        if sign == 0:
            return middle, middle
        if sign is None and before is not None and high > 10**6:
            return (low, low) if whole else (low, high)  # the edge of what can be computed is not worth finding
        low, high = (middle, high) if sign == before else (low, middle)
    return low, high
