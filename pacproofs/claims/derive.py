"""Looking for the theorem of a step or a claim, and saying what was missing if there is none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import is_

from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.ledger import Ledger
from pacproofs.core.formula.shattering import VC
from pacproofs.core.formula.text import text
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import ADD, SUBTRACT
from pacproofs.core.logic.operators import AND, FALSE, IMPLIES, NOT, ONE, THE_SAMPLE, ZERO, call, conjuncts, equal
from pacproofs.core.logic.terms import Bind, Call, Term, Var
from pacproofs.engine.evaluate.case import Case, Run
from pacproofs.engine.evaluate.dimension import ends
from pacproofs.engine.search.examine import has_counterexample
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.prover import BRIEF, FULL, Effort, Prover
from pacproofs.engine.tactics.variation import by_varying
from pacproofs.errors import NoValue, Refused

MOST_QUOTED = 2
OF_A_COUNT = (call(NOT, equal(ONE, ZERO)), equal(ONE, ONE), ops.at_most(ONE, ONE))


@dataclass(frozen=True)
class Derivation:
    theorem: Theorem | None = None
    hitch: str = ""  # why there is none
    guesses: Sequence[Mapping[str, Fraction]] = field(default_factory=list)


def lemma(theorem: Theorem, statement: Statement, own: Sequence[tuple[Var, object]] = ()) -> Lemma:
    """The claim's numbers stay as they are through its proof. The members, and a step's own numbers, do not."""
    return Lemma(theorem, tuple(dict.fromkeys(var for var, _ in (*statement.members, *own))))


def derive(
    ledger: Ledger,
    statement: Statement,
    lemmas: Sequence[Lemma] = (),
    step: Step | None = None,
    effort: Effort | None = None,
) -> Derivation:
    found, renamed = _derive(ledger, statement, lemmas, step, effort), [_renamed(one, statement) for one in lemmas]
    if found.theorem or all(map(is_, lemmas, renamed)):
        return found
    second = _derive(ledger, statement, renamed, step, effort)
    return second if second.theorem else found


def derive_outright(ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma]) -> Derivation:
    """For a claim with no steps. The long try is not spent on one that a glance shows to be false."""
    found = derive(ledger, statement, lemmas, effort=BRIEF)
    if found.theorem or (statement.is_about_chance and not lemmas) or has_counterexample(statement):
        return found
    return derive(ledger, statement, lemmas)


def _renamed(found: Lemma, statement: Statement) -> Lemma:
    """With the statement's name for its member, since the laws of numbers do not reach under a quantifier."""
    ours = [var for var, _ in statement.members if var not in found.theorem.statement.free]
    for old in (var for var in found.variables if var not in statement.free):
        if len(alike := [var for var in ours if var.sort == old.sort]) == 1:
            with suppress(Refused):
                at = found.at({old: alike[0]})
                return Lemma(at.theorem, (*at.variables, alike[0]))
    return found


def _derive(
    ledger: Ledger, statement: Statement, lemmas: Sequence[Lemma], step: Step | None, effort: Effort | None
) -> Derivation:
    prover, goal, rule = Prover(), statement.show, step.table.rule if step else None
    context = Context(statement.sequent.premises, tuple(lemmas), tuple(ledger.facts), hints=step.terms if step else ())
    if step is None or rule is None:
        # With nothing known about them, probabilities are not worth a long try.
        effort = effort or (FULL if lemmas or step or not statement.is_about_chance else BRIEF)
        theorem = prover.prove(context, goal, effort)
        part = f"its part {statement.scope.text(prover.missing)}" if prover.missing else "it"
        return Derivation(theorem, f"{part} was not shown to follow from what it names", prover.guesses)
    theorem = by_varying(rule, prover, context, goal, step.on) if step.on else prover.prove_by(rule, context, goal)
    return Derivation(theorem, "" if theorem else f"the rule {rule} {_hitch(prover, statement)}", prover.guesses)


def _hitch(prover: Prover, statement: Statement) -> str:
    shown, parts = statement.scope.text, []
    if prover.concluded:
        gives = " and ".join(map(shown, list(dict.fromkeys(prover.concluded))[:MOST_QUOTED]))
        missing = prover.missing if prover.missing in conjuncts(statement.show) else statement.show
        parts.append(f"gives {gives}, but {shown(missing or statement.show)} was not shown to follow")
    if prover.unshown:
        parts.append(f"{'to give more it ' * bool(parts)}needs {shown(_tidy(prover.unshown[0]))}, which was not shown")
    return "; ".join(parts) or "fits no term of this step or of those that it uses; name them in 'terms'"


def _tidy(term: Term) -> Term:
    """A rule's condition as a person would write it: with no `1 != 0` from a count, and no `n - 1 + 1`."""
    if isinstance(term, Bind):
        return replace(term, over=_tidy(term.over), body=_tidy(term.body))
    if not isinstance(term, Call):
        return term
    args = tuple(map(_tidy, term.args))
    if term.op is AND:
        return ops.conjunction(*(arg for arg in args if arg not in OF_A_COUNT))
    if term.op is IMPLIES and args[0] in OF_A_COUNT:
        return args[1]
    if term.op is ADD and args[0].op is SUBTRACT and args[0].parts[1:] == args[1:] == (ONE,):
        return args[0].parts[0]
    return Call(term.op, args)


def derive_step(ledger: Ledger, step: Step, used: Sequence[Lemma]) -> Derivation:
    lemmas = [*used, *definitions(ledger, step.definitions)]
    if step.cited is None:
        return derive(ledger, step.statement, lemmas, step)
    cited = kernel.assume(assumption := ledger.citation(step.cited))
    for need in (need for need in assumption.needs if need not in ledger.facts):
        context = Context(need.statement.premises, tuple(lemmas), tuple(ledger.facts))
        if (proof := Prover().prove(context, need.statement.show)) is None:
            return Derivation(hitch=f"'{step.cited.id}' rests on {need.name}, which was not derived here")
        cited = kernel.discharge(cited, need, proof)
    try:
        instance = lemma(cited, step.cited.statement).at(step.substitution)
    except Refused as error:
        return Derivation(hitch=f"'{step.cited.id}' does not take these values: {error}")
    context, unmet = Context(step.statement.sequent.premises, tuple(lemmas), tuple(ledger.facts)), list[Term]()
    theorem = instance.theorem
    for premise in theorem.statement.premises:
        if premise not in context.premises and premise.free.isdisjoint(instance.variables):
            proof = Prover().prove(context, premise)
            theorem = kernel.cut(theorem, proof) if proof else theorem
            unmet += [] if proof else [premise]
    found = derive(ledger, step.statement, [*lemmas, Lemma(theorem, instance.variables)], step)
    if found.theorem:
        return found
    says = f"'{step.cited.id}' says {text(theorem.statement.show)}"
    hitch = f"it needs {text(unmet[0])}, which was not derived here" if unmet else "the step was not shown to follow"
    return Derivation(None, f"{says}, but {hitch}", found.guesses)


def definitions(ledger: Ledger, named: Sequence[Claim]) -> list[Lemma]:
    return [lemma(kernel.assume(ledger.definition(d)), d.statement, d.statement.declared) for d in named]


def dimension(ledger: Ledger, claim: Claim, statement: Statement) -> list[Lemma]:
    """What is known of vc(H), for a statement that speaks of it and gives no reason."""
    model = statement.model
    if model is None or VC not in statement.terms:
        return []
    with suppress(NoValue):
        if model.concepts.wording and (theorem := ends(Run.of(model, Case({}))).theorem):
            return [Lemma(theorem)]
    return [Lemma(kernel.assume(ledger.citation(known))) for known in claim.dimension]


def are_contradictory(ledger: Ledger, claim: Claim) -> bool:
    """From definitions that contradict its premises, a claim would follow for nothing."""
    lemmas = definitions(ledger, [found for found in claim.support if found.is_definition])
    context = Context(claim.statement.sequent.premises, tuple(lemmas), tuple(ledger.facts))
    return bool(lemmas) and Prover().prove(context, FALSE, BRIEF) is not None


def underived_premise(ledger: Ledger, claim: Claim) -> str | None:
    """Why a step could not be used, if it assumes more than the claim does."""
    context, tried = Context(claim.statement.sequent.premises, (), tuple(ledger.facts)), set(claim.statement.premises)
    for step in claim.steps:
        own = {THE_SAMPLE, *(var for var, _ in step.given)}
        for premise, written in zip(step.premises, step.table.assume or (), strict=True):
            # A premise about the step's own variables is a condition, like `when`.
            if not premise.free & own and premise not in tried and not Prover().prove(context, premise):
                return f"step '{step.id}' assumes {written}, which was not derived from the claim's premises"
            tried.add(premise)
    return None
