"""Asking Z3 whether formulas contradict each other. Only the answer `unsat` is ever trusted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import z3

from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Var

ARITHMETIC = "(define-fun times ((a Real) (b Real)) Real (* a b)) (define-fun over ((a Real) (b Real)) Real (/ a b))"
NO_ARITHMETIC = "(declare-fun times (Real Real) Real) (declare-fun over (Real Real) Real)"
LONGEST_GUESS = 2000  # in digits


class Method(Enum):
    """A way to put a question to Z3. All but the first forget part of it, so their `unsat` holds of the whole."""

    GENERAL = auto()
    MATCHING = auto()  # forgets what * and / mean, and tries a quantifier only at the terms that match it
    WITHOUT_QUANTIFIERS = auto()  # the same, and forgets what each quantified formula means
    CONGRUENCE = auto()  # the same again, and the translation leaves small powers as unknown functions
    REALS = auto()  # forgets all but the arithmetic of the reals


@dataclass(frozen=True)
class Doubt:
    """No contradiction was found. It is a hint for the search, and shows nothing."""

    hopeless: bool  # more effort would not find one
    guess: Mapping[str, Fraction] = field(default_factory=dict)  # values worth trying
    has_products: bool = False  # of unknowns, in the question
    has_quantifiers: bool = False


@lru_cache(maxsize=256)
def refute(text: str, effort: int, numbers: tuple[tuple[Var, str], ...], method: Method) -> Doubt | None:
    """Return None if the assertions in the text cannot all hold. `numbers` pairs variables with their names in it."""
    return ask(partial(_refute, text, effort, numbers, method))


def _refute(
    text: str, effort: int, numbers: tuple[tuple[Var, str], ...], method: Method, session: Session
) -> Doubt | None:
    solver = _solver(text, method, session.context)
    answer = session.check(solver, effort)
    if answer == z3.unsat:
        return None
    has_products = any(sign in text for sign in ("(times", "(over", "(* 1.0"))
    has_quantifiers = "(forall" in text or "(exists" in text
    if answer == z3.sat and method in (Method.GENERAL, Method.REALS):
        hopeless = method is Method.GENERAL or not has_quantifiers
        return Doubt(hopeless, _guess(solver, numbers), has_products, has_quantifiers)
    return Doubt(False, {}, has_products, has_quantifiers)


def _solver(text: str, method: Method, context: Any) -> Any:
    """Make a solver that holds as much of the text as the method keeps."""
    preamble = ARITHMETIC if method in (Method.GENERAL, Method.REALS) else NO_ARITHMETIC
    assertions = z3.parse_smt2_string(preamble + text, ctx=context)
    if method is Method.GENERAL:
        solver = z3.SimpleSolver(context)
        solver.add(assertions)
    elif method is Method.REALS:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
        solver.add(_forgetting(z3.simplify(z3.And(assertions), push_to_real=True), all_but_reals=True))
    else:
        solver = z3.SimpleSolver(context)
        solver.set(mbqi=False)
        formula = z3.And(assertions)
        solver.add(formula if method is Method.MATCHING else _forgetting(formula, all_but_reals=False))
    return solver


def _guess(solver: Any, numbers: Iterable[tuple[Var, str]]) -> dict[str, Fraction]:
    """Read the values of the variables off Z3's model, as fractions."""
    model, guess = solver.model(), {}
    for var, name in numbers:
        constant = z3.Int(name, solver.ctx) if var.sort == INT else z3.Real(name, solver.ctx)
        value = model.eval(constant, model_completion=True)
        if z3.is_algebraic_value(value):
            value = value.approx(20)
        if (z3.is_rational_value(value) or z3.is_int_value(value)) and len(value.as_string()) < LONGEST_GUESS:
            guess[var.name] = Fraction(value.as_string())
    return guess


def _forgetting(formula: Any, all_but_reals: bool) -> Any:
    """Put a new unknown for each quantifier, and if asked for all else that is not arithmetic on the reals.

    That forgets facts, so `unsat` carries over. It walks over bare terms, as Z3's Python objects are slow to make.
    """
    context = formula.ctx.ref()
    replacements, gaps, seen, waiting = [], [], set(), [formula.ast]
    while waiting:
        term = waiting.pop()
        if term.value in seen:
            continue
        seen.add(term.value)
        is_quantifier = z3.Z3_get_ast_kind(context, term) == z3.Z3_QUANTIFIER_AST
        kind, parts = None, []
        if not is_quantifier:
            kind = z3.Z3_get_decl_kind(context, z3.Z3_get_app_decl(context, term))
            parts = [z3.Z3_get_app_arg(context, term, i) for i in range(z3.Z3_get_app_num_args(context, term))]
        if is_quantifier or (all_but_reals and parts and not _is_about_reals(context, kind, parts)):
            old = z3.ExprRef(term, formula.ctx)
            new = z3.FreshConst(old.sort())
            replacements.append((old, new))
            if kind == z3.Z3_OP_TO_REAL:  # no whole number lies between 0 and 1
                gaps.append(z3.Or(new <= 0, new >= 1))
        else:
            waiting += parts
    return z3.And(z3.substitute(formula, *replacements), *gaps)


def _is_about_reals(context: Any, kind: Any, parts: list[Any]) -> bool:
    """Whether an operator of this kind, applied to these parts, is one of logic or of real arithmetic."""
    if kind in (z3.Z3_OP_IS_INT, z3.Z3_OP_UNINTERPRETED):
        return False
    sorts = (z3.Z3_get_sort_kind(context, z3.Z3_get_sort(context, part)) for part in parts)
    return all(sort in (z3.Z3_BOOL_SORT, z3.Z3_REAL_SORT) for sort in sorts)
