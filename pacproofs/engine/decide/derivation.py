"""Asking the prover for the theorem of one statement, from given lemmas."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.decide import gaps
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.decide.trials import Trials
from pacproofs.engine.needing import needed
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import BRIEF, FULL, ProofEffort, Reach
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.step import NO_HINTS, Hints, prove_step
from pacproofs.errors import Refused


def lemma(theorem: Theorem, statement: Statement, own: Sequence[tuple[Var, object]] = (), name: str = "") -> Lemma:
    """The theorem, for use at any values of the statement's members and of a step's `own` variables.

    The claim's numbers stay as they are throughout its proof.
    """
    variables = (var for var, _ in (*statement.members, *own))
    return Lemma(theorem, tuple(dict.fromkeys(variables)), name)


def context_of(ledger: Ledger, premises: Sequence[Term], lemmas: Sequence[Lemma] = ()) -> Context:
    """What the prover may use: these premises and lemmas, and the facts of the model."""
    return Context(tuple(premises), tuple(lemmas), tuple(ledger.facts))


def derive(
    ledger: Ledger,
    statement: Statement,
    lemmas: Sequence[Lemma] = (),
    effort: ProofEffort = FULL,
) -> Derivation:
    """Try the lemmas as they stand, and then with their members renamed to those of the statement."""
    as_given = _ask_the_prover(ledger, statement, lemmas, effort)
    if as_given.theorem:
        return as_given
    renamed = [_with_member_renamed(given, statement) for given in lemmas]
    if renamed == list(lemmas):
        return as_given
    as_renamed = _ask_the_prover(ledger, statement, renamed, effort)
    return as_renamed if as_renamed.theorem else as_given


def outright(ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma] = ()) -> list[Attempt]:
    """The attempts for a statement that comes with no proof."""
    brief = Attempt(partial(derive, ledger, statement, lemmas, BRIEF))
    if statement.is_about_chance and not lemmas:
        return [brief]  # with nothing known about them, probabilities are not worth a long try
    return [brief, Attempt(partial(derive, ledger, statement, lemmas, FULL), Cost.HIGH)]


def _with_member_renamed(given: Lemma, statement: Statement) -> Lemma:
    """The laws of numbers do not reach under a quantifier, so a lemma about g serves better as one about our k."""
    ours = [var for var, _ in statement.members if var not in given.theorem.statement.free]
    for theirs in given.variables:
        candidates = [var for var in ours if var.sort == theirs.sort]
        if theirs not in statement.free and len(candidates) == 1:
            with suppress(Refused):
                instance = given.at({theirs: candidates[0]})
                return Lemma(instance.theorem, (*instance.variables, candidates[0]))
    return given


def _ask_the_prover(ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma], effort: ProofEffort) -> Derivation:
    prover = Prover()
    theorem = prover.prove(context_of(ledger, statement.sequent.premises, lemmas), statement.show, effort)
    if theorem:
        return Derivation(theorem, guesses=prover.guesses)
    return Derivation(gap=gaps.of_a_goal(prover, statement), guesses=prover.guesses)


class StepProof:
    """The tries at one statement as a step of a proof. Each goes further, and adds to the notes of those before."""

    def __init__(
        self,
        context: Context,
        statement: Statement,
        hints: Hints = NO_HINTS,
        most_ideas: int = 0,
        trials: Trials | None = None,
    ) -> None:
        renamed = (_with_member_renamed(given, statement) for given in context.lemmas)
        self.context = replace(context, lemmas=tuple(renamed), hints=hints.terms)
        self.statement, self.hints, self.most_ideas = statement, hints, most_ideas
        self.prover = Prover(is_false=trials.refute) if trials else Prover()

    def derive(self, reach: Reach = Reach.LONG, explains: bool = True) -> Derivation:
        """The theorem rests on no more of the context than it needs. To explain a failure takes work of its own."""
        prover, context, statement = self.prover, self.context, self.statement
        theorem = prove_step(prover, context, statement.show, self.hints, self.most_ideas, reach)
        if theorem is None:
            gap = gaps.of_a_step(prover, context, statement, self.hints) if explains else gaps.UNEXPLAINED
            return Derivation(gap=gap, guesses=prover.guesses)
        offered = (given.theorem.rests_on for given in (*context.lemmas, *context.reserve, *context.citable))
        if any(theorem.rests_on & assumptions for assumptions in offered):
            theorem = needed(theorem)
        return Derivation(theorem, guesses=prover.guesses, ideas=prover.ideas)
