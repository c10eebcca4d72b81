"""The prover's passes. They are tried in the order in which they are written here, until one gives a theorem.

`tox -e bench -- proofs` prints how often each is tried and how often it succeeds.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.operators import call, conjuncts
from pacproofs.core.logic.sorts import CONCEPT
from pacproofs.core.logic.terms import Bind, Term
from pacproofs.engine.passes import Pass
from pacproofs.engine.tactics import obvious, shapes
from pacproofs.engine.tactics.algebra import simplify, sums
from pacproofs.engine.tactics.algebra.rewriter import Allowance, Rewrite
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import FIRM, HARD, PLAIN, QUICK, Facts, ProofEffort, Stage
from pacproofs.engine.tactics.guesses import Move
from pacproofs.engine.tactics.normal import ground_terms
from pacproofs.engine.tactics.restate import restated
from pacproofs.engine.tactics.spot_check import counterexample
from pacproofs.engine.tactics.terms import Terms
from pacproofs.models.facts import EXTENSIONAL, F, G

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover


class GoalIsFalse(Exception):
    """No later pass could succeed."""


@dataclass
class Problem:
    """One goal, and what the passes so far have learnt about it."""

    prover: "Prover"
    given: Context
    goal: Term
    effort: ProofEffort
    allowance: Allowance = field(default_factory=Allowance)  # for rewriting

    @cached_property
    def is_about_numbers(self) -> bool:
        """Whether the goal and the premises can be evaluated with no model."""
        return all(map(shapes.needs_no_model, (self.goal, *self.given.premises)))

    @cached_property
    def context(self) -> Context:
        """What was given, and its quantifiers at the terms that the step names."""
        return self.given.with_witnesses(self.goal)

    @cached_property
    def known(self) -> Context:
        """The context, to which the obvious steps are added as they are shown."""
        return self.context

    @cached_property
    def terms(self) -> Terms:
        """Those from which obvious steps are guessed."""
        return Terms(self.goal, self.context)


@dataclass(frozen=True)
class Tactic:
    applies: Callable[[Problem], bool]
    prove: Callable[[Problem], Theorem | None]
    is_final: bool  # whether the goal is given up if this fails


Prove = Callable[[Problem], Theorem | None]
PASSES: list[Pass[Tactic]] = []


def proof_pass(applies: Callable[[Problem], bool], is_final: bool = False) -> Callable[[Prove], Prove]:
    """Add a function to the passes. Its name is the pass's name, and its docstring says when it helps."""

    def register(prove: Prove) -> Prove:
        name = prove.__name__.replace("_", " ")
        PASSES.append(Pass(name, " ".join((prove.__doc__ or "").split()), Tactic(applies, prove, is_final)))
        return prove

    return register


# Taking the goal apart.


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


# Asking Z3.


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


def _is_thorough(problem: Problem) -> bool:
    return problem.effort.thorough and problem.prover.share_of_work_spent <= 1


@proof_pass(lambda problem: _is_thorough(problem) and problem.is_about_numbers)
def spot_check(problem: Problem) -> Theorem | None:
    """It helps with a false goal about numbers, by sparing it the passes that follow."""
    values = counterexample(problem.context, problem.goal, problem.prover.guesses)
    if values is None:
        return None
    if values:
        problem.prover.guesses.append(values)
    raise GoalIsFalse


def _is_bare_algebra(problem: Problem) -> bool:
    """A step that has lemmas mostly follows from those, so it is rewritten only after the obvious steps."""
    return _is_thorough(problem) and problem.is_about_numbers and not problem.context.lemmas


def _by_rewriting(problem: Problem, rewrites: Sequence[Rewrite]) -> Theorem | None:
    if problem.prover.names_a_rule:
        rewrites = [rewrite for rewrite in rewrites if rewrite is not sums.closed_form]
    solve = partial(problem.prover.solve, facts=Facts.LOGARITHMS)
    return simplify.by_rewriting(problem.context, problem.goal, rewrites, solve, problem.allowance)


@proof_pass(_is_bare_algebra)
def closed_forms(problem: Problem) -> Theorem | None:
    """It helps when a sum, a binomial or a constant power has to be written out."""
    return _by_rewriting(problem, simplify.CLOSED_FORMS)


@proof_pass(_is_bare_algebra)
def normal_form(problem: Problem) -> Theorem | None:
    """It helps when powers, roots, logarithms or factorials are spelt in two ways."""
    return _by_rewriting(problem, simplify.NORMAL_FORM)


def _has_quantifiers(problem: Problem) -> bool:
    if not _is_thorough(problem):
        return False
    has_general_lemmas = any(lemma.variables for lemma in problem.context.lemmas)
    return has_general_lemmas or any(map(shapes.nested_quantifiers, (problem.goal, *problem.context.formulas)))


def _with_matched_lemmas(problem: Problem, limit: int) -> Theorem | None:
    """Give Z3 the lemmas at fewer values, and then also names for the nested quantifiers."""
    context, goal = problem.context, problem.goal
    is_nested = max(map(shapes.nested_quantifiers, (goal, *context.formulas))) > 1
    for known in dict.fromkeys(tuple(context.matched(goal, by_name)) for by_name in (True, False)):
        for naming in (False, True) if is_nested else (False,):
            if theorem := problem.prover.ask(context, known, goal, Facts.EQUATIONS, [limit], naming):
                return theorem
    return None


@proof_pass(_has_quantifiers)
def matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 gets lost among quantifiers, by giving it each lemma only at the terms of the goal."""
    return _with_matched_lemmas(problem, QUICK)


@proof_pass(_is_thorough)
def firm_question(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs a little more work, which costs less than the obvious steps."""
    return problem.prover.solve(problem.context, problem.goal, Facts.EQUATIONS, [FIRM])


@proof_pass(_has_quantifiers)
def firm_matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs both fewer quantifiers and a little more work."""
    return _with_matched_lemmas(problem, FIRM)


# Taking the steps that a proof on paper leaves unsaid.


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


# The last and dearest tries.


@proof_pass(lambda problem: _is_thorough(problem) and not _is_bare_algebra(problem))
def late_rewriting(problem: Problem) -> Theorem | None:
    """It helps when a step and its lemmas spell a number in two ways."""
    if shapes.has_means(problem.goal):
        return _by_rewriting(problem, simplify.CLOSED_FORMS)
    return _by_rewriting(problem, simplify.CLOSED_FORMS) or _by_rewriting(problem, simplify.NORMAL_FORM)


@proof_pass(lambda problem: problem.effort.thorough or problem.known is not problem.context)
def last_question(problem: Problem) -> Theorem | None:
    """It helps when the obvious steps need the facts about logarithms too, or when Z3 needs much more work."""
    limits = [] if problem.known is problem.context else [QUICK]
    if problem.effort.thorough:
        limits.append(HARD)
    return problem.prover.solve(problem.known, problem.goal, problem.effort.facts, limits)


@proof_pass(_has_quantifiers)
def hard_matched_lemmas(problem: Problem) -> Theorem | None:
    """It helps when Z3 needs both fewer quantifiers and much more work."""
    return _with_matched_lemmas(problem, HARD)
