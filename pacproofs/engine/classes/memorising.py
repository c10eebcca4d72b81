"""The hard family of a class whose learner is a memoriser: one that only looks a point up in its sample."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product
from typing import ClassVar

from pacproofs.core.exact import reals
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import THE_SAMPLE, call, conjuncts
from pacproofs.core.logic.terms import Bind, Call, Num, Term, walk
from pacproofs.core.probability.distribution import Point
from pacproofs.engine.classes.concepts import FormulaClass
from pacproofs.engine.classes.formulas import POINT_X
from pacproofs.engine.classes.statistic import SufficientStatistic
from pacproofs.errors import NoValue
from pacproofs.models.family import Law, Threshold
from pacproofs.models.scene import Concept, Sizes
from pacproofs.models.unseen import MOST_LIGHT_POINTS, LaidOut, Unseen, missed

Segment = tuple[Concept, Point, Fraction]  # a target that is constant from the point, for this far along the first axis


def unseen_label(statistic: SufficientStatistic) -> bool | None:
    """Return what h says of any point whose first coordinate it has not seen, if the formula shows that."""
    if statistic.circuit is None or not all(map(_needs_the_point, statistic.questions)):
        return None
    true, _ = statistic.circuit([0] * len(statistic.questions))  # at one atom, where every answer is no
    return bool(true & 1)


def _needs_the_point(question: Term) -> bool:
    """Say whether only an example with the first coordinate of x can make it true."""
    loop = question.parts[0] if question.op is ops.NOT else question
    if not isinstance(loop, Bind) or THE_SAMPLE not in loop.free:
        return False
    if any(map(_may_lack_a_value, walk(loop))):
        return False
    y, over = loop.fresh(), loop.over
    body = loop.at(y)
    # An `any` needs an example that meets its body, and an `all` is broken only by one that meets its condition.
    if loop.op is ops.ANY:
        needed = conjuncts(body)
    elif body.op is ops.IMPLIES:
        needed = conjuncts(body.parts[0])
    else:
        needed = []
    if isinstance(over, Bind) and over.op is ops.FILTER and over.over == THE_SAMPLE:
        needed += conjuncts(over.at(y))
    elif over != THE_SAMPLE:
        return False
    same = ({y, POINT_X}, {call(ops.COORDINATE, point, Num(0)) for point in (y, POINT_X)})
    return any(part.op is ops.EQUAL and {*part.parts} in same for part in needed)


def _may_lack_a_value(term: Term) -> bool:
    return isinstance(term, Call) and term.op.domain != "True" and term.op is not ops.COORDINATE


def unseen_family(own: FormulaClass, label: bool) -> type[Unseen]:
    """Make the family of light points in a row, all with the `label` that the learner does not give them."""

    @cache
    def segment() -> Segment | None:
        from pacproofs.engine.classes.fitting import is_constant  # which loads Z3

        for start, length in product((Fraction(0), Fraction(1, 2), Fraction(4)), (Fraction(1), Fraction(1, 8))):
            first: Point = (start,) * own.dimension
            with suppress(NoValue):
                target = own.member_with({first: label, (start + length, *first[1:]): label})
                if is_constant(own.formulas, target.parameters, first, length, label):
                    return target, first, length
        return None

    class InARow(Unseen):
        place: ClassVar[str] = f"in a row, all with the label {int(label)}"

        @staticmethod
        def room(sizes: Sizes) -> int:
            return MOST_LIGHT_POINTS if segment() else 0

        def laid_out(self, sizes: Sizes) -> LaidOut:
            row = segment()
            assert row is not None
            target, first, length = row
            steps = (length * (i + 1) / self.points for i in range(self.points))
            return target, first, [(first[0] + step, *first[1:]) for step in steps]

        def failure(self, sizes: Sizes, fails: Threshold) -> Law:
            """The learner may be wrong on what it has seen, too."""
            least = missed(self.points, self.p, fails.steps(self.p))
            return lambda bits, m: reals.hull(bits, least(bits, m), 1)

    return InARow
