"""Putting a question to Z3."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import z3

from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.kernel.solver import ARITHMETIC, NO_ARITHMETIC, Doubt, Method, Numbers, has_quantifiers
from pacproofs.core.logic.sorts import INT

LONGEST_GUESS = 2000  # in digits


def refute(text: str, effort: int, numbers: Numbers, methods: tuple[Method, ...]) -> Doubt | None:
    """Return None if one of the methods shows that the assertions in the text cannot all hold."""
    return ask(partial(_refute, text, effort, numbers, methods))


def _refute(text: str, effort: int, numbers: Numbers, methods: tuple[Method, ...], session: Session) -> Doubt | None:
    @cache
    def parsed(preamble: str) -> Any:
        return z3.parse_smt2_string(preamble + text, ctx=session.context)

    solvers = []  # they are kept to the end, since what Z3 frees changes the order in which it tries terms
    for method in methods:
        solver = _solver(method, parsed, session.context)
        solvers.append(solver)
        answer = session.check(solver, effort)
        if answer == z3.unsat:
            return None
        if answer == z3.sat and method in (Method.GENERAL, Method.REALS):
            hopeless = method is Method.GENERAL or not has_quantifiers(text)
            return Doubt(hopeless, _guess(solver, numbers))
    return Doubt(hopeless=False)


def _solver(method: Method, parsed: Callable[[str], Any], context: Any) -> Any:
    """Make a solver that holds as much of the question as the method keeps."""
    if method is Method.GENERAL:
        assertions = parsed(ARITHMETIC)
        solver = z3.SimpleSolver(context)
        for place in range(len(assertions)):  # as solver.add does, but without a slow Python object for each
            assertion = z3.Z3_ast_vector_get(context.ref(), assertions.vector, place)
            z3.Z3_solver_assert(context.ref(), solver.solver, assertion)
        return solver
    if method is Method.REALS:
        solver = z3.Tactic("qfnra-nlsat", context).solver()
        assertions = _forgetting(z3.simplify(z3.And(parsed(ARITHMETIC)), push_to_real=True), all_but_reals=True)
    else:
        assertions = z3.And(parsed(NO_ARITHMETIC))
        if method is Method.WITHOUT_QUANTIFIERS:
            assertions = _forgetting(assertions, all_but_reals=False)
        solver = z3.SimpleSolver(context)
        solver.set(mbqi=False)
    solver.add(assertions)
    return solver


def _guess(solver: Any, numbers: Numbers) -> dict[str, Fraction]:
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
