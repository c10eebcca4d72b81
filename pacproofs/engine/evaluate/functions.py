"""Values for a variable that ranges over functions: a few that are listed, or those that a case has chosen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Any

from pacproofs.core.exact.decimals import exact_text
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import INT, POINT, SAMPLE, Sort
from pacproofs.core.logic.terms import Term
from pacproofs.core.probability.distribution import point_text
from pacproofs.engine.evaluate import sets
from pacproofs.engine.evaluate.case import Row, Run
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
    is_whole: bool = field(default=False, compare=False)  # whether it was chosen, and lists all of its domain

    @cached_property
    def _by_argument(self) -> dict[Any, Rational]:
        return dict(reversed(self.values))

    def at(self, run: Run, argument: Any) -> Rational:
        if self.sort in (POINT, SAMPLE) or (self.sort == INT and isinstance(argument, int)):
            return self._by_argument.get(argument, self.otherwise)
        for x, value in self.values:
            if sets.same(run, self.sort, x, argument):
                return value
        return self.otherwise

    def __str__(self) -> str:
        if not self.values:
            return f"{exact_text(self.otherwise)} everywhere"
        if self.is_whole and [x for x, _ in self.values] == list(range(len(self.values))):
            return f"({', '.join(exact_text(value) for _, value in self.values)})"
        argument_text = point_text if self.sort == POINT else str
        listed = [f"{exact_text(value)} at {argument_text(x)}" for x, value in self.values]
        return "; ".join(listed if self.is_whole else [*listed, f"{exact_text(self.otherwise)} elsewhere"])


def maps(sort: Sort, domain: Any) -> sets.Part:
    """Return all the functions from the domain to the numbers, of which only a few are listed."""

    def some() -> Iterator[Table]:
        listed = list(islice(domain, MOST_ARGUMENTS_LISTED))
        for pattern in PATTERNS:
            yield Table(tuple((x, pattern(place)) for place, x in enumerate(listed)), 0, sort)
        yield Table((), SMALL, sort)
        yield Table((), 1, sort)

    return sets.Part(some, contains=lambda function: True, complete=False)


def domain_of(over: Term) -> Term | None:
    """The D of `maps(D)`, or of `subsets(maps(D))`. Only a member of one of those can be chosen."""
    functions = over.parts[0] if over.op is ops.SUBSETS else over
    return functions.parts[0] if functions.op is ops.MAPS else None


@dataclass(frozen=True)
class Domain:
    """That of a variable which ranges over functions, or over sets of them."""

    term: Term
    code: Callable[[Run], Any]
    is_a_set: bool

    def first(self, run: Run, count: int) -> list[Any]:
        """Its first members. Those of X that have mass come before the rest."""
        members = self.code(run)
        if self.term == ops.X:
            atoms = run.world.distribution.points
            members = chain(atoms, (x for x in members if x not in atoms))
        return run.listed(islice(members, count))

    def rows(self, run: Run, value: Any) -> tuple[Row, ...]:
        """Those of a function that was listed, or of a set of them."""
        arguments = self.first(run, MOST_ARGUMENTS_LISTED + 1)
        tables = run.listed(value) if self.is_a_set else [value]
        return tuple(tuple(table.at(run, x) for x in arguments) or (0,) for table in tables)

    def value(self, run: Run, rows: Sequence[Row]) -> Table | tuple[Table, ...]:
        """The function that has the first row, or the set of those that differ on a member of the domain."""
        longest = max(map(len, rows))
        listed = self.first(run, longest + MOST_ARGUMENTS_LISTED)
        is_whole = len(listed) <= max(longest, MOST_ARGUMENTS_LISTED) and sets.is_complete(self.code(run))
        arguments = listed if is_whole else listed[: longest - (not self.is_a_set)]
        sort = ops.member_sort(self.term)
        tables: dict[Row, Table] = {}
        for row in rows:
            padded = (*row, *[row[-1]] * len(arguments))
            table = Table(tuple(zip(arguments, padded, strict=False)), row[-1], sort, is_whole)
            tables.setdefault(tuple(table.at(run, x) for x in arguments) if self.is_a_set else (), table)
        return tuple(tables.values()) if self.is_a_set else tables[()]
