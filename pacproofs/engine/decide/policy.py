"""How hard each caller of `decide` looks for a counterexample."""

from dataclasses import dataclass

from pacproofs.engine.search.effort import FULL, FULL_WITHOUT_HYPOTHESIS, SearchEffort


@dataclass(frozen=True)
class Policy:
    search: SearchEffort  # for a statement that is not proved
    cross_checks: bool = True  # whether a statement that is proved is evaluated as well


VERIFY = Policy(FULL)
# A mark must be the same on every installation, so it may not depend on what a version of Hypothesis draws.
MARK = Policy(FULL_WITHOUT_HYPOTHESIS)
# The instructor's own solution has been evaluated under the same premises, so a student's proved bound need not be.
MARK_A_BOUND = Policy(FULL_WITHOUT_HYPOTHESIS, cross_checks=False)
