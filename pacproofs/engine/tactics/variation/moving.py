"""Carrying what is known at one value of a variable over to another."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import Num, Term, Var, fresh, substitute
from pacproofs.engine import solving
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import FIRM
from pacproofs.engine.tactics.normal import comparisons
from pacproofs.errors import Refused


def varied(context: Context, var: Var, values: Sequence[Term]) -> Context:
    """The context with its lemmas at each of these values of the variable, and its hints at the first."""
    hints = tuple(substitute(hint, {var: values[0]}) for hint in context.hints)
    lemmas, reserve = _at_each(context.lemmas, var, values), _at_each(context.reserve, var, values)
    return replace(context, lemmas=lemmas, reserve=reserve, hints=hints)


def _at_each(lemmas: Iterable[Lemma], var: Var, values: Sequence[Term]) -> tuple[Lemma, ...]:
    moved = []
    for lemma in lemmas:
        if lemma.is_definition or not lemma.depends_on(var):
            moved.append(lemma)
            continue
        for value in values:
            with suppress(Refused):
                moved.append(lemma.at({var: value}))
    return tuple(moved)


def equals_for_equals(formula: Term, var: Var, old: Term, new: Term, *, is_thorough: bool = False) -> Theorem | None:
    """That the formula holds at the new value, if that equals the old, and it holds there.

    Z3 is asked about two variables, since it is not given `factorial(4)` as it is given `factorial(k)`.
    """
    other = fresh(var, formula)
    statement = Sequent((ops.equal(var, other), formula), substitute(formula, {var: other}))
    theorem = solving.follows_by_congruence(statement, [], FIRM)
    if is_thorough and not isinstance(theorem, Theorem):  # a quantifier says that each term of a loop has a value
        theorem = solving.follows_by_matching(statement, [], FIRM)
    return kernel.instantiate(theorem, {var: old, other: new}) if isinstance(theorem, Theorem) else None


def bounds(context: Context, var: Var) -> list[Term]:
    """What the premises compare the variable with: formulas first, and then numerals from the greatest down."""
    pairs = [pair for premise in context.premises for pair in comparisons(premise)]
    others = [a if b == var else b for a, b in pairs if var in (a, b)]
    for premise in context.premises:
        if premise.op is ops.IN and premise.parts[0] == var and premise.parts[1].op is ops.RANGE:
            others.append(premise.parts[1].parts[0])
    usable = [bound for bound in dict.fromkeys(others) if var not in bound.free and not bound.loose]
    numerals = sorted((bound for bound in usable if isinstance(bound, Num)), key=lambda bound: -bound.value)
    return [*(bound for bound in usable if not isinstance(bound, Num)), *numerals]
