"""Guessing the terms to which a step's rule applies."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, permutations, product

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.rules.sums import Code
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, AT_MOST, DIVIDE, FACTORIAL, INEQUALITIES, LESS, MULTIPLY, NEGATE, SUBTRACT
from pacproofs.core.logic.operators import MEAN, ONE, SUM, TARGET, TWO, ZERO, X, call, conjuncts
from pacproofs.core.logic.sorts import INT, NUMERIC, SAMPLE, set_of
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, bind, walk
from pacproofs.engine.tactics.terms import Guess, Terms, closed_terms, is_plain

MOST_PEELED = 4


def _congruence(terms: Terms) -> Iterator[Guess]:
    binders = (MEAN, SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST, ops.FILTER, ops.IMAGE, ops.QUANTILE)
    for first, second in product(terms.of(*binders, in_goal=True), terms.of(*binders)):
        if (
            first != second
            and first.op is second.op
            and (first.over == second.over or first.body == second.body or first.over.op is second.over.op is ops.RANGE)
        ):
            yield first, second


def _monotonicity(terms: Terms) -> Iterator[Guess]:
    every = terms.of(MEAN, SUM)
    for small, large in terms.sides(in_goal=True):
        yield from ((space, small, large) for space in (small, large) if space in every)
    for mean in terms.of(MEAN, SUM, in_goal=True):
        others = [other for other in every if other != mean and other.over == mean.over]
        for other in [*others, *([] if mean.op is SUM else [ZERO, ONE, *terms.levels(mean)])]:
            yield from ((mean, mean, other), (mean, other, mean))


def _complement(terms: Terms) -> Iterator[Guess]:
    """Of the goal's chances, and of the masses in what was last shown, as by independence."""
    latest = {part for lemma in terms.lemmas[-1:] for part in closed_terms(lemma.theorem.statement.show)}
    firsts = dict.fromkeys([*terms.chances(in_goal=True), *(a for a in terms.chances() if a.over == X and a in latest)])
    return ((a, b) for a, b in product(firsts, terms.chances()) if a != b and a.over == b.over)


def _union_bound(terms: Terms) -> Iterator[Guess]:
    totals = [*terms.of(SUM), *(term for term in terms.closed() if term.op is ADD)]
    yield from product(terms.chances(), totals)
    yield from product((opposite(large) for _, large in terms.sides(in_goal=True) if _is_event(large)), totals)


def _is_event(term: Term) -> bool:
    return ops.is_chance(term) and not term.loose


def opposite(chance: Term) -> Bind:
    """The probability that its event does not happen."""
    assert isinstance(chance, Bind)
    v = chance.fresh()
    return ops.chance(v, chance.over, call(ops.NOT, chance.at(v).parts[0]))


def _sum_bound(terms: Terms) -> Iterator[Guess]:
    sums = terms.of(SUM)
    for total in sums:
        for bound in [*terms.levels(total.body)[:4], *terms.shares(total), ONE, ZERO]:
            yield from ((total, bound, upper) for upper in (True, False)[: 1 + (terms.goal.op is ops.EQUAL)])
            if total.hint.sort == TARGET.sort:
                yield total, bound, True, TARGET
    yield from ((total, bound, False) for total in sums for bound in [*terms.levels(total.body)[:4], ZERO])


def _independence(terms: Terms) -> Iterator[Guess]:
    masses = [term for term in terms.chances() if term.over == X]
    for chance in (term for term in terms.chances() if term.over != X):
        sample, own = chance.fresh(), []
        for loop in closed_terms(chance.at(sample)):
            if isinstance(loop, Bind) and loop.op in (ops.ALL, ops.ANY) and loop.over == sample:
                each = loop.at(x := loop.fresh())
                own.append(ops.chance(x, X, each if loop.op is ops.ALL else call(ops.NOT, each)))
        yield from (
            (chance, each, upper) for each in [*masses, *own] for upper in (True, False) if sample not in each.free
        )


def _quantile(terms: Terms) -> Iterator[Guess]:
    for cut, strip in product(terms.of(ops.QUANTILE), terms.chances()):
        if cut in walk(strip):
            signs = {part.op for part in walk(strip) if part.parts[1:] == (cut,)}
            yield from (
                (cut, strip, closed) for closed in ([AT_MOST in signs] if signs & {AT_MOST, LESS} else (True, False))
            )


def _linearity(terms: Terms) -> Iterator[Guess]:
    sides = [side for pair in terms.sides() for side in pair if not is_plain(side) and not side.loose]
    others = dict.fromkeys([*(hint for hint in terms.hints if hint.sort in NUMERIC), *terms.of(SUM), *sides])
    for a, b in terms.sides(in_goal=True):
        if a.op in (MEAN, SUM) and not a.loose | b.loose and not is_plain(b):
            yield from ((a, b), (a, _over(a.parts[0], b)))
    yield from spread(terms)
    for total, other in product(terms.of(MEAN, SUM), others):
        if other != total and any(part.parts[:1] == (total.over,) for part in walk(other)):
            yield total, other


def _over(places: Term, term: Term) -> Term:
    """With its sums over ranges taken over this one, which may be the same range in other words."""
    if isinstance(term, Bind) and term.op is SUM and term.over.op is places.op is ops.RANGE:
        return replace(term, over=places)
    return Call(term.op, tuple(_over(places, arg) for arg in term.args)) if isinstance(term, Call) else term


def spread(terms: Terms) -> Iterator[Guess]:
    """Each mean or sum, with the binder taken inside its sums and its constant factors."""
    for total in terms.of(MEAN, SUM):
        v = total.fresh()
        if (inside := _spread(total, v, total.at(v))) != total:
            yield total, inside


def _spread(total: Bind, v: Var, body: Term) -> Term:
    match body:
        case _ if v not in body.free:
            # A constant may itself be a mean or a sum of this kind. As a second factor, it is taken as a constant.
            whole = ops.chance(v, total.over, ops.TRUE) if total.op is MEAN else call(ops.SIZE, total.over)
            return call(MULTIPLY, whole, body)
        case Call(op, args) if op in (ADD, SUBTRACT, NEGATE):
            return call(op, *(_spread(total, v, arg) for arg in args))
        case Call(op, (a, b)) if op in (MULTIPLY, DIVIDE) and v not in b.free:
            return call(op, _spread(total, v, a), b)
        case Call(op, (a, b)) if op is MULTIPLY and v not in a.free:
            return call(op, _spread(total, v, b), a)
    return bind(total.op, v, total.over, body)


def _exchange(terms: Terms) -> Iterator[Guess]:
    return ((total,) for total in terms.of(MEAN, SUM) if total.body.op is total.op)


def _product(terms: Terms) -> Iterator[Guess]:
    for mean in (term for term in terms.of(MEAN) if term.over != X):
        sample = mean.fresh()
        for part in closed_terms(mean.at(sample)):
            if isinstance(part, Bind) and part.op in (SUM, ops.PRODUCT) and part.over == sample:
                each = bind(MEAN, x := part.fresh(), X, part.at(x))
                yield from [(bind(MEAN, sample, mean.over, part), each, part.op)] * (sample not in each.free)
        drawn = (part for part in closed_terms(mean.at(sample)) if part.op is ops.DRAW and part.parts[0] == sample)
        if 0 < len(places := dict.fromkeys(part.parts[1] for part in drawn)) <= 2:
            yield from ((mean, each, *places) for each in terms.of(MEAN) if each.over == X)
    for mean, each in product(terms.of(MEAN, in_goal=True), terms.of(MEAN, in_goal=True)):
        if mean.over != X and each.over == X and not ops.is_chance(mean):
            yield from ((mean, each, op) for op in (ops.PRODUCT, SUM))


def _permutation(terms: Terms) -> Iterator[Guess]:
    moves = [term for term in terms.closed() if term.sort == set_of(INT) and term.op is not ops.RANGE]
    pairs = [pair for pair in terms.sides(in_goal=True) if pair[0].op is pair[1].op is MEAN]
    return ((*pair, moved) for moved in moves for pair in pairs)


def _split(terms: Terms) -> Iterator[Guess]:
    """At the parts that the step names, at the other folds of its kind, or at one end of a range."""
    folds = terms.folds()
    for total in folds:
        over = total.parts[0]
        named = [hint for hint in terms.hints if hint != over and over.sort in (hint.sort, set_of(hint.sort))]
        yield from [(total, *named)] if named else []
        yield from peeled(total, folds)
    for total in terms.folds(in_goal=True):
        others = dict.fromkeys(f.parts[0] for f in folds if f.parts[0].sort == total.parts[0].sort)
        rest = [other for other in others if other != total.parts[0]]
        yield from ((total, *parts) for count in (2, 3) for parts in combinations(rest[:5], count))
        yield (total,)
        if (over := total.parts[0]).op is ops.RANGE and any(other.op is ops.RANGE for other in rest):
            yield total, over.parts[0], template("range(a + 1, b - 1)", *over.parts), template("b - 1", *over.parts)


def peeled(total: Term, folds: list[Term]) -> Iterator[Guess]:
    """One member taken off a collection, where its form or another fold suggests which."""
    over = total.parts[0]
    alike = [other.parts[0] for other in folds if other.op is total.op and other.parts[0] != over]
    if over.op is ops.SET:
        yield total, *over.parts
    elif over.op is ops.UNION:
        yield total, *(part.parts[0] if part.op is ops.SET and len(part.parts) == 1 else part for part in over.parts)
    elif over.op is ops.RANGE and total.op is not ops.SIZE:
        low, high = over.parts
        if isinstance(count := rational(call(SUBTRACT, high, low)), int) and count <= MOST_PEELED:
            yield total, *(call(ADD, low, Num(i)) for i in range(count))
        elif any(other.op is ops.RANGE for other in alike):
            yield total, template("range(a, b - 1)", low, high), call(SUBTRACT, high, ONE)
            if any(other.op is ops.RANGE and other.parts[0] != low for other in alike):
                yield total, low, template("range(a + 1, b)", low, high)
    for other in alike:
        if isinstance(other, Bind) and other.op is ops.FILTER and other.over == over:
            match other.body:
                case Call(ops.NOT, (Call(ops.EQUAL, (a, b)),)) if bool(a.loose) != bool(b.loose):
                    yield total, other, b if a.loose else a


def _injection(terms: Terms) -> Iterator[Guess]:
    is_equation = terms.goal.op not in INEQUALITIES
    for a, b in product(terms.folds(in_goal=True), terms.folds()):
        for small, large in ((a, b), (b, a)) if a != b and (a.op is ops.PRODUCT) == (b.op is ops.PRODUCT) else ():
            for image in _images(terms, small.parts[0], large.parts[0]):
                yield from ((small, large, image, onto) for onto in (is_equation, not is_equation))


def _images(terms: Terms, source: Term, goal: Term) -> list[Term | None]:
    """The maps that the step names. Without one: a set's own, the identity, a shift and a reflection."""
    maps = [term for term in (*terms.hints, goal) if term.op is ops.IMAGE and term.sort == goal.sort]
    fitting: list[Term | None] = [term for term in maps if term.parts[0].sort == source.sort]
    if any(hint.op is ops.IMAGE for hint in terms.hints) or source.sort != goal.sort:
        return [term for term in fitting if term and (term.parts[0] == source or len(maps) == 1)]
    if source.op is goal.op is ops.RANGE:
        shift = template("{i + b - a for i in c}", source.parts[0], goal.parts[0], source)
        return [None, shift, template("{b - 1 - i + a for i in c}", source.parts[0], goal.parts[1], source)]
    return [*fitting, None]


def _sets(terms: Terms) -> Iterator[Guess]:
    def counted(in_goal: bool) -> list[Term]:
        found = (term.parts[0] for term in terms.closed(in_goal) if term.op in (ops.SIZE, ops.FINITE))
        return [term for term in dict.fromkeys(found) if term.sort != SAMPLE]

    yield from ((term,) for term in counted(False) if term.op in (ops.SUBSETS, ops.IMAGE, ops.FILTER))
    for a, b in product(counted(True), [*counted(False), *terms.hints]):
        yield from ((a, b), (b, a)) if a != b and a.sort == b.sort else ()


def _draws(terms: Terms) -> Iterator[Guess]:
    yield from ((total,) for total in terms.of(SUM, ops.PRODUCT) if total.over.sort == SAMPLE)
    yield from ((term,) for term in terms.closed() if term.sort == SAMPLE)


def _extremes(terms: Terms) -> Iterator[Guess]:
    return ((term,) for term in terms.of(ops.LEAST, ops.GREATEST))


def _markov(terms: Terms) -> Iterator[Guess]:
    for mean, chance in product(terms.of(MEAN), terms.chances()):
        if mean.over == chance.over and not ops.is_chance(mean):
            own = [side for side in chance.body.parts[0].parts if side.sort in NUMERIC and is_plain(side)]
            factors = [
                t.parts[1 - t.parts.index(chance)] for t in terms.closed() if t.op is MULTIPLY and chance in t.parts
            ]
            factors += [t.parts[1] for t in terms.closed() if t.op is DIVIDE and t.parts[0] == mean]
            levels = list(dict.fromkeys([*terms.hints[:1], *factors, *own, *terms.levels(mean.body)]))
            yield from ((mean, chance, level, *top) for level in levels[:4] for top in ([], [ONE]))
            yield from ((mean, chance, *pair) for pair in permutations(levels[:4], 2))


def _max_at_least_mean(terms: Terms) -> Iterator[Guess]:
    return ((total,) for total in terms.of(SUM))


def _pairing(terms: Terms) -> Iterator[Guess]:
    for total in terms.of(SUM):
        for together, lemma in product(
            [ONE, *(call(MULTIPLY, TWO, mean) for mean in terms.shares(total))], terms.lemmas
        ):
            for index, partner in product(lemma.variables, dict.fromkeys(closed_terms(lemma.theorem.statement.show))):
                alike = index.sort == partner.sort == total.hint.sort
                if alike and index != partner and index in partner.free and partner.op is not ops.LEARN:
                    yield total, index, partner, together


def _counting(terms: Terms) -> Iterator[Guess]:
    """A code is read off a known statement of the form all(value in values for index in indices)."""
    for collection in (term.parts[0] for term in terms.closed(in_goal=True) if term.op is ops.SIZE):
        codes = [
            Code(member, index, loop.over, fact.parts[0], fact.parts[1])
            for lemma in terms.lemmas
            for member in lemma.variables
            if lemma.collection(member) == collection
            for loop in conjuncts(lemma.theorem.statement.show)
            if isinstance(loop, Bind) and loop.op is ops.ALL
            for index in [loop.fresh()]
            for fact in conjuncts(loop.at(index))
            if fact.op is ops.IN and member in fact.free
        ]
        arranged = [[replace(code, distinct=code is chosen) for code in codes] for chosen in codes]
        options = [*arranged, codes] if any(term.op is FACTORIAL for term in walk(terms.goal)) else [codes, *arranged]
        yield from ((collection, tuple(option)) for option in options if codes)


GUESSES: dict[str, Callable[[Terms], Iterable[Guess]]] = {
    guess.__name__.strip("_").replace("_", "-"): guess
    for guess in (
        *(_congruence, _linearity, _exchange, _monotonicity, _complement, _union_bound, _independence, _quantile),
        *(_markov, _product, _permutation, _sum_bound, _split, _injection, _sets, _draws, _extremes),
        *(_max_at_least_mean, _pairing, _counting),
    )
}
