"""The verdict on a claim, from the decisions on its steps and on its conclusion."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from pacproofs.claims import attempts
from pacproofs.claims.ambiguity import ambiguity
from pacproofs.claims.cache import Cache, users_cache
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.corollary import from_the_library
from pacproofs.claims.derive import are_contradictory, gap_after_the_steps
from pacproofs.claims.ledger import ClaimLedger
from pacproofs.claims.results import result_of, with_verdict
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.decide.argument import Argument
from pacproofs.engine.decide.decision import Decision, decide
from pacproofs.engine.decide.derivation import lemma
from pacproofs.engine.decide.policy import VERIFY, Policy
from pacproofs.engine.evaluate.evaluation import Evaluation
from pacproofs.engine.search.effort import PROOF_CHECK
from pacproofs.engine.search.examine import Backing, examine
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Lemma
from pacproofs.errors import CutShort, InternalError
from pacproofs.report import ClaimResult, Result, Verdict

CONTRADICTION = "its premises and the definitions that it uses contradict each other"
_LIBRARY_RESULTS = WeakKeyDictionary[Claim, ClaimResult]()


def check_claim(claim: Claim, known: Mapping[Claim, Result], cache: Cache | None = None) -> ClaimResult:
    """`known` has the results of the claims and the definitions that this one names."""
    cut_short = any(isinstance(result, ClaimResult) and result.cut_short for result in map(known.get, claim.support))
    try:
        result, steps = _claim_and_steps(Check(claim, known, cache=cache))
    except CutShort as error:
        cut_short = True
        steps = [Result(id=step.id, verdict=Verdict.UNDECIDED, reason="it was not checked") for step in claim.steps]
        reason = f"its check was cut short, since {error}; run it again, or split the step"
        result = _refutation(claim) or Result(id=claim.id, verdict=Verdict.UNDECIDED, reason=reason)
    return ClaimResult(
        **dict(result),
        title=claim.table.title,
        model=claim.table.model,
        expect=_expected(claim),
        steps=steps,
        cut_short=cut_short,
    )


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
    result = _evaluate_definition(claim) if claim.is_definition else check.conclusion()
    return _unless_ambiguous(result, claim.statement, claim.table.given), steps


def _evaluate_definition(definition: Claim) -> Result:
    """A definition is never proved. Our tests search ours in full, so here a quick search will do for those."""
    if definition.is_trusted:
        return examine(definition.statement, PROOF_CHECK, Backing.THEOREM).as_result(definition.id)
    return examine(definition.statement).as_result(definition.id)


def _unless_ambiguous(result: Result, statement: Statement, declared: Iterable[str]) -> Result:
    if result.witness is None and (reason := ambiguity(statement, declared)):
        return Result(id=result.id, verdict=Verdict.UNDECIDED, reason=reason)
    return result


def _refutation(claim: Claim) -> Result | None:
    """A witness needs no prover."""
    with suppress(CutShort):
        evaluation = examine(claim.statement)
        if evaluation.witness:
            return evaluation.as_result(claim.id)
    return None


def check_library_theorem(claim: Claim, cache: Cache | None = None) -> ClaimResult:
    """What a library theorem cites may not itself lean on the library, or two claims could rest on each other."""

    def check() -> ClaimResult:
        known = {part: check_library_theorem(part, cache) for part in claim.support}
        return check_claim(replace(claim, library_theorems=tuple), known, cache)

    if claim not in _LIBRARY_RESULTS:
        result = replace(cache or users_cache(), without_library=True).through(claim, check)
        if result.cut_short:
            raise CutShort(f"the check of '{claim.id}' was stopped")
        _LIBRARY_RESULTS[claim] = result
    return _LIBRARY_RESULTS[claim]


class Check:
    """Goes through one claim's steps in order, and then its conclusion."""

    def __init__(
        self,
        claim: Claim,
        known: Mapping[Claim, Result],
        *,
        policy: Policy = VERIFY,
        cache: Cache | None = None,
        cross_checked: dict[Sequent, Evaluation] | None = None,
    ) -> None:
        """Proofs of one claim may share `cross_checked`, which has the evaluation of each step that was proved."""
        self.claim, self.policy, self.cache = claim, policy, cache
        self.cross_checked = {} if cross_checked is None else cross_checked
        self.ledger = ClaimLedger(claim.statement.model, known)
        self.results: dict[str, Result] = {}
        self.lemmas: dict[str, Lemma] = {}  # each step as a theorem, which may rest on nothing more than its own test

    def step(self, step: Step) -> Result:
        statement, citation = step.statement, step.table.assumed
        argument = Argument(
            self.ledger,
            attempts.for_a_step(self.ledger, self.claim, step, self.results, self.lemmas),
            citation,
            self.claim.table.scope,
            is_step=True,
            cross_checked=self.cross_checked,
        )
        decision = self._decide(step.id, statement, argument)
        result = self._result(step.id, decision, argument, step)

        # A step that gives no reason may stand on its evaluation. One that gives a reason must follow by it.
        if result.verdict.passes and step.is_reasoned and not citation and decision.strength is None:
            result = with_verdict(result, Verdict.UNDECIDED, self._why_not_derived(decision) + self._unproved(step))

        theorem = decision.derivation.theorem
        if theorem is None or decision.strength is None or citation or not result.verdict.passes:
            theorem = kernel.assume(self.ledger.evaluated(statement, result))
        self.results[step.id] = result
        self.lemmas[step.id] = lemma(theorem, statement, step.given)
        return result

    def conclusion(self) -> Result:
        """The verdict on the claim, once all of its steps have theirs."""
        claim = self.claim
        if claim.table.in_words:
            return self._unless_a_step_fails(
                Result(id=claim.id, verdict=Verdict.ASSUMED, reason=claim.table.assumed or "")
            )

        ways = attempts.for_the_conclusion(self.ledger, claim, self.lemmas)
        if theorems := claim.library_theorems():
            check_theorem = partial(check_library_theorem, cache=self.cache)
            ways += from_the_library(self.ledger, claim.statement, theorems, check_theorem)
        argument = Argument(self.ledger, ways, claim.table.assumed, claim.table.scope)
        decision = self._decide(claim.id, claim.statement, argument)

        # Our own definitions are true, so they contradict only premises that no case meets. A user's may be false.
        has_weak_theorem = decision.derivation.theorem is not None and decision.strength != Verdict.PROVED
        is_for_nothing = has_weak_theorem and are_contradictory(self.ledger, claim)
        if is_for_nothing:
            decision = self._decide(claim.id, claim.statement, replace(argument, attempts=()))

        result = self._unless_a_step_fails(self._result(claim.id, decision, argument, None))
        if result.verdict.passes and claim.steps and not claim.table.assumed and decision.strength is None:
            if is_for_nothing:
                reason = CONTRADICTION
            elif decision.derivation.theorem:
                reason = self._why_not_derived(decision)
            else:
                reason = str(gap_after_the_steps(self.ledger, claim))
            return with_verdict(result, Verdict.UNDECIDED, reason)
        return result

    def _decide(self, name: str, statement: Statement, argument: Argument) -> Decision:
        try:
            return decide(statement, argument, self.policy)
        except InternalError as error:
            raise InternalError(f"{self.claim.place}: claim '{self.claim.id}': '{name}': {error}") from None

    def _result(self, name: str, decision: Decision, argument: Argument, step: Step | None) -> Result:
        return result_of(name, decision, argument, step, [earlier.theorem for earlier in self.lemmas.values()])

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
