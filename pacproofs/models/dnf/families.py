"""Points that the elimination of clauses gets wrong until it sees them."""

from itertools import combinations, islice
from math import comb
from typing import ClassVar

from pacproofs.models.boolean import Conjunction, zeros
from pacproofs.models.dnf.concepts import DNF
from pacproofs.models.scene import Sizes
from pacproofs.models.unseen import MOST_LIGHT_POINTS, LaidOut, Unseen


def _count_zeros(sizes: Sizes) -> int:
    """Return how many 0s a light point has. Past this many, there are no more points, or more than are needed."""
    n = sizes["n"]
    return max(1, min(sizes["k"], n // 2, 4 * MOST_LIGHT_POINTS.bit_length() // n.bit_length()))


class UnseenZeros(Unseen):
    """The clause of a point's 0s is false on no other point that has as many."""

    place: ClassVar[str] = "with the same number of 0s, at most k, under the target 'true'"

    @staticmethod
    def room(sizes: Sizes) -> int:
        return comb(sizes["n"], _count_zeros(sizes))

    def laid_out(self, sizes: Sizes) -> LaidOut:
        n = sizes["n"]
        chosen = islice(combinations(range(1, n + 1), _count_zeros(sizes)), self.points)
        return DNF((Conjunction(()),)), (1,) * n, [zeros(variables, n) for variables in chosen]
