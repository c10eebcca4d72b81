"""The rewrites of loops: a short one is written out, and a simple sum is given its closed form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations
from math import factorial

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import BINOMIAL, EXP, MULTIPLY, NUMBERS, POWER
from pacproofs.core.logic.operators import ONE, ZERO, call
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Bind, Num, Term, Var, bind, substitute, walk
from pacproofs.engine.tactics.algebra import series
from pacproofs.engine.tactics.algebra.polynomials import Factors, Polynomial, expanded, factored, number, product
from pacproofs.engine.tactics.algebra.rewriter import Rewriter

FEW_TERMS = 12  # so many are written out at once, and in preference to a closed form
MOST_TERMS = 200
MOST_POWER = 8  # of the index, in a sum with a closed form
JOINS = {ops.ALL: ops.AND, ops.ANY: ops.OR, ops.LEAST: NUMBERS["min"], ops.GREATEST: NUMBERS["max"]}


def short_loop(rewriter: Rewriter, term: Term) -> Term | None:
    """Write out a sum, product, min, max, all or any that has only a few terms."""
    if not isinstance(term, Bind) or term.op not in (ops.SUM, ops.PRODUCT, *JOINS):
        return None
    members = _members(term.over, FEW_TERMS)
    if members is None:
        return None
    if term.op not in JOINS:
        return rewriter.by_theorem(kernel.apply("split", term, *members))
    if not members:
        return None
    joined = reduce(lambda a, b: call(JOINS[term.op], a, b), map(term.at, members))
    if term.op in (ops.ALL, ops.ANY):
        return rewriter.equated(term, joined, *(kernel.instance(term, member) for member in members))
    extremes = kernel.apply("extremes", term)
    bounds = extremes.statement.show.parts[0]
    assert isinstance(bounds, Bind)
    return rewriter.equated(term, joined, extremes, *(kernel.instance(bounds, member) for member in members))


def long_sum(rewriter: Rewriter, term: Term) -> Term | None:
    """Halve a longer sum or product of known length, until its parts are short."""
    if term.op not in (ops.SUM, ops.PRODUCT) or term.parts[0].op is not ops.RANGE:
        return None
    members = _members(term.parts[0], MOST_TERMS)
    if members is None or len(members) <= FEW_TERMS:
        return None
    (low, high), middle = term.parts[0].parts, members[len(members) // 2]
    return rewriter.by_theorem(kernel.apply("split", term, call(ops.RANGE, low, middle), call(ops.RANGE, middle, high)))


def _members(collection: Term, most: int) -> list[Term] | None:
    """The members of a listed set of numerals, or of a range whose length is a numeral."""
    if collection.op is ops.SET:
        values = [rational(member) for member in collection.parts]
        if None in values or len(values) > most:
            return None
        return [number(value) for value in dict.fromkeys(values) if value is not None]
    if collection.op is not ops.RANGE:
        return None
    low, high = map(expanded, collection.parts)
    length = high - low
    if not length.is_constant or length.constant_term > most:
        return None
    members = [(low + Polynomial.single(i)).as_term() for i in range(int(length.constant_term))]
    return members if all(member.sort == INT for member in members) else None


def closed_form(rewriter: Rewriter, term: Term) -> Term | None:
    """Sum a polynomial in the index, which may be times a power such as r**i; or a row of the binomial theorem.

    A product has a closed form if it is a power or a factorial.
    """
    if not isinstance(term, Bind) or term.op not in (ops.SUM, ops.PRODUCT) or term.over.op is not ops.RANGE:
        return None
    low, high = term.over.parts
    if low.sort != INT or high.sort != INT:
        return None
    if term.op is ops.PRODUCT:
        return _closed_product(rewriter, term)
    index, inside = rewriter.under(term, rewriter.tools.inside_sums)
    body = inside.rewritten(term.at(index))
    rewriter.undecided += [condition for condition in inside.undecided if index not in condition.free]
    row = _binomial_row(body, index)
    parts = _geometric_parts(body, index)
    collapsing = _collapsing_fraction(body, index)
    if row is None and parts is None and collapsing is None:
        return None
    is_ordered = rewriter.decided(ops.at_most(low, high))
    if is_ordered is None:
        return None
    if not is_ordered:
        return rewriter.by_theorem(kernel.apply("split", term))
    if row is not None:
        return _by_the_binomial_theorem(rewriter, term, index, row)
    antidifference = collapsing if parts is None else _antidifference_of_all(rewriter, parts, index)
    if antidifference is None:
        return None
    theorem = rewriter.met_for_each(series.telescoped(term, index, antidifference))
    return None if theorem is None else rewriter.by_theorem(theorem)


def _closed_product(rewriter: Rewriter, total: Bind) -> Term | None:
    low, high = total.over.parts
    index = total.fresh()
    if index not in total.at(index).free:
        theorem = series.constant_product(total.at(index), low, high)
    elif total.at(index) == index and low == ONE:
        theorem = series.product_from_one(high)
    else:
        return None
    is_ordered = rewriter.decided(ops.at_most(low, high))
    if is_ordered is None:
        return None
    return rewriter.by_theorem(theorem if is_ordered else kernel.apply("split", total))


def _collapsing_fraction(body: Term, index: Var) -> Term | None:
    """An antidifference of c/(p(i)*p(i + 1)), where p is linear: it is -c/(slope*p(i))."""
    coefficient, factors = factored(body)
    varying = [factor for factor in factors if index in factor.free]
    if [factors[factor] for factor in varying] != [-1, -1]:
        return None
    scale = product(coefficient, {factor: power for factor, power in factors.items() if factor not in varying})
    for first, second in permutations(varying):
        slope = _difference(expanded(first), index)
        if slope.is_constant and expanded(first) + slope == expanded(second):
            return template("-a/(b*c)", scale, slope.as_term(), first)
    return None


@dataclass(frozen=True)
class _GeometricPart:
    """A polynomial in the index, times a factor that is multiplied by `ratio` at each step."""

    polynomial: Polynomial
    factor: Term
    ratio: Term


def _geometric_parts(body: Term, index: Var) -> list[_GeometricPart] | None:
    """The body as a sum of such parts, or None if it is not one."""
    parts: dict[Term, _GeometricPart] = {}
    for monomial, coefficient in expanded(body).coefficients.items():
        plain = {atom: power for atom, power in monomial if atom == index or index not in atom.free}
        varying = {atom: power for atom, power in monomial if atom not in plain}
        ratio = _ratio(varying, index)
        if ratio is None or not 0 <= plain.get(index, 0) <= MOST_POWER:
            return None
        factor = product(1, varying)
        part = parts.get(factor, _GeometricPart(Polynomial({}), factor, ratio))
        parts[factor] = replace(part, polynomial=part.polynomial + Polynomial.single(coefficient, plain))
    return list(parts.values())


def _ratio(factors: Factors, index: Var) -> Term | None:
    """What a product of powers is multiplied by when the index goes up by 1, if that is constant."""
    ratio = Polynomial.single(1)
    for atom, power in factors.items():
        if atom.op not in (POWER, EXP) or (atom.op is POWER and index in atom.parts[0].free):
            return None
        slope = _difference(expanded(atom.parts[-1]), index).as_term()
        if index in slope.free:
            return None
        step = call(atom.op, *atom.parts[:-1], slope)
        ratio *= expanded(call(POWER, step, Num(power)))
    return ratio.as_term()


def _difference(polynomial: Polynomial, index: Var) -> Polynomial:
    """p(i + 1) - p(i)."""
    return expanded(substitute(polynomial.as_term(), {index: template("a + 1", index)})) - polynomial


def _differences(polynomial: Polynomial, index: Var) -> list[Polynomial]:
    """The polynomial, its difference, the difference of that, and so on until they vanish."""
    differences = []
    while polynomial.coefficients:
        differences.append(polynomial)
        polynomial = _difference(polynomial, index)
    return differences


def _antidifference(rewriter: Rewriter, part: _GeometricPart, index: Var) -> Term | None:
    """An F for which F(i + 1) - F(i) is the part."""
    is_flat = rewriter.decided(ops.equal(part.ratio, ONE))
    if is_flat is None:
        return None
    total = Polynomial({})
    if is_flat:
        # Newton's formula: p(i) is the sum of its j-th differences at 0 times binomial(i, j).
        falling = Polynomial.single(1)
        for j, difference in enumerate(_differences(part.polynomial, index)):
            falling *= expanded(index) - Polynomial.single(j)
            at_zero = substitute(difference.as_term(), {index: ZERO})
            total += falling * expanded(template("a/b", at_zero, Num(factorial(j + 1))))
    else:
        # Summation by parts, once for each degree of the polynomial.
        weight = expanded(template("1/(a - 1)", part.ratio))
        for difference in _differences(part.polynomial, index):
            total += weight * difference
            weight *= expanded(template("-a/(a - 1)", part.ratio))
    return total.as_term() if part.factor == ONE else call(MULTIPLY, total.as_term(), part.factor)


def _antidifference_of_all(rewriter: Rewriter, parts: Sequence[_GeometricPart], index: Var) -> Term | None:
    antidifference: Term = ZERO
    for part in parts:
        if (summand := _antidifference(rewriter, part, index)) is None:
            return None
        antidifference = summand if antidifference == ZERO else template("a + b", antidifference, summand)
    return antidifference


@dataclass(frozen=True)
class _BinomialRow:
    """The terms scale * binomial(n, i) * x**i * y**(n - i)."""

    scale: Term
    n: Term
    x: Term
    y: Term


def _binomial_row(body: Term, index: Var) -> _BinomialRow | None:
    coefficient, factors = factored(body)
    binomials = [atom for atom in factors if atom.op is BINOMIAL and index in atom.free]
    if len(binomials) != 1 or factors.pop(binomials[0]) != 1:
        return None
    n = binomials[0].parts[0]
    if index in n.free or n.sort != INT:
        return None
    # A power whose exponent falls as the index rises belongs to y, so that its base may be 0.
    scale, rising, falling = Factors(), Factors(), Factors()
    for atom, power in factors.items():
        end: Term = ZERO
        if atom.op is POWER and _difference(expanded(atom.parts[1]), index).constant_term < 0:
            falling[atom], end = -power, n
        elif index in atom.free:
            rising[atom] = power
        at_end = substitute(atom, {index: end})
        scale[at_end] = scale.get(at_end, 0) + power
    x, y = _ratio(rising, index), _ratio(falling, index)
    return None if x is None or y is None else _BinomialRow(product(coefficient, scale), n, x, y)


def _by_the_binomial_theorem(rewriter: Rewriter, total: Bind, index: Var, row: _BinomialRow) -> Term | None:
    """A sum that leaves out a few terms at either end is the whole row, less those."""
    theorem = series.binomial_theorem(row.x, row.y, row.n)
    whole_row, power = theorem.statement.show.parts
    assert isinstance(whole_row, Bind)
    low, high = total.over.parts
    before = _members(call(ops.RANGE, ZERO, low), FEW_TERMS)
    after = _members(call(ops.RANGE, high, whole_row.over.parts[1]), FEW_TERMS)
    if before is None or after is None:
        return None
    part_of_row = bind(ops.SUM, index, total.over, whole_row.at(index))
    scaled = rewriter.met_for_each(kernel.apply("linearity", total, call(MULTIPLY, row.scale, part_of_row)))
    if scaled is None:
        return None
    rest = reduce(lambda a, b: template("a - b", a, b), map(whole_row.at, [*before, *after]), power)
    split = kernel.apply("split", whole_row, total.over, *before, *after)
    part = rewriter.shown(ops.equal(part_of_row, rest), theorem, split)
    return None if part is None else rewriter.equated(total, call(MULTIPLY, row.scale, rest), scaled, part)


def has_loops_of_numbers(formula: Term) -> bool:
    """Whether it has a loop that one of the rewrites here may write out."""
    loops = (term for term in walk(formula) if term.op in (ops.SUM, ops.PRODUCT, ops.LEAST, ops.GREATEST))
    return any(loop.parts[0].op in (ops.RANGE, ops.SET) for loop in loops)
