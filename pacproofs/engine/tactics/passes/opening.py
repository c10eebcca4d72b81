"""The passes that take a goal apart."""

from dataclasses import replace

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call, conjuncts
from pacproofs.core.logic.terms import Bind
from pacproofs.engine.tactics.effort import PLAIN, Facts
from pacproofs.engine.tactics.passes.problem import GoalIsFalse, Problem, registry
from pacproofs.engine.tactics.restate import restated

PASSES, proof_pass = registry()


@proof_pass(lambda problem: problem.goal.op is not ops.DEFINED)
def trial(problem: Problem) -> Theorem | None:
    """It helps with a goal that is false on a small case, by sparing it all the passes."""
    if problem.prover.is_false(problem.given, problem.goal):
        raise GoalIsFalse
    return None


@proof_pass(lambda problem: len(conjuncts(problem.goal)) > 1, is_final=True)
def conjunction(problem: Problem) -> Theorem | None:
    """It helps with `a and b`, by proving each part from those before it."""
    prover, context = problem.prover, problem.given
    shown: list[Theorem] = []
    for part in conjuncts(problem.goal):
        theorem = prover.prove(context.knowing(*shown), part, problem.effort)
        if theorem is None:
            prover.missing = part
            return None
        shown.append(theorem)
    return prover.join(context, problem.goal, shown)


@proof_pass(lambda problem: problem.effort.depth > 0 and restated(problem.goal) is not None)
def about_members(problem: Problem) -> Theorem | None:
    """It helps with a goal about sets, by proving what that says of their members."""
    prover, context, goal = problem.prover, problem.given, problem.goal
    if theorem := prover.solve(context, goal, Facts.DIRECT):
        return theorem
    restatement = restated(goal)
    assert restatement is not None
    missing = prover.missing  # a part of the restatement would mean nothing to the author
    theorem = prover.prove(context, restatement, replace(PLAIN, depth=1, thorough=problem.effort.thorough))
    prover.missing = missing
    return None if theorem is None else prover.join(context, goal, [theorem])


@proof_pass(lambda problem: problem.goal.op is ops.ALL, is_final=True)
def fresh_member(problem: Problem) -> Theorem | None:
    """It helps with an `all`, by proving its body of a fresh member."""
    prover, context, goal = problem.prover, problem.given, problem.goal
    assert isinstance(goal, Bind)
    member, inner = context.under(goal)
    body = prover.prove(inner, goal.at(member), problem.effort)
    if body is None:
        return None
    return prover.meet(context, kernel.generalise(body, member, goal.over), problem.effort)


def _is_an_implication_to_open(problem: Problem) -> bool:
    """Z3 takes a simple implication whole, but obvious steps can use the condition only once it is a premise."""
    if problem.goal.op is not ops.IMPLIES:
        return False
    return problem.effort.depth > 0 or any(part.op in (ops.ALL, ops.AND, ops.IMPLIES) for part in problem.goal.parts)


@proof_pass(_is_an_implication_to_open, is_final=True)
def supposition(problem: Problem) -> Theorem | None:
    """It helps with an implication, by supposing its condition."""
    prover, context, goal = problem.prover, problem.given, problem.goal
    condition, conclusion = goal.parts
    consequence = prover.prove(context.supposing(*conjuncts(condition)), conclusion, problem.effort)
    if consequence is None:
        return None
    if has_value := prover.prove_defined(context, call(ops.DEFINED, condition)):
        return prover.join(context, goal, [consequence, has_value])
    return prover.solve(context.knowing(consequence), goal, Facts.LOGARITHMS)


def _is_an_equivalence(problem: Problem) -> bool:
    return problem.goal.op is ops.EQUAL and any(side.op in (ops.ALL, ops.ANY) for side in problem.goal.parts)


@proof_pass(_is_an_equivalence)
def both_directions(problem: Problem) -> Theorem | None:
    """It helps when a quantified formula is equated with another, by proving that each implies the other."""
    prover, context, goal = problem.prover, problem.given, problem.goal
    if theorem := prover.solve(context, goal, Facts.EQUATIONS):
        return theorem
    left, right = goal.parts
    both = prover.prove(context, ops.conjunction(ops.implies(left, right), ops.implies(right, left)), problem.effort)
    return None if both is None else prover.join(context, goal, [both])
