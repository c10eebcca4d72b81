"""Recognising the prelude's shatters, cuts, vc and growth of H, once they have been written out."""

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST
from pacproofs.core.logic.terms import Bind, Call, Term

VC = template("vc(H)")


def _if_written(formula: str, term: Term, argument: Term) -> Term | None:
    return argument if not argument.loose and template(formula, argument) == term else None


def _over_subsets(formula: str, op: object, term: Term) -> Term | None:
    match term:
        case Bind(binder, Call(ops.SUBSETS, (points,))) if binder is op and points.sort == ops.X.sort:
            return _if_written(formula, term, points)
    return None


def shattered_set(term: Term) -> Term | None:
    """The A of shatters(A)."""
    return _over_subsets("shatters(a)", ops.ALL, term)


def cut_set(term: Term) -> Term | None:
    """The A of cuts(H, A)."""
    return _over_subsets("cuts(H, a)", ops.FILTER, term)


def growth_size(term: Term) -> Term | None:
    """The k of growth(k)."""
    match term:
        case Bind(ops.GREATEST, Bind(ops.IMAGE, Bind(ops.FILTER, _, Call(ops.AND, (_, Call(op, (_, k))))))):
            return _if_written("growth(a)", term, k) if op is AT_MOST else None
    return None
