"""The rules about probabilities and means."""

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.kernel.rules.inference import Inference, binder, compare
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, LESS, MULTIPLY
from pacproofs.core.logic.operators import (
    MEAN,
    PRODUCT,
    SUM,
    ZERO,
    X,
    at_most,
    call,
    conjunction,
    equal,
    exists,
    for_all,
    implies,
)
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Binder, Call, Num, Term, Var, bind, fresh, require


def monotonicity(space: Term, small: Term, large: Term) -> Inference:
    """Each side is a mean over the same collection as `space`, or else a constant. Or both are sums over it."""
    like = binder(space, MEAN, SUM)
    v = like.fresh(small, large)
    alike = [side.op is like.op and side.parts[0] == like.over for side in (small, large)]
    require(all(alike) or (like.op is MEAN and any(alike)), "the two sides do not range over one collection")
    low, high = (
        binder(side, like.op).at(v) if same else side for side, same in zip((small, large), alike, strict=True)
    )
    return Inference([small, large], [for_all(v, like.over, at_most(low, high))], at_most(small, large))


def complement(first: Term, second: Term) -> Inference:
    a = binder(first, MEAN)
    v = a.fresh(second)
    opposite = call(ops.NOT, equal(_event(a, a.over, v), _event(second, a.over, v)))
    return Inference([a, second], [for_all(v, a.over, opposite)], template("a + b == 1", a, second))


def union_bound(event: Term, total: Term) -> Inference:
    """`total` adds up probabilities, with + or with sum(...)."""
    a = binder(event, MEAN)
    v = a.fresh(total)

    def some(term: Term) -> Term:
        match term:
            case Call(op, args) if op is ADD:
                return call(ops.OR, *map(some, args))
            case Call(ops.IF, (test, kept, Num(0))):
                return conjunction(test, some(kept))
            case Bind(ops.SUM, over):
                i = term.fresh(v, a)
                return exists(i, over, some(term.at(i)))
        return _event(term, a.over, v)

    return Inference([a, total], [for_all(v, a.over, implies(_event(a, a.over, v), some(total)))], at_most(a, total))


def independence(chance: Term, each: Term, upper: bool = True) -> Inference:
    """The event implies (or, unless `upper`, follows from) that every example lies in the set that `each` weighs."""
    p, q = binder(chance, MEAN), binder(each, MEAN)
    require(p.over.op is ops.SAMPLES, "it needs a probability over samples")
    sample = p.fresh(q)
    x = q.fresh(sample)
    event, inside = _event(p, p.over, sample), for_all(x, sample, _event(q, X, x))
    condition = implies(event, inside) if upper else implies(inside, event)
    power = template("a**b", q, p.over.parts[0])
    return Inference([p, q], [for_all(sample, p.over, condition)], compare(upper, p, power))


def quantile(cut: Term, strip: Term, closed: bool) -> Inference:
    """The cut has a value only if its level lies strictly between 0 and the mass of its points."""
    q = binder(cut, ops.QUANTILE)
    x = q.fresh(strip)
    within = conjunction(ops.inside(x, q.over), at_most(q.at(x), q) if closed else call(LESS, q.at(x), q))
    condition = implies(within, _event(strip, X, x)) if closed else implies(_event(strip, X, x), within)
    return Inference([q, strip], [for_all(x, X, condition)], compare(not closed, strip, q.args[0]))


def markov(mean: Term, chance: Term, level: Term, top: Term | None = None) -> Inference:
    """With a `top`, the reverse inequality: Markov's own, applied to the distance from the top."""
    e = binder(mean, MEAN)
    v = e.fresh(chance, level, top or ZERO)
    y, event = e.at(v), _event(chance, e.over, v)
    if top is None:
        condition = conjunction(at_most(ZERO, y), implies(event, at_most(level, y)))
        return Inference([e, chance, level], [for_all(v, e.over, condition)], template("a*b <= c", level, chance, e))
    condition = conjunction(at_most(y, top), call(ops.OR, event, at_most(y, level)))
    most = template("a + (b - a)*c", level, top, chance)
    return Inference([e, chance, level, top], [for_all(v, e.over, condition)], at_most(e, most))


def product(mean: Term, each: Term, part: Binder | Term = PRODUCT, other: Term | None = None) -> Inference:
    """The body is the product or the sum, over the sample, of what `each` is the mean of.

    Or it is that at the place `part`, perhaps times that at an `other` place.
    """
    e, f = binder(mean, MEAN), binder(each, MEAN)
    require(e.over.op is ops.SAMPLES and f.over == X, "it needs a mean over samples, and one over points")
    if isinstance(part, Binder):
        require(part in (PRODUCT, SUM), "the draws are multiplied or added")
        sample, x = e.fresh(f), f.fresh()
        body: Term = bind(part, x, sample, f.at(x))
        conditions, value = [], template("a**b" if part is PRODUCT else "b*a", f, e.over.parts[0])
    else:
        sample = e.fresh(f, part, other or ZERO)
        body, value = f.at(call(ops.DRAW, sample, part)), f
        conditions = [template("a in range(b)", part, e.over.parts[0])]
        if other is not None:
            body, value = call(MULTIPLY, body, f.at(call(ops.DRAW, sample, other))), call(MULTIPLY, f, f)
            conditions.append(template("a in range(b) and a != c", other, e.over.parts[0], part))
    return Inference([e, f], [*conditions, for_all(sample, e.over, equal(e.at(sample), body))], equal(e, value))


def permutation(first: Term, second: Term, moved: Term) -> Inference:
    """`second` is `first` on draws that were moved about, in a way that was fixed before they were drawn.

    Within one sample, `moved` is {place for i in ...}. Between two, it is the set of places at which they swap.
    """
    a, b = binder(first, MEAN), binder(second, MEAN)
    require(a.over == b.over and a.over.op is ops.SAMPLES, "it needs two means over samples of one size")
    places, s = call(ops.RANGE, ZERO, a.over.parts[0]), a.fresh(b, moved)
    u, i = fresh(s, s, a, b, moved), fresh(Var("i", INT), a, b, moved)
    if isinstance(moved, Bind) and moved.op is ops.IMAGE:
        j, samples, old, new = fresh(i, i, a, b, moved), [s, u], a.at(u), b.at(s)
        link = equal(call(ops.DRAW, u, i), call(ops.DRAW, s, moved.at(i)))
        one_to_one = for_all(j, places, implies(equal(moved.at(i), moved.at(j)), equal(i, j)))
        condition: Term = for_all(i, places, conjunction(call(ops.IN, moved.at(i), places), one_to_one))
    else:
        inner_a, inner_b = binder(a.at(u), MEAN), binder(b.at(s), MEAN)
        require(inner_a.over == inner_b.over == a.over, "it needs two samples of one size")
        t = fresh(s, s, u, a, b, moved)
        v = fresh(s, s, u, t, a, b, moved)
        samples, old, new = [s, t, u, v], inner_a.at(v), inner_b.at(t)
        draw, swaps = {sample: call(ops.DRAW, sample, i) for sample in samples}, call(ops.IN, i, moved)
        link = conjunction(
            *(equal(draw[x], call(ops.IF, swaps, draw[y], draw[z])) for x, y, z in ((u, t, s), (v, s, t)))
        )
        condition = bounded(a)
    same = implies(for_all(i, places, link), equal(old, new))
    for sample in reversed(samples):
        same = for_all(sample, a.over, same)
    return Inference([a, b, moved], [same, condition], equal(a, b))


def _event(chance: Term, over: Term, value: Var) -> Term:
    """The event of a probability, at one of the values that it ranges over."""
    require(ops.is_chance(chance) and chance.parts[0] == over, "it needs probabilities over the same draws")
    return binder(chance, MEAN).at(value).parts[0]
