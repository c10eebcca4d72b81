"""A count is 0 just when no member meets its condition. Z3 is told so wherever a count is compared with 0."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, INEQUALITIES
from pacproofs.core.logic.operators import SUM, ZERO, call
from pacproofs.core.logic.terms import Bind, Call, Term, walk
from pacproofs.engine.tactics.algebra.laws import derived
from pacproofs.engine.tactics.folds import laws
from pacproofs.errors import Refused


@lru_cache(maxsize=1 << 12)
def about_counts(formula: Term) -> tuple[Theorem, ...]:
    with suppress(Refused):
        return tuple(_about_counts(formula))
    return ()


def _about_counts(formula: Term) -> Iterator[Theorem]:
    """A count under a quantifier gives a theorem for each member of its collection."""
    if not any(map(_count_compared_with_zero, walk(formula))):
        return
    if count := _count_compared_with_zero(formula):
        yield _is_zero_if_none(count)
    elif isinstance(formula, Call):
        for arg in formula.args:
            yield from _about_counts(arg)
    elif isinstance(formula, Bind) and formula.op in (ops.ALL, ops.ANY, ops.FILTER):
        member = formula.fresh()
        for theorem in _about_counts(formula.at(member)):
            yield kernel.generalise(theorem, member, formula.over) if member in theorem.statement.free else theorem


def _count_compared_with_zero(term: Term) -> Bind | None:
    if term.op not in (ops.EQUAL, *INEQUALITIES) or ZERO not in term.parts:
        return None
    side = term.parts[0] if term.parts[1] == ZERO else term.parts[1]
    count = side.parts[0] if side.op is DIVIDE else side
    return count if isinstance(count, Bind) and count.op is SUM and ops.is_indicator(count.body) else None


@lru_cache(maxsize=1 << 8)
def _is_zero_if_none(count: Bind) -> Theorem:
    member, over = count.fresh(), count.over
    test = count.at(member).parts[0]
    none = ops.for_all(member, over, call(ops.NOT, test))
    premises: list[Term] = [call(ops.DEFINED, call(ops.SIZE, over)), ops.for_all(member, over, call(ops.DEFINED, test))]
    reasons = [laws.terms_and_their_sum(member, over, count.at(member)), kernel.apply("sum-bound", count, ZERO, True)]
    return derived(
        premises, ops.conjunction(ops.at_most(ZERO, count), ops.equal(ops.equal(count, ZERO), none)), reasons
    )
