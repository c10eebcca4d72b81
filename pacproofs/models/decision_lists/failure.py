"""The exact chance that the greedy learner fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations, compress, islice, product
from operator import and_, or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pacproofs.core.exact import reals
from pacproofs.core.exact.powers import PowerSum
from pacproofs.core.exact.reals import Real
from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import few_draws, over_subsets, set_probability, weigh
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models.atom_sets import every_set, failing_weight
from pacproofs.models.boolean import count_terms
from pacproofs.models.family import DeferredPowers, Threshold
from pacproofs.models.scene import Scene

MOST_TESTS = 100_000
AT_ONCE = 32  # tests, as the bits of one word

Chosen = slice | NDArray[np.intp]  # some sets in ascending order, with all their subsets


def failure(scene: Scene, fails: Threshold) -> "GreedyLaw":
    distribution, target = scene.world.distribution, scene.world.target
    seen = every_set(scene, len(distribution.points))
    labels = [*map(target, distribution.points)]
    # The positive atoms come first, so that they are the low bits of a set.
    atoms = sorted(zip(labels, distribution.points, distribution.weights, strict=True), key=lambda atom: not atom[0])
    _, points, weights = zip(*atoms, strict=True)
    return GreedyLaw(points, weights, sum(map(bool, labels)), scene["k"], failing_weight(scene, fails), seen)


@dataclass(frozen=True, eq=False)
class GreedyLaw(DeferredPowers):
    """The chance of failure as a function of m. For a small m, only the sets that m draws can show are learnt from."""

    points: tuple[Point, ...]
    weights: tuple[int, ...]
    positives: int
    k: int
    failing: int  # the least weight of mistakes that is a failure
    seen: NDArray[Any]  # every set of atoms, as a bit mask

    def __call__(self, bits: int, m: int) -> Real:
        if not self.is_small(m):
            return self.powers(bits, m)
        if m == 1:  # the list gives every point the label of the one example
            yes, no = sum(self.weights[: self.positives]), sum(self.weights[self.positives :])
            failing = sum(drawn for drawn, wrong in ((yes, no), (no, yes)) if wrong >= self.failing)
            return reals.tidy(bits, Fraction(failing, yes + no))
        shown = np.flatnonzero(np.bitwise_count(self.seen) <= m)
        return reals.tidy(bits, few_draws(self.weights, self._fails(shown), m))

    def is_small(self, m: int) -> bool:
        """Say whether there are no more samples of this size than sets of atoms."""
        return m <= len(self.points) and len(self.points) ** m <= len(self.seen)

    @cached_property
    def powers(self) -> PowerSum:
        """The law for every m at once."""
        return set_probability(self.weights, sum(self.weights), self._fails(slice(None)))

    def _fails(self, chosen: Chosen) -> NDArray[np.bool_]:
        """Mark, in a table of all sets, those of the chosen that the learner fails on."""
        event = np.zeros(len(self.seen), dtype=bool)
        event[chosen] = weigh(self._mistakes(chosen), self.weights, sum(self.weights)) >= self.failing
        return event

    def _mistakes(self, chosen: Chosen) -> NDArray[Any]:
        """Find the first rule for all the chosen sets at once, and then follow the chain of rules from each."""
        seen, positive = self.seen[chosen], (1 << self.positives) - 1
        matched = self._first_tests(chosen)
        says_yes = matched * (seen & matched & positive != 0)
        place_of = None if isinstance(chosen, slice) else _places(chosen, len(self.seen))
        # Each round doubles the number of rules that `matched` and `says_yes` stand for.
        while (rest := seen & ~matched).any():
            places = rest.astype(np.intp) if place_of is None else place_of.take(rest)
            says_yes |= says_yes.take(places) & ~matched
            matched |= matched.take(places)
        return np.asarray(says_yes ^ positive)

    def _first_tests(self, chosen: Chosen) -> NDArray[Any]:
        """Find, for each chosen set, the first test that matches some of it, all with one label."""
        tests, atoms = _tests(self.points, self.k), np.arange(len(self.points))
        matched = np.zeros_like(self.seen[chosen])
        while not matched[1:].all():
            some = list(islice(tests, AT_ONCE))
            if not some:
                raise Undefined("no decision list fits the sample")
            # For each atom, the tests that it passes; then for each set, those that some positive, or negative, passes.
            passed = ((np.array(some) >> atoms[:, None] & 1) @ (1 << np.arange(len(some)))).tolist()
            yes = over_subsets(or_, passed[: self.positives], np.uint32)
            no = over_subsets(or_, passed[self.positives :], np.uint32)
            if isinstance(chosen, slice):
                pure = (no[:, None] ^ yes).ravel()
            else:
                pure = no.take(chosen >> self.positives) ^ yes.take(chosen & len(yes) - 1)
            first = np.bitwise_count(~pure & (pure - 1))  # the place of the lowest bit
            matched |= np.array(some + [0] * AT_ONCE, dtype=matched.dtype).take(first) * (matched == 0)
        return matched


def _places(sets: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """Tabulate by bit mask where each of the sets stands. Its other entries are never read."""
    table = np.empty(count, dtype=np.intp)
    table[sets] = np.arange(len(sets))
    return table


def _tests(points: Sequence[Point], k: int) -> Iterator[int]:
    """List the distinct sets of atoms that the tests match, in the learner's order."""
    n, everything, tried = len(points[0]), (1 << len(points)) - 1, {0}
    bits = [1 << i for i in range(len(points))]
    ones = [sum(compress(bits, column)) for column in zip(*points, strict=True)]
    literals = [(mask, everything ^ mask) for mask in ones]
    terms = (term for size in range(min(n, k) + 1) for some in combinations(literals, size) for term in product(*some))
    for number, term in enumerate(terms):
        if number > MOST_TESTS:
            raise TooLarge(f"there are {count_terms(n, k):,} tests, and the limit is {MOST_TESTS:,}")
        test = reduce(and_, term, everything)
        if test not in tried:
            tried.add(test)
            yield test
