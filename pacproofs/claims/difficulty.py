"""How hard a statement about numbers is: the least means by which it follows from given premises.

The prover gets many such statements with no help. What shows that a student's steps did the work is that, with them,
less is needed. Nothing here proves anything: it only decides whether a proof that was checked is the student's.
"""

from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.numbers import ADD, INEQUALITIES, MULTIPLY
from pacproofs.core.logic.operators import AND, EQUAL, IMPLIES, ZERO, call
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import Call, Term
from pacproofs.engine import solving
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials, expanded, product
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import BRIEF, FIRM, MINIMAL, PLAIN, QUICK
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Refused


class Means(IntEnum):
    """Each has those before it."""

    ADDING = 0  # adding up comparisons, with each product and each function as it is written
    MULTIPLYING_OUT = 1
    ARITHMETIC = 2  # all that is true of + - * /
    FACTS = 3  # what is known of each function, as that exp is increasing
    EQUATIONS = 4  # the laws of powers
    LOGARITHMS = 5  # comparing by taking logarithms


EFFORTS = {Means.FACTS: MINIMAL, Means.EQUATIONS: PLAIN, Means.LOGARITHMS: BRIEF}


def follows(premises: Sequence[Term], goal: Term, means: Means) -> bool:
    return _follows(tuple(dict.fromkeys(premises)), goal, means)


def too_weak(premises: Sequence[Term], goal: Term) -> list[Means]:
    """The means by which the goal does not follow, from the least."""
    weak = []
    for means in Means:
        if follows(premises, goal, means):
            break
        weak.append(means)
    return weak


def are_equivalent(premises: Sequence[Term], first: Term, second: Term, means: Means) -> bool:
    return follows((*premises, first), second, means) and follows((*premises, second), first, means)


def is_comparison(term: Term) -> bool:
    """Whether it compares two numbers."""
    return term.op in (*INEQUALITIES, EQUAL) and term.parts[0].sort in NUMERIC


@lru_cache(maxsize=1 << 12)
def _follows(premises: tuple[Term, ...], goal: Term, means: Means) -> bool:
    if means == Means.ADDING:
        return isinstance(solving.follows_by_congruence(Sequent(premises, goal), [], QUICK), Theorem)
    if means == Means.MULTIPLYING_OUT:
        every = (*premises, *map(_multiplied_out, premises))
        return follows(every, _multiplied_out(goal), Means.ADDING)
    if means == Means.ARITHMETIC:
        return isinstance(solving.follows(Sequent(premises, goal), [], FIRM), Theorem)
    return Prover().prove(Context(premises, (), ()), goal, EFFORTS[means]) is not None


def _multiplied_out(formula: Term) -> Term:
    if isinstance(formula, Call):
        if formula.op in (AND, IMPLIES):
            return call(formula.op, *map(_multiplied_out, formula.parts))
        if is_comparison(formula):
            with suppress(TooManyMonomials, Refused):
                return call(formula.op, *(_sum_of_monomials(side) for side in formula.parts))
    return formula


def _sum_of_monomials(number: Term) -> Term:
    """Each coefficient stands outside its monomial, so that like terms can be added up."""
    coefficients = expanded(number).coefficients.items()
    terms = [call(MULTIPLY, product(times, {}), product(1, dict(monomial))) for monomial, times in coefficients]
    total: Term = ZERO
    for term in terms:
        total = call(ADD, total, term)
    return total
