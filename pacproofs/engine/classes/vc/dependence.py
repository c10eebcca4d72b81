"""Among k + 1 vectors of k numbers there is a linear dependence. It is proved for each k, by elimination."""

from collections.abc import Sequence
from functools import cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import NEGATE
from pacproofs.core.logic.operators import FALSE, ONE, ZERO, call, conjunction, equal
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.logic.terms import Every, Term, Var
from pacproofs.engine.classes.vc.linear import dot
from pacproofs.engine.classes.vc.steps import at, cut, for_all, shown, with_values

Vectors = Sequence[Sequence[Term]]


def reals(name: str, count: int) -> list[Var]:
    return [Var(f"{name} {i}", REAL) for i in range(count)]


def unknown_vectors(k: int) -> list[list[Var]]:
    return [reals(f"v {i}", k) for i in range(k + 1)]


def multipliers(vectors: Vectors) -> list[Var]:
    return reals("l", len(vectors))


def cancel(vectors: Vectors) -> list[Term]:
    """State that the combination of the vectors by the multipliers is 0."""
    return [equal(dot(multipliers(vectors), column), ZERO) for column in zip(*vectors, strict=True)]


def all_zero(terms: Sequence[Term]) -> Term:
    return conjunction(*(equal(term, ZERO) for term in terms))


def only_trivially(vectors: Vectors) -> Term:
    return call(ops.IMPLIES, conjunction(*cancel(vectors)), all_zero(multipliers(vectors)))


def independent(vectors: Vectors) -> Term:
    statement = only_trivially(vectors)
    for var in reversed(multipliers(vectors)):
        statement = ops.for_all(var, Every(REAL), statement)
    return statement


def clash(vectors: Vectors, trivial: Theorem) -> Theorem:
    """Refute a theorem that they cancel `only_trivially`. That they have values stays a premise."""
    k = len(vectors) - 1
    values: dict[Var, Term] = {}
    for unknowns, vector in zip(unknown_vectors(k), vectors, strict=True):
        values.update(zip(unknowns, vector, strict=True))
    return kernel.cut(kernel.instantiate(_dependent(k), values), for_all(trivial, multipliers(vectors)))


@cache
def _dependent(k: int) -> Theorem:
    """Refute that the unknown vectors are independent."""
    vectors = unknown_vectors(k)
    supposed = independent(vectors)
    if not k:
        return _by(at(supposed, [ONE]), [], FALSE)
    last, weights = [vector[-1] for vector in vectors], multipliers(vectors[1:])
    # If the last numbers are all 0, drop them, and the last vector.
    shorter = [vector[:-1] for vector in vectors[:-1]]
    trivial = _by(
        at(supposed, [*weights, ZERO]), [all_zero(last)], only_trivially(shorter), *map(product_is_zero, weights, last)
    )
    cases = [clash(shorter, trivial)]
    # Otherwise some vector is a pivot, and clears the last number of each of the others.
    for i, pivot in enumerate(vectors):
        others, p = [*vectors[:i], *vectors[i + 1 :]], pivot[-1]
        ends = [other[-1] for other in others]
        cleared = [[_cleared(p, other[j], other[-1], pivot[j]) for j in range(k - 1)] for other in others]
        *lifted, own = _lifted(p, ends, weights)
        same = [_same_sum(p, ends, pivot[j], [other[j] for other in others]) for j in range(k)]
        nonzero = [product_is_zero(p, weight) for weight in weights]
        instance = at(supposed, [*lifted[:i], own, *lifted[i:]])
        trivial = _by(instance, [template("a != 0", p)], only_trivially(cleared), *same, *nonzero)
        cases.append(with_values(clash(cleared, trivial)))
    return shown([supposed], FALSE, *cases)


def _by(instance: Theorem, premises: Sequence[Term], goal: Term, *theorems: Theorem) -> Theorem:
    """Z3 is shown the instance, and never the quantifier that it came from."""
    return cut(shown([instance.statement.show, *premises], goal, *theorems), instance)


def _cleared(p: Term, value: Term, end: Term, of_pivot: Term) -> Term:
    return template("a - b", template("a*b", p, value), template("a*b", end, of_pivot))


def _lifted(p: Term, ends: Sequence[Term], weights: Sequence[Term]) -> list[Term]:
    """From multipliers for the cleared vectors, those for the others and, last, for the pivot."""
    return [*(template("a*b", p, weight) for weight in weights), call(NEGATE, dot(weights, ends))]


def _same_sum(p: Var, ends: Sequence[Var], top: Var, column: Sequence[Var]) -> Theorem:
    """In one column, the lifted multipliers give the sum that the cleared vectors have. In the last that is 0."""
    is_last, k = top == p, len(ends)
    given = [p, top, *ends, *column]
    names = [*reals("pivot", 2), *reals("end", k), *reals("value", k)]
    return kernel.instantiate(_identity(k, is_last), dict(zip(names, given, strict=True)))


@cache
def _identity(k: int, is_last: bool) -> Theorem:
    (p, top), ends, column, weights = reals("pivot", 2), reals("end", k), reals("value", k), reals("l", k)
    lifted = _lifted(p, ends, weights)
    if is_last:
        return shown((), equal(dot(lifted, [*ends, p]), ZERO))
    cleared = [_cleared(p, value, end, top) for value, end in zip(column, ends, strict=True)]
    return shown((), equal(dot(lifted, [*column, top]), dot(weights, cleared)))


@cache
def _product_is_zero() -> Theorem:
    return shown((), template("(a*b == 0) == (a == 0 or b == 0)", *kernel.LETTERS[:2]))


def product_is_zero(a: Term, b: Term) -> Theorem:
    return kernel.instantiate(_product_is_zero(), dict(zip(kernel.LETTERS, (a, b), strict=False)))


@cache
def signs_clash(k: int) -> Theorem:
    """No weights give each vector a product of the sign of its multiplier, if the vectors cancel and not trivially."""
    vectors, weights = unknown_vectors(k), reals("w", k)
    factors, products = multipliers(vectors), [dot(weights, vector) for vector in vectors]
    sums = [equation.parts[0] for equation in cancel(vectors)]
    exchanged = shown((), equal(dot(factors, products), dot(weights, sums)))
    a, b = kernel.LETTERS[:2]
    sign = shown([agree(a, b)], template("a*b > 0 or a == 0 and a*b == 0", a, b))
    signs = [
        kernel.instantiate(sign, {a: factor, b: product}) for factor, product in zip(factors, products, strict=True)
    ]
    zeros = map(product_is_zero, weights, sums)
    return shown(map(agree, factors, products), only_trivially(vectors), exchanged, *signs, *zeros)


def agree(multiplier: Term, product: Term) -> Term:
    return template("b > 0 if a > 0 else b < 0", multiplier, product)
