"""Pr(...) and E(...) of a formula that reads only counts of the sample, such as an empirical error.

Atoms that add the same to every count are one cell, and the counts of the cells are a sufficient statistic. The formula
is evaluated on a whole range of counts at once, as an interval, and a range is halved only if that does not settle it.
So a comparison costs about log(m) evaluations.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from itertools import pairwise
from math import comb, floor, isqrt
from typing import Any

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, LESS, MULTIPLY, SUBTRACT
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import INT, POINT
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, fresh, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.errors import TooClose, TooLarge, Undefined, Unlisted

Code = Callable[[Run], Any]
Cell = tuple[Point, int]  # one of its atoms, and the weight of them all
LOOPS = (ops.SUM, ops.ANY, ops.ALL)
MOST_CELLS = 6


def reads_counts(body: Term, sample: Var) -> bool:
    """Whether the body adds something up over the sample, and reads it only through its size and its counts."""
    readers = [term for term in walk(body) if sample in term.parts]

    def is_count(term: Term) -> bool:
        return term.op in LOOPS and term.parts[0] == sample and sample not in term.parts[1].free

    has_sum = any(term.op is ops.SUM for term in readers)
    return has_sum and all(term.op is ops.SIZE or is_count(term) for term in readers)


class Counts:
    def __init__(self, body: Term, sample: Var, code: Callable[[Term], Code]) -> None:
        self.body, self.sample, self.code = body, sample, code
        self.length, self.x = self._var("length", INT), self._var("example", POINT)
        loops = [term for term in dict.fromkeys(walk(body)) if isinstance(term, Bind) and term.over == sample]
        # A summand that changes inside the formula may tell any two atoms apart.
        self.summands = None if any(loop.loose for loop in loops) else [code(loop.at(self.x)) for loop in loops]
        self.cost = 2 + len(set(walk(body))) // 4
        self._compiled: dict[int, Code] = {}

    def _var(self, role: str, sort: Any) -> Var:
        return Var(f"{slot(self.sample)} {role}", sort, 1)

    def cells(self, run: Run) -> list[Cell]:
        """The heaviest comes first."""
        found: dict[object, Cell] = {}
        for x, weight in zip(run.world.distribution.points, run.world.distribution.weights, strict=True):
            run.spend()
            run.bound[slot(self.x)] = x
            adds = tuple(summand(run) for summand in self.summands or ())
            key = adds if self.summands is not None and not any(isinstance(a, Interval) for a in adds) else ("own", x)
            first, before = found.get(key, (x, 0))
            found[key] = first, before + weight
        return sorted(found.values(), key=lambda cell: -cell[1])

    def work(self, cells: int, m: int) -> int:
        """About what `mean` takes."""
        if cells > MOST_CELLS:
            return 10**12
        ways = comb(m + cells - 2, cells - 2) if cells > 1 else 1
        return ways * (binomial.COST + 4 * self.cost * min(m + 1, 2 * m.bit_length() + 1, 30))

    def mean(self, run: Run, cells: list[Cell], m: int) -> Real:
        if m.bit_length() // 2 + 12 + _depth(run.bits) > run.bits:
            raise TooClose("more digits are needed to tell the counts apart")
        run.bound[slot(self.length)] = m
        for i, (x, _) in enumerate(cells):
            run.bound[slot(self._var(f"atom {i}", POINT))] = x
        if len(cells) not in self._compiled:
            self._compiled[len(cells)] = self.code(self._counted(self.body, len(cells)))
        return self._given(run, self._compiled[len(cells)], [weight for _, weight in cells], m)

    def _counted(self, term: Term, cells: int) -> Term:
        """With the count of each cell but the first for the sample. Each count occurs once in a sum."""
        if self.sample not in term.free:
            return term
        if isinstance(term, Call):
            counted = (self._counted(arg, cells) for arg in term.args)
            return self.length if term.args == (self.sample,) else Call(term.op, tuple(counted))
        assert isinstance(term, Bind)
        if term.over != self.sample:
            var = fresh(term.hint, term)
            parts = (self._counted(part, cells) for part in (term.over, term.at(var), *term.args))
            return bind(term.op, var, *parts)
        first, *rest = (term.at(self._var(f"atom {i}", POINT)) for i in range(cells))
        counts: list[Term] = [self._var(f"count {i}", INT) for i in range(1, cells)]
        if term.op is ops.SUM:
            more = (call(MULTIPLY, count, call(SUBTRACT, f, first)) for count, f in zip(counts, rest, strict=True))
            return reduce(lambda a, b: call(ADD, a, b), more, call(MULTIPLY, self.length, first))
        counts.insert(0, reduce(lambda a, b: call(SUBTRACT, a, b), [self.length, *counts]))
        inner, outer, none = (ops.AND, ops.OR, ops.FALSE) if term.op is ops.ANY else (ops.IMPLIES, ops.AND, ops.TRUE)
        seen = (call(inner, call(LESS, ops.ZERO, n), f) for n, f in zip(counts, [first, *rest], strict=True))
        return call(outer, none, *seen)

    def _given(self, run: Run, code: Code, weights: list[int], left: int) -> Real:
        """The mean, when so many draws are left for these cells. The last cell's count is taken first."""
        if len(weights) == 1:
            value: Real = code(run)
            return value
        name, p = slot(self._var(f"count {len(weights) - 1}", INT)), Fraction(weights[-1], sum(weights))

        def at(low: int, high: int) -> Real:
            run.bound[name] = reals.hull(run.bits, low, high)
            return self._given(run, code, weights[:-1], left - low)

        if len(weights) == 2:
            pieces = _Halving(
                at, partial(run.spend, self.cost), left, p, run.bits, ops.is_indicator(self.body)
            ).pieces()
        else:
            run.spend(self.cost * (left + 1))
            pieces = [(count, count, at(count, count)) for count in range(left + 1)]
        result: Real = 0
        for low, high, value in pieces:
            if value != 0:
                run.spend(binomial.COST if left > 16 else 1)
                share = binomial.between(run.bits, left, p, low, high)
                result = reals.add(run.bits, result, reals.multiply(run.bits, value, share))
        return result


def _depth(bits: int) -> int:
    """A range is halved until it is this many binary places thinner than the spread of the count."""
    return min(bits // 5, 32)


@dataclass
class _Halving:
    at: Callable[[int, int], Real]
    pay: Callable[[], None]
    m: int
    p: Fraction
    bits: int
    is_event: bool

    def pieces(self) -> list[tuple[int, int, Real]]:
        """Ranges of the count that cover 0 to m, each with the value of the formula on it."""
        mean, spread = floor(self.m * self.p), isqrt(floor(self.m * self.p * (1 - self.p))) + 1
        cuts = sorted({0, self.m + 1, *(cut for cut in (mean - 64 * spread, mean + 64 * spread) if 0 < cut <= self.m)})
        merged: list[tuple[int, int, Real]] = []
        for start, after in pairwise(cuts):
            for low, high, value in self._halved(start, after - 1, mean, spread):
                same = merged and merged[-1][2] == value and (self.is_event or not isinstance(value, Interval))
                merged.append((merged.pop()[0] if same else low, high, value))
        return merged

    def _halved(self, start: int, end: int, mean: int, spread: int) -> Iterator[tuple[int, int, Real]]:
        waiting = [(start, end)]
        while waiting:
            self.pay()
            low, high = waiting.pop()
            value = self._throughout(low, high)
            near, far = sorted(abs(end - mean) for end in (low, high))
            if value is not None:
                yield low, high, value
            elif self.is_event and high - low < max(spread, near) >> _depth(self.bits):
                yield low, high, reals.hull(self.bits, 0, 1)  # so thin a range is left open
            else:
                middle = (low + high) // 2
                if far > 16 * near > 0 and not low <= mean <= high:  # halve the digits of the distance
                    middle = min(max(mean + isqrt(near * far) * (1 if low > mean else -1), low), high - 1)
                waiting += [(middle + 1, high), (low, middle)]

    def _throughout(self, low: int, high: int) -> Real | None:
        try:
            value = self.at(low, high)
        except (TooClose, TooLarge, Undefined) as error:
            if self.is_event and isinstance(error, Unlisted):  # a thinner range would list no more
                return reals.hull(self.bits, 0, 1)
            if low == high:
                raise
            return None
        return None if isinstance(value, Interval) and low < high else value
