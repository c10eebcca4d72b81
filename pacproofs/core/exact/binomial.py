"""The chance that an event happens so many times in m draws, for m of any size.

A short sum is exact. A longer one is added up from its largest term, and what is left is enclosed. Where
even that takes too many terms, the sum lies between two values of the normal law.
"""

from fractions import Fraction
from functools import lru_cache
from math import comb

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.enclosure import Interval, enclose
from pacproofs.core.exact.reals import Real

STIRLING_FROM = 64
TERMS_PER_BIT = 8
COST = 40  # of one chance, in turns of a loop


def between(bits: int, m: int, p: Fraction, low: int, high: int) -> Real:
    """Pr(low <= Binomial(m, p) <= high).

    >>> between(64, 4, Fraction(1, 2), 1, 2)
    Fraction(5, 8)
    """
    low, high = max(low, 0), min(high, m)
    if low > high:
        return 0
    if p in (0, 1):  # the count is certain
        return 1 if low <= m * p <= high else 0
    if (low, high) == (0, m):
        return 1
    if m <= 4 * bits and reals.is_short_power(bits, reals.length(p), m):
        return reals.tidy(bits, _exact(m, p, low, high))
    if low == high:
        return _point(bits, m, p, low)
    if low > m * p:  # count the misses instead, so that the range starts below the mean
        p, low, high = 1 - p, m - high, m - low
    if high < m * p:
        up_to_high = _tail(bits, m, p, high)
    else:
        up_to_high = reals.subtract(bits, 1, _tail(bits, m, 1 - p, m - high - 1))
    return reals.clamped(bits, reals.subtract(bits, up_to_high, _tail(bits, m, p, low - 1)))


def _exact(m: int, p: Fraction, low: int, high: int) -> Fraction:
    if 2 * (high - low) > m:  # the rest has fewer terms
        return 1 - _exact(m, p, 0, low - 1) - _exact(m, 1 - p, 0, m - high - 1)
    yes, no = p.numerator, p.denominator - p.numerator
    term, total = comb(m, low) * yes**low * no ** (m - low), 0
    for j in range(low, high + 1):
        total += term
        term = term * (m - j) * yes // ((j + 1) * no)
    return Fraction(total, p.denominator**m)


@lru_cache(maxsize=1 << 10)
def _tail(bits: int, m: int, p: Fraction, j: int) -> Real:
    """Pr(Binomial(m, p) <= j), for j below the mean. Going down from j, each ratio of terms is less than the last."""
    if j < 0:
        return 0
    most_terms, yes, no = TERMS_PER_BIT * bits, p.numerator, p.denominator - p.numerator
    first_ratio = Fraction(j * no, (m - j + 1) * yes)
    if (
        j > most_terms and most_terms * (1 - first_ratio) + most_terms**2 / (2 * m * p * (1 - p)) < 16
    ):  # the terms fall too slowly
        ends = _normal(bits, m, p, j), _normal(bits, m, p, j + 1)
        return reals.hull(bits, *ends)
    places = bits + 32
    term = total = 1 << places
    i, last = j, max(0, j - most_terms)
    above, below = i * no, (m - i + 1) * yes  # their ratio is that of the next term to this one
    while i > last and term >= 1 << 32:
        term = term * above // below
        total += term
        i, above, below = i - 1, above - no, below + yes
    # Each term was rounded down by less than one unit more than the last, and the rest is below a geometric series.
    rest = (term + j - i) * above // (below - above) + 1
    return reals.multiply(bits, _point(bits, m, p, j), enclosure.dyadic(total, total + (j - i) ** 2 + rest, -places))


def _point(bits: int, m: int, p: Fraction, j: int) -> Real:
    """Pr(Binomial(m, p) = j). Far from both ends it comes from Stirling's series, without the binomial coefficient."""
    if min(j, m - j) < STIRLING_FROM:
        powers = reals.multiply(bits, reals.power(bits, p, j), reals.power(bits, 1 - p, m - j))
        return reals.multiply(bits, comb(m, j), powers)
    rest = reals.subtract(bits, _stirling(bits, m), reals.add(bits, _stirling(bits, j), _stirling(bits, m - j)))
    spread = reals.multiply(bits, Fraction(2 * j * (m - j), m), enclosure.pi(bits))
    height = reals.exp(bits, reals.subtract(bits, rest, _divergence(bits, m, p, j)))
    return reals.divide(bits, height, reals.sqrt(bits, spread))


@lru_cache(maxsize=256)
def _stirling(bits: int, n: int) -> Real:
    """ln(n!) - ln(sqrt(2 pi n) (n/e)**n). It lies between any two successive sums of its series."""
    high = Fraction(420 * n**4 - 14 * n**2 + 4, 5040 * n**5)
    return reals.hull(bits, high - Fraction(1, 1680 * n**7), high)


def _divergence(bits: int, m: int, p: Fraction, j: int) -> Interval:
    """m times the relative entropy of j/m to p. Its two terms nearly cancel, so they need the digits of m as well."""
    wide = bits + m.bit_length()
    yes, total = p.as_integer_ratio()

    def part(count: int, weight: int) -> Interval:
        over_its_mean = enclosure.ratio(count * total, m * weight, wide)
        return enclosure.multiply(enclose(count, wide), enclosure.ln(over_its_mean, wide), wide)

    return enclosure.add(part(j, yes), part(m - j, total - yes), bits)


def _normal(bits: int, m: int, p: Fraction, j: int) -> Real:
    """A number from Pr(Binomial(m, p) < j) to Pr(Binomial(m, p) <= j), for 0 < j < m (Zubkov and Serov, 2013)."""
    if j == m * p:
        return Fraction(1, 2)
    distance = _divergence(bits + m.bit_length() + 2 * reals.length(p), m, p, j)
    square = reals.multiply(bits, 2, distance)
    z = reals.sqrt(bits, square)
    density = reals.divide(
        bits, reals.exp(bits, enclosure.negate(distance)), reals.sqrt(bits, reals.multiply(bits, 2, enclosure.pi(bits)))
    )
    if enclosure.rough(z) > 3:  # either form holds everywhere
        fraction: Real = reals.hull(bits, z, reals.add(bits, z, reals.divide(bits, 13, z)))
        for level in range(12, 0, -1):  # Laplace's continued fraction
            fraction = reals.add(bits, z, reals.divide(bits, level, fraction))
        beyond = reals.divide(bits, density, fraction)
    else:
        series: Real = reals.hull(bits, 1, 2)  # what is left after 20 terms, each at most half of the last
        for odd in range(41, 1, -2):
            series = reals.add(bits, 1, reals.multiply(bits, series, reals.divide(bits, square, odd)))
        beyond = reals.subtract(bits, Fraction(1, 2), reals.multiply(bits, density, reals.multiply(bits, z, series)))
    return beyond if j < m * p else reals.subtract(bits, 1, beyond)


def any_of(bits: int, chance: Real, count: int) -> Real:
    """The chance that one of `count` independent events happens."""
    if count == 0:
        return 0
    if count <= 1 or chance in (0, 1):
        return chance
    expected = reals.multiply(bits, chance, count)
    is_short = not isinstance(chance, Interval) and count * reals.length(chance) <= reals.exact_bits(bits)
    if enclosure.rough(expected) < 2.0 ** -(min(bits, 1000) // 2) and not is_short:
        # A difference from 1 would lose its digits, so use Bonferroni's bounds.
        return reals.hull(bits, reals.subtract(bits, expected, reals.multiply(bits, expected, expected)), expected)
    miss = reals.clamped(bits, reals.subtract(bits, 1, chance))
    if count.bit_length() <= bits // 2:
        return reals.subtract(bits, 1, reals.power(bits, miss, count))

    def from_rate(rate: Real) -> Real:
        return reals.subtract(bits, 1, reals.exp(bits, reals.negate(bits, reals.least(bits, rate, 10**6))))

    # x <= -ln(1 - x) <= x/(1 - x)
    if max(enclosure.rough(expected), 10**5 * enclosure.rough(chance)) > 10**4:
        return reals.hull(bits, from_rate(expected), 1)
    return reals.hull(bits, from_rate(expected), from_rate(reals.divide(bits, expected, miss)))
