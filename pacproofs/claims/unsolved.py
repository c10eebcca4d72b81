"""A sample bound as it stands before it is solved for m, which says more than its conclusion does.

The proof of `Pr(...) <= delta` may pass through `Pr(...) <= size(H)*(1 - eps)**m`. Cut short there, and without the
premises about delta, it is the proof of another claim, which is checked like any other before anything rests on it.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from pacproofs.core.logic import operators as ops
from pacproofs.core.logic.numbers import AT_MOST, LESS
from pacproofs.core.logic.terms import Bind, Term, Var, walk

if TYPE_CHECKING:  # the ledger imports this file, and has no need of those
    from pacproofs.claims.claim import Claim, Step
    from pacproofs.engine.statement import Statement

UNSOLVED = ", before it is solved"  # which follows the id of the claim, in the name of the one that is cut short


def is_cut_short(claim: Claim) -> bool:
    return claim.table.show is not None and claim.statement.wording.show != claim.table.show


def unsolved(claim: Claim) -> Claim | None:
    """None if its proof passes through no other bound on the same probability."""
    conclusion = claim.statement.show
    if conclusion.op is not AT_MOST or not ops.is_chance(conclusion.parts[0]):
        return None
    chance, limit = conclusion.parts
    reached = _bound_reached(chance, limit, claim.steps)
    if reached is None:
        return None
    bound, last = reached
    steps = claim.steps[: claim.steps.index(last) + 1]
    show = ops.at_most(chance, bound)
    if last.table.assume is not None and not last.given:  # its author has said which premises it needs
        return replace(claim, statement=_showing(last.statement, show), steps=steps)

    gone = {var for var, _ in claim.statement.declared} - show.free
    dropped = [premise for premise in claim.statement.premises if not premise.free.isdisjoint(gone)]
    steps = [_with_fewer_premises(step, dropped) for step in steps]
    whole = last.statement if last.table.when and not last.given else claim.statement  # with what is supposed there
    statement = _without(_showing(whole, show), dropped, gone)
    return replace(claim, statement=statement, steps=[step for step in steps if gone.isdisjoint(step.statement.free)])


def _bound_reached(chance: Term, limit: Term, steps: Sequence[Step]) -> tuple[Term, Step] | None:
    """Follow the links from the chance up to a bound in m and other numbers, and say which step gave that.

    Of several such bounds, it is the last. A sum or the like is followed further, if a link gives it a closed form.
    """
    on_the_way, reached = {chance}, None
    for step in steps:
        for small, large in _links(step.statement.show):
            if small in on_the_way and large != limit and large.free.isdisjoint(var for var, _ in step.given):
                loops = [term for term in walk(large) if isinstance(term, Bind)]
                if loops:
                    on_the_way.add(large)
                if ops.SAMPLE_SIZE in large.free and not any(loop.op is ops.MEAN for loop in loops):
                    reached = large, step
    return reached


def _links(show: Term) -> list[tuple[Term, Term]]:
    """Each pair of terms of which it says that the first is at most the second."""
    comparisons = (part for part in ops.conjuncts(show) if part.op in (AT_MOST, LESS, ops.EQUAL))
    return [(comparison.parts[0], comparison.parts[1]) for comparison in comparisons]


def _showing(statement: Statement, show: Term) -> Statement:
    wording = statement.wording.model_copy(update={"show": statement.scope.text(show)})
    return replace(statement, wording=wording, show=show)


def _with_fewer_premises(step: Step, dropped: Collection[Term]) -> Step:
    """One with premises of its own stays as it is."""
    return step if step.table.assume is not None else replace(step, statement=_without(step.statement, dropped))


def _without(statement: Statement, premises: Collection[Term], variables: Collection[Var] = ()) -> Statement:
    written = zip(statement.wording.assume, statement.premises, strict=True)
    kept = [(text, premise) for text, premise in written if premise not in premises]
    return replace(
        statement,
        wording=statement.wording.model_copy(update={"assume": [text for text, _ in kept]}),
        declared=tuple((var, over) for var, over in statement.declared if var not in variables),
        premises=tuple(premise for _, premise in kept),
    )
