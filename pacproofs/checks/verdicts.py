"""The verdict on a claim, from its proof and from the evaluation of every statement in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pacproofs.checks.examine import examine
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.statement import Statement
from pacproofs.errors import InternalError
from pacproofs.formula.text import text
from pacproofs.formula.tree import FALSE, SAMPLE, Formula, Name
from pacproofs.models import MODELS
from pacproofs.prover.kernel import prove
from pacproofs.prover.sequent import Sequent
from pacproofs.prover.solver import EFFORTS, Answer
from pacproofs.prover.tactics import prove_by
from pacproofs.report import ClaimResult, Result, Verdict, weakest

Known = Mapping[Claim, ClaimResult]


@dataclass(frozen=True)
class Derivation:
    """What the prover made of a statement, and what it took as true."""

    answer: Answer
    support: Sequence[Result] = ()
    cites: list[str] = field(default_factory=list)
    hitch: str = ""  # why a rule did not do it
    means: str = "by logic and algebra"

    @property
    def strength(self) -> Verdict | None:
        """It is no stronger than its support. None if it does not follow, or follows from what does not pass."""
        verdict = weakest(result.verdict for result in self.support)
        return verdict if self.answer.follows and verdict.passes else None


def sequent(statement: Statement, own: Sequence[tuple[Name, Formula | None]] = ()) -> Sequent:
    """The claim's numbers stay fixed through its proof. The members, and a step's own numbers, do not."""
    numbers = [(name, None) for name, over in own if over is None]
    return Sequent.of([*numbers, *statement.members], statement.premises, statement.show)


def check_claim(claim: Claim, known: Known) -> ClaimResult:
    """`known` has the results of the claims and the definitions that this one names."""
    table, steps = claim.table, dict[str, Result]()
    for step in claim.steps:
        steps[step.id] = check_step(claim, step, steps, known)
    result = examine(claim.id, claim.statement) if claim.is_definition else _conclude(claim, list(steps.values()))
    expect = Verdict(table.expect) if table.expect else None
    return ClaimResult(**dict(result), title=table.title, model=table.model, expect=expect, steps=list(steps.values()))


def derive_step(claim: Claim, step: Step, earlier: Mapping[str, Result], known: Known) -> Derivation:
    statement, goal, table = step.statement, sequent(step.statement, step.given), step.table
    by_id = {other.id: other for other in claim.steps}
    # A step that gives no reason, and cannot be proved outright, is simply evaluated.
    reasoned = step.cited or table.rule or step.definitions
    used = [name for name in table.uses if reasoned or earlier[name].verdict == Verdict.PROVED]
    facts = [sequent(by_id[name].statement, by_id[name].given) for name in used]
    facts += [sequent(definition.statement) for definition in step.definitions]
    support = [*(earlier[name] for name in used), *(_granted(found, known[found]) for found in step.definitions)]
    if step.cited:
        facts.append(sequent(step.cited.statement).at(step.substitution))
        support.append(known[step.cited])
    if table.rule:
        answer, hitch = prove_by(table.rule, statement.model, goal, facts)
    else:
        answer = prove(statement.model, goal, facts, _efforts(statement, bool(facts)))
        hitch = "it was not shown to follow from what it names" if reasoned else ""
    if step.cited and not answer.follows:
        hitch = _unmet_premise(step, goal, facts) or hitch
    derivation = Derivation(answer, support, [step.cited.id] if step.cited else [], hitch)
    if step.cited or step.definitions:
        return replace(derivation, means="by the claim that it cites" if step.cited else "from the definitions")
    return derivation


def _granted(definition: Claim, result: Result) -> Result:
    """A definition that evaluation bears out counts as true. Of a learner that was swapped in, it is only a test."""
    model = definition.statement.model
    assert model is not None
    swapped = model.name in MODELS and model is not MODELS[model.name]
    verdict = result.verdict if swapped or not result.verdict.passes else Verdict.PROVED
    return Result(id=definition.id, verdict=verdict, reason=result.reason, definitions=[definition.id])


def check_step(
    claim: Claim, step: Step, earlier: Mapping[str, Result], known: Known, *, portable: bool = False
) -> Result:
    derivation, assumed = derive_step(claim, step, earlier, known), step.table.assumed
    strength = derivation.strength
    found = examine(
        step.id,
        step.statement,
        scope=claim.table.scope,
        guesses=derivation.answer.guesses,
        derived=bool(strength or assumed),
        may_be_out_of_reach=bool(assumed),
        quick=strength == Verdict.PROVED,
        portable=portable,
    )
    _cross_check(claim, found, strength)
    if not found.verdict.passes:
        return found
    if assumed:
        return _with(found, Verdict.ASSUMED, assumed)
    if step.cited and not derivation.answer.follows:
        return _with(found, Verdict.UNDECIDED, derivation.hitch)
    if step.cited and not known[step.cited].verdict.passes:
        return _with(found, Verdict.UNDECIDED, f"it cites '{step.cited.id}', which is {known[step.cited].verdict}")
    if strength:
        return _derived(found, derivation, strength)
    failed = [f"it rests on '{r.id}', which is {r.verdict}" for r in derivation.support if not r.verdict.passes]
    hitch = failed[0] if derivation.answer.follows else derivation.hitch
    return _with(found, found.verdict, f"{found.reason}; {hitch}") if hitch else found


def _efforts(statement: Statement, has_facts: bool) -> Sequence[int]:
    """With nothing known about them, probabilities are not worth a long try."""
    return EFFORTS if has_facts or not statement.is_about_masses else EFFORTS[:1]


def _cross_check(claim: Claim, found: Result, strength: Verdict | None) -> None:
    if strength == Verdict.PROVED and found.witness:
        raise InternalError(
            f"{claim.place}: claim '{claim.id}': '{found.id}' was proved, yet it fails where "
            f"{'; '.join(found.witness.explanation)}. The fault is in a definition or in pacproofs; no verdict is given"
        )


def _conclude(claim: Claim, steps: list[Result]) -> Result:
    statement, assumed = claim.statement, claim.table.assumed
    found, derivation, gap = Result(id=claim.id, verdict=Verdict.ASSUMED, reason=""), Derivation(Answer(False)), None
    if not claim.table.in_words:
        derivation = derive_claim(claim, steps)
        gap = _gap(claim, derivation.answer) if steps and not assumed else None
        strength = None if gap else derivation.strength
        found = examine(
            claim.id,
            statement,
            scope=claim.table.scope,
            guesses=derivation.answer.guesses,
            derived=bool(strength or assumed),
            may_be_out_of_reach=bool(assumed),
        )
        _cross_check(claim, found, strength)
    if found.verdict == Verdict.REFUTED:
        return found
    if false := next((step for step in steps if step.verdict == Verdict.REFUTED), None):
        flawed = _with(found, Verdict.FLAWED, f"step '{false.id}' is false: {false.reason}")
        return flawed.model_copy(update={"witness": false.witness})
    if open_step := next((step for step in steps if not step.verdict.passes), None):
        return _with(found, Verdict.UNDECIDED, f"step '{open_step.id}': {open_step.reason}")
    if not found.verdict.passes:
        return found
    if assumed or gap:
        return _with(found, Verdict.ASSUMED if assumed else Verdict.UNDECIDED, assumed or gap or "")
    return _derived(found, derivation, derivation.strength) if derivation.strength else found


def derive_claim(claim: Claim, steps: Sequence[Result]) -> Derivation:
    statement, facts = claim.statement, [sequent(step.statement, step.given) for step in claim.steps]
    answer = prove(statement.model, sequent(statement), facts, _efforts(statement, bool(facts)))
    return Derivation(answer, steps, means="from its steps") if steps else Derivation(answer)


def _gap(claim: Claim, answer: Answer) -> str | None:
    """Why the steps do not make a proof of the claim, if they do not."""
    statement = claim.statement
    premises = replace(sequent(statement), show=FALSE)
    definitions = [sequent(found.statement) for found in claim.support if found.is_definition]
    if definitions and prove(statement.model, premises, definitions, EFFORTS[:1]).follows:
        return "its premises and the definitions that it uses contradict each other"
    derived = set(statement.premises)
    for step in claim.steps:
        own = {SAMPLE, *(name for name, _ in step.given)}
        for premise, written in zip(step.premises, step.table.assume or (), strict=True):
            # A premise about the step's own variables is a condition, like `when`.
            if not premise.free & own and premise not in derived:
                if not prove(statement.model, Sequent.of(statement.members, statement.premises, premise), []).follows:
                    return f"step '{step.id}' assumes {written}, which was not derived from the claim's premises"
                derived.add(premise)
    return None if answer.follows else "the steps were not shown to imply the claim; add the step that is missing"


def _unmet_premise(step: Step, goal: Sequent, facts: list[Sequent]) -> str | None:
    assert step.cited is not None
    for premise in facts[-1].premises:
        if (
            SAMPLE not in premise.free
            and not prove(step.statement.model, replace(goal, show=premise), facts[:-1]).follows
        ):
            return f"'{step.cited.id}' needs {text(premise)}, which was not derived here"
    return None


def _with(found: Result, verdict: Verdict, reason: str) -> Result:
    return found.model_copy(update={"verdict": verdict, "reason": reason})


def _derived(found: Result, derivation: Derivation, strength: Verdict) -> Result:
    support, answer = derivation.support, derivation.answer
    verdict, reason = strength, found.reason
    if strength == Verdict.PROVED:
        means = [f"by the rule {rule}" for rule in answer.rules] or [derivation.means]
        reason = f"for all values, {means[0]}"
    elif strength == Verdict.ASSUMED:
        reason = "; ".join(dict.fromkeys(result.reason for result in support if result.verdict == strength))
    else:
        verdict = strength if found.verdict == Verdict.CHECKED else Verdict.TESTED
        reason += f"; it rests on '{next(r.id for r in support if r.verdict == strength)}', which is {strength}"

    def gathered(key: str, own: Sequence[str] | frozenset[str]) -> list[str]:
        return sorted({*own}.union(*(getattr(result, key) for result in support)))

    return _with(found, verdict, reason).model_copy(
        update={
            "facts": gathered("facts", answer.facts) if strength == Verdict.PROVED else [],
            "rules": gathered("rules", answer.rules),
            "definitions": gathered("definitions", ()),
            "cites": gathered("cites", derivation.cites),
        }
    )
