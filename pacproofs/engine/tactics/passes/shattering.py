"""The pass for what follows from the very definitions of shattering, the VC dimension and the growth function."""

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.terms import Term, walk
from pacproofs.engine.tactics.folds.conditions import justified
from pacproofs.engine.tactics.notation.mentions import bounds_the_dimension, laws_for, speaks_of_shattering
from pacproofs.engine.tactics.passes.problem import Problem, registry
from pacproofs.engine.tactics.passes.sums import learn

FIRST_PASSES, first_pass = registry()  # which see a goal before it is taken apart
PASSES, proof_pass = registry()


def _known(problem: Problem) -> list[Term]:
    return [formula for formula in problem.given.premises if speaks_of_shattering(formula)]


def _counts_and_shatters(problem: Problem) -> bool:
    """The laws are about numbers, so the goal must count something or deny that a set is shattered."""
    goal = problem.goal
    is_about_a_count = goal.op is ops.NOT or any(term.op is ops.SIZE for term in walk(goal))
    return problem.effort.depth > 0 and is_about_a_count and (speaks_of_shattering(goal) or bool(_known(problem)))


@first_pass(lambda problem: problem.effort.depth > 0 and bounds_the_dimension(problem.goal))
def dimension(problem: Problem) -> Theorem | None:
    """It helps when the VC dimension is bounded from above, by bounding every shattered set."""
    return shattering(problem)


@proof_pass(_counts_and_shatters)
def shattering(problem: Problem) -> Theorem | None:
    """It helps when the labellings of a set are counted, or a shattered set is compared with the dimension."""
    laws = laws_for(problem.goal, _known(problem))
    theorems = (justified(problem.prover, problem.context, law) for law in laws)
    return learn(problem, [theorem for theorem in theorems if theorem])
