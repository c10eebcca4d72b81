"""A sufficient statistic for a learner's formula, so that it need not be run on every set of atoms.

Most learners ask only whether some example has a property, as in `any(c(y) and y[0] <= x[0] for y in S)`. The
answers to those questions are the statistic, and one example at a time tells them. Sets of atoms are bit masks.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from operator import and_, or_

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, LESS
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, call
from pacproofs.core.logic.sorts import BOOL
from pacproofs.core.logic.terms import Bind, Operator, Term, bind
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.concepts import truth
from pacproofs.engine.evaluate import events, mistakes
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.compiler import Compiler
from pacproofs.errors import Undefined
from pacproofs.models.atom_sets import atom_mask

# From the atoms at which each question has the answer yes, it gives those at which a formula is true, and those at
# which it is false. At any other atom the formula has no value.
Circuit = Callable[[Sequence[int]], tuple[int, int]]


class _OtherShape(Exception):
    """The formula reads the sample in some other way."""


class SufficientStatistic:
    def __init__(self, formula: Term) -> None:
        self.questions: list[Term] = []  # each is true of a sample just when it is true of one of its examples alone
        self.circuit: Circuit | None = None  # if the formula is made of such questions
        if SAMPLE_SIZE not in formula.free:
            with suppress(_OtherShape):
                self.circuit = self._read(formula)
        self._codes = [Compiler().code(question) for question in self.questions]

    def _asked(self, question: Term) -> Circuit:
        if question not in self.questions:
            self.questions.append(question)
        place = self.questions.index(question)
        return lambda yes: (yes[place], ~yes[place])

    def _read(self, term: Term) -> Circuit:
        if THE_SAMPLE not in term.free:
            return self._asked(term)
        if isinstance(term, Bind) and term.op in (ops.ANY, ops.ALL) and _one_at_a_time(term):
            return self._asked(term) if term.op is ops.ANY else _negated(self._asked(call(ops.NOT, term)))
        if solved := events.solved_for(term, THE_SAMPLE):
            loop, sign, bound = solved
            return self._read_extreme(term, loop, sign, bound)
        if term.op not in (ops.NOT, ops.HOLDS, ops.AND, ops.OR, ops.IMPLIES, ops.IF) or term.sort != BOOL:
            raise _OtherShape
        parts = [self._read(part) for part in term.parts]
        match term.op:
            case ops.NOT:
                return _negated(parts[0])
            case ops.HOLDS:
                return _false_unless_true(parts[0])
            case ops.AND:
                return _all_of(parts)
            case ops.OR:
                return _any_of(parts)
            case ops.IMPLIES:
                return _any_of([_negated(parts[0]), parts[1]])
            case _:
                return _chosen(*parts)

    def _read_extreme(self, term: Term, loop: Term, sign: Operator, bound: Term) -> Circuit:
        """Read a comparison of a min or a max with a bound, as an `any` or an `all`."""
        if not isinstance(loop, Bind) or loop.op not in (ops.LEAST, ops.GREATEST):
            raise _OtherShape
        y = loop.fresh(term)
        one_is_enough = (loop.op is ops.LEAST) == (sign in (LESS, AT_MOST))
        compared = self._read(bind(ops.ANY if one_is_enough else ops.ALL, y, loop.over, call(sign, loop.at(y), bound)))
        not_empty = self._read(ops.exists(y, loop.over, ops.TRUE))

        def circuit(yes: Sequence[int]) -> tuple[int, int]:
            true, false = compared(yes)
            has_value, _ = not_empty(yes)  # the least of nothing has none
            return true & has_value, false & has_value

        return circuit

    def on_atoms(self, run: Run) -> mistakes.Statistic | None:
        """Give the bits that each atom sets, and the atoms that the learner gets wrong at each state of the bits.

        There is a bit for each question at each atom. None if the formula has no such statistic.
        """
        circuit, points = self.circuit, run.world.distribution.points
        if circuit is None:
            return None
        try:
            at_start = self._answers(run, ())
            adds = [self._answers(run, (y,)) & ~at_start for y in points]
        except Undefined:
            return None
        labels = atom_mask(map(run.world.target, points))
        every_atom = (1 << len(points)) - 1
        shifts = range(0, len(self._codes) * len(points), len(points))

        def wrong(state: int) -> list[int]:
            run.spend(len(self._codes))
            true, _ = circuit([(state | at_start) >> shift for shift in shifts])
            return [(true ^ labels) & every_atom]

        return adds, wrong

    def _answers(self, run: Run, sample: tuple[Point, ...]) -> int:
        """Answer each question at each atom, after this sample."""
        answers = []
        for code, x in product(self._codes, run.world.distribution.points):
            run.spend(2)
            answers.append(truth(code, {"x": x, "S": sample}, run.world, run))
        return atom_mask(answers)


def _one_at_a_time(loop: Bind) -> bool:
    """Say whether the loop is over the sample, or a comprehension of it, and nothing inside looks at the rest."""
    over = loop.over
    if THE_SAMPLE in loop.body.free:
        return False
    if isinstance(over, Bind) and over.op in (ops.FILTER, ops.IMAGE):
        return _one_at_a_time(over)
    return over == THE_SAMPLE


def _negated(part: Circuit) -> Circuit:
    def circuit(yes: Sequence[int]) -> tuple[int, int]:
        true, false = part(yes)
        return false, true

    return circuit


def _false_unless_true(part: Circuit) -> Circuit:
    def circuit(yes: Sequence[int]) -> tuple[int, int]:
        true, _ = part(yes)
        return true, ~true

    return circuit


def _all_of(parts: list[Circuit]) -> Circuit:
    def circuit(yes: Sequence[int]) -> tuple[int, int]:
        true, false = zip(*[part(yes) for part in parts], strict=True)
        return reduce(and_, true), reduce(or_, false)

    return circuit


def _any_of(parts: list[Circuit]) -> Circuit:
    return _negated(_all_of([_negated(part) for part in parts]))


def _chosen(test: Circuit, then: Circuit, otherwise: Circuit) -> Circuit:
    def circuit(yes: Sequence[int]) -> tuple[int, int]:
        passes, fails = test(yes)
        then_true, then_false = then(yes)
        else_true, else_false = otherwise(yes)
        return (passes & then_true) | (fails & else_true), (passes & then_false) | (fails & else_false)

    return circuit
