"""The last and dearest passes."""

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra import simplify, unknowns
from pacproofs.engine.tactics.effort import HARD, QUICK
from pacproofs.engine.tactics.passes.numbers import (
    facts_in_context,
    has_loops_to_write_out,
    in_isolation,
    is_algebra,
    is_bare_algebra,
    rewritten,
)
from pacproofs.engine.tactics.passes.problem import Problem, registry
from pacproofs.engine.tactics.passes.quantifiers import has_quantifiers, with_matched_lemmas

PASSES, proof_pass = registry()


@proof_pass(lambda problem: has_loops_to_write_out(problem) and not is_bare_algebra(problem))
def late_rewriting(problem: Problem) -> Theorem | None:
    """It helps when a step and its lemmas spell a number in two ways."""
    if shapes.has_means(problem.goal):
        return rewritten(problem, simplify.CLOSED_FORMS)
    return rewritten(problem, simplify.CLOSED_FORMS) or rewritten(problem, simplify.NORMAL_FORM)


@proof_pass(lambda problem: problem.known is not problem.context and is_algebra(problem))
def late_algebra(problem: Problem) -> Theorem | None:
    """It helps when the obvious steps leave some algebra to be done."""
    return in_isolation(problem, problem.known, problem.effort.thorough)


def _may_run_on(problem: Problem) -> bool:
    """Among products, Z3 can work for minutes and count none of it. That is risked only as the last hope."""
    is_nonlinear = is_algebra(problem) and unknowns.is_nonlinear(problem.goal)
    return is_nonlinear and bool(problem.given.reserve)


@proof_pass(lambda problem: problem.effort.thorough or problem.known is not problem.context)
def last_question(problem: Problem) -> Theorem | None:
    """It helps when the obvious steps need the facts about logarithms too, or when Z3 needs much more work."""
    limits = [] if problem.known is problem.context else [QUICK]
    if problem.effort.thorough and not _may_run_on(problem):
        limits.append(HARD)
    return problem.prover.solve(problem.known, problem.goal, facts_in_context(problem), limits)


@proof_pass(lambda problem: has_quantifiers(problem) and not _may_run_on(problem))
def hard_matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs both fewer quantifiers and much more work."""
    return with_matched_lemmas(problem, HARD)
