"""What each caller of `decide` asks for."""

from dataclasses import dataclass

from pacproofs.core.kernel.solver import Solver, require
from pacproofs.errors import InputError, suggest


@dataclass(frozen=True, kw_only=True)
class Policy:
    uses_hypothesis: bool = True  # in the search for a counterexample
    cross_checks: bool = True  # whether a statement that the prover proves is evaluated as well
    replays: bool = True  # whether a stored certificate is used
    cross_checks_replays: bool = True  # whether a statement that its certificate proves is evaluated as well
    certifies: bool = False  # whether a certificate is made of whatever had to be searched for
    most_ideas: int = 2  # in one link of a step. If it takes more, the step is too long
    patience: int | None = None  # how many steps of one proof may fail before the rest get only a quick try
    most_unproved: int | None = None  # how many may be neither proved nor false before the rest are only evaluated
    solvers: tuple[Solver, ...] = (Solver.Z3,)  # each must confirm all the questions of a proof

    @property
    def needs_a_second_solver(self) -> bool:
        """The prover asks only Z3, so any other solver sees a proof by way of its certificate."""
        return self.solvers != (Solver.Z3,)


def solver_called(name: str) -> Solver:
    """It must be installed."""
    if name not in list(Solver):
        raise InputError(f"there is no solver called '{name}'", suggest(name, Solver), code="bad-option", name=name)
    require(Solver(name))
    return Solver(name)


VERIFY = Policy()
# A mark must be the same on every installation, so it may not depend on what a version of Hypothesis draws.
MARK = Policy(uses_hypothesis=False, most_ideas=1, patience=3, most_unproved=5)
# The instructor's own solution has been evaluated under the same premises, so a student's proved bound need not be.
MARK_A_BOUND = Policy(uses_hypothesis=False, cross_checks=False)
# For the theorems on which a mark rests. With their certificates, it runs only the trusted files.
REPLAY = Policy(cross_checks_replays=False)
