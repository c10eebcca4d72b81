"""Seeing that a class is the sign of a function that is linear in a few features of the point."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.translate import is_product, unfolded
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import (
    ADD,
    DIVIDE,
    GREATER,
    INEQUALITIES,
    LESS,
    MULTIPLY,
    NEGATE,
    NUMBERS,
    SUBTRACT,
    WHOLE_POWER,
)
from pacproofs.core.logic.operators import ZERO, call
from pacproofs.core.logic.terms import Num, Term, require
from pacproofs.engine.classes.formulas import POINT_X
from pacproofs.errors import Refused

ROOT = NUMBERS["sqrt"]
MOST_MONOMIALS_OF_A_CLASS = 400
Monomial = tuple[int, ...]  # the numbers of its factors, in order
Polynomial = Mapping[Monomial, Fraction]


@dataclass(frozen=True)
class Linear:
    """A member holds where its `score` is at least 0, or above 0 if it `is_strict`.

    The score is the sum of each weight times its feature, and of a part that is the same for all members.
    """

    score: Term
    is_strict: bool
    weights: Sequence[Term]  # in the parameters
    features: Sequence[Term]  # in x
    has_a_fixed_part: bool


def total(terms: Iterable[Term]) -> Term:
    return reduce(lambda a, b: call(ADD, a, b), [ZERO, *terms])


def dot(left: Iterable[Term], right: Iterable[Term]) -> Term:
    return total(call(MULTIPLY, a, b) for a, b in zip(left, right, strict=True))


def as_linear(holds: Term) -> Linear | None:
    """Write the formula as the sign of a linear score, with as few features as there can be. None if it is not one."""
    flipped = False
    while holds.op in (ops.HOLDS, ops.NOT):
        if holds.op is ops.NOT:
            flipped = not flipped
        holds = holds.parts[0]
    if holds.op not in INEQUALITIES:
        return None
    small, large = ops.smaller_and_larger(holds)
    sides = [small, large] if flipped else [large, small]
    if any(side.op is ROOT for side in sides):  # a distance: t*abs(t) keeps the order, and undoes the root
        sides = [side.parts[0] if side.op is ROOT else template("a*abs(a)", side) for side in sides]
    score = call(SUBTRACT, *sides)
    factors: list[Term] = []
    try:
        expanded = _expanded(score, factors)
    except Refused:
        return None
    # A row for each monomial in the parameters, and a column for each one in x.
    rows: dict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
    for monomial, coefficient in expanded.items():
        if own := tuple(i for i in monomial if factors[i].free - {POINT_X}):
            rows[own][tuple(i for i in monomial if i not in own)] = coefficient
    weights, features = [], []
    while pivot := next(filter(None, rows.values()), None):
        column = min(pivot)
        weight = {own: row[column] / pivot[column] for own, row in rows.items() if column in row}
        for own, times in weight.items():
            rows[own] = _added(rows[own], pivot, -times)
        weights.append(_written(weight, factors))
        features.append(_written(pivot, factors))
    has_a_fixed_part = any(all(factors[i].free <= {POINT_X} for i in monomial) for monomial in expanded)
    return Linear(score, (holds.op in (LESS, GREATER)) != flipped, weights, features, has_a_fixed_part)


def _expanded(term: Term, factors: list[Term]) -> Polynomial:
    """What is no polynomial is taken as one factor, unless it mixes x with the parameters."""
    term = unfolded(term) if term.op is WHOLE_POWER else term
    if (value := rational(term)) is not None:
        return {(): Fraction(value)} if value else {}
    if term.op is NEGATE:
        return _added({}, _expanded(term.parts[0], factors), Fraction(-1))
    if term.op in (ADD, SUBTRACT):
        left, right = (_expanded(part, factors) for part in term.parts)
        return _added(left, right, Fraction(1 if term.op is ADD else -1))
    if term.op is MULTIPLY:
        return _multiplied(*(_expanded(part, factors) for part in term.parts))
    if term.op is DIVIDE and (divisor := rational(term.parts[1])):
        return _added({}, _expanded(term.parts[0], factors), 1 / Fraction(divisor))
    if is_product(term):
        return reduce(_multiplied, [_expanded(term.parts[0], factors)] * int(rational(term.parts[1]) or 0))
    require(POINT_X not in term.free or term.free == {POINT_X}, "it is not linear")
    if term.op is ops.COORDINATE:
        term = call(ops.COORDINATE, POINT_X, Num(int(rational(term.parts[1]) or 0)))
    if term not in factors:
        factors.append(term)
    return {(factors.index(term),): Fraction(1)}


def _added(a: Polynomial, b: Polynomial, times: Fraction) -> dict[Monomial, Fraction]:
    sums = {monomial: a.get(monomial, 0) + times * b.get(monomial, 0) for monomial in (*a, *b)}
    return {monomial: coefficient for monomial, coefficient in sums.items() if coefficient}


def _multiplied(a: Polynomial, b: Polynomial) -> Polynomial:
    product: Polynomial = {}
    for left, coefficient in a.items():
        product = _added(product, {tuple(sorted(left + right)): value for right, value in b.items()}, coefficient)
        require(len(product) <= MOST_MONOMIALS_OF_A_CLASS, "it has too many terms")
    return product


def _written(polynomial: Polynomial, factors: Sequence[Term]) -> Term:
    def product(value: Fraction, monomial: Monomial) -> Term:
        parts = [factors[i] for i in monomial]
        if value != 1 or not parts:
            parts.insert(0, Num(value))
        return reduce(lambda a, b: call(MULTIPLY, a, b), parts)

    return total(product(value, monomial) for monomial, value in polynomial.items())
