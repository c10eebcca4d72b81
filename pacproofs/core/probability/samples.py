"""The samples of m independent draws, and the exact probability of any set of them.

Samples are grouped as coarsely as the question allows: by the set of points seen, by how often each
was seen, or not at all. A set of atoms is a bit mask, in which bit i stands for atom i.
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
Probability = Callable[[int], Real]  # from the precision in bits
V = TypeVar("V", bound=Hashable)

TOO_MANY = 10**12  # more work than any budget allows


class Detail(IntEnum):
    """How much of a sample matters."""

    SET = 0
    REPEATS = 1
    ORDER = 2


def count_samples(atoms: int, m: int, detail: Detail) -> int:
    """Return the work of listing the samples, or at least TOO_MANY if that is hopeless."""
    sets = 1 << min(atoms, 40)
    if detail == Detail.SET and atoms <= m:
        return sets
    if m > 10_000 or min(atoms, m) > 40:
        return TOO_MANY
    work_of_one = 1 + m // 8
    if detail == Detail.ORDER:
        return int(atoms**m) * work_of_one
    multisets = comb(atoms + m - 1, m)
    if detail == Detail.SET:
        return min(multisets, sets)
    return multisets * work_of_one


def _sizes_of_sets(atoms: int, m: int) -> range:
    """Say how many distinct atoms m draws can show."""
    return range(min(m, 1), min(m, atoms) + 1)


def samples(points: Sample, m: int, detail: Detail) -> Iterator[Sample]:
    """Yield one sample from each group of positive probability. For a set, each point is listed once."""
    if detail == Detail.ORDER:
        yield from product(points, repeat=m)
    elif detail == Detail.REPEATS:
        yield from combinations_with_replacement(points, m)
    else:
        for size in _sizes_of_sets(len(points), m):
            yield from combinations(points, size)


def on_every_set(points: Sample, sizes: range, value: Callable[[Sample], V]) -> dict[V, list[int]]:
    """Evaluate a function on every set of so many points. For each value, return the sets that give it."""
    bits = [1 << i for i in range(len(points))]
    groups: dict[V, list[int]] = defaultdict(list)
    for size in sizes:
        for sample, its_bits in zip(combinations(points, size), combinations(bits, size), strict=True):
            groups[value(sample)].append(sum(its_bits))
    return groups


def law(distribution: Distribution, m: int, detail: Detail, value: Callable[[Sample], V]) -> dict[V, Probability]:
    """For each value that a sample of m draws can give, return its probability."""
    atoms = len(distribution.points)
    if detail == Detail.SET and count_samples(atoms, m, detail) == 1 << atoms:
        return _law_by_sets(distribution, m, value)

    # With few draws there are fewer multisets than sets, so those are listed even if only the set matters.
    weight = dict(zip(distribution.points, distribution.weights, strict=True))
    totals: dict[V, int] = defaultdict(int)
    for sample in samples(distribution.points, m, max(detail, Detail.REPEATS)):
        orders = 1 if detail == Detail.ORDER else factorial(m) // prod(map(factorial, Counter(sample).values()))
        seen = tuple(dict.fromkeys(sample)) if detail == Detail.SET else sample
        totals[value(seen)] += orders * prod(weight[x] for x in sample)
    return {result: _constant(Fraction(total, distribution.total**m)) for result, total in totals.items()}


def _constant(probability: Fraction) -> Probability:
    return lambda bits: probability


def _law_by_sets(distribution: Distribution, m: int, value: Callable[[Sample], V]) -> dict[V, Probability]:
    atoms = len(distribution.points)
    groups = on_every_set(distribution.points, _sizes_of_sets(atoms, m), value)

    def probability(sets: list[int]) -> Probability:
        if len(groups) == 1:
            return _constant(Fraction(1))
        event = np.zeros(1 << atoms, dtype=bool)
        event[sets] = True
        return lambda bits: set_probability(distribution.weights, distribution.total, event)(bits, m)

    return {result: probability(sets) for result, sets in groups.items()}


def few_draws(weights: tuple[int, ...], event: NDArray[np.bool_], m: int) -> Fraction:
    """Return the probability that m draws show a set that is marked in `event`.

    That set is the union of what the two halves of the sample show, and each half can show only a few.
    """
    total = sum(weights)
    first_draws, second_draws = m // 2, m - m // 2
    first = _sets_drawn(weights, first_draws)
    second = first if second_draws == first_draws else _sets_drawn(weights, second_draws)
    unions = np.array(list(first))[:, None] | np.array(list(second))
    second_weights: NDArray[Any] = np.array(list(second.values()), dtype=whole_numbers(total**second_draws))
    given_first = event.take(unions) @ second_weights
    return Fraction(sum(map(mul, first.values(), given_first.tolist())), total**m)


def _sets_drawn(weights: tuple[int, ...], m: int) -> dict[int, int]:
    """For each set of atoms that m draws can show, return the weight of the samples that show just it."""
    atoms = [(1 << i, weight) for i, weight in enumerate(weights)]
    shown = {0: 1}
    for _ in range(m):
        after: dict[int, int] = {}
        for seen, weight_so_far in shown.items():
            for bit, weight in atoms:
                union = seen | bit
                after[union] = after.get(union, 0) + weight_so_far * weight
        shown = after
    return shown


def set_probability(weights: tuple[int, ...], total: int, event: NDArray[np.bool_]) -> PowerSum:
    """Return the probability that the set of atoms seen is one of those marked in `event`, a table by bit mask.

    The sample stays inside a set U with probability D(U)**m. Inclusion and exclusion, which is the Möbius transform
    of the table, says how to combine those. The weights may add up to less than the total: draws outside them
    are ignored.
    """
    high = len(weights) // 2
    low = len(weights) - high
    # numpy is slow on short rows. So transform the high half of the bits, swap the halves, and do it again.
    swapped = _moebius(event.astype(np.int16), high).reshape(1 << high, -1).T
    wide_enough = np.int16 if len(weights) < 16 else np.int32  # a coefficient is at most 2**(atoms - 1)
    coefficients = _moebius(swapped.astype(wide_enough, order="C"), low)
    sets = np.flatnonzero(coefficients != 0)
    swapped_weights = weights[low:] + weights[:low]
    inside = weigh(sets, swapped_weights, total) + (total - sum(weights))
    return grouped(inside, coefficients.take(sets), total)


def _moebius(table: NDArray[Any], atoms: int) -> NDArray[Any]:
    """Apply the Möbius transform over so many of the highest bits, in place."""
    for atom in range(atoms):
        halves = table.reshape(1 << atom, 2, -1)
        without = halves[:, 0]
        without -= halves[:, 1]
    return table


def weigh(sets: NDArray[Any], weights: tuple[int, ...], total: int) -> NDArray[Any]:
    """Return the weight of each set of atoms."""
    if len(weights) > 10 and len(sets) < (1 << len(weights)) // 16:  # too few to be worth one whole table
        of_first_ten = weigh(sets & 1023, weights[:10], total)
        of_the_rest = weigh(sets >> 10, weights[10:], total)
        return np.asarray(of_first_ten + of_the_rest)
    return over_subsets(add, weights, whole_numbers(total)).take(sets)


def over_subsets(join: Callable[[Any, Any], Any], values: Sequence[int], kind: type) -> NDArray[Any]:
    """Join each subset of the values into one, starting from 0, and return the table of those by bit mask."""
    if len(values) > 5:
        half = len(values) // 2
        low, high = over_subsets(join, values[:half], kind), over_subsets(join, values[half:], kind)
        return np.ravel(join(high[:, None], low))
    table = [0]
    for value in values:
        table += [join(before, value) for before in table]
    return np.array(table, dtype=kind)


def grouped(weights: NDArray[Any], coefficients: NDArray[Any], total: int) -> PowerSum:
    """Return the sum of `coefficient * (weight / total) ** m`, with equal weights taken together."""
    if total < 8 * len(weights):  # few enough to count without sorting
        distinct, places = np.arange(total + 1), weights
    else:
        distinct, places = np.unique(weights, return_inverse=True)
    sums = np.zeros(len(distinct), dtype=np.int64)
    np.add.at(sums, places, coefficients.astype(np.int64))
    kept = sums != 0
    return PowerSum(dict(zip(distinct[kept].tolist(), sums[kept].tolist(), strict=True)), total)


def whole_numbers(largest: int) -> type:
    """Return an array type that holds such numbers exactly."""
    if largest < 1 << 30:
        return np.int32
    if largest < 1 << 62:
        return np.int64
    return object
