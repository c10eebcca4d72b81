"""What becomes of one mutant."""

from contextlib import contextmanager
from functools import cache, lru_cache
from unittest.mock import patch

from pacproofs.claims import check as verdicts
from pacproofs.claims.claim import read_claim, read_definition
from pacproofs.claims.library import Library
from pacproofs.claims.runner import check_claims
from pacproofs.claims.schema import DefinitionTable
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.decide import order
from pacproofs.engine.decide.derivation import derive, lemma
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.search.effort import PROOF_CHECK
from pacproofs.engine.search.examine import Backing, examine
from pacproofs.engine.tactics import prover
from pacproofs.engine.tactics.effort import BRIEF, QUICK
from pacproofs.errors import InputError
from pacproofs.report import weakest

LIBRARY = Library()
SPARE_WORK = 4 * QUICK


@cache
def result_of(claim):
    report = check_claims(LIBRARY, [claim], jobs=1)
    return (report.definitions if claim.is_definition else report.claims)[-1]


def new_check(claim):
    return verdicts.Check(claim, {part: result_of(part) for part in claim.support})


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
    old, new = (next((step for step in claim.steps if step.id == mutant.step), claim) for claim in (original, changed))
    was = lemma(kernel.assume(Assumption("it", old.statement.sequent)), old.statement, getattr(old, "given", ()))
    implied = derive(Ledger(changed.statement.model), new.statement, [was], effort=BRIEF)
    return "implied" if implied.theorem else "survived"


def fate_of_a_proof(original, changed):
    """Only the steps that the change reaches are checked again. What is proved again then meets the whole search."""
    was, needed = traced(original)
    check, differing = new_check(changed), {}
    check.ledger = was.ledger
    for old, new in zip(original.steps, changed.steps, strict=True):
        if old.statement.sequent != new.statement.sequent:
            differing[new.id] = new.statement
        if (old.terms, old.substitution) == (new.terms, new.substitution) and not {new.id, *new.table.uses} & {
            *differing
        }:
            check.results[new.id], check.theorems[new.id] = was.results[new.id], was.theorems[new.id]
            continue
        with hurried(needed[new.id]):
            if (found := check.step(new)).verdict != "proved":
                return "flawed" if found.witness else "not proved"
    with hurried(needed[None]):
        if (found := check.conclusion()).verdict != "proved":
            return "refuted" if found.witness else "not proved"
    statements = [*differing.values(), *[changed.statement] * (changed.statement.sequent != original.statement.sequent)]
    attacked = (examine(statement, backing=Backing.THEOREM, scope=changed.table.scope) for statement in statements)
    return "PROVED AND FALSE" if any(found.witness for found in attacked) else "proved again"


@lru_cache(maxsize=4)
def traced(claim):
    """The check of an original, and the work that the prover needed for each step, and for the conclusion."""
    check, needed, ask = new_check(claim), {}, prover.Prover.ask
    for step in [*claim.steps, None]:
        name = step and step.id

        def counting(self, *args, name=name):
            found = ask(self, *args)
            needed[name] = max(needed[name], self.work)
            return found

        needed[name] = 0
        with patch.object(prover.Prover, "ask", counting):
            assert (check.step(step) if step else check.conclusion()).verdict == "proved", (claim.id, name)
    return check, needed


@contextmanager
def hurried(work):
    """The prover gets twice what the original took, and what it fails on gets only the quick search."""
    with patch.object(prover, "MOST_WORK", 2 * work + SPARE_WORK), patch.object(order, "FULL", PROOF_CHECK):
        yield
