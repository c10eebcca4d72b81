"""Making chosen functions meet the premises, and taking them out to the very edge.

A *knob* is one way to change a case by a number: to set a real variable, or to scale a function, shift it or
change one of its values.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from pacproofs.core.exact import decimals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Rational, Real
from pacproofs.core.logic.numbers import SUBTRACT
from pacproofs.core.logic.operators import EQUAL, call, conjuncts
from pacproofs.core.logic.sorts import NUMERIC, REAL
from pacproofs.core.logic.terms import Term
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search.state import Search
from pacproofs.errors import NoValue
from pacproofs.support import budget

FACTORS = tuple(map(Fraction, ("1/2", "2", "1/10", "10", "-1", "1000")))
OUTWARDS = (2, 16)  # how far a knob is turned, in the search for an edge
HALVINGS = 6
MOST_ENTRIES = 6


class Knob(NamedTuple):
    name: str  # of the variable that it changes
    value: Rational  # at which it leaves the case as it is
    turned: Callable[[Rational], Case]


def scaled(case: Case, name: str, factor: Rational, shift: Rational = 0) -> Case:
    rows = tuple(tuple(factor * value + shift for value in row) for row in case.functions[name])
    return replace(case, functions={**case.functions, name: rows})


def _with_value(case: Case, name: str, value: Rational) -> Case:
    return replace(case, values={**case.values, name: value})


def _with_entry(case: Case, name: str, place: int, value: Rational) -> Case:
    row, *other_rows = case.functions[name]
    changed = (*row[:place], value, *row[place + 1 :])
    return replace(case, functions={**case.functions, name: (changed, *other_rows)})


def entries(case: Case) -> Iterator[Knob]:
    """The first few values of each function."""
    for name, (row, *_) in case.functions.items():
        for place, value in enumerate(row[:MOST_ENTRIES]):
            yield Knob(name, value, partial(_with_entry, case, name, place))


class Fitter:
    """It looks at one value of the members that are listed and not chosen: the one in this `place`."""

    def __init__(self, search: Search, place: int = 0) -> None:
        self.search, self.place = search, place
        self.premises = conjuncts(search.judge.premises)

    def value(self, case: Case, term: Term) -> Real | None:
        """None if it has no value. Here the listed part of an infinite collection stands for the whole."""
        judge = self.search.judge
        run = judge.run(case, fuel=budget.CASE, lenient=True)
        try:
            with suppress(NoValue):
                for _ in islice(judge.bindings(run), self.place, None):
                    value: Real = judge.value(run, term)
                    return value
            return None
        finally:
            self.search.spend(budget.CASE - run.fuel + 5)

    def fitted(self, case: Case) -> tuple[Case, int]:
        """Mend the premises in turn. Return the case, and how many were left where that failed."""
        for count, premise in enumerate(self.premises):
            if not self.value(case, premise):
                mended = next(self._mended(case, self.premises[: count + 1]), None)
                if mended is None:
                    return case, len(self.premises) - count
                case = mended
        return case, 0

    def _mended(self, case: Case, premises: Sequence[Term]) -> Iterator[Case]:
        """Yield the case with one knob turned so that it meets the last premise, and still the others."""
        premise = premises[-1]
        knobs = [knob for knob in self.knobs(case) if _speaks_of(premise, knob.name)]
        tries: Iterator[tuple[Knob, Rational]]
        if premise.op is EQUAL and premise.parts[0].sort in NUMERIC:
            shifts = [Knob(name, 0, partial(scaled, case, name, 1)) for name in case.functions]
            knobs += [knob for knob in shifts if _speaks_of(premise, knob.name)]
            tries = ((knob, value) for knob in knobs for value in self._root(knob, call(SUBTRACT, *premise.parts)))
        else:
            tries = ((knob, (knob.value or 1) * factor) for knob in knobs for factor in FACTORS)
        one_by_one = (knob for knob in entries(case) if _speaks_of(premise, knob.name))
        tries = chain(tries, ((knob, value) for knob in one_by_one for value in (0, 1, -1) if value != knob.value))
        return (knob.turned(value) for knob, value in tries if self._meets(knob, value, premises))

    def _root(self, knob: Knob, difference: Term) -> Iterator[Rational]:
        """Where the difference would be 0 if it were linear in the knob."""
        here, further = (self.value(knob.turned(knob.value + step), difference) for step in (0, 1))
        if here is None or further is None or isinstance(here, Interval) or isinstance(further, Interval):
            return
        if here != further:
            yield knob.value - Fraction(here) / (further - here)

    def knobs(self, case: Case) -> list[Knob]:
        """The real numbers that a premise ties to a function, and then the scale of each function."""
        about_functions = [
            premise for premise in self.premises if any(map(partial(_speaks_of, premise), case.functions))
        ]
        reals = [name for name, sort in self.search.numbers.sorts.items() if sort == REAL]
        tied = [name for name in reals if any(_speaks_of(premise, name) for premise in about_functions)]
        return [
            *(Knob(name, case.values[name], partial(_with_value, case, name)) for name in tied),
            *(Knob(name, 1, partial(scaled, case, name)) for name in case.functions),
        ]

    def edges(self, knob: Knob) -> Iterator[Case]:
        """Yield the case with the knob turned up, and down, as far as the premises allow."""
        for direction in (1, -1) if knob.value else ():
            inside = knob.value
            for factor in OUTWARDS:
                value = knob.value * Fraction(factor) ** direction
                if not self._meets(knob, value, self.premises):
                    inside = self._edge(knob, inside, value)
                    break
                inside = value
            if inside != knob.value:
                yield knob.turned(inside)

    def _edge(self, knob: Knob, inside: Rational, outside: Rational) -> Rational:
        """Halve the gap at simple fractions, so that an edge which is one is met exactly."""
        if not self._meets(knob, inside + Fraction(outside - inside, 2**HALVINGS), self.premises):
            return inside
        for _ in range(HALVINGS):
            quarter = Fraction(outside - inside, 4)
            middle = decimals.simplest(*sorted((inside + quarter, outside - quarter)))
            if self._meets(knob, middle, self.premises):
                inside = middle
            else:
                outside = middle
        return inside

    def _meets(self, knob: Knob, value: Rational, premises: Sequence[Term]) -> bool:
        case = knob.turned(value)
        return all(self.value(case, premise) for premise in reversed(premises) if _speaks_of(premise, knob.name))


def _speaks_of(premise: Term, name: str) -> bool:
    return any(var.name == name for var in premise.free)
