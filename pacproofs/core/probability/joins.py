"""The law of a statistic that each atom, once seen, adds some bits to: what a learner has ruled in or out so far.

The probability of each value is a sum of terms `coefficient * D(U)**m`, over sets U of atoms. Atoms of equal mass are
of one kind, so all that matters of U is its tally: how many atoms of each kind it has. The law is worked out with the
masses left open, so it serves again for any masses of the kinds, and for any m.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.probability.distribution import Distribution

V = TypeVar("V", bound=Hashable)
Terms = dict[int, int]  # a coefficient for each tally


class Kinds:
    """The kinds of atom in a distribution. A tally is a whole number with one digit for each, in a mixed radix."""

    def __init__(self, distribution: Distribution) -> None:
        self.total = distribution.total
        self.weights = list(dict.fromkeys(distribution.weights))  # of each kind
        self.of_atoms = tuple(map(self.weights.index, distribution.weights))
        self.masks = [0] * len(self.weights)  # the atoms of each kind
        for atom, kind in enumerate(self.of_atoms):
            self.masks[kind] |= 1 << atom
        self.units = [1]  # the place value of each digit, and one more
        for mask in self.masks:
            self.units.append(self.units[-1] * (mask.bit_count() + 1))

    def tally(self, atoms: int) -> int:
        """Return the tally of a set, which is given as a bit mask."""
        return sum(unit * (atoms & mask).bit_count() for unit, mask in zip(self.units, self.masks, strict=False))

    def weight(self, tally: int) -> int:
        total = 0
        for kind, weight in enumerate(self.weights):
            digit = tally % self.units[kind + 1] // self.units[kind]
            total += digit * weight
        return total

    def chance(self, parts: Iterable[Terms]) -> PowerSum:
        """Add up the probabilities of some values, with this distribution's masses put in."""
        coefficients: dict[int, int] = defaultdict(int)
        for tally, coefficient in _added(parts).items():
            coefficients[self.weight(tally)] += coefficient
        return PowerSum(_without_zeros(coefficients), self.total)


def law_of_joins(
    kinds: Kinds, adds: Sequence[int], value: Callable[[int], V], spend: Callable[[int], None]
) -> dict[V, Terms]:
    """Return the probability of each `value` of the statistic, which is the union of `adds` over the atoms seen.

    The atoms are taken one at a time. "This atom is unseen" means that it lies outside U. "It is seen" means that it
    may be inside U, less the case in which it is outside. Where it adds nothing new, the two outsides cancel. That
    happens most often if the atoms that add the most go first.
    """
    states: dict[int, Terms] = {0: {0: 1}}
    paid = 0  # for each of the atoms that are left
    for done, atom in enumerate(sorted(range(len(adds)), key=lambda i: -adds[i].bit_count())):
        bits = adds[atom]
        unit = kinds.units[kinds.of_atoms[atom]]
        # No state or term is ever dropped, so each later atom costs as much. Paying now stops a hopeless case early.
        cost = 1 + sum(map(len, states.values())) // 16 + len(states) // 6
        spend((cost - paid) * (len(adds) - done))
        paid = cost
        after: dict[int, Terms] = {}
        for state, terms in states.items():
            if_seen = after.setdefault(state | bits, {})
            for tally, coefficient in terms.items():
                if_seen[tally + unit] = if_seen.get(tally + unit, 0) + coefficient
            if state | bits != state:
                for tally, coefficient in terms.items():
                    if_seen[tally] = if_seen.get(tally, 0) - coefficient
                after[state] = terms  # if unseen; no other state can come to one that lacks these bits
        states = after

    groups: dict[V, list[Terms]] = defaultdict(list)
    for state, terms in states.items():
        if any(terms.values()):
            groups[value(state)].append(terms)
    return {result: _added(parts) for result, parts in groups.items()}


def _added(parts: Iterable[Terms]) -> Terms:
    total: Terms = defaultdict(int)
    for terms in parts:
        for tally, coefficient in terms.items():
            total[tally] += coefficient
    return _without_zeros(total)


def _without_zeros(coefficients: dict[int, int]) -> dict[int, int]:
    return {key: coefficient for key, coefficient in coefficients.items() if coefficient}
