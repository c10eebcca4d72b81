"""Looking for the theorem of a step, from the steps, the definitions and the claim that it names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.core.formula.shattering import VC
from pacproofs.core.formula.text import text
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.operators import FALSE, THE_SAMPLE
from pacproofs.core.logic.terms import Term
from pacproofs.engine.decide.argument import Derivation
from pacproofs.engine.decide.derivation import Hints, context_of, derive, lemma
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.effort import BRIEF
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Diagnostic, NoValue, Refused


def derive_step(ledger: ClaimLedger, step: Step, used: Sequence[Lemma]) -> Derivation:
    lemmas = [*used, *definitions(ledger, step.definitions)]
    hints = Hints(step.table.rule, step.on, step.terms)
    if step.cited is None:
        return derive(ledger, step.statement, lemmas, hints=hints)

    name, instance = step.cited.id, _cited_instance(ledger, step.cited, step, lemmas)
    if isinstance(instance, Diagnostic):
        return Derivation(gap=instance)
    instance, unmet = _with_premises_met(ledger, instance, step.statement, lemmas)
    derivation = derive(ledger, step.statement, [*lemmas, instance], hints=hints)
    if derivation.theorem:
        return derivation

    says = f"'{name}' says {text(instance.theorem.statement.show)}"
    if unmet:
        cause = f"{says}, but it needs {text(unmet[0])}, which was not derived here"
        gap = Diagnostic("cited-premise", cause, "show that in an earlier step", {"cited": name, "missing": unmet[0]})
    else:
        cause = f"{says}, but the step was not shown to follow"
        gap = Diagnostic("citation-gives-too-little", cause, "check the values in 'with'", {"cited": name})
    return replace(derivation, gap=gap)


def _cited_instance(ledger: ClaimLedger, cited: Claim, step: Step, lemmas: Sequence[Lemma]) -> Lemma | Diagnostic:
    """The cited claim at the step's values, once all that it took from another model is shown of this one."""
    assumption = ledger.citation(cited)
    theorem = kernel.assume(assumption)
    for need in assumption.needs:
        if need in ledger.facts:
            continue
        proof = Prover().prove(context_of(ledger, need.statement.premises, lemmas), need.statement.show)
        if proof is None:
            cause = f"'{cited.id}' rests on {need.name}, which was not derived here"
            cure = "name it in this step's 'definitions' if this model has it, or else show it in an earlier step"
            return Diagnostic("cited-model", cause, cure, {"cited": cited.id})
        theorem = kernel.discharge(theorem, need, proof)
    try:
        return lemma(theorem, cited.statement).at(step.substitution)
    except Refused as error:
        cause = f"'{cited.id}' does not take these values: {error}"
        return Diagnostic("cited-values", cause, "change them in 'with'", {"cited": cited.id})


def _with_premises_met(
    ledger: ClaimLedger, instance: Lemma, statement: Statement, lemmas: Sequence[Lemma]
) -> tuple[Lemma, list[Term]]:
    """The instance without those of its premises that follow here, and those that were not shown to."""
    context = context_of(ledger, statement.sequent.premises, lemmas)
    theorem, unmet = instance.theorem, []
    for premise in instance.theorem.statement.premises:
        if premise in context.premises or not premise.free.isdisjoint(instance.variables):
            continue
        if proof := Prover().prove(context, premise):
            theorem = kernel.cut(theorem, proof)
        else:
            unmet.append(premise)
    return Lemma(theorem, instance.variables), unmet


def definitions(ledger: ClaimLedger, named: Sequence[Claim]) -> list[Lemma]:
    lemmas = []
    for definition in named:
        theorem = kernel.assume(ledger.definition(definition))
        lemmas.append(lemma(theorem, definition.statement, definition.statement.declared))
    return lemmas


def dimension(ledger: ClaimLedger, claim: Claim, statement: Statement) -> list[Lemma]:
    """What is known of vc(H), for a statement that speaks of it and gives no reason."""
    model = statement.model
    if model is None or VC not in statement.terms:
        return []
    with suppress(NoValue):
        if model.concepts.proves_dimension and (theorem := ends(Run.of(model, Case({}))).theorem):
            return [Lemma(theorem)]
    return [Lemma(kernel.assume(ledger.citation(known))) for known in claim.dimension]


def are_contradictory(ledger: ClaimLedger, claim: Claim) -> bool:
    """From definitions that contradict its premises, a claim would follow for nothing."""
    lemmas = definitions(ledger, [part for part in claim.support if part.is_definition])
    return Prover().prove(context_of(ledger, claim.statement.sequent.premises, lemmas), FALSE, BRIEF) is not None


def gap_after_the_steps(ledger: ClaimLedger, claim: Claim) -> Diagnostic:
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
    return Diagnostic("steps-stop-short", "the steps were not shown to imply the claim", "add the step that is missing")
