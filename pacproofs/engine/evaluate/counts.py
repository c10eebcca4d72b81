"""Pr(...) and E(...) of a formula that reads only counts of the sample, such as an empirical error.

Atoms that add the same to every count are one cell, and the counts of the cells are a sufficient statistic. The formula
is evaluated on a whole range of counts at once, as an interval, and a range is halved only if that does not settle it.
So a comparison costs about log(m) evaluations.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import comb, floor, isqrt
from typing import Any, NamedTuple

from pacproofs.core.exact import binomial, reals
from pacproofs.core.exact.enclosure import Interval
from pacproofs.core.exact.reals import Real
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, LESS, MULTIPLY, SUBTRACT
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.sorts import INT, POINT, Sort
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, fresh, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.core.probability.samples import TOO_MANY
from pacproofs.engine.evaluate.case import Run, slot
from pacproofs.errors import TooClose, TooLarge, Undefined, Unlisted

Code = Callable[[Run], Any]
LOOPS = (ops.SUM, ops.ANY, ops.ALL)
MOST_CELLS = 6
DEVIATIONS_OF_THE_BULK = 64  # the counts within so many standard deviations of the mean start as a range of their own


class Cell(NamedTuple):
    atom: Point  # any one of them
    weight: int  # of them all


class Piece(NamedTuple):
    """A range of counts, both ends included, and the value of the formula throughout it."""

    low: int
    high: int
    value: Real


def reads_counts(body: Term, sample: Var) -> bool:
    """Whether the body adds something up over the sample, and reads it only through its size and its counts."""
    readers = [term for term in walk(body) if sample in term.parts]

    def is_count(term: Term) -> bool:
        return term.op in LOOPS and term.parts[0] == sample and sample not in term.parts[1].free

    has_sum = any(term.op is ops.SUM for term in readers)
    return has_sum and all(term.op is ops.SIZE or is_count(term) for term in readers)


class Counts:
    """The mean of a body for which `reads_counts` is true."""

    def __init__(self, body: Term, sample: Var, compile: Callable[[Term], Code]) -> None:
        self.body = body
        self.sample = sample
        self.compile = compile
        self.cost = 2 + len(set(walk(body))) // 4  # of one evaluation
        self._length = self._variable("length", INT)
        self._example = self._variable("example", POINT)
        self._by_cells: dict[int, Code] = {}  # the body in terms of counts, for each number of cells

        loops = [term for term in dict.fromkeys(walk(body)) if isinstance(term, Bind) and term.over == sample]
        # A summand that changes inside the formula may tell any two atoms apart. Then each atom is a cell.
        self._can_merge_atoms = not any(loop.loose for loop in loops)
        self._summands = [compile(loop.at(self._example)) for loop in loops] if self._can_merge_atoms else []

    def _variable(self, role: str, sort: Sort) -> Var:
        return Var(f"{slot(self.sample)} {role}", sort, 1)

    def _atom(self, cell: int) -> Var:
        return self._variable(f"atom {cell}", POINT)

    def _count(self, cell: int) -> Var:
        return self._variable(f"count {cell}", INT)

    def cells(self, run: Run) -> list[Cell]:
        """Group the atoms of the run's world into cells, the heaviest first."""
        distribution = run.world.distribution
        cells: dict[object, Cell] = {}
        for x, weight in zip(distribution.points, distribution.weights, strict=True):
            run.spend()
            run.bound[slot(self._example)] = x
            adds = tuple(summand(run) for summand in self._summands)
            # Equal enclosures do not show that two numbers are equal.
            can_merge = self._can_merge_atoms and not any(isinstance(value, Interval) for value in adds)
            key = adds if can_merge else ("alone", x)
            cell = cells.get(key)
            cells[key] = Cell(cell.atom, cell.weight + weight) if cell else Cell(x, weight)
        return sorted(cells.values(), key=lambda cell: -cell.weight)

    def work(self, cells: int, m: int) -> int:
        """Estimate the work of `mean`. All counts but those of the first two cells are listed one by one."""
        if cells > MOST_CELLS:
            return TOO_MANY
        listed = comb(m + cells - 2, cells - 2) if cells > 1 else 1
        halvings = min(m + 1, 2 * m.bit_length() + 1, 30)
        return listed * (binomial.COST + 4 * self.cost * halvings)

    def mean(self, run: Run, cells: list[Cell], m: int) -> Real:
        if m.bit_length() // 2 + 12 + _depth(run.bits) > run.bits:
            raise TooClose("more digits are needed to tell the counts apart")
        run.bound[slot(self._length)] = m
        for i, cell in enumerate(cells):
            run.bound[slot(self._atom(i))] = cell.atom
        if len(cells) not in self._by_cells:
            self._by_cells[len(cells)] = self.compile(self._with_counts(self.body, len(cells)))
        return self._conditional_mean(run, self._by_cells[len(cells)], [cell.weight for cell in cells], m)

    def _with_counts(self, term: Term, cells: int) -> Term:
        """Rewrite a term to read the length of the sample, and the count of each cell but the first."""
        if self.sample not in term.free:
            return term
        if isinstance(term, Call):
            if term.args == (self.sample,):  # its size
                return self._length
            return Call(term.op, tuple(self._with_counts(arg, cells) for arg in term.args))
        assert isinstance(term, Bind)
        if term.over == self.sample:
            return self._loop_with_counts(term, cells)
        var = fresh(term.hint, term)
        parts = [self._with_counts(part, cells) for part in (term.over, term.at(var), *term.args)]
        return bind(term.op, var, *parts)

    def _loop_with_counts(self, loop: Bind, cells: int) -> Term:
        at_first, *at_others = (loop.at(self._atom(i)) for i in range(cells))
        other_counts = [self._count(i) for i in range(1, cells)]
        if loop.op is ops.SUM:
            # Each count occurs once, so that a range of counts gives a tight interval.
            total: Term = call(MULTIPLY, self._length, at_first)
            for count, value in zip(other_counts, at_others, strict=True):
                total = call(ADD, total, call(MULTIPLY, count, call(SUBTRACT, value, at_first)))
            return total

        first_count: Term = self._length
        for count in other_counts:
            first_count = call(SUBTRACT, first_count, count)
        is_seen = [call(LESS, ops.ZERO, count) for count in (first_count, *other_counts)]
        pairs = list(zip(is_seen, [at_first, *at_others], strict=True))
        if loop.op is ops.ANY:
            return call(ops.OR, ops.FALSE, *(call(ops.AND, seen, value) for seen, value in pairs))
        return call(ops.AND, ops.TRUE, *(call(ops.IMPLIES, seen, value) for seen, value in pairs))

    def _conditional_mean(self, run: Run, code: Code, weights: list[int], draws: int) -> Real:
        """Return the mean, given that so many draws fall in these cells. The last cell's count is binomial."""
        if len(weights) == 1:
            value: Real = code(run)
            return value
        name = slot(self._count(len(weights) - 1))
        p = Fraction(weights[-1], sum(weights))

        def value_on(low: int, high: int) -> Real:
            # A range is wider than one count only when the first cell alone is left, which ignores the draws.
            run.bound[name] = reals.hull(run.bits, low, high)
            return self._conditional_mean(run, code, weights[:-1], draws - low)

        if len(weights) == 2:
            charge = partial(run.spend, self.cost)
            pieces = _Halving(value_on, charge, draws, p, run.bits, ops.is_indicator(self.body)).pieces()
        else:
            run.spend(self.cost * (draws + 1))
            pieces = [Piece(count, count, value_on(count, count)) for count in range(draws + 1)]
        total: Real = 0
        for low, high, value in pieces:
            if value != 0:
                run.spend(binomial.COST if draws > 16 else 1)
                probability = binomial.between(run.bits, draws, p, low, high)
                total = reals.add(run.bits, total, reals.multiply(run.bits, value, probability))
        return total


def _depth(bits: int) -> int:
    """A range is halved until it is this many binary places thinner than the spread of the count."""
    return min(bits // 5, 32)


@dataclass
class _Halving:
    """Splits the values of a binomial count, of m draws with chance p, into ranges on which a formula is constant."""

    value_on: Callable[[int, int], Real]
    charge: Callable[[], None]
    m: int
    p: Fraction
    bits: int
    is_event: bool  # then the formula is 0 or 1, and a range may be left open between those

    def pieces(self) -> list[Piece]:
        """Return ranges that cover 0 to m, in order."""
        mean = floor(self.m * self.p)
        spread = isqrt(floor(self.m * self.p * (1 - self.p))) + 1
        bulk = (mean - DEVIATIONS_OF_THE_BULK * spread, mean + DEVIATIONS_OF_THE_BULK * spread)
        cuts = [0, *(cut for cut in bulk if 0 < cut <= self.m), self.m + 1]
        pieces: list[Piece] = []
        for start, after in pairwise(cuts):
            for low, high, value in self._halved(start, after - 1, mean, spread):
                can_merge = self.is_event or not isinstance(value, Interval)
                if pieces and can_merge and pieces[-1].value == value:
                    low = pieces.pop().low
                pieces.append(Piece(low, high, value))
        return pieces

    def _halved(self, start: int, end: int, mean: int, spread: int) -> Iterator[Piece]:
        waiting = [(start, end)]
        while waiting:
            self.charge()
            low, high = waiting.pop()
            value = self._value_throughout(low, high)
            if value is not None:
                yield Piece(low, high, value)
                continue
            near, far = sorted((abs(low - mean), abs(high - mean)))
            if self.is_event and high - low < max(spread, near) >> _depth(self.bits):
                yield Piece(low, high, reals.hull(self.bits, 0, 1))  # so thin a range is left open
                continue
            middle = (low + high) // 2
            if far > 16 * near > 0 and not low <= mean <= high:
                # In a long tail, halve the digits of the distance from the mean.
                distance = isqrt(near * far)
                middle = mean + distance if low > mean else mean - distance
                middle = min(max(middle, low), high - 1)
            waiting += [(middle + 1, high), (low, middle)]

    def _value_throughout(self, low: int, high: int) -> Real | None:
        """Return None if the range has to be halved."""
        try:
            value = self.value_on(low, high)
        except (TooClose, TooLarge, Undefined) as error:
            if self.is_event and isinstance(error, Unlisted):  # a thinner range would list no more
                return reals.hull(self.bits, 0, 1)
            if low == high:
                raise
            return None
        if isinstance(value, Interval) and low < high:
            return None
        return value
