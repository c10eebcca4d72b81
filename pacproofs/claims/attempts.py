"""What to offer the prover, for each step and for the conclusion. A bad choice only loses a proof."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from pacproofs.claims.citations import Citation, read_citation
from pacproofs.claims.cited import cited_lemmas
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.corollary import ResultOf, from_the_library
from pacproofs.claims.derive import definitions, dimension, has_examples
from pacproofs.claims.ledger import ClaimLedger, hoped_for
from pacproofs.claims.suggestions import suggestions
from pacproofs.claims.unasked import Route, likely_routes
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.operators import SAMPLE_SIZE, THE_SAMPLE, conjuncts
from pacproofs.engine.decide.argument import Attempt, Cost, Derivation
from pacproofs.engine.decide.derivation import StepProof, context_of, derive, lemma, outright
from pacproofs.engine.decide.trials import Trials
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Context, Lemma
from pacproofs.engine.tactics.effort import Reach
from pacproofs.engine.tactics.step import LATEST_STEPS, NO_HINTS, Hints
from pacproofs.errors import Diagnostic, InputError
from pacproofs.report import Result

MOST_IDEAS = 2  # that are looked for in one link
MOST_LEMMAS_TRIED = 2  # of those that a failed step did not cite

ProofFrom = Callable[[tuple[str, ...]], tuple[StepProof, Diagnostic | None]]


@dataclass(frozen=True)
class Offer:
    """All that one point of a proof may draw on."""

    ledger: ClaimLedger
    claim: Claim
    theorems: Mapping[str, Theorem]  # of the earlier steps, each taken as true
    results: Mapping[str, Result]
    result_of: ResultOf  # checks a definition or a library theorem
    cases_of: Callable[[Statement], Sequence[Case]]  # on which the subgoals of a statement are tried

    def lemmas(self, names: Sequence[str]) -> list[Lemma]:
        """These steps, each for use at any values of its own variables."""
        steps = {step.id: step for step in self.claim.steps}
        return [lemma(self.theorems[name], steps[name].statement, steps[name].given, f"step {name}") for name in names]

    @property
    def derived(self) -> list[str]:
        return [name for name, result in self.results.items() if result.verdict.is_derived]

    def for_a_step(self, step: Step, is_hurried: bool = False) -> list[Attempt]:
        """The longer the ways, the more of the search comes before them."""
        is_one_link = len(conjuncts(step.statement.show)) == 1  # or else each link may need its own way
        usual, rare = (Reach.USUAL, Reach.RARE) if is_one_link else (Reach.SHORT, Reach.LONG)
        # A quick search costs less than any way does among the formulas of a [[class]].
        model = step.statement.model
        is_slow = model is not None and bool(model.given)
        costs = {Reach.QUICK: Cost.HIGH if is_slow else Cost.LOW}
        if not is_hurried:
            costs |= {usual: Cost.HIGH, rare: Cost.HIGHEST}
        proof = cache(partial(self._proof_of, step))
        *_, last = costs
        return [
            Attempt(partial(self._past_any_gaps, step, proof, reach, reach == last), cost)
            for reach, cost in costs.items()
        ]

    def _past_any_gaps(self, step: Step, proof: ProofFrom, reach: Reach, explains: bool) -> Derivation:
        """A step that follows from one that was not derived has no gap of its own. It is better off without that."""
        derived, every = tuple(self.derived), tuple(self.results)
        # One that gives no reason may stand on its own evaluation, which is better than to rest on another's.
        if derived == every or not step.is_reasoned:
            return self._derive(*proof(derived), reach, explains)
        from_every = self._derive(*proof(every), reach, explains)
        gaps = {assumption for name in every if name not in derived for assumption in self.theorems[name].rests_on}
        if from_every.theorem is None or gaps.isdisjoint(from_every.theorem.rests_on):
            return from_every
        from_the_derived = self._derive(*proof(derived), reach | Reach.QUICK, explains=False)
        return from_the_derived if from_the_derived.theorem else from_every

    def _proof_of(self, step: Step, steps: Sequence[str]) -> tuple[StepProof, Diagnostic | None]:
        """Its proof from these steps, and why a theorem that it cites cannot serve, if one cannot."""
        named = [name for name in step.table.uses if name in steps]
        context = self._context(step.statement, named, steps, step.definitions)
        citable, faults = self._citable(step.citations, step.statement, context)
        cited = tuple(citation.claim.id for citation in step.citations)
        hints = Hints(step.rule, step.on, step.terms, cited, _steps_unsaid(step))
        trials = Trials(step.statement, self.cases_of)
        return StepProof(replace(context, citable=citable), step.statement, hints, MOST_IDEAS, trials), next(
            iter(faults), None
        )

    def derive(
        self,
        statement: Statement,
        steps: Sequence[str],
        most_ideas: int = 0,
        reach: Reach = Reach.LONG,
        explains: bool = True,
    ) -> Derivation:
        """Derive a statement from just these steps and the definitions. A question's lemma counts as an idea."""
        context = self._context(statement, [], steps, [])
        citable, _ = self._citable([], statement, context) if most_ideas else ((), [])
        trials = Trials(statement, self.cases_of)
        proof = StepProof(replace(context, citable=citable), statement, NO_HINTS, most_ideas, trials)
        return self._derive(proof, None, reach, explains)

    def lemma_that_serves(self, step: Step) -> Claim | None:
        """A built-in theorem from which the step would follow, if it were cited."""
        cited = (self.claim.id, *step.table.cites)
        among = [other for other in self.claim.citable(step.statement) if other.id not in cited]
        table = step.table.model_copy(update={"uses": []})

        def by_citing(citation: Citation, offer: Offer) -> Derivation:
            proof, _ = offer._proof_of(replace(step, table=table, citations=(citation,), rule=None), [*self.results])
            derivation = proof.derive(Reach.GLANCE, explains=False)
            return derivation if citation.claim.id in derivation.ideas else Derivation()

        for citation in suggestions(step.statement, step.statement.show, among)[:MOST_LEMMAS_TRIED]:
            is_of_this_model = citation.claim.statement.model in (None, step.statement.model)
            if not by_citing(citation, self._on_trial([citation.claim], hoped_for)).theorem:
                continue
            # One about another model may rest on something that is not true of this one.
            if is_of_this_model or by_citing(citation, self._on_trial([citation.claim], self.result_of)).theorem:
                return citation.claim
        return None

    def _on_trial(self, theorems: Sequence[Claim], result_of: ResultOf) -> "Offer":
        """The same, with these theorems in a ledger of its own, which no verdict is taken from."""
        known = {**self.ledger.known, **{theorem: result_of(theorem) for theorem in theorems}}
        return replace(self, ledger=ClaimLedger(self.ledger.model, known))

    def _context(
        self, statement: Statement, named: Sequence[str], steps: Sequence[str], named_definitions: Sequence[Claim]
    ) -> Context:
        """What a step names is in play, and the rest is in reserve."""
        in_play = [*self.lemmas(named), *definitions(named_definitions), *dimension(self.ledger, self.claim, statement)]
        if SAMPLE_SIZE in statement.show.free or THE_SAMPLE in statement.show.free:
            in_play += has_examples(self.ledger, self.claim)
        reserve = self.lemmas([name for name in reversed(steps) if name not in named])
        reserve += definitions([other for other in self.claim.definitions() if other not in named_definitions])
        return replace(context_of(self.ledger, statement.sequent.premises, in_play), reserve=tuple(reserve))

    def _citable(
        self, own: Sequence[Citation], statement: Statement, context: Context
    ) -> tuple[tuple[Lemma, ...], list[Diagnostic]]:
        """The theorems that it cites, then the others that the proof may use; and why any of its own cannot serve."""
        citations: list[Citation] = list(own)
        for other in self.claim.lemmas:
            if all(citation.claim is not other for citation in own):
                with suppress(InputError):
                    citations.append(read_citation(other, {}, statement))
        citable, faults = list[Lemma](), list[Diagnostic]()
        # One about another model comes last, since the others may show what it took from that model.
        for citation in sorted(citations, key=lambda each: each.claim.statement.model not in (None, statement.model)):
            lemmas = cited_lemmas(self.ledger, citation, replace(context, citable=tuple(citable)), statement.show)
            if not isinstance(lemmas, Diagnostic):
                citable += lemmas
            elif citation in own:
                faults.append(lemmas)
        return tuple(citable), faults

    def _derive(self, proof: StepProof, fault: Diagnostic | None, reach: Reach, explains: bool) -> Derivation:
        derivation = proof.derive(reach, explains and not fault)
        if derivation.theorem:
            self.ledger.admit_definitions(derivation.theorem, self.claim.definitions(), self.result_of)
            return derivation
        return replace(derivation, gap=fault or derivation.gap)

    def _from_one_theorem(self, routes: Callable[[], Sequence[Route]], reach: Reach) -> Derivation:
        """To check a theorem takes time, so that is done only once it has been seen to serve."""
        for route in routes()[: None if reach is Reach.GLANCE else 1]:
            serves = self._on_trial(route.claims, hoped_for)._by_the_route(route, reach).theorem
            if serves and not self.ledger.admit(route.claims, self.result_of):
                derivation = self._by_the_route(route, reach)
                if derivation.theorem:
                    self.ledger.admit_definitions(derivation.theorem, self.claim.definitions(), self.result_of)
                    return derivation
        return Derivation()

    def _by_the_route(self, route: Route, reach: Reach) -> Derivation:
        statement, cited = self.claim.statement, route.citation.claim.id
        context = self._context(statement, [], [], [])
        context = replace(context, lemmas=(*context.lemmas, *route.lemmas(self.ledger)))
        citable, _ = self._citable([route.citation], statement, context)
        trials = Trials(statement, self.cases_of)
        proof = StepProof(replace(context, citable=citable), statement, Hints(cited=(cited,)), 1, trials)
        derivation = proof.derive(reach, explains=False) if citable else Derivation()
        return replace(derivation, library_theorem=cited if cited in derivation.ideas else None)

    def for_the_conclusion(self) -> list[Attempt]:
        """From the derived steps if it can be, since a theorem is no stronger than the weakest step that it uses."""
        claim, statement = self.claim, self.claim.statement
        if not claim.steps:
            attempts = outright(self.ledger, statement, dimension(self.ledger, claim, statement))
            if theorems := claim.library_theorems():
                attempts += from_the_library(self.ledger, statement, theorems, self.result_of)
            from_one = partial(self._from_one_theorem, cache(partial(likely_routes, claim)))
            return [
                *attempts,
                Attempt(partial(from_one, Reach.GLANCE), Cost.HIGH, explains=False),
                Attempt(partial(from_one, Reach.QUICK), Cost.HIGHEST, explains=False),
            ]
        derived, every = self.derived, [*self.results]
        if not all(result.verdict.passes for result in self.results.values()):
            return [
                Attempt(partial(self.derive, statement, every, 0, Reach.QUICK, explains=False))
            ]  # the claim is lost already
        attempts = (
            [Attempt(partial(self.derive, statement, derived, 0, Reach.SHORT, explains=False))]
            if derived != every
            else []
        )
        return [
            *attempts,
            Attempt(partial(self.derive, statement, every, MOST_IDEAS, Reach.QUICK, explains=False)),
            Attempt(partial(derive, self.ledger, statement, self.lemmas(every)), Cost.HIGH, explains=False),
            Attempt(partial(self.derive, statement, every, MOST_IDEAS, Reach.LONG), Cost.HIGHEST),
        ]


def _steps_unsaid(step: Step) -> int | None:
    """Prose seldom points to the steps that it uses, so where it names a definition the last few are meant."""
    if step.table.uses or (step.source is None and step.is_reasoned):
        return 0
    return LATEST_STEPS if step.definitions else None
