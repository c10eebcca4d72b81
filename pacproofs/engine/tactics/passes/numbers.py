"""The passes for logic and algebra."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.engine.tactics import shapes
from pacproofs.engine.tactics.algebra import simplify, sums
from pacproofs.engine.tactics.algebra.rewriter import Rewrite
from pacproofs.engine.tactics.effort import Facts
from pacproofs.engine.tactics.passes.problem import GoalIsFalse, Problem, is_thorough, registry
from pacproofs.engine.tactics.spot_check import counterexample

PASSES, proof_pass = registry()


def _has_needless_lemmas(problem: Problem) -> bool:
    if problem.effort.facts < Facts.LOGARITHMS or shapes.nested_loops(problem.goal):
        return False
    return any(shapes.has_means(lemma.theorem.statement.show) for lemma in problem.given.lemmas)


@proof_pass(_has_needless_lemmas)
def numbers_alone(problem: Problem) -> Theorem | None:
    """It helps with a goal about numbers, when the lemmas about probabilities only distract Z3."""
    lemmas = tuple(lemma for lemma in problem.given.lemmas if not shapes.has_means(lemma.theorem.statement.show))
    return problem.prover.solve(replace(problem.given, lemmas=lemmas), problem.goal, Facts.LOGARITHMS)


@proof_pass(lambda problem: True)
def quick_question(problem: Problem) -> Theorem | None:
    """It helps when the goal follows by logic and algebra, as most do."""
    return problem.prover.solve(problem.context, problem.goal, problem.effort.facts)


@proof_pass(lambda problem: is_thorough(problem) and problem.is_about_numbers)
def spot_check(problem: Problem) -> Theorem | None:
    """It helps with a false goal about numbers, by sparing it the passes that follow."""
    values = counterexample(problem.context, problem.goal, problem.prover.guesses)
    if values is None:
        return None
    if values:
        problem.prover.guesses.append(values)
    raise GoalIsFalse


def is_bare_algebra(problem: Problem) -> bool:
    """A step that has lemmas mostly follows from those, so it is rewritten only after the obvious steps."""
    return is_thorough(problem) and problem.is_about_numbers and not problem.context.lemmas


def rewritten(problem: Problem, rewrites: Sequence[Rewrite]) -> Theorem | None:
    if problem.prover.names_a_rule:
        rewrites = [rewrite for rewrite in rewrites if rewrite is not sums.closed_form]
    solve = partial(problem.prover.solve, facts=Facts.LOGARITHMS)
    return simplify.by_rewriting(problem.context, problem.goal, rewrites, solve, problem.allowance)


@proof_pass(is_bare_algebra)
def closed_forms(problem: Problem) -> Theorem | None:
    """It helps when a sum, a binomial or a constant power has to be written out."""
    return rewritten(problem, simplify.CLOSED_FORMS)


@proof_pass(is_bare_algebra)
def normal_form(problem: Problem) -> Theorem | None:
    """It helps when powers, roots, logarithms or factorials are spelt in two ways."""
    return rewritten(problem, simplify.NORMAL_FORM)
