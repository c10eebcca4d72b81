"""Putting a formula for a variable that stands for a function."""

from functools import lru_cache

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Bind, Call, Term, bind, require, walk


def _always_has_a_value(term: Term) -> bool:
    """Whether it has no binder, and only operators that are defined everywhere."""
    for part in walk(term):
        if isinstance(part, Bind) or (isinstance(part, Call) and part.op.domain != "True"):
            return False
    return True


@lru_cache(maxsize=1 << 10)
def _has_a_function(term: Term) -> bool:
    return term.op is ops.FUNCTION or any(map(_has_a_function, term.parts))


def applied(term: Term) -> Term:
    """Return the term with each function that is given by a formula worked out at its argument."""
    if not _has_a_function(term):
        return term
    match term:
        case Call(ops.AT, (Bind(ops.FUNCTION) as function, argument)):
            # f(1/0) has no value, even if the formula for f ignores its argument.
            require(_always_has_a_value(argument), "a function is applied to a term that may have no value")
            return applied(function.at(argument))
        case Call(ops.IN, (Bind(ops.FUNCTION) as function, Call(ops.MAPS, (over,)))):
            var = function.fresh(over)
            return applied(ops.for_all(var, over, ops.call(ops.DEFINED, function.at(var))))
        case Bind():
            var = term.fresh()
            return bind(term.op, var, applied(term.over), applied(term.at(var)), *map(applied, term.args))
    assert isinstance(term, Call)
    return Call(term.op, tuple(map(applied, term.args)))
