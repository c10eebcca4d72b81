"""The order of proof and search. A bad order can only cost time, or lose a verdict."""

from collections.abc import Sequence

from pacproofs.engine.decide.argument import Argument, Attempt, Cost
from pacproofs.engine.decide.derivation import Derivation
from pacproofs.engine.decide.policy import Policy
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.search.examine import Backing, examine, find_counterexample
from pacproofs.engine.statement import Statement


def prove_or_search(statement: Statement, argument: Argument, policy: Policy) -> tuple[Derivation, Evaluation | None]:
    """A derivation with a theorem, or else one with none and the evaluation of the full search.

    The cheap attempts come first, then a quick search, the dearer attempts, the full search and the dearest attempts.
    Each search spares a false statement the attempts that follow it.
    """
    low, high, highest = ([attempt for attempt in argument.attempts if attempt.cost is cost] for cost in Cost)

    derivation = _try_each(low, Derivation())
    if derivation.theorem:
        return derivation, None

    counterexample: Case | None = find_counterexample(statement) if high else None
    if counterexample is None:
        derivation = _try_each(high, derivation)
        if derivation.theorem:
            return derivation, None

    backing = Backing.CITATION if argument.citation else Backing.NOTHING
    evaluation = examine(statement, policy.search, backing, argument.scope, derivation.guesses, counterexample)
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
