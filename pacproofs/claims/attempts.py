"""Which lemmas to offer the prover, for each step and for the conclusion. A bad choice only loses a proof."""

from collections.abc import Mapping, Sequence
from functools import partial

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.corollary import ResultOf, from_the_library
from pacproofs.claims.derive import definitions, derive_step, dimension
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.derivation import derive, lemma, outright
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.effort import PLAIN
from pacproofs.report import Result

MOST_UNNAMED_STEPS = 8


def as_lemmas(claim: Claim, theorems: Mapping[str, Theorem]) -> dict[str, Lemma]:
    """The steps that have been checked, each for use at any values of its own variables."""
    return {
        step.id: lemma(theorems[step.id], step.statement, step.given) for step in claim.steps if step.id in theorems
    }


def for_a_step(
    ledger: ClaimLedger, claim: Claim, step: Step, results: Mapping[str, Result], lemmas: Mapping[str, Lemma]
) -> list[Attempt]:
    """From what the step names; then with the earlier steps that it left out; and last with their definitions.

    `results` and `lemmas` are those of the earlier steps.
    """
    uses = step.table.uses
    if step.is_reasoned:
        named = [lemmas[name] for name in uses]
    else:  # if it cannot be proved it is simply evaluated, which is better than resting on another's evaluation
        named = [lemmas[name] for name in uses if results[name].verdict.is_derived]
        named += dimension(ledger, claim, step.statement)

    # Z3 is slow to give up among the formulas of a [[class]], so there a false step is looked for first.
    model = step.statement.model
    first_cost = Cost.HIGH if model and model.given else Cost.LOW
    attempts = [Attempt(partial(derive_step, ledger, step, named), first_cost)]

    left_out = [name for name in reversed([*results]) if results[name].verdict.is_derived and name not in uses]
    rests_on_a_failure = step.is_reasoned and not all(results[name].verdict.passes for name in uses)
    if not left_out or rests_on_a_failure:
        return attempts
    with_left_out = [*named, *(lemmas[name] for name in left_out[:MOST_UNNAMED_STEPS])]
    # A step that says what it uses is taken at its word, both for what is missing and for the definitions.
    attempts.append(Attempt(partial(derive_step, ledger, step, with_left_out), Cost.HIGH, explains=not uses))

    earlier = dict.fromkeys(part for other in claim.steps if other.id in results for part in other.definitions)
    unnamed = [definition for definition in earlier if definition not in step.definitions]
    if unnamed and not uses:
        with_definitions = partial(_with_definitions, ledger, step, with_left_out, unnamed)
        attempts.append(Attempt(with_definitions, Cost.HIGH, explains=False))
    return attempts


def _with_definitions(ledger: ClaimLedger, step: Step, lemmas: Sequence[Lemma], unnamed: Sequence[Claim]) -> Derivation:
    return derive_step(ledger, step, [*lemmas, *definitions(ledger, unnamed)])


def for_the_conclusion(
    ledger: ClaimLedger, claim: Claim, lemmas: Mapping[str, Lemma], check_theorem: ResultOf
) -> list[Attempt]:
    """The steps that no other step uses are mostly enough, and Z3 does better without the rest."""
    statement = claim.statement
    if not claim.steps:
        attempts = outright(ledger, statement, dimension(ledger, claim, statement))
        if theorems := claim.library_theorems():
            attempts += from_the_library(ledger, statement, theorems, check_theorem)
        return attempts
    from_all_steps = Attempt(partial(derive, ledger, statement, [*lemmas.values()]))
    used = {name for step in claim.steps for name in step.table.uses}
    if not used:
        return [from_all_steps]
    last_steps = [lemma for name, lemma in lemmas.items() if name not in used]
    return [Attempt(partial(_only_if_derived, ledger, claim, last_steps), explains=False), from_all_steps]


def _only_if_derived(ledger: ClaimLedger, claim: Claim, lemmas: Sequence[Lemma]) -> Derivation:
    """A weaker theorem is dropped, since the other steps may give a stronger one."""
    derivation = derive(ledger, claim.statement, lemmas, PLAIN)
    if derivation.theorem and ledger.strength(derivation.theorem, claim.statement).is_derived:
        return derivation
    return Derivation()
