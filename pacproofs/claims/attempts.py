"""What to offer the prover, for each step and for the conclusion. A bad choice only loses a proof."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from pacproofs.claims.citations import Citation, read_citation
from pacproofs.claims.cited import cited_lemmas
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.corollary import ResultOf, from_the_library
from pacproofs.claims.derive import definitions, dimension
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.derivation import context_of, derive, derive_step, lemma, outright
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import PLAIN
from pacproofs.engine.tactics.step import NO_HINTS, Hints
from pacproofs.errors import Diagnostic, InputError
from pacproofs.report import Result

MOST_IDEAS = 2  # that are looked for in one link


@dataclass(frozen=True)
class Offer:
    """All that one point of a proof may draw on."""

    ledger: ClaimLedger
    claim: Claim
    theorems: Mapping[str, Theorem]  # of the earlier steps, each taken as true
    results: Mapping[str, Result]
    result_of: ResultOf  # checks a definition or a library theorem

    def lemmas(self, names: Sequence[str]) -> list[Lemma]:
        """These steps, each for use at any values of its own variables."""
        steps = {step.id: step for step in self.claim.steps}
        return [lemma(self.theorems[name], steps[name].statement, steps[name].given, f"step {name}") for name in names]

    def for_a_step(self, step: Step) -> list[Attempt]:
        # Z3 is slow to give up among the formulas of a [[class]], so there a false step is looked for first.
        model = step.statement.model
        return [Attempt(partial(self._derive_step, step), Cost.HIGH if model and model.given else Cost.LOW)]

    def _derive_step(self, step: Step) -> Derivation:
        derived = [name for name, result in self.results.items() if result.verdict.is_derived]
        # One that gives no reason may stand on its own evaluation, which is better than to rest on another's.
        named = [name for name in step.table.uses if name in (self.results if step.is_reasoned else derived)]
        context = self._context(step.statement, named, derived, step.definitions)
        citable, faults = self._citable(step, context)
        hints = Hints(step.rule, step.on, step.terms)
        derivation = self._derive(replace(context, citable=citable), step.statement, hints, MOST_IDEAS)
        return replace(derivation, gap=faults[0]) if faults and not derivation.theorem else derivation

    def by_bookkeeping(self, statement: Statement, steps: Sequence[str]) -> Derivation:
        """Derive the statement from these steps and the definitions, with no idea."""
        return self._derive(self._context(statement, [], steps, []), statement, NO_HINTS, 0)

    def _context(
        self, statement: Statement, named: Sequence[str], steps: Sequence[str], named_definitions: Sequence[Claim]
    ) -> Context:
        """What a step names is in play, and the rest is in reserve."""
        in_play = [*self.lemmas(named), *definitions(named_definitions), *dimension(self.ledger, self.claim, statement)]
        reserve = self.lemmas([name for name in reversed(steps) if name not in named])
        reserve += definitions([other for other in self.claim.definitions() if other not in named_definitions])
        return replace(context_of(self.ledger, statement.sequent.premises, in_play), reserve=tuple(reserve))

    def _citable(self, step: Step, context: Context) -> tuple[tuple[Lemma, ...], list[Diagnostic]]:
        """The theorems that it cites, then the others that the proof may use; and why any of its own cannot serve."""
        citations: list[Citation] = list(step.citations)
        for other in dict.fromkeys([*self.claim.lemmas]):
            if all(citation.claim is not other for citation in step.citations):
                with suppress(InputError):
                    citations.append(read_citation(other, {}, step.statement))
        citable, faults = list[Lemma](), list[Diagnostic]()
        for citation in citations:
            lemmas = cited_lemmas(self.ledger, citation, context, step.statement.show)
            if not isinstance(lemmas, Diagnostic):
                citable += lemmas
            elif citation in step.citations:
                faults.append(lemmas)
        return tuple(citable), faults

    def _derive(self, context: Context, statement: Statement, hints: Hints, most_ideas: int) -> Derivation:
        derivation = derive_step(context, statement, hints, most_ideas)
        if derivation.theorem:
            self.ledger.admit_definitions(derivation.theorem, self.claim.definitions(), self.result_of)
        return derivation

    def for_the_conclusion(self) -> list[Attempt]:
        """The steps that no other step uses are mostly enough, and Z3 does better without the rest."""
        claim, statement = self.claim, self.claim.statement
        if not claim.steps:
            attempts = outright(self.ledger, statement, dimension(self.ledger, claim, statement))
            if theorems := claim.library_theorems():
                attempts += from_the_library(self.ledger, statement, theorems, self.result_of)
            return attempts
        used = {name for step in claim.steps for name in step.table.uses}
        last_steps = self.lemmas([name for name in self.theorems if name not in used])
        return [
            Attempt(partial(self._only_if_derived, last_steps), explains=False),
            Attempt(partial(derive, self.ledger, statement, self.lemmas([*self.theorems]))),
            Attempt(partial(self.by_bookkeeping, statement, [*self.theorems])),
        ]

    def _only_if_derived(self, lemmas: Sequence[Lemma]) -> Derivation:
        """A weaker theorem is dropped, since the other steps may give a stronger one."""
        derivation = derive(self.ledger, self.claim.statement, lemmas, PLAIN)
        if derivation.theorem and self.ledger.strength(derivation.theorem, self.claim.statement).is_derived:
            return derivation
        return Derivation()
