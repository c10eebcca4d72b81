"""The order of the search, and the work that each stage may take. Every run tries the same cases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.search.hunt import Search
from pacproofs.engine.search.shaping import Shaper
from pacproofs.support import budget


@dataclass(frozen=True)
class Effort:
    grid: int  # points of the grid, and as many more at random
    work: int  # for each stage
    fuel: int = budget.CASE  # for one case
    worlds: int = 0  # more small worlds at random, if there is work left for them
    draws: int = 0  # worlds that Hypothesis draws
    climbs: int = 0
    far: bool = False  # whether the numbers go to their extremes, and worlds are tuned and made finer
    known: bool = True  # whether the worlds that were written by hand are tried


QUICK = Effort(grid=12, work=4_000, fuel=4_000)  # to cross-check what is proved
GLIMPSE = Effort(grid=6, work=800, fuel=1_500)  # and each of its steps
THOROUGH = Effort(grid=40, work=20_000, worlds=100, draws=40, climbs=3, far=True)
PORTABLE = replace(THOROUGH, draws=0)  # Hypothesis draws other cases in other versions, and marks may not change


def run(search: Search, effort: Effort, guesses: Iterable[Mapping[str, Fraction]] = ()) -> None:
    evidence, shaper = search.evidence, Shaper(search, effort.work)

    def try_families(far: bool) -> None:
        cases = search.far_cases() if far else search.sharp_cases(2 * effort.grid if search.has_closed_form else 12)
        if effort.known and (effort.far or not far):
            search.stage(
                "hard families",
                cases,
                (8 if far else 4) * effort.work,
                far=far or not search.has_closed_form,
                fuel=effort.fuel,
            )

    if search.has_closed_form:
        try_families(far=False)
    if effort.known:
        search.stage(
            "small cases", search.small_cases(effort.grid, effort.worlds, guesses), effort.work, fuel=effort.fuel
        )
    if effort.far and effort.known and not search.is_about_chance:
        search.stage("small cases", search.plain_cases(), effort.work // 4, fuel=QUICK.fuel)
    if not evidence.counts[Status.HOLDS] and effort == GLIMPSE:
        search.forget_too_large()
        search.stage("small cases", search.small_cases(QUICK.grid, 0, ()), 2 * QUICK.work, fuel=2 * QUICK.fuel)
    if not evidence.counts[Status.HOLDS] and effort == QUICK:
        effort = replace(PORTABLE, far=False)  # the premises are hard to meet
        search.forget_too_large()
        search.stage("small cases", search.small_cases(effort.grid, effort.worlds, ()), effort.work)
    if effort.draws:
        shaper.draw(effort.draws)
    if effort.far:
        if effort.known:
            shaper.try_known()
        shaper.push()
    if (
        effort.far and not search.has_closed_form
    ):  # a bound that never runs the learner says less than a world that does
        try_families(far=False)
    for margin, case in evidence.best(effort.climbs):
        search.climb(case, margin.score, effort.work // 2)
    try_families(far=True)
