"""A learner's formula as bits that each example sets, so that it need not be run on every set of atoms.

Most learners ask only whether some example has a property, as in `any(c(y) and y[0] <= x[0] for y in S)`. One
example at a time then tells all there is to know. Sets of atoms are bit masks.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, LESS
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, call
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Bind, Term, bind
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.evaluate import events, mistakes
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.compiler import Code, Compiler
from pacproofs.errors import Undefined

Truth = Callable[[Run, Code, Point, tuple[Point, ...]], bool]  # of a formula at x, after a sample
# From the atoms at which each question has the answer yes, those at which a formula is true, and false.
Reading = Callable[[Sequence[int]], tuple[int, int]]


class _OtherShape(Exception):
    """The formula reads the sample in some other way."""


class Votes:
    def __init__(self, formula: Term, truth: Truth) -> None:
        self.truth = truth
        self.questions: list[Term] = []  # each is true of a sample just when it is true of one of its examples alone
        try:
            self.reading: Reading | None = None if SAMPLE_SIZE in formula.free else self._read(formula)
        except _OtherShape:
            self.reading = None
        self.codes = [Compiler().code(question) for question in self.questions]

    def _asked(self, question: Term) -> Reading:
        if question not in self.questions:
            self.questions.append(question)
        place = self.questions.index(question)
        return lambda yes: (yes[place], ~yes[place])

    def _read(self, term: Term) -> Reading:
        if THE_SAMPLE not in term.free:
            return self._asked(term)
        if isinstance(term, Bind) and term.op in (ops.ANY, ops.ALL) and _one_at_a_time(term):
            return self._asked(term) if term.op is ops.ANY else _negated(self._asked(call(ops.NOT, term)))
        if solved := events.solved_for(term, THE_SAMPLE):
            loop, sign, bound = solved
            if not isinstance(loop, Bind) or loop.op not in (ops.LEAST, ops.GREATEST):
                raise _OtherShape
            y, is_any = loop.fresh(term), (loop.op is ops.LEAST) == (sign in (LESS, AT_MOST))
            compared = self._read(bind(ops.ANY if is_any else ops.ALL, y, loop.over, call(sign, loop.at(y), bound)))
            some = self._read(ops.exists(y, loop.over, ops.TRUE))  # the least of nothing has no value
            return lambda yes: (compared(yes)[0] & some(yes)[0], compared(yes)[1] & some(yes)[0])
        if term.op not in (ops.NOT, ops.HOLDS, ops.AND, ops.OR, ops.IMPLIES, ops.IF) or term.sort != BOOL:
            raise _OtherShape
        first, *rest = map(self._read, term.parts)
        match term.op:
            case ops.NOT:
                return _negated(first)
            case ops.HOLDS:
                return lambda yes: (true := first(yes)[0], ~true)
            case ops.AND:
                return _both([first, *rest])
            case ops.IF:
                return lambda yes: _chosen(first(yes), rest[0](yes), rest[1](yes))
        return _negated(_both([first if term.op is ops.IMPLIES else _negated(first), *map(_negated, rest)]))

    def statistic(self, run: Run) -> mistakes.Statistic:
        reading, points = self.reading, run.world.distribution.points
        if reading is None:
            return mistakes.set_seen(run)
        count, every = len(points), (1 << len(points)) - 1
        pairs = [(code, x) for code in self.codes for x in points]
        try:
            before, *adds = (
                sum(self.truth(run, code, x, sample) << bit for bit, (code, x) in enumerate(pairs))
                for sample in [(), *((y,) for y in points)]
            )
        except Undefined:
            return mistakes.set_seen(run)
        labels = sum(bool(run.world.target(x)) << i for i, x in enumerate(points))

        def wrong(state: int) -> list[int]:
            run.spend(len(self.codes))
            return [(reading([(state | before) >> bit for bit in range(0, len(pairs), count)])[0] ^ labels) & every]

        return [bits & ~before for bits in adds], wrong


def _one_at_a_time(loop: Bind) -> bool:
    """Whether the loop is over the sample, or a comprehension of it, and nothing inside looks at the rest."""
    over = loop.over
    return THE_SAMPLE not in loop.body.free and (
        over == THE_SAMPLE or (isinstance(over, Bind) and over.op in (ops.FILTER, ops.IMAGE) and _one_at_a_time(over))
    )


def _negated(reading: Reading) -> Reading:
    return lambda yes: reading(yes)[::-1]


def _both(parts: list[Reading]) -> Reading:
    def reading(yes: Sequence[int]) -> tuple[int, int]:
        true, false = zip(*[part(yes) for part in parts], strict=True)
        return reduce(and_, true), reduce(or_, false)

    return reading


def _chosen(test: tuple[int, int], then: tuple[int, int], otherwise: tuple[int, int]) -> tuple[int, int]:
    return test[0] & then[0] | test[1] & otherwise[0], test[0] & then[1] | test[1] & otherwise[1]
