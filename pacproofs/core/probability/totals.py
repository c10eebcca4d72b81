"""The exact law of a few counts that each draw adds to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import add

Counts = tuple[int, ...]


class Totals:
    """Each atom adds its step to the counts. They are convolved one draw at a time, in whole numbers.

    The last law is kept, so asking for m = 1, 2, 3, ... in turn costs no more than asking for the last.
    """

    def __init__(self, steps: Sequence[Counts], weights: Sequence[int], spend: Callable[[int], None]) -> None:
        self.steps: dict[Counts, int] = defaultdict(int)  # the weight of each
        for step, weight in zip(steps, weights, strict=True):
            self.steps[step] += weight
        self.total = sum(weights)
        self.spend = spend
        self._start_again()

    def _start_again(self) -> None:
        zeros = (0,) * len(next(iter(self.steps)))
        self.draws = 0
        self.law = {zeros: 1}  # the weight of the samples that give these counts

    def _draw_once_more(self) -> None:
        cost_of_a_product = 1 + self.draws * self.total.bit_length() // 8000  # the weights grow ever longer
        self.spend(1 + len(self.law) * len(self.steps) * cost_of_a_product // 2)
        after: dict[Counts, int] = defaultdict(int)
        for counts, weight_so_far in self.law.items():
            for step, weight in self.steps.items():
                after[tuple(map(add, counts, step))] += weight_so_far * weight
        self.law = after
        self.draws += 1

    def chance(self, m: int, event: Callable[[Counts], object]) -> Fraction:
        """Return the probability that the counts are in the event after m draws."""
        if m < self.draws:
            self._start_again()
        while self.draws < m:
            self._draw_once_more()
        return Fraction(sum(weight for counts, weight in self.law.items() if event(counts)), self.total**m)
