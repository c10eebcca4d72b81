"""The rules about finite sums, products and sets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.rules.inference import Inference, binder, compare, rule, takes
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, MULTIPLY, SUBTRACT
from pacproofs.core.logic.operators import (
    ONE,
    PRODUCT,
    SUM,
    ZERO,
    at_most,
    call,
    conjunction,
    equal,
    exists,
    for_all,
    implies,
)
from pacproofs.core.logic.sorts import INT, SAMPLE, members
from pacproofs.core.logic.terms import Bind, Operator, Term, Var, bind, fresh, require, substitute


@rule
def sum_bound(total: Term, bound: Term, upper: bool = True, spare: Term | None = None) -> Inference:
    """A sum of terms that are at most b is at most b times their number, and likewise for at least.

    One `spare` index, whose term is 0, need not be counted.
    """
    s = binder(total, SUM)
    i, count = s.fresh(bound), call(ops.SIZE, s.over)
    conditions: list[Term] = [for_all(i, s.over, compare(upper, s.at(i), bound))]
    if spare is not None:
        conditions += [call(ops.IN, spare, s.over), compare(upper, s.at(spare), ZERO)]
        count = call(SUBTRACT, count, ONE)
    return Inference([s, bound], conditions, compare(upper, s, call(MULTIPLY, count, bound)))


@rule
def split(total: Term, *parts: Term) -> Inference:
    """A sum, a product or a size over a set is that over its parts, put together.

    Each part is a set or a single member. With no parts, the collection is empty.
    """
    s, join, nothing = _fold(total)
    i = s.fresh(*parts)
    values: list[Term] = []
    holders: list[Term] = []  # each says that i is in one part
    conditions: list[Term] = []
    for part in parts:
        if part.sort == s.over.sort:
            values.append(call(ops.SIZE, part) if total.op is ops.SIZE else bind(s.op, i, part, s.at(i)))
            holders.append(call(ops.IN, i, part))
            conditions.append(for_all(i, part, call(ops.IN, i, s.over)))
        else:
            values.append(s.at(part))
            holders.append(equal(i, part))
            conditions.append(call(ops.IN, part, s.over))
    once = for_all(i, s.over, equal(_joined(ADD, [*map(ops.indicator, holders)], ZERO), ONE))
    return Inference([total, *parts], [once, *conditions], equal(total, _joined(join, values, nothing)))


@rule
def injection(small: Term, large: Term, image: Term | None = None, onto: bool = False) -> Inference:
    """A sum is at most another in which each of its terms has a partner of its own.

    `image` is {partner for i in ...}; without it, each index is its own partner. A term of 0 needs no partner.
    """
    a, _, nothing = _fold(small)
    b, _, _ = _fold(large)
    require(a.op is b.op and (onto or a.op is SUM), "it compares two sums, or equates two products")
    i = a.fresh(b, image or ZERO)
    other = fresh(i, i, a, b, image or ZERO)
    j = b.fresh(i, other, a, image or ZERO)

    def partner(index: Term) -> Term:
        return binder(image, ops.IMAGE).at(index) if image else index

    def counts(term: Term) -> Term:
        return call(ops.NOT, equal(term, nothing))

    relation = equal if onto else at_most
    matched = conjunction(call(ops.IN, partner(i), b.over), relation(a.at(i), b.at(partner(i))))
    clash = conjunction(counts(a.at(i)), counts(a.at(other)), equal(partner(i), partner(other)))
    reached = exists(i, a.over, conjunction(counts(a.at(i)), equal(partner(i), j)))
    conditions = [
        for_all(i, a.over, implies(counts(a.at(i)), matched)),
        for_all(i, a.over, for_all(other, a.over, implies(clash, equal(i, other)))),
        for_all(j, b.over, implies(counts(b.at(j)), reached) if onto else at_most(ZERO, b.at(j))),
    ]
    return Inference([small, large], conditions, relation(small, large))


@rule
def sets(first: Term, second: Term | None = None) -> Inference:
    """A subset or an image is no larger than its source, and n things have 2**n subsets.

    `first` is a subset of `second`. If there is no `second`, its form says what it is made from.
    """
    require(first.sort.name == "set" and (second is None or second.sort == first.sort), "it needs sets of one kind")
    if second is not None:
        smaller = template("finite(a) and size(a) <= size(b) and (a == b or size(a) < size(b))", first, second)
        return Inference([], [template("a in subsets(b)", first, second), call(ops.FINITE, second)], smaller)
    require(first.op in (ops.SUBSETS, ops.IMAGE, ops.FILTER), "the set is not made from another")
    source = first.parts[0]
    if first.op is ops.SUBSETS:
        require(source.sort != SAMPLE, "a sample has repeats")
        sized = template("size(a) == 2**size(b)", first, source)
    else:
        sized = template("size(a) <= size(b)", first, source)
    return Inference([first], [call(ops.FINITE, source)], sized)


@rule
def draws(term: Term) -> Inference:
    """A sample holds just its draws.

    The term is a sample, or a sum or a product over one. The conclusion restates it by the places of the sample.
    """
    sample = term if term.sort == SAMPLE else binder(term, SUM, PRODUCT).over
    require(sample.sort == SAMPLE, "it needs a sample")
    i = fresh(Var("i", INT), term)
    places, draw = template("range(size(a))", sample), call(ops.DRAW, sample, i)
    if term.sort != SAMPLE:
        total = binder(term, SUM, PRODUCT)
        return Inference([total], [], equal(total, bind(total.op, i, places, total.at(draw))))
    x = fresh(Var("x", ops.member_sort(sample)), sample)
    each_is_drawn = for_all(x, sample, exists(i, places, equal(draw, x)))
    return Inference([sample], [], conjunction(each_is_drawn, for_all(i, places, call(ops.IN, draw, sample))))


@rule
def extremes(term: Term) -> Inference:
    """The greatest or least value is attained, and bounds the others."""
    e = binder(term, ops.LEAST, ops.GREATEST)
    i = e.fresh()
    bounds = for_all(i, e.over, compare(e.op is ops.GREATEST, e.at(i), e))
    return Inference([e], [], conjunction(bounds, exists(i, e.over, equal(e.at(i), e))))


@rule
def max_at_least_mean(total: Term) -> Inference:
    """Some term of a sum is at least their mean, and some term is at most that."""
    s = binder(total, SUM)
    i, count = s.fresh(), call(ops.SIZE, s.over)
    scaled = call(MULTIPLY, count, s.at(i))
    conclusion = conjunction(exists(i, s.over, at_most(s, scaled)), exists(i, s.over, at_most(scaled, s)))
    return Inference([s], [at_most(ONE, count)], conclusion)


@rule
def pairing(total: Term, index: Var, partner: Term, together: Term) -> Inference:
    """If an involution pairs terms that add up to k, then their mean is k/2.

    `partner` is the involution, as a term in `index`.
    """
    s = binder(total, SUM)
    require(s.over.sort != SAMPLE, "a sample has repeats, so its members cannot be paired")
    i = s.fresh(partner, together)
    other = substitute(partner, {index: i})
    conditions = [
        call(ops.IN, other, s.over),
        equal(substitute(partner, {index: other}), i),
        template("a + b == c", s.at(i), s.at(other), together),
    ]
    conclusion = template("2*a == b*size(c)", s, together, s.over)
    return Inference([s, together], [for_all(i, s.over, condition) for condition in conditions], conclusion)


@dataclass(frozen=True)
class Code:
    """Gives each `member` a `value` among `values` for each `index` among `indices`."""

    member: Var
    index: Var
    indices: Term
    value: Term
    values: Term
    distinct: bool = False  # a member never has the same value twice, so the code is an arrangement

    def __post_init__(self) -> None:
        require(takes(Code, [*vars(self).values()]), "a code is made of two variables, three terms and a truth value")


@rule
def counting(collection: Term, codes: Sequence[Code]) -> Inference:
    """A collection is no larger than the number of codes that tell its members apart.

    There are size(values)**size(indices) codes, and at most factorial(size(indices)) arrangements.
    """
    sets = [collection, *(part for code in codes for part in (code.indices, code.values))]
    require(all(members(part.sort) and part.sort != SAMPLE for part in sets), "only sets can be counted")
    everything = [*sets, *(code.value for code in codes)]
    f = fresh(Var("f", ops.member_sort(collection)), *everything)
    g = fresh(f, f, *everything)
    conditions: list[Term] = []
    alike: list[Term] = []  # each says that f and g have the same code
    factors: list[Term] = []
    for code in codes:
        i = fresh(code.index, f, g, *everything)
        j = fresh(i, i, f, g, *everything)
        fi, gi, fj = (substitute(code.value, {code.member: a, code.index: b}) for a, b in ((f, i), (g, i), (f, j)))
        conditions.append(for_all(f, collection, for_all(i, code.indices, call(ops.IN, fi, code.values))))
        alike.append(for_all(i, code.indices, equal(fi, gi)))
        if code.distinct:
            once = for_all(i, code.indices, for_all(j, code.indices, implies(equal(fi, fj), equal(i, j))))
            conditions += [for_all(f, collection, once), template("size(a) <= size(b)", code.values, code.indices)]
            factors.append(template("factorial(size(a))", code.indices))
        else:
            factors.append(template("size(a)**size(b)", code.values, code.indices))
    conditions.append(for_all(f, collection, for_all(g, collection, implies(conjunction(*alike), equal(f, g)))))
    most = _joined(MULTIPLY, factors, ONE)
    return Inference([call(ops.SIZE, part) for part in sets], conditions, at_most(call(ops.SIZE, collection), most))


def _fold(term: Term) -> tuple[Bind, Operator, Term]:
    """Return a sum or a product over a set, with its operation and its neutral value. A size is a sum of 1s."""
    if term.op is ops.SIZE:
        term = bind(SUM, fresh(Var("i", ops.member_sort(term.parts[0])), term), term.parts[0], ONE)
    fold = binder(term, SUM, PRODUCT)
    require(fold.over.sort != SAMPLE, "a sample has repeats, so go by its places")
    return (fold, ADD, ZERO) if fold.op is SUM else (fold, MULTIPLY, ONE)


def _joined(op: Operator, terms: Sequence[Term], nothing: Term) -> Term:
    return reduce(lambda a, b: call(op, a, b), terms) if terms else nothing
