"""Guessing the terms to which a step's rule applies.

A rule needs no function here: without one, a step names the rule's arguments in its `terms`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from inspect import signature
from itertools import combinations, islice, permutations, product
from typing import get_args

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.rules import RULES
from pacproofs.core.kernel.rules.sums import Code
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import ADD, AT_MOST, DIVIDE, FACTORIAL, INEQUALITIES, LESS, MULTIPLY, NEGATE, SUBTRACT
from pacproofs.core.logic.operators import MEAN, ONE, SUM, TARGET, TWO, ZERO, X, call, conjuncts
from pacproofs.core.logic.sorts import INT, NUMERIC, SAMPLE, set_of
from pacproofs.core.logic.terms import Bind, Call, Num, Term, Var, bind, walk
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.terms import Guess, Terms, closed_terms, is_plain

Move = tuple[str, Guess]  # a rule, and its arguments
Guesser = Callable[[Terms], Iterable[Guess]]

MOST_GUESSES = 24  # for each rule
MOST_LEVELS = 4  # that are tried as a bound
MOST_PEELED = 4  # terms that a sum is written out into
MOST_PARTS_TRIED = 5  # as the parts of a collection

GUESSES: dict[str, Guesser] = {}
# A rule that a step names may bring these in too.
RELATED = {
    "independence": ("product",),
    "linearity": ("product", "exchange"),
    "sum-bound": ("linearity",),
    "counting": ("sets", "injection"),
}


def moves_of(rule: str, terms: Terms) -> list[Move]:
    """Return the ways to apply a rule: to the terms that the step names, as they stand, and then to the guesses."""
    moves: list[Move] = []
    if terms.hints and _takes(rule, terms.hints):
        moves.append((rule, terms.hints))
    for name in (rule, *RELATED.get(rule, ())):
        if name in GUESSES:
            moves += [(name, guess) for guess in islice(GUESSES[name](terms), MOST_GUESSES)]
    return list(dict.fromkeys(moves))


def _takes(rule: str, terms: Sequence[Term]) -> bool:
    """Whether the rule has a parameter for each of these terms, and needs no more."""
    parameters = signature(RULES[rule])
    try:
        given = parameters.bind(*terms).arguments
    except TypeError:
        return False
    return all(Bind in get_args(parameters.parameters[name].annotation) for name in given)


def guesses_for(rule: str) -> Callable[[Guesser], Guesser]:
    def register(guesser: Guesser) -> Guesser:
        GUESSES[rule] = guesser
        return guesser

    return register


@guesses_for("congruence")
def _congruence(terms: Terms) -> Iterator[Guess]:
    """Two binders of one kind that share their collection or their body, or that are both over ranges."""
    binders = (MEAN, SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST, ops.FILTER, ops.IMAGE, ops.QUANTILE)
    for first, second in product(terms.of(*binders, in_goal=True), terms.of(*binders)):
        if first == second or first.op is not second.op:
            continue
        if first.over == second.over or first.body == second.body or first.over.op is second.over.op is ops.RANGE:
            yield first, second


@guesses_for("monotonicity")
def _monotonicity(terms: Terms) -> Iterator[Guess]:
    """The two sides of the goal; then each of its means or sums with another, or a mean with a constant."""
    totals = terms.of(MEAN, SUM)
    for small, large in terms.sides(in_goal=True):
        yield from ((space, small, large) for space in (small, large) if space in totals)
    for total in terms.of(MEAN, SUM, in_goal=True):
        others: list[Term] = [other for other in totals if other != total and other.over == total.over]
        if total.op is MEAN:
            others += [ZERO, ONE, *terms.levels(total)]
        for other in others:
            yield total, total, other
            yield total, other, total


@guesses_for("complement")
def _complement(terms: Terms) -> Iterator[Guess]:
    """A probability of the goal, or a mass in what was last shown (as by independence), with any other."""
    latest = {part for lemma in terms.lemmas[-1:] for part in closed_terms(lemma.theorem.statement.show)}
    latest_masses = [chance for chance in terms.chances() if chance.over == X and chance in latest]
    firsts = dict.fromkeys([*terms.chances(in_goal=True), *latest_masses])
    return ((a, b) for a, b in product(firsts, terms.chances()) if a != b and a.over == b.over)


@guesses_for("union-bound")
def _union_bound(terms: Terms) -> Iterator[Guess]:
    """Any probability with any sum; then the opposite of a probability that the goal bounds from below."""
    totals = [*terms.of(SUM), *(term for term in terms.closed() if term.op is ADD)]
    yield from product(terms.chances(), totals)
    likely = [large for _, large in terms.sides(in_goal=True) if ops.is_chance(large) and not large.loose]
    yield from product(map(opposite, likely), totals)


def opposite(chance: Term) -> Bind:
    """Return the probability that the event of this one does not happen."""
    assert isinstance(chance, Bind)
    drawn = chance.fresh()
    event = chance.at(drawn).parts[0]
    return ops.chance(drawn, chance.over, call(ops.NOT, event))


@guesses_for("sum-bound")
def _sum_bound(terms: Terms) -> Iterator[Guess]:
    """Upper bounds first. In a sum over concepts, the target's term may be 0 and need not be counted."""
    sums = terms.of(SUM)
    for total in sums:
        for bound in [*terms.levels(total.body)[:MOST_LEVELS], *terms.shares(total), ONE, ZERO]:
            yield total, bound, True
            if terms.goal.op is ops.EQUAL:
                yield total, bound, False
            if total.hint.sort == TARGET.sort:
                yield total, bound, True, TARGET
    for total in sums:
        for bound in [*terms.levels(total.body)[:MOST_LEVELS], ZERO]:
            yield total, bound, False


@guesses_for("independence")
def _independence(terms: Terms) -> Iterator[Guess]:
    """A probability over samples, with a mass that is written or that its own event suggests."""
    masses = [term for term in terms.chances() if term.over == X]
    for chance in (term for term in terms.chances() if term.over != X):
        sample = chance.fresh()
        for mass in [*masses, *_masses_within(chance.at(sample), sample)]:
            if sample not in mass.free:
                yield chance, mass, True
                yield chance, mass, False


def _masses_within(event: Term, sample: Var) -> Iterator[Bind]:
    """For each `all` over the sample, the mass of its condition; and for each `any`, that of the opposite."""
    for loop in closed_terms(event):
        if isinstance(loop, Bind) and loop.op in (ops.ALL, ops.ANY) and loop.over == sample:
            x = loop.fresh()
            yield ops.chance(x, X, loop.at(x) if loop.op is ops.ALL else call(ops.NOT, loop.at(x)))


@guesses_for("quantile")
def _quantile(terms: Terms) -> Iterator[Guess]:
    """A quantile with a mass that mentions it. The sign before the quantile says whether the strip is closed."""
    for cut, strip in product(terms.of(ops.QUANTILE), terms.chances()):
        if cut not in walk(strip):
            continue
        signs = {part.op for part in walk(strip) if part.parts[1:] == (cut,)}
        if AT_MOST in signs or LESS not in signs:
            yield cut, strip, True
        if AT_MOST not in signs:
            yield cut, strip, False


@guesses_for("linearity")
def _linearity(terms: Terms) -> Iterator[Guess]:
    """The two sides of the goal; each total spread out; then each total with a term over the same collection."""
    for small, large in terms.sides(in_goal=True):
        if small.op in (MEAN, SUM) and not small.loose and not large.loose and not is_plain(large):
            yield small, large
            yield small, _with_range(small.parts[0], large)
    yield from spread(terms)
    sides = [side for pair in terms.sides() for side in pair if not is_plain(side) and not side.loose]
    others = dict.fromkeys([*(hint for hint in terms.hints if hint.sort in NUMERIC), *terms.of(SUM), *sides])
    for total, other in product(terms.of(MEAN, SUM), others):
        if other != total and any(part.parts[:1] == (total.over,) for part in walk(other)):
            yield total, other


def _with_range(places: Term, term: Term) -> Term:
    """The term with its sums over ranges taken over this one, which may be the same range in other words."""
    if isinstance(term, Bind) and term.op is SUM and term.over.op is places.op is ops.RANGE:
        return replace(term, over=places)
    if isinstance(term, Call):
        return Call(term.op, tuple(_with_range(places, arg) for arg in term.args))
    return term


def spread(terms: Terms) -> Iterator[Guess]:
    """Pair each mean or sum with what it becomes when the binder is taken inside its sums and constant factors."""
    for total in terms.of(MEAN, SUM):
        var = total.fresh()
        combination = _spread(total, var, total.at(var))
        if combination != total:
            yield total, combination


def _spread(total: Bind, var: Var, body: Term) -> Term:
    match body:
        case _ if var not in body.free:
            # A constant may itself be a mean or a sum of this kind. As a second factor, it is taken as a constant.
            whole = ops.chance(var, total.over, ops.TRUE) if total.op is MEAN else call(ops.SIZE, total.over)
            return call(MULTIPLY, whole, body)
        case Call(op, args) if op in (ADD, SUBTRACT, NEGATE):
            return call(op, *(_spread(total, var, arg) for arg in args))
        case Call(op, (a, b)) if op in (MULTIPLY, DIVIDE) and var not in b.free:
            return call(op, _spread(total, var, a), b)
        case Call(op, (a, b)) if op is MULTIPLY and var not in a.free:
            return call(op, _spread(total, var, b), a)
    return bind(total.op, var, total.over, body)


@guesses_for("exchange")
def _exchange(terms: Terms) -> Iterator[Guess]:
    return ((total,) for total in terms.of(MEAN, SUM) if total.body.op is total.op)


@guesses_for("product")
def _product(terms: Terms) -> Iterator[Guess]:
    """Within a mean over samples: each sum or product over the sample, and one or two draws by their places."""
    over_points = [mean for mean in terms.of(MEAN) if mean.over == X]
    for mean in (term for term in terms.of(MEAN) if term.over != X):
        sample = mean.fresh()
        parts = list(closed_terms(mean.at(sample)))
        for part in parts:
            if isinstance(part, Bind) and part.op in (SUM, ops.PRODUCT) and part.over == sample:
                x = part.fresh()
                each = bind(MEAN, x, X, part.at(x))
                if sample not in each.free:
                    yield bind(MEAN, sample, mean.over, part), each, part.op
        places = dict.fromkeys(part.parts[1] for part in parts if part.op is ops.DRAW and part.parts[0] == sample)
        if len(places) in (1, 2):
            yield from ((mean, each, *places) for each in over_points)
    for mean, each in product(terms.of(MEAN, in_goal=True), repeat=2):
        if mean.over != X and each.over == X and not ops.is_chance(mean):
            yield mean, each, ops.PRODUCT
            yield mean, each, SUM


@guesses_for("permutation")
def _permutation(terms: Terms) -> Iterator[Guess]:
    """The two means of the goal, with any set of whole numbers that is not a range."""
    moves = [term for term in terms.closed() if term.sort == set_of(INT) and term.op is not ops.RANGE]
    pairs = [(a, b) for a, b in terms.sides(in_goal=True) if a.op is b.op is MEAN]
    return ((a, b, moved) for moved in moves for a, b in pairs)


@guesses_for("split")
def _split(terms: Terms) -> Iterator[Guess]:
    """At the parts that the step names, at the collections of the other folds, or at the ends of a range."""
    folds = terms.folds()
    for total in folds:
        over = total.parts[0]
        named = [hint for hint in terms.hints if hint != over and over.sort in (hint.sort, set_of(hint.sort))]
        if named:
            yield total, *named
        yield from peeled(total, folds)
    collections = dict.fromkeys(fold.parts[0] for fold in folds)
    for total in terms.folds(in_goal=True):
        over = total.parts[0]
        others = [other for other in collections if other.sort == over.sort and other != over]
        for count in (2, 3):
            yield from ((total, *parts) for parts in combinations(others[:MOST_PARTS_TRIED], count))
        yield (total,)
        if over.op is ops.RANGE and any(other.op is ops.RANGE for other in others):
            low, high = over.parts
            yield total, low, template("range(a + 1, b - 1)", low, high), template("a - 1", high)


def peeled(total: Term, folds: list[Term]) -> Iterator[Guess]:
    """Take one member off the collection of a fold, where its form or another fold suggests which."""
    over = total.parts[0]
    others = [fold.parts[0] for fold in folds if fold.op is total.op and fold.parts[0] != over]
    if over.op is ops.SET:
        yield total, *over.parts
    elif over.op is ops.UNION:
        yield total, *map(_member_if_single, over.parts)
    elif over.op is ops.RANGE and total.op is not ops.SIZE:
        low, high = over.parts
        count = rational(call(SUBTRACT, high, low))
        other_lows = [other.parts[0] for other in others if other.op is ops.RANGE]
        if isinstance(count, int) and count <= MOST_PEELED:
            yield total, *(call(ADD, low, Num(i)) for i in range(count))
        elif other_lows:
            yield total, template("range(a, b - 1)", low, high), call(SUBTRACT, high, ONE)
            if any(other_low != low for other_low in other_lows):
                yield total, low, template("range(a + 1, b)", low, high)
    for other in others:
        if isinstance(other, Bind) and other.op is ops.FILTER and other.over == over:
            match other.body:  # {y for y in over if y != member}
                case Call(ops.NOT, (Call(ops.EQUAL, (a, b)),)) if bool(a.loose) != bool(b.loose):
                    yield total, other, b if a.loose else a


def _member_if_single(part: Term) -> Term:
    return part.parts[0] if part.op is ops.SET and len(part.parts) == 1 else part


@guesses_for("injection")
def _injection(terms: Terms) -> Iterator[Guess]:
    """A fold of the goal and another, each way round, with each map between their collections."""
    is_equation = terms.goal.op not in INEQUALITIES
    for a, b in product(terms.folds(in_goal=True), terms.folds()):
        if a == b or (a.op is ops.PRODUCT) != (b.op is ops.PRODUCT):
            continue
        for small, large in ((a, b), (b, a)):
            for image in _maps(terms, small.parts[0], large.parts[0]):
                yield small, large, image, is_equation
                yield small, large, image, not is_equation


def _maps(terms: Terms, source: Term, target: Term) -> Sequence[Term | None]:
    """The maps that the step names. Without one: the target's own, the identity (None), a shift and a reflection."""
    images = [term for term in (*terms.hints, target) if term.op is ops.IMAGE and term.sort == target.sort]
    fitting = [image for image in images if image.parts[0].sort == source.sort]
    if any(hint.op is ops.IMAGE for hint in terms.hints) or source.sort != target.sort:
        return [image for image in fitting if image.parts[0] == source or len(images) == 1]
    if source.op is target.op is ops.RANGE:
        start, (low, high) = source.parts[0], target.parts
        shift = template("{i + b - a for i in c}", start, low, source)
        reflection = template("{b - 1 - i + a for i in c}", start, high, source)
        return [None, shift, reflection]
    return [*fitting, None]


@guesses_for("sets")
def _sets(terms: Terms) -> Iterator[Guess]:
    """Each counted set that is made from another; then each that the goal counts, as a subset or a superset."""

    def counted(in_goal: bool) -> list[Term]:
        sets = (term.parts[0] for term in terms.closed(in_goal) if term.op in (ops.SIZE, ops.FINITE))
        return [term for term in dict.fromkeys(sets) if term.sort != SAMPLE]

    yield from ((term,) for term in counted(in_goal=False) if term.op in (ops.SUBSETS, ops.IMAGE, ops.FILTER))
    for a, b in product(counted(in_goal=True), [*counted(in_goal=False), *terms.hints]):
        if a != b and a.sort == b.sort:
            yield a, b
            yield b, a


@guesses_for("draws")
def _draws(terms: Terms) -> Iterator[Guess]:
    yield from ((total,) for total in terms.of(SUM, ops.PRODUCT) if total.over.sort == SAMPLE)
    yield from ((term,) for term in terms.closed() if term.sort == SAMPLE)


@guesses_for("extremes")
def _extremes(terms: Terms) -> Iterator[Guess]:
    return ((term,) for term in terms.of(ops.LEAST, ops.GREATEST))


@guesses_for("markov")
def _markov(terms: Terms) -> Iterator[Guess]:
    """A mean and a probability over the same draws, with a level; and with a top, for the reverse inequality."""
    for mean, chance in product(terms.of(MEAN), terms.chances()):
        if mean.over != chance.over or ops.is_chance(mean):
            continue
        levels = _markov_levels(terms, mean, chance)[:MOST_LEVELS]
        for level in levels:
            yield mean, chance, level
            yield mean, chance, level, ONE
        yield from ((mean, chance, level, top) for level, top in permutations(levels, 2))


def _markov_levels(terms: Terms, mean: Bind, chance: Bind) -> list[Term]:
    """What the probability is multiplied by, what the mean is divided by, and what the event compares with."""
    products = [term.parts for term in terms.closed() if term.op is MULTIPLY and chance in term.parts]
    factors = [b if a == chance else a for a, b in products]
    divisors = [term.parts[1] for term in terms.closed() if term.op is DIVIDE and term.parts[0] == mean]
    event = chance.body.parts[0]
    thresholds = [side for side in event.parts if side.sort in NUMERIC and is_plain(side)]
    return list(dict.fromkeys([*terms.hints[:1], *factors, *divisors, *thresholds, *terms.levels(mean.body)]))


@guesses_for("max-at-least-mean")
def _max_at_least_mean(terms: Terms) -> Iterator[Guess]:
    return ((total,) for total in terms.of(SUM))


@guesses_for("pairing")
def _pairing(terms: Terms) -> Iterator[Guess]:
    """The involution is a term of a lemma, in one of that lemma's variables."""
    for total in terms.of(SUM):
        pair_sums = [ONE, *(call(MULTIPLY, TWO, mean) for mean in terms.shares(total))]
        for together, lemma in product(pair_sums, terms.lemmas):
            for index, partner in product(lemma.variables, dict.fromkeys(closed_terms(lemma.theorem.statement.show))):
                alike = index.sort == partner.sort == total.hint.sort
                if alike and index != partner and index in partner.free and partner.op is not ops.LEARN:
                    yield total, index, partner, together


@guesses_for("counting")
def _counting(terms: Terms) -> Iterator[Guess]:
    """All the codes that the lemmas give. If the goal has a factorial, one of them is likely an arrangement."""
    has_factorial = any(term.op is FACTORIAL for term in walk(terms.goal))
    for collection in (term.parts[0] for term in terms.closed(in_goal=True) if term.op is ops.SIZE):
        codes = tuple(code for lemma in terms.lemmas for code in _codes(lemma, collection))
        if codes:
            arranged = [tuple(replace(code, distinct=code is chosen) for code in codes) for chosen in codes]
            options = [*arranged, codes] if has_factorial else [codes, *arranged]
            yield from ((collection, option) for option in options)


def _codes(lemma: Lemma, collection: Term) -> Iterator[Code]:
    """Read a code off each statement about a member that has the form all(value in values for index in indices)."""
    members = [var for var in lemma.variables if lemma.collection(var) == collection]
    for member, loop in product(members, conjuncts(lemma.theorem.statement.show)):
        if isinstance(loop, Bind) and loop.op is ops.ALL:
            index = loop.fresh()
            for membership in conjuncts(loop.at(index)):
                if membership.op is ops.IN and member in membership.free:
                    value, values = membership.parts
                    yield Code(member, index, loop.over, value, values)
