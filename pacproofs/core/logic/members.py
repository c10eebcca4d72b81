"""Statements about a set of anything.

Its members have the sort MEMBER. No function makes one or looks into one, and no fact speaks of them, so all that
a formula can ask is whether two are equal, and which sets hold them. Such a statement therefore says the same of
the members of every sort. A sample is no set, so nothing is said of one.
"""

import re

from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import MEMBER, Sort, set_of, sort_called
from pacproofs.core.logic.terms import Bind, Bound, Call, Every, Term, Var

EVERY_SET = Every(set_of(MEMBER))


def is_for_any_members(statement: Sequent) -> bool:
    return any(var.sort == EVERY_SET.member for var in statement.free)


def for_members(statement: Sequent, sort: Sort) -> Sequent:
    """The statement, about members of this sort."""
    if sort == MEMBER:
        return statement
    show, *premises = (_term(formula, sort) for formula in statement.formulas)
    return Sequent(tuple(premises), show)


def sort_of_members(written: str) -> Sort | None:
    """Read a sort as it prints, if it is a plain one, or a set of such a one, or a set of those."""
    if inner := re.fullmatch(r"set\[(.{1,100})\]", written):
        member = sort_of_members(inner[1])
        return set_of(member) if member else None
    if not written.isidentifier() or written in ("set", "function"):
        return None
    return MEMBER if written == MEMBER.name else sort_called(written)


def variable_for_members(var: Var, sort: Sort) -> Var:
    return Var(var.name, _sort(var.sort, sort), var.serial, var.fixed)


def _term(term: Term, sort: Sort) -> Term:
    match term:
        case Var():
            return variable_for_members(term, sort)
        case Bound(index, own):
            return Bound(index, _sort(own, sort))
        case Every(own):
            return Every(_sort(own, sort))
        case Call(op, args):
            return Call(op, tuple(_term(arg, sort) for arg in args))
        case Bind(op):
            over, body, *others = (_term(part, sort) for part in term.parts)
            return Bind(op, over, body, tuple(others), variable_for_members(term.hint, sort))
    return term


def _sort(own: Sort, sort: Sort) -> Sort:
    return sort if own == MEMBER else sort_called(own.name, *(_sort(part, sort) for part in own.parts))
