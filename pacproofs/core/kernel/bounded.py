"""When the form of a term shows that it is bounded, so that it has a mean."""

from functools import lru_cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, POWER, WHOLE_POWER, is_arithmetic
from pacproofs.core.logic.operators import FALSE, TRUE, call, conjunction
from pacproofs.core.logic.sorts import REAL, SAMPLE
from pacproofs.core.logic.terms import Bind, Call, Every, Term, Var, fresh


def bounded(mean: Bind) -> Term:
    """Return a condition that is enough for the body of the mean to be bounded, where it has a value."""
    var = mean.fresh()
    return _bounded(mean.at(var), frozenset([var]))


def _bounded_function(function: Term) -> Term:
    """Say that it is bounded wherever it has a value. The usual bound, 1, is named since Z3 is slow to guess it."""
    x, top = fresh(Var("x", function.sort.parts[0]), function), fresh(Var("top", REAL), function)
    value = call(ops.AT, function, x)

    def within(bound: Term) -> Term:
        return ops.for_all(x, Every(x.sort), call(ops.NOT, call(ops.HOLDS, template("abs(a) > b", value, bound))))

    return call(ops.OR, within(ops.ONE), ops.exists(top, Every(REAL), within(top)))


@lru_cache(maxsize=1 << 10)
def _bounded(term: Term, drawn: frozenset[Var]) -> Term:
    """Say enough for the term to stay bounded as the `drawn` variables vary. A sample keeps its length."""

    def is_fixed(part: Term) -> bool:
        return part.free.isdisjoint(drawn)

    def has_bounded_size(collection: Term) -> Term:
        if collection.op in (ops.FILTER, ops.IMAGE):
            return has_bounded_size(collection.parts[0])
        if collection in drawn and collection.sort == SAMPLE:
            return TRUE
        return call(ops.FINITE, collection) if is_fixed(collection) else FALSE

    match term:
        case _ if is_fixed(term) or ops.is_chance(term):
            return TRUE
        case Call(ops.IF, (_, *args)):
            return conjunction(*(_bounded(arg, drawn) for arg in args))
        case Call(op, args) if op.tame and is_arithmetic(op):
            return conjunction(*(_bounded(arg, drawn) for arg in args))
        case Call(op, (a, b)) if op is DIVIDE and is_fixed(b):
            return _bounded(a, drawn)
        case Call(op, (a, b)) if op in (POWER, WHOLE_POWER) and is_fixed(b):
            return conjunction(_bounded(a, drawn), template("a >= 0", b))
        case Call(op, (a, b)) if op is POWER and is_fixed(a):
            return conjunction(_bounded(b, drawn), template("a > 0", a))
        case Call(ops.AT, (function, _)) if is_fixed(function):
            return _bounded_function(function)
        case Call(ops.SIZE, (collection,)):
            return has_bounded_size(collection)
        case Bind(ops.SUM | ops.PRODUCT | ops.LEAST | ops.GREATEST, over):
            var = term.fresh(*drawn)
            if is_fixed(over):  # finitely many terms, each with a bound of its own
                each = _bounded(term.at(var), drawn)
                return ops.for_all(var, over, each) if var in each.free else each
            if var.sort == SAMPLE:  # the members need not have one length
                return FALSE
            return conjunction(has_bounded_size(over), _bounded(term.at(var), drawn | {var}))
        case Bind(ops.MEAN, over) if is_fixed(over):
            var = term.fresh(*drawn)
            return _bounded(term.at(var), drawn | {var})
    return FALSE
