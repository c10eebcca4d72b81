"""Proving a goal with whichever of the earlier steps and the definitions help."""

from dataclasses import replace

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term
from pacproofs.engine.pruning import prune
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.effort import PLAIN, ProofEffort
from pacproofs.engine.tactics.prover import Prover

MOST_STEPS = 8
MOST_DEFINITIONS = 3


def prove(prover: Prover, context: Context, goal: Term, effort: ProofEffort) -> Theorem | None:
    """Prove the goal by bookkeeping, from the lemmas in play and any of those in reserve."""
    if not context.reserve:
        return prover.prove(context, goal, effort)
    steps = [lemma for lemma in context.reserve if not lemma.is_definition][:MOST_STEPS]
    definitions = [lemma for lemma in context.reserve if lemma.is_definition][:MOST_DEFINITIONS]
    wider = replace(context, lemmas=(*context.lemmas, *steps, *definitions), reserve=())
    return prover.prove(context, goal, PLAIN) or prover.prove(wider, goal, effort)


def needed(theorem: Theorem) -> Theorem:
    """The same statement, perhaps with fewer premises, resting only on the assumptions that it needs."""
    return prune(theorem, []) or theorem
