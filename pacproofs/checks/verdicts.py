"""The verdict on a claim, from its proof and from the evaluation of every statement in it."""

from collections.abc import Mapping, Sequence

from pacproofs.checks.examine import examine
from pacproofs.claims.claim import Claim, Step
from pacproofs.claims.statement import Statement
from pacproofs.errors import InternalError
from pacproofs.formula.text import text
from pacproofs.formula.tree import SAMPLE, Formula, Name
from pacproofs.prover.kernel import prove
from pacproofs.prover.sequent import Sequent
from pacproofs.prover.solver import EFFORTS, Answer
from pacproofs.report import ClaimResult, Result, Verdict, weakest

Known = Mapping[Claim, ClaimResult]


def sequent(statement: Statement, own: Sequence[tuple[Name, Formula | None]] = ()) -> Sequent:
    """The claim's numbers stay fixed through its proof. The members, and a step's own numbers, do not."""
    numbers = [(name, None) for name, over in own if over is None]
    return Sequent.of([*numbers, *statement.members], statement.premises, statement.show)


def check_claim(claim: Claim, known: Known) -> ClaimResult:
    """`known` has the results of the claims that this one cites."""
    table, steps = claim.table, dict[str, Result]()
    for step in claim.steps:
        steps[step.id] = check_step(claim, step, steps, known)
    result = _conclude(claim, list(steps.values()))
    expect = Verdict(table.expect) if table.expect else None
    return ClaimResult(**dict(result), title=table.title, expect=expect, steps=list(steps.values()))


def check_step(
    claim: Claim, step: Step, earlier: Mapping[str, Result], known: Known, *, portable: bool = False
) -> Result:
    statement, goal = step.statement, sequent(step.statement, step.given)
    by_id = {other.id: other for other in claim.steps}
    # Without a citation, a step that cannot be proved outright is simply evaluated.
    used = [name for name in step.table.uses if step.cited or earlier[name].verdict == Verdict.PROVED]
    facts = [sequent(by_id[name].statement, by_id[name].given) for name in used]
    support: list[Result] = [earlier[name] for name in used]
    if step.cited:
        facts.append(sequent(step.cited.statement).at(step.substitution))
        support.append(known[step.cited])
    answer = prove(statement.model, goal, facts, _efforts(statement, bool(facts)))
    strength = weakest(result.verdict for result in support) if answer.follows else None
    found = _examine(claim, step.id, statement, answer, strength, assumed=bool(step.table.assumed), portable=portable)
    if found.verdict == Verdict.REFUTED:
        return found
    if step.table.assumed:
        return _assumed(found, step.table.assumed)
    if step.cited and not answer.follows:
        return _undecided(found, _why_not_cited(step, goal, facts))
    if step.cited and not known[step.cited].verdict.passes:
        return _undecided(found, f"it cites '{step.cited.id}', which is {known[step.cited].verdict}")
    if strength is None or not strength.passes or not found.verdict.passes:
        return found
    return _derived(found, answer, strength, support, [step.cited.id] if step.cited else [])


def _efforts(statement: Statement, has_facts: bool) -> Sequence[int]:
    """With nothing known about them, probabilities are not worth a long try."""
    return EFFORTS if has_facts or not statement.operators & {"Pr", "E", "mass", "error"} else EFFORTS[:1]


def _examine(
    claim: Claim,
    name: str,
    statement: Statement,
    answer: Answer,
    strength: Verdict | None,
    *,
    assumed: bool,
    whole: bool = False,
    portable: bool = False,
) -> Result:
    proved = strength == Verdict.PROVED
    derived = strength is not None and strength.passes
    found = examine(
        name,
        statement,
        scope=claim.table.scope,
        guesses=answer.guesses,
        derived=derived or assumed,
        may_be_out_of_reach=assumed,
        quick=proved and not whole,
        portable=portable,
    )
    if proved and found.witness:
        raise InternalError(
            f"{claim.place}: claim '{claim.id}': '{name}' was proved, yet it fails where "
            f"{'; '.join(found.witness.explanation)}. The fault is in pacproofs or the model; no verdict is given"
        )
    return found


def _conclude(claim: Claim, steps: list[Result]) -> Result:
    statement, assumed = claim.statement, claim.table.assumed
    if claim.table.in_words:
        found, answer, strength, gap = (
            Result(id=claim.id, verdict=Verdict.ASSUMED, reason=""),
            Answer(False),
            None,
            None,
        )
    else:
        facts = [sequent(step.statement, step.given) for step in claim.steps]
        answer = prove(statement.model, sequent(statement), facts, _efforts(statement, bool(facts)))
        gap = _gap(claim, answer) if steps and not assumed else None
        strength = weakest(step.verdict for step in steps) if answer.follows and not gap else None
        found = _examine(claim, claim.id, statement, answer, strength, assumed=bool(assumed), whole=True)
    if found.verdict == Verdict.REFUTED:
        return found
    if false := next((step for step in steps if step.verdict == Verdict.REFUTED), None):
        reason = f"step '{false.id}' is false: {false.reason}"
        return found.model_copy(update={"verdict": Verdict.FLAWED, "reason": reason, "witness": false.witness})
    if open_step := next((step for step in steps if not step.verdict.passes), None):
        return _undecided(found, f"step '{open_step.id}': {open_step.reason}")
    if assumed:
        return _assumed(found, assumed)
    if gap and found.verdict.passes:
        return _undecided(found, gap)
    return _derived(found, answer, strength, steps, []) if strength and found.verdict.passes else found


def _gap(claim: Claim, answer: Answer) -> str | None:
    """Why the steps do not make a proof of the claim, if they do not."""
    statement = claim.statement
    for step in claim.steps:
        own = {SAMPLE, *(name for name, _ in step.given)}
        for premise, written in zip(step.assumed, step.table.assume or (), strict=True):
            # A premise about the step's own variables is a condition, like `when`.
            if not premise.free & own and premise not in statement.premises:
                goal = Sequent.of(statement.members, statement.premises, premise)
                if not prove(statement.model, goal, []).follows:
                    return f"step '{step.id}' assumes {written}, which was not derived from the claim's premises"
    return None if answer.follows else "the steps were not shown to imply the claim; add the step that is missing"


def _why_not_cited(step: Step, goal: Sequent, facts: list[Sequent]) -> str:
    assert step.cited is not None
    for premise in facts[-1].premises:
        if (
            SAMPLE not in premise.free
            and not prove(step.statement.model, Sequent(goal.variables, goal.premises, premise), facts[:-1]).follows
        ):
            return f"'{step.cited.id}' needs {text(premise)}, which was not derived here"
    return f"it was not shown to follow from '{step.cited.id}'"


def _undecided(found: Result, reason: str) -> Result:
    return found.model_copy(update={"verdict": Verdict.UNDECIDED, "reason": reason})


def _assumed(found: Result, citation: str) -> Result:
    """A citation stands in for evidence, but not for premises that nothing meets or a formula with no value."""
    if not found.verdict.passes:
        return found
    return found.model_copy(update={"verdict": Verdict.ASSUMED, "reason": citation})


def _derived(found: Result, answer: Answer, strength: Verdict, support: Sequence[Result], cites: list[str]) -> Result:
    """The result of a statement that follows from its support, and is no stronger than that."""
    verdict, reason = strength, found.reason
    if strength == Verdict.PROVED:
        reason = "for all values, by logic and algebra"
    elif strength == Verdict.ASSUMED:
        reason = "; ".join(dict.fromkeys(result.reason for result in support if result.verdict == strength))
    elif found.verdict != Verdict.CHECKED:
        verdict = Verdict.TESTED
    elif strength == Verdict.TESTED:
        reason = f"true on {reason}; but '{next(r.id for r in support if r.verdict == strength)}' is only tested"
    return found.model_copy(
        update={
            "verdict": verdict,
            "reason": reason,
            "facts": sorted(answer.facts.union(*(r.facts for r in support))) if strength == Verdict.PROVED else [],
            "cites": sorted({*cites}.union(*(result.cites for result in support))),
        }
    )
