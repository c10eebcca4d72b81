"""The search, as a list of passes. They run in order, each once, until one finds a counterexample.

To add a pass, write a function that gives cases to `search.try_cases` or `search.attempt`, and put it in PASSES.
The benchmark `power` prints what each pass costs and finds.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.evaluate.judge import Status
from pacproofs.engine.passes import Pass
from pacproofs.engine.search import cases, steering, sweeps
from pacproofs.engine.search.cases import Guesses
from pacproofs.engine.search.climbing import climb
from pacproofs.engine.search.effort import FULL, QUICK, SearchEffort
from pacproofs.engine.search.enumeration import enumerate_cases
from pacproofs.engine.search.evidence import Evidence
from pacproofs.engine.search.numbers import Values
from pacproofs.engine.search.shaping import Shaper
from pacproofs.engine.search.state import Search
from pacproofs.engine.statement import Statement
from pacproofs.errors import NoValue
from pacproofs.models import draw
from pacproofs.models.scene import Sizes

CLIMBS = 3
GRID_WITHOUT_CLOSED_FORM = 12
RANDOM_HARD_CASES = 60
FUEL_FOR_EQUAL_ATOMS = 500_000
WORK_OF_A_FUNCTION, WORK_OF_A_LARGE_WORLD = 1500, 1000  # that Hypothesis draws, on average


@dataclass(frozen=True)
class Attack:
    """What a pass works with."""

    search: Search
    effort: SearchEffort
    guesses: Guesses
    shaper: Shaper


def _is_refuted(evidence: Evidence) -> bool:
    return evidence.counterexample is not None


@dataclass(frozen=True)
class SearchPass(Pass[Callable[[Attack], None]]):
    applies: Callable[[Search, SearchEffort], bool]
    succeeded: Callable[[Evidence], bool] = _is_refuted


def _enumerate(attack: Attack) -> None:
    search = attack.search
    enumerate_cases(search.judge, search.scope, search.evidence)


def _hard_families(attack: Attack) -> None:
    search, effort = attack.search, attack.effort
    search.try_cases(cases.family_cases(search, 2 * effort.grid), 4 * effort.work, effort.fuel)


def _small_cases(attack: Attack) -> None:
    search, effort = attack.search, attack.effort
    small = cases.small_cases(search, effort.grid, effort.random_cases, attack.guesses)
    search.try_cases(small, effort.work, effort.fuel)


def _simplest_numbers(attack: Attack) -> None:
    attack.search.try_cases(cases.simplest_cases(attack.search), attack.effort.work // 4, QUICK.fuel)


def _small_cases_again(attack: Attack) -> None:
    search, effort = attack.search, attack.effort.retry
    assert effort is not None
    search.forget_too_large()
    search.try_cases(cases.small_cases(search, effort.grid, effort.random_cases), effort.work, effort.fuel)


def _bounding_families(attack: Attack) -> None:
    search, effort = attack.search, attack.effort
    members = cases.family_cases(search, GRID_WITHOUT_CLOSED_FORM)
    search.try_cases(members, 4 * effort.work, effort.fuel, speculative=True)


def _climb(attack: Attack) -> None:
    for margin, case in attack.search.evidence.closest(CLIMBS):
        climb(attack.search, case, margin.score, attack.effort.work // 2)


def _extremes(attack: Attack) -> None:
    search, effort = attack.search, attack.effort
    search.try_cases(cases.extreme_cases(search), 8 * effort.work, effort.fuel, speculative=True)


def _functions(attack: Attack) -> None:
    draws = 10 * attack.effort.hypothesis_draws
    steering.draw_functions(attack.search, draws, WORK_OF_A_FUNCTION * draws)


def _long_samples(attack: Attack) -> None:
    search, effort = attack.search, attack.effort
    search.try_cases(sweeps.long_samples(search), 8 * effort.work, effort.fuel, speculative=True)


def _equal_atoms(attack: Attack) -> None:
    attack.search.try_cases(sweeps.equal_atoms(attack.search), FUEL_FOR_EQUAL_ATOMS, FUEL_FOR_EQUAL_ATOMS, True)


def _small_sets(attack: Attack) -> None:
    attack.search.try_cases(sweeps.small_sets(attack.search), attack.effort.work, attack.effort.fuel, speculative=True)


def _large_worlds(attack: Attack) -> None:
    draws = 4 * attack.effort.hypothesis_draws
    steering.draw_large_worlds(attack.search, draws, WORK_OF_A_LARGE_WORLD * draws)


def _chooses_atoms(search: Search) -> bool:
    return search.model is not None and not search.model.setting.is_uniform


def _lacks_closed_form(search: Search) -> bool:
    return search.is_about_chance and not search.has_closed_form


PASSES = (
    SearchPass(
        "enumeration",
        "It helps when the numbers are whole and X is finite, so that every case of a small scope can be listed.",
        _enumerate,
        applies=lambda search, effort: effort.thorough,
        succeeded=lambda evidence: _is_refuted(evidence) or evidence.enumeration is not None,
    ),
    SearchPass(
        "hard families",
        "It helps when the class has worlds on which the probability is known in closed form.",
        _hard_families,
        applies=lambda search, effort: search.has_closed_form,
    ),
    SearchPass(
        "long samples",
        "It helps when a bound on a count fails only once the sample is long, as one with a wrong rate does.",
        _long_samples,
        applies=lambda search, effort: effort.thorough and search.reads_counts and _chooses_atoms(search),
    ),
    SearchPass(
        "small cases",
        "It helps when the statement fails at simple values, at the edge of a premise, or where the solver guessed.",
        _small_cases,
        applies=lambda search, effort: True,
    ),
    SearchPass(
        "simplest numbers",
        "It helps when the statement breaks down at 0, 1 or -1, or the edges took all the work of the small cases.",
        _simplest_numbers,
        applies=lambda search, effort: effort.thorough and not search.is_about_chance,
    ),
    SearchPass(
        "small cases again",
        "It helps when a short search met the premises of a proved statement nowhere, or had too little fuel.",
        _small_cases_again,
        applies=lambda search, effort: effort.retry is not None and not search.evidence.counts[Status.HOLDS],
        succeeded=lambda evidence: _is_refuted(evidence) or evidence.counts[Status.HOLDS] > 0,
    ),
    SearchPass(
        "functions",
        "It helps when the statement fails for a function or a vector at the edge of its premises.",
        _functions,
        applies=lambda search, effort: effort.hypothesis_draws > 0 and bool(search.judge.domains),
    ),
    SearchPass(
        "small sets",
        "It helps when a bound on the growth or the dimension of any class fails only in a large one.",
        _small_sets,
        applies=lambda search, effort: effort.thorough and search.asks_of_the_dimension,
    ),
    SearchPass(
        "own strategies",
        "It helps when the author of a model knows where it goes wrong, and has added a strategy for such worlds.",
        lambda attack: attack.shaper.draw_own(attack.effort.hypothesis_draws),
        applies=lambda search, effort: (
            effort.hypothesis_draws > 0 and _chooses_atoms(search) and bool(search.model and search.model.strategies)
        ),
    ),
    SearchPass(
        "Hypothesis",
        "It helps when the statement fails on a few atoms in an arrangement that nobody thought of.",
        lambda attack: attack.shaper.draw(attack.effort.hypothesis_draws),
        applies=lambda search, effort: effort.hypothesis_draws > 0 and _chooses_atoms(search),
    ),
    SearchPass(
        "general worlds",
        "It helps when a learner with no family of its own fails as most do: on light atoms round a heavy one.",
        lambda attack: attack.shaper.try_general_worlds(),
        applies=lambda search, effort: effort.thorough and _chooses_atoms(search),
    ),
    SearchPass(
        "other numbers",
        "It helps when a world that is hard at moderate values fails only at extreme ones, or near 1.",
        lambda attack: attack.shaper.try_other_numbers(),
        applies=lambda search, effort: effort.thorough and _lacks_closed_form(search),
    ),
    SearchPass(
        "finer worlds",
        "It helps when a bound is wrong only by a little, so that each light atom has to become a row of them.",
        lambda attack: attack.shaper.try_finer_worlds(),
        applies=lambda search, effort: effort.thorough and _lacks_closed_form(search),
    ),
    SearchPass(
        "equal atoms",
        "It helps when a bound on the mean error is wrong only in its constant.",
        _equal_atoms,
        applies=lambda search, effort: effort.thorough and search.reads_mean_error and _lacks_closed_form(search),
    ),
    SearchPass(
        "bounding families",
        "It helps when the class shatters more points than a world can hold. Its witness never runs the learner.",
        _bounding_families,
        applies=lambda search, effort: effort.thorough and _lacks_closed_form(search),
    ),
    SearchPass(
        "climbing",
        "It helps when the statement fails only in a narrow range of its numbers, near a close call.",
        _climb,
        applies=lambda search, effort: effort.thorough,
    ),
    SearchPass(
        "extremes",
        "It helps when a bound grows at the wrong rate, and so fails only at huge or tiny values.",
        _extremes,
        applies=lambda search, effort: effort.thorough and (search.is_about_chance or search.model is None),
    ),
    SearchPass(
        "large worlds",
        "It helps when a bound fails only in a huge class, and on other proportions than the families aim at.",
        _large_worlds,
        applies=lambda search, effort: effort.hypothesis_draws > 0 and bool(search.general_families),
    ),
)


def run_search(statement: Statement, effort: SearchEffort, scope: Sizes | None = None, guesses: Guesses = ()) -> Search:
    """Search for a counterexample. What was seen is in the `evidence` of the result."""
    search = Search(statement, scope)
    run_passes(search, effort, PASSES, guesses)
    return search


def run_passes(search: Search, effort: SearchEffort, passes: Iterable[SearchPass], guesses: Guesses = ()) -> None:
    attack = Attack(search, effort, guesses, Shaper(search, effort.work))
    for search_pass in passes:
        if not search_pass.applies(search, effort):
            continue
        with search_pass.counted() as tally:
            work_before = search.work
            search_pass.run(attack)
            tally.work += search.work - work_before
            if search_pass.succeeded(search.evidence):
                tally.successes += 1
        if search.evidence.counterexample:
            return


def hard_cases(search: Search, values: Values) -> Iterator[Case]:
    """Yield the hardest worlds that can be found at these values, whether or not the statement fails on them."""
    hardest = list(cases.hardest_members(search, values))
    yield from hardest
    for threshold in search.hard_masses(values):
        for family in search.families:
            for member in draw.more_members(family, search.sizes(values), threshold):
                yield Case(values, family=member)
    if search.has_closed_form or (hardest and not search.reads_error):
        return

    shaper = Shaper(search, FULL.work, at=values)
    shaper.try_general_worlds()
    shaper.try_other_numbers()
    shaper.try_finer_worlds()
    yield from list(search.evidence.true_cases)
    if search.evidence.counterexample:
        yield search.evidence.counterexample
    random = Random(0)
    for _ in range(RANDOM_HARD_CASES):
        with suppress(NoValue):
            case = cases.with_random_world(search, values, random.randint)
            if case:
                yield case
