"""The exact law of a few counts that each draw adds to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import add

Counts = tuple[int, ...]


class Totals:
    """Each atom adds its step to the counts. They are convolved one draw at a time, in whole numbers."""

    def __init__(self, steps: Sequence[Counts], weights: Sequence[int], spend: Callable[[int], None]) -> None:
        self.steps: dict[Counts, int] = defaultdict(int)
        for step, weight in zip(steps, weights, strict=True):
            self.steps[step] += weight
        self.total, self.spend = sum(weights), spend
        self.start = {(0,) * len(steps[0]): 1}
        self.draws, self.reached = 0, self.start

    def chance(self, m: int, event: Callable[[Counts], object]) -> Fraction:
        if m < self.draws:
            self.draws, self.reached = 0, self.start
        while self.draws < m:
            self.spend(
                1 + len(self.reached) * len(self.steps) * (1 + self.draws * self.total.bit_length() // 8000) // 2
            )
            after: dict[Counts, int] = defaultdict(int)
            for counts, weight in self.reached.items():
                for step, more in self.steps.items():
                    after[tuple(map(add, counts, step))] += weight * more
            self.draws, self.reached = self.draws + 1, after
        return Fraction(sum(weight for counts, weight in self.reached.items() if event(counts)), self.total**m)
