"""That a max or a min has a value, and so is attained."""

from typing import TYPE_CHECKING

from pacproofs.core.kernel import theorem as kernel
from pacproofs.core.kernel.theorem import Theorem
from pacproofs.core.logic.terms import Term
from pacproofs.engine.tactics.context import Context
from pacproofs.engine.tactics.folds.conditions import justified

if TYPE_CHECKING:
    from pacproofs.engine.tactics.prover import Prover


def attained(prover: "Prover", context: Context, extreme: Term, goal: Term) -> Theorem | None:
    return justified(prover, context, kernel.apply("extremes", extreme))
