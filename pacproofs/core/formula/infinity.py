"""Comparing a VC dimension that may be infinite.

An infinite dimension is no number, so as a term it has no value. Yet `vc(H) >= 1` is true of it, and `vc(H) <= 9` is
false. So a comparison is written out with that case, and the prover and the evaluator both read what comes of it:

    vc(H) <= k    is    finite(sizes) and vc(H) <= k
    k <= vc(H)    is    implies(finite(sizes), k <= vc(H))

where `sizes` are those of the finite sets that H shatters.
"""

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_LEAST, AT_MOST, INEQUALITIES
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.terms import Bind, Bound, Call, Term


def is_dimension(term: Term) -> bool:
    """Whether it has the form that the prelude gives to vc(F)."""
    match term:
        case Bind(ops.GREATEST, Bind(ops.IMAGE, shattered, Call(ops.SIZE, (Bound(0),))), Bound(0)):
            pass
        case _:
            return False
    match shattered:
        case Bind(ops.FILTER, Call(ops.SUBSETS, (ops.X,)), Call(ops.AND, (Call(ops.FINITE), Bind(ops.ALL)))):
            return True
    return False


def is_finite(dimension: Term) -> Term:
    return call(ops.FINITE, dimension.parts[0])


def allowing_infinity(term: Term) -> Term:
    """A comparison of a dimension, with the case where that is infinite. Any other term stays as it is."""
    if term.op is ops.NOT:  # from !=
        return call(ops.NOT, allowing_infinity(term.parts[0]))
    if term.op not in (*INEQUALITIES, ops.EQUAL):
        return term
    left, right = term.parts
    if term.op is ops.EQUAL:
        if is_dimension(left) and is_dimension(right):
            both_infinite = ops.conjunction(call(ops.NOT, is_finite(left)), call(ops.NOT, is_finite(right)))
            return call(ops.OR, both_infinite, _false_if_infinite(left, _false_if_infinite(right, term)))
        return _false_if_infinite(left, _false_if_infinite(right, term))
    small, large = ops.smaller_and_larger(term)
    if term.op in (AT_MOST, AT_LEAST):  # infinity is at most infinity, and not less
        return _true_if_infinite(large, _false_if_infinite(small, term))
    return _false_if_infinite(small, _true_if_infinite(large, term))


def _true_if_infinite(side: Term, comparison: Term) -> Term:
    return call(ops.IMPLIES, is_finite(side), comparison) if is_dimension(side) else comparison


def _false_if_infinite(side: Term, comparison: Term) -> Term:
    return call(ops.AND, is_finite(side), comparison) if is_dimension(side) else comparison


def as_compared(term: Term) -> Term | None:
    """The comparison that `allowing_infinity` would turn into this term, if there is one."""
    inner = term
    while inner.op in (ops.AND, ops.OR, ops.IMPLIES):
        inner = inner.parts[-1]
    is_guarded = inner is not term and any(map(is_dimension, inner.parts))
    return inner if is_guarded and allowing_infinity(inner) == term else None
