"""The unseen points of a class whose learner only looks a point up in its sample."""

from collections.abc import Callable, Mapping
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
from pacproofs.engine.classes.formulas import POINT_X, Formulas
from pacproofs.engine.classes.votes import Votes
from pacproofs.errors import NoValue
from pacproofs.models.model import Law, Threshold
from pacproofs.models.scene import Concept, Sizes
from pacproofs.models.unseen import MOST_POINTS, Unseen, missed

Segment = tuple[Concept, Point, Fraction]  # a target that is constant from the point, for this far along the first axis


def unseen_label(votes: Votes) -> bool | None:
    """What h says of any point whose first coordinate it has not seen, if the formula shows that to be one thing."""
    if votes.reading and all(map(_needs_the_point, votes.questions)):
        return bool(votes.reading([0] * len(votes.questions))[0] & 1)
    return None


def _needs_the_point(question: Term) -> bool:
    """Whether only an example with the first coordinate of x can make it true."""
    loop = question.parts[0] if question.op is ops.NOT else question
    if not isinstance(loop, Bind) or THE_SAMPLE not in loop.free:
        return False
    if any(
        isinstance(part, Call) and part.op.domain != "True" and part.op is not ops.COORDINATE for part in walk(loop)
    ):
        return False
    y, over = loop.fresh(), loop.over
    body = loop.at(y)
    # An `any` needs an example that meets its body, and an `all` is broken only by one that meets its condition.
    needed = conjuncts(body) if loop.op is ops.ANY else conjuncts(body.parts[0]) if body.op is ops.IMPLIES else []
    if isinstance(over, Bind) and over.op is ops.FILTER and over.over == THE_SAMPLE:
        needed += conjuncts(over.at(y))
    elif over != THE_SAMPLE:
        return False
    same = ({y, POINT_X}, {call(ops.COORDINATE, point, Num(0)) for point in (y, POINT_X)})
    return any(part.op is ops.EQUAL and {*part.parts} in same for part in needed)


def unseen_family(
    formulas: Formulas, dimension: int, label: bool, fit: Callable[[Mapping[Point, int]], Concept]
) -> type[Unseen]:
    """Light points in a row, all with the `label` that the learner does not give them."""

    @cache
    def segment() -> Segment | None:
        from pacproofs.engine.classes.fitting import is_constant  # which loads Z3

        for start, length in product((Fraction(0), Fraction(1, 2), Fraction(4)), (Fraction(1), Fraction(1, 8))):
            first: Point = (start,) * dimension
            with suppress(NoValue):
                target = fit({first: label, (start + length, *first[1:]): label})
                if is_constant(formulas, target.parameters, first, length, label):  # type: ignore[attr-defined]
                    return target, first, length
        return None

    class InARow(Unseen):
        place: ClassVar[str] = f"in a row, all with the label {int(label)}"

        @staticmethod
        def room(sizes: Sizes) -> int:
            return MOST_POINTS if segment() else 0

        def laid_out(self, sizes: Sizes) -> tuple[Concept, Point, list[Point]]:
            found = segment()
            assert found is not None
            target, first, length = found
            steps = (length * (i + 1) / self.points for i in range(self.points))
            return target, first, [(first[0] + step, *first[1:]) for step in steps]

        def failure(self, sizes: Sizes, fails: Threshold) -> Law:
            """The learner may be wrong on what it has seen, too."""
            least = missed(self.points, self.p, fails.steps(self.p))
            return lambda bits, m: reals.hull(bits, least(bits, m), 1)

    return InARow
