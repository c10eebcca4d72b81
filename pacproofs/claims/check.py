"""The verdict on a claim, from its theorems and from the evaluation of every statement in it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from pacproofs.claims.ambiguity import ambiguity
from pacproofs.claims.cache import Cache, users_cache
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.derive import (
    Derivation,
    are_contradictory,
    definitions,
    derive,
    derive_outright,
    derive_step,
    dimension,
    lemma,
    underived_premise,
)
from pacproofs.claims.held import Cited, derive_held
from pacproofs.claims.ledger import Ledger
from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Sequent
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Judge
from pacproofs.engine.evaluate.premises import meets_premises
from pacproofs.engine.search.examine import examine, has_counterexample
from pacproofs.engine.statement import Statement
from pacproofs.engine.tactics.context import Lemma
from pacproofs.engine.tactics.instances import ENCLOSE
from pacproofs.engine.tactics.prover import BRIEF, FULL, PLAIN, Effort
from pacproofs.errors import CutShort, InternalError
from pacproofs.report import ClaimResult, Result, Verdict

MOST_UNNAMED = 8
_SETTLED = WeakKeyDictionary[Claim, ClaimResult]()


def check_claim(claim: Claim, known: Mapping[Claim, Result], cache: Cache | None = None) -> ClaimResult:
    """`known` has the results of the claims and the definitions that this one names."""
    table = claim.table
    cut_short = any(isinstance(result, ClaimResult) and result.cut_short for result in map(known.get, claim.support))
    try:
        result, steps = _claim_and_steps(Check(claim, known, cache=cache))
    except CutShort as error:
        cut_short, reason = True, f"its check was cut short, since {error}; run it again, or split the step"
        steps = [Result(id=step.id, verdict=Verdict.UNDECIDED, reason="it was not checked") for step in claim.steps]
        result = _refutation(claim) or Result(id=claim.id, verdict=Verdict.UNDECIDED, reason=reason)
    # What we expect of our own learner is no demand on one that was swapped in.
    swapped = claim.is_built_in and claim.statement.model and claim.statement.model.python and not table.is_erratum
    expect = Verdict(table.expect) if table.expect and not swapped else None
    return ClaimResult(
        **dict(result), title=table.title, model=table.model, expect=expect, steps=steps, cut_short=cut_short
    )


def _claim_and_steps(check: "Check") -> tuple[Result, list[Result]]:
    claim = check.claim
    steps = [_unless_ambiguous(check.step(step), step.statement, step.table.given) for step in claim.steps]
    check.results.update((step.id, step) for step in steps)
    if claim.is_definition:
        result = examine(claim.id, claim.statement, quick=claim.is_trusted, derived=claim.is_trusted)
    else:
        result = check.conclusion()
    return _unless_ambiguous(result, claim.statement, claim.table.given), steps


def _unless_ambiguous(result: Result, statement: Statement, declared: Iterable[str]) -> Result:
    if result.witness is None and (reason := ambiguity(statement, declared)):
        return Result(id=result.id, verdict=Verdict.UNDECIDED, reason=reason)
    return result


def _refutation(claim: Claim) -> Result | None:
    """A witness needs no prover."""
    with suppress(CutShort):
        if (result := examine(claim.id, claim.statement)).witness:
            return result
    return None


def settled(claim: Claim, cache: Cache | None = None) -> ClaimResult:
    """The result of a held claim. What that cites must stand by itself, or two claims could rest on each other."""

    def check() -> ClaimResult:
        return check_claim(replace(claim, held=tuple), {part: settled(part, cache) for part in claim.support}, cache)

    if claim not in _SETTLED:
        result = replace(cache or users_cache(), alone=True).through(claim, check)
        if result.cut_short:
            raise CutShort(f"the check of '{claim.id}' was stopped")
        _SETTLED[claim] = result
    return _SETTLED[claim]


def from_held(
    ledger: Ledger,
    statement: Statement,
    held: Sequence[Claim],
    efforts: Sequence[Effort] = (BRIEF, FULL),
    result_of: Callable[[Claim], Result] = settled,
) -> Cited | None:
    """Only the theorems that turn out to be of use are checked, and entered in the ledger."""
    while cited := derive_held(statement, held, efforts):
        results = {claim: result_of(claim) for claim in cited.claims}
        weak = [
            c for c, result in results.items() if not result.verdict.is_derived and result.verdict != Verdict.ASSUMED
        ]
        if not weak:
            ledger.known = {**ledger.known, **results}
            for claim in cited.claims:
                ledger.citation(claim)
            return cited
        held = [claim for claim in held if claim not in weak]
    return None


class Check:
    """Goes through one claim's steps in order, and then its conclusion."""

    def __init__(
        self,
        claim: Claim,
        known: Mapping[Claim, Result],
        *,
        portable: bool = False,
        cache: Cache | None = None,
        cross_checked: dict[Sequent, Result] | None = None,
    ) -> None:
        """Proofs of one claim may share `cross_checked`, which has the evaluation of each step that was proved."""
        self.cross_checked = {} if cross_checked is None else cross_checked
        self.settled = partial(settled, cache=cache)
        self.claim, self.ledger, self.portable = claim, Ledger(claim.statement.model, known), portable
        self.results: dict[str, Result] = {}
        self.lemmas: dict[str, Lemma] = {}  # each step as a theorem, which may rest on nothing more than its own test
        self.named: list[Claim] = []  # the definitions that the steps so far have named

    def step(self, step: Step) -> Result:
        table, statement = step.table, step.statement
        # A step that gives no reason, and cannot be proved outright, is simply evaluated.
        reasoned = step.is_reasoned
        used = [self.lemmas[name] for name in table.uses if reasoned or self.results[name].verdict.is_derived]
        used += [] if reasoned else dimension(self.ledger, self.claim, statement)
        derivation = self.derivation(step, used)
        means = "by the claim that it cites" if step.cited else "from the definitions" if step.definitions else ""
        result = self.judged(step.id, statement, derivation, table.assumed, means, step)
        if result.verdict.passes and not table.assumed and reasoned and not self.holds(derivation, statement):
            result = _with(result, Verdict.UNDECIDED, self.hitch(derivation) + self.unused(step))
        theorem = derivation.theorem if result.verdict.passes and self.holds(derivation, statement) else None
        if theorem is None or table.assumed:
            theorem = kernel.assume(self.ledger.evaluated(statement, result))
        self.named += [found for found in step.definitions if found not in self.named]
        self.results[step.id], self.lemmas[step.id] = result, lemma(theorem, statement, step.given)
        return result

    def derivation(self, step: Step, used: Sequence[Lemma]) -> Derivation:
        """From what the step names; then with the earlier steps that it left out; and last with their definitions."""
        # Z3 is slow to give up among the formulas of a [[class]], so there a false step is looked for first.
        if (model := step.statement.model) and model.concepts.wording and has_counterexample(step.statement):
            return Derivation()
        first = derive_step(self.ledger, step, used)
        spare = [
            self.lemmas[name]
            for name, result in reversed(self.results.items())
            if result.verdict.is_derived and name not in step.table.uses
        ][:MOST_UNNAMED]
        earlier = [found for found in self.named if found not in step.definitions]
        if first.theorem or not spare or has_counterexample(step.statement):  # a false step is spared the long tries
            return first
        second = derive_step(self.ledger, step, [*used, *spare])
        # One that says what it uses is taken at its word, both for the definitions and for what is missing.
        if second.theorem or step.table.uses:
            return second if second.theorem else first
        if earlier:
            third = derive_step(self.ledger, step, [*used, *spare, *definitions(self.ledger, earlier)])
            if third.theorem:
                return third
        return replace(first, hitch=second.hitch)

    def unused(self, step: Step) -> str:
        """The earlier steps that were of no help to it."""
        names = [
            f"'{name}'"
            for name, result in self.results.items()
            if result.verdict in (Verdict.TESTED, Verdict.CHECKED) and name not in step.table.uses
        ]
        return f". It could not draw on what is not proved: {', '.join(names)}" if names else ""

    def conclusion(self) -> Result:
        claim, steps, assumed = self.claim, list(self.results.values()), self.claim.table.assumed
        found, derivation = Result(id=claim.id, verdict=Verdict.ASSUMED, reason=assumed or ""), Derivation()
        if not claim.table.in_words:
            derivation = self.from_steps() if steps else self.outright()
            means = "from its steps" * bool(steps)
            held, searched = () if derivation.theorem else claim.held(), None
            for effort in (BRIEF, FULL) if held else ():  # a witness costs less than the long try
                if cited := from_held(self.ledger, claim.statement, held, [effort], self.settled):
                    derivation, means, searched = Derivation(cited.theorem), f"from '{cited.claims[0].id}'", None
                    break
                if (searched := searched or self.judged(claim.id, claim.statement, derivation, assumed, means)).witness:
                    break
            # Our own definitions are true, so they contradict only premises that no case meets.
            is_sure = self.holds(derivation, claim.statement) == Verdict.PROVED
            if derivation.theorem and not is_sure and are_contradictory(self.ledger, claim):
                derivation = Derivation(hitch="its premises and the definitions that it uses contradict each other")
            elif steps and not derivation.theorem:
                derivation = Derivation(None, self.gap(), derivation.guesses)
            found = searched or self.judged(claim.id, claim.statement, derivation, assumed, means)
        if found.verdict == Verdict.REFUTED:
            return found
        if false := next((step for step in steps if step.verdict == Verdict.REFUTED), None):
            flawed = _with(found, Verdict.FLAWED, f"step '{false.id}' is false: {false.reason}")
            return flawed.model_copy(update={"witness": false.witness})
        if open_step := next((step for step in steps if not step.verdict.passes), None):
            return _with(found, Verdict.UNDECIDED, f"step '{open_step.id}': {open_step.reason}")
        if found.verdict.passes and steps and not assumed and not self.holds(derivation, claim.statement):
            return _with(found, Verdict.UNDECIDED, self.hitch(derivation))
        return found

    def outright(self) -> Derivation:
        statement = self.claim.statement
        return derive_outright(self.ledger, statement, dimension(self.ledger, self.claim, statement))

    def from_steps(self) -> Derivation:
        """Those that no other uses are mostly enough, and Z3 does better without the rest."""
        statement, used = self.claim.statement, {name for step in self.claim.steps for name in step.table.uses}
        if used:
            last = [found for name, found in self.lemmas.items() if name not in used]
            derivation = derive(self.ledger, statement, last, effort=PLAIN)
            if (strength := self.holds(derivation, statement)) and strength.is_derived:
                return derivation
        return derive(self.ledger, statement, list(self.lemmas.values()))

    def gap(self) -> str:
        return underived_premise(self.ledger, self.claim) or (
            "the steps were not shown to imply the claim; add the step that is missing"
        )

    def holds(self, derivation: Derivation, statement: Statement) -> Verdict | None:
        """How strong the theorem is. None if there is none, or it rests on what does not pass."""
        strength = derivation.theorem and self.ledger.strength(derivation.theorem, statement)
        return strength if strength and strength.passes else None

    def hitch(self, derivation: Derivation) -> str:
        support = self.ledger.support(derivation.theorem) if derivation.theorem else []
        failed = (f"it rests on '{r.id}', which is {r.verdict}" for r in support if not r.verdict.passes)
        return next(failed, derivation.hitch)

    def judged(
        self,
        name: str,
        statement: Statement,
        derivation: Derivation,
        assumed: str | None,
        means: str,
        step: Step | None = None,
    ) -> Result:
        """Every statement is evaluated, even a proved one."""
        strength, is_step = self.holds(derivation, statement), step is not None
        is_proved_step = is_step and strength == Verdict.PROVED
        needs_a_case = bool(strength and strength.is_derived) and not is_step
        meeting: list[Case] = []
        found = (is_proved_step and self.cross_checked.get(statement.sequent)) or examine(
            name,
            statement,
            scope=self.claim.table.scope,
            guesses=derivation.guesses,
            derived=bool(strength or assumed),
            may_be_out_of_reach=bool(assumed),
            quick=bool(strength and strength.is_derived and (is_step or strength == Verdict.PROVED)),
            portable=self.portable,
            may_be_vacuous=is_proved_step,
            meeting=meeting if needs_a_case else None,
        )
        if strength == Verdict.PROVED and found.witness:
            raise InternalError(
                f"{self.claim.place}: claim '{self.claim.id}': '{name}' was proved, yet it fails where "
                f"{'; '.join(found.witness.explanation)}. The fault is in pacproofs; no verdict is given"
            )
        if not found.verdict.passes:
            return found
        if is_proved_step:
            found = self.cross_checked[statement.sequent] = found.model_copy(update={"id": name})
        if assumed:
            return _with(found, Verdict.ASSUMED, assumed)
        if not derivation.theorem or not strength:
            return found
        if needs_a_case and not any(map(partial(meets_premises, Judge(statement)), meeting)):
            return _with(found, Verdict.UNDECIDED, "no case was shown to meet its premises, and those of its model")
        own = _applied(derivation.theorem, {lemma.theorem for lemma in self.lemmas.values()})["rules"]
        return self.derived(found, derivation.theorem, strength, _means(own, step, means))

    def derived(self, found: Result, theorem: Theorem, strength: Verdict, means: str) -> Result:
        support = self.ledger.support(theorem)
        weakest = [result for result in support if result.verdict == strength]
        applied = _applied(theorem, set())
        verdict, reason = strength, f"for all values, {means}"
        if strength == Verdict.CONDITIONAL:
            names = (f"'{name}'" for result in weakest for name in result.definitions or [result.id])
            reason += f", if the model meets {', '.join(dict.fromkeys(names))}"
        elif strength == Verdict.ASSUMED:
            reason = "; ".join(dict.fromkeys(result.reason for result in weakest))
        elif strength != Verdict.PROVED:
            verdict = strength if found.verdict == Verdict.CHECKED else Verdict.TESTED
            reason = f"{found.reason}; it rests on '{weakest[0].id}', which is {strength}"
        lists = {
            key: sorted(applied.get(key, set()).union(*(getattr(result, key) or () for result in support)))
            for key in ("facts", "rules", "definitions", "cites", "setting")
        }
        return _with(found, verdict, reason).model_copy(update=lists | ({} if strength.is_derived else {"facts": []}))


def _means(rules: set[str], step: Step | None, otherwise: str) -> str:
    """The reason that the author gave, if it served. Congruence is tried on every step, so it is named last."""
    if step and step.table.rule in rules:
        return f"by the rule {step.table.rule}"
    if otherwise and (not rules or not step or step.cited):
        return otherwise
    rule = min(rules - {"congruence"} or rules, default="")
    return f"by the rule {rule}" if rule else "by logic and algebra"


def _applied(theorem: Theorem, seen: set[Theorem]) -> dict[str, set[str]]:
    """The names of the rules and the facts in its proof, without those of the theorems already seen."""
    found: dict[str, set[str]] = {"rules": set(), "facts": set()}
    waiting = [theorem]
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            waiting += part.by.uses
            if part.by.rule is kernel.apply:
                found["rules"].add(part.by.arguments[0])
            elif part.by.rule in (kernel.fact, kernel.enclose):
                found["facts"].add(part.by.arguments[0] if part.by.rule is kernel.fact else ENCLOSE)
    return found


def _with(found: Result, verdict: Verdict, reason: str) -> Result:
    return found.model_copy(update={"verdict": verdict, "reason": reason})
