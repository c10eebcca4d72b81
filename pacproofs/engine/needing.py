"""Finding which of its assumptions a proof can do without. The kernel makes the new proof, as it made the old one."""

from collections.abc import Sequence
from contextlib import suppress

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.sequent import Assumption
from pacproofs.engine.cores import Question, needed_theorems
from pacproofs.errors import Refused

MOST_DELETIONS = 6  # that are tried one by one, in a question for which Z3 gives no core


def needed(theorem: Theorem) -> Theorem:
    """The same statement, resting only on the assumptions that it was found to need."""
    with suppress(Refused):
        return _needed(theorem, {})
    return theorem


def _needed(theorem: Theorem, done: dict[Theorem, Theorem]) -> Theorem:
    if not theorem.rests_on or not theorem.by.uses:
        return theorem
    if theorem not in done:
        is_an_answer = theorem.by.rule is kernel.follows
        done[theorem] = _asked_again(theorem, done) if is_an_answer else _applied_again(theorem, done)
    return done[theorem]


def _applied_again(theorem: Theorem, done: dict[Theorem, Theorem]) -> Theorem:
    arguments = theorem.by.arguments
    lighter = tuple(_needed(part, done) if isinstance(part, Theorem) else part for part in arguments)
    result: Theorem = theorem if lighter == arguments else theorem.by.rule(*lighter)
    return result


def _asked_again(theorem: Theorem, done: dict[Theorem, Theorem]) -> Theorem:
    """Drop the theorems that the question does not need, and then what the others do not."""
    answer = _with_fewer_theorems(theorem)
    lighter = [_needed(used, done) for used in answer.by.uses]
    if _assumptions(lighter) == answer.rests_on:
        return answer
    return _from(answer, lighter) or answer


def _with_fewer_theorems(answer: Theorem) -> Theorem:
    goal, offered, effort, plan = answer.by.arguments
    if len(offered) == 1 and offered[0].statement.show == goal.show:
        return answer
    kept = needed_theorems(Question(goal, offered), plan, effort)
    if kept is not None:
        if len(kept) == len(offered):
            return answer
        grounds = _assumptions(kept)
        if lighter := _from(answer, kept) or _from(answer, [used for used in offered if used.rests_on <= grounds]):
            return lighter
    for doubted in sorted(answer.rests_on, key=lambda assumption: assumption.name)[::-1][:MOST_DELETIONS]:
        answer = _from(answer, [used for used in answer.by.uses if doubted not in used.rests_on]) or answer
    return answer


def _from(answer: Theorem, theorems: Sequence[Theorem]) -> Theorem | None:
    """The same answer from these theorems, if Z3 gives it."""
    goal, _, effort, plan = answer.by.arguments
    result = kernel.follows(goal, theorems, effort, plan)
    return result if isinstance(result, Theorem) else None


def _assumptions(theorems: Sequence[Theorem]) -> frozenset[Assumption]:
    return frozenset[Assumption]().union(*(theorem.rests_on for theorem in theorems))
