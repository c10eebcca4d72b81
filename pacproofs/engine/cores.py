"""Asking Z3 which of a question's premises and theorems it needs. The answer is only a hint for the kernel."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import z3

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.session import Session, ask
from pacproofs.core.kernel.solver import ARITHMETIC, NO_ARITHMETIC, Plan
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.kernel.translate import Translation, any_of, negation
from pacproofs.core.logic.sequent import Sequent

EFFORT_OF_A_DELETION = 5000  # in Z3's own units of work


class Question(NamedTuple):
    """Does the goal follow from the theorems?"""

    goal: Sequent
    theorems: tuple[Theorem, ...]


def core(question: Question, plan: Plan, effort: int) -> Question | None:
    """Return the question with just the premises and the theorems that Z3 needs, if it finds that out."""
    goal, theorems = question
    smt = Translation(plan.dialect, is_shared=True)
    optional = [_implication(smt, theorem.statement) for theorem in theorems]
    optional += map(smt.stated, goal.premises)
    text = _with_flags(smt, [negation(smt.stated(goal.show))], optional)
    general = {i for i, theorem in enumerate(theorems) if theorem.by.rule is kernel.generalise}
    needed = ask(partial(_needed, text, len(optional), general, effort))
    if needed is None:
        return None
    premises = [premise for i, premise in enumerate(goal.premises, len(theorems)) if i in needed]
    kept = [theorem for i, theorem in enumerate(theorems) if i in needed]
    return Question(Sequent(tuple(premises), goal.show), tuple(kept))


def needed_theorems(question: Question, plan: Plan, effort: int) -> list[Theorem] | None:
    """Return the theorems without those that rest on something and that Z3 does not need, if it finds that out."""
    goal, theorems = question
    smt = Translation(plan.dialect, is_shared=True)
    doubted = [theorem for theorem in theorems if theorem.rests_on]
    required = [*map(smt.stated, goal.premises)]
    required += [_implication(smt, theorem.statement) for theorem in theorems if not theorem.rests_on]
    required.append(negation(smt.stated(goal.show)))
    text = _with_flags(smt, required, [_implication(smt, theorem.statement) for theorem in doubted])
    needed = ask(partial(_needed, text, len(doubted), set(), effort))
    if needed is None:
        return None
    kept = [doubted[i] for i in needed]
    return [theorem for theorem in theorems if not theorem.rests_on or theorem in kept]


def _with_flags(smt: Translation, required: Sequence[str], optional: Sequence[str]) -> str:
    """The text of a question in which each optional formula holds only under a flag of its own."""
    assertions = [f"(assert {formula})" for formula in (*required, *smt.links())]
    lines = [*smt.lines, *assertions]
    lines += [f"(declare-const p{i} Bool)(assert (=> p{i} {formula}))" for i, formula in enumerate(optional)]
    [text] = smt.renumbered(["\n".join(lines)])
    return text


def _implication(smt: Translation, statement: Sequent) -> str:
    return any_of([*(negation(smt.stated(premise)) for premise in statement.premises), smt.stated(statement.show)])


def _needed(text: str, count: int, general: set[int], effort: int, session: Session) -> Sequence[int] | None:
    """Return the numbers of some flags under which the text is contradictory. Then try to do without each."""
    flags = [z3.Bool(f"p{i}", session.context) for i in range(count)]
    numbers = {flag.get_id(): i for i, flag in enumerate(flags)}

    def among(solver: z3.Solver, chosen: Sequence[int], effort: int) -> list[int] | None:
        if session.check(solver, effort, *(flags[i] for i in chosen)) != z3.unsat:
            return None
        return sorted(numbers[flag.get_id()] for flag in solver.unsat_core())

    # Without the meaning of * and /, Z3 is quicker, and what it finds is easier for any other solver.
    for preamble in (NO_ARITHMETIC, ARITHMETIC):
        solver = z3.SimpleSolver(session.context)
        solver.set(mbqi=preamble == ARITHMETIC)
        solver.from_string(preamble + text)
        needed = among(solver, range(count), effort)
        if needed is not None:
            break
    else:
        return None
    solver.set(mbqi=False)
    # Where its instances will do, a general theorem goes: to find them again takes a solver time, and luck.
    kept: Sequence[int] = range(count)
    for doubted in sorted(general.intersection(needed)):
        others = [i for i in kept if i != doubted and (i in needed or i not in general)]
        if (instead := among(solver, others, EFFORT_OF_A_DELETION)) is not None:
            kept, needed = others, instead
    for doubted in list(needed):
        if doubted in needed:
            fewer = among(solver, [i for i in needed if i != doubted], EFFORT_OF_A_DELETION)
            needed = needed if fewer is None else fewer
    return needed
