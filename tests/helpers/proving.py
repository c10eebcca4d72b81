"""The prover alone, with no evaluation behind it."""

from pacproofs.claims.claim import read_claim
from pacproofs.claims.derive import derive_step
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.kernel import theorem as kernel
from pacproofs.engine.decide.derivation import derive, lemma
from pacproofs.report import Result

LIBRARY = Library()


def ledger_of(claim):
    """One that takes all that the claim names as proved."""
    return ClaimLedger(
        claim.statement.model, {part: Result(id=part.id, verdict="proved", reason="") for part in claim.support}
    )


def granted_steps(claim, ledger):
    tested = {step.id: Result(id=step.id, verdict="tested", reason="") for step in claim.steps}
    return {
        step.id: lemma(kernel.assume(ledger.step(step, [tested[step.id]])), step.statement, step.given)
        for step in claim.steps
    }


def step_follows(claim, step):
    """From the steps that it uses, which are granted."""
    ledger = ledger_of(claim)
    steps = granted_steps(claim, ledger)
    return derive_step(ledger, step, [steps[name] for name in step.table.uses]).theorem is not None


def claim_follows(claim):
    ledger = ledger_of(claim)
    return derive(ledger, claim.statement, list(granted_steps(claim, ledger).values())).theorem is not None


def follows(model, rule, show, library=LIBRARY, **keys):
    step = {"id": "only", "rule": rule, "show": show, **keys}
    table = ClaimTable.model_validate({"id": "own", "model": model, "show": "True", "step": [step]})
    claim = read_claim(table, "own.toml", library.sources())
    return step_follows(claim, claim.steps[0])
