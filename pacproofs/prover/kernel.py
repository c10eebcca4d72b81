"""Deriving one statement from others."""

from collections.abc import Sequence

from pacproofs.models import Model
from pacproofs.prover.sequent import Sequent, setting
from pacproofs.prover.solver import EFFORTS, Answer, Solver


def prove(model: Model | None, goal: Sequent, known: Sequence[Sequent], efforts: Sequence[int] = EFFORTS) -> Answer:
    """Whether the goal follows, by logic and algebra, from statements that are taken as true."""
    hypotheses = [*goal.premises, *(formula for sequent in known for formula in sequent.formulas())]
    hypotheses += setting(model, [goal.show, *hypotheses])
    return Solver(model).follows(hypotheses, goal.show, efforts)
