"""Putting a question of a stored proof to one solver again. How it is put can only lose a proof."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.legible import require_legible
from pacproofs.core.kernel.solver import Doubt, Method, Plan, Solver
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Sequent
from pacproofs.core.logic.terms import require

# In each solver's own units of work. Every method is tried with one, and then every method with the next.
EFFORTS = {Solver.Z3: (200_000, 1_500_000), Solver.CVC5: (10_000, 40_000, 150_000)}


def only(method: Method, plan: Plan = kernel.AT_ONCE) -> Plan:
    """Return the plan with just this method. It refuses a question that a solver might never finish reading."""

    def methods(text: str) -> tuple[Method, ...]:
        require_legible(text)
        return (method,)

    return replace(plan, methods=methods)


def variants(plan: Plan) -> list[Plan]:
    """Return the plan, and others whose translation may make the question easier."""
    with_integers = replace(plan, keeps_integers=True)
    return list(dict.fromkeys([plan, with_integers, replace(with_integers, naming=not plan.naming)]))


def how_asked(theorem: Theorem) -> str:
    """Say how the question of a theorem by `follows` was first put. The usual way is the empty text."""
    return _described(theorem.by.arguments[-1])


def _described(plan: Plan) -> str:
    method = plan.methods("")[0]
    words = [] if method is Method.GENERAL else [method.name.lower().replace("_", "-")]
    if plan.naming:
        words.append("naming")
    if not plan.multiplies_out:
        words.append("opaque-powers")
    if plan.keeps_integers:
        words.append("integers")
    return " ".join(words)


PLANS = [
    only(method, Plan(naming=naming, multiplies_out=multiplies_out, keeps_integers=keeps_integers))
    for method in Method
    for naming in (False, True)
    for multiplies_out in (True, False)
    for keeps_integers in (False, True)
]
PLANS_BY_DESCRIPTION = {_described(plan): plan for plan in PLANS}


def ask_again(
    goal: Sequent, theorems: Iterable[Theorem], how: str, solver: Solver, efforts: Iterable[int] = ()
) -> Theorem | Doubt:
    """Ask this solver alone whether the goal follows: first as `how` says, and then by its other methods."""
    require(type(how) is str and how in PLANS_BY_DESCRIPTION, "there is no such way to put a question")
    used, plan = tuple(theorems), replace(PLANS_BY_DESCRIPTION[how], solver=solver)
    methods = dict.fromkeys([*plan.methods(""), *Method])
    for effort, method, variant in product(efforts or EFFORTS[solver], methods, variants(plan)):
        result = kernel.follows(goal, used, effort, only(method, variant))
        if isinstance(result, Theorem) or (result.hopeless and method is Method.GENERAL):
            return result
    return Doubt(hopeless=False)
