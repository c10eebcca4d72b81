"""Hill climbing: small changes to a case, for as long as they bring it nearer to failing."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

from pacproofs.core.exact import decimals
from pacproofs.core.exact.reals import Rational
from pacproofs.core.logic.sorts import REAL
from pacproofs.core.probability.distribution import Distribution
from pacproofs.engine.evaluate.case import Case
from pacproofs.engine.search.cases import variants
from pacproofs.engine.search.fitting import entries
from pacproofs.engine.search.numbers import Numbers, Values
from pacproofs.engine.search.state import Search
from pacproofs.models import draw

LEAST_GAIN = 0.005  # smaller gains only make the numbers longer
FACTORS = tuple(map(Fraction, ("1/10", "1/2", "4/5", "5/4", "2")))
MOST_ATOMS_MOVED = 3


def climb(search: Search, case: Case, score: float, work: int) -> None:
    """Change one thing at a time, and two numbers together only where that gains nothing."""
    is_finished = search.allow(work)

    def take_the_best(changed: Iterator[Case]) -> None:
        nonlocal case, score
        for variant in () if is_finished() else changed:
            new_score = search.attempt(variant)
            if new_score is not None and new_score > score + LEAST_GAIN * abs(score):
                case, score = variant, new_score
            if is_finished():
                return

    while not is_finished():
        score_before = score
        for name in search.numbers.order:
            take_the_best(_at_each(search, case, _neighbours(search.numbers, case.values, name)))
        take_the_best(nearby_members(search, case))
        take_the_best(_with_other_masses(search, case))
        take_the_best(_with_other_entries(case))
        if score <= score_before:
            take_the_best(_at_each(search, case, _moved_together(search.numbers, case.values)))
        if score <= score_before:
            return


def _at_each(search: Search, case: Case, every_values: Iterator[Values]) -> Iterator[Case]:
    return (variant for values in every_values for variant in variants(search, case, values))


def _neighbours(numbers: Numbers, values: Values, name: str) -> Iterator[Values]:
    value = values[name]
    moves: list[Rational]
    if numbers.sorts[name] == REAL:
        moves = [decimals.above(value * factor, 3) for factor in FACTORS]
        moves.append(decimals.above(Fraction(1 + value, 2), 6))
    else:
        moves = [value + 1, value - 1, 2 * value, value // 2, value * 5 // 4]
    for move in moves:
        moved = numbers.moved(values, name, move)
        if moved is not None:
            yield moved
    # Rounding m up leaves slack, which another variable can take up.
    others = {other: values[other] for other in values if other != name}
    for edge in numbers.edges(name, others)[-4:]:
        yield {**values, name: edge}


def _moved_together(numbers: Numbers, values: Values) -> Iterator[Values]:
    """Yield each two numbers doubled or halved, to follow a ridge along which their product or their ratio is fixed."""
    for names, factors in product(combinations(numbers.order, 2), product((Fraction(2), Fraction(1, 2)), repeat=2)):
        moved: Values | None = values
        for name, factor in zip(names, factors, strict=True):
            value = values[name] * factor
            moved = moved and numbers.moved(moved, name, value if numbers.sorts[name] == REAL else int(value))
        if moved:
            yield moved


def nearby_members(search: Search, case: Case) -> Iterator[Case]:
    """Yield the members of its family that differ in one parameter."""
    for threshold in search.hard_masses(case.values)[:1] if case.family else ():
        assert case.family is not None
        for member in draw.nearby_members(case.family, search.sizes(case.values), threshold):
            yield replace(case, family=member)


def _with_other_masses(search: Search, case: Case) -> Iterator[Case]:
    """The first atom makes up the difference. Masses that were tuned to a threshold stay so."""
    world = case.world
    if world is None or case.share or search.model is None or search.model.setting.is_uniform:
        return
    points, (heavy, *light) = world.distribution.points, world.distribution.masses
    for place, factor in product(range(len(light) if len(points) <= MOST_ATOMS_MOVED else 0), FACTORS):
        mass = light[place] * factor
        if (rest := heavy + light[place] - mass) > 0:
            masses = (rest, *light[:place], mass, *light[place + 1 :])
            yield replace(case, world=replace(world, distribution=Distribution(points, masses)))


def _with_other_entries(case: Case) -> Iterator[Case]:
    return (knob.turned(knob.value * factor) for knob in entries(case) for factor in FACTORS[1:])
