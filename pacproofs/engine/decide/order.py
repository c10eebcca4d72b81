"""The order of proof and search. A bad order can only cost time, or lose a verdict."""

from collections.abc import Sequence

from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.argument import Argument, Attempt, Cost, Derivation
from pacproofs.engine.decide.policy import Policy
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.search.effort import (
    FULL,
    FULL_FOR_A_STEP,
    FULL_WITHOUT_HYPOTHESIS,
    PROOF_CHECK,
    STEP_CHECK,
    SearchEffort,
)
from pacproofs.engine.search.examine import Backing, examine, find_counterexample
from pacproofs.engine.statement import Statement
from pacproofs.models.scene import Sizes
from pacproofs.report import Verdict


def prove_or_search(statement: Statement, argument: Argument, policy: Policy) -> tuple[Derivation, Evaluation | None]:
    """A derivation with a theorem, or else one with none and the evaluation of the full search.

    The cheap attempts come first, then a quick search, the dearer attempts, the full search and the dearest attempts.
    Each search spares a false statement the attempts that follow it. A step is evaluated before any of that,
    since it would be once it was proved.
    """
    if argument.is_step and not argument.citation and (evaluation := _check_of_a_step(statement, argument)).witness:
        return Derivation(), evaluation

    attempts = list(argument.attempts)
    low, high, highest = ([attempt for attempt in attempts if attempt.cost is cost] for cost in Cost)

    derivation = _try_each(low, Derivation())
    if derivation.theorem:
        return derivation, None

    if argument.is_hurried:
        derivation = _try_each(high, derivation)
        return derivation, None if derivation.theorem else _check_of_a_step(statement, argument)

    counterexample: Case | None = find_counterexample(statement) if high else None
    if counterexample is None:
        derivation = _try_each(high, derivation)
        if derivation.theorem:
            return derivation, None

    backing = Backing.CITATION if argument.citation else Backing.NOTHING
    evaluation = examine(
        statement, _full_search(policy, argument), backing, argument.scope, derivation.guesses, counterexample
    )
    if evaluation.witness is None:
        derivation = _try_each(highest, derivation)
        if derivation.theorem:
            return derivation, None
    return derivation, evaluation


def _try_each(attempts: Sequence[Attempt], so_far: Derivation) -> Derivation:
    """The first derivation with a theorem. If there is none, what the failures have taught, with those before."""
    for attempt in attempts:
        derivation = attempt.run()
        if derivation.theorem:
            return derivation
        new_guesses = [guess for guess in derivation.guesses if guess not in so_far.guesses]
        gap = derivation.gap if attempt.explains else so_far.gap
        so_far = Derivation(gap=gap, guesses=[*so_far.guesses, *new_guesses])
    return so_far


def cross_check(
    statement: Statement, argument: Argument, policy: Policy, derivation: Derivation, strength: Verdict | None
) -> Evaluation:
    """Evaluate a statement that has a theorem. The weaker the theorem, the harder the search."""
    is_a_proved_step = argument.is_step and strength == Verdict.PROVED
    follows_a_gap = argument.is_step and strength is None  # and the step at that gap has had the full search
    if (is_a_proved_step or follows_a_gap) and not argument.citation:
        return _check_of_a_step(statement, argument)
    if is_a_proved_step:
        effort = STEP_CHECK
    elif strength == Verdict.PROVED or (argument.is_step and strength == Verdict.CONDITIONAL):
        effort = PROOF_CHECK
    else:
        effort = _full_search(policy, argument)
    backing = Backing.THEOREM if strength else Backing.NOTHING
    if argument.citation:
        backing = Backing.CITATION
    return examine(statement, effort, backing, argument.scope, derivation.guesses)


def _check_of_a_step(statement: Statement, argument: Argument) -> Evaluation:
    return quick_check(statement, argument.scope, argument.cross_checked)


def quick_check(statement: Statement, scope: Sizes, earlier: dict[Sequent, Evaluation]) -> Evaluation:
    """A witness is not shared with other proofs, since it quotes the step as it was written."""
    if statement.sequent in earlier:
        return earlier[statement.sequent]
    evaluation = examine(statement, STEP_CHECK, Backing.PROOF_OF_A_STEP, scope)
    if evaluation.witness is None:
        earlier[statement.sequent] = evaluation
    return evaluation


def _full_search(policy: Policy, argument: Argument) -> SearchEffort:
    if not policy.uses_hypothesis:
        return FULL_WITHOUT_HYPOTHESIS
    return FULL_FOR_A_STEP if argument.is_step else FULL
