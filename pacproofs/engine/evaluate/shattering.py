"""The prelude's shatters, cuts, vc and growth, answered by the class.

Written out, they range over all sets of points. A dimension may be known only between two ends, which still
settles some comparisons. One with no upper end may be infinite, and then it has no value as a number.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any, Literal, NamedTuple

from pacproofs.core.exact import reals
from pacproofs.core.formula.infinity import as_compared, is_finite
from pacproofs.core.formula.shattering import VC, cut_set, growth_size, shattered_set
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, GREATER, INEQUALITIES, LESS
from pacproofs.core.logic.sorts import POINT
from pacproofs.core.logic.terms import Term
from pacproofs.engine.evaluate import dimension, sets
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.shatter import OnPoints
from pacproofs.errors import TooLarge, Undefined
from pacproofs.models import Model
from pacproofs.models.scene import points_text
from pacproofs.report import Reason, Side
from pacproofs.support.reading import Reading

POSITIONS: tuple[Literal["left", "right"], ...] = ("left", "right")
VC_IS_FINITE = is_finite(VC)

Code = Callable[[Run], Any]
Compile = Callable[[Term], Code]


class Span(NamedTuple):
    """The ends between which a number is known to lie."""

    low: Any
    high: Any  # which may be infinite

    @property
    def is_exact(self) -> bool:
        return bool(self.low == self.high)

    @property
    def reading(self) -> Reading:
        if self.is_exact:
            return Reading(exact=str(self.low))
        return Reading(least=str(self.low), most=None if self.high == math.inf else str(self.high))

    def __str__(self) -> str:
        return f"{self.low} or more" if self.high == math.inf else f"from {self.low} to {self.high}"


def is_comparison(term: Term) -> bool:
    """Say whether it compares the dimension or the growth, with or without the case of an infinite dimension."""
    term = as_compared(term) or term
    return term.op in (*INEQUALITIES, ops.EQUAL) and any(part == VC or growth_size(part) for part in term.parts)


def shortcut(term: Term, compile: Compile, plain: Code) -> Code:
    """Return code that asks the class, if the term is one of these. `plain` is the code of the term as written."""
    code: Code
    if (points := shattered_set(term)) is not None:
        code = _on_points(compile(points), plain, lambda run, on: on.is_shattered())
    elif (points := cut_set(term)) is not None:
        code = _on_points(compile(points), plain, _cuts)
    elif term == VC or growth_size(term):
        code = partial(_value, _span(term, compile))
    elif term == VC_IS_FINITE:
        return _is_finite
    elif is_comparison(term):
        code = _comparison(term, compile, plain)
    else:
        return plain
    # On given points, a class that the world lists is quickest to ask as the formula is written.
    asks_any_class = points is None
    return lambda run: code(run) if _answers(run.of_model, asks_any_class) else plain(run)


def is_answered(term: Term, run: Run) -> bool:
    """Whether it is a comparison, or a `shatters`, for which `reason` has the facts."""
    is_about_points = shattered_set(term) is not None
    return (is_about_points or is_comparison(term)) and _answers(run.of_model, asks_any_class=not is_about_points)


def _answers(model: Model, asks_any_class: bool) -> bool:
    return model.has_one_class or (asks_any_class and model.setting.any_class)


def _is_finite(run: Run) -> bool:
    if run.of_model.has_one_class and dimension.ends(run).high is None:  # otherwise the world lists a finite class
        raise TooLarge("the VC dimension was not shown to be finite")
    return True


def _comparison(term: Term, compile: Compile, plain: Code) -> Code:
    comparison = as_compared(term) or term
    left, right = (_span(part, compile) for part in comparison.parts)

    def compared(run: Run) -> bool:
        return _compare(run, comparison.op, left(run), right(run))

    def of_numbers(run: Run) -> bool:
        if VC in term.parts:
            _is_finite(run)  # or else it has no value as a number
        return compared(run)

    def allowing_infinity(run: Run) -> Any:
        try:
            return compared(run)
        except Undefined:
            return plain(run)  # an infinite dimension would decide it all the same

    return of_numbers if comparison is term else allowing_infinity


def _on_points(points: Code, plain: Code, answer: Callable[[Run, OnPoints], Any]) -> Code:
    def code(run: Run) -> Any:
        collection = points(run)
        if not sets.is_complete(collection):
            return plain(run)
        return answer(run, OnPoints(run, run.listed(collection)))

    return code


def _cuts(run: Run, on: OnPoints) -> Any:
    parts = (tuple(compress(on.points, labels)) for labels in on.labellings())
    return sets.set_of(run, ops.X.sort, parts, distinct=True)


def _span(term: Term, compile: Compile) -> Callable[[Run], Span]:
    """Compile the dimension, a growth or any other number to code that gives its two ends."""
    if term == VC:
        return _dimension
    if (size := growth_size(term)) is not None:
        return partial(_growth, compile(size))
    return partial(_exactly, compile(term))


def _dimension(run: Run) -> Span:
    known = dimension.ends(run)
    return Span(known.low, math.inf if known.high is None else known.high)


def _growth(size: Code, run: Run) -> Span:
    count = reals.floor(run.bits, size(run))
    if count < 0:
        raise Undefined("it asks for the growth at a negative number of points")
    if ("growth", count) not in run.cache:
        run.cache["growth", count] = dimension.growth(run, count)
    return Span(*run.cache["growth", count])


def _exactly(code: Code, run: Run) -> Span:
    value = code(run)
    return Span(value, value)


def _value(span: Callable[[Run], Span], run: Run) -> Any:
    ends = span(run)
    if not ends.is_exact:
        raise TooLarge(f"it was only shown to be {ends}")
    return ends.low


def _compare(run: Run, op: object, left: Span, right: Span) -> bool:
    """Compare two numbers by their ends, or raise TooLarge if those do not settle it."""
    below, above = _is_less(run, left, right), _is_less(run, right, left)
    if op is LESS:
        truth = below
    elif op is GREATER:
        truth = above
    elif op is AT_MOST:
        truth = _opposite(above)
    elif op is AT_LEAST:
        truth = _opposite(below)
    elif below or above:  # the rest is for ==
        truth = False
    else:
        truth = None if below is None or above is None else True
    if truth is None:
        raise TooLarge(f"a side was only shown to be {right if left.is_exact else left}")
    return truth


def _is_less(run: Run, left: Span, right: Span) -> bool | None:
    """Return None if the ends leave it open."""

    def less(a: Any, b: Any) -> bool:
        return a != math.inf and (b == math.inf or reals.compare(run.bits, a, b) < 0)

    if less(left.high, right.low):
        return True
    if less(left.low, right.high):
        return None
    return False


def _opposite(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def reason(run: Run, term: Term, compile: Compile, shown: Callable[[Term], str]) -> Reason:
    """Give the facts that show why a comparison, or a `shatters`, has its truth value."""
    facts: dict[str, Any] = {"formula": shown(term), "truth": bool(compile(term)(run))}
    if (points := shattered_set(term)) is not None:
        listed = sets.set_of(run, POINT, sets.whole(run, compile(points)(run)))
        if missed := OnPoints(run, listed).missed():
            facts["missed"] = points_text(compress(listed, missed))
        return Reason(**facts)
    comparison = as_compared(term) or term
    if VC in comparison.parts:
        known = dimension.ends(run)
        facts["shattered"] = points_text(known.shattered)
        if known.high is not None:
            facts["at_most"] = (known.high, known.reason)
    facts["sides"] = [
        Side(formula=shown(part), position=position, value=_span(part, compile)(run).reading)
        for position, part in zip(POSITIONS, comparison.parts, strict=True)
        if part == VC or growth_size(part)
    ]
    return Reason(**facts)
