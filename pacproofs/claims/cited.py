"""The theorems that a citation gives to the prover."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pacproofs.claims.citations import Citation, Reading
from pacproofs.claims.claim import Claim
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.members import for_members
from pacproofs.core.logic.sorts import Sort
from pacproofs.core.logic.terms import Term, Var
from pacproofs.engine.tactics import citing
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import FULL
from pacproofs.engine.tactics.prover import Prover
from pacproofs.errors import Diagnostic, Refused

APART = -2  # a serial that no variable of a step has


def cited_lemmas(ledger: ClaimLedger, citation: Citation, context: Context, goal: Term) -> list[Lemma] | Diagnostic:
    """The claim at the values that the step gives and at their namesakes, and then with the rest left to be matched."""
    cited, lemmas = citation.claim, list[Lemma]()
    for reading in _likeliest(citation, goal):
        theorem = _in_this_model(ledger, cited, reading.members, context)
        if isinstance(theorem, Diagnostic):
            return theorem
        by_name = {**reading.namesakes, **reading.values}
        is_all_named = {var.name for var, _ in cited.statement.declared} <= {var.name for var in by_name}
        try:
            if is_all_named:
                lemmas.append(Lemma(kernel.instantiate(theorem, by_name) if by_name else theorem, name=cited.id))
            general = _at(Lemma(theorem, reading.variables, cited.id), reading.values)
        except Refused as error:
            cause = f"'{cited.id}' does not take these values: {error}"
            return Diagnostic("cited-values", cause, "change them in 'with'", {"cited": cited.id})
        if general.variables or not is_all_named:
            lemmas.append(general)
    return lemmas


def _likeliest(citation: Citation, goal: Term) -> Sequence[Reading]:
    """Of the sorts that a set of anything may be given, those at which the claim is most like the goal."""
    if len(citation.readings) == 1:
        return citation.readings

    def likeness(reading: Reading) -> float:
        statement = for_members(citation.claim.statement.sequent, reading.members)
        return max(likely.share for likely in citing.likely_values(statement, reading.variables, [goal], goal.free))

    shares = {reading: likeness(reading) for reading in citation.readings}
    close = [reading for reading, share in shares.items() if share >= citing.CLOSE * max(shares.values())]
    return sorted(close, key=shares.__getitem__, reverse=True)


def _at(general: Lemma, values: Mapping[Var, Term]) -> Lemma:
    """A variable that is left to be matched is kept apart from one of its name in the values, which is ours."""
    ours = frozenset[Var]().union(*(value.free for value in values.values()))
    left = [var for var in general.variables if var not in values and var in general.theorem.statement.free]
    apart = {var: Var(var.name, var.sort, APART) for var in left if var in ours}
    theorem = kernel.instantiate(general.theorem, {**values, **apart}) if values else general.theorem
    return replace(general, theorem=theorem, variables=tuple(apart.get(var, var) for var in left))


def _in_this_model(ledger: ClaimLedger, cited: Claim, members: Sort, context: Context) -> kernel.Theorem | Diagnostic:
    """The cited claim, once all that it took from another model is shown of this one."""
    assumption = ledger.citation(cited, members)
    theorem = kernel.assume(assumption)
    for need in assumption.needs:
        if need in ledger.facts:
            continue
        proof = Prover().prove(_supposing_only(need.statement.premises, context), need.statement.show, FULL)
        if proof is None or not proof.statement.covers(need.statement):
            cause = f"'{cited.id}' rests on {need.name}, which was not derived here"
            return Diagnostic("cited-model", cause, "show it in an earlier step", {"cited": cited.id})
        theorem = kernel.discharge(theorem, need, proof)
    return theorem


def _supposing_only(premises: tuple[Term, ...], context: Context) -> Context:
    """A step that rests on the claim's other premises is of no use then. Another cited theorem may be."""

    def is_usable(lemma: Lemma) -> bool:
        own = (premise for premise in lemma.theorem.statement.premises if premise.free.isdisjoint(lemma.variables))
        return lemma.is_definition or set(own) <= set(premises)

    lemmas, reserve = filter(is_usable, (*context.lemmas, *context.citable)), filter(is_usable, context.reserve)
    return replace(context, premises=premises, lemmas=tuple(lemmas), reserve=tuple(reserve))
