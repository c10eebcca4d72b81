"""Other ways to write a formula about numbers, for the prover to try. Each implies the formula."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic.constants import rational
from pacproofs.core.logic.numbers import BINOMIAL, POWER
from pacproofs.core.logic.operators import ONE, TRUE, conjunction
from pacproofs.core.logic.terms import Call, Term
from pacproofs.engine.classes.formulas import MOST_TURNS, written_out
from pacproofs.errors import InputError, Refused

MOST_FACTORS = 12
Rule = Callable[[Call], tuple[Term, Term]]  # a condition, and what the term equals under it


def _as_polynomial(term: Call) -> tuple[Term, Term]:
    """binomial(a, 2) is a(a - 1)/2, a**0.5 is sqrt(a), and e**a is exp(a)."""
    if term.op is POWER and term.args[0] == template("exp(1)"):
        return TRUE, template("exp(a)", term.args[1])
    if term.op is POWER and rational(term.args[1]) == Fraction(1, 2):
        return TRUE, template("sqrt(a)", term.args[0])
    if term.op is not BINOMIAL or (k := rational(term.args[1])) not in range(MOST_FACTORS):
        return TRUE, term
    product: Term = ONE
    for i in range(int(k or 0)):
        product = template(f"a * (b - {i}) / {i + 1}", product, term.args[0])
    return template("integer(a) and a >= 0", term.args[0]), product


def _as_exponential(term: Call) -> tuple[Term, Term]:
    if term.op is POWER and not isinstance(rational(term.args[1]), int):
        return template("a > 0", term.args[0]), template("exp(b * ln(a))", *term.args)
    if term.op.name == "sqrt":
        return template("a > 0", *term.args), template("exp(ln(a) / 2)", *term.args)
    return TRUE, term


def _rewritten(show: Term, rule: Rule) -> Term:
    needs: list[Term] = []

    def inside_out(term: Term) -> Term:
        if not isinstance(term, Call):
            return term
        need, equal = rule(Call(term.op, tuple(map(inside_out, term.args))))
        needs.append(need)
        return equal

    with suppress(InputError, Refused):
        result = inside_out(written_out(show, iter(range(MOST_TURNS))))
        return conjunction(*dict.fromkeys(need for need in needs if need != TRUE), result)
    return show


def rewritings(show: Term) -> list[Term]:
    """With short sums written out. The formula itself is among them."""
    return [*dict.fromkeys([_rewritten(show, _as_polynomial), show, _rewritten(show, _as_exponential)])]
