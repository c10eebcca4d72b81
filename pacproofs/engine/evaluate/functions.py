"""A few of the functions on a collection, for trying a statement that speaks of all of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import POINT, Sort
from pacproofs.core.probability.distribution import point_text
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Run
from pacproofs.models.scene import hashed_once

MOST_ARGUMENTS_LISTED = 12
HALF, SMALL = Fraction(1, 2), Fraction(1, 32)
# Each gives the value at the member that is listed in this place. Most stay in [0, 1], as premises often ask.
PATTERNS: list[Callable[[int], Rational]] = [
    lambda place: place % 2,
    lambda place: int(place == 0),
    lambda place: Fraction(1, 2 ** (place + 1)),
    lambda place: (1, HALF, 0)[place % 3],
    lambda place: Random(place).randint(-3, 3),
]


@hashed_once
@dataclass(frozen=True)
class Table:
    """A function with listed values, and one more for everywhere else."""

    values: tuple[tuple[Any, Rational], ...]
    otherwise: Rational
    sort: Sort = field(compare=False)

    def at(self, run: Run, argument: Any) -> Rational:
        for x, value in self.values:
            if sets.same(run, self.sort, x, argument):
                return value
        return self.otherwise

    def __str__(self) -> str:
        if not self.values:
            return f"{exact_text(self.otherwise)} everywhere"
        argument_text = point_text if self.sort == POINT else str
        listed = [f"{exact_text(value)} at {argument_text(x)}" for x, value in self.values]
        return "; ".join([*listed, f"{exact_text(self.otherwise)} elsewhere"])


def maps(sort: Sort, domain: Any) -> sets.Part:
    """Return all the functions from the domain to the numbers, of which only a few are listed."""

    def some() -> Iterator[Table]:
        listed = list(islice(domain, MOST_ARGUMENTS_LISTED))
        for pattern in PATTERNS:
            yield Table(tuple((x, pattern(place)) for place, x in enumerate(listed)), 0, sort)
        yield Table((), SMALL, sort)
        yield Table((), 1, sort)

    return sets.Part(some, contains=lambda function: True, complete=False)
