"""The verdict on a claim, from the decisions on its steps and on its conclusion."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from pacproofs.claims import certificates
from pacproofs.claims.ambiguity import ambiguity
from pacproofs.claims.cache import NO_CACHE, Cache, users_cache
from pacproofs.claims.certificates import NO_CERTIFICATES, CertificateFile
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.ledger import FOR_MEMBERS, ClaimLedger, name_of, standings_of_a_step
from pacproofs.claims.results import ideas_of, result_of, with_verdict
from pacproofs.claims.saved_steps import SavedSteps
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.members import sort_of_members
from pacproofs.core.logic.sequent import Assumption, Sequent
from pacproofs.core.logic.sorts import MEMBER
from pacproofs.engine.decide.argument import Argument, Attempt
from pacproofs.engine.decide.certificate import Certificate, Grounds
from pacproofs.engine.decide.decision import Decision, decide
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.statement import Statement
from pacproofs.errors import CutShort, InternalError, Refused
from pacproofs.report import ClaimResult, Result, Verdict

if TYPE_CHECKING:
    from pacproofs.claims.attempts import Offer

CONTRADICTION = "its premises and the definitions that it uses contradict each other"
REASONS_OF_A_STEP = {"uses", "rule", "on", "terms", "definitions", "cite", "substitution", "assumed"}
# What uses a false step is slow to fail, so --watch shows the step at once.
FALSE_STEPS = logging.Logger("false steps")
_LIBRARY_RESULTS = WeakKeyDictionary[Claim, dict[Policy, ClaimResult]]()


class CertifiedResult(ClaimResult):
    """Under a policy that certifies, a result comes with the certificates of the claim and of its steps."""

    certificates: dict[str, Certificate]


def check_claim(
    claim: Claim, known: Mapping[Claim, Result], cache: Cache | None = None, policy: Policy = VERIFY
) -> ClaimResult:
    """`known` has the results of the claims and the definitions that this one names."""
    cut_short = any(isinstance(result, ClaimResult) and result.cut_short for result in map(known.get, claim.support))
    stored = certificates.certificates_for(claim) if policy.replays else NO_CERTIFICATES
    # The steps of our own claims are quick to replay, and seldom edited.
    saved = SavedSteps(claim, cache, policy) if cache and not cut_short and not claim.is_built_in else None
    check = Check(claim, known, policy=policy, cache=cache, stored=stored, saved=saved)
    try:
        result, steps = _claim_and_steps(check)
    except CutShort as error:
        cut_short = True
        steps = [Result(id=step.id, verdict=Verdict.UNDECIDED, reason="it was not checked") for step in claim.steps]
        reason = f"its check was cut short, since {error}; run it again, or split the step"
        result = _refutation(claim) or Result(id=claim.id, verdict=Verdict.UNDECIDED, reason=reason)
    claim_result = ClaimResult(
        **dict(result),
        title=claim.table.title,
        model=claim.table.model,
        expect=_expected(claim),
        steps=steps,
        cut_short=cut_short,
    )
    return CertifiedResult(**dict(claim_result), certificates=check.certificates) if policy.certifies else claim_result


def _expected(claim: Claim) -> Verdict | None:
    """What we expect of our own learner is no demand on one that was swapped in."""
    model = claim.statement.model
    has_user_code = model is not None and model.has_user_code
    if claim.table.expect is None or (claim.is_built_in and has_user_code and not claim.table.is_erratum):
        return None
    return Verdict(claim.table.expect)


def _claim_and_steps(check: "Check") -> tuple[Result, list[Result]]:
    claim = check.claim
    steps = [_unless_ambiguous(check.step(step), step.statement, step.table.given) for step in claim.steps]
    check.results.update((step.id, step) for step in steps)
    result = _evaluate_definition(claim, check.policy) if claim.is_definition else check.conclusion()
    return _unless_ambiguous(result, claim.statement, claim.table.given), steps


def _evaluate_definition(definition: Claim, policy: Policy) -> Result:
    """A definition is never proved. Our tests search ours in full, so here a quick search will do for those."""
    if definition.is_trusted and not policy.cross_checks_replays:
        return Result(id=definition.id, verdict=Verdict.ASSUMED, reason="it is one of the built-in definitions")

    from pacproofs.engine.search.effort import PROOF_CHECK
    from pacproofs.engine.search.examine import Backing, examine

    if definition.is_trusted:
        return examine(definition.statement, PROOF_CHECK, Backing.THEOREM).as_result(definition.id)
    return examine(definition.statement).as_result(definition.id)


def _unless_ambiguous(result: Result, statement: Statement, declared: Iterable[str]) -> Result:
    if result.witness is None and (reason := ambiguity(statement, declared)):
        return Result(id=result.id, verdict=Verdict.UNDECIDED, reason=reason)
    return result


def _refutation(claim: Claim) -> Result | None:
    """A witness needs no prover."""
    from pacproofs.engine.search.examine import examine

    with suppress(CutShort):
        evaluation = examine(claim.statement)
        if evaluation.witness:
            return evaluation.as_result(claim.id)
    return None


def check_library_theorem(claim: Claim, cache: Cache | None = None, policy: Policy = VERIFY) -> ClaimResult:
    """What a library theorem cites may not itself lean on the library, or two claims could rest on each other."""
    cache = replace(cache or users_cache(), without_library=True)

    def check() -> ClaimResult:
        known = {part: check_library_theorem(part, cache, policy) for part in claim.support}
        return check_claim(replace(claim, library_theorems=tuple, unasked=tuple), known, cache, policy)

    results = _LIBRARY_RESULTS.setdefault(claim, {})
    if policy not in results:
        result = cache.through(claim, policy, check)
        if result.cut_short:
            raise CutShort(f"the check of '{claim.id}' was stopped")
        results[policy] = result
    return results[policy]


class Check:
    """Goes through one claim's steps in order, and then its conclusion.

    It loads the tactics and the search only when it comes to need them.
    """

    def __init__(
        self,
        claim: Claim,
        known: Mapping[Claim, Result],
        *,
        policy: Policy = VERIFY,
        cache: Cache | None = None,
        stored: CertificateFile = NO_CERTIFICATES,
        saved: SavedSteps | None = None,
        cross_checked: dict[Sequent, Evaluation] | None = None,
    ) -> None:
        """Proofs of one claim may share `cross_checked`, which has the evaluation of each step that was proved."""
        self.claim, self.policy, self.stored = claim, policy, stored
        self.saved = saved or SavedSteps(claim, NO_CACHE, policy)
        self.check_theorem = partial(check_library_theorem, cache=cache, policy=policy)
        self.cross_checked = {} if cross_checked is None else cross_checked
        self.ledger = ClaimLedger(claim.statement.model, known)
        self.results: dict[str, Result] = {}
        self.theorems: dict[str, Theorem] = {}  # each step, taken as true. The ledger knows what that is worth
        self.proofs: dict[str, Theorem] = {}  # of the steps that were derived here
        self.certificates: dict[str, Certificate] = {}  # those that served
        self.long_failures = 0  # steps for which neither a proof nor a quick counterexample was found

    def step(self, step: Step) -> Result:
        if saved := self.saved.read(step):
            result, standings = saved.result, saved.standings
        else:
            result = self._check_step(step)
            proof = self.proofs.get(step.id)
            standings = standings_of_a_step(result, self.ledger.support(proof) if proof else None)
            self.saved.write(step, result, standings, proof)
        if result.witness:
            FALSE_STEPS.info(
                "%s: step '%s' is false: %s", self.claim.id, step.id, "; ".join(result.witness.explanation)
            )
        assumption = self.ledger.step(step, standings)
        self.saved.note(assumption, step, standings)
        self.results[step.id] = result
        self.theorems[step.id] = kernel.assume(assumption)
        return result

    def _check_step(self, step: Step) -> Result:
        citation, is_given_up = step.table.assumed, self._has_given_up()
        argument = Argument(
            self.ledger,
            () if is_given_up else self._attempts(step),
            citation,
            self.claim.table.scope,
            is_step=True,
            is_hurried=self._is_hurried(),
            cross_checked=self.cross_checked,
            grounds=self._grounds(step),
        )
        decision = self._decide(step, argument)
        result = result_of(self.claim, step, decision, argument)
        if is_given_up and not result.witness:
            reason = f"no proof was looked for, since {self.policy.most_unproved} steps before it are not proved"
            return Result(id=step.id, verdict=Verdict.UNDECIDED, reason=reason)
        self.long_failures += decision.derivation.gap is not None or len(decision.derivation.ideas) > 1
        doubt = decision.doubt
        # What the prover lacked tells the author more than why the search found too few cases.
        if decision.derivation.gap and doubt and doubt.code != "no-value" and not citation:
            gap = self._gap(step, decision)
            return result.model_copy(update={"gap": gap, "reason": f"{gap}. Nor was it tested: {doubt.cause}"})
        if not result.verdict.passes or citation:
            return result
        ideas = decision.derivation.ideas
        if len(ideas) > self.policy.most_ideas:
            reason = f"it is too long, since it takes {' and '.join(ideas)}; give each a step of its own"
            return Result(id=step.id, verdict=Verdict.UNDECIDED, reason=reason, ideas=list(ideas), is_too_long=True)
        if decision.derivation.theorem and decision.strength:
            self.proofs[step.id] = decision.derivation.theorem
            return result.model_copy(update={"ideas": ideas_of(self.claim, step, decision)})
        gap = self._gap(step, decision)
        theorem = decision.derivation.theorem
        failed = (
            [standing for standing in self.ledger.support(theorem) if not standing.verdict.passes] if theorem else []
        )
        is_too_long = bool(failed) and all(standing.is_too_long for standing in failed)
        result = result.model_copy(update={"gap": gap, "is_too_long": is_too_long})
        # One that gives no reason may stand on its evaluation.
        return with_verdict(result, Verdict.UNDECIDED, gap + self._unproved(step)) if step.is_reasoned else result

    def _gap(self, step: Step, decision: Decision) -> str:
        """What a step lacks, and a lemma that would close the gap."""
        sentences = [self._why_not_derived(decision)]
        if decision.derivation.theorem is None and (lemma := self.offer().lemma_that_serves(step)):
            title = f" ({lemma.table.title})" if lemma.table.title else ""
            how = f"write [{lemma.id}] before it" if step.source else f'add cite = "{lemma.id}"'
            sentences.append(f"It follows from '{lemma.id}'{title}: {how}")
        return ". ".join([*sentences, *(f"Also, {hint}" for hint in step.unread_hints)])

    def _is_hurried(self) -> bool:
        return self.policy.patience is not None and self.long_failures >= self.policy.patience

    def _has_given_up(self) -> bool:
        unproved = [result for result in self.results.values() if not (result.verdict.is_derived or result.witness)]
        return self.policy.most_unproved is not None and len(unproved) >= self.policy.most_unproved

    def conclusion(self) -> Result:
        """The verdict on the claim, once all of its steps have theirs."""
        claim = self.claim
        if claim.table.in_words:
            return self._unless_a_step_fails(
                Result(id=claim.id, verdict=Verdict.ASSUMED, reason=claim.table.assumed or "")
            )

        citation, scope = claim.table.assumed, claim.table.scope
        argument = Argument(self.ledger, self._attempts(None), citation, scope, grounds=self._grounds(None))
        decision = self._decide(None, argument)

        # Our own definitions are true, so they contradict only premises that no case meets. A user's may be false.
        has_weak_theorem = decision.derivation.theorem is not None and decision.strength != Verdict.PROVED
        is_for_nothing = has_weak_theorem and self._definitions_contradict_the_premises()
        if is_for_nothing:
            decision = self._decide(None, replace(argument, attempts=(), grounds=None))

        result = self._unless_a_step_fails(result_of(claim, None, decision, argument))
        if result.verdict.passes and claim.steps and not citation and decision.strength is None:
            reason = CONTRADICTION if is_for_nothing else self._why_not_concluded(decision)
            return with_verdict(result, Verdict.UNDECIDED, reason)
        return result

    def offer(self) -> "Offer":
        """What the prover may draw on, after the steps that have been checked."""
        from pacproofs.claims.attempts import Offer

        return Offer(self.ledger, self.claim, self.theorems, self.results, self.check_theorem, self._telling_cases)

    def _telling_cases(self, statement: Statement) -> Sequence[Case]:
        from pacproofs.engine.decide.order import quick_check

        return quick_check(statement, self.claim.table.scope, self.cross_checked).telling_cases

    def _attempts(self, step: Step | None) -> Iterator[Attempt]:
        yield from self.offer().for_a_step(step, self._is_hurried()) if step else self.offer().for_the_conclusion()

    def _grounds(self, step: Step | None) -> Grounds:
        if step:
            reasons = step.table.model_dump_json(include=REASONS_OF_A_STEP, exclude_defaults=True)
        else:
            reasons = "its steps" if self.claim.steps else ""
        stored = self.stored.get(certificates.name_of(self.claim, step))
        return Grounds(reasons, self._assumption_called, self.claim.table.scope, stored)

    def _assumption_called(self, name: str) -> Assumption:
        """A certificate may rest on a fact or a definition of the model, an earlier step, or a claim in reach."""
        for assumption in (*self.ledger.facts, *(theorem.by.arguments[0] for theorem in self.theorems.values())):
            if assumption.name == name:
                return assumption
        members = sort_of_members(name.partition(FOR_MEMBERS)[2]) or MEMBER
        for part in self.claim.support:
            if name_of(part, members) == name:
                return self.ledger.definition(part) if part.is_definition else self.ledger.citation(part, members)
        for definition in self.claim.definitions():
            if name_of(definition) == name:
                return self.ledger.admit_definition(definition, self.check_theorem)
        for theorem in self.claim.library_theorems():
            if name_of(theorem) == name and not self.ledger.admit([theorem], self.check_theorem):
                return self.ledger.citation(theorem)
        for theorem in self.claim.unasked():
            if name_of(theorem, members) == name and not self.ledger.admit([theorem], self.check_theorem):
                return self.ledger.citation(theorem, members)
        raise Refused(f"it may not use {name}")

    def _decide(self, step: Step | None, argument: Argument) -> Decision:
        subject = step or self.claim
        try:
            decision = decide(subject.statement, argument, self.policy)
        except InternalError as error:
            raise InternalError(f"{self.claim.place}: claim '{self.claim.id}': '{subject.id}': {error}") from None
        if decision.certificate:
            self.certificates[certificates.name_of(self.claim, step)] = decision.certificate
        return decision

    def _definitions_contradict_the_premises(self) -> bool:
        used = {name for result in self.results.values() for name in result.definitions}
        definitions = [part for part in self.claim.definitions() if part.id in used or part in self.ledger.known]
        if not definitions:
            return False
        from pacproofs.claims.derive import are_contradictory

        return are_contradictory(self.ledger, self.claim, definitions)

    def _why_not_concluded(self, decision: Decision) -> str:
        from pacproofs.claims.derive import gap_after_the_steps

        if decision.derivation.theorem:
            return self._why_not_derived(decision)
        return str(gap_after_the_steps(self.ledger, self.claim, decision.derivation.gap))

    def _unless_a_step_fails(self, result: Result) -> Result:
        """A claim that is itself refuted says so. Otherwise a false step makes it flawed, and an open one undecided."""
        if result.verdict == Verdict.REFUTED:
            return result
        for step in self.results.values():
            if step.verdict == Verdict.REFUTED:
                flawed = with_verdict(result, Verdict.FLAWED, f"step '{step.id}' is false: {step.reason}")
                return flawed.model_copy(update={"witness": step.witness})
        for step in self.results.values():
            if not step.verdict.passes:
                return with_verdict(result, Verdict.UNDECIDED, f"step '{step.id}': {step.reason}")
        return result

    def _why_not_derived(self, decision: Decision) -> str:
        theorem = decision.derivation.theorem
        for standing in self.ledger.support(theorem) if theorem else ():
            if not standing.verdict.passes:
                return f"it rests on '{standing.id}', which is {standing.verdict}"
        return str(decision.derivation.gap)

    def _unproved(self, step: Step) -> str:
        """A sentence that names the earlier steps which were of no help to this one, since they are not proved."""
        names = [
            f"'{name}'"
            for name, result in self.results.items()
            if result.verdict in (Verdict.TESTED, Verdict.CHECKED) and name not in step.table.uses
        ]
        return f". It could not draw on what is not proved: {', '.join(names)}" if names else ""
