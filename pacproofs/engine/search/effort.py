"""How hard the search tries. Budgets count work and not seconds, so that every run tries the same cases."""

from dataclasses import dataclass, replace

from pacproofs.support import budget


@dataclass(frozen=True, kw_only=True)
class SearchEffort:
    grid: int  # how many simple values of the numbers are tried, with as many random ones
    work: int  # the unit of which each pass gets a multiple
    fuel: int = budget.CASE  # the most work for one case
    random_cases: int = 0  # tried after the grid, if there is work left for them
    hypothesis_draws: int = 0
    thorough: bool = False  # whether scopes are enumerated, worlds are tuned, and numbers go to their extremes
    retry: "SearchEffort | None" = None  # for the small cases, if the statement held on none of them


# For a statement that has no proof.
FULL = SearchEffort(grid=40, work=20_000, random_cases=100, hypothesis_draws=40, thorough=True)
# For a step that was not proved. Its author is waiting to hear what it lacks.
FULL_FOR_A_STEP = replace(FULL, hypothesis_draws=15)
# For marking. Other versions of Hypothesis draw other cases, and marks must not change with them.
FULL_WITHOUT_HYPOTHESIS = replace(FULL, hypothesis_draws=0)
# Before a long proof is attempted, to skip that of a statement that is plainly false.
QUICK = SearchEffort(grid=40, work=4_000, fuel=4_000)
# For a claim that is proved: a check on the prover, and a case that meets the premises.
PROOF_CHECK = SearchEffort(grid=12, work=4_000, fuel=4_000, retry=FULL)
# The same for each step of a proof.
STEP_CHECK = SearchEffort(grid=6, work=800, fuel=1_500, retry=SearchEffort(grid=12, work=8_000, fuel=8_000))
