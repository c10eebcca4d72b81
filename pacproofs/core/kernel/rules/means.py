"""The rules about probabilities and means."""

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.bounded import bounded
from pacproofs.core.kernel.rules.inference import Inference, binder, compare, rule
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


@rule
def monotonicity(space: Term, small: Term, large: Term) -> Inference:
    """If f <= g everywhere, then the mean, or sum, of f is at most that of g.

    Each side is a mean over the same collection as `space`, or else a constant. Or both are sums over it.
    """
    like = binder(space, MEAN, SUM)
    v = like.fresh(small, large)

    def is_like_space(side: Term) -> bool:
        return side.op is like.op and side.parts[0] == like.over

    def pointwise(side: Term) -> Term:
        return binder(side, like.op).at(v) if is_like_space(side) else side

    both = is_like_space(small) and is_like_space(large)
    either = is_like_space(small) or is_like_space(large)
    require(both or (like.op is MEAN and either), "the two sides do not range over one collection")
    low, high = pointwise(small), pointwise(large)
    return Inference([small, large], [for_all(v, like.over, at_most(low, high))], at_most(small, large))


@rule
def complement(first: Term, second: Term) -> Inference:
    """The probabilities of an event and of its opposite add up to 1."""
    a = binder(first, MEAN)
    v = a.fresh(second)
    opposite = call(ops.NOT, equal(_event(a, a.over, v), _event(second, a.over, v)))
    return Inference([a, second], [for_all(v, a.over, opposite)], template("a + b == 1", a, second))


@rule
def union_bound(event: Term, total: Term) -> Inference:
    """If A implies some B_i, then P(A) is at most the sum of the P(B_i).

    `total` adds up probabilities, with + or with sum(...).
    """
    a = binder(event, MEAN)
    v = a.fresh(total)

    def some(term: Term) -> Term:
        """Say that one of the events whose probabilities the term adds up happens at v."""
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


@rule
def independence(chance: Term, each: Term, upper: bool = True) -> Inference:
    """The probability that each of k examples is in A is mass(A)**k.

    The event implies (or, unless `upper`, follows from) that every example lies in the set that `each` weighs.
    """
    p, q = binder(chance, MEAN), binder(each, MEAN)
    require(p.over.op is ops.SAMPLES, "it needs a probability over samples")
    sample = p.fresh(q)
    x = q.fresh(sample)
    event, inside = _event(p, p.over, sample), for_all(x, sample, _event(q, X, x))
    condition = implies(event, inside) if upper else implies(inside, event)
    power = template("a**b", q, p.over.parts[0])
    return Inference([p, q], [for_all(sample, p.over, condition)], compare(upper, p, power))


@rule
def quantile(cut: Term, strip: Term, closed: bool) -> Inference:
    """The strip up to a quantile has at least its level of mass with its edge, and at most that without.

    The cut has a value only if its level lies strictly between 0 and the mass of its points.
    """
    q = binder(cut, ops.QUANTILE)
    x = q.fresh(strip)
    event = _event(strip, X, x)
    level = q.args[0]
    if closed:
        within = conjunction(ops.inside(x, q.over), at_most(q.at(x), q))
        return Inference([q, strip], [for_all(x, X, implies(within, event))], at_most(level, strip))
    within = conjunction(ops.inside(x, q.over), call(LESS, q.at(x), q))
    return Inference([q, strip], [for_all(x, X, implies(event, within))], at_most(strip, level))


@rule
def markov(mean: Term, chance: Term, level: Term, top: Term | None = None) -> Inference:
    """If Y >= 0, then a*P(Y >= a) <= E(Y).

    With a `top` it gives the reverse inequality, which is Markov's own for the distance from the top.
    """
    e = binder(mean, MEAN)
    v = e.fresh(chance, level, top or ZERO)
    y, event = e.at(v), _event(chance, e.over, v)
    if top is None:
        condition = conjunction(at_most(ZERO, y), implies(event, at_most(level, y)))
        return Inference([e, chance, level], [for_all(v, e.over, condition)], template("a*b <= c", level, chance, e))
    condition = conjunction(at_most(y, top), call(ops.OR, event, at_most(y, level)))
    most = template("a + (b - a)*c", level, top, chance)
    return Inference([e, chance, level, top], [for_all(v, e.over, condition)], at_most(e, most))


@rule
def product(mean: Term, each: Term, part: Binder | Term = PRODUCT, other: Term | None = None) -> Inference:
    """The mean of a product, or sum, over the draws is the product, or sum, of their means.

    The body is the product or the sum, over the sample, of what `each` is the mean of.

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


@rule
def permutation(first: Term, second: Term, moved: Term) -> Inference:
    """Moving the draws about keeps a mean.

    `second` is `first` on draws that were moved about, in a way that was fixed before they were drawn.

    Within one sample, `moved` is {place for i in ...}. Between two, it is the set of places at which they swap.
    """
    a, b = binder(first, MEAN), binder(second, MEAN)
    require(a.over == b.over and a.over.op is ops.SAMPLES, "it needs two means over samples of one size")
    if isinstance(moved, Bind) and moved.op is ops.IMAGE:
        conditions = _conditions_for_moving(a, b, moved)
    else:
        conditions = _conditions_for_swapping(a, b, moved)
    return Inference([a, b, moved], conditions, equal(a, b))


def _conditions_for_moving(a: Bind, b: Bind, moved: Bind) -> list[Term]:
    """The bodies agree when u is s with its draws moved, and the move is a permutation of the places."""
    places = call(ops.RANGE, ZERO, a.over.parts[0])
    s = a.fresh(b, moved)
    u = fresh(s, s, a, b, moved)
    i = fresh(Var("i", INT), a, b, moved)
    j = fresh(i, i, a, b, moved)
    is_moved = for_all(i, places, equal(call(ops.DRAW, u, i), call(ops.DRAW, s, moved.at(i))))
    agree = _for_all_samples([s, u], a.over, implies(is_moved, equal(a.at(u), b.at(s))))
    one_to_one = for_all(j, places, implies(equal(moved.at(i), moved.at(j)), equal(i, j)))
    return [agree, for_all(i, places, conjunction(call(ops.IN, moved.at(i), places), one_to_one))]


def _conditions_for_swapping(a: Bind, b: Bind, moved: Term) -> list[Term]:
    """The bodies agree when u and v are s and t with their draws swapped at some places, and they are bounded."""
    places = call(ops.RANGE, ZERO, a.over.parts[0])
    s = a.fresh(b, moved)
    u = fresh(s, s, a, b, moved)
    t = fresh(s, s, u, a, b, moved)
    v = fresh(s, s, u, t, a, b, moved)
    i = fresh(Var("i", INT), a, b, moved)
    inner_a, inner_b = binder(a.at(u), MEAN), binder(b.at(s), MEAN)
    require(inner_a.over == inner_b.over == a.over, "it needs two samples of one size")
    s_i, t_i, u_i, v_i = (call(ops.DRAW, sample, i) for sample in (s, t, u, v))
    swaps = call(ops.IN, i, moved)
    at_each_place = conjunction(equal(u_i, call(ops.IF, swaps, t_i, s_i)), equal(v_i, call(ops.IF, swaps, s_i, t_i)))
    agree = implies(for_all(i, places, at_each_place), equal(inner_a.at(v), inner_b.at(t)))
    return [_for_all_samples([s, t, u, v], a.over, agree), bounded(a)]


def _for_all_samples(samples: list[Var], over: Term, body: Term) -> Term:
    for sample in reversed(samples):
        body = for_all(sample, over, body)
    return body


def _event(chance: Term, over: Term, value: Var) -> Term:
    """Return the event of a probability, at one of the values that it ranges over."""
    require(ops.is_chance(chance) and chance.parts[0] == over, "it needs probabilities over the same draws")
    return binder(chance, MEAN).at(value).parts[0]
