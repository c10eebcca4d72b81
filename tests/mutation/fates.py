"""What becomes of one mutant."""

from functools import cache, lru_cache
from unittest.mock import patch

from pacproofs.claims import check as verdicts
from pacproofs.claims.certificates import certificates_for
from pacproofs.claims.claim import read_claim, read_definition
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.claims.schema import DefinitionTable
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.decide import order
from pacproofs.engine.decide.derivation import derive, lemma
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.decide.policy import REPLAY, VERIFY
from pacproofs.engine.search.effort import PROOF_CHECK
from pacproofs.engine.search.examine import Backing, examine
from pacproofs.engine.tactics.effort import BRIEF
from pacproofs.errors import InputError
from pacproofs.report import weakest

LIBRARY = Library()


@cache
def result_of(claim):
    report = check_claims(LIBRARY, [claim], jobs=1)
    return (report.definitions if claim.is_definition else report.claims)[-1]


def new_check(claim, policy=VERIFY):
    known = {part: result_of(part) for part in claim.support}
    return verdicts.Check(claim, known, policy=policy, stored=certificates_for(claim))


def fate(original, mutant):
    if original.is_definition:
        model = mutant.models.get(original.table.model, original.statement.model)
        written = mutant.table.model_dump(include={"id", "given", "let", "show"})
        changed = read_definition(DefinitionTable(**written, models=[model.name]), original.place, model)
        verdict = verdicts.check_claim(changed, {}).verdict
        return "survived" if verdict.passes else str(verdict)
    before = result_of(original).verdict
    if mutant.models:
        library = Library(models=mutant.models.values())
        after = check_claims(library, [library.find(original.id)], jobs=1).claims[0]
        return "survived" if after.verdict in (before, "conditional") else str(after.verdict)
    try:
        changed = read_claim(mutant.table, original.place, LIBRARY.sources(original.place))
    except InputError:
        return "refused"
    if before == "proved":
        return fate_of_a_proof(original, changed)
    after = verdicts.check_claim(changed, {part: result_of(part) for part in changed.support}).verdict
    if weakest([before, after]) != before:
        return "weaker" if after.passes else str(after)
    return "implied" if all(is_implied(old, new) for old, new in differences(original, changed)) else "survived"


def differences(original, changed):
    """Each old statement with the new one that differs from it: the claim's, or else those of its steps."""
    if original.statement.sequent != changed.statement.sequent or len(original.steps) != len(changed.steps):
        return [(original, changed)]
    pairs = zip(original.steps, changed.steps, strict=True)
    return [(old, new) for old, new in pairs if old.statement.sequent != new.statement.sequent]


def is_implied(old, new):
    was = lemma(kernel.assume(Assumption("it", old.statement.sequent)), old.statement, getattr(old, "given", ()))
    return derive(Ledger(new.statement.model), new.statement, [was], effort=BRIEF).theorem is not None


def fate_of_a_proof(original, changed):
    """Only the steps that the change reaches are checked again. What is proved again then meets the whole search."""
    was, check = replayed(original), new_check(changed)
    check.ledger = was.ledger
    old_sequents = {part.statement.sequent for part in (original, *original.steps)}
    with quick_search():
        for step in changed.steps:
            if still_stands(step, was, check):
                check.results[step.id], check.theorems[step.id] = was.results[step.id], was.theorems[step.id]
            elif (result := check.step(step)).verdict != "proved":
                return "flawed" if result.witness else "not proved"
        if (result := check.conclusion()).verdict != "proved":
            return "refuted" if result.witness else "not proved"
    new = [part.statement for part in (*changed.steps, changed) if part.statement.sequent not in old_sequents]
    attacked = (examine(statement, backing=Backing.THEOREM, scope=changed.table.scope) for statement in new)
    return "PROVED AND FALSE" if any(evaluation.witness for evaluation in attacked) else "proved again"


def still_stands(step, was, check):
    """Whether the step says what it did, and so does each earlier step that its theorem drew on."""
    if step.id not in was.proofs or was.theorems[step.id].statement != step.statement.sequent:
        return False
    drew_on = was.proofs[step.id].rests_on & steps_of(was)
    return drew_on <= steps_of(check)


def steps_of(check):
    """The assumptions that stand for the steps which it has checked."""
    return {assumption for theorem in check.theorems.values() for assumption in theorem.rests_on}


@lru_cache(maxsize=4)
def replayed(claim):
    """The check of an original, which has the theorem of each step."""
    check = new_check(claim, REPLAY)
    for step in claim.steps:
        assert check.step(step).verdict == "proved", (claim.id, step.id)
    return check


def quick_search():
    """The prover's work is bounded as it is. What it fails on gets only the quick search for a counterexample."""
    return patch.object(order, "FULL", PROOF_CHECK)
