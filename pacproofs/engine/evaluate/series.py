"""A sum or a product over a range, whose terms depend on nothing but their index.

A scope asks for it at n = 1, 2, 3 and so on. Each case goes on from where the last one stopped, so that the whole scope
takes n steps and not n**2. A case is still charged for all of its terms.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import is_arithmetic
from pacproofs.core.logic.terms import Bind, Call, Term, walk
from pacproofs.engine.evaluate.case import Run


class _Start(NamedTuple):
    """The first terms of a series."""

    indices: range
    value: Real
    work: int


def is_series(term: Bind) -> bool:
    is_over_a_range = term.op in (ops.SUM, ops.PRODUCT) and term.over.op is ops.RANGE
    return is_over_a_range and not term.body.free and all(map(_costs_the_same_each_time, walk(term.body)))


def _costs_the_same_each_time(part: Term) -> bool:
    """Whether it is plain arithmetic, and not a constant such as ln(2), for which a case pays only once."""
    if isinstance(part, Call) and is_arithmetic(part.op):
        return bool(part.loose) or part.op.cost is None
    return part.op is None


@dataclass(frozen=True, eq=False)
class Series:
    fold: Callable[[int, Iterable[Real]], Real]
    over: Callable[[Run], range]
    term_at: Callable[[Run, int], Any]

    def __call__(self, run: Run) -> Real:
        indices = left = self.over(run)
        fuel_before = run.fuel
        so_far = []
        known: _Start | None = run.memory.get((self, run.bits))
        if known and _is_start_of(known.indices, indices) and known.work <= run.fuel:
            run.spend(known.work)
            so_far.append(known.value)
            left = range(known.indices.stop, indices.stop)
        terms = (self.term_at(run, index) for index in run.listed(left))
        value = self.fold(run.bits, chain(so_far, terms))
        run.memory[self, run.bits] = _Start(indices, value, fuel_before - run.fuel)
        return value


def _is_start_of(first: range, whole: range) -> bool:
    return whole.start == first.start < first.stop <= whole.stop
