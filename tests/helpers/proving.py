"""The prover alone. No evaluation stands behind it, so a false step must fail in the prover itself."""

from pacproofs.claims.attempts import Offer
from pacproofs.claims.check import check_library_theorem
from pacproofs.claims.claim import read_claim
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.claims.library import Library
from pacproofs.claims.schema import ClaimTable
from pacproofs.core.kernel import theorem as kernel
from pacproofs.engine.decide.derivation import derive, lemma
from pacproofs.engine.decide.order import quick_check
from pacproofs.engine.decide.policy import REPLAY
from pacproofs.report import Result

LIBRARY = Library()


def ledger_of(claim):
    """One that takes all that the claim names as proved."""
    return ClaimLedger(claim.statement.model, {part: result_of(part) for part in claim.support})


def result_of(part):
    """What a claim about another model took from that model is known only from its check."""
    is_general = part.statement.model and part.statement.model.setting.any_class and not part.is_definition
    return check_library_theorem(part, policy=REPLAY) if is_general and part.is_built_in else granted(part)


def granted_steps(claim, ledger):
    tested = {step.id: Result(id=step.id, verdict="tested", reason="") for step in claim.steps}
    return {
        step.id: lemma(kernel.assume(ledger.step(step, [tested[step.id]])), step.statement, step.given)
        for step in claim.steps
    }


def granted(part):
    return Result(id=part.id, verdict="proved", reason="", setting=[])


def derivation_of(claim, step, ledger=None):
    """From the steps before it, which are granted. As in a real check, the subgoals are tried on cases."""

    def cases_of(statement):
        return quick_check(statement, claim.table.scope, {}).telling_cases

    ledger = ledger or ledger_of(claim)
    earlier = claim.steps[: claim.steps.index(step)]
    results = {other.id: granted(other) for other in earlier}
    theorems = {other.id: kernel.assume(ledger.step(other, [results[other.id]])) for other in earlier}
    for attempt in Offer(ledger, claim, theorems, results, granted, cases_of).for_a_step(step):
        if (derivation := attempt.run()).theorem:
            break
    return derivation


def step_follows(claim, step):
    return derivation_of(claim, step).theorem is not None


def claim_follows(claim):
    ledger = ledger_of(claim)
    return derive(ledger, claim.statement, list(granted_steps(claim, ledger).values())).theorem is not None


def follows(model, rule, show, library=LIBRARY, **keys):
    step = {"id": "only", "rule": rule, "show": show, **keys}
    table = ClaimTable.model_validate({"id": "own", "model": model, "show": "True", "step": [step]})
    claim = read_claim(table, "own.toml", library.sources())
    return step_follows(claim, claim.steps[0])


def last_step(model, *shows, **keys):
    """The derivation of the last of these steps, which name no reason. Those before it are granted."""
    steps = [{"id": f"s{place}", "show": show} for place, show in enumerate(shows)]
    table = ClaimTable.model_validate({"id": "own", "model": model, "show": "True", "step": steps, **keys})
    claim = read_claim(table, "own.toml", LIBRARY.sources())
    return derivation_of(claim, claim.steps[-1])
