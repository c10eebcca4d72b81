"""The cases that need no world to be shaped: small ones, the members of hard families, and variants of a case.

A generator yields None at a dead end. Looking for values is work too, and the search checks its budget there.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from pacproofs.core.formula.resolve import template
from pacproofs.core.logic.terms import walk
from pacproofs.engine.evaluate import events
from pacproofs.engine.evaluate.case import Case, check_sizes
from pacproofs.engine.evaluate.judge import Judge, Status
from pacproofs.engine.evaluate.thresholds import numbers_in
from pacproofs.engine.search import tuning
from pacproofs.engine.search.evidence import Obstacle
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.engine.search.state import Search
from pacproofs.errors import TooLarge
from pacproofs.models import draw
from pacproofs.models.family import Family
from pacproofs.models.scene import Pick
from pacproofs.support import budget

Guesses = Iterable[Mapping[str, Fraction]]  # values of the numbers that the solver suggests

SMALL_SIZE = 5  # the largest of the model's sizes at which a world is drawn at random
MOST_ATOMS_WITHOUT_CLOSED_FORM = 3
LARGEST_EXTREME_M = 10**400
MOST_GUESSED_CASES = 8


def small_cases(search: Search, grid: int, random_cases: int, guesses: Guesses = ()) -> Iterator[Case | None]:
    """Yield simple values and the solver's guesses, each with a random world and two small hard ones."""
    model, numbers = search.model, search.numbers
    every_values = chain(
        _mixed_values(search, 2, SMALL_SIZE),
        _guessed_values(search, guesses),
        _mixed_values(search, grid, SMALL_SIZE if model else None),
    )
    for values in every_values:
        yield with_random_world(search, values, search.random.randint)
        if model and numbers.is_complete(values):
            for threshold in numbers.thresholds(values)[:2]:
                members = list(draw.small_members(model, search.sizes(values), threshold))
                for member in search.random.sample(members, min(2, len(members))):
                    yield Case(values, family=member)
    for _ in range(random_cases if model else random_cases // 2):
        yield with_random_world(search, random_values(search), search.random.randint)


def simplest_cases(search: Search) -> Iterator[Case | None]:
    for values in search.numbers.simplest():
        yield with_random_world(search, values, search.random.randint)
        if search.model and search.model.setting.any_class:
            yield with_random_world(search, values, min)  # one atom, and hypotheses that differ only beside it


def family_cases(search: Search, grid: int) -> Iterator[Case | None]:
    """Yield the hardest members of the families, at simple values of the numbers and at the edges of the premises."""
    for values in _mixed_values(search, grid, None):
        yield None
        yield from hardest_members(search, values)
        if search.reads_mean_error and "m" in values and search.numbers.is_dependent("m"):
            # A bound on the mean falls as m grows, so the least m that the premises allow need not be the worst.
            longer = search.numbers.moved(values, "m", 10 * values["m"] + 5)
            yield from hardest_members(search, longer or {})


def extreme_cases(search: Search) -> Iterator[Case | None]:
    """Yield huge and tiny values of the numbers, with the hardest members of the families if there is a model."""
    for values in extreme_values(search, {}):
        yield None if search.model else Case(values)
        if is_within_reach(search, values):
            yield from hardest_members(search, values)


def is_within_reach(search: Search, values: Values) -> bool:
    return search.numbers.is_complete(values) and values.get("m", 0) < LARGEST_EXTREME_M


def hardest_members(search: Search, values: Values, only: type[Family] | None = None) -> Iterator[Case]:
    model = search.model
    if model is None or not search.numbers.is_complete(values):
        return
    sizes = search.sizes(values)
    families = [only] if only else search.families
    if not families and max(sizes.values(), default=0) <= 2 * SMALL_SIZE:
        families = list(model.concepts.families)  # with no closed form, so their members have to be written out
    for threshold in search.hard_masses(values):
        for family in families:
            for member in draw.members(family, sizes, threshold, sharp=True):
                if search.families or member.atoms(sizes) <= MOST_ATOMS_WITHOUT_CLOSED_FORM:
                    yield Case(values, family=member)


def variants(search: Search, case: Case, values: Values) -> Iterator[Case]:
    """Yield the case at other values of the numbers, with its world made to suit them."""
    if not search.numbers.is_complete(values):
        return
    sizes = search.sizes(values)
    if case.family and type(case.family) in search.families:
        if case.family.fits(sizes) and search.hard_masses(values) == search.hard_masses(case.values):
            yield Case(values, family=case.family)  # which may have been tuned
        yield from hardest_members(search, values, type(case.family))
    elif sizes != search.sizes(case.values):
        if case.family and case.family.fits(sizes):
            yield Case(values, family=case.family)
    elif case.world and case.share:
        for threshold in search.hard_masses(values)[:1]:
            world = tuning.tuned(case.world, threshold, case.share)
            if world:
                yield replace(case, values=values, world=world)
    else:
        yield replace(case, values=values, share=0)


def with_random_world(search: Search, values: Values, pick: Pick) -> Case | None:
    """Return a case at these values, or None if some are missing or a world at those sizes is too large."""
    if search.model is None:
        return Case(values)
    if not search.numbers.is_complete(values):
        return None
    try:
        check_sizes(values, search.judge.largest)
        sizes = search.sizes(values)
        search.spend(10 + 2 * min(max(sizes.values(), default=0), draw.LARGEST_SIZE))
        return Case(values, draw.draw_world(search.model, pick, sizes, search.numbers.thresholds(values)))
    except TooLarge as error:
        search.evidence.note_obstacle(Obstacle(Status.TOO_LARGE, Case(values), str(error)))
        search.spend(budget.CASE - budget.METER.charge(budget.CASE))  # for the lines that a user's code ran
        return None


def random_values(search: Search) -> Values:
    return search.numbers.draw(search.random.randint, SMALL_SIZE)


def extreme_values(search: Search, fixed: Values) -> Iterator[Values]:
    """Yield huge and tiny values. If no premise ties m to the rest, it also goes to where the bound is 1/20."""
    numbers = search.numbers
    has_free_m = not any(map(numbers.is_dependent, numbers.lengths))
    if search.is_about_chance and has_free_m and search.judge.inequalities:
        yield from _where_the_bound_is_small(search, fixed)
    yield from numbers.extremes(fixed)


def _where_the_bound_is_small(search: Search, fixed: Values) -> Iterator[Values]:
    numbers, statement = search.numbers, search.judge.statement
    _, small, large = search.judge.inequalities[0]
    whole_bound = large if any(map(events.is_over_samples, walk(small))) else template("1 - a", small)
    bound = max(numbers_in(whole_bound), key=lambda part: part.size, default=whole_bound)
    if bound.free and all(var.name in numbers.sorts for var in bound.free):
        premises = (*statement.premises, template("a <= 1/20", bound))
        yield from Numbers(Judge(replace(statement, premises=premises))).extremes(fixed)


def _mixed_values(search: Search, count: int, largest_size: int | None) -> Iterator[Values]:
    """Yield the simplest values of the numbers, with random ones between. If sizes may be large, add the corners."""
    numbers = search.numbers
    simplest, corners = numbers.grid(), numbers.corners()
    for turn in range(count):
        if turn >= 4 and largest_size is None:
            yield next(corners, {})
        yield next(simplest, {})
        yield numbers.draw(search.random.randint, largest_size)


def _guessed_values(search: Search, guesses: Guesses) -> Iterator[Values]:
    """Yield the solver's suggestions, which count for nothing until they are evaluated."""
    for guess in islice(guesses, MOST_GUESSED_CASES):
        values = {name: guess.get(name, Fraction(1)) for name in search.numbers.order}
        if search.numbers.admits(values):
            yield {name: value.numerator if value.denominator == 1 else value for name, value in values.items()}
