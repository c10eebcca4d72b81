"""The rewrites of binomials and factorials."""

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import BINOMIAL, FACTORIAL
from pacproofs.core.logic.operators import ZERO
from pacproofs.core.logic.terms import Num, Term
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.polynomials import Polynomial, expanded, number
from pacproofs.engine.tactics.algebra.rewriter import Rewriter

MOST_FACTORS = 12  # that a binomial or a factorial is written out into


def small_binomial(rewriter: Rewriter, term: Term) -> Term | None:
    """binomial(a, 2) is a*(a - 1)/2, and so is binomial(a, a - 2)."""
    if term.op is not BINOMIAL:
        return None
    total, chosen = term.parts
    count = rational(chosen)
    if count == 0:
        return rewriter.by(laws.CHOOSING_NONE, total, chosen)
    if isinstance(count, int) and 0 < count <= MOST_FACTORS:
        return rewriter.by(laws.CHOOSING_ONE_MORE, total, chosen, Num(count - 1))
    rest = expanded(total) - expanded(chosen)
    if rest.is_constant and 0 <= rest.constant_term <= MOST_FACTORS:
        return rewriter.by(laws.CHOOSING_THE_REST, total, chosen, number(rest.constant_term))
    return None


def binomial_as_factorials(rewriter: Rewriter, term: Term) -> Term | None:
    """binomial(a, b) is a!/(b! (a - b)!), or 0 if b is greater than a."""
    if term.op is not BINOMIAL:
        return None
    total, chosen = term.parts
    is_possible = rewriter.decided(ops.at_most(chosen, total))
    if is_possible is None:
        return None
    return rewriter.by(laws.BINOMIAL_AS_FACTORIALS if is_possible else laws.CHOOSING_TOO_MANY, total, chosen)


def shifted_factorial(rewriter: Rewriter, term: Term) -> Term | None:
    """Write (n + 2)! and (n - 1)! in terms of n!."""
    if term.op is not FACTORIAL:
        return None
    argument = term.parts[0]
    polynomial, one = expanded(argument), Polynomial.single(1)
    shift = polynomial.constant_term
    if polynomial.is_constant or shift == 0 or abs(shift) > MOST_FACTORS or shift.denominator > 1:
        plain = polynomial.as_term()
        return None if plain == argument else rewriter.by(laws.SAME_FACTORIAL, argument, plain)
    if shift < 0:
        return rewriter.by(laws.LARGER_FACTORIAL, argument, (polynomial + one).as_term())
    if rewriter.holds(template("a >= 1", argument)):
        return rewriter.by(laws.SMALLER_FACTORIAL, argument, (polynomial - one).as_term())
    return rewriter.by(laws.FACTORIAL_OF_ZERO, argument) if rewriter.decided(ops.equal(argument, ZERO)) else None
