"""Cutting a proof down to what it needs, so that it can be stored and replayed."""

from collections.abc import Sequence

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.replaying import ask_again, how_asked
from pacproofs.core.kernel.solver import Solver
from pacproofs.core.kernel.theorem import Theorem


def prune(theorem: Theorem, solvers: Sequence[Solver]) -> Theorem | None:
    """Return a proof of the statement whose every question each of the solvers confirms, if there is one."""
    seen, waiting = {theorem}, [theorem]
    while waiting:
        part = waiting.pop()
        if part.by.rule is kernel.follows:
            goal, used = part.by.arguments[:2]
            if not all(isinstance(ask_again(goal, used, how_asked(part), solver), Theorem) for solver in solvers):
                return None
        waiting += [used for used in part.by.uses if used not in seen]
        seen.update(part.by.uses)
    return theorem
