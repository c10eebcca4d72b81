"""Upper ends for the VC dimension that come from counting: the members, or the ways in which they label points."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from math import comb, prod
from typing import NamedTuple

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ABS, INEQUALITIES
from pacproofs.core.logic.sorts import BOOL, NUMERIC
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, walk
from pacproofs.engine.classes.formulas import POINT_X, Formulas
from pacproofs.engine.classes.vc.linear import as_linear
from pacproofs.engine.classes.vc.search import ShatterSearch
from pacproofs.engine.evaluate.dimension import sauer
from pacproofs.engine.replacing import replaced

CONNECTIVES = (ops.HOLDS, ops.NOT, ops.AND, ops.OR, ops.IMPLIES, ops.IF, ops.EQUAL)
MOST_VALUES = 16  # of one parameter, that are found one by one
MOST_BITS = 64  # of a whole parameter that has more values than that

Dimension = Callable[[Formulas], int | None]  # an upper end for a class that is no combination


class Counted(NamedTuple):
    high: int
    reason: str


def by_members(search: ShatterSearch) -> Counted | None:
    """A class that shatters k points has at least 2**k members."""
    counts = []
    for parameter in search.formulas.parameters:
        if (values := _count_values(search, parameter)) is None:
            return None
        counts.append(values)
    size = prod(counts)
    return Counted(size.bit_length() - 1, f"the class has at most {size:,} members, and k points have 2**k labellings")


def _count_values(search: ShatterSearch, parameter: Var) -> int | None:
    """Bound the number of values that the limits of the class allow it. None if that may be infinite."""
    limits = search.formulas.limits
    if parameter not in limits.free:
        return None if parameter in search.formulas.holds.free else 1
    required = [limits]
    for found in range(MOST_VALUES + 1):
        answer = search.ask(required)
        if isinstance(answer, Theorem):
            return found
        if not answer or parameter.name not in answer:
            break
        required.append(template("a != b", parameter, Num(answer[parameter.name])))

    def is_ruled_out(formula: str, *numbers: int) -> bool:
        return isinstance(search.ask([limits, template(formula, parameter, *map(Num, numbers))]), Theorem)

    if not is_ruled_out("not integer(a)") or not is_ruled_out("abs(a) >= b", 2**MOST_BITS):
        return None
    bits = next(bits for bits in range(MOST_BITS + 1) if is_ruled_out("abs(a) >= b", 2**bits))
    return 1 << bits if is_ruled_out("a < 0") else 2 << bits


def by_parts(formulas: Formulas, dimension_of: Dimension) -> Counted | None:
    """A member's labels follow from those that its comparisons give, and Sauer's lemma counts the latter."""
    parts = list(dict.fromkeys(_parts(formulas.holds)))
    varying = [part for part in parts if part.free - {POINT_X}]
    if len(parts) < 2 or not all(map(_always_has_a_value, varying)):
        return None
    dimensions = []
    for part in varying:
        dimension = dimension_of(replace(formulas, holds=ops.call(ops.HOLDS, part))) if POINT_X in part.free else None
        if dimension is None and POINT_X in part.free:
            return None
        dimensions.append(dimension)

    def labellings(points: int) -> int:
        """A part that does not look at x gives all the points one label."""
        return prod(2 if dimension is None else sauer(points, dimension) for dimension in dimensions)

    too_many = next(points for points in count(1) if labellings(points) < 2**points)
    reason = f"it is a Boolean combination of {len(varying)} simpler classes, so by Sauer's lemma"
    return Counted(too_many - 1, f"{reason} it labels {too_many} points in fewer than 2**{too_many} ways")


def _parts(formula: Term) -> Iterator[Term]:
    """The formulas of which it is a Boolean combination. One that chooses, as `abs` does, is split into its cases."""
    if formula.op in CONNECTIVES and all(part.sort == BOOL for part in formula.parts):
        for part in formula.parts:
            yield from _parts(part)
    elif formula.op is ops.EQUAL and formula.parts[0].sort in NUMERIC and POINT_X in formula.free:
        yield from _parts(template("a <= b and b <= a", *formula.parts))
    elif formula.op in INEQUALITIES and not as_linear(formula) and (choice := _choice_in(formula)):
        term, test, *values = choice
        yield from _parts(test)
        for value in values:
            yield from _parts(replaced(formula, {term: value}))
    else:
        yield formula


def _choice_in(formula: Term) -> tuple[Term, Term, Term, Term] | None:
    """A number in it that is one of two, the test that says which, and those two."""
    for term in walk(formula):
        if isinstance(term, Call) and not term.loose and POINT_X in term.free and term.free - {POINT_X}:
            if term.op is ops.IF and term.sort in NUMERIC:
                test, if_so, if_not = term.args
                return term, test, if_so, if_not
            if term.op is ABS:
                return term, template("a >= 0", *term.args), term.args[0], template("-a", *term.args)
            if term.op.name in ("min", "max"):
                low, high = term.args if term.op.name == "min" else reversed(term.args)
                return term, template("a <= b", *term.args), low, high
    return None


def _always_has_a_value(formula: Term) -> bool:
    """Or else it could be neither true nor false, which is a third label."""

    def is_total(term: Term) -> bool:
        if not isinstance(term, Call) or rational(term) is not None:
            return not isinstance(term, Bind)
        has_a_plain_second = len(term.args) == 2 and (second := rational(term.args[1])) is not None and second > 0
        is_whole_power = has_a_plain_second and term.op.name == "**" and isinstance(second, int)
        is_a_share = has_a_plain_second and term.op.name == "/"
        return term.op.domain == "True" or term.op is ops.COORDINATE or is_whole_power or is_a_share

    return all(map(is_total, walk(formula)))


def of_half_spaces(formulas: Formulas, points: int) -> int | None:
    """Cover's count of the labellings, if the score is a free combination of features of which one is constant."""
    linear = as_linear(formulas.holds)
    if linear is None or linear.has_a_fixed_part or all(feature.free for feature in linear.features):
        return None
    if not _always_has_a_value(formulas.holds):
        return None
    return 2 * sum(comb(points - 1, i) for i in range(len(linear.features)))
