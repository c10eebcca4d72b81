"""The mean of a quantity between 0 and 1, from the chances that it reaches each level."""

from collections.abc import Callable
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise
from math import isqrt, log

from pacproofs.core.exact import enclosure, reals
from pacproofs.core.exact.reals import Real


def mean_by_levels(
    bits: int, chance_of_reaching: Callable[[Fraction], Real | None], levels: int, most_asked: int
) -> Real:
    """Add up the chances of reaching 1/levels, 2/levels and so on to 1, and divide by `levels`.

    That is the mean if the quantity is a multiple of 1/levels, and otherwise a little less. The chance only falls, so
    one that is not asked for lies between its neighbours. Those are asked for first that narrow the result most.
    An answer of None ends the asking.

    >>> mean_by_levels(64, lambda level: Fraction(1, 2) if level <= Fraction(3, 10) else 0, 1000, 30)
    Fraction(3, 20)
    """
    chances: dict[int, Real] = {0: 1, levels + 1: 0}
    gaps = [(0.0, 0, levels + 1)]
    while gaps and len(chances) - 2 < most_asked:
        _, low, high = heappop(gaps)
        middle = max(low + 1, isqrt(low * high)) if high > 16 * (low + 1) and low else _halfway(low, high)
        if (chance := chance_of_reaching(Fraction(middle, levels))) is None:
            break
        chances[middle] = chance
        for start, end in ((low, middle), (middle, high)):
            fall = _least(chances[start]) - _least(chances[end])
            if end - start > 1 and chances[start] != chances[end]:
                heappush(gaps, (-log(end - start - 1) - log(max(fall, 1e-300)), start, end))

    total: Real = 0
    for low, high in pairwise(sorted(chances)):
        between = reals.multiply(bits, high - low - 1, reals.hull(bits, chances[high], chances[low]))
        total = reals.add(bits, total, reals.add(bits, between, chances[high]))
    return reals.divide(bits, total, levels)


def _halfway(low: int, high: int) -> int:
    """From 0, go halfway in digits, since an error may be tiny."""
    return isqrt(high) if low == 0 else (low + high) // 2


def _least(chance: Real) -> float:
    return enclosure.doubles(chance)[0]
