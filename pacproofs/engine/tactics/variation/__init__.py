"""The tactics for the rules that vary one of a statement's own variables: induction and the derivative."""

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import conjuncts
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import Facts
from pacproofs.engine.tactics.prover import Prover, unless_refused
from pacproofs.engine.tactics.spot_check import counterexample
from pacproofs.engine.tactics.variation import derivative, induction

MOST_VARIABLES = 2  # that are tried, besides one that the step names
RULES = {
    "induction": (induction.variables, induction.prove),
    "derivative": (derivative.variables, derivative.prove),
}


def by_varying(rule: str, prover: Prover, context: Context, goal: Term, named: Var | None) -> Theorem | None:
    """Vary the variable that the step names, and then those that the form of the goal suggests."""
    variables, _ = RULES[rule]
    suggested = [var for var in variables(context, goal) if var != named][:MOST_VARIABLES]
    if suggested and counterexample(context, goal, prover.guesses) is not None:
        suggested = []
    first_unshown: list[Term] = []
    for var in [named, *suggested] if named else suggested:
        if theorem := _by_one_variable(rule, prover, context, goal, var):
            return theorem
        first_unshown, prover.unshown = first_unshown or prover.unshown, []
    prover.unshown = first_unshown
    return None


@unless_refused
def _by_one_variable(rule: str, prover: Prover, context: Context, goal: Term, var: Var) -> Theorem | None:
    prover.names_a_rule = True
    if goal.op is ops.IMPLIES and var in goal.parts[0].free:
        # The condition may say where the variable starts, as a premise does.
        condition, conclusion = goal.parts
        consequence = _by_one_variable(rule, prover, context.supposing(*conjuncts(condition)), conclusion, var)
        if consequence and (theorem := prover.solve(context.knowing(consequence), goal, Facts.LOGARITHMS)):
            return theorem
    _, prove = RULES[rule]
    return prove(prover, context, goal, var)
