"""Asking the prover for the theorem of one statement, from given lemmas."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.decide import gaps
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.ledger import Ledger
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import BRIEF, FULL, ProofEffort
from pacproofs.engine.tactics.prover import Prover
from pacproofs.engine.tactics.variation import by_varying
from pacproofs.errors import Refused


@dataclass(frozen=True)
class Hints:
    """What the author of a step says about how it is proved."""

    rule: str | None = None
    on: Var | None = None  # the variable of an induction or a derivative
    terms: tuple[Term, ...] = ()


NO_HINTS = Hints()


def lemma(theorem: Theorem, statement: Statement, own: Sequence[tuple[Var, object]] = ()) -> Lemma:
    """The theorem, for use at any values of the statement's members and of a step's `own` variables.

    The claim's numbers stay as they are throughout its proof.
    """
    variables = (var for var, _ in (*statement.members, *own))
    return Lemma(theorem, tuple(dict.fromkeys(variables)))


def context_of(ledger: Ledger, premises: Sequence[Term], lemmas: Sequence[Lemma] = ()) -> Context:
    """What the prover may use: these premises and lemmas, and the facts of the model."""
    return Context(tuple(premises), tuple(lemmas), tuple(ledger.facts))


def derive(
    ledger: Ledger,
    statement: Statement,
    lemmas: Sequence[Lemma] = (),
    effort: ProofEffort = FULL,
    hints: Hints = NO_HINTS,
) -> Derivation:
    """Try the lemmas as they stand, and then with their members renamed to those of the statement."""
    as_given = _ask_the_prover(ledger, statement, lemmas, effort, hints)
    if as_given.theorem:
        return as_given
    renamed = [_with_member_renamed(given, statement) for given in lemmas]
    if renamed == list(lemmas):
        return as_given
    as_renamed = _ask_the_prover(ledger, statement, renamed, effort, hints)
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


def _ask_the_prover(
    ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma], effort: ProofEffort, hints: Hints
) -> Derivation:
    prover, goal = Prover(), statement.show
    context = replace(context_of(ledger, statement.sequent.premises, lemmas), hints=hints.terms)
    if hints.rule is None:
        theorem = prover.prove(context, goal, effort)
    elif hints.on:
        theorem = by_varying(hints.rule, prover, context, goal, hints.on)
    else:
        theorem = prover.prove_by(hints.rule, context, goal)
    if theorem:
        return Derivation(theorem, guesses=prover.guesses)
    gap = gaps.of_a_rule(hints.rule, prover, statement) if hints.rule else gaps.of_a_goal(prover, statement)
    return Derivation(gap=gap, guesses=prover.guesses)
