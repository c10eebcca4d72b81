"""The kernel: every way in which a statement can come to be proved.

    monotonicity       if f <= g everywhere, then the mean (or sum) of f is at most that of g
    complement         P(A) + P(not A) = 1
    union-bound        if A implies some B_i, then P(A) <= the sum of the P(B_i)
    sum-bound          a sum of terms that are at most b is at most b times their number
    independence       Pr(every example is in A) = mass(A)**m
    quantile           the strip up to a quantile is heavy with its edge, and light without it
    linearity          the mean of a linear combination is that combination of the means
    markov             a*P(Y >= a) <= E(Y) for Y >= 0, and its reverse for a bounded Y
    max-at-least-mean  some term of a sum is at least their mean, and some term is at most that
    pairing            if an involution pairs terms that add up to k, then their mean is k/2
    counting           a collection is no larger than the number of codes that tell its members apart

A rule is a function from terms to an Inference. It refuses terms of the wrong shape, and returns the
side conditions that must be shown and the conclusion that then holds. `Proof` has Z3 show the
conditions, and nothing else can add to what a proof knows.

Terms are core formulas, in which Pr and E bind the sample like any other variable. So a term that
stands outside a Pr cannot depend on the sample inside it, and rules need not check for that. They
only have to bind fresh variables. Nothing here searches: tactics.py proposes the terms.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pacproofs.errors import Refused
from pacproofs.formula.tree import (
    POINTS,
    SAMPLE_SIZE,
    TRUE,
    Bind,
    Call,
    Formula,
    Name,
    Num,
    conjunction,
    element,
    exists,
    for_all,
    fresh,
    implies,
    logic,
    operator,
    parts,
    same,
    size_of,
    substitute,
)
from pacproofs.models import Model
from pacproofs.prover.normal import normal
from pacproofs.prover.sequent import Sequent, setting
from pacproofs.prover.solver import EFFORTS, Answer, Solver

EVENTS = ("Pr", "mass")  # the probability of a statement, over samples and over points
MEANS = (*EVENTS, "E", "integral")
ZERO, ONE, TWO = (Num(Fraction(n)) for n in range(3))


@dataclass(frozen=True)
class Inference:
    terms: Sequence[Formula]  # each must have a value
    conditions: Sequence[Formula]
    conclusion: Formula


# The rules


def monotonicity(space: Formula, small: Formula, large: Formula) -> Inference:
    """Each side is a mean over the same space as `space`, or else a constant. Or both are sums over it."""
    over = _binder(space, *MEANS, "sum").over
    v = _fresh(space, small, large)
    if operator(space) == "sum":
        sums = [_binder(side, "sum") for side in (small, large)]
        _require(all(side.over == over for side in sums), "the two sums range over different collections")
        low, high = (_summand(side, v) for side in sums)
    else:
        low, high = (_summand(side, v) if _is_mean(side, over) else side for side in (small, large))
    return Inference([small, large], [for_all(v, over, _at_most(low, high))], _at_most(small, large))


def complement(first: Formula, second: Formula) -> Inference:
    a, b = _binder(first, *EVENTS), _binder(second, operator(first))
    v = _fresh(a, b)
    opposite = logic("not", logic("same", _event(a, v), _event(b, v)))
    return Inference([a, b], [for_all(v, a.over, opposite)], logic("==", _number("+", a, b), ONE))


def union_bound(event: Formula, total: Formula) -> Inference:
    """`total` adds up probabilities, with + or with sum(...)."""
    a = _binder(event, *EVENTS)
    v = _fresh(a, total)

    def some(term: Formula) -> Formula:
        if operator(term) == "+":
            return logic("or", *map(some, parts(term)))
        if isinstance(term, Bind) and term.op == "sum":
            i = _fresh(term, v)
            return exists(i, term.over, some(_at(term.body, term, i)), _at(term.where, term, i))
        return _event(_binder(term, a.op), v)

    return Inference([a, total], [for_all(v, a.over, implies(_event(a, v), some(total)))], _at_most(a, total))


def sum_bound(total: Formula, bound: Formula, *, upper: bool = True, spare: Formula | None = None) -> Inference:
    """A term that the sum's `if` leaves out counts as 0. One `spare` index, whose term is 0, need not be counted."""
    s = _binder(total, "sum")
    i, count = _fresh(s, bound), size_of(s.over)
    compare = _at_most if upper else _at_least
    conditions = [for_all(i, s.over, compare(_summand(s, i), bound))]
    if spare is not None:
        _require(spare.sort == i.sort, "the spare index is of another sort")
        conditions += [logic("in", spare, s.over), compare(_summand(s, spare), ZERO)]
        count = _number("-", count, ONE)
    return Inference([s, bound], conditions, compare(s, _number("*", count, bound)))


def independence(chance: Formula, each: Formula, *, upper: bool = True) -> Inference:
    """The event implies (or, unless `upper`, follows from) that every example lies in the set that `each` weighs."""
    p, q = _binder(chance, "Pr"), _binder(each, "mass")
    sample, x = _fresh(p, q), _fresh(q)
    event, inside = _event(p, sample), for_all(x, sample, _event(q, x))
    condition = implies(event, inside) if upper else implies(inside, event)
    compare = _at_most if upper else _at_least
    return Inference([p, q], [for_all(sample, p.over, condition)], compare(p, _number("**", q, SAMPLE_SIZE)))


def quantile(cut: Formula, strip: Formula, *, closed: bool) -> Inference:
    """The cut has a value only if its level lies strictly between 0 and the mass of its points."""
    q, weighed = _binder(cut, "quantile"), _binder(strip, "mass")
    x, level = _fresh(q, weighed), q.args[0]
    within = conjunction(_at(q.where, q, x), logic("<=" if closed else "<", _at(q.body, q, x), q))
    if closed:
        return Inference(
            [q, weighed], [for_all(x, POINTS, implies(within, _event(weighed, x)))], _at_least(weighed, level)
        )
    return Inference([q, weighed], [for_all(x, POINTS, implies(_event(weighed, x), within))], _at_most(weighed, level))


def linearity(mean: Formula, combination: Formula) -> Inference:
    """Any part of the combination may be taken as a constant, since the mean of a constant is itself."""
    e = _binder(mean, *MEANS)
    v = _fresh(e, combination)

    def pointwise(term: Formula) -> Formula:
        match term:
            case Bind() if _is_mean(term, e.over):
                return _summand(term, v)
            case Bind("sum"):
                i = _fresh(term, v)
                return Bind(
                    "sum", i, term.over, _at(term.where, term, i), pointwise(_at(term.body, term, i)), sort="real"
                )
            case Call("+" | "-" | "neg", args):
                return _number(term.op, *map(pointwise, args))
            case Call("*" | "/", (a, b)) if v in pointwise(a).free:
                return _number(term.op, pointwise(a), b)
            case Call("*", (a, b)):
                return _number("*", a, pointwise(b))
        return term

    condition = for_all(v, e.over, logic("==", _summand(e, v), pointwise(combination)))
    return Inference([e, combination], [condition], logic("==", e, combination))


def markov(mean: Formula, chance: Formula, level: Formula, top: Formula | None = None) -> Inference:
    """With a `top`, the reverse inequality: Markov's own, applied to the distance from the top."""
    e, p = _binder(mean, *MEANS), _binder(chance, *EVENTS)
    _require(e.over == p.over, "one is over samples and the other over points")
    v = _fresh(e, p, level, top or ZERO)
    y, event = _summand(e, v), _event(p, v)
    if top is None:
        condition = conjunction(_at_least(y, ZERO), implies(event, _at_least(y, level)))
        return Inference([e, p, level], [for_all(v, e.over, condition)], _at_least(e, _number("*", level, p)))
    condition = conjunction(_at_most(y, top), logic("or", event, _at_most(y, level)))
    most = _number("+", level, _number("*", _number("-", top, level), p))
    return Inference([e, p, level, top], [for_all(v, e.over, condition)], _at_most(e, most))


def max_at_least_mean(total: Formula) -> Inference:
    s = _binder(total, "sum")
    i, count = _fresh(s), size_of(s.over)
    scaled = _number("*", count, _summand(s, i))
    conclusion = conjunction(*(exists(i, s.over, compare(scaled, s)) for compare in (_at_least, _at_most)))
    return Inference([s], [_at_least(count, ONE)], conclusion)


def pairing(total: Formula, index: Name, partner: Formula, together: Formula) -> Inference:
    """`partner` is the involution, as a term in `index`."""
    s = _binder(total, "sum")
    _require(s.over.sort != "sample", "a sample has repeats, so its members cannot be paired")
    _require(index.sort == partner.sort == s.var.sort, "the partner is of another sort than the sum's index")
    i = _fresh(s, partner, together)
    other = substitute(partner, {index: i})
    conditions = [
        logic("in", other, s.over),
        _equal(substitute(partner, {index: other}), i),
        logic("==", _number("+", _summand(s, i), _summand(s, other)), together),
    ]
    conclusion = logic("==", _number("*", TWO, s), _number("*", together, size_of(s.over)))
    return Inference([s, together], [for_all(i, s.over, condition) for condition in conditions], conclusion)


@dataclass(frozen=True)
class Code:
    """Gives each `member` a `value` among `values` for each `index` among `indices`."""

    member: Name
    index: Name
    indices: Formula
    value: Formula
    values: Formula
    distinct: bool = False  # a member never has the same value twice, so the code is an arrangement


def counting(collection: Formula, codes: Sequence[Code]) -> Inference:
    """There are size(values)**size(indices) codes, and at most factorial(size(indices)) arrangements."""
    sets = [collection, *(part for code in codes for part in (code.indices, code.values))]
    _require(all(element(part.sort) and part.sort != "sample" for part in sets), "only sets can be counted")
    everything = [*sets, *(code.value for code in codes)]
    f = fresh(Name("f", element(collection.sort) or ""), *everything)
    g = fresh(f, f, *everything)
    conditions, alike, factors = list[Formula](), list[Formula](), list[Formula]()
    for code in codes:
        _require(
            (code.member.sort, code.index.sort) == (f.sort, element(code.indices.sort)), "a code is of another sort"
        )
        i = fresh(code.index, f, g, *everything)
        j = fresh(i, i, f, g, *everything)
        fi, gi, fj = (substitute(code.value, {code.member: a, code.index: b}) for a, b in ((f, i), (g, i), (f, j)))
        conditions.append(for_all(f, collection, for_all(i, code.indices, logic("in", fi, code.values))))
        alike.append(for_all(i, code.indices, same(fi, gi)))
        if code.distinct:
            once = for_all(i, code.indices, for_all(j, code.indices, implies(same(fi, fj), same(i, j))))
            conditions += [for_all(f, collection, once), _at_most(size_of(code.values), size_of(code.indices))]
            factors.append(Call("factorial", (size_of(code.indices),), "int"))
        else:
            factors.append(_number("**", size_of(code.values), size_of(code.indices)))
    conditions.append(for_all(f, collection, for_all(g, collection, implies(conjunction(*alike), _equal(f, g)))))
    most: Formula = ONE
    for factor in factors:
        most = _number("*", most, factor)
    return Inference([*map(size_of, sets)], conditions, _at_most(size_of(collection), most))


RULES: dict[str, Callable[..., Inference]] = {
    rule.__name__.replace("_", "-"): rule
    for rule in (
        *(monotonicity, complement, union_bound, sum_bound, independence, quantile),
        *(linearity, markov, max_at_least_mean, pairing, counting),
    )
}


# Proofs


class Proof:
    """An attempt to derive one sequent from others that are taken as true."""

    def __init__(self, model: Model | None, goal: Sequent, known: Sequence[Sequent]) -> None:
        self._solver, self._show = Solver(model), goal.show
        self._known = [*goal.premises, *(formula for sequent in known for formula in sequent.formulas())]
        self._known += setting(model, [goal.show, *self._known])
        self._facts: frozenset[str] = frozenset()
        self._rules: frozenset[str] = frozenset()

    def apply(self, rule: str, *terms: object, thorough: bool = False, **options: object) -> Formula | None:
        """Add the rule's conclusion to what is known. If a side condition is not shown, return that instead."""
        inference = RULES[rule](*terms, **options)
        have_values = conjunction(*(logic("==", term, term) for term in inference.terms))
        # The conclusion is only needed where the goal might fail, so a condition may suppose that it does.
        suppose = [*self._known, logic("not", logic("holds", self._show))]
        facts = self._facts
        for condition in (*inference.conditions, have_values):
            answer = self._solver.follows(suppose, normal(condition), EFFORTS[: 1 + thorough], algebra=thorough)
            if not answer.follows:
                return condition
            facts |= answer.facts
        self._known.append(normal(inference.conclusion))
        self._facts, self._rules = facts, self._rules | {rule}
        return None

    def conclude(self, efforts: Sequence[int] = EFFORTS) -> Answer:
        answer = self._solver.follows(self._known, self._show, efforts)
        return Answer(answer.follows, answer.facts | self._facts, answer.guesses, self._rules)


def prove(model: Model | None, goal: Sequent, known: Sequence[Sequent], efforts: Sequence[int] = EFFORTS) -> Answer:
    """By logic and algebra alone."""
    return Proof(model, goal, known).conclude(efforts)


# Taking terms apart, and putting them together


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise Refused(otherwise)


def _binder(term: Formula, *ops: str) -> Bind:
    if not isinstance(term, Bind) or term.op not in ops:
        raise Refused(f"it needs a term of the form {' or '.join(f'{op}(...)' for op in ops)}")
    return term


def _is_mean(term: Formula, over: Formula) -> bool:
    return isinstance(term, Bind) and term.op in MEANS and term.over == over


def _fresh(binder: Formula, *others: Formula) -> Name:
    """A variable like the binder's own, which is free in none of the terms."""
    return fresh(_binder(binder, operator(binder)).var, binder, *others)


def _at(part: Formula, binder: Bind, value: Formula) -> Formula:
    return substitute(part, {binder.var: value})


def _event(binder: Bind, value: Formula) -> Formula:
    return _at(conjunction(binder.where, binder.body), binder, value)


def _summand(term: Formula, value: Formula) -> Formula:
    """What a mean or a sum adds up, at one value of its variable. A probability is the mean of 1s and 0s."""
    binder = _binder(term, *MEANS, "sum")
    if binder.op in EVENTS:
        return Call("if", (_event(binder, value), ONE, ZERO), "int")
    body = _at(binder.body, binder, value)
    return body if binder.where == TRUE else Call("if", (_at(binder.where, binder, value), body, ZERO), "real")


def _number(op: str, *args: Formula) -> Formula:
    return Call(op, args, "real")


def _at_most(a: Formula, b: Formula) -> Formula:
    return logic("<=", a, b)


def _at_least(a: Formula, b: Formula) -> Formula:
    return logic("<=", b, a)


def _equal(a: Formula, b: Formula) -> Formula:
    """To show that two concepts are the same is to show that they agree everywhere."""
    if a.sort != "concept":
        return same(a, b)
    x = fresh(Name("x", "point"), a, b)
    return for_all(x, POINTS, logic("same", logic("apply", a, x), logic("apply", b, x)))
