"""The passes for bookkeeping on sums, products and sizes, and for the linearity of means."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ABS, DIVIDE, EXP, LN, NEGATE, NUMBERS, POWER
from pacproofs.core.logic.operators import call
from pacproofs.core.logic.terms import Bind, Term, walk
from pacproofs.engine.tactics import drawing
from pacproofs.engine.tactics.algebra.polynomials import TooManyMonomials
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import PLAIN, Facts, ProofEffort, Stage
from pacproofs.engine.tactics.folds import survey
from pacproofs.engine.tactics.folds.comparing import Comparer, Comparison
from pacproofs.engine.tactics.folds.conditions import plainly
from pacproofs.engine.tactics.folds.extremes import attained
from pacproofs.engine.tactics.folds.normal import Style, is_fold, likely_normal_form, outer_folds, with_folds_replaced
from pacproofs.engine.tactics.folds.termwise import is_a_sum, members_written
from pacproofs.engine.tactics.normal import ground_terms, normal
from pacproofs.engine.tactics.passes.numbers import in_isolation, is_algebra
from pacproofs.engine.tactics.passes.problem import Problem, registry
from pacproofs.errors import Refused

PASSES, proof_pass = registry()

MOST_SIGNS = 4
MOST_PAIRS = 4
PARTIAL = (DIVIDE, LN, NUMBERS["sqrt"], NUMBERS["log2"])
EXTREMES = (ops.LEAST, ops.GREATEST)
ONE_OR_ZERO = {ops.ZERO, ops.ONE}


def _may_take(problem: Problem) -> bool:
    is_allowed = problem.effort.depth > 0 and Stage.SUMS in problem.effort.stages
    return is_allowed and problem.prover.share_of_work_spent <= 1 / 2


def _has_folds(problem: Problem) -> bool:
    return _may_take(problem) and bool(survey.folds_in([problem.goal]))


def _sums_and_products(folds: Iterable[Term]) -> list[Term]:
    return [fold for fold in folds if fold.op is not ops.MEAN]


def _has_sums(problem: Problem) -> bool:
    return _may_take(problem) and bool(_sums_and_products(survey.folds_in([problem.goal])))


def learn(problem: Problem, theorems: Sequence[Theorem]) -> Theorem | None:
    """Add the theorems to what is known, and see whether the goal now follows."""
    if not theorems:
        return None
    problem.known = problem.known.knowing(*theorems)
    if theorem := problem.prover.solve(problem.known, problem.goal, Facts.EQUATIONS):
        return theorem
    formulas = (problem.goal, *(theorem.statement.show for theorem in theorems))
    has_functions = any(term.op in (EXP, LN, POWER) for formula in formulas for term in ground_terms(normal(formula)))
    return in_isolation(problem, problem.known, is_thorough=False) if has_functions and is_algebra(problem) else None


def _comparer(problem: Problem, effort: ProofEffort) -> Comparer:
    """What has been learnt about the folds says nothing of their terms, so those are compared without it."""

    def prove(context: Context, goal: Term) -> Theorem | None:
        member, _ = context.opened[-1]
        has_inner_folds = any(member in term.free for term in walk(goal) if is_fold(term) or term.op in EXTREMES)
        depth = problem.effort.depth - 1 if has_inner_folds or goal.op is ops.ALL else 0
        return plainly(problem.prover, context, goal, replace(effort, depth=depth, stages=frozenset([Stage.SUMS])))

    return Comparer(problem.prover, problem.signed, prove)


def _must_not_vanish(goal: Term) -> list[Term]:
    """The folds that the goal divides by, or takes a root or a logarithm of."""
    partial_calls = (term for term in walk(goal) if term.op in PARTIAL)
    folds = (fold for term in partial_calls for fold in outer_folds(term.parts[-1]) if not fold.loose)
    return _sums_and_products(dict.fromkeys(fold for fold in folds if fold.op is not ops.SIZE))


@proof_pass(lambda problem: _may_take(problem) and bool(_must_not_vanish(problem.goal)))
def divisors(problem: Problem) -> Theorem | None:
    """It helps when the goal has a value only since a sum or a product is positive."""
    signs = _signs(problem, _must_not_vanish(problem.goal))
    problem.signed = problem.signed.knowing(*signs)
    return learn(problem, signs)


def _extremes(problem: Problem) -> list[Term]:
    return [term for term in ground_terms(problem.goal) if term.op in EXTREMES]


@proof_pass(lambda problem: _may_take(problem) and bool(_extremes(problem)))
def extremes(problem: Problem) -> Theorem | None:
    """It helps with a max or a min, which is one of the values and bounds the others."""
    prover, context = problem.prover, problem.context
    theorems = [theorem for term in _extremes(problem) if (theorem := attained(prover, context, term, problem.goal))]
    problem.signed = problem.signed.knowing(*theorems)
    return learn(problem, theorems)


def _each_value(goal: Term) -> Term | None:
    """What is enough for a goal that bounds a max or an absolute value from above, or a min from below."""
    comparison = Comparison.of(goal)
    if comparison is None or comparison.relation is ops.EQUAL:
        return None
    small, relation, large = comparison.small, comparison.relation, comparison.large
    if isinstance(small, Bind) and small.op is ops.GREATEST:
        member = small.fresh(goal)
        return ops.for_all(member, small.over, call(relation, small.at(member), large))
    if isinstance(large, Bind) and large.op is ops.LEAST:
        member = large.fresh(goal)
        return ops.for_all(member, large.over, call(relation, small, large.at(member)))
    if small.op is ABS and _sums_and_products(outer_folds(small)):
        inside = small.parts[0]
        return ops.conjunction(call(relation, inside, large), call(relation, call(NEGATE, inside), large))
    return None


@proof_pass(lambda problem: _may_take(problem) and _each_value(problem.goal) is not None)
def value_by_value(problem: Problem) -> Theorem | None:
    """It helps when a max, a min or an absolute value is bounded, by bounding each value that it may take."""
    enough = _each_value(problem.goal)
    assert enough is not None
    theorem = plainly(problem.prover, problem.context, enough, replace(problem.effort, thorough=False))
    return learn(problem, [theorem] if theorem else [])


@proof_pass(lambda problem: _has_folds(problem) and bool(problem.given.reserve))
def steps_about_sums(problem: Problem) -> Theorem | None:
    """It helps when an earlier step speaks of a sum like the goal's, by bringing that into play."""
    nearest = drawing.with_nearest(problem.context, problem.goal).lemmas[len(problem.context.lemmas) :]
    ground = (lemma.theorem for lemma in nearest if not lemma.variables)
    problem.known = problem.known.knowing(*(step for step in ground if survey.folds_in([step.statement.show])))
    problem.folds = survey.known_folds(problem.known, problem.goal)
    return None


@proof_pass(_has_sums)
def ends_of_ranges(problem: Problem) -> Theorem | None:
    """It helps when a sum or a product has only to shed its first or its last term, as in an induction."""
    return learn(problem, survey.at_their_ends(problem.prover, problem.signed, problem.goal, problem.folds))


@proof_pass(_has_folds)
def normal_forms(problem: Problem) -> Theorem | None:
    """It helps with linearity, with splitting or reindexing a fold, and with swapping two."""
    return learn(problem, survey.by_form(problem.prover, problem.signed, problem.goal, problem.folds))


@proof_pass(lambda problem: _has_sums(problem) and Comparison.of(problem.goal) is not None)
def term_by_term(problem: Problem) -> Theorem | None:
    """It helps when each term of one side is at most the like term of the other."""
    style = Style.of(problem.context)
    regrouped = with_folds_replaced(problem.goal, lambda fold: likely_normal_form(fold, style))
    comparer = _comparer(problem, replace(problem.effort, thorough=False))
    is_regrouped = _collections(regrouped) != _collections(problem.goal)
    for goal in [problem.goal, regrouped] if is_regrouped else [problem.goal]:
        comparison = Comparison.of(goal)
        assert comparison is not None
        with suppress(Refused, TooManyMonomials):
            for theorems in comparer.sides(comparison):
                theorems += _forms_of_new_products(problem, theorems)
                if theorem := learn(problem, theorems):
                    return theorem
    return None


def _collections(goal: Term) -> set[Term]:
    return {fold.parts[0] for fold in outer_folds(goal) if fold.op is not ops.SIZE}


def _forms_of_new_products(problem: Problem, theorems: Sequence[Theorem]) -> list[Theorem]:
    shown = ops.conjunction(*(theorem.statement.show for theorem in theorems))
    if all(fold.op is not ops.PRODUCT for fold in survey.folds_in([shown])):
        return []
    return survey.by_form(problem.prover, problem.signed, ops.conjunction(problem.goal, shown), ())


def _signs(problem: Problem, folds: Sequence[Term]) -> list[Theorem]:
    comparer = _comparer(problem, PLAIN)
    theorems: list[Theorem] = []
    for fold in folds[:MOST_SIGNS]:
        with suppress(Refused, TooManyMonomials):
            theorems += comparer.sign(fold, problem.goal)
    return theorems


def _signed_folds(problem: Problem) -> list[Term]:
    """The goal's own, and any known sum of which the goal has a term."""
    goal, context = problem.goal, problem.context
    known = (fold for fold in problem.folds if fold.op is ops.SUM)
    with_terms = [
        fold for fold in known if not ops.is_indicator(fold.parts[1]) and members_written(fold, goal, context)
    ]
    own = [fold for fold in _sums_and_products(survey.folds_in([goal])) if fold not in _must_not_vanish(goal)]
    return [*(fold for fold in own if fold.op is not ops.SIZE or ONE_OR_ZERO & set(goal.parts)), *with_terms]


@proof_pass(lambda problem: _may_take(problem) and bool(_signed_folds(problem)))
def signs(problem: Problem) -> Theorem | None:
    """It helps when the goal needs the sign of a sum or a product, or that a term is at most its sum."""
    return learn(problem, _signs(problem, _signed_folds(problem)))


@proof_pass(_has_sums)
def pairs_of_sums(problem: Problem) -> Theorem | None:
    """It helps when a sum must be compared with one that is known, or with one inside a power or a product."""
    goal, comparer = problem.goal, _comparer(problem, PLAIN)
    own = _sums_and_products(survey.folds_in([goal]))
    folds = [*own, *_sums_and_products(problem.folds)]
    pairs = [(a, b) for place, a in enumerate(own) for b in folds[place + 1 :] if _are_comparable(a, b, goal)]
    for first, second in pairs[:MOST_PAIRS]:
        theorems: list[Theorem] = []
        for small, large in ((first, second), (second, first)):
            with suppress(Refused, TooManyMonomials):
                theorems += comparer.pair(small, large)
        if theorem := learn(problem, theorems):
            return theorem
    return None


def _are_comparable(first: Term, second: Term, goal: Term) -> bool:
    """The two sides of the goal have been compared already."""
    kinds = {(is_a_sum(fold), _is_a_count(fold), fold.parts[0].sort) for fold in (first, second)}
    return len(kinds) == 1 and {first, second} != set(goal.parts)


def _is_a_count(fold: Term) -> bool:
    return fold.op is ops.SIZE or ops.is_indicator(fold.parts[1])
