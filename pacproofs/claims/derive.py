"""What a proof knows without a citation, and why its steps did not give its claim."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import ClaimLedger, stated
from pacproofs.claims.readings import as_read
from pacproofs.core.formula.shattering import VC
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.operators import FALSE, ONE, SAMPLE_SIZE, THE_SAMPLE, at_most
from pacproofs.engine.decide.derivation import context_of, lemma
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import BRIEF, Facts
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Diagnostic, NoValue


def definitions(named: Sequence[Claim]) -> list[Lemma]:
    return [_as_lemma(definition) for definition in named]


@lru_cache(maxsize=1 << 8)
def _as_lemma(definition: Claim) -> Lemma:
    theorem, statement = kernel.assume(stated(definition)), definition.statement
    return replace(
        lemma(theorem, statement, statement.declared, f"the definition '{definition.id}'"), is_definition=True
    )


def dimension(ledger: ClaimLedger, claim: Claim, statement: Statement) -> list[Lemma]:
    """What is known of vc(H), for a statement that speaks of it and gives no reason."""
    model = statement.model
    if model is None or VC not in statement.terms:
        return []
    with suppress(NoValue):
        if model.concepts.proves_dimension and (theorem := ends(Run.of(model, Case({}))).theorem):
            return [Lemma(theorem)]
    return [Lemma(kernel.assume(ledger.citation(known))) for known in claim.dimension]


def has_examples(ledger: ClaimLedger, claim: Claim) -> list[Lemma]:
    """An average over the sample has a value only if m >= 1, which a sample bound implies but does not say."""
    if not any(SAMPLE_SIZE in premise.free for premise in claim.statement.premises):
        return []
    theorem = _at_least_one_example(context_of(ledger, claim.statement.sequent.premises))
    return [Lemma(theorem)] if theorem else []


@lru_cache(maxsize=1 << 6)
def _at_least_one_example(context: Context) -> kernel.Theorem | None:
    """None too if it is so plain that no lemma is needed."""
    goal, prover = at_most(ONE, SAMPLE_SIZE), Prover()
    if prover.solve(context, goal, Facts.DIRECT):
        return None
    return prover.prove(context, goal, BRIEF)


def are_contradictory(ledger: ClaimLedger, claim: Claim, used: Sequence[Claim]) -> bool:
    """From definitions that contradict its premises, a claim would follow for nothing."""
    lemmas = definitions(used)
    return Prover().prove(context_of(ledger, claim.statement.sequent.premises, lemmas), FALSE, BRIEF) is not None


def gap_after_the_steps(ledger: ClaimLedger, claim: Claim, lacking: Diagnostic | None) -> Diagnostic:
    """Why the steps did not give the claim. One of them may assume more than the claim does."""
    context = context_of(ledger, claim.statement.sequent.premises)
    tried = set(claim.statement.premises)
    for step in claim.steps:
        own_variables = {THE_SAMPLE, *(var for var, _ in step.given)}
        for premise, written in zip(step.premises, step.table.assume or (), strict=True):
            is_a_condition = not premise.free.isdisjoint(own_variables)  # as `when` is
            if not is_a_condition and premise not in tried and not Prover().prove(context, premise):
                cause = f"step '{step.id}' assumes {written}, which was not derived from the claim's premises"
                return Diagnostic("step-assumes-more", cause, "assume it in the claim too", {"step": step.id})
            tried.add(premise)
    cause = (
        f"the steps end at {as_read(claim.steps[-1])}, which was not shown to imply the claim {_tidy(claim.table.show)}"
    )
    if lacking and lacking.code != "does-not-follow":
        return replace(lacking, code="steps-stop-short", cause=f"{cause}: {lacking.cause}")
    return Diagnostic("steps-stop-short", cause, "add the step that lies between")


def _tidy(formula: str | None) -> str:
    return " ".join((formula or "").split())
