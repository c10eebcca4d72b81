"""The passes for the steps about sums, means and sets that a proof on paper leaves unsaid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.engine.tactics import obvious, shapes
from pacproofs.engine.tactics.effort import PLAIN, Facts, ProofEffort, Stage
from pacproofs.engine.tactics.guesses import Move
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.engine.tactics.passes.problem import Problem, registry
from pacproofs.engine.tactics.terms import Terms
from pacproofs.models.facts import EXTENSIONAL, F, G

PASSES, proof_pass = registry()


def _may_take(kind: Stage, problem: Problem) -> bool:
    """Half of the work is left for the last passes."""
    is_allowed = problem.effort.depth > 0 and kind in problem.effort.stages
    return is_allowed and problem.prover.share_of_work_spent <= 1 / 2 and shapes.has_folds(problem.goal)


def _shown(problem: Problem, moves: Iterator[Move], effort: ProofEffort | None = None) -> list[Theorem]:
    """The conclusions of the moves whose side conditions are plain from what is known, in any spelling."""
    if effort is None:
        effort = replace(PLAIN, depth=1, stages=frozenset([Stage.EQUALITIES])) if problem.effort.depth > 1 else PLAIN
    conclusions = [problem.prover.apply_unasked(problem.known, rule, guess, effort) for rule, guess in moves]
    return [conclusion for conclusion in conclusions if conclusion is not None]


def _learn(problem: Problem, steps: Sequence[Theorem]) -> Theorem | None:
    """Add the steps to what is known, and see whether the goal now follows."""
    if not steps:
        return None
    problem.known = problem.known.knowing(*steps)
    return problem.prover.solve(problem.known, problem.goal, Facts.EQUATIONS)


@proof_pass(partial(_may_take, Stage.REARRANGEMENTS))
def rearrangements(problem: Problem) -> Theorem | None:
    """It helps when a constant or one term has to be taken out of a sum, or a max has to be attained."""
    steps = _shown(problem, obvious.rearrangements(problem.terms))
    theorem = _learn(problem, steps)
    if steps and theorem is None:
        problem.terms = Terms(problem.goal, problem.known)  # the later passes may start from the new sums
    return theorem


@proof_pass(partial(_may_take, Stage.EQUALITIES))
def equalities(problem: Problem) -> Theorem | None:
    """It helps when two sums, means, sets or concepts are the same but for their spelling."""
    # Only these moves are followed further in, under the binders that they compare.
    steps = _shown(problem, obvious.equalities(problem.terms), replace(PLAIN, depth=problem.effort.depth - 1))
    if EXTENSIONAL in problem.context.facts:
        for term in ground_terms(problem.goal):
            if term.op is ops.EQUAL and term.parts[0].sort == CONCEPT:
                steps.append(kernel.instantiate(kernel.assume(EXTENSIONAL), {F: term.parts[0], G: term.parts[1]}))
    return _learn(problem, steps)


@proof_pass(partial(_may_take, Stage.COMPARISONS))
def comparisons(problem: Problem) -> Theorem | None:
    """It helps when the goal needs a complement, monotonicity, a bound on a sum, or the size of a subset."""
    return _learn(problem, _shown(problem, obvious.comparisons(problem.terms)))


@proof_pass(partial(_may_take, Stage.REINDEXINGS))
def reindexings(problem: Problem) -> Theorem | None:
    """It helps when two sums run over the same terms in another order, or a mean is over one draw."""
    return _learn(problem, _shown(problem, obvious.reindexings(problem.terms)))


@proof_pass(partial(_may_take, Stage.OPPOSITES))
def opposites(problem: Problem) -> Theorem | None:
    """It helps when the goal needs a complement and monotonicity at once."""
    return _learn(problem, _shown(problem, obvious.opposites(problem.terms)))
