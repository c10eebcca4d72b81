"""Letting Hypothesis make the choices for a case that is no small world: one with functions, or with a huge class."""

from collections.abc import Callable
from functools import partial
from math import inf

from pacproofs.core.exact import decimals
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search import cases, functions
from pacproofs.engine.search.state import Search
from pacproofs.models import draw
from pacproofs.models.scene import Pick

WORK_OF_A_DRAW = 100


def draw_functions(search: Search, count: int, work: int) -> None:
    """Functions, vectors and sets of them, which are then fitted to the premises."""

    def score(pick: Pick) -> float | None:
        drawn = functions.drawn_case(search, pick)
        return functions.score_at_the_edges(search, *drawn) if drawn else None

    _steer(search, score, count, work)


def draw_large_worlds(search: Search, count: int, work: int) -> None:
    """Extreme numbers, with a world that any class has if it is large enough, in whatever proportions."""
    places = [values for values in cases.extreme_values(search, {}) if cases.is_within_reach(search, values)]
    families = search.general_families
    above = partial(decimals.above, digits=draw.SHARP_DIGITS)

    def score(pick: Pick) -> float | None:
        values, family = places[pick(0, len(places) - 1)], families[pick(0, len(families) - 1)]
        sizes, thresholds = search.sizes(values), search.hard_masses(values)
        member = family.drawn(pick, sizes, thresholds[0], above) if thresholds else None
        nearness = search.attempt(Case(values, family=member)) if member and member.fits(sizes) else None
        return inf if search.last_failure else nearness

    if places:
        _steer(search, score, count, work, speculative=True)


def _steer(
    search: Search, score: Callable[[Pick], float | None], count: int, work: int, speculative: bool = False
) -> None:
    from pacproofs.engine.search.guided import guided, picks  # which loads Hypothesis

    failures: list[Case] = []

    def attempt(pick: Pick) -> float | None:
        search.last_failure = None
        search.spend(WORK_OF_A_DRAW)
        result = score(pick)
        failures.extend(filter(None, [search.last_failure]))
        return result

    guided([picks()], attempt, search.allow(work, speculative=speculative), count)
    if failures:
        search.evidence.counterexample = failures[-1]  # the last is the one that was shrunk the most
