"""Asking Z3 whether formulas contradict each other. Only the answer `unsat` is ever trusted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import z3

from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.logic.sorts import INT
from pacproofs.core.logic.terms import Var

ARITHMETIC = "(define-fun times ((a Real) (b Real)) Real (* a b)) (define-fun over ((a Real) (b Real)) Real (/ a b))"
# Many steps only put equals for equals, and Z3 sees that sooner if it does not know what these are.
NO_ARITHMETIC = "(declare-fun times (Real Real) Real) (declare-fun over (Real Real) Real)"


@dataclass(frozen=True)
class Doubt:
    """No contradiction was found. It is a hint for the search, and shows nothing."""

    hopeless: bool  # more effort would not find one
    guess: Mapping[str, Fraction] = field(default_factory=dict)  # values worth trying


@lru_cache(maxsize=256)
def refute(text: str, effort: int, numbers: tuple[tuple[Var, str], ...]) -> Doubt | None:
    """None if the assertions in the text cannot all hold."""
    return ask(partial(_refute, text, effort, numbers))


def _refute(text: str, effort: int, numbers: tuple[tuple[Var, str], ...], session: Session) -> Doubt | None:
    def check(solver: Any, assertions: Any) -> Any:
        solver.add(assertions)
        return session.check(solver, effort)

    context = session.context
    assertions = z3.parse_smt2_string(ARITHMETIC + text, ctx=context)
    general = z3.SimpleSolver(context)
    if (answer := check(general, assertions)) != z3.unknown:
        return None if answer == z3.unsat else Doubt(True, _guess(general, numbers))
    is_linear = not any(sign in text for sign in ("(times", "(over", "(* 1.0"))
    is_ground = "(forall" not in text and "(exists" not in text
    forgetful = z3.And(assertions if is_linear else z3.parse_smt2_string(NO_ARITHMETIC + text, ctx=context))
    for formula in (forgetful,) if is_ground else (_without(forgetful, reals_alone=False), forgetful):
        matching = z3.SimpleSolver(context)
        matching.set(mbqi=False)
        if check(matching, formula) == z3.unsat:
            return None
    if is_linear:
        return Doubt(False)
    real = z3.Tactic("qfnra-nlsat", context).solver()
    about_reals = _without(z3.simplify(z3.And(assertions), push_to_real=True), reals_alone=True)
    if (answer := check(real, about_reals)) != z3.sat:
        return None if answer == z3.unsat else Doubt(False)
    return Doubt(is_ground, _guess(real, numbers))  # this solver cannot see inside quantifiers


def _guess(solver: Any, numbers: Iterable[tuple[Var, str]]) -> dict[str, Fraction]:
    model, guess = solver.model(), {}
    for var, name in numbers:
        value = model.eval((z3.Int if var.sort == INT else z3.Real)(name, solver.ctx), model_completion=True)
        value = value.approx(20) if z3.is_algebraic_value(value) else value
        if (z3.is_rational_value(value) or z3.is_int_value(value)) and len(value.as_string()) < 2000:
            guess[var.name] = Fraction(value.as_string())
    return guess


def _without(formula: Any, reals_alone: bool) -> Any:
    """Put a new unknown for each quantifier, and if asked for all else that is not arithmetic on the reals.

    That forgets facts, so `unsat` carries over. It walks over bare terms, as Z3's Python objects are slow to make.
    """
    context, plain = formula.ctx.ref(), {z3.Z3_BOOL_SORT, z3.Z3_REAL_SORT}
    replaced, whole, seen, waiting = [], [], set(), [formula.ast]
    while waiting:
        if (term := waiting.pop()).value in seen:
            continue
        seen.add(term.value)
        kind, parts = None, []
        if z3.Z3_get_ast_kind(context, term) != z3.Z3_QUANTIFIER_AST:
            kind = z3.Z3_get_decl_kind(context, z3.Z3_get_app_decl(context, term))
            parts = [z3.Z3_get_app_arg(context, term, i) for i in range(z3.Z3_get_app_num_args(context, term))]
        sorts = (z3.Z3_get_sort_kind(context, z3.Z3_get_sort(context, part)) for part in parts)
        is_unknown = kind in (z3.Z3_OP_IS_INT, z3.Z3_OP_UNINTERPRETED)
        if kind is None or (reals_alone and parts and (is_unknown or not plain.issuperset(sorts))):
            old = z3.ExprRef(term, formula.ctx)
            replaced.append((old, new := z3.FreshConst(old.sort())))
            whole += [z3.Or(new <= 0, new >= 1)] if kind == z3.Z3_OP_TO_REAL else []
        else:
            waiting += parts
    return z3.And(z3.substitute(formula, *replaced), *whole)
