"""From `a <= b` to `f(a) <= f(b)`, and from the signs of the parts to that of the whole."""

from collections.abc import Iterator, Sequence
from functools import cache

from pacproofs.core.formula.resolve import template
from pacproofs.core.kernel.theorem import LETTERS
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Term
from pacproofs.engine.tactics.algebra import laws
from pacproofs.engine.tactics.algebra.laws import Law
from pacproofs.engine.tactics.matching import match_term
from pacproofs.engine.tactics.normal import normal

Reasons = Sequence[tuple[Law | str, *tuple[str, ...]]]

INCREASING = "ln is increasing"
OF_EXP: Reasons = [(laws.EXP_IS_POSITIVE, "a"), (laws.EXP_IS_POSITIVE, "b"), (INCREASING, "exp(a)", "exp(b)")]
OF_ROOTS: Reasons = [("the square root", "a"), ("the square root", "b")]
OF_EXPONENTS: Reasons = [
    ("ln of a power", "c", "a"),
    ("ln of a power", "c", "b"),
    (INCREASING, "c**a", "c**b"),
    (laws.SIGN_OF_LN, "c"),
]
OF_BASES: Reasons = [
    ("ln of a power", "a", "c"),
    ("ln of a power", "b", "c"),
    (INCREASING, "a", "b"),
    (INCREASING, "a**c", "b**c"),
    (laws.SMALL_POWERS, "a", "c"),
    ("powers grow with the base", "a", "b", "c"),
]

# Each of these is true with every comparison strict, too.
MONOTONE: Sequence[tuple[str, str, Reasons]] = [
    ("a <= b", "a + c <= b + c", []),
    ("a <= b", "c + a <= c + b", []),
    ("a <= b", "a - c <= b - c", []),
    ("a <= b", "c - b <= c - a", []),
    ("a <= b", "-b <= -a", []),
    ("0 <= c and a <= b", "a*c <= b*c", []),
    ("0 <= c and a <= b", "c*a <= c*b", []),
    ("0 <= c and a <= b", "a*c <= c*b", []),
    ("0 <= c and a <= b", "c*a <= b*c", []),
    ("c <= 0 and a <= b", "b*c <= a*c", []),
    ("c <= 0 and a <= b", "c*b <= c*a", []),
    ("0 < c and a <= b", "a/c <= b/c", []),
    ("c < 0 and a <= b", "b/c <= a/c", []),
    ("0 <= c and 0 < a and a <= b", "c/b <= c/a", []),
    ("c <= 0 and 0 < a and a <= b", "c/a <= c/b", []),
    ("a <= b", "exp(a) <= exp(b)", OF_EXP),
    ("0 < a and a <= b", "ln(a) <= ln(b)", [(INCREASING, "a", "b")]),
    ("0 <= a and a <= b", "sqrt(a) <= sqrt(b)", OF_ROOTS),
    ("0 <= c and 0 <= a and a <= b", "a**c <= b**c", OF_BASES),
    ("1 <= c and a <= b", "c**a <= c**b", OF_EXPONENTS),
    ("0 < c and c <= 1 and a <= b", "c**b <= c**a", OF_EXPONENTS),
    ("0 <= a and 0 <= b", "0 <= a*b", []),
    ("0 <= a and 0 < b", "0 <= a/b", []),
    ("0 <= a", "0 <= sqrt(a)", OF_ROOTS),
    ("1 <= a", "0 <= ln(a)", [(laws.SIGN_OF_LN, "a")]),
    ("0 < a", "0 <= a**b", [("powers are positive", "a", "b")]),
    ("True", "0 <= exp(a)", OF_EXP),
]
ROUNDING: Sequence[tuple[str, str, Reasons]] = [
    ("a <= b", "ceil(a) <= ceil(b)", [("ceil", "a"), ("ceil", "b")]),
    ("a <= b", "floor(a) <= floor(b)", [("floor", "a"), ("floor", "b")]),
]
LAWS = [
    *(Law(f"implies({given}, {show})", reasons) for given, show, reasons in (*MONOTONE, *ROUNDING)),
    *(Law(f"implies({given}, {show})".replace("<=", "<"), reasons) for given, show, reasons in MONOTONE),
]


@cache
def _patterns() -> list[tuple[Law, Term]]:
    return [(law, template(law.formula, *LETTERS).parts[1]) for law in LAWS]


def fitting(goal: Term) -> Iterator[tuple[Law, list[Term], list[Term]]]:
    """Yield each law that concludes the goal, with the terms for its letters and its conditions at those."""
    for law, pattern in _patterns():
        if values := match_term(pattern, goal, frozenset(LETTERS), {}):
            terms = [values[letter] for letter in LETTERS if letter in values]
            condition = template(law.formula, *LETTERS).parts[0]
            unspoken = [values[letter] for letter in LETTERS if letter in values and letter not in condition.free]
            have_values = [ops.call(ops.DEFINED, term) for term in unspoken if term.parts]
            yield law, terms, [*ops.conjuncts(normal(template(law.formula, *terms).parts[0])), *have_values]
