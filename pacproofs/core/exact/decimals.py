"""Numbers as people read them, and the nearby numbers that are easiest to read."""

import math
from contextlib import suppress
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.errors import TooLarge
from pacproofs.support.reading import Reading

LONGEST_DECIMAL = 100


def approximate(value: Real, digits: int = 6) -> str:
    return enclosure.digits(enclosure.enclose(value, 8 * digits), digits).replace(".0e", "e").removesuffix(".0")


def exact_text(value: Rational) -> str:
    """A decimal if a short one is exact, and otherwise a fraction."""
    if value.denominator == 1 or 10**LONGEST_DECIMAL % value.denominator:
        return str(value)
    scaled = value.numerator * (10**LONGEST_DECIMAL // value.denominator)
    decimal = Decimal(f"{scaled}e-{LONGEST_DECIMAL}").normalize(Context(prec=MAX_PREC))
    return format(decimal, "f" if decimal.adjusted() > -9 else "e")


def reading(value: Real, digits: int = 6) -> Reading:
    """Choose how to show a value: exactly if that is short, by its ends if it is known roughly, or else rounded."""
    if not isinstance(value, Interval) and reals.length(value) <= 4 * LONGEST_DECIMAL:
        text = exact_text(value)
        is_fraction = "/" in text
        if is_fraction and len(text) <= 24:
            return Reading(exact=text, rounded=approximate(value, digits))
        if not is_fraction and len(text) <= max(20, 2 * digits):
            return Reading(exact=text)
    if isinstance(value, Interval) and not enclosure.is_narrow(value, 20):
        with suppress(TooLarge):
            low, high = ends(value)
            least = approximate(below(low, digits) if low else 0, digits)
            most = approximate(above(high, digits), digits)
            return Reading(least=least, most=None if high == 1 else most)
    return Reading(rounded=approximate(value, digits))


def readable(value: Real, digits: int = 6) -> str:
    """The exact value if it is short, with its decimal beside a fraction. `~` marks a rounded value."""
    return str(reading(value, digits))


def mass_text(mass: Rational) -> str:
    """Write a decimal mass with all its digits, since a hard one differs from a threshold only in the last of them."""
    is_decimal = "/" not in exact_text(mass)
    return readable(mass, LONGEST_DECIMAL // 2) if is_decimal else readable(mass)


def ends(value: Real) -> tuple[Fraction, Fraction]:
    """Rationals below and above the value."""
    return enclosure.endpoints(value) if isinstance(value, Interval) else (Fraction(value), Fraction(value))


def last_place(value: Rational, digits: int) -> Fraction:
    """The unit of the last of the first `digits` significant digits."""
    return Fraction(*_last_place(value, digits))


def _last_place(value: Rational, digits: int) -> tuple[int, int]:
    """Its numerator and its denominator, which are quicker to work with."""
    if not value:
        return 1, 10**digits
    exponent = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator)) + 1 - digits
    return 10 ** max(exponent, 0), 10 ** max(-exponent, 0)


def above(value: Rational, digits: int) -> Fraction:
    """The least decimal of so many significant digits that is strictly above the value."""
    top, bottom = _last_place(value, digits)
    units = value.numerator * bottom // (value.denominator * top)
    return Fraction((units + 1) * top, bottom)


def below(value: Rational, digits: int) -> Fraction:
    return -above(-value, digits)


def simplest(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator from `low` to `high`, by continued fractions."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest(-high, -low)
    wholes = []
    while math.ceil(low) > high:
        wholes.append(math.floor(low))
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    value = Fraction(math.ceil(low))
    for whole in reversed(wholes):
        value = whole + 1 / value
    return value
