"""The samples of m independent draws, and the exact probability of any set of them.

Samples are grouped as coarsely as the question allows: by the set of points seen, by how often each
was seen, or not at all.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, factorial, prod
from operator import add, mul
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Distribution, Point

Sample = tuple[Point, ...]
V = TypeVar("V", bound=Hashable)

TOO_MANY = 10**12


class Detail(IntEnum):
    """How much of a sample matters."""

    SET = 0
    REPEATS = 1
    ORDER = 2


def count_samples(atoms: int, m: int, detail: Detail) -> int:
    """The work of listing the samples, or TOO_MANY."""
    if detail == Detail.SET and atoms <= m:
        return 1 << min(atoms, 40)
    if m > 10_000 or min(atoms, m) > 40:
        return TOO_MANY
    if detail == Detail.ORDER:
        return int(atoms**m) * (1 + m // 8)
    listed = comb(atoms + m - 1, m)
    return min(listed, 1 << min(atoms, 40)) if detail == Detail.SET else listed * (1 + m // 8)


def samples(points: Sample, m: int, detail: Detail) -> Iterator[Sample]:
    """One sample from each group of positive probability. For a set, each point is listed once."""
    if detail == Detail.ORDER:
        yield from product(points, repeat=m)
    elif detail == Detail.REPEATS:
        yield from combinations_with_replacement(points, m)
    else:
        for size in range(min(m, 1), min(m, len(points)) + 1):
            yield from combinations(points, size)


def law(
    distribution: Distribution, m: int, detail: Detail, value: Callable[[Sample], V]
) -> dict[V, Callable[[int], Real]]:
    """For each value that a sample can give, its probability as a function of the precision."""
    atoms = len(distribution.points)
    if detail == Detail.SET and count_samples(atoms, m, detail) == 1 << atoms:
        return _law_of_sets(distribution, m, value)
    weight = dict(zip(distribution.points, distribution.weights, strict=True))
    totals: dict[V, int] = defaultdict(int)
    for sample in samples(distribution.points, m, max(detail, Detail.REPEATS)):
        orders = 1 if detail == Detail.ORDER else factorial(m) // prod(map(factorial, Counter(sample).values()))
        seen = tuple(dict.fromkeys(sample)) if detail == Detail.SET else sample
        totals[value(seen)] += orders * prod(weight[x] for x in sample)
    return {result: _constant(Fraction(total, distribution.total**m)) for result, total in totals.items()}


def _constant(probability: Fraction) -> Callable[[int], Real]:
    return lambda bits: probability


def _law_of_sets(distribution: Distribution, m: int, value: Callable[[Sample], V]) -> dict[V, Callable[[int], Real]]:
    bit = {x: 1 << i for i, x in enumerate(distribution.points)}
    groups: dict[V, list[int]] = defaultdict(list)
    for sample in samples(distribution.points, m, Detail.SET):
        groups[value(sample)].append(sum(bit[x] for x in sample))

    def probability(sets: list[int]) -> Callable[[int], Real]:
        if len(groups) == 1:
            return _constant(Fraction(1))
        event = np.zeros(1 << len(bit), dtype=bool)
        event[sets] = True
        return lambda bits: set_probability(distribution.weights, distribution.total, event)(bits, m)

    return {result: probability(sets) for result, sets in groups.items()}


def few_draws(weights: tuple[int, ...], event: NDArray[np.bool_], m: int) -> Fraction:
    """The probability that m draws show a set marked in `event`: the union of what their two halves show."""
    total = sum(weights)
    halves = {draws: _sets_drawn(weights, draws) for draws in {m // 2, m - m // 2}}
    first, second = halves[m // 2], halves[m - m // 2]
    marked = event.take(np.array([*first])[:, None] | np.array([*second]))
    given_first = marked @ np.array([*second.values()], dtype=whole_numbers(total ** (m - m // 2)))
    return Fraction(sum(map(mul, first.values(), given_first.tolist())), total**m)


def _sets_drawn(weights: tuple[int, ...], m: int) -> dict[int, int]:
    """For each set of atoms that m draws can show, the weight of the samples that show just it."""
    reached, atoms = {0: 1}, [(1 << i, weight) for i, weight in enumerate(weights)]
    for _ in range(m):
        before, reached = reached, defaultdict(int)
        for seen, weight in before.items():
            for bit, more in atoms:
                reached[seen | bit] += weight * more
    return reached


def set_probability(weights: tuple[int, ...], total: int, event: NDArray[np.bool_]) -> PowerSum:
    """The probability that the set of atoms seen is one of those marked in `event`, a table by bit mask.

    The sample stays inside a set U with probability D(U)**m. Inclusion and exclusion, which is the
    Möbius transform of the table, says how to combine those. Mass outside the atoms is never seen.
    """
    high, low = len(weights) // 2, len(weights) - len(weights) // 2
    # numpy is slow on short rows. So transform the high half of the bits, swap the halves, and do it again.
    half = _invert(event.astype(np.int16), high).reshape(1 << high, -1).T
    coefficients = _invert(half.astype(np.int16 if len(weights) < 16 else np.int32, order="C"), low)
    sets = np.flatnonzero(coefficients != 0)
    inside = weigh(sets, weights[low:] + weights[:low], total) + (total - sum(weights))
    return grouped(inside, coefficients.take(sets), total)


def _invert(table: NDArray[Any], atoms: int) -> NDArray[Any]:
    """The Möbius transform over so many of the highest bits, in place."""
    for atom in range(atoms):
        halves = table.reshape(1 << atom, 2, -1)
        without = halves[:, 0]
        without -= halves[:, 1]
    return table


def weigh(sets: NDArray[Any], weights: tuple[int, ...], total: int) -> NDArray[Any]:
    """The weight of each set of atoms, given as a bit mask."""
    if len(sets) < 1 << len(weights) >> 4 and len(weights) > 10:  # too few to be worth one whole table
        return np.asarray(weigh(sets & 1023, weights[:10], total) + weigh(sets >> 10, weights[10:], total))
    return over_subsets(add, weights, whole_numbers(total)).take(sets)


def over_subsets(join: Callable[[Any, Any], Any], values: Sequence[int], kind: type) -> NDArray[Any]:
    """Each subset of the values joined into one, starting from 0, as a table by bit mask."""
    if len(values) > 5:
        low, high = values[: len(values) // 2], values[len(values) // 2 :]
        return np.ravel(join(over_subsets(join, high, kind)[:, None], over_subsets(join, low, kind)))
    table = [0]
    for value in values:
        table += [join(before, value) for before in table]
    return np.array(table, dtype=kind)


def grouped(weights: NDArray[Any], coefficients: NDArray[Any], total: int) -> PowerSum:
    """The sum of `coefficient * (weight / total) ** m`, with equal weights taken together."""
    if total < 8 * len(weights):  # few enough to count without sorting
        distinct, places = np.arange(total + 1), weights
    else:
        distinct, places = np.unique(weights, return_inverse=True)
    sums = np.zeros(len(distinct), dtype=np.int64)
    np.add.at(sums, places, coefficients.astype(np.int64))
    return PowerSum(dict(zip(distinct[sums != 0].tolist(), sums[sums != 0].tolist(), strict=True)), total)


def whole_numbers(largest: int) -> type:
    """An array type that holds such numbers exactly."""
    return np.int32 if largest < 1 << 30 else np.int64 if largest < 1 << 62 else object
