"""The passes for logic and algebra."""

from collections.abc import Sequence
from functools import partial

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine import solving
from pacproofs.engine.tactics.algebra import inequalities, simplify, sums, unknowns
from pacproofs.engine.tactics.algebra.rewriter import Allowance, Rewrite
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import QUICK, Facts
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.engine.tactics.passes.problem import GoalIsFalse, Problem, is_thorough, registry
from pacproofs.engine.tactics.spot_check import counterexample

PASSES, proof_pass = registry()


def is_algebra(problem: Problem) -> bool:
    """Whether the goal compares numbers, and the effort allows all that is known of their functions."""
    is_about_numbers = unknowns.is_about_numbers(problem.goal) and problem.goal != ops.FALSE
    return is_about_numbers and problem.effort.facts == Facts.LOGARITHMS and not problem.prover.is_spent


def facts_in_context(problem: Problem) -> Facts:
    """The facts about logarithms do better in isolation, where that is possible."""
    return Facts.EQUATIONS if is_algebra(problem) else problem.effort.facts


def in_isolation(problem: Problem, context: Context, is_thorough: bool) -> Theorem | None:
    """Prove the goal from just what the context says of its numbers."""
    isolated = unknowns.isolated(context, problem.goal)
    # A fact that holds under a condition may speak of a term with no value, and then it cannot be carried back.
    for statement in dict.fromkeys([isolated.statement, isolated.without_conditional_facts]):
        theorem, work = inequalities.prove(statement, is_thorough)
        problem.prover.work += work
        if theorem is None:
            return None
        if in_context := _in_context(problem, context, isolated.carried_back(theorem)):
            return in_context
    return None


def _in_context(problem: Problem, context: Context, reasons: Sequence[Theorem]) -> Theorem | None:
    goal = Sequent(context.premises, problem.goal)
    result = solving.follows_by_congruence(goal, reasons, QUICK)
    if not isinstance(result, Theorem):  # that the terms of the model have values may take more of the context
        result = solving.follows_by_matching(goal, [*reasons, *context.theorems(problem.goal)])
    if isinstance(result, Theorem):
        return result
    return problem.prover.solve(context.knowing(*reasons), problem.goal, Facts.DIRECT)


def _has_functions(problem: Problem) -> bool:
    """Z3 needs no help with a goal that is linear, unless what is known of its numbers is not."""
    if not is_algebra(problem):
        return False
    return any(map(unknowns.is_nonlinear, (problem.goal, *problem.context.formulas)))


@proof_pass(_has_functions)
def numbers_alone(problem: Problem) -> Theorem | None:
    """It helps with algebra, by taking each term of the model for an unknown number, and leaving out all else."""
    return in_isolation(problem, problem.context, is_thorough=False)


@proof_pass(lambda problem: True)
def quick_question(problem: Problem) -> Theorem | None:
    """It helps when the goal follows by logic and algebra, as most do."""
    return problem.prover.solve(problem.context, problem.goal, facts_in_context(problem))


def _has_a_short_sum(problem: Problem) -> bool:
    ranges = (term.parts[0] for term in ground_terms(problem.goal) if term.op in (ops.SUM, ops.PRODUCT))
    return problem.effort.depth > 0 and any(over.op is ops.RANGE and not over.free for over in ranges)


@proof_pass(_has_a_short_sum)
def short_sums(problem: Problem) -> Theorem | None:
    """It helps when a sum of a few terms has only to be written out, as in the first case of an induction."""
    solve = partial(problem.prover.solve, facts=Facts.EQUATIONS)
    return simplify.by_rewriting(
        Context(problem.given.premises, facts=problem.given.facts),
        problem.goal,
        simplify.CLOSED_FORMS,
        solve,
        Allowance(),
    )


def _steps_speak_of_its_numbers(problem: Problem) -> bool:
    if not is_algebra(problem) or problem.context.with_every_step is problem.context:
        return False
    with_steps = unknowns.isolated(problem.context.with_every_step, problem.goal).statement
    is_news = with_steps != unknowns.isolated(problem.context, problem.goal).statement
    return is_news and any(map(unknowns.is_nonlinear, with_steps.formulas))


@proof_pass(_steps_speak_of_its_numbers)
def numbers_and_steps(problem: Problem) -> Theorem | None:
    """It helps with algebra that goes on from earlier steps."""
    return in_isolation(problem, problem.context.with_every_step, is_thorough=False)


@proof_pass(lambda problem: is_thorough(problem) and (problem.is_about_numbers or is_algebra(problem)))
def spot_check(problem: Problem) -> Theorem | None:
    """It helps with a false goal about numbers, by sparing it the passes that follow."""
    values = counterexample(problem.context.with_every_step, problem.goal, problem.prover.guesses)
    if values is None:
        return None
    if values:
        problem.prover.guesses.append(values)
    raise GoalIsFalse


@proof_pass(lambda problem: is_thorough(problem) and (_has_functions(problem) or _steps_speak_of_its_numbers(problem)))
def long_algebra(problem: Problem) -> Theorem | None:
    """It helps when the algebra takes a change of spelling, or several bounds one after another."""
    theorem = in_isolation(problem, problem.context, is_thorough=True)
    if theorem is None and _steps_speak_of_its_numbers(problem):
        return in_isolation(problem, problem.context.with_every_step, is_thorough=True)
    return theorem


def has_loops_to_write_out(problem: Problem) -> bool:
    """In isolation a loop is an unknown number, and a goal with a quantifier cannot be isolated."""
    if not is_thorough(problem):
        return False
    if problem.goal.op is ops.EQUAL:  # an identity may need its normal form, with or without loops
        return True
    return not is_algebra(problem) or any(map(sums.has_loops_of_numbers, (problem.goal, *problem.context.formulas)))


def is_bare_algebra(problem: Problem) -> bool:
    """A step that has lemmas mostly follows from those, so it is rewritten only after the obvious steps."""
    return has_loops_to_write_out(problem) and problem.is_about_numbers and not problem.context.lemmas


def rewritten(problem: Problem, rewrites: Sequence[Rewrite]) -> Theorem | None:
    if problem.prover.names_a_rule:
        rewrites = [rewrite for rewrite in rewrites if rewrite is not sums.closed_form]
    solve = partial(problem.prover.solve, facts=Facts.LOGARITHMS)
    return simplify.by_rewriting(problem.context, problem.goal, rewrites, solve, problem.allowance)


@proof_pass(is_bare_algebra)
def closed_forms(problem: Problem) -> Theorem | None:
    """It helps when a sum has to be written out."""
    return rewritten(problem, simplify.CLOSED_FORMS)


@proof_pass(is_bare_algebra)
def normal_form(problem: Problem) -> Theorem | None:
    """It helps when a sum has to be written out, and powers, logarithms or factorials are then spelt in two ways."""
    return rewritten(problem, simplify.NORMAL_FORM)
