"""The normal form of a sum, a product, a mean or a size.

It is a combination of simple folds. Each of those ranges over a collection with no filter, and its body is a product
of factors that all vary, perhaps with a condition. Sums stand outside means, and means over samples outside those
over points. A probability is left as it is written.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import DIVIDE, EXP, MULTIPLY, POWER
from pacproofs.core.logic.operators import MEAN, ONE, PRODUCT, SUM, ZERO, call, conjuncts, equal
from pacproofs.core.logic.sorts import INT, SAMPLE
from pacproofs.core.logic.terms import Bind, Call, Term, Var, bind, fresh, substitute, walk
from pacproofs.engine.replacing import replaced_outside_loops
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials, expanded
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds import indices, laws
from pacproofs.engine.tactics.folds.conditions import derived, follows, justified, with_identity
from pacproofs.engine.tactics.folds.summands import (
    Expansion,
    added,
    guarded,
    opposite,
    order,
    plain_guard,
    times,
    with_sides_in_order,
)
from pacproofs.errors import Refused

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover

MOST_REWRITES = 12  # one after another, or one inside another
LARGEST_FOLD = 1500  # in nodes


@dataclass(frozen=True)
class Style:
    """What a normal form depends on, besides the fold."""

    samples: tuple[Term, ...] = ()  # the premises that give the length of a sample
    avoided: frozenset[Term] = frozenset()  # conditions that are put in terms of their opposites, as closed loops
    splits_cases: bool = True  # whether the second case of an `if` is the whole less the first
    goes_inside: bool = True  # whether the folds inside this one are put in normal form
    rewrites_left: int = MOST_REWRITES

    @staticmethod
    def of(context: Context) -> "Style":
        return Style(tuple(premise for premise in context.premises if _gives_a_length(premise)))

    def under(self, member: Var, over: Term) -> "Style":
        membership = call(ops.IN, member, over)
        return replace(self, samples=(*self.samples, membership)) if _gives_a_length(membership) else self

    def member_of(self, fold: Term) -> Var:
        """The variable at which a fold is opened. Terms are put in order by it, so it ignores the written name."""
        return fresh(Var("i", ops.member_sort(fold.parts[0])), fold, *self.samples)


def _gives_a_length(premise: Term) -> bool:
    return premise.op is ops.IN and premise.parts[1].op is ops.SAMPLES


def normal_form(prover: "Prover", context: Context, fold: Term, style: Style | None = None) -> Theorem | None:
    """Conclude that the fold equals its normal form. Return None if it is in that form, or was not shown to equal it.

    A part of the body may have a value only under its condition. The later tries leave such a part where it is.
    """
    style = style or Style.of(context)
    if not is_fold(fold) or fold.loose or fold.size > LARGEST_FOLD:
        return None
    cautious = replace(style, avoided=frozenset(), splits_cases=False)
    tried: list[Term] = []
    for attempt in (style, cautious, replace(cautious, goes_inside=False)):
        theorem = _normalised(fold, attempt)
        if theorem is None:
            return None
        if theorem.statement.show not in tried:
            tried.append(theorem.statement.show)
            if shown := justified(prover, context, theorem):
                return shown
    return None


def likely_normal_form(fold: Term, style: Style) -> Term:
    """What the fold equals, if its parts have values."""
    equation = _normalised(fold, style) if fold.size <= LARGEST_FOLD else None
    return sides(equation)[1] if equation else fold


def is_fold(term: Term) -> bool:
    return term.op in (SUM, PRODUCT, MEAN) or (term.op is ops.SIZE and term.parts[0].sort != SAMPLE)


def outer_folds(term: Term) -> list[Term]:
    """The folds in a term that lie inside no binder."""
    return list(dict.fromkeys(_outer_folds(term)))


def _outer_folds(term: Term) -> Iterator[Term]:
    if is_fold(term):
        yield term
    elif isinstance(term, Call):
        for arg in term.args:
            yield from _outer_folds(arg)


def replaced(term: Term, equations: Sequence[Theorem]) -> Term:
    """The term with the right side of each equation put for its left side, outside all binders."""
    return replaced_outside_loops(term, dict(sides(equation) for equation in equations))


def with_folds_replaced(term: Term, new: Callable[[Term], Term]) -> Term:
    return replaced_outside_loops(term, {fold: new(fold) for fold in outer_folds(term)})


def sides(equation: Theorem) -> tuple[Term, Term]:
    left, right = equation.statement.show.parts
    return left, right


@lru_cache(maxsize=1 << 11)
def _normalised(fold: Term, style: Style) -> Theorem | None:
    """Make the first change that applies, and then put the folds of the result in normal form."""
    if style.rewrites_left == 0:
        return None
    style = replace(style, rewrites_left=style.rewrites_left - 1)
    for rewrite in REWRITES[fold.op]:
        with suppress(Refused, TooManyMonomials):
            if first := rewrite(fold, style):
                _, result = sides(first)
                later = _equations(result, style)
                return derived(equal(fold, replaced(result, later)), [first, *later])
    return None


def _equations(term: Term, style: Style) -> list[Theorem]:
    return [equation for fold in outer_folds(term) if (equation := _normalised(fold, style))]


def _opened(fold: Term, style: Style) -> tuple[Bind, Var, Term]:
    assert isinstance(fold, Bind)
    member = style.member_of(fold)
    return fold, member, fold.at(member)


def rebound(fold: Bind, member: Var, body: Term) -> Bind:
    """The fold with another body. Its variable keeps the name that it was written with."""
    return replace(bind(fold.op, member, fold.over, body), hint=fold.hint)


def with_body(fold: Bind, member: Var, body: Term, reasons: Sequence[Theorem] = ()) -> Theorem:
    """Equate the fold with one whose body is the same, by algebra and these reasons."""
    return with_identity(kernel.apply("congruence", fold, rebound(fold, member, body)), member, reasons)


def _then(first: Theorem, second: Theorem) -> Theorem:
    return derived(equal(sides(first)[0], sides(second)[1]), [first, second])


def as_a_sum(size: Term) -> Theorem:
    """Equate the size of a set with the sum of 1s."""
    member = fresh(Var("i", ops.member_sort(size.parts[0])), size)
    ones = bind(SUM, member, size.parts[0], ONE)
    return derived(equal(size, ones), [with_identity(kernel.apply("linearity", ones, size), member)])


def _counted(size: Term, style: Style) -> Theorem | None:
    """The size of a comprehension, a union or a list is a count."""
    if size.parts[0].op not in (ops.FILTER, ops.UNION, ops.SET):
        return None
    ones = as_a_sum(size)
    _, count = sides(ones)
    in_parts = without_a_filter(count, style) or _in_parts(count, style)
    return in_parts and _then(ones, in_parts)


def _in_parts(fold: Term, style: Style) -> Theorem | None:
    """A fold over a union is that over one set, and that over what the other adds. A list is a union of members."""
    fold, member, body = _opened(fold, style)
    over = fold.over
    if over.op is ops.UNION:
        first, second = sorted(over.parts, key=lambda part: part.op is ops.SET)
    elif over.op is ops.SET and len(over.parts) > 1:
        first, second = call(ops.SET, *over.parts[:-1]), call(ops.SET, over.parts[-1])
    elif over.op is ops.SET:
        return laws.OVER_ONE_MEMBER[fold.op].at(member, x=over.parts[0], f=body)
    else:
        return None
    parts = laws.OVER_A_UNION[fold.op].at(member, A=first, B=second, f=body)
    union, result = sides(parts)
    if union == fold:
        return parts
    same_members = derived(equal(over, union.parts[0]), given=[call(ops.DEFINED, over)])
    return derived(equal(fold, result), [parts, same_members])


def _empty(fold: Term, style: Style) -> Theorem | None:
    """A fold over a range that is empty by its form."""
    over = fold.parts[0]
    if over.op is not ops.RANGE or any(end.sort != INT for end in over.parts):
        return None
    length = expanded(over.parts[1]) - expanded(over.parts[0])
    if not length.is_constant or length.constant_term > 0:
        return None
    nothing = kernel.apply("split", fold)
    return follows([call(ops.DEFINED, over)], nothing.statement.show, [nothing])


def by_places(fold: Term, style: Style) -> Theorem | None:
    """A fold over a sample is one over its places."""
    sample = fold.parts[0]
    if sample.sort != SAMPLE:
        return None
    drawn = kernel.apply("draws", fold)
    _, by_size = sides(drawn)
    assert isinstance(by_size, Bind)
    for membership in style.samples:
        if membership.parts[0] == sample:
            by_length = replace(by_size, over=call(ops.RANGE, ZERO, membership.parts[1].parts[0]))
            return derived(equal(fold, by_length), [drawn], [membership, call(ops.DEFINED, by_length)])
    return drawn


def without_a_filter(fold: Term, style: Style) -> Theorem | None:
    """The condition of a comprehension moves into the body."""
    fold, member, body = _opened(fold, style)
    collection = fold.over
    if not isinstance(collection, Bind) or collection.op is not ops.FILTER or collection.over.sort == SAMPLE:
        return None
    wider = laws.EXTENDED[fold.op].at(member, A=collection, B=collection.over, f=body)
    _, extended = sides(wider)
    assert isinstance(extended, Bind)
    nothing = ZERO if fold.op is SUM else ONE
    written_out = guarded(body, [collection.at(member)], nothing)
    return _then(wider, with_body(replace(extended, hint=fold.hint), member, written_out))


def _with_normal_parts(fold: Term, style: Style) -> Theorem | None:
    """Put the folds in the body in normal form."""
    fold, member, body = _opened(fold, style)
    if ops.is_chance(fold) or not style.goes_inside:
        return None
    inside = style.under(member, fold.over)
    reasons = _equations(body, inside)
    if not reasons:
        return None
    return with_body(fold, member, replaced(body, reasons), reasons)


def _spread(fold: Term, style: Style) -> Theorem | None:
    """Multiply out the body, and take its sums and its constants outside."""
    fold, member, body = _opened(fold, style)
    avoided = {*style.avoided, *(_cases(fold, member) if style.splits_cases else ())}
    expansion = Expansion(lambda term: member in term.free, lambda guard: condition(fold, member, guard) in avoided)
    summands = expansion.summands(body)
    if ops.is_chance(fold) and len(summands) == 1 and member in body.free:
        return None
    coefficients: dict[tuple[tuple[Term, ...], Term], list[Term]] = {}
    for summand in summands:
        guards = summand.guards if fold.op is MEAN else _in_order(summand.guards)
        if any(plain_guard(opposite(guard)) in map(plain_guard, guards) for guard in guards):
            continue
        varying = [guard for guard in guards if member in guard.free and guard != call(ops.IN, member, fold.over)]
        constant = tuple(guard for guard in guards if member not in guard.free)
        if summand.factors or varying:
            simple: Term = rebound(fold, member, guarded(times(*summand.factors), varying))
        else:
            simple = ONE if fold.op is MEAN else call(ops.SIZE, fold.over)
        coefficients.setdefault((constant, simple), []).append(summand.coefficient)
    pieces = [(guards, simple, added(shares)) for (guards, simple), shares in coefficients.items()]
    result = added(guarded(times(simple, coefficient), guards) for guards, simple, coefficient in pieces)
    if result == fold:
        return None
    # The rule takes a second factor as a constant, even if it is a fold like this one. So each has a first factor.
    certain = ops.chance(member, fold.over, ops.TRUE) if fold.op is MEAN else ONE
    combination = added(
        guarded(call(MULTIPLY, certain if simple == ONE else simple, coefficient), guards)
        for guards, simple, coefficient in pieces
    )
    linear = with_identity(kernel.apply("linearity", fold, combination), member)
    return derived(equal(fold, result), [linear])


def _in_order(guards: Sequence[Term]) -> list[Term]:
    by_spelling = {order(plain_guard(guard)): with_sides_in_order(guard) for guard in guards}
    return [by_spelling[spelling] for spelling in sorted(by_spelling)]


def guards_of(fold: Bind) -> list[Bind]:
    """The conditions of a simple fold."""
    member = fold.fresh()
    guards, _ = _guards_and_factors(fold.at(member))
    return [condition(fold, member, guard) for guard in guards]


def condition(fold: Bind, member: Var, guard: Term) -> Bind:
    """A guard of a fold, in a form that depends neither on its spelling nor on the name of the variable."""
    common = Var("any member", member.sort)
    test = plain_guard(ops.for_all(member, fold.over, guard).at(common))
    return ops.for_all(common, fold.over, test)


def _cases(fold: Bind, member: Var) -> Iterator[Term]:
    """The negative case of each `if` that has two, and each condition that leaves out one member."""
    for term in walk(fold.at(member)):
        if term.op is ops.NOT and not term.loose and _picked(term.parts[0], member):
            yield condition(fold, member, term)
        if term.op is ops.IF and not term.loose and ZERO not in term.parts[1:]:
            test = term.parts[0]
            is_negative = plain_guard(test).op is ops.NOT and len(conjuncts(test)) == 1
            yield condition(fold, member, test if is_negative else opposite(test))


def _guards_and_factors(body: Term) -> tuple[list[Term], list[Term]]:
    """Take apart the body of a simple fold."""
    is_guarded = body.op is ops.IF and body.parts[2] == ZERO
    guards, rest = (conjuncts(body.parts[0]), body.parts[1]) if is_guarded else ([], body)
    return guards, _factors(rest)


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.parts for factor in _factors(part)] if term.op is MULTIPLY else [term]


def _one_term(fold: Term, style: Style) -> Theorem | None:
    """A sum whose condition picks out one member is that member's term."""
    fold, member, body = _opened(fold, style)
    guards, factors = _guards_and_factors(body)
    for guard in guards:
        if only := _picked(guard, member):
            rest = guarded(times(*factors), [other for other in guards if other != guard])
            return _at_one_member(fold, member, only, rest)
    return None


def _picked(guard: Term, member: Var) -> Term | None:
    """The one value of the member at which the guard holds, if it has that form."""
    if guard.op is not ops.EQUAL or member not in guard.parts:
        return None
    only = guard.parts[0] if guard.parts[1] == member else guard.parts[1]
    return only if member not in only.free and only.sort == member.sort else None


def _at_one_member(fold: Bind, member: Var, only: Term, term: Term) -> Theorem:
    single = laws.ONE_TERM[fold.op].at(member, A=fold.over, x=only, f=term)
    written, _ = sides(single)
    assert isinstance(written, Bind)
    return _then(with_body(fold, member, written.at(member)), single)


def _nested_in_order(fold: Term, style: Style) -> Theorem | None:
    """A factor that is itself a sum or a mean takes in the other factors, and moves outside if it belongs there."""
    fold, member, body = _opened(fold, style)
    guards, factors = _guards_and_factors(body)
    for place, inner in enumerate(factors):
        if not isinstance(inner, Bind) or inner.op not in (fold.op, SUM) or member in inner.over.free:
            continue
        others = times(*factors[:place], *factors[place + 1 :])
        index = fresh(Var("i", inner.hint.sort), fold, member, *style.samples)
        each = guarded(times(inner.at(index), others), guards)
        turned = rebound(inner, index, rebound(fold, member, each))
        if _rank(fold, member, index, each) <= _rank(inner, index, member, each):
            continue
        reasons = []
        if body != inner:
            scaled = guarded(call(MULTIPLY, inner, others), guards)
            reasons.append(with_identity(kernel.apply("linearity", rebound(inner, index, each), scaled), index))
        if inner.op is not fold.op:
            return with_identity(kernel.apply("linearity", fold, turned), member, reasons)
        exchanged = kernel.apply("exchange", rebound(fold, member, rebound(inner, index, each)))
        return _then(with_body(fold, member, rebound(inner, index, each), reasons), exchanged) if reasons else exchanged
    return None


def _rank(fold: Bind, own: Var, other: Var, body: Term) -> tuple[bool, bool, str, list[str]]:
    """Of two nested folds, that of the lower rank stands outside. Over one collection, the body decides."""
    renamed = substitute(body, {own: Var("outer", own.sort), other: Var("inner", other.sort)})
    guards, factors = _guards_and_factors(renamed)
    spelling = sorted(map(order, [*map(plain_guard, guards), *factors]))
    return fold.op is MEAN, fold.over == ops.X, order(fold.over), spelling


def _recounted(fold: Term, style: Style) -> Theorem | None:
    """Shift or reflect the index of a range."""
    fold, index, _ = _opened(fold, style)
    if fold.over.op is not ops.RANGE or any(end.sort != INT for end in fold.over.parts):
        return None
    return counted_as(fold, index, indices.plainest(fold, index))


def counted_as(fold: Bind, index: Var, recount: indices.Recount) -> Theorem | None:
    """Equate the fold with the same terms counted in this way, unless that changes nothing."""
    result = replace(recount.of(fold, index), hint=fold.hint)
    if recount == indices.Recount():
        return None if result.body == fold.body else with_body(fold, index, result.at(index))
    law = (laws.REFLECTED if recount.is_reflected else laws.SHIFTED)[fold.op]
    low, high = fold.over.parts
    moved = law.at(index, f=fold.at(index), low=low, high=high, d=recount.offset)
    _, untidy = sides(moved)
    assert isinstance(untidy, Bind)
    return derived(equal(fold, result), [moved, with_body(untidy, index, result.at(index))])


def _factored(fold: Term, style: Style) -> Theorem | None:
    """Take a product apart, by the form of its factor."""
    fold, member, body = _opened(fold, style)
    over = fold.over
    match body:
        case _ if member not in body.free:
            return laws.CONSTANT_PRODUCT.at(member, A=over, a=body)
        case Call(op, (a, b)) if op in (MULTIPLY, DIVIDE) and a != ONE:
            law = laws.PRODUCT_OF_PRODUCTS if op is MULTIPLY else laws.PRODUCT_OF_QUOTIENTS
            return law.at(member, A=over, f=a, g=b)
        case Call(op, (a,)) if op is EXP:
            return laws.PRODUCT_OF_EXPS.at(member, A=over, f=a)
        case Call(op, (a, b)) if op is POWER and member not in a.free:
            return laws.PRODUCT_OF_POWERS.at(member, A=over, a=a, f=b)
        case Call(ops.IF, (test, a, b)) if b != ONE:
            cases = times(guarded(a, [test], ONE) if a != ONE else ONE, guarded(b, [opposite(test)], ONE))
            return with_body(fold, member, cases)
        case Call(ops.IF, (test, a, _)) if only := _picked(test, member):
            return _at_one_member(fold, member, only, a)
        case Call(ops.IF, (test, a, _)) if member not in a.free:
            counted = laws.COUNTED_FACTORS.at(member, A=over, a=a, f=ops.indicator(test))
            product, power = counted.statement.show.parts[0].parts
            count = power.parts[1]
            assert isinstance(product, Bind) and isinstance(count, Bind)
            plain_count = with_body(count, member, ops.indicator(test))
            reasons = [with_body(fold, member, product.at(member)), counted, plain_count]
            return derived(equal(fold, call(POWER, a, sides(plain_count)[1])), reasons)
    return None


REWRITES: dict[object, Sequence[Callable[[Term, Style], Theorem | None]]] = {
    ops.SIZE: [_counted],
    SUM: [
        _empty,
        by_places,
        without_a_filter,
        _in_parts,
        _with_normal_parts,
        _spread,
        _one_term,
        _nested_in_order,
        _recounted,
    ],
    MEAN: [_with_normal_parts, _spread, _nested_in_order],
    PRODUCT: [_empty, by_places, without_a_filter, _in_parts, _factored, _recounted],
}
