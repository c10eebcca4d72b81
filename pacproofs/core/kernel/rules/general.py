"""The rules that serve sums and means alike, induction, and the derivative."""

from functools import reduce

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.kernel.rules.inference import Inference, binder, rule
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, DIVIDE, MULTIPLY, NEGATE, SUBTRACT, is_arithmetic
from pacproofs.core.logic.operators import (
    MEAN,
    ONE,
    SUM,
    ZERO,
    at_most,
    call,
    conjunction,
    equal,
    for_all,
    implies,
)
from pacproofs.core.logic.sorts import INT, REAL
from pacproofs.core.logic.terms import Bind, Call, Every, Term, Var, bind, fresh, require, substitute, walk


@rule
def congruence(first: Term, second: Term) -> Inference:
    """Two binders are equal if their bodies are equal everywhere."""
    require(isinstance(first, Bind) and isinstance(second, Bind) and first.op is second.op, "it needs two like binders")
    assert isinstance(first, Bind) and isinstance(second, Bind)
    v = first.fresh(second)
    outer_parts = zip((first.over, *first.args), (second.over, *second.args), strict=True)
    outside = [equal(a, b) for a, b in outer_parts if a != b]
    inside = for_all(v, first.over, equal(first.at(v), second.at(v)))
    return Inference([first, second], [*outside, inside], equal(first, second))


@rule
def linearity(total: Term, combination: Term) -> Inference:
    """The mean, or sum, of a linear combination is that combination of the means, or sums.

    The mean of a constant is itself. In a sum, the size of the collection is the sum of 1s.
    """
    e = binder(total, MEAN, SUM)
    v = e.fresh(combination)

    def pointwise(term: Term) -> Term:
        """The combination with each mean or sum replaced by its body at v."""
        match term:
            case Bind(op, over) if op is e.op and over == e.over:
                return term.at(v)
            case Call(ops.SIZE, (over,)) if e.op is SUM and over == e.over:
                return ONE
            case Bind(ops.SUM, over):
                i = term.fresh(v, e)
                return bind(SUM, i, over, pointwise(term.at(i)))
            case Call(ops.IF, (test, a, b)):
                return call(ops.IF, test, pointwise(a), pointwise(b))
            case Call(op, args) if op in (ADD, SUBTRACT, NEGATE):
                return call(op, *map(pointwise, args))
            case Call(op, (a, b)) if op in (MULTIPLY, DIVIDE):  # only one factor may vary
                first_varies = op is DIVIDE or any(part.parts[:1] == (e.over,) for part in walk(a))
                return call(op, pointwise(a), b) if first_varies else call(op, a, pointwise(b))
        require(e.op is MEAN or term == ZERO, "a constant is no part of a sum")
        return term

    condition = for_all(v, e.over, equal(e.at(v), pointwise(combination)))
    return Inference([e, combination], [condition], equal(e, combination))


@rule
def exchange(total: Term) -> Inference:
    """Two means, or two sums, may be taken in either order.

    Two means need one bound for all the values, or the order could matter.
    """
    outer = binder(total, MEAN, SUM)
    u = outer.fresh()
    inner = binder(outer.at(u), outer.op)
    require(u not in inner.over.free, "the inner collection depends on the outer variable")
    v = inner.fresh(u, outer)
    turned = bind(inner.op, v, inner.over, bind(outer.op, u, outer.over, inner.at(v)))
    conditions = [bounded(outer)] if outer.op is MEAN else []
    return Inference([outer, turned], conditions, equal(outer, turned))


@rule
def induction(goal: Term, var: Var, start: Term = ZERO) -> Inference:
    """What follows from all its smaller cases is true.

    The variable is a whole number from `start`, or a finite set.
    """
    require(var.sort == INT or var.sort.name == "set", "induction is on a whole number or a finite set")
    k = fresh(var, goal, start, var)
    j = fresh(var, goal, start, var, k)
    earlier = substitute(goal, {var: j})
    if var.sort == INT:
        begins, cases = template("a <= b", start, var), template("range(a, b + 1)", start, var)
        smaller = for_all(j, call(ops.RANGE, start, k), earlier)
    else:
        begins, cases = call(ops.FINITE, var), call(ops.SUBSETS, var)
        smaller = for_all(j, call(ops.SUBSETS, k), implies(call(ops.NOT, equal(j, k)), earlier))
    step = implies(call(ops.HOLDS, smaller), substitute(goal, {var: k}))
    return Inference([], [begins, for_all(k, cases, step)], goal)


@rule
def derivative(function: Term, var: Var, low: Term, high: Term) -> Inference:
    """A function whose derivative is not positive does not increase.

    Where the formula for the derivative has a value, the function has that derivative.
    """
    t = fresh(Var(var.name, REAL), function, low, high)
    curve = substitute(function, {var: t})

    def slope(term: Term) -> Term:
        """Its derivative by t, by the chain rule."""
        if term == t:
            return ONE
        if t not in term.free:
            return ZERO
        require(isinstance(term, Call) and is_arithmetic(term.op) and term.op.slopes, "a part has no derivative")
        assert isinstance(term, Call)
        links = zip(term.op.slopes, term.args, strict=True)
        parts = (call(MULTIPLY, template(partial, *term.args), slope(arg)) for partial, arg in links if t in arg.free)
        return reduce(lambda a, b: call(ADD, a, b), parts)

    falls = conjunction(call(ops.DEFINED, curve), at_most(slope(curve), ZERO))
    condition = for_all(t, Every(REAL), implies(template("a <= b <= c", low, t, high), falls))
    conclusion = at_most(substitute(function, {var: high}), substitute(function, {var: low}))
    return Inference([], [at_most(low, high), condition], conclusion)
