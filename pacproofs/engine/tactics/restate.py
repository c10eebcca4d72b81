"""Saying what a goal about sets says of their members, so that the prover can take one of those in hand."""

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call, for_all
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, fresh


def restated(goal: Term) -> Term | None:
    """Return an equivalent goal about members, or None if this one has no such form."""
    match goal:
        case Call(ops.IN, (part, Call(ops.SUBSETS, (whole,)))):
            member = fresh(Var("x", ops.member_sort(part)), goal)
            return for_all(member, part, call(ops.IN, member, whole))
        case Call(ops.IN, (member, Bind(ops.FILTER) as collection)) if member.sort == collection.hint.sort:
            return ops.inside(member, collection)
        case Call(ops.NOT, (Bind(ops.ANY, over) as some,)):
            member = some.fresh()
            return for_all(member, over, call(ops.NOT, some.at(member)))
        case Bind(ops.ALL | ops.ANY as op, Bind(ops.IMAGE, source) as image):
            member = image.fresh(goal)
            return bind(op, member, source, goal.at(image.at(member)))
    return None
