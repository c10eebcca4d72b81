"""The prelude's shatters, cuts, vc and growth, where a model has one class.

Written out, they range over all sets of points. A dimension may be known only between two ends, which still
settles some comparisons. One with no upper end may be infinite, and then it has no value as a number.
"""

import math
from collections.abc import Callable, Iterator
from typing import Any

from pacproofs.core.exact import reals
from pacproofs.core.formula.infinity import as_compared, is_finite
from pacproofs.core.formula.shattering import VC, cut_set, growth_size, shattered_set
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, GREATER, INEQUALITIES
from pacproofs.core.logic.sorts import POINT
from pacproofs.core.logic.terms import Term
from pacproofs.core.probability.distribution import Point, point_text
from pacproofs.engine.evaluate import dimension, sets
from pacproofs.engine.evaluate.case import Run
from pacproofs.engine.evaluate.shatter import OnPoints
from pacproofs.errors import TooLarge, Undefined

Code = Callable[[Run], Any]
Span = tuple[Any, Any]  # the second may be infinite


def has_one_class(run: Run) -> bool:
    return not run.of_model.setting.extra


def is_comparison(term: Term) -> bool:
    """Of the dimension or the growth, with or without the case where the dimension is infinite."""
    term = as_compared(term) or term
    return term.op in (*INEQUALITIES, ops.EQUAL) and any(part == VC or growth_size(part) for part in term.parts)


def shortcut(term: Term, compile: Callable[[Term], Code], plain: Code) -> Code:
    """`plain` is the code of the term as it is written."""
    code: Code
    if (points := shattered_set(term)) is not None:
        code = _on_points(compile(points), plain, lambda run, on: on.is_shattered(or_fail=True))
    elif (points := cut_set(term)) is not None:
        code = _on_points(compile(points), plain, _cuts)
    elif term == VC or growth_size(term):
        span = _span(term, compile)
        code = lambda run: _settled(span(run))  # noqa: E731
    elif term == is_finite(VC):
        return _is_finite
    elif is_comparison(term):
        code = _comparison(term, compile, plain)
    else:
        return plain
    return lambda run: code(run) if has_one_class(run) else plain(run)


def _is_finite(run: Run) -> bool:
    if has_one_class(run) and dimension.ends(run).high is None:  # otherwise the world lists a finite class
        raise TooLarge("the VC dimension was not shown to be finite")
    return True


def _comparison(term: Term, compile: Callable[[Term], Code], plain: Code) -> Code:
    comparison = as_compared(term) or term
    left, right = (_span(part, compile) for part in comparison.parts)

    def compared(run: Run) -> bool:
        return _compare(run, comparison.op, left(run), right(run))

    def of_numbers(run: Run) -> bool:
        return (VC not in term.parts or _is_finite(run)) and compared(run)

    def allowing_infinity(run: Run) -> Any:
        try:
            return compared(run)
        except Undefined:
            return plain(run)  # an infinite dimension would decide it all the same

    return of_numbers if comparison is term else allowing_infinity


def _on_points(points: Code, plain: Code, answer: Callable[[Run, OnPoints], Any]) -> Code:
    def code(run: Run) -> Any:
        found = points(run)
        return answer(run, OnPoints(run, run.listed(found))) if sets.is_complete(found) else plain(run)

    return code


def _cuts(run: Run, on: OnPoints) -> Any:
    parts = (tuple(x for x, label in zip(on.points, labels, strict=True) if label) for labels in on.labellings())
    return sets.set_of(run, ops.X.sort, parts, distinct=True)


def _span(term: Term, compile: Callable[[Term], Code]) -> Callable[[Run], Span]:
    def of_dimension(run: Run) -> Span:
        found = dimension.ends(run)
        return found.low, math.inf if found.high is None else found.high

    def of_growth(run: Run) -> Span:
        if (count := reals.floor(run.bits, code(run))) < 0:
            raise Undefined("it asks for the growth at a negative number of points")
        if ("growth", count) not in run.cache:
            run.cache["growth", count] = dimension.growth(run, count)
        found: Span = run.cache["growth", count]
        return found

    if term == VC:
        return of_dimension
    code = compile((size := growth_size(term)) or term)
    return of_growth if size else lambda run: (value := code(run), value)


def _range(span: Span) -> str:
    return f"{span[0]} or more" if span[1] == math.inf else f"from {span[0]} to {span[1]}"


def _settled(span: Span) -> Any:
    if span[0] != span[1]:
        raise TooLarge(f"it was only shown to be {_range(span)}")
    return span[0]


def _compare(run: Run, op: object, left: Span, right: Span) -> bool:
    def less(a: Any, b: Any) -> bool:
        return a != math.inf and (b == math.inf or reals.compare(run.bits, a, b) < 0)

    def is_less(a: Span, b: Span) -> bool | None:
        return True if less(a[1], b[0]) else None if less(a[0], b[1]) else False

    below, above = is_less(left, right), is_less(right, left)
    if op is ops.EQUAL:
        found = False if below or above else None if None in (below, above) else True
    else:
        strict = above if op in (GREATER, AT_MOST) else below
        found = None if strict is None else strict != (op in (AT_MOST, AT_LEAST))
    if found is None:
        raise TooLarge(f"a side was only shown to be {_range(left if left[0] != left[1] else right)}")
    return found


def points_text(points: tuple[Point, ...] | list[Point]) -> str:
    return f"{{{', '.join(map(point_text, points))}}}"


def reasons(run: Run, term: Term, compile: Callable[[Term], Code], shown: Callable[[Term], str]) -> Iterator[str]:
    """Why a comparison, or a `shatters`, has its truth value."""
    verdict = f"{shown(term)} is {str(bool(compile(term)(run))).lower()}"
    if (points := shattered_set(term)) is not None:
        listed = sets.set_of(run, POINT, sets.whole(run, compile(points)(run)))
        missed = OnPoints(run, listed).missed() or ()
        part = points_text([x for x, label in zip(listed, missed, strict=False) if label])
        yield verdict + (f": of these points, no member holds on just {part}" if missed else "")
        return
    term = as_compared(term) or term
    if VC in term.parts:
        found = dimension.ends(run)
        yield f"the class shatters {points_text(found.shattered)}"
        yield from [f"its dimension is at most {found.high}: {found.reason}"] * (found.high is not None)
    spans = {shown(part): _span(part, compile)(run) for part in term.parts if part == VC or growth_size(part)}
    values = (
        f"{name} = {low}" if low == high else f"{name} is {_range((low, high))}" for name, (low, high) in spans.items()
    )
    yield f"{verdict}: {' and '.join(values)}"
