"""The law of a statistic that each atom, once seen, adds some bits to: what a learner has ruled in or out so far.

Atoms of equal mass are of one kind. The law is worked out with the masses left open, so it serves again for any
masses of the kinds, and for any m.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution

V = TypeVar("V", bound=Hashable)
Terms = dict[int, int]  # a coefficient for each tally, which says how many atoms of each kind a set has


class Kinds:
    """The kinds of atom in a distribution. A tally has one digit for each, in a mixed radix."""

    def __init__(self, distribution: Distribution) -> None:
        self.total, self.weights = distribution.total, [*dict.fromkeys(distribution.weights)]
        self.of = tuple(map(self.weights.index, distribution.weights))
        self.masks = [sum(1 << i for i, of in enumerate(self.of) if of == kind) for kind in range(len(self.weights))]
        self.units = [1]
        for mask in self.masks:
            self.units.append(self.units[-1] * (mask.bit_count() + 1))

    def tally(self, atoms: int) -> int:
        """Of a set, given as a bit mask."""
        return sum(unit * (atoms & mask).bit_count() for unit, mask in zip(self.units, self.masks, strict=False))

    def weight(self, tally: int) -> int:
        return sum(tally % self.units[i + 1] // self.units[i] * weight for i, weight in enumerate(self.weights))

    def chance(self, parts: Iterable[Terms]) -> PowerSum:
        coefficients: dict[int, int] = defaultdict(int)
        for tally, count in _added(parts).items():
            coefficients[self.weight(tally)] += count
        return PowerSum({weight: count for weight, count in coefficients.items() if count}, self.total)


def law_of_joins(
    kinds: Kinds, adds: Sequence[int], value: Callable[[int], V], spend: Callable[[int], None]
) -> dict[V, Terms]:
    """For each value of the union of `adds` over the atoms seen, its probability as a sum of D(U)**m over sets U.

    An atom is unseen if it is outside U. It is seen if it may be inside U, but not if it is outside. Where it adds
    nothing new, the two outsides cancel, so atoms that add the most go first.
    """
    states: dict[int, Terms] = {0: {0: 1}}
    for atom in sorted(range(len(adds)), key=lambda i: -adds[i].bit_count()):
        bits, unit = adds[atom], kinds.units[kinds.of[atom]]
        spend(1 + sum(map(len, states.values())) // 16 + len(states) // 6)
        after: dict[int, Terms] = {}
        for state, terms in states.items():
            joined = after.setdefault(state | bits, {})
            for tally, count in terms.items():
                joined[tally + unit] = joined.get(tally + unit, 0) + count
            if state | bits != state:
                for tally, count in terms.items():
                    joined[tally] = joined.get(tally, 0) - count
                after[state] = terms  # no other state can come to one that lacks these bits
        states = after
    groups: dict[V, list[Terms]] = defaultdict(list)
    for state, terms in states.items():
        if any(terms.values()):
            groups[value(state)].append(terms)
    return {found: _added(parts) for found, parts in groups.items()}


def _added(parts: Iterable[Terms]) -> Terms:
    total: Terms = defaultdict(int)
    for terms in parts:
        for tally, count in terms.items():
            total[tally] += count
    return {tally: count for tally, count in total.items() if count}
