"""The passes for when Z3 is lost among quantifiers."""

from dataclasses import replace

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.sorts import NUMERIC
from pacproofs.core.logic.terms import walk
from pacproofs.engine.tactics import drawing, shapes, values
from pacproofs.engine.tactics.effort import FIRM, QUICK, Facts
from pacproofs.engine.tactics.passes.numbers import facts_in_context
from pacproofs.engine.tactics.passes.problem import Problem, is_thorough, registry

PASSES, proof_pass = registry()


def has_quantifiers(problem: Problem) -> bool:
    if not is_thorough(problem):
        return False
    has_general_lemmas = any(lemma.variables for lemma in problem.context.lemmas)
    return has_general_lemmas or any(map(shapes.nested_quantifiers, (problem.goal, *problem.context.formulas)))


def with_matched_lemmas(problem: Problem, limit: int) -> Theorem | None:
    """Give Z3 the lemmas at fewer values, and then also names for the nested quantifiers."""
    context, goal = problem.context, problem.goal
    is_nested = max(map(shapes.nested_quantifiers, (goal, *context.formulas))) > 1
    for known in dict.fromkeys(tuple(context.matched(goal, by_name)) for by_name in (True, False)):
        for naming in (False, True) if is_nested else (False,):
            if theorem := problem.prover.ask(context, known, goal, Facts.EQUATIONS, [limit], naming):
                return theorem
    return None


def _may_lack_a_value(problem: Problem) -> bool:
    """Where a model's own function has a value is for its definitions to say, and no argument shows it."""
    goal = problem.goal
    has_arithmetic = any(term.sort in NUMERIC and not values.is_total(term) for term in walk(goal))
    return goal.op is not ops.DEFINED and problem.effort.facts == Facts.LOGARITHMS and has_arithmetic


@proof_pass(_may_lack_a_value)
def values_first(problem: Problem) -> Theorem | None:
    """It helps when it takes an argument that the goal's terms have values, by giving that first."""
    prover, context, goal = problem.prover, problem.given, problem.goal
    if values.plainly_has_value(prover, context, goal):
        return None
    theorem = values.has_value(prover, context, goal)
    if not isinstance(theorem, Theorem):
        return None
    problem.given = context.knowing(theorem)
    problem.context = problem.known = problem.context.knowing(theorem)
    return prover.solve(problem.context, goal, problem.effort.facts)


def _may_draw(problem: Problem) -> bool:
    return bool(problem.given.reserve) or has_quantifiers(problem)


@proof_pass(_may_draw)
def drawn_instances(problem: Problem) -> Theorem | None:
    """It helps when the goal needs an earlier step or a definition, by giving Z3 just the instances that bear on it."""
    tries = drawing.FEW_TRIES + drawing.MORE_TRIES if is_thorough(problem) else drawing.FEW_TRIES
    return drawing.ask(problem.prover, problem.with_learnt, problem.goal, facts_in_context(problem), tries)


@proof_pass(has_quantifiers)
def matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 gets lost among quantifiers, by giving it each lemma only at the terms of the goal."""
    return with_matched_lemmas(problem, QUICK)


@proof_pass(is_thorough)
def firm_question(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs a little more work, which costs less than the obvious steps."""
    return problem.prover.solve(problem.context, problem.goal, Facts.EQUATIONS, [FIRM])


@proof_pass(has_quantifiers)
def firm_matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs both fewer quantifiers and a little more work."""
    return with_matched_lemmas(problem, FIRM)


@proof_pass(lambda problem: is_thorough(problem) and _may_draw(problem))
def firm_drawn_instances(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs a little more work with those instances."""
    return drawing.ask(problem.prover, problem.given, problem.goal, Facts.EQUATIONS, drawing.LAST_TRIES)


@proof_pass(lambda problem: problem.effort.depth > 0 and bool(problem.given.reserve))
def nearest_steps(problem: Problem) -> Theorem | None:
    """It helps when an earlier step is needed together with an obvious one, by bringing it into play for those."""
    learnt = problem.known.lemmas[len(problem.context.lemmas) :]
    problem.context = problem.known = drawing.with_nearest(problem.context, problem.goal)
    if learnt:
        problem.known = replace(problem.known, lemmas=(*problem.known.lemmas, *learnt))
    return None
